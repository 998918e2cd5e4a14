"""The whole of a run that has no case file."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from hccl_build.catalog.model import Kernel
from hccl_build.verify.cases import LAST_TAG, Case, Scenario
from hccl_build.verify.plans.full import scenarios_for_every_entry, scenarios_for_one_of_a_kind
from hccl_build.verify.plans.host_habits import is_collective
from hccl_build.verify.plans.mixtures import mixtures
from hccl_build.verify.plans.planner import Planner, lot, subjects
from hccl_build.verify.plans.quick import quick_scenarios

MORE_MIXTURES = 8


def builtin_tasks(kernels: Sequence[Kernel], seed: int, *, full: bool) -> list[list[Scenario]]:
    """Lists of scenarios, each of which ends at its first finding."""
    entries = subjects(kernels)
    tasks = [*mixtures(entries, seed)]
    for subject in entries:
        planner = Planner(subject, seed)
        more = scenarios_for_every_entry(planner) if full else ()
        tasks.append(list(chain(quick_scenarios(planner), more)))
    if not full:
        return tasks
    for number in range(MORE_MIXTURES):
        tasks += mixtures(entries, (seed, number))
    return [*_one_of_each_kind(entries, seed), *tasks]  # The longest first.


def _one_of_each_kind(entries: Sequence[Case], seed: int) -> Iterator[list[Scenario]]:
    by_lot = sorted(entries, key=lambda subject: lot(subject, seed))
    clear = next((case for case in by_lot if case.entry.operator == "clear_flags"), None)
    seen = set()
    for subject in by_lot:
        entry = subject.entry
        for soc in entry.socs if is_collective(entry) and entry.operator.has_dtype else ():
            # A user's kernel has its own template, and is no variant of a built-in one.
            kind = (subject.kernel.family, entry.layout, entry.operator, soc.device_type)
            if kind not in seen:
                seen.add(kind)
                planner = Planner(subject, (seed, soc.device_type))
                yield [
                    replace(scenario, clear_flags=clear if _wraps(scenario, clear) else None)
                    for scenario in scenarios_for_one_of_a_kind(planner, soc)
                ]


def _wraps(scenario: Scenario, clear: Case | None) -> bool:
    return (
        clear is not None and scenario.soc in clear.entry.socs and len(scenario.cases) >= LAST_TAG
    )
