"""Queues a rank's last call again, with the very same arguments. Each returns what to check."""

from hccl_build.verify.buffers import Buffer, Check, Repetitions
from hccl_build.verify.cluster import Cluster
from hccl_build.verify.rank_memory import RankMemory

REPETITIONS = 3


def with_fresh_contents(
    cluster: Cluster, rank: int, used: RankMemory, fresh: RankMemory
) -> list[Buffer]:
    buffers = []
    for old, new in zip(used.buffers, fresh.buffers, strict=True):
        kept = _set_aside(cluster, rank, old)
        cluster.copy(rank, old.range(), new.range())
        old.hand_expectation_to(kept)
        new.hand_expectation_to(old)
        buffers += [kept, new]
    cluster.replay(rank)
    return buffers


def alike(cluster: Cluster, rank: int, memory: RankMemory) -> list[Check]:
    """The inputs are the same each time, and the schedule is not."""
    output, *inputs = memory.buffers
    original = output.duplicate()
    earlier = []
    for _ in range(REPETITIONS):
        earlier.append(_set_aside(cluster, rank, output))
        cluster.copy(rank, output.range(), original.range())
        cluster.replay(rank)
    return [Repetitions(output, earlier), original, *inputs]


def _set_aside(cluster: Cluster, rank: int, buffer: Buffer) -> Buffer:
    kept = Buffer(f"{buffer.name}, before the replay", len(buffer), buffer.element)
    cluster.copy(rank, kept.range(), buffer.range())
    return kept
