"""What people see while a command runs."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from hccl_build.diagnostics import Diagnostic
from hccl_build.progress import Progress, Reporter, silent

BAR_WIDTH = 30
ERASE_LINE = "\r\x1b[K"


class Terminal(Reporter):
    @contextmanager
    def progress(self, label: str) -> Iterator[Progress]:
        """A bar that a terminal shows until the step ends. A log gets nothing."""
        if not sys.stderr.isatty():
            yield silent
            return

        def draw(done: int, total: int) -> None:
            bar = "#" * (BAR_WIDTH * done // max(total, 1))
            click.echo(
                f"{ERASE_LINE}{label} [{bar:-<{BAR_WIDTH}}] {done}/{total}", nl=False, err=True
            )

        try:
            yield draw
        finally:
            click.echo(ERASE_LINE, nl=False, err=True)

    def warn(self, *messages: Diagnostic | str) -> None:
        for message in messages:
            click.echo(message, err=True)


def counted(number: int, singular: str, plural: str | None = None) -> str:
    return f"{number} {singular if number == 1 else plural or singular + 's'}"
