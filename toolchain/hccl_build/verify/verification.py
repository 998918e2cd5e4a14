"""Runs tasks, and sums up what was found."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field

from hccl_build.catalog.model import Entry, Kernel
from hccl_build.progress import Progress, silent
from hccl_build.sim import Finding
from hccl_build.verify.failures import Cell, Defect, FailedCase, distinct
from hccl_build.verify.objects import Objects
from hccl_build.verify.reruns import shrunk, traced
from hccl_build.verify.trials import Task, Trial
from hccl_build.verify.waivers import Waiver
from hccl_build.verify.workers import Runner

FAILURES_SHRUNK = 100  # Each is run again a few times.
DEFECTS_TRACED = 10  # Each is run again, and its object compiled again.

# These can change what a kernel computes on the model. A race between pipes cannot.
_SPOILING_RESULTS = (
    *("core-race", "rank-race", "stale-cache", "unwritten-data", "operand-overlap"),
    *("out-of-bounds", "local-out-of-bounds", "dropped-tail", "shared-static"),
)
_WRONG_RESULTS = ("wrong-result", "nondeterministic")


@dataclass(slots=True)
class Verification:
    cases_by_entry: Counter[tuple[str, str]] = field(default_factory=Counter)  # Object and symbol.
    cases_by_cell: Counter[Cell] = field(default_factory=Counter)
    failures: list[FailedCase] = field(default_factory=list)  # One for each entry and finding.
    waived: dict[Waiver, list[FailedCase]] = field(default_factory=dict)

    def count(self, trial: Trial, steps: Iterable[int]) -> None:
        for step in steps:
            case = trial.cases[step]
            self.cases_by_entry[case.kernel.object_name, case.entry.symbol] += 1
            self.cases_by_cell[Cell.of(trial, step)] += 1

    @property
    def entries_run(self) -> int:
        return len(self.cases_by_entry)

    @property
    def cases(self) -> int:
        return self.cases_by_entry.total()

    @property
    def defects(self) -> list[Defect]:
        return distinct(self.failures)

    @property
    def waived_count(self) -> int:
        return len(distinct(failure for found in self.waived.values() for failure in found))


def run_tasks(
    runner: Runner, tasks: Sequence[Task], waivers: Sequence[Waiver], progress: Progress = silent
) -> Verification:
    """The objects and the model must be built."""
    verification = Verification(waived={waiver: [] for waiver in waivers})
    # Of an entry's cases with one finding, the first with the fewest objects speaks for all.
    first: dict[Hashable, tuple[tuple[int, ...], FailedCase]] = {}
    ended = runner.run(tasks, lambda _, result: result.ends_task)
    for done, (index, results) in enumerate(ended, 1):
        for number, (trial, result) in enumerate(results):
            verification.count(trial, result.steps_run)
            found = [FailedCase.of(trial, finding, runner.objects) for finding in result.findings]
            for position, failure in enumerate(_without_consequences(found, waivers)):
                order = (len(trial.kernel_names()), index, number, position)
                key = failure.key
                if key not in first or order < first[key][0]:
                    first[key] = order, failure
        progress(done, len(tasks))
    for _, failure in sorted(first.values(), key=lambda it: (it[1].kernel, it[1].symbol, it[0])):
        covering = [verification.waived[waiver] for waiver in waivers if waiver.covers(failure)]
        for failures in covering or [verification.failures]:
            failures.append(failure)
    return verification


def _without_consequences(found: list[FailedCase], waivers: Sequence[Waiver]) -> list[FailedCase]:
    """A wrong result is no news after a finding that explains it, unless that one is waived."""
    suspects = (failure for failure in found if failure.finding.kind in _SPOILING_RESULTS)
    if all(any(waiver.covers(failure) for waiver in waivers) for failure in suspects):
        return found
    return [failure for failure in found if failure.finding.kind not in _WRONG_RESULTS]


def add_unchecked(verification: Verification, kernels: Iterable[Kernel], objects: Objects) -> None:
    """An entry of these kernels that no case has launched is a failure."""
    tried = {*verification.cases_by_entry, *((f.kernel, f.symbol) for f in verification.failures)}
    verification.failures += (
        _unchecked(kernel, entry, objects)
        for kernel in kernels
        for entry in kernel.entries
        if (kernel.object_name, entry.symbol) not in tried
    )


def explain(verification: Verification, runner: Runner, *, shrink: bool) -> None:
    """Runs the first failures again, to shorten their replays and to find their callers."""
    failures = verification.failures
    position = {failure.key: index for index, failure in enumerate(failures)}
    leading = [position[defect.first.key] for defect in verification.defects]
    # Each run of a hang takes the whole timeout.
    rest = [index for index, failure in enumerate(failures) if failure.finding.kind != "hang"]
    chosen = list(dict.fromkeys(leading + rest))[: FAILURES_SHRUNK if shrink else 0]
    for index, failure in zip(chosen, shrunk(runner, [failures[i] for i in chosen]), strict=True):
        failures[index] = failure
    chosen = [index for index in leading if index in rest][:DEFECTS_TRACED]
    for index, failure in zip(chosen, traced(runner, [failures[i] for i in chosen]), strict=True):
        failures[index] = failure


def _unchecked(kernel: Kernel, entry: Entry, objects: Objects) -> FailedCase:
    message = (
        f'nothing launches this entry; write a function with @check("{kernel.name}") in '
        "checks/*.py that does, or give the entry a layout and an operator"
    )
    location = objects.definition(kernel, entry)
    return FailedCase(
        kernel=kernel.object_name,
        symbol=entry.symbol,
        block=kernel.block,
        case="none",
        cell=Cell(kernel.family, entry.dtype.name if entry.dtypes else "", entry.socs[0].name),
        finding=Finding(kind="unchecked", message=message, location=location),
        cause=("unchecked", kernel.family),
        trial=None,
    )
