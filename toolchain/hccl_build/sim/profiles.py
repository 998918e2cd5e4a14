"""What a run cost: exact counts, and an estimate of its time on a device."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from hccl_build.diagnostics import Location
from hccl_build.sim.findings import PIPES
from hccl_build.sim.interface import items_of, text_of

CAUSES = (
    *("launching", "the scalar unit", "the vector unit", "a core's copy engine"),
    *("memory bandwidth", "link bandwidth", "memory latency", "link latency"),
)
"""What time is spent on, in the order of `Cause` in cost/schedule.h."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Span:
    """The time of one instruction, or of several in a row on the scalar unit."""

    name: str
    location: Location | None
    rank: int
    block: int
    pipe: str
    start_us: float
    duration_us: float
    bytes: int
    peer: int | None  # The other rank, if it reads or writes one's memory.


@dataclass(frozen=True, slots=True, kw_only=True)
class Delay:
    """The time that one line adds to the critical path, for one cause."""

    cause: str
    location: Location | None
    duration_us: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Profile:
    """Counts leave out polls. No device has calibrated the estimate."""

    hops: int  # The longest chain of transfers between ranks in which each waits for the last.
    signals: int  # Small writes that another core waits for.
    block_signals: int  # The most that one block gives.
    block_polled_bytes: int  # The most that one block reads to find signals, at one try each.
    moved_bytes: int  # To and from global memory, by all ranks.
    pipe_bytes: Mapping[str, int]
    link_bytes: Mapping[tuple[int, int], int]  # By sending and receiving rank.
    estimate_us: float
    # For each guessed cost, the estimates with half of it and with twice as much.
    alternatives_us: Mapping[str, tuple[float, float]]
    delays: Sequence[Delay] = field(repr=False)  # They add up to the estimate.
    timeline: Sequence[Span] = field(default=(), repr=False)

    @property
    def busiest_link_bytes(self) -> int:
        return max(self.link_bytes.values(), default=0)

    @property
    def range_us(self) -> tuple[float, float]:
        """The least and the greatest estimate, if any one guess is halved or doubled."""
        estimates = [self.estimate_us, *(us for two in self.alternatives_us.values() for us in two)]
        return min(estimates), max(estimates)

    @property
    def causes_us(self) -> dict[str, float]:
        """The critical path's time by cause, the greatest first."""
        totals: defaultdict[str, float] = defaultdict(float)
        for delay in self.delays:
            totals[delay.cause] += delay.duration_us
        return dict(sorted(totals.items(), key=lambda item: -item[1]))

    @property
    def bottleneck(self) -> Delay | None:
        """The greatest cause with all its time, and the line that has most of that."""
        for cause, total in self.causes_us.items():
            own = (delay for delay in self.delays if delay.cause == cause)
            location = max(own, key=lambda delay: delay.duration_us).location
            return Delay(cause=cause, location=location, duration_us=total)
        return None


def read_profile(
    item: Any,
    alternatives_us: Mapping[str, tuple[float, float]],
    locate: Callable[[Any], Location | None],
) -> Profile:
    """From the library's `HcclSimProfile`."""
    delays = [
        Delay(cause=CAUSES[each.cause], location=locate(each), duration_us=each.duration)
        for each in items_of(item.delays)
    ]
    timeline = [
        Span(
            name=text_of(each.name),
            location=locate(each),
            rank=each.rank,
            block=each.block,
            pipe=PIPES[each.pipe],
            start_us=each.start,
            duration_us=each.duration,
            bytes=each.bytes,
            peer=None if each.owner == each.rank else each.owner,
        )
        for each in items_of(item.timeline)
    ]
    return Profile(
        hops=item.hops,
        signals=item.signals,
        block_signals=item.blockSignals,
        block_polled_bytes=item.blockPolledBytes,
        moved_bytes=item.movedBytes,
        pipe_bytes=dict(zip(PIPES, item.pipeBytes, strict=True)),
        link_bytes={(link.sender, link.receiver): link.bytes for link in items_of(item.links)},
        estimate_us=item.estimate,
        alternatives_us=alternatives_us,
        delays=delays,
        timeline=timeline,
    )
