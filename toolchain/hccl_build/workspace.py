"""What one invocation works on, and where its outputs go."""

import fcntl
import os
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from hccl_build.progress import Reporter
from hccl_build.project import Project

if TYPE_CHECKING:
    from hccl_build.catalog.model import Catalog

DEFAULT_BUILD_DIR = Path("build")
DEFAULT_CACHE_MIB = 1024


class Backend(StrEnum):
    CPU = "cpu"
    CANN = "cann"


class Variant(StrEnum):
    """CPU objects that never ship. They run on this machine, and have a folder of their own."""

    NATIVE = "native"  # Beside those of a cross compiler.
    DEBUG = "debug"


@dataclass(frozen=True, kw_only=True)
class Workspace:
    """As a context manager, it releases the build folder's lock at the end."""

    project: Project
    build_dir: Path
    backend: Backend = Backend.CPU
    variant: Variant | None = None
    jobs: int = 1
    cache_dir: Path | None = None
    cache_mib: int = DEFAULT_CACHE_MIB
    launcher: tuple[str, ...] = ()
    cann_root: Path | None = None
    ignored_codes: frozenset[str] = frozenset()  # Of findings about manifests.
    reporter: Reporter = field(default_factory=Reporter, compare=False)
    # `dataclasses.replace` hands the list on, so that the copy does not wait for the original.
    _locks: list[int] = field(default_factory=list, compare=False, repr=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        while self._locks:
            # Closing is not enough: a launcher may have left a daemon that inherited the lock.
            fcntl.flock(self._locks[-1], fcntl.LOCK_UN)
            os.close(self._locks.pop())

    def lock(self) -> None:
        """Keeps other commands out of the build folder, so that what was built is what ships."""
        if self._locks:
            return
        self.build_dir.mkdir(parents=True, exist_ok=True)
        lock = os.open(self.build_dir / ".lock", os.O_WRONLY | os.O_CREAT, 0o666)
        self._locks.append(lock)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self.reporter.warn(f"waiting for another hccl-build to finish in {self.build_dir}")
            fcntl.flock(lock, fcntl.LOCK_EX)
        # Compilers that outlive a killed command keep the lock, so none writes into the next build.
        os.set_inheritable(lock, True)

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
        return self.build_dir / "-".join(filter(None, (self.backend, self.variant)))

    @property
    def objects_dir(self) -> Path:
        return self.backend_dir / "objects"


def default_cache_dir() -> Path | None:
    """None for a user with no home, as in some containers."""
    if chosen := os.environ.get("HCCL_BUILD_CACHE_DIR"):
        return Path(chosen)
    base = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    return Path(base, "hccl-build") if Path(base).is_absolute() else None
