"""Different collectives, sizes and block counts on one flag area, across the tag's wrap."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from hccl_build.catalog.model import Soc
from hccl_build.verify.cases import KIB, LAST_TAG, Case, Reduction, Scenario
from hccl_build.verify.plans.host_habits import as_host_would, is_collective
from hccl_build.verify.plans.planner import lot

SIZES = (0, 300, 9 * KIB, 66 * KIB)
CORE_LIMITS = (2, 5, 16, 24)


def mixtures(subjects: Sequence[Case], seed: object) -> Iterator[list[Scenario]]:
    """A list of scenarios for each kind of host, with one entry of each layout and operator."""
    by_host: dict[tuple[str, int], dict[tuple[str, str], Case]] = defaultdict(dict)
    chips: dict[tuple[str, int], Soc] = {}
    for subject in sorted(subjects, key=lambda subject: lot(subject, seed)):
        entry = subject.entry
        for soc in entry.socs if is_collective(entry) else ():
            host = (soc.architecture.name, soc.device_type)
            by_host[host].setdefault((entry.layout, entry.operator), subject)
            chips.setdefault(host, soc)

    for host, chosen in sorted(by_host.items()):
        collectives = [case for case in chosen.values() if case.entry.operator.has_dtype]
        if len(collectives) < 2:
            continue
        dice = random.Random(f"{seed} {host}")
        yield [
            Scenario(
                soc=chips[host],
                ranks=ranks,
                cases=tuple(
                    as_host_would(_varied(case, graph_mode, dice), chips[host], ranks)
                    for case in dice.sample(2 * collectives, 2 * len(collectives))
                ),
                seed=dice.getrandbits(64),
                first_tag=LAST_TAG - 2,
                clear_flags=chosen.get(("server", "clear_flags")),
            )
            for ranks, graph_mode in ((2, True), (3, False), (4, True), (8, False))
        ]


def _varied(case: Case, graph_mode: bool, dice: random.Random) -> Case:
    dtype = dice.choice(case.entry.dtypes)
    return replace(
        case,
        dtype=dtype,
        count=dice.choice(SIZES) // dtype.bytes + 1,
        reduction=dice.choice(list(Reduction)),
        graph_mode=graph_mode,
        core_limit=dice.choice(CORE_LIMITS),
    )
