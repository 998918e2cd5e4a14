"""Finds things by name, as people type names."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Generic, TypeVar

from hccl_build.diagnostics import did_you_mean
from hccl_build.toml_tables import TableError

T = TypeVar("T")


@cache
def fold(name: str) -> str:
    return name.strip().casefold()


def fold_soc(name: str) -> str:
    return fold(name).removeprefix("ascend")


class Names(Generic[T]):
    """Things of one kind, and named sets of them. Letter case and outer spaces do not count."""

    def __init__(
        self, kind: str, named: Iterable[tuple[str, T]] = (), key: Callable[[str], str] = fold
    ) -> None:
        self._kind = kind
        self._key = key
        self._ambiguous: dict[str, str] = {}
        self._hints: dict[str, str] = {}
        self._spellings: list[str] = []
        self._things: dict[str, T] = {}
        self._sets: dict[str, tuple[T, ...]] = {}
        for name, thing in named:
            self.add(name, thing)

    def add(self, name: str, thing: T) -> None:
        if self._things.setdefault(self._key(name), thing) is not thing:
            raise TableError("duplicate-name", f'two {self._kind}s are "{name}"', "rename one")
        self._spellings.append(name)

    def add_set(self, name: str, members: list[str]) -> None:
        self._sets[self._key(name)] = self.several(members)

    def refuse(self, name: str, why: str) -> None:
        self._ambiguous[self._key(name)] = why

    def hint(self, wrong: str, right: str) -> None:
        self._hints.setdefault(self._key(wrong), right)

    def one(self, name: str) -> T:
        if why := self._ambiguous.get(self._key(name)):
            remedy = f"name the {self._kind} that you mean in full"
            raise TableError("ambiguous-name", why, remedy, value=name)
        if self._key(name) not in self._things:
            choices = f"use one of {', '.join([*self._spellings, *self._sets])}"
            meant = self._hints.get(self._key(name), name)
            remedy = did_you_mean(meant, self._spellings, otherwise=choices)
            raise TableError("unknown-name", f'unknown {self._kind} "{name}"', remedy, value=name)
        return self._things[self._key(name)]

    def several(self, names: str | Sequence[str]) -> tuple[T, ...]:
        """The things that the names, of things or of sets, stand for."""
        listed = [names] if isinstance(names, str) else names
        groups = (self._sets.get(self._key(name)) or (self.one(name),) for name in listed)
        return tuple(dict.fromkeys(thing for group in groups for thing in group))
