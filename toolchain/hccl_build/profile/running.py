"""Runs verify's trials with the cost observer on."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from hccl_build.profile.cases import point_of
from hccl_build.profile.results import Result
from hccl_build.sim.session import Session
from hccl_build.verify.objects import Objects
from hccl_build.verify.trials import Task, TrialResult
from hccl_build.verify.workers import Results, Runner
from hccl_build.workspace import Workspace


class ProfiledObjects(Objects):
    def __init__(self, workspace: Workspace, *, with_timelines: bool) -> None:
        super().__init__(workspace)
        self._with_timelines = with_timelines

    def session(self) -> Session:
        return replace(super().session(), profiles=[], with_timelines=self._with_timelines)


@dataclass(frozen=True, slots=True)
class Profiler(Runner):
    """A runner that keeps the profiles of what it has run."""

    _by_task: dict[int, list[Result]] = field(default_factory=dict)

    def run(
        self, tasks: Sequence[Task], is_enough: Callable[[int, TrialResult], bool]
    ) -> Iterator[tuple[int, Results]]:
        for index, results in Runner.run(self, tasks, is_enough):
            self._by_task[index] = list(_results(results))
            yield index, results

    @property
    def results(self) -> list[Result]:
        return [result for _, own in sorted(self._by_task.items()) for result in own]


def _results(results: Results) -> Iterator[Result]:
    for trial, result in results:
        profiles = [profile for profile in result.profiles if profile.estimate_us]
        for number, profile in enumerate(profiles, 1):
            run = f", run {number}" if len(profiles) > 1 else ""
            yield Result(point_of(trial, run, profile.estimate_us), profile)
