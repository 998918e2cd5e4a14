"""The bytes behind a cluster's tensors."""

import ctypes
import mmap
import os
import resource
import weakref
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Bytes: TypeAlias = NDArray[np.uint8]

ALIGNMENT = 512  # As the device's allocator gives.
SPARSE_BYTES = 1 << 30  # From this size, only the pages that are touched take memory.

_MAP_NORESERVE = 0x4000  # Python names it from 3.13.


class PrivateMemory:
    """For a model that runs in this process."""

    def allocate(self, size: int) -> Bytes:
        if size >= SPARSE_BYTES:
            return np.frombuffer(mmap.mmap(-1, size, mmap.MAP_PRIVATE | _MAP_NORESERVE), np.uint8)
        padded = np.empty(size + ALIGNMENT, np.uint8)
        first = -address_of(padded) % ALIGNMENT
        return padded[first : first + size]


class SharedMemory:
    """For a model in a child process, which sees even later allocations at the same addresses."""

    _CAPACITY = 256 << 30  # Of addresses. Pages are taken when first touched.
    _GAP = 1 << 16  # So that an overrun does not land in the next tensor.

    def __init__(self) -> None:
        limit, _ = resource.getrlimit(resource.RLIMIT_AS)
        capacity = self._CAPACITY if limit < 0 else min(self._CAPACITY, limit // 4)
        with os.fdopen(os.memfd_create("hccl-sim"), "wb") as file:
            file.truncate(capacity)
            self._mapping = mmap.mmap(file.fileno(), capacity)
        self._process = os.getpid()
        self._end = 0

    @property
    def is_nearly_new(self) -> bool:
        """Addresses are not used twice."""
        return self._end < len(self._mapping) // 16

    def allocate(self, size: int) -> Bytes:
        first = (self._end // self._GAP + 2) * self._GAP
        if first + size > len(self._mapping):
            raise MemoryError(f"a cluster's tensors may take {len(self._mapping) >> 20} MiB in all")
        self._end = first + size
        memory = np.frombuffer(self._mapping, np.uint8, size, first)
        weakref.finalize(memory, self._free, first, size).atexit = False
        return memory

    def _free(self, first: int, size: int) -> None:
        if os.getpid() == self._process:  # A fork shares these pages, and does not own them.
            self._mapping.madvise(mmap.MADV_REMOVE, first, size)


def address_of(memory: Bytes) -> int:
    return ctypes.addressof(ctypes.c_char.from_buffer(memory.data))  # NumPy is slower at it.
