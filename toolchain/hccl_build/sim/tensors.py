"""Arrays in a device's global memory."""

import math
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from hccl_build.sim.findings import Finding, KernelFault
from hccl_build.sim.memory import ALIGNMENT, Bytes, address_of

Array: TypeAlias = NDArray[Any]

GUARD_BYTES = ALIGNMENT
UNWRITTEN = 0x5A  # What `numpy` shows for each byte that holds no value.

_GUARD = b"\xa5" * GUARD_BYTES


class Owner(Protocol):
    """What a tensor needs of the simulation that it belongs to."""

    def expose(self, tensor: "Tensor") -> None: ...
    def note_write(self, written: range) -> None: ...
    def blame(self, address: int, kind: str, message: str) -> Finding: ...


class Allocation:
    """Bytes between two guards, which show a stray write that the model could not see."""

    def __init__(self, owner: Owner, rank: int, step: int, name: str, guarded: Bytes) -> None:
        self.owner = owner
        self.rank = rank
        self.name = name
        self.content = guarded[GUARD_BYTES:-GUARD_BYTES]
        self.address = address_of(guarded) + GUARD_BYTES
        self._step = step
        self._guarded = guarded  # Its pages last as long as it does.
        guarded[:GUARD_BYTES] = guarded[-GUARD_BYTES:] = _GUARD[0]

    def damage(self) -> Finding | None:
        """Says which byte of the guards has changed since the last call, if any."""
        for first in (0, len(self._guarded) - GUARD_BYTES):
            guard = self._guarded[first : first + GUARD_BYTES]
            if guard.tobytes() != _GUARD:
                offset = first + int((guard != _GUARD[0]).argmax()) - GUARD_BYTES
                guard[:] = _GUARD[0]
                message = f"byte {offset} of {self.name} has changed"
                return Finding(kind="out-of-bounds", message=message, step=self._step)
        return None


class Tensor:
    """An array in global memory. `Device.tensor` and `Device.empty` make them."""

    def __init__(self, allocation: Allocation, values: Array, first_row: int = 0) -> None:
        self.allocation = allocation
        self.name = allocation.name
        self.shape: tuple[int, ...] = values.shape
        self.dtype = values.dtype
        self.size = values.size
        self.nbytes = values.nbytes
        self._values = values
        self._first_row = first_row
        begin = allocation.address + first_row * math.prod(self.shape[1:]) * values.itemsize
        self.addresses = range(begin, begin + self.nbytes)

    @property
    def address(self) -> int:
        """For a table or a struct. Once it is taken, every later launch may touch the tensor."""
        self.allocation.owner.expose(self)
        return self.addresses.start

    def numpy(self) -> Array:
        """A copy of what it holds now."""
        return self._values.copy()

    def write(self, values: ArrayLike) -> None:
        """Replaces its values at once, not in the order of a stream."""
        fitted = self._fitted(values)
        self.allocation.owner.note_write(self.addresses)  # It refuses once the cluster has closed.
        self._values[...] = fitted

    def assert_equal(self, expected: ArrayLike) -> None:
        """Raises `KernelFault`, naming the first wrong element and the instruction that wrote it.

        Bits are compared, so the sign of zero counts. One NaN is as good as another.
        """
        __tracebackhide__ = True
        actual, wanted = self._values.ravel(), self._fitted(expected).ravel()
        index = _first_difference(actual, wanted)
        if index is not None:
            row, *rest = np.unravel_index(index, self.shape or (1,))
            place = ", ".join(map(str, [self._first_row + row, *rest]))
            found, right = _spelled(actual[index]), _spelled(wanted[index])
            message = f"{self.name}[{place}] is {found}, expected {right}"
            address = self.addresses.start + index * self.dtype.itemsize
            raise KernelFault(self.allocation.owner.blame(address, "wrong-result", message))

    def __getitem__(self, rows: slice) -> "Tensor":
        """A part of the same memory, along the first axis."""
        if not isinstance(rows, slice) or rows.step not in (None, 1):
            raise TypeError("a tensor takes only a slice such as [8:16]; index .numpy() for values")
        first, _, _ = rows.indices(len(self._values))
        return Tensor(self.allocation, self._values[rows], self._first_row + first)

    def __len__(self) -> int:
        return len(self._values)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        return np.array(self._values, dtype)

    def __repr__(self) -> str:
        return f"<Tensor {self.name} on rank {self.allocation.rank}: {self._values!r}>"

    def _fitted(self, values: ArrayLike) -> Array:
        """In this tensor's type and shape. Floats are rounded, but no integer may change."""
        given = np.asarray(values)
        converted = given.astype(self.dtype, copy=False)
        if converted is not given and self.dtype.kind in "iub" and (converted != given).any():
            raise ValueError(f"{self.dtype} cannot hold these values of type {given.dtype}")
        is_whole = converted.shape == self.shape
        return converted if is_whole else np.broadcast_to(converted, self.shape)


def _spelled(element: np.generic) -> str:
    """One byte of that value is too likely to be data."""
    is_unwritten = element.itemsize > 1 and set(element.tobytes()) == {UNWRITTEN}
    return "unwritten" if is_unwritten else str(element)


def _first_difference(a: Array, b: Array) -> int | None:
    """Between two flat arrays of one type and length. The payloads of NaNs are unspecified."""
    word = f"u{math.gcd(a.itemsize, 8)}"
    differs = a.view(word) != b.view(word)
    if not differs.any():
        return None
    wrong = differs.reshape(len(a), -1).any(axis=1)
    if not a.dtype.names:
        wrong &= (a == a) | (b == b)
    return int(wrong.argmax()) if wrong.any() else None
