"""Queues a rank's last call again."""

from collections.abc import Callable

from hccl_build.verify.checks.buffers import Buffer, Expectation, Repetitions
from hccl_build.verify.checks.rank_memory import RankMemory

REPETITIONS = 3


def with_fresh_contents(used: RankMemory, fresh: RankMemory) -> list[Buffer]:
    """As a graph replays it: with the very same arguments and tags."""
    buffers = []
    for old, new in zip(used.buffers, fresh.buffers, strict=True):
        kept = _set_aside(old)
        old.device.copy(old.tensor, new.tensor)
        old.move_expectation_to(kept)
        new.move_expectation_to(old)
        buffers += [kept, new]
    used.buffers[0].device.replay()
    return buffers


def alike(memory: RankMemory, call_again: Callable[[], None]) -> list[Expectation]:
    """The inputs are the same each time, and the schedule is not."""
    output, *inputs = memory.buffers
    originals = [Buffer.holding(b.device, b.name, b.tensor.numpy()) for b in memory.buffers]
    earlier = []
    for _ in range(REPETITIONS):
        earlier.append(_set_aside(output))
        for buffer, original in zip(memory.buffers, originals, strict=True):
            if buffer is output or buffer.is_scratch:
                buffer.device.copy(buffer.tensor, original.tensor)
        call_again()
    return [Repetitions(output, earlier), *inputs]


def _set_aside(buffer: Buffer) -> Buffer:
    kept = buffer.like(f"{buffer.name}, before the replay")
    buffer.device.copy(kept.tensor, buffer.tensor)
    return kept
