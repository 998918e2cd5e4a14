"""Findings, with the entry and the case in which each was made."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace

from hccl_build.catalog.model import Kernel
from hccl_build.diagnostics import Location
from hccl_build.sim import Finding
from hccl_build.verify.objects import Objects
from hccl_build.verify.trials import Trial


@dataclass(frozen=True, slots=True, order=True)
class Cell:
    """A place in the matrix of what was run."""

    family: str
    dtype: str
    soc: str

    @classmethod
    def of(cls, trial: Trial, step: int) -> "Cell":
        case = trial.cases[step]
        return cls(case.kernel.family, case.dtype.name if case.dtype else "", trial.soc.name)


@dataclass(frozen=True, slots=True, kw_only=True)
class FailedCase:
    kernel: str  # The object's file name.
    symbol: str
    block: str
    case: str
    cell: Cell
    finding: Finding  # It has a location: its own, or else the entry's.
    cause: Hashable  # Equal for the same fault in another case or object.
    trial: Trial | None  # The one that shows it again. None if nothing ran.

    @classmethod
    def of(cls, trial: Trial, finding: Finding, objects: Objects) -> "FailedCase":
        case = trial.cases[finding.step]
        cause = _cause(finding, case.kernel, objects)
        if not finding.location:
            finding = replace(finding, location=objects.definition(case.kernel, case.entry))
        return cls(
            kernel=case.kernel.object_name,
            symbol=case.entry.symbol,
            block=case.kernel.block,
            case=trial.describe(finding.step),
            cell=Cell.of(trial, finding.step),
            finding=finding,
            cause=cause,
            trial=trial,
        )

    @property
    def key(self) -> Hashable:
        return self.kernel, self.symbol, self.cause


@dataclass(frozen=True, slots=True)
class Defect:
    """One distinct finding, with a failure for each entry that it affects."""

    failures: list[FailedCase]

    @property
    def first(self) -> FailedCase:
        return self.failures[0]

    @property
    def objects(self) -> list[str]:
        return sorted({failure.kernel for failure in self.failures})


def distinct(failures: Iterable[FailedCase]) -> list[Defect]:
    by_cause = defaultdict(list)
    for failure in failures:
        by_cause[failure.cause].append(failure)
    return list(map(Defect, by_cause.values()))


def _cause(finding: Finding, kernel: Kernel, objects: Objects) -> Hashable:
    """The kind and the lines. Either side of a race may come first, and any block may wait."""

    def line(location: Location) -> Hashable:
        text = objects.generated_line(location)  # Each object has its own copy of a template.
        return location if text is None else (kernel.template, text)

    sides = [] if finding.is_fatal else [party.location for party in finding.parties]
    lines = frozenset(map(line, filter(None, [finding.location, *sides])))
    return finding.kind, finding.is_fatal, lines or kernel.family
