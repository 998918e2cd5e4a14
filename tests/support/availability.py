"""Reads the CPU model's table of calls, and writes the manual's page from it."""

import re
from dataclasses import dataclass
from itertools import groupby

from support import CHECKOUT

TABLE = CHECKOUT / "toolchain/cpu/include/ascendc/availability_table.h"
PAGE = CHECKOUT / "docs/availability.md"
ARCHITECTURES = ("c100", "m200", "c220", "c310")

# In the order of their bits.
TYPES = [
    "i8",
    "u8",
    "i16",
    "u16",
    "i32",
    "u32",
    "i64",
    "u64",
    "f16",
    "bf16",
    "f32",
    "f64",
    "i4",
    "other",
]
MODES = ["none", "rint", "floor", "ceil", "round", "trunc", "odd"]
_SETS = {
    "b8": "i8 u8",
    "b16": "i16 u16 f16 bf16",
    "b32": "i32 u32 f32",
    "b64": "i64 u64",
    "integers": " ".join(TYPES[:8]),
    "reals": "f16 f32",
    "any": " ".join(TYPES),
    "rounded": " ".join(MODES[1:6]),
}


@dataclass(frozen=True, slots=True)
class Row:
    name: str
    section: str
    cells: tuple[frozenset[str], ...]  # A type that the model lacks ends in "?".
    pair: tuple[str, ...] = ()


def _cells(name, changes):
    words = frozenset()
    for change in changes:
        for sign, lacking, word in re.findall(r"([+-])(lacking\()?(\w+)", change):
            named = {each + "?" * bool(lacking) for each in _SETS.get(word, word).split()}
            # The header adds and subtracts bits, so a repeated word would turn into another.
            assert named <= words if sign == "-" else not named & words, f"{name}: {sign}{word}"
            words ^= named
        yield words


def read_table():
    """The rows, and the area of each call that the model lacks altogether."""
    rows, lacks, section = [], {}, ""
    for line in TABLE.read_text().splitlines():
        if heading := re.fullmatch(r"// ([A-Z][\w -]+)", line):
            section = heading[1]
        if not (match := re.fullmatch(r"CPU_MODEL_(\w+)\((.*)\)", line)):
            continue
        name, *fields = map(str.strip, match[2].split(","))
        if match[1] == "LACKS":
            lacks[name] = fields[0].strip('"')
        elif match[1] == "LIKE":
            rows.append(Row(name, section, next(r.cells for r in rows if r.name == fields[0])))
        else:
            rows.append(Row(name, section, tuple(_cells(name, fields[-4:])), tuple(fields[:-4])))
    return rows, lacks


def _words(cell):
    if "other" in cell:
        missing = [name for name in TYPES if name not in cell]
        return f"all but {' '.join(missing)}" if missing else "yes"
    order = [*TYPES, *(f"{name}?" for name in TYPES), *MODES]
    text = " ".join(word for word in order if word in cell)
    for name in ("integers", "rounded"):
        text = re.sub(rf"\b{_SETS[name]}\b(?!\?)", name, text)
    return (text or "no") + (" (late)" if "late" in cell else "")


def _label(name):
    if name == "SyncAll":
        return "`SyncAll` without arguments"
    return f"`{name}`".replace("OfAxis`", "` with a `Pattern`")


def _table(heading, lines):
    """Takes pairs of a label and cells. Labels with the same cells share a line."""
    labels = {}
    for label, cells in lines:
        labels.setdefault(cells, []).append(label)
    yield from ("", f"| {heading} | {' | '.join(ARCHITECTURES)} |", "|---" * 5 + "|")
    for cells, names in labels.items():
        shown = [
            "same" if cell and cell == before else _words(cell)
            for before, cell in zip((None, *cells), cells, strict=False)
        ]
        yield f"| {', '.join(names)} | {' | '.join(shown)} |"


def page():
    rows, lacks = read_table()
    lines = [_INTRODUCTION]
    for section, group in groupby((r for r in rows if not r.pair), lambda row: row.section):
        lines += ["", f"## {section}", *_table("Call", ((_label(r.name), r.cells) for r in group))]
    for call in ("Cast", "ScalarCast"):
        casts = [(" to ".join(row.pair), row.cells) for row in rows if row.name == call]
        lines += ["", f"## Rounding modes of `{call}`", *_table("Types", casts)]
    compound = [
        (f"`{row.name}` {' to '.join(row.pair)}", tuple(c and frozenset(TYPES) for c in row.cells))
        for row in rows
        if row.pair and row.name not in ("Cast", "ScalarCast")
    ]
    lines += ["", "## Compound calls between types", *_table("Call", compound)]
    lines += ["", "## Calls that are not modelled", "", "| Area | Calls |", "|---|---|"]
    for area, names in groupby(lacks, lacks.get):
        lines.append(f"| {area.capitalize()} | {', '.join(f'`{name}`' for name in names)} |")
    return "\n".join([*lines, ""])


_INTRODUCTION = """\
# Which architecture has which call

`scripts/availability` writes this page from the table that the [CPU model](cpu-model.md) checks
calls against, `toolchain/cpu/include/ascendc/availability_table.h`.

| In a cell | Meaning |
|---|---|
| i8, u16, f16, bf16, f32, f64, i4 | `int8_t`, `uint16_t`, `half`, `bfloat16_t`, `float`, `double`, `int4b_t` |
| integers | All eight, from i8 to u64 |
| same | As in the column before |
| A type with `?` | The architecture has it, but it is not modelled |
| (late) | Any type compiles, as with the vendor. One that is not listed is `unsupported` when the call runs |
| none, rint, odd and so on | The rounding modes `CAST_NONE`, `CAST_RINT`, `CAST_ODD` and so on |
| rounded | `CAST_RINT`, `CAST_FLOOR`, `CAST_CEIL`, `CAST_ROUND` and `CAST_TRUNC` |"""  # noqa: E501

if __name__ == "__main__":
    PAGE.write_text(page())
