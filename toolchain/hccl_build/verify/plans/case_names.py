"""The names that a file of cases may use, and what each selects in the catalog."""

from collections.abc import Callable, Mapping
from typing import Generic, TypeVar

from hccl_build.catalog.enums import Enum
from hccl_build.catalog.names import Names, fold
from hccl_build.toml_tables import TableError

T = TypeVar("T")


class CaseNames(Generic[T]):
    def __init__(
        self,
        kind: str,
        enum: Enum,
        things: Mapping[str, T],
        *,
        accepts_own: bool = False,
        key: Callable[[str], str] = fold,
    ) -> None:
        """`accepts_own`: a thing also answers to its name in the catalog."""
        by_folded = {fold(name): thing for name, thing in things.items()}
        selected: dict[str, tuple[T, ...]] = {
            name.upper(): (thing,) for name, thing in things.items() if accepts_own
        }
        for name, member in enum.members.items():
            if found := [by_folded[own] for own in map(fold, member.catalog) if own in by_folded]:
                selected[enum.short(name)] = tuple(found)
        self._kind = kind
        self._enum = enum
        self._usable = list(selected)
        self._names = Names(kind, selected.items(), key)

    def every(self, name: str) -> tuple[T, ...]:
        short = self._enum.short(name)
        if short not in self._usable and short in map(self._enum.short, self._enum.members):
            raise TableError(
                "no-entry",
                f'no kernel has the {self._kind} "{name.strip()}"',
                f"use one of {', '.join(self._usable)}",
            )
        return self._names.one(short)

    def one(self, name: str) -> T:
        return self.every(name)[0]
