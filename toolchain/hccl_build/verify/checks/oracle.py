"""The right result of each operation on two arrays, from NumPy."""

from collections.abc import Callable

import numpy as np

from hccl_build.sim.tensors import Array
from hccl_build.verify.cases import Reduction


# The device orders -0 below +0, which NumPy leaves open. A sum of zeros is -0 only if both are.
def _maximum(a: Array, b: Array) -> Array:
    result: Array = np.maximum(a, b)
    zeros = (a == 0) & (b == 0)
    result[zeros] = a[zeros] + b[zeros]
    return result


def _minimum(a: Array, b: Array) -> Array:
    result: Array = np.minimum(a, b)
    zeros = (a == 0) & (b == 0)
    result[zeros] = -(-a[zeros] + -b[zeros])
    return result


OPERATIONS: dict[str | Reduction, Callable[[Array, Array], Array]] = {
    "add": np.add,
    "mul": np.multiply,
    "maximum": _maximum,
    "minimum": _minimum,
    Reduction.SUM: np.add,
    Reduction.MAX: _maximum,
    Reduction.MIN: _minimum,
}


def fold(operation: str | Reduction, first: Array, *others: Array) -> Array:
    with np.errstate(invalid="ignore"):  # Infinities of both signs may meet.
        for other in others:
            first = OPERATIONS[operation](first, other)
    return first
