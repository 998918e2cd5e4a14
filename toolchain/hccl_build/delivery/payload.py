"""Which file on disk provides each file of a plan."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from hccl_build.diagnostics import Diagnostic, UserError, did_you_mean
from hccl_build.manifest.plan import CopyType, Plan, PlannedFile


@dataclass(frozen=True, slots=True, kw_only=True)
class Supplies:
    """Where the user keeps the files that the build does not make."""

    staged: Path | None = None
    source_root: Path | None = None
    source_map: Mapping[PurePosixPath, PurePosixPath] = field(default_factory=dict)
    delivery_dir: Path | None = None
    allow_missing: bool = False

    def place_of(self, file: PlannedFile) -> Path | None:
        """Where the file should be, or None if no folder was given for its kind."""
        if self.staged:
            return self.staged / file.staged_folder / file.path.name
        if file.copy_type is CopyType.DELIVERY:
            return self.delivery_dir / file.path.name if self.delivery_dir else None
        if self.source_root:
            return self.source_root / self._mapped(file.source_folder) / file.path.name
        return None

    def _mapped(self, folder: PurePosixPath) -> PurePosixPath:
        for start in [folder, *folder.parents]:  # The longest match wins.
            if start in self.source_map:
                return self.source_map[start] / folder.relative_to(start)
        return folder


@dataclass(frozen=True, slots=True, kw_only=True)
class Payload:
    sources: Mapping[PlannedFile, Path]
    omitted: tuple[PlannedFile, ...]


def find_payload(plan: Plan, supplies: Supplies, built: Mapping[str, Path]) -> Payload:
    """`built` maps names to what the build provides. Those win, and need not exist yet."""
    sources = {}
    omitted = []
    faults = list(_unused_mappings(plan, supplies))
    for file in plan.files:
        place = supplies.place_of(file)
        if file.path.name in built:
            sources[file] = built[file.path.name]
        elif place and place.is_file():
            sources[file] = place
        elif place and place.exists():
            faults.append(_not_a_file(file, place))
        elif file.optional or supplies.allow_missing:
            omitted.append(file)
        else:
            faults.append(_missing(file, place, supplies))
    if faults:
        raise UserError(*faults)
    return Payload(sources=sources, omitted=tuple(omitted))


def _unused_mappings(plan: Plan, supplies: Supplies) -> Iterator[Diagnostic]:
    folders = {file.source_folder for file in plan.files if file.copy_type is CopyType.SOURCE}
    for start in supplies.source_map:
        if not any(folder.is_relative_to(start) for folder in folders):
            known = sorted(map(str, folders))
            yield Diagnostic(
                code="unused-source-map",
                message=f'no src_path in the manifest starts with "{start}"',
                help=did_you_mean(str(start), known, otherwise="remove that --map-source"),
            )


def _not_a_file(file: PlannedFile, place: Path) -> Diagnostic:
    return Diagnostic(
        code="unsupported",
        location=file.origin,
        message=f"{place} is not a regular file, and only those are supported yet",
        help="list each file of a directory by itself",
    )


def _missing(file: PlannedFile, place: Path | None, supplies: Supplies) -> Diagnostic:
    from_source = file.copy_type is CopyType.SOURCE and not supplies.staged
    if place is None:
        message = f'nothing provides "{file.path.name}"'
        remedy = f"give {'--source-root' if from_source else '--delivery-dir'}"
    else:
        message = f"{place} does not exist"
        remedy = "put it there"
        if from_source:
            remedy += f", give --map-source {file.source_folder}=FOLDER"
    return Diagnostic(
        code="missing-file",
        location=file.origin,
        message=message,
        help=f"{remedy}, or leave it out with --allow-missing",
    )
