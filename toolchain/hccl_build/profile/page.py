"""Profiles as one web page, with charts of time and bus bandwidth against size."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from hccl_build.profile.results import Point, Result
from hccl_build.profile.text import size_text, time_text
from hccl_build.project import Project
from hccl_build.templates import Templates

Curves: TypeAlias = Mapping[str, Sequence[tuple[float, float]]]


@dataclass(frozen=True, slots=True)
class Axis:
    """A logarithmic axis, with a tick at each power of its base."""

    base: int
    powers: range
    label: Callable[[float], str]

    @classmethod
    def around(cls, values: Sequence[float], base: int, label: Callable[[float], str]) -> "Axis":
        low, high = (round(math.log(value, base), 9) for value in (min(values), max(values)))
        first = math.floor(low)
        return cls(base, range(first, max(math.ceil(high), first + 1) + 1), label)

    def place(self, value: float) -> float:
        """In percent."""
        return 100 * (math.log(value, self.base) - self.powers[0]) / (len(self.powers) - 1)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        """A short decimal axis also has ticks at 2 and 5, or values would be hard to read."""
        steps = (1, 2, 5) if self.base == 10 and len(self.powers) <= 3 else (1,)
        values = [step * self.base**n for n in self.powers[:-1] for step in steps]
        values.append(self.base ** self.powers[-1])
        return [(self.place(value), self.label(value)) for value in values]


@dataclass(frozen=True, slots=True)
class Chart:
    title: str
    x: Axis
    y: Axis
    curves: Curves


@dataclass(frozen=True, slots=True)
class Section:
    """The cases of an entry that differ only in size, or all those of its checks."""

    title: str
    charts: Sequence[Chart]
    rows: Sequence[tuple[Result, Point | None]]  # With the same case of the other build.

    @property
    def communicates(self) -> bool:
        return any(result.profile.link_bytes or result.profile.signals for result, _ in self.rows)


def html_page(
    results: Sequence[Result], others: Sequence[Point], other_name: str, project: Project
) -> str:
    by_title: defaultdict[str, list[Result]] = defaultdict(list)
    for result in results:
        by_title[_title(result.point)].append(result)
    sections = []
    for title, own in by_title.items():
        other_cases = {point.case: point for point in others if _title(point) == title}
        builds = {
            "this build": [result.point for result in own],
            other_name: list(other_cases.values()),
        }
        charts = [
            _chart("Estimated time", builds, lambda point: point.estimate_us, time_text),
            _chart("Estimated bus bandwidth", builds, lambda p: p.bus_gbps, "{:g} GB/s".format),
        ]
        rows = [(result, other_cases.get(result.point.case)) for result in own]
        sections.append(Section(title, list(filter(None, charts)), rows))
    return Templates(project).render(
        "report/profile.html.j2",
        sections=sections,
        other_name=other_name if others else None,
        size_text=size_text,
        time_text=time_text,
    )


def _title(point: Point) -> str:
    """It names the object too, since several objects may have an entry of one name."""
    entry = f"{point.symbol} in {point.kernel}"
    return entry if point.bytes is None else f"{entry}: {point.series}"


def _chart(
    title: str,
    builds: Mapping[str, Sequence[Point]],
    value: Callable[[Point], float | None],
    label: Callable[[float], str],
) -> Chart | None:
    curves = {
        name: curve
        for name, points in builds.items()
        if (curve := sorted((p.bytes, y) for p in points if p.bytes and (y := value(p))))
    }
    if not curves:
        return None
    sizes, values = zip(*(pair for curve in curves.values() for pair in curve), strict=True)
    return Chart(title, Axis.around(sizes, 4, size_text), Axis.around(values, 10, label), curves)
