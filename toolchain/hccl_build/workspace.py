"""What one invocation works on, and where its outputs go."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from hccl_build.project import Project


class Backend(StrEnum):
    CPU = "cpu"
    CANN = "cann"


@dataclass(frozen=True, slots=True, kw_only=True)
class Workspace:
    project: Project
    build_dir: Path
    backend: Backend = Backend.CPU
    jobs: int = 1

    @property
    def sources_dir(self) -> Path:
        return self.build_dir / "sources"

    @property
    def backend_dir(self) -> Path:
        return self.build_dir / self.backend

    @property
    def objects_dir(self) -> Path:
        return self.backend_dir / "objects"
