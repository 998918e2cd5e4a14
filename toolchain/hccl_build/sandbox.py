"""Jinja's sandbox, with limits on the time and memory that one rendering may take."""

from collections.abc import Iterable, Iterator, Sized
from typing import Any, TypeVar

from jinja2 import nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment

MAX_STEPS = 2_000_000
"""A turn of a loop is one step. A call takes longer, and so counts as several."""
CALL_STEPS = 20
MAX_CHARACTERS = 64 << 20
MAX_ITEMS = 1 << 20

T = TypeVar("T")


class LimitError(Exception):
    pass


class _CountingGenerator(CodeGenerator):
    def visit_For(self, node: nodes.For, frame: Frame) -> None:  # noqa: N802
        counted = nodes.Call(nodes.EnvironmentAttribute("counted"), [node.iter], [], None, None)
        node.iter = counted.set_lineno(node.lineno)
        super().visit_For(node, frame)

    def visit_Concat(self, node: nodes.Concat, frame: Frame) -> None:  # noqa: N802
        self.write("environment.measured(")
        super().visit_Concat(node, frame)
        self.write(")")


class Sandbox(ImmutableSandboxedEnvironment):
    code_generator_class = _CountingGenerator
    intercepted_binops = frozenset({"+", "*", "**"})
    steps = 0

    def counted(self, items: Iterable[T]) -> Iterable[T]:
        if isinstance(items, Sized):  # Counting all turns at once is far quicker.
            self._spend(len(items))
            return items
        return self._counted_singly(items)

    def _counted_singly(self, items: Iterable[T]) -> Iterator[T]:
        for item in items:
            self._spend(1)
            yield item

    def measured(self, text: str) -> str:
        _check_length(len(text))
        return text

    def call(self, context: Context, callee: Any, /, *args: Any, **kwargs: Any) -> Any:
        self._spend(CALL_STEPS)
        return super().call(context, callee, *args, **kwargs)

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if _size_of_result(operator, left, right) > MAX_ITEMS:
            raise LimitError(f"{operator} makes more than {MAX_ITEMS:,} items, characters or bits")
        return super().call_binop(context, operator, left, right)

    @staticmethod
    def concat(parts: Iterable[str]) -> str:
        kept, length = [], 0
        for part in parts:
            if (length := length + len(part)) > MAX_CHARACTERS:
                break
            kept.append(part)
        _check_length(length)
        return "".join(kept)

    def _spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > MAX_STEPS:
            raise LimitError(f"it takes more than {MAX_STEPS:,} steps")


def _check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise LimitError(f"its text is longer than {MAX_CHARACTERS >> 20} MiB")


def _size_of_result(operator: str, left: object, right: object) -> int:
    match operator, left, right:
        case "+", Sized() as first, Sized() as second:
            return len(first) + len(second)
        case ("*", Sized() as items, int(times)) | ("*", int(times), Sized() as items):
            return len(items) * times
        case "*", int(first_factor), int(second_factor):
            return first_factor.bit_length() + second_factor.bit_length()
        case "**", int(base), int(exponent):
            return (base.bit_length() - 1) * exponent
    return 0
