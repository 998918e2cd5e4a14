"""The package formats, and where each is written."""

from enum import StrEnum
from pathlib import Path


class Format(StrEnum):
    TREE = "tree"
    RUN = "run"


def tree_path(output: Path) -> Path:
    return output / "delivery"


def output_path(output: Path, kind: Format, file_stem: str) -> Path:
    return tree_path(output) if kind is Format.TREE else output / "dist" / f"{file_stem}.{kind}"
