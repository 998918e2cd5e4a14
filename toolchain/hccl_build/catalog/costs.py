"""The latencies and bandwidths from which `profile` estimates times."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from hccl_build.catalog.model import Soc
from hccl_build.catalog.names import Names, fold_soc
from hccl_build.catalog.schema import FORMAT
from hccl_build.catalog.vocabulary import vocabulary
from hccl_build.diagnostics import Diagnostic, UserError, did_you_mean
from hccl_build.project import Project
from hccl_build.toml_tables import Faults, TableError, convert

COSTS_FILE = "profile/costs.toml"
DEFAULT = "default"
KEYS = (
    *("launch_us", "instruction_us", "memory_latency_us", "link_latency_us"),
    *("vector_gbps", "core_gbps", "memory_gbps", "link_gbps", "port_gbps"),
)


@dataclass(frozen=True, slots=True)
class Costs:
    values: Mapping[str, float] = field(default_factory=dict)
    guessed: frozenset[str] = frozenset()

    def __or__(self, later: "Costs") -> "Costs":
        guessed = self.guessed - later.values.keys() | later.guessed
        return Costs({**self.values, **later.values}, guessed)


def load_costs(project: Project, soc: Soc) -> Costs:
    """The project's file changes the built-in one, and a generation's table the default one."""
    generation = soc.generation.name if soc.generation else DEFAULT
    files = [folder / COSTS_FILE for folder in reversed(project.search_path("kernels"))]
    faults = Faults()
    costs = Costs()
    for file in filter(Path.is_file, files):
        with faults.within(file):
            tables = _read(file, faults)
            costs = costs | tables.get(DEFAULT, Costs()) | tables.get(generation, Costs())
    faults.raise_any()
    if missing := [key for key in KEYS if key not in costs.values]:
        raise UserError(
            Diagnostic(
                code="missing-value",
                message=f"nothing gives {', '.join(missing)} for the {soc.name}",
                help=f"add them under [{generation}] in the project's kernels/{COSTS_FILE}",
            )
        )
    return costs


def checked_values(table: Mapping[str, object]) -> dict[str, float]:
    values = {}
    for key, value in table.items():
        if key not in KEYS:
            remedy = did_you_mean(key, KEYS, otherwise=f"the keys are {', '.join(KEYS)}")
            raise TableError("bad-key", f"there is no key `{key}`", remedy, at=(key,))
        if isinstance(value, bool) or not (isinstance(value, int | float) and 0 < value < math.inf):
            raise TableError("bad-key", f"{key} is {value!r}", "give a number above 0", at=(key,))
        values[key] = float(value)
    return values


def _read(file: Path, faults: Faults) -> dict[str, Costs]:
    known = [DEFAULT, *vocabulary().generations]
    generations = Names("generation", zip(known, known, strict=True), key=fold_soc)
    tables: dict[str, Costs] = {}
    for name, content in faults.read_toml(file, FORMAT).items():
        with faults.within(file, (name,)):
            if name in (*KEYS, "guessed"):
                remedy = f"put it under [{DEFAULT}], or under a generation such as [910B]"
                raise TableError("bad-key", "this key must be inside a table", remedy)
            if (generation := generations.one(name)) in tables:
                message = f"there is already a table for the generation {generation}"
                raise TableError("duplicate-name", message, "merge the two tables")
            table = convert(content, dict[str, object])
            guessed = checked_values(convert(table.pop("guessed", {}), dict[str, object]))
            tables[generation] = Costs(guessed, frozenset(guessed)) | Costs(checked_values(table))
    return tables
