"""Finds things by name, as people type names."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Generic, TypeVar

from hccl_build.diagnostics import did_you_mean
from hccl_build.toml_tables import TableError

T = TypeVar("T")
Word = TypeVar("Word", bound=StrEnum)


def fold(name: str) -> str:
    return name.strip().casefold()


class Names(Generic[T]):
    """Things of one kind, and named sets of them. Letter case and outer spaces do not count."""

    def __init__(self, kind: str, named: Iterable[tuple[str, T]] = ()) -> None:
        self._kind = kind
        self._spellings: list[str] = []
        self._things: dict[str, T] = {}
        self._sets: dict[str, tuple[T, ...]] = {}
        for name, thing in named:
            self.add(name, thing)

    @staticmethod
    def of(kind: str, words: type[Word]) -> "Names[Word]":
        return Names(kind, ((word.value, word) for word in words))

    def add(self, name: str, thing: T) -> None:
        if self._things.setdefault(fold(name), thing) is not thing:
            raise TableError("duplicate-name", f'two {self._kind}s are "{name}"', "rename one")
        self._spellings.append(name)

    def add_set(self, name: str, members: list[str]) -> None:
        self._sets[fold(name)] = self.several(members)

    def one(self, name: str) -> T:
        if fold(name) not in self._things:
            choices = f"use one of {', '.join(self._spellings)}"
            remedy = did_you_mean(name, [*self._spellings, *self._sets], otherwise=choices)
            raise TableError("unknown-name", f'unknown {self._kind} "{name}"', remedy)
        return self._things[fold(name)]

    def several(self, names: str | list[str]) -> tuple[T, ...]:
        """The things in a list of names, in the set of that name, or the one of that name."""
        if isinstance(names, str):
            return self._sets.get(fold(names)) or (self.one(names),)
        return tuple(dict.fromkeys(map(self.one, names)))
