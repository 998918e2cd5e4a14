"""The device compiler's flags for each kind of object."""

from collections.abc import Sequence

from msgspec.structs import replace

from hccl_build.catalog.model import Entry, Recipe
from hccl_build.catalog.names import Names
from hccl_build.catalog.schema import Flags, RecipeTable
from hccl_build.catalog.tables import Declared, Tables
from hccl_build.catalog.vocabulary import Layout, vocabulary
from hccl_build.toml_tables import Faults, TableError

DEFAULT_RECIPE = "default"  # For an object whose entries name no layout.
_BY_ARCHITECTURE = "{architecture}"  # In `compile`: the flag set of that name, if there is one.


class Recipes:
    def __init__(self, tables: Tables, faults: Faults) -> None:
        self._declared_sets = {each.name: each.table for each in tables.section("flag_set", Flags)}
        sets = self._declared_sets | {_BY_ARCHITECTURE: [_BY_ARCHITECTURE]}
        self._flag_sets = Names("flag_set", sets.items())
        faults.raise_any()
        self._named = Names[Recipe]("recipe")
        self._by_layout: dict[Layout, Recipe] = {}
        for declared in tables.section("recipe", RecipeTable):
            with faults.within(*declared.place):
                self._add(declared)
        faults.raise_any()

    def choose(self, name: str | None, entries: Sequence[Entry]) -> Recipe:
        """The recipe of that name, or else the one for the entries' layouts."""
        layouts = {entry.layout for entry in entries if entry.layout}
        recipe = self._named.one(name) if name else self._serving(layouts)
        if any(entry.fusable for entry in entries) and not recipe.bound_copy:
            raise TableError(
                "bad-key",
                f"an entry is fusable, but the recipe {recipe.name} has no bound_copy flags",
                "leave out `fusable`, which only the 910B and 910_93 have",
            )
        if _BY_ARCHITECTURE not in recipe.compile:
            return recipe
        architecture = entries[0].socs[0].architecture.name
        own = self._flags([architecture]) if architecture in self._declared_sets else ()
        at = recipe.compile.index(_BY_ARCHITECTURE)
        return replace(recipe, compile=(*recipe.compile[:at], *own, *recipe.compile[at + 1 :]))

    def _serving(self, layouts: set[Layout]) -> Recipe:
        if not layouts:
            return self._named.one(DEFAULT_RECIPE)
        recipe, *others = map(self._by_layout.get, layouts)
        if not recipe or any(other is not recipe for other in others):
            listed = " and ".join(sorted(layouts))
            raise TableError("bad-key", f"no one recipe serves {listed}", "name one in `recipe`")
        return recipe

    def _add(self, declared: Declared[RecipeTable]) -> None:
        table = declared.table
        if table.bound_copy and table.link is None:
            raise TableError("bad-key", "bound copies must be linked to their entry", "add `link`")
        recipe = Recipe(
            name=declared.name,
            compile=self._flags(table.compile),
            fusable=self._flags(table.fusable),
            bound_copy=self._flags(table.bound_copy),
            link=None if table.link is None else self._flags(table.link),
        )
        self._named.add(recipe.name, recipe)
        for layout in Names("layout", vocabulary().layouts.items()).several(table.layouts):
            if (first := self._by_layout.setdefault(layout, recipe)) is not recipe:
                raise TableError(
                    "duplicate-name",
                    f"the recipe {first.name} already serves {layout}",
                    "give your recipe that name, or leave out `layouts` and name it in a family",
                )

    def _flags(self, sets: list[str]) -> tuple[str, ...]:
        return tuple(flag.strip() for name in sets for flag in self._flag_sets.one(name))
