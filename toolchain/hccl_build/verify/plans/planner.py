"""Makes scenarios for one entry."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import replace
from hashlib import sha256
from itertools import cycle
from typing import Any

from hccl_build.catalog.model import Dtype, Kernel, Soc
from hccl_build.verify.cases import Case, Reduction, Scenario
from hccl_build.verify.plans.host_habits import as_host_would


def subjects(kernels: Sequence[Kernel]) -> list[Case]:
    """A case for each entry, with nothing chosen yet."""
    return [Case(kernel=kernel, entry=entry) for kernel in kernels for entry in kernel.entries]


def lot(subject: Case, seed: object) -> bytes:
    """An entry that wins by its lot wins among any kernels, so its runs can be replayed alone."""
    return sha256(f"{seed} {subject.kernel.name} {subject.entry.symbol}".encode()).digest()


class Planner:
    def __init__(self, subject: Case, seed: object) -> None:
        self.subject = subject
        self.entry = subject.entry
        self.dice = random.Random(lot(subject, seed))
        self._reductions = cycle(Reduction)
        # Each kind of host chooses its own windows and block counts, so they take turns.
        self.device_types = sorted({soc.device_type for soc in self.entry.socs})
        self._next_device_types = cycle(self.dice.sample(self.device_types, len(self.device_types)))

    def soc(self, device_type: int) -> Soc:
        return self.dice.choice([soc for soc in self.entry.socs if soc.device_type == device_type])

    def case(self, dtype: Dtype | None, **traits: Any) -> Case:
        return replace(self.subject, dtype=dtype, **{"reduction": next(self._reductions), **traits})

    def awkward(self, dtype: Dtype, size: int, **traits: Any) -> Case:
        """A few elements more than `size` bytes."""
        extra = self.dice.choice((1, 3)) if size else 1
        return self.case(dtype, count=size // dtype.bytes + extra, **traits)

    def scenario(self, ranks: int, cases: Iterable[Case], soc: Soc | None = None) -> Scenario:
        soc = soc or self.soc(next(self._next_device_types))
        fitted = tuple(as_host_would(case, soc, ranks) for case in cases)
        return Scenario(soc=soc, ranks=ranks, cases=fitted, seed=self.dice.getrandbits(64))
