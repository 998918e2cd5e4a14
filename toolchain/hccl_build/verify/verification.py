"""Runs scenarios, and sums up what was found."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from hccl_build.catalog.model import Kernel
from hccl_build.diagnostics import Location
from hccl_build.progress import Progress, silent
from hccl_build.verify.callers import with_callers
from hccl_build.verify.cases import Case, Scenario
from hccl_build.verify.findings import Finding
from hccl_build.verify.workers import run_in_workers
from hccl_build.workspace import Workspace

FAILURES_TRACED = 10  # Each is run again, and its object compiled again.


@dataclass(frozen=True, slots=True, order=True)
class Cell:
    """A place in the matrix of what was run."""

    family: str
    dtype: str
    soc: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Failure:
    kernel: str
    symbol: str
    case: str
    cell: Cell
    finding: Finding
    location: Location  # The finding's, or else the entry's.
    needs: tuple[str, ...]  # The kernels to verify, with the same options, to see it again.

    @property
    def order(self) -> tuple[str, str, str]:
        return self.kernel, self.symbol, self.case


@dataclass(slots=True)
class Verification:
    cases_by_entry: Counter[tuple[str, str]] = field(default_factory=Counter)  # Object and symbol.
    cases_by_cell: Counter[Cell] = field(default_factory=Counter)
    failures: list[Failure] = field(default_factory=list)

    @property
    def entries_run(self) -> int:
        return len(self.cases_by_entry)

    @property
    def cases(self) -> int:
        return self.cases_by_entry.total()


def run_tasks(
    workspace: Workspace,
    tasks: Sequence[Sequence[Scenario]],
    cpu_seconds: float,
    progress: Progress = silent,
) -> Verification:
    """The objects and the runtime must be built."""
    result = Verification()
    found: list[tuple[Scenario, Finding]] = []
    for done, outcome in enumerate(run_in_workers(workspace, tasks, cpu_seconds), 1):
        for scenario in outcome.begun:
            for case in scenario.cases:
                result.cases_by_entry[case.kernel.object_name, case.entry.symbol] += 1
                result.cases_by_cell[_cell(case, scenario)] += 1
        if outcome.finding:
            found.append((outcome.begun[-1], outcome.finding))
        progress(done, len(tasks))
    found.sort(key=lambda each: _failure(workspace, *each).order)
    findings = [finding for _, finding in found]
    findings[:FAILURES_TRACED] = with_callers(workspace, found[:FAILURES_TRACED], cpu_seconds)
    for (scenario, _), finding in zip(found, findings, strict=True):
        result.failures.append(_failure(workspace, scenario, finding))
    return result


def _cell(case: Case, scenario: Scenario) -> Cell:
    return Cell(case.kernel.family, case.dtype.name if case.dtype else "", scenario.soc.name)


def _failure(workspace: Workspace, scenario: Scenario, finding: Finding) -> Failure:
    case = scenario.cases[finding.step]
    involved = filter(None, (*scenario.cases, scenario.clear_flags))
    ranks = f", {scenario.ranks} ranks" if scenario.ranks > 1 else ""
    call = f"call {finding.step + 1} of {len(scenario.cases)}"
    return Failure(
        kernel=case.kernel.object_name,
        symbol=case.entry.symbol,
        case=f"{case}{ranks}, on {scenario.soc.name} ({call})",
        cell=_cell(case, scenario),
        finding=finding,
        location=finding.location or _entry_location(workspace, case.kernel, case.entry.symbol),
        needs=tuple(sorted({other.kernel.name for other in involved})),
    )


def _entry_location(workspace: Workspace, kernel: Kernel, symbol: str) -> Location:
    source = workspace.sources_dir.resolve() / kernel.source_name
    lines = enumerate(source.read_text(encoding="utf-8").splitlines(), 1)
    return Location(source, next((n for n, line in lines if f" {symbol}(" in line), None))
