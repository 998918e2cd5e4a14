"""What each collective means: who sends which elements to whom, and where they land."""

from dataclasses import dataclass

import numpy as np

from hccl_build.catalog.vocabulary import Operator
from hccl_build.sim.tensors import Array
from hccl_build.verify.cases import BATCH_ITEMS, Case


@dataclass(frozen=True, slots=True)
class Traffic:
    """Square arrays in elements, each indexed by sender and then by receiver."""

    counts: Array
    send_offsets: Array
    receive_offsets: Array  # All zero for a reduction, which combines what arrives.
    root: int
    lists_sends: bool  # The host is given each share's count and displacement in the input.
    lists_receives: bool  # The same for the output.

    def input_size(self, rank: int) -> int:
        return int((self.send_offsets[rank] + self.counts[rank]).max())

    def output_size(self, rank: int) -> int:
        return int((self.receive_offsets[:, rank] + self.counts[:, rank]).max())

    def sent(self, inputs: list[Array], sender: int, receiver: int) -> Array:
        first = self.send_offsets[sender, receiver]
        return inputs[sender][first : first + self.counts[sender, receiver]]


def traffic_of(case: Case, ranks: int, dice: np.random.Generator) -> Traffic:
    operator = case.entry.operator
    root = int(dice.integers(ranks)) if case.root is None else case.root
    counts = np.array(case.counts or _counts(operator, case.count, ranks, root, dice))
    # Shares with their own displacements may have gaps between them, which must stay untouched.
    gap = 3 if operator.endswith("_v") else 0
    rows_packed = np.cumsum(counts + gap, axis=1) - counts
    columns_packed = np.cumsum(counts + gap, axis=0) - counts
    at_start = np.zeros_like(counts)
    has_lists = operator != operator.base
    return Traffic(
        counts,
        rows_packed if operator.splits else at_start,
        columns_packed if operator.joins else at_start,
        root,
        lists_sends=has_lists and operator.splits,
        lists_receives=has_lists and operator.joins,
    )


def _counts(
    operator: Operator, count: int, ranks: int, root: int, dice: np.random.Generator
) -> Array:
    counts = np.zeros((ranks, ranks), np.int64)
    match operator:
        case "all_gather_v":
            counts[:] = _uneven(count, ranks, dice)[:, np.newaxis]
        case "reduce_scatter_v":
            counts[:] = _uneven(count, ranks, dice)
        case "all_to_all_v" | "all_to_all_vc" | "batch_send_recv":
            counts[:] = _uneven(count, ranks * ranks, dice).reshape(ranks, ranks)
            if operator == "batch_send_recv":
                distances = np.subtract.outer(range(ranks), range(ranks)) % ranks
                counts[distances >= BATCH_ITEMS // 2] = 0
            if ranks > 2:
                counts[root] = 0  # A rank that sends nothing passes no real input.
        case "broadcast" | "scatter":
            counts[root] = count
        case "reduce":
            counts[:, root] = count
        case "send" | "recv":
            order = dice.permutation(ranks)
            counts[order[: ranks // 2], order[ranks - ranks // 2 :]] = count
        case _:
            counts[:] = count
    return counts


def _uneven(largest: int, length: int, dice: np.random.Generator) -> Array:
    """Counts that include the largest and, beyond two, a zero."""
    counts = dice.integers(largest, size=length, endpoint=True)
    counts[0] = largest
    counts[2:3] = 0
    return dice.permutation(counts)
