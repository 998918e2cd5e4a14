"""Which findings a command shows, and which of them stop it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace

from hccl_build.diagnostics import Diagnostic, Location, Severity, UserError
from hccl_build.manifest.rules import unwaived
from hccl_build.workspace import Workspace

PLACES_SHOWN = 3
MAX_UNGROUPED = 5  # Of errors that have the same code and remedy.


def fails(diagnostics: Iterable[Diagnostic], *, strict: bool = False) -> bool:
    fatal = {Severity.ERROR, Severity.WARNING} if strict else {Severity.ERROR}
    return any(diagnostic.severity in fatal for diagnostic in diagnostics)


def in_reading_order(
    diagnostics: Iterable[Diagnostic], ignored: Collection[str] = ()
) -> list[Diagnostic]:
    """Those that are not waived or ignored. Each comes once, although products share blocks."""

    def place(diagnostic: Diagnostic) -> tuple[str, int]:
        location = diagnostic.location
        return (str(location.file), location.line or 0) if location else ("", 0)

    distinct: dict[tuple[Location | None, str], Diagnostic] = {}
    for each in unwaived(diagnostics):
        if each.code in ignored:
            continue
        # A file may be optional in one product and mandatory in another.
        if each.severity is Severity.ERROR or (each.location, each.message) not in distinct:
            distinct[each.location, each.message] = each
    return sorted(distinct.values(), key=place)


def condensed(diagnostics: Sequence[Diagnostic], *, strict: bool = False) -> list[Diagnostic]:
    """What people see by default: no notes, and the first finding of each group.

    Findings that fail the command come last. They are grouped only if they differ in nothing but
    their place, or if many have the same remedy.
    """
    remedies = Counter((each.code, each.help) for each in diagnostics)
    groups: dict[tuple[str, ...], list[Diagnostic]] = defaultdict(list)
    for each in sorted(diagnostics, key=lambda each: fails([each], strict=strict)):
        if fails([each], strict=strict):
            is_common = remedies[each.code, each.help] > MAX_UNGROUPED
            groups[each.code, "" if is_common else each.message, each.help].append(each)
        elif each.severity is Severity.WARNING:
            groups[each.code,].append(each)
    return [_summary(group, name_places=fails(group, strict=strict)) for group in groups.values()]


def _summary(group: list[Diagnostic], *, name_places: bool) -> Diagnostic:
    first, *others = group
    if not others:
        return first
    more = f"and {len(others)} more like it"
    if name_places:
        places = [str(each.location).rpartition("/")[2] for each in others[:PLACES_SHOWN]]
        more += f", at {', '.join(places)}" + " and so on" * (len(others) > PLACES_SHOWN)
    return replace(first, message=f"{first.message} ({more})")


def stop_or_warn(
    diagnostics: Iterable[Diagnostic], passable: Callable[[Diagnostic], bool], workspace: Workspace
) -> None:
    """Raises unless every error is passable. Passable errors are shown as warnings."""
    found = [
        replace(each, severity=Severity.WARNING) if fails([each]) and passable(each) else each
        for each in in_reading_order(diagnostics, workspace.ignored_codes)
    ]
    if fails(found):
        raise UserError(*condensed(found))
    workspace.reporter.warn(*condensed(found))
