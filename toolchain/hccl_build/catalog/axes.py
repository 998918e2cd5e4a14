"""The points of a family's matrix, and the text that is filled in from them."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import product
from math import prod

from msgspec import Struct

from hccl_build.catalog import schema
from hccl_build.catalog.model import Dtype
from hccl_build.catalog.names import Names, fold
from hccl_build.diagnostics import did_you_mean
from hccl_build.toml_tables import TableError

PLACEHOLDER = re.compile(r"\{\s*(\w*)\s*\}")


class AxisPoint(Struct, frozen=True):
    """The variables at one point. `dtype` brings `ctype` with it, and `socs` may be a list."""

    variables: Mapping[str, schema.Names]

    def text(self, name: str) -> str:
        value = self.variables.get(name)
        if not isinstance(value, str):
            remedy = did_you_mean(name, self.variables, otherwise=f"add axes.{name}")
            raise TableError("unknown-name", f'no axis gives "{name}" a single value', remedy)
        return value

    def fill(self, pattern: str) -> str:
        if "{" not in pattern:
            return pattern.strip()
        parts = list(_split(pattern))
        parts[1::2] = map(self.text, parts[1::2])
        return "".join(parts)

    def fill_each(self, patterns: schema.Names) -> tuple[str, ...]:
        if isinstance(patterns, str):
            return (self.fill(patterns),)
        return tuple(map(self.fill, patterns))

    def meets(self, condition: schema.Condition) -> bool:
        for name, values in condition.items():
            if fold(self.text(name)) not in map(fold, _listed(values)):
                return False
        return True

    def __or__(self, more: Mapping[str, schema.Names]) -> "AxisPoint":
        return AxisPoint({**self.variables, **more})


class Expander:
    """Walks matrices, and refuses a catalog that has too many points in all."""

    MAX_POINTS = 100_000

    def __init__(self, dtypes: Names[Dtype]) -> None:
        self._dtypes = dtypes
        self._points = 0
        self._dtype_named = cache(dtypes.one)

    def points(self, axes: schema.Axes, start: AxisPoint) -> Iterator[AxisPoint]:
        choices = [self._items(axis, items) for axis, items in axes.items()]
        total = self._points + prod(map(len, choices))
        if total > self.MAX_POINTS:
            raise TableError(
                "too-large",
                f"the catalog has more than {self.MAX_POINTS:,} objects and entries",
                "shorten its axes",
            )
        self._points = total
        for combination in product(*choices):
            variables = dict(start.variables)
            for item in combination:
                variables |= item
            point = AxisPoint(variables)
            if "dtype" in variables:
                dtype = self._dtype_named(point.text("dtype"))
                variables |= {"dtype": dtype.name, "ctype": dtype.ctype}
            yield point

    def _items(
        self, axis: str, items: str | list[str | dict[str, schema.Names]]
    ) -> list[dict[str, schema.Names]]:
        if isinstance(items, str):
            is_dtype = axis == "dtype"
            items = [dtype.name for dtype in self._dtypes.several(items)] if is_dtype else [items]
        if not items:
            raise TableError(
                "bad-key", f"axes.{axis} is empty", "give it a value", at=("axes", axis)
            )
        tables = [item if isinstance(item, dict) else {axis: item} for item in items]
        return [
            {
                name: value.strip() if isinstance(value, str) else value
                for name, value in table.items()
            }
            for table in tables
        ]


def check_conditions(conditions: list[schema.Condition], points: list[AxisPoint], key: str) -> None:
    """A value that no point has is a misspelling, which would quietly change the matrix."""
    for condition in conditions:
        for name, values in condition.items():
            known = Names(f"{name} in {key}", {fold(p.text(name)): None for p in points}.items())
            known.several(_listed(values))


@cache
def _split(pattern: str) -> tuple[str, ...]:
    """Text and the names of variables, in turn."""
    return tuple(PLACEHOLDER.split(pattern.strip()))


def _listed(values: schema.Names) -> list[str]:
    return [values] if isinstance(values, str) else values
