"""What is wrong with a user's input: where, why, and what to do about it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


@dataclass(frozen=True, slots=True)
class Location:
    file: Path
    line: int | None = None
    # In a manifest: the element that stands there, and the codes that comments waive on it.
    tag: str = field(default="", compare=False)
    waived: frozenset[str] = field(default=frozenset(), compare=False)

    def __str__(self) -> str:
        return str(self.file) if self.line is None else f"{self.file}:{self.line}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Diagnostic:
    code: str  # Stable, so that scripts can match on it.
    message: str
    help: str
    location: Location | None = None
    severity: Severity = Severity.ERROR

    def __str__(self) -> str:
        place = f"{self.location}: " if self.location else ""
        return f"{place}{self.severity}[{self.code}]: {self.message}\n  help: {self.help}"


class UserError(Exception):
    """Faults that the user can fix. The command line prints them without a traceback."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class UsageError(Exception):
    """Options or settings that make no sense. The command line exits with status 2."""


def did_you_mean(word: str, choices: Iterable[str], *, otherwise: str) -> str:
    """A remedy that names the choice nearest to `word`, ignoring letter case."""
    from difflib import get_close_matches  # Sound input never needs it.

    by_folded = {choice.casefold(): choice for choice in choices}
    nearest = get_close_matches(word.casefold(), by_folded, n=1)
    return f'did you mean "{by_folded[nearest[0]]}"?' if nearest else otherwise
