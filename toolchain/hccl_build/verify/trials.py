"""The unit of work of `verify`, whichever check it comes from."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol, TypeAlias

from hccl_build.catalog.model import Dtype, Entry, Kernel, Soc
from hccl_build.sim import Finding, KernelFault, Profile
from hccl_build.verify.objects import Objects

_BEFORE_ANY_LAUNCH = ("bad-object", "cannot-launch")


class Subject(Protocol):
    """What a case tries."""

    @property
    def kernel(self) -> Kernel: ...
    @property
    def entry(self) -> Entry: ...
    @property
    def dtype(self) -> Dtype | None: ...


@dataclass(frozen=True, slots=True, kw_only=True)
class Trial(ABC):
    """Cases that run together. A finding's `step` is the index of its case."""

    id: str  # The same in every run with this seed, so that a command can name it.
    soc: Soc
    cases: Sequence[Subject]
    steps: range  # The cases to run: all, or those of a replay.
    helpers: frozenset[str] = frozenset()  # The names of other kernels that the cases launch.
    # If it depends on which kernels were chosen, their names. Empty for a whole block.
    planned_for: tuple[str, ...] | None = None
    memory_bytes: int = 0  # What it is known to need.
    seed: int = 0  # Added to that of each cluster.
    watched_ticks: tuple[int, ...] = ()  # The instructions whose call stacks are wanted.

    @abstractmethod
    def describe(self, step: int) -> str: ...

    @abstractmethod
    def run(self, objects: Objects) -> None:
        """Works through `hccl_build.sim`. It may raise `KernelFault`."""

    def kernel_names(self, steps: range | None = None) -> set[str]:
        cases = self.cases if steps is None else self.cases[steps.start : steps.stop]
        return {case.kernel.name for case in cases} | self.helpers


Task: TypeAlias = Sequence[Trial]
"""One worker runs these in turn, until one crashes or hangs."""


@dataclass(frozen=True, slots=True)
class TrialResult:
    findings: Sequence[Finding]
    steps_run: Sequence[int]
    profiles: Sequence[Profile] = ()

    @property
    def ends_task(self) -> bool:
        """After a crash the process cannot be trusted, and each further hang takes the timeout."""
        return any(finding.kind in ("crash", "hang") for finding in self.findings)


def run_trial(trial: Trial, objects: Objects, timeout: float) -> TrialResult:
    """Runs it in this process."""
    session = replace(
        objects.session(), seed=trial.seed, timeout=timeout, watched_ticks=trial.watched_ticks
    )
    with session.opened():
        try:
            trial.run(objects)
        except KernelFault as fault:
            session.findings += fault.findings
        except MemoryError as error:
            message = f"there is not enough memory: {error}"
            session.findings.append(Finding(kind="cannot-launch", message=message, is_fatal=True))
    findings = [
        finding if finding.step in trial.steps else replace(finding, step=trial.steps[0])
        for finding in dict.fromkeys(session.findings)  # One that was raised is there twice.
    ]
    reached = trial.steps
    if stop := next((finding for finding in findings if finding.is_fatal), None):
        reached = range(reached.start, 0 if stop.kind in _BEFORE_ANY_LAUNCH else stop.step + 1)
    launched = {(file.name, symbol) for file, symbol in session.entries_run}
    cases = ((step, trial.cases[step]) for step in reached)
    run = [step for step, case in cases if (case.kernel.object_name, case.entry.symbol) in launched]
    return TrialResult(findings, run, session.profiles or ())
