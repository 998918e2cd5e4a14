"""Expands a family into its objects and their entry points."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from hccl_build.catalog import schema
from hccl_build.catalog.axes import AxisPoint, Expander, check_conditions
from hccl_build.catalog.hardware import Hardware
from hccl_build.catalog.model import Dtype, Entry, Kernel, Soc
from hccl_build.catalog.names import Names
from hccl_build.catalog.recipes import Recipes
from hccl_build.catalog.tables import Declared
from hccl_build.catalog.vocabulary import NO_LAYOUT, NO_OPERATOR, vocabulary
from hccl_build.toml_tables import TableError

OBJECT_NAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,199}")
SYMBOL = re.compile(r"[A-Za-z_][A-Za-z0-9_]{0,199}")


class Families:
    def __init__(self, hardware: Hardware, recipes: Recipes, root: Path, block: str) -> None:
        """Paths start at `root`, and `block` is that of a family that names none."""
        self._recipes = recipes
        self._root = root
        self._block = block
        # Hundreds of entries use the same few names.
        self._socs_named = cache(hardware.socs.several)
        self._dtypes_named = cache(hardware.dtypes.several)
        self._layout_named = cache(Names("layout", vocabulary().layouts.items()).one)
        self._operator_named = cache(Names("operator", vocabulary().operators.items()).one)
        self._expander = Expander(hardware.dtypes)

    def expand(self, family: Declared[schema.FamilyTable]) -> list[Kernel]:
        table = family.table
        _check_keys(table)
        start = AxisPoint({"socs": table.socs} if table.socs else {})
        points = list(self._expander.points(table.axes, start))
        holes = list(map(_hole, table.omit))
        check_conditions(holes, points, "omit")
        for entry in table.entries:
            check_conditions(_alternatives(entry), points, "when")
        return [self._kernel(family, point) for point in points if not any(map(point.meets, holes))]

    def _kernel(self, family: Declared[schema.FamilyTable], point: AxisPoint) -> Kernel:
        table = family.table
        name = _checked(point.fill(table.name).removesuffix(".o"), OBJECT_NAME, "an object name")
        socs = self._socs(point)
        if len({soc.architecture for soc in socs}) != 1:
            raise TableError(
                "bad-key",
                f'"{name}" needs SoCs, all of one architecture',
                "set socs on the family, or on the items of an axis",
            )
        point |= {"name": name}
        entries = [
            entry
            for declared in table.entries
            if any(map(point.meets, _alternatives(declared)))
            for entry in self._entries(declared, point)
        ]
        _check_entries(name, entries, socs)
        return Kernel(
            name=name,
            family=family.name,
            block=table.block.strip() or self._block,
            template=table.template.strip(),
            source=self._path(point.fill(table.source), "file") if table.source else None,
            include_dirs=tuple(
                self._path(name, "folder") for name in point.fill_each(table.include_dirs)
            ),
            defines=tuple((macro, point.fill(text)) for macro, text in table.defines.items()),
            auto_sync=table.auto_sync,
            tiling=tuple(self._path(name, "file") for name in point.fill_each(table.tiling)),
            socs=socs,
            entries=tuple(entries),
            limits=tuple(table.limits),
            recipe=self._recipes.choose(table.recipe and point.fill(table.recipe), entries),
            origin=family.location,
        )

    def _entries(self, table: schema.EntryTable, start: AxisPoint) -> Iterator[Entry]:
        start |= {"socs": table.socs} if table.socs else {}
        for point in self._expander.points(table.axes, start):
            layout, operator = point.fill(table.layout), point.fill(table.operator)
            yield Entry(
                symbol=_checked(point.fill(table.symbol), SYMBOL, "a symbol"),
                layout=self._layout_named(layout) if layout else NO_LAYOUT,
                operator=self._operator_named(operator) if operator else NO_OPERATOR,
                dtypes=self._dtypes(table, point),
                socs=self._socs(point),
                deterministic=table.deterministic,
                fusable=table.fusable,
                across_servers=table.across_servers,
            )

    def _path(self, name: str, kind: str) -> Path:
        path = self._root / name
        if not (os.path.isfile if kind == "file" else os.path.isdir)(path):
            remedy = f"give its path from {self._root}, with / between folders"
            raise TableError("missing-file", f'there is no {kind} "{name}"', remedy, value=name)
        return path.resolve()

    def _socs(self, point: AxisPoint) -> tuple[Soc, ...]:
        return self._socs_named(point.fill_each(point.variables.get("socs", [])))

    def _dtypes(self, table: schema.EntryTable, point: AxisPoint) -> tuple[Dtype, ...]:
        names = table.dtypes or point.variables.get("dtype", [])
        return self._dtypes_named(point.fill_each(names))


def _check_keys(table: schema.FamilyTable) -> None:
    if bool(table.template) == bool(table.source):
        raise TableError(
            "bad-key",
            "it needs either a template or a source, and not both",
            'write template = "FILE.j2" or source = "FILE.cpp"',
        )
    if table.tiling and not table.source:
        remedy = "declare a template's tiling data in kernels/tiling/ instead"
        raise TableError("bad-key", "tiling needs a source", remedy, at=("tiling",))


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
        if bool(entry.layout) != bool(entry.operator):
            raise TableError(
                "bad-key",
                f'"{entry.symbol}" has only one of layout and operator',
                "give both for the built-in checks, or neither and write a check of your own",
            )
        if entry.operator and entry.operator not in entry.layout.operators:
            raise TableError(
                "bad-key",
                f"no host launches {entry.operator} with the layout {entry.layout}",
                f"that layout takes {', '.join(entry.layout.operators)}",
            )
        if entry.operator.has_dtype and not entry.dtypes:
            raise TableError("bad-key", f'"{entry.symbol}" has no dtype', "add axes.dtype")
        if entry.socs is not socs and not _are_among(entry.socs, socs):
            raise TableError(
                "bad-key",
                f'the SoCs of "{entry.symbol}" are not among those of "{name}"',
                "name some of the family's SoCs",
            )


def _are_among(some: tuple[Soc, ...], socs: tuple[Soc, ...]) -> bool:
    return bool(some) and all(any(map(soc.overlaps, socs)) for soc in some)
