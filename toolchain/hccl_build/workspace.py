"""What one invocation works on, and where its outputs go."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from hccl_build.project import Project

if TYPE_CHECKING:
    from hccl_build.catalog.model import Catalog

DEFAULT_CACHE_MIB = 1024


class Backend(StrEnum):
    CPU = "cpu"
    CANN = "cann"


@dataclass(frozen=True, kw_only=True)
class Workspace:
    project: Project
    build_dir: Path
    backend: Backend = Backend.CPU
    jobs: int = 1
    cache_dir: Path | None = None
    cache_mib: int = DEFAULT_CACHE_MIB
    launcher: tuple[str, ...] = ()
    cann_root: Path | None = None

    @cached_property
    def catalog(self) -> "Catalog":
        from hccl_build.catalog.load import load_catalog

        return load_catalog(self.project)

    @property
    def sources_dir(self) -> Path:
        return self.build_dir / "sources"

    @property
    def include_dir(self) -> Path:
        """The headers that are generated from the catalog."""
        return self.build_dir / "include"

    @property
    def backend_dir(self) -> Path:
        return self.build_dir / self.backend

    @property
    def objects_dir(self) -> Path:
        return self.backend_dir / "objects"
