"""What HCCL's hosts know: operators, argument layouts and generations of chips."""

import tomllib
from collections.abc import Mapping
from functools import cache
from typing import Self

from msgspec import Struct

from hccl_build.project import builtin_root

VOCABULARY_FILE = "kernels/host/vocabulary.toml"


class Operator(str):
    """What an entry computes. It is its own name, since templates print and compare it."""

    base: "Operator"  # For a form with a count for each rank, the plain operator; else itself.
    reduces = False
    has_dtype = True
    is_point_to_point = False
    splits = False  # The input has a share for each rank.
    joins = False  # The output has.

    def __new__(cls, name: str, **traits: object) -> Self:
        operator = super().__new__(cls, name)
        vars(operator).update({"base": operator} | traits)
        return operator

    @property
    def has_shares(self) -> bool:
        return self.splits or self.joins


class Layout(str):
    """How a host passes an entry's arguments. Like an operator, it is its own name."""

    base: str
    operators: tuple[str, ...] = ()
    is_collective = True
    is_superkernel = False

    def __new__(cls, name: str, **traits: object) -> Self:
        layout = super().__new__(cls, name)
        vars(layout).update({"base": name} | traits)
        return layout


# Those of an entry that no host of HCCL launches. Being empty, they are false.
NO_OPERATOR = Operator("", has_dtype=False)
NO_LAYOUT = Layout("", is_collective=False)


class Generation(Struct, frozen=True, kw_only=True):
    name: str
    device_type: int
    npu_arch: int
    server_ranks: int
    usual_soc: str


class Vocabulary(Struct, frozen=True, kw_only=True):
    operators: Mapping[str, Operator]
    layouts: Mapping[str, Layout]
    generations: Mapping[str, Generation]


@cache
def vocabulary() -> Vocabulary:
    tables = tomllib.loads((builtin_root() / VOCABULARY_FILE).read_text(encoding="utf-8"))
    known = tables["operator"]
    operators = {
        name: Operator(name, **known[traits.get("base", name)] | traits)
        for name, traits in known.items()
    }
    for operator in operators.values():
        operator.base = operators[operator.base]
    return Vocabulary(
        operators=operators,
        layouts={name: Layout(name, **traits) for name, traits in tables["layout"].items()},
        generations={
            name: Generation(name=name, **traits) for name, traits in tables["generation"].items()
        },
    )
