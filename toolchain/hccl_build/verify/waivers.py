"""The findings that a project accepts, from its `checks/waivers.toml`."""

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from hccl_build.diagnostics import Location
from hccl_build.project import Project
from hccl_build.toml_tables import Faults, Table, TableError, convert
from hccl_build.verify.failures import FailedCase
from hccl_build.verify.project_checks import FOLDER

FORMAT = 1

# Each says that the result is wrong or unknown, so that the entry cannot pass.
_NEVER_WAIVED = ("wrong-result", "nondeterministic", "unchecked", "check-error", "bad-arguments")


class _WaiverTable(Table, frozen=True):
    kind: str
    at: str
    reason: str
    objects: str = "*"


class _WaiverFile(Table, frozen=True):
    waiver: tuple[dict[str, object], ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Waiver:
    kind: str
    file: PurePosixPath  # The end of a path.
    line: int | None  # None for the whole file.
    objects: str
    reason: str
    origin: Location

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.line else str(self.file)

    def concerns(self, object_name: str) -> bool:
        return any(fnmatchcase(object_name, self.objects + suffix) for suffix in ("", ".o"))

    def covers(self, failure: FailedCase) -> bool:
        """Either access of a race counts. A finding that stopped the run hides all later ones."""
        finding = failure.finding
        places = filter(None, [finding.location, *(party.location for party in finding.parties)])
        return (
            finding.kind == self.kind
            and not finding.is_fatal
            and self.concerns(failure.kernel)
            and any(map(self._is_at, places))
        )

    def _is_at(self, place: Location) -> bool:
        parts = self.file.parts
        return place.file.parts[-len(parts) :] == parts and self.line in (None, place.line)


def load_waivers(project: Project) -> list[Waiver]:
    faults = Faults()
    waivers = []
    for name, file in project.files(FOLDER, "*").items():
        if name.lower() != "waivers.toml":
            continue
        with faults.within(file):
            tables = convert(faults.read_toml(file, FORMAT), _WaiverFile).waiver
            for index, table in enumerate(tables):
                with faults.within(file, ("waiver", index), f"waiver {index + 1}"):
                    origin = faults.locate(file, ("waiver", index))
                    waivers.append(_waiver(convert(table, _WaiverTable), origin))
    faults.raise_any()
    return waivers


def _waiver(table: _WaiverTable, origin: Location) -> Waiver:
    kind = table.kind.strip().lower()
    if kind in _NEVER_WAIVED:
        remedy = "fix the kernel or its check"
        raise TableError("bad-key", f"{kind} cannot be waived", remedy, at=("kind",))
    if not table.reason.strip():
        remedy = "say why this finding does no harm"
        raise TableError("bad-key", "the reason is empty", remedy, at=("reason",))
    place = re.fullmatch(r"([^:]*\w)(?:\s*:\s*([1-9]\d{0,8}))?", table.at.strip())
    if not place:
        remedy = 'give the end of the path and the line, as in "example/add.h:46"'
        raise TableError("bad-key", f'"{table.at}" is not a place', remedy, at=("at",))
    return Waiver(
        kind=kind,
        file=PurePosixPath(place[1].replace("\\", "/")),
        line=int(place[2]) if place[2] else None,
        objects=table.objects.strip(),
        reason=table.reason.strip(),
        origin=origin,
    )
