"""Which findings a command shows, and which of them stop it."""

from collections.abc import Callable, Iterable

from hccl_build.diagnostics import Diagnostic, Location, Severity, UserError
from hccl_build.manifest.rules import unwaived
from hccl_build.progress import Reporter


def fails(diagnostics: Iterable[Diagnostic], *, strict: bool = False) -> bool:
    fatal = {Severity.ERROR, Severity.WARNING} if strict else {Severity.ERROR}
    return any(diagnostic.severity in fatal for diagnostic in diagnostics)


def in_reading_order(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Those that are not waived, and each once, although products share blocks."""

    def place(diagnostic: Diagnostic) -> tuple[str, int]:
        location = diagnostic.location
        return (str(location.file), location.line or 0) if location else ("", 0)

    distinct: dict[tuple[Location | None, str], Diagnostic] = {}
    for each in unwaived(diagnostics):
        # A file may be optional in one product and mandatory in another.
        if each.severity is Severity.ERROR or (each.location, each.message) not in distinct:
            distinct[each.location, each.message] = each
    return sorted(distinct.values(), key=place)


def stop_or_warn(
    diagnostics: Iterable[Diagnostic], passable: Callable[[Diagnostic], bool], reporter: Reporter
) -> None:
    """Raises unless every error is passable. Notes are left to `validate`."""
    shown = [each for each in in_reading_order(diagnostics) if each.severity is not Severity.NOTE]
    errors = [each for each in shown if each.severity is Severity.ERROR]
    if not all(map(passable, errors)):
        raise UserError(*shown)
    reporter.warn(*shown)
    if errors:
        reporter.warn(f"Passed over {len(errors)} error{'s' * (len(errors) > 1)}.")
