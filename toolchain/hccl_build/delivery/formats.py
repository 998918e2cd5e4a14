"""The package formats, and where each is written."""

from enum import StrEnum
from pathlib import Path


class Format(StrEnum):
    TREE = "tree"
    RUN = "run"
    TAR = "tar"
    OCI = "oci"
    DEB = "deb"
    RPM = "rpm"


def tree_path(output: Path) -> Path:
    return output / "delivery"


def dist_path(output: Path) -> Path:
    return output / "dist"
