"""Which calls a host makes to an entry, so that no kernel is blamed for one that it never gets.

The rules and their sizes are in toolchain/cpu/launch/. This module only asks for them.
"""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise, product
from pathlib import Path

from hccl_build.catalog.model import Soc
from hccl_build.sim.interface import declarations, open_library
from hccl_build.verify.cases import KIB, MIB, Case, Placement

LEAST_BUFFER_BYTES = MIB  # Of HCCL_BUFFSIZE. A small buffer lets data exceed it cheaply.
_SIZES_ASKED = [KIB << shift for shift in range(16)]  # No host has a threshold above 32 MiB.


def is_910b(soc: Soc) -> bool:
    """Only there are calls across servers made of stages, or sent through the network card."""
    return soc.generation is not None and soc.generation.name == "910B"


@dataclass(frozen=True, slots=True, kw_only=True)
class Choice:
    """launch/choice.h describes it."""

    refusal: str
    method: tuple[int, int]  # The route and the window.
    blocks: int
    window_bytes: int
    least_cores: int
    least_buffer_bytes: int


class HostRules:
    """The rules in the model's library."""

    def __init__(self, library: Path) -> None:
        self._ffi = declarations("launch/query.h")
        # Privately, so that no kernel takes its instructions from this copy.
        self._library = open_library(self._ffi, library, os.RTLD_LOCAL)

    def choose(self, *, layout: str, op: str, **numbers: int) -> Choice:
        """Takes the fields of `HcclHostQuery`."""
        ffi = self._ffi
        names = {"layout": ffi.new("char[]", layout.encode()), "op": ffi.new("char[]", op.encode())}
        choice = self._library.hccl_host_choice(ffi.new("HcclHostQuery*", names | numbers))
        return Choice(
            refusal=os.fsdecode(ffi.string(choice.refusal)) if choice.refusal else "",
            method=(choice.route, choice.window),
            blocks=choice.blocks,
            window_bytes=choice.windowBytes,
            least_cores=choice.leastCores,
            least_buffer_bytes=choice.leastBufferBytes,
        )


@dataclass(frozen=True, slots=True)
class Host:
    """The host of one communicator."""

    rules: HostRules
    soc: Soc
    ranks: int
    servers: int = 1

    def choice(self, case: Case, buffer_bytes: int = LEAST_BUFFER_BYTES) -> Choice:
        return self.rules.choose(
            deviceType=self.soc.device_type,
            cores=self.soc.cores,
            ranks=self.ranks,
            servers=self.servers,
            bufferBytes=buffer_bytes,
            layout=case.entry.layout,
            op=case.entry.operator,
            count=case.count,
            elementBytes=case.dtype.bytes if case.dtype else 0,
            coreLimit=min(case.core_limit or self.soc.cores, self.soc.cores),
            isGraphMode=case.graph_mode,
            isDeterministic=case.deterministic,
            drivesNetworkCard=case.drives_network_card,
        )

    def launches(self, case: Case) -> bool:
        return not self.choice(case).refusal

    def is_repeatable(self, case: Case) -> bool:
        """On the 950 every reduction must be. Elsewhere the host has to ask for it."""
        is_asked = case.deterministic and self.launches(case)
        is_950 = self.soc.architecture.cce_aicore >= 310
        return case.entry.operator.reduces and (is_asked or is_950)

    def complete(self, case: Case) -> Case:
        """Adds what the host always has for this entry, and drops what it never passes on."""
        entry = case.entry
        is_fused = entry.layout.is_superkernel
        operator = entry.operator
        is_apart = (
            operator.is_point_to_point or operator != operator.base or operator == "all_to_all"
        )
        # An all-reduce across 910B servers is two launches, which both count.
        counts_once = self.servers == 1 or operator != "all_reduce"
        case = replace(
            case,
            servers=self.servers,
            graph_mode=is_fused or case.graph_mode,
            replayed=case.replayed and (is_fused or case.graph_mode),
            placement=Placement.APART if is_apart else case.placement,
            deterministic=entry.deterministic or (case.deterministic and not is_fused),
            counting=case.counting and counts_once and entry.layout.base in ("server", "crossnode"),
        )
        if case.core_limit and case.core_limit < (least_cores := self.choice(case).least_cores):
            return replace(case, core_limit=least_cores)
        return case

    def nearest(self, case: Case) -> Case | None:
        """The most similar call that the host gives to the entry, if there is any."""
        modes = (case.graph_mode, not case.graph_mode)
        for graph_mode, deterministic in product(modes, (case.deterministic, False)):
            changed = replace(case, graph_mode=graph_mode, deterministic=deterministic)
            if self.launches(completed := self.complete(changed)):
                return completed
            if self.launches(replace(completed, count=1)):
                largest = next(self._changes(completed, 1, case.count, self.launches))
                return self.complete(replace(changed, count=largest))
        return None

    def thresholds(self, case: Case) -> Iterator[int]:
        """Each count after which the host changes its window or its blocks, or gives up."""

        def decision(call: Case) -> object:
            choice = self.choice(call)
            return choice.refusal or (choice.method, choice.blocks)

        element_bytes = case.dtype.bytes if case.dtype else 1
        for low, high in pairwise(size // element_bytes for size in _SIZES_ASKED):
            yield from self._changes(case, low, high, decision)

    def more_than_the_window(self, case: Case) -> int:
        """A size in bytes that exceeds the window that it gets, with the least buffer allowed."""
        element_bytes = case.dtype.bytes if case.dtype else 1
        for size in (size for size in _SIZES_ASKED if size >= LEAST_BUFFER_BYTES):
            call = replace(case, count=size // element_bytes + 1)
            if self.choice(call, self.buffer_bytes(call)).window_bytes <= size:
                return size
        return LEAST_BUFFER_BYTES  # This window grows with the data.

    def buffer_bytes(self, *cases: Case) -> int:
        """The least with which the host makes all these calls."""
        return max(LEAST_BUFFER_BYTES, *(self.choice(case).least_buffer_bytes for case in cases))

    def _changes(
        self, case: Case, low: int, high: int, decision: Callable[[Case], object]
    ) -> Iterator[int]:
        if decision(replace(case, count=low)) == decision(replace(case, count=high)):
            return
        if high - low == 1:
            yield low
        else:
            yield from self._changes(case, low, (low + high) // 2, decision)
            yield from self._changes(case, (low + high) // 2, high, decision)
