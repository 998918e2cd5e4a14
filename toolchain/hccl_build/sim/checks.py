"""Marks the functions with which `verify` checks a project's kernels."""

import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

Function = TypeVar("Function", bound=Callable[..., object])


@dataclass(frozen=True, slots=True)
class Check:
    function: Callable[..., object]
    pattern: str
    axes: Mapping[str, tuple[object, ...]]
    line: int | None  # Of the decorator.

    @property
    def name(self) -> str:
        return getattr(self.function, "__name__", "check")


_collectors: list[list[Check]] = []


def check(pattern: str, /, **axes: Iterable[object]) -> Callable[[Function], Function]:
    """In a project's `checks/*.py`, makes `verify` call the function.

    It gets each entry of the objects that match `pattern`, and each combination of the axes as
    keywords. The function itself is unchanged, so a test can call it too.
    """
    if not isinstance(pattern, str):
        raise TypeError('@check needs a pattern of object names, as in @check("scale_*")')
    values = {name: _axis(name, axis) for name, axis in axes.items()}

    line = traceback.extract_stack(limit=2)[0].lineno

    def register(function: Function) -> Function:
        for collector in _collectors:
            collector.append(Check(function, pattern, values, line))
        return function

    return register


@contextmanager
def collected_checks() -> Iterator[list[Check]]:
    """Those that are defined meanwhile."""
    _collectors.append([])
    try:
        yield _collectors[-1]
    finally:
        _collectors.pop()


def _axis(name: str, axis: Iterable[object]) -> tuple[object, ...]:
    if isinstance(axis, str | bytes | set | frozenset) or not isinstance(axis, Iterable):
        raise TypeError(f'the axis "{name}" must be a list of values, not {type(axis).__name__}')
    if not (values := tuple(axis)):
        raise ValueError(f'the axis "{name}" has no values, so the check would never run')
    return values
