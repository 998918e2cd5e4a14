"""Random inputs."""

from typing import Any

import numpy as np

from hccl_build.catalog.model import Dtype
from hccl_build.sim.entries import numpy_type
from hccl_build.sim.tensors import Array
from hccl_build.verify.checks.context import cannot_launch


def number_type(dtype: Dtype) -> np.dtype[Any]:
    try:
        return numpy_type(dtype.name)
    except TypeError as error:
        message = f'NumPy cannot compute with "{dtype.name}"; name it as NumPy or ml_dtypes does'
        raise cannot_launch(message) from error


def any_bits(dtype: Dtype, count: int, dice: np.random.Generator) -> Array:
    """For copies, which must keep every pattern, NaN included."""
    words = dice.bit_generator.random_raw(count * dtype.bytes // 8 + 1)
    return words.view(f"u{dtype.bytes}")[:count]


def operands(dtype: Dtype, count: int, dice: np.random.Generator) -> Array:
    """Integers over their whole range; floats whose sums and products stay finite and normal."""
    numbers = number_type(dtype)
    if numbers.kind in "iu":
        return any_bits(dtype, count, dice).view(numbers)
    magnitudes = dice.uniform(0.5, 100, 1 << 12)
    return _drawn_from(np.concatenate([magnitudes, -magnitudes]).astype(numbers), count, dice)


def summands(dtype: Dtype, count: int, ranks: int, dice: np.random.Generator) -> Array:
    """Whole numbers so small that every partial sum over the ranks is exactly representable."""
    numbers = number_type(dtype)
    largest = np.iinfo(numbers).max if numbers.kind in "iu" else 2 ** _precision(numbers)
    bound = min(largest // ranks, np.iinfo(np.int64).max)
    pool = dice.integers(0 if numbers.kind == "u" else -bound, bound, 1 << 12, endpoint=True)
    return _drawn_from(pool.astype(numbers), count, dice)


def with_special_values(numbers: Array, dice: np.random.Generator) -> Array:
    """Zeros are common, so that some elements are zero on every rank."""
    special = np.array([np.nan, np.inf, -np.inf, *[0.0, -0.0] * 6], numbers.dtype)
    chosen = np.where(dice.random(len(numbers)) < 0.7, dice.choice(special, len(numbers)), numbers)
    return chosen.astype(numbers.dtype)


def _precision(numbers: np.dtype[Any]) -> int:
    """The bits of a float's significand, which is how many of 1 + 2^-n do not round to 1."""
    steps = (1 + 0.5 ** np.arange(64)).astype(numbers)
    return int(np.count_nonzero(steps != steps[-1]))


def _drawn_from(pool: Array, count: int, dice: np.random.Generator) -> Array:
    """Much quicker than converting every element to a short float. The pool has 2^n items."""
    indices = dice.bit_generator.random_raw(count // 4 + 1).view(np.uint16)[:count]
    drawn: Array = pool.take(indices & (len(pool) - 1))
    return drawn
