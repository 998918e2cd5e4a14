"""Verifies kernels, and sums up what was found."""

from collections.abc import Sequence
from dataclasses import dataclass

from hccl_build.catalog.model import Kernel
from hccl_build.diagnostics import Location
from hccl_build.progress import Progress, silent
from hccl_build.verify.cases import Finding, Scenario
from hccl_build.verify.plan import plan
from hccl_build.verify.workers import run_in_workers
from hccl_build.workspace import Workspace


@dataclass(frozen=True, slots=True, kw_only=True)
class Failure:
    kernel: str
    symbol: str
    kind: str
    location: Location
    message: str
    case: str
    needs: tuple[str, ...]  # The kernels to verify, with the same seed, to see it again.


@dataclass(frozen=True, slots=True, kw_only=True)
class Verification:
    entries_run: int
    cases: int
    failures: list[Failure]


def verify_kernels(
    workspace: Workspace,
    kernels: Sequence[Kernel],
    *,
    seed: int,
    cpu_seconds: float,
    progress: Progress = silent,
) -> Verification:
    """The objects and the runtime must be built. An entry's cases end at its first failure."""
    tasks = plan(kernels, seed)
    entries = set()
    cases = 0
    failures = []
    for done, outcome in enumerate(run_in_workers(workspace, tasks, cpu_seconds), 1):
        begun = [case for scenario in outcome.begun for case in scenario.cases]
        entries |= {(case.kernel.name, case.entry.symbol) for case in begun}
        cases += len(begun)
        if outcome.finding:
            failures.append(_failure(workspace, outcome.begun[-1], outcome.finding))
        progress(done, len(tasks))
    failures.sort(key=lambda failure: (failure.kernel, failure.symbol, failure.case))
    return Verification(entries_run=len(entries), cases=cases, failures=failures)


def _failure(workspace: Workspace, scenario: Scenario, finding: Finding) -> Failure:
    case = scenario.cases[finding.step]
    involved = filter(None, (*scenario.cases, scenario.clear_flags))
    ranks = f", {scenario.ranks} ranks" if scenario.ranks > 1 else ""
    return Failure(
        kernel=case.kernel.object_name,
        symbol=case.entry.symbol,
        kind=finding.kind,
        location=finding.location or _entry_location(workspace, case.kernel, case.entry.symbol),
        message=finding.message,
        case=f"{case}{ranks}, on {scenario.soc.name}",
        needs=tuple(sorted({other.kernel.name for other in involved})),
    )


def _entry_location(workspace: Workspace, kernel: Kernel, symbol: str) -> Location:
    source = workspace.sources_dir / kernel.source_name
    lines = enumerate(source.read_text(encoding="utf-8").splitlines(), 1)
    return Location(source, next((n for n, line in lines if f" {symbol}(" in line), None))
