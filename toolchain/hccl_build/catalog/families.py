"""Expands a family into its objects and their entry points."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache

from hccl_build.catalog import schema
from hccl_build.catalog.axes import Expander, Point, check_conditions
from hccl_build.catalog.hardware import Hardware
from hccl_build.catalog.model import Dtype, Entry, Kernel, Soc
from hccl_build.catalog.names import Names
from hccl_build.catalog.recipes import Recipes
from hccl_build.catalog.tables import Declared
from hccl_build.catalog.vocabulary import LAUNCHED_WITH, Layout, Operator
from hccl_build.diagnostics import Location
from hccl_build.toml_tables import TableError

OBJECT_NAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,199}")
SYMBOL = re.compile(r"[A-Za-z_][A-Za-z0-9_]{0,199}")


class Families:
    def __init__(self, hardware: Hardware, recipes: Recipes) -> None:
        self._recipes = recipes
        # Hundreds of entries use the same few names.
        self._socs_named = cache(hardware.socs.several)
        self._dtypes_named = cache(hardware.dtypes.several)
        self._layout_named = cache(Names.of("layout", Layout).one)
        self._operator_named = cache(Names.of("operator", Operator).one)
        self._expander = Expander(hardware.dtypes)

    def expand(self, family: Declared[schema.FamilyTable]) -> list[Kernel]:
        table = family.table
        start = Point({"socs": table.socs} if table.socs else {})
        points = list(self._expander.points(table.axes, start))
        holes = list(map(_hole, table.omit))
        check_conditions(holes, points, "omit")
        for entry in table.entries:
            check_conditions(_alternatives(entry), points, "when")
        return [self._kernel(family, point) for point in points if not any(map(point.meets, holes))]

    def _kernel(self, family: Declared[schema.FamilyTable], point: Point) -> Kernel:
        table = family.table
        name = _checked(point.fill(table.name).removesuffix(".o"), OBJECT_NAME, "an object name")
        socs = self._socs(point)
        if len({soc.architecture for soc in socs}) != 1:
            raise TableError(
                "bad-key",
                f'"{name}" needs SoCs, all of one architecture',
                "set socs on the family, or on the items of an axis",
            )
        entries = [
            entry
            for declared in table.entries
            if any(map(point.meets, _alternatives(declared)))
            for entry in self._entries(declared, point | {"name": name})
        ]
        _check_entries(name, entries, socs)
        return Kernel(
            name=name,
            family=family.name,
            template=table.template.strip(),
            socs=socs,
            entries=tuple(entries),
            limits=tuple(table.limits),
            recipe=self._recipes.choose(table.recipe and point.fill(table.recipe), entries),
            origin=Location(family.file),
        )

    def _entries(self, table: schema.EntryTable, start: Point) -> Iterator[Entry]:
        start |= {"socs": table.socs} if table.socs else {}
        for point in self._expander.points(table.axes, start):
            yield Entry(
                symbol=_checked(point.fill(table.symbol), SYMBOL, "a symbol"),
                layout=self._layout_named(point.fill(table.layout)),
                operator=self._operator_named(point.fill(table.operator)),
                dtypes=self._dtypes(table, point),
                socs=self._socs(point),
                deterministic=table.deterministic,
                fusable=table.fusable,
            )

    def _socs(self, point: Point) -> tuple[Soc, ...]:
        return self._socs_named(point.fill_each(point.variables.get("socs", [])))

    def _dtypes(self, table: schema.EntryTable, point: Point) -> tuple[Dtype, ...]:
        names = table.dtypes or point.variables.get("dtype", [])
        return self._dtypes_named(point.fill_each(names))


def _hole(omitted: schema.Condition) -> schema.Condition:
    hole = {name: value for name, value in omitted.items() if name != "why"}
    if not hole or "why" not in omitted:
        raise TableError(
            "bad-key",
            "an item of omit needs both the values to leave out and a why",
            'write { dtype = "int8", why = "..." }',
        )
    return hole


def _alternatives(entry: schema.EntryTable) -> list[schema.Condition]:
    return entry.when if isinstance(entry.when, list) else [entry.when]


def _checked(name: str, allowed: re.Pattern[str], role: str) -> str:
    if not allowed.fullmatch(name):
        raise TableError(
            "bad-name", f"{name!r} cannot be {role}", "use up to 200 letters, digits and _"
        )
    return name


def _check_entries(name: str, entries: list[Entry], socs: tuple[Soc, ...]) -> None:
    if not entries:
        raise TableError(
            "bad-key", f'"{name}" gets no entry', "widen a `when`, or list it under `omit`"
        )
    symbol, times = Counter(entry.symbol for entry in entries).most_common(1)[0]
    if times > 1:
        raise TableError(
            "duplicate-name", f'"{name}" has "{symbol}" twice', "put every axis in the symbol"
        )
    for entry in entries:
        if entry.operator not in LAUNCHED_WITH[entry.layout]:
            raise TableError(
                "bad-key",
                f"no host launches {entry.operator} with the layout {entry.layout}",
                f"that layout takes {', '.join(LAUNCHED_WITH[entry.layout])}",
            )
        if entry.operator.has_dtype and not entry.dtypes:
            raise TableError("bad-key", f'"{entry.symbol}" has no dtype', "add axes.dtype")
        if not entry.socs or not all(any(map(soc.overlaps, socs)) for soc in entry.socs):
            raise TableError(
                "bad-key",
                f'the SoCs of "{entry.symbol}" are not among those of "{name}"',
                "name some of the family's SoCs",
            )
