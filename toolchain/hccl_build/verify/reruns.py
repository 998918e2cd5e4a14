"""Runs failed cases again, to learn what would be too slow to record in every run."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from hccl_build.verify.failures import FailedCase
from hccl_build.verify.trials import Trial, TrialResult
from hccl_build.verify.workers import Runner

_EVERY_LENGTH_UP_TO = 4


def shrunk(runner: Runner, failures: Sequence[FailedCase]) -> list[FailedCase]:
    """The same failures, each as the shortest trial that was tried gives it."""
    tasks = [list(_shorter_trials(failure)) for failure in failures]

    def again(index: int, trial: Trial, result: TrialResult) -> FailedCase | None:
        found = (FailedCase.of(trial, finding, runner.objects) for finding in result.findings)
        return next((failure for failure in found if failure.key == failures[index].key), None)

    def is_enough(index: int, result: TrialResult) -> bool:
        return again(index, tasks[index][0], result) is not None

    shortest = list(failures)
    for index, results in runner.run(tasks, is_enough):
        if results:
            shortest[index] = again(index, *results[-1]) or failures[index]
    return shortest


def traced(runner: Runner, failures: Sequence[FailedCase]) -> list[FailedCase]:
    """The same failures, with the calls that led to their parties, whose ticks are now known."""
    tasks = [list(_watching_trial(failure)) for failure in failures]
    with_callers = list(failures)
    for index, results in runner.run(tasks, lambda *_: True):
        finding = failures[index].finding
        for again in (again for _, result in results for again in result.findings):
            if again.parties == finding.parties:  # Callers are not compared.
                finding = replace(finding, parties=again.parties)
        with_callers[index] = replace(failures[index], finding=finding)
    return with_callers


def _watching_trial(failure: FailedCase) -> Iterator[Trial]:
    if failure.trial and (ticks := tuple(party.tick for party in failure.finding.parties)):
        yield replace(failure.trial, watched_ticks=ticks)


def _shorter_trials(failure: FailedCase) -> Iterator[Trial]:
    """Runs that end with the failed case or with the next, which a fast rank may have begun."""
    trial, step = failure.trial, failure.finding.step
    length = 1
    while trial and length < len(trial.steps):
        for end in (step + 1, step + 2)[:length]:
            if end - length >= trial.steps.start and end <= trial.steps.stop:
                yield replace(trial, steps=range(end - length, end))
        length = length + 1 if length < _EVERY_LENGTH_UP_TO else 2 * length
