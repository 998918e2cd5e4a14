"""Modes and names that install, but are probably not what was meant."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from hccl_build.diagnostics import Diagnostic
from hccl_build.manifest.plan import Plan, PlannedEntry, PlannedFile
from hccl_build.manifest.rules import finding

HEADER_SUFFIXES = (".h", ".hh", ".hpp", ".hxx", ".inc", ".inl")
DATA_SUFFIXES = (
    *HEADER_SUFFIXES,
    *(".cfg", ".cmake", ".conf", ".csv", ".info", ".ini", ".json", ".md", ".txt", ".xml"),
    *(".yaml", ".yml", ".gz", ".tar", ".whl", ".zip"),
)
SHARED_LIBRARY = re.compile(r"\.so(\.\d+)*$")


def lint_files(plan: Plan) -> Iterator[Diagnostic]:
    for entry in plan.entries:
        yield from _odd_mode(entry)
    for entry in (*plan.files, *plan.generated):
        if entry.mode and entry.mode & 0o111 and entry.name.endswith(DATA_SUFFIXES):
            message = f'"{entry.name}" is data, but mode {entry.mode:03o} makes it executable'
            remedy = f'give it install_mod="{entry.mode & 0o666:03o}"'
            yield finding("executable-data", entry.origin, message, remedy)
    generated_modes = {file.path: file.mode for file in plan.generated}
    for file in plan.files:
        if file.written.get("release_type") == "debug":
            message = f'"{file.name}" is marked debug, but ships in every package'
            yield finding("debug-file", file.origin, message, "remove the attribute or the file")
        if plan.generates(file) and file.mode != generated_modes[file.path]:
            message = f'"{file.path}" keeps the mode of its <generate_info>'
            yield finding("conflicting-mode", file.origin, message, "remove this entry")
    libraries = [file for file in plan.files if SHARED_LIBRARY.search(file.name)]
    yield from _uneven_modes([library for library in libraries if library.mode])
    yield from _stray_descriptors(plan.files)


def shared_paths(plans: Sequence[Plan]) -> Iterator[Diagnostic]:
    """CANN counts the owners of blocks, not of files: two packages may only share a whole block."""
    owners: dict[str, tuple[Plan, PlannedEntry]] = {}
    for plan in plans:
        for entry in (*plan.files, *plan.generated):
            owner, first = owners.setdefault(entry.path, (plan, entry))
            if owner is not plan and first.block != entry.block:
                name = owner.settings.func_name
                message = f'{name} installs "{entry.path}" too, at {first.origin}'
                remedy = "keep it in one package, or in a block that both include"
                yield finding("shared-path", entry.origin, message, remedy)


def _odd_mode(entry: PlannedEntry) -> Iterator[Diagnostic]:
    if entry.mode is None:
        return
    owner, group, others = entry.mode >> 6, entry.mode >> 3 & 7, entry.mode & 7
    if others & 2:
        oddity = "lets anyone write"
    elif not owner & 4:
        oddity = "does not let the owner read"
    elif group & ~owner or others & ~group:
        oddity = "gives the group more rights than the owner, or others more than the group"
    else:
        return
    message = f'mode {entry.mode:03o} of "{entry.name}" {oddity}'
    yield finding("odd-mode", entry.origin, message, "use a mode such as 440, 550 or 750")


def _uneven_modes(libraries: Sequence[PlannedFile]) -> Iterator[Diagnostic]:
    modes: dict[str, Counter[int | None]] = defaultdict(Counter)
    for library in libraries:
        modes[library.block][library.mode] += 1
    for library in libraries:
        counts = modes[library.block]
        [(usual, count)] = counts.most_common(1)
        if count > 2 * counts[library.mode]:
            message = (
                f'"{library.name}" has mode {library.mode:03o}; {count} others have {usual:03o}'
            )
            yield finding("uneven-mode", library.origin, message, "give it the same mode")


def _stray_descriptors(files: Sequence[PlannedFile]) -> Iterator[Diagnostic]:
    """A library and a .json file that are the only unpaired ones in a folder belong together."""
    paths = {file.path for file in files}
    partner = {"so": "json", "json": "so"}
    unpaired: dict[str, dict[str, list[PlannedFile]]] = defaultdict(lambda: defaultdict(list))
    for file in files:
        stem, _, suffix = file.path.rpartition(".")
        if suffix in partner and f"{stem}.{partner[suffix]}" not in paths and not file.wildcard:
            unpaired[file.folder][suffix].append(file)
    for folder in unpaired.values():
        if len(folder["so"]) == len(folder["json"]) == 1:
            [library], [descriptor] = folder["so"], folder["json"]
            message = f'"{descriptor.name}" is not named after "{library.name}" beside it'
            remedy = f'did you mean "{library.name.removesuffix(".so")}.json"?'
            yield finding("descriptor-mismatch", descriptor.origin, message, remedy)
