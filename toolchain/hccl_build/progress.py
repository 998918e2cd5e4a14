"""How a long step tells its caller how far it is."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[int, int], None]
"""Called with the units done so far and their total."""


def silent(done: int, total: int) -> None:
    """The progress of a step that nobody watches."""
