"""The whole of a run that has no case file."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from hccl_build.catalog.model import Kernel
from hccl_build.verify.cases import LAST_TAG, Case, Scenario
from hccl_build.verify.plans.default import mixtures, scenarios_for_entry, sync_entries
from hccl_build.verify.plans.full import scenarios_for_every_entry, scenarios_for_one_of_a_kind
from hccl_build.verify.plans.host_constraints import HostRules
from hccl_build.verify.plans.planner import Planner, shuffle_key, subjects

MORE_MIXTURES = 8


def builtin_tasks(
    rules: HostRules, kernels: Sequence[Kernel], seed: int, *, full: bool
) -> list[list[Scenario]]:
    """Lists of scenarios. The longest come first."""
    entries = subjects(kernels)
    shuffled = sorted(entries, key=lambda subject: shuffle_key(subject, seed))
    tasks = [*_one_of_each_kind(rules, shuffled, seed)] if full else []
    for mixture_seed in (seed, *((seed, number) for number in range(MORE_MIXTURES * full))):
        tasks += mixtures(rules, entries, mixture_seed)

    first_in_object = {_kind_in_object(subject): subject for subject in reversed(shuffled)}
    for subject in entries:
        planner = Planner(rules, subject, seed)
        is_first = first_in_object[_kind_in_object(subject)] is subject
        tasks.append(list(scenarios_for_entry(planner, stands_for_object=is_first or full)))
        if full:
            tasks[-1] += scenarios_for_every_entry(planner)
    return list(filter(None, tasks))


def _kind_in_object(subject: Case) -> tuple[str, str, str]:
    return subject.kernel.name, subject.entry.layout, subject.entry.operator


def _one_of_each_kind(
    rules: HostRules, shuffled: Sequence[Case], seed: int
) -> Iterator[list[Scenario]]:
    seen = set()
    for subject in shuffled:
        entry = subject.entry
        for soc in entry.socs if entry.layout.is_collective and entry.operator.has_dtype else ():
            # A user's kernel has its own template, and is no variant of a built-in one.
            kind = (subject.kernel.family, entry.layout, entry.operator, soc.device_type)
            if kind not in seen:
                seen.add(kind)
                planner = Planner(rules, subject, (seed, soc.device_type))
                scenarios = scenarios_for_one_of_a_kind(planner, soc)
                yield [
                    each for scenario in scenarios for each in _on_both_hosts(scenario, shuffled)
                ]


def _on_both_hosts(scenario: Scenario, subjects: Sequence[Case]) -> Iterator[Scenario]:
    """hcomm 9.1 differs from 9.2 where the tag wraps, if it has a sync object to launch there."""
    yield scenario
    if len(scenario.cases) >= LAST_TAG and scenario.cases[0].entry.layout.base == "server":
        sync = sync_entries(
            {
                (subject.entry.layout, subject.entry.operator): subject
                for subject in reversed(subjects)
                if scenario.soc in subject.entry.socs
            }
        )
        if any(sync.values()):
            yield replace(
                scenario, clear_flags=sync["clear_flags"], rdma_barrier=sync["rdma_barrier"]
            )
