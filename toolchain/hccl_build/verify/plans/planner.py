"""Makes scenarios for one entry."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from itertools import cycle
from typing import Any

from hccl_build.catalog.model import Catalog, Dtype, Kernel, Soc
from hccl_build.verify.cases import Case, Reduction, Scenario
from hccl_build.verify.plans.host_constraints import Host, HostRules, is_910b


def subjects(kernels: Sequence[Kernel]) -> list[Case]:
    """A case for each entry that has an operator, with nothing chosen yet."""
    entries = ((kernel, entry) for kernel in kernels for entry in kernel.entries)
    cases = [Case(kernel=kernel, entry=entry) for kernel, entry in entries if entry.operator]
    ends = [case for case in cases if case.entry.operator in ("send", "recv")]
    return [
        replace(case, partner=_partner(case, ends))
        if case.entry.operator in ("send", "recv")
        else case
        for case in cases
    ]


def with_partners(kernels: Sequence[Kernel], catalog: Catalog) -> list[Kernel]:
    """A send cannot run without a receive, which hccl keeps in another object."""
    chosen = {kernel.name: kernel for kernel in kernels}
    if any(entry.operator.is_point_to_point for kernel in kernels for entry in kernel.entries):
        ends = subjects(catalog.kernels)
        partners = [case.partner for case in ends if case.kernel.name in chosen]
        chosen |= {partner.kernel.name: partner.kernel for partner in partners if partner}
    return list(chosen.values())


def _partner(case: Case, ends: Sequence[Case]) -> Case | None:
    entry, kernel = case.entry, case.kernel
    suited = [
        other
        for other in ends
        if other.entry.operator != entry.operator
        and (other.entry.layout, other.kernel.socs) == (entry.layout, kernel.socs)
        and all(dtype in other.entry.dtypes for dtype in entry.dtypes)
    ]

    def distance(other: Case) -> tuple[bool, bool]:
        return other.kernel is not kernel, other.kernel.family != kernel.family

    return min(suited, key=distance, default=None)


def shuffle_key(subject: Case, seed: object) -> bytes:
    """Orders entries at random. The first of many is also the first when it is replayed alone."""
    return sha256(f"{seed} {subject.kernel.name} {subject.entry.symbol}".encode()).digest()


def scenarios_on(host: Host, cases: Iterable[Case], seed: int, **more: Any) -> Iterator[Scenario]:
    """One, of the calls nearest to these that the host makes. None if it makes no such call."""
    if fitted := tuple(filter(None, map(host.nearest, cases))):
        yield Scenario(
            soc=host.soc,
            ranks=host.ranks,
            cases=fitted,
            seed=seed,
            buffer_bytes=host.buffer_bytes(*fitted),
            **more,
        )


class Planner:
    def __init__(self, rules: HostRules, subject: Case, seed: object) -> None:
        self.rules = rules
        self.subject = subject
        self.entry = subject.entry
        self.random = random.Random(shuffle_key(subject, seed))
        self._reductions = cycle(Reduction)
        # Each kind of host chooses its own windows and block counts, so they take turns.
        self.device_types = sorted({soc.device_type for soc in self.entry.socs})
        self._turns = cycle(self.random.sample(self.device_types, len(self.device_types)))

    def soc(self, device_type: int | None = None) -> Soc:
        wanted = next(self._turns) if device_type is None else device_type
        return self.random.choice([soc for soc in self.entry.socs if soc.device_type == wanted])

    def host(self, ranks: int, soc: Soc | None = None, servers: int = 1) -> Host:
        return Host(self.rules, soc or self.soc(), ranks, servers)

    def case(self, dtype: Dtype | None, **traits: Any) -> Case:
        return replace(self.subject, dtype=dtype, **{"reduction": next(self._reductions), **traits})

    def unaligned(self, dtype: Dtype, size: int, **traits: Any) -> Case:
        """A few elements more than `size` bytes."""
        extra = self.random.choice((1, 3)) if size else 1
        return self.case(dtype, count=size // dtype.bytes + extra, **traits)

    def on_one_device(self, cases: Iterable[Case]) -> Scenario:
        seed = self.random.getrandbits(64)
        return Scenario(soc=self.soc(), ranks=1, cases=tuple(cases), seed=seed)

    def on(self, host: Host, cases: Iterable[Case], **more: Any) -> Iterator[Scenario]:
        return scenarios_on(host, cases, self.random.getrandbits(64), **more)

    def card_choices(self, soc: Soc) -> tuple[bool, ...]:
        """For each form that the entry takes across servers, whether it drives the network card."""
        if self.entry.layout != "server":
            return ()  # The others have one form, or serve one server.
        is_all_to_all = self.entry.operator == "all_to_all"
        if not is_910b(soc):
            return (False,) * is_all_to_all
        return (False, True)[: 1 + is_all_to_all] if self.entry.across_servers else ()
