"""How a stage tells the user what is happening while it runs."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import TypeAlias

from hccl_build.diagnostics import Diagnostic

Progress: TypeAlias = Callable[[int, int], None]
"""Called with the units done so far and their total."""


def silent(done: int, total: int) -> None:
    """The progress of a step that nobody watches."""


class Reporter:
    """Shows nothing. The command line's subclass writes to the terminal."""

    def progress(self, label: str) -> AbstractContextManager[Progress]:
        return nullcontext(silent)

    def warn(self, *messages: Diagnostic | str) -> None:
        """Tells of something that does not stop the command."""
