"""What `verify` changes for the clusters that a check makes."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from hccl_build.catalog.load import load_catalog
from hccl_build.catalog.model import Catalog, Soc
from hccl_build.catalog.select import find_soc, soc_warnings
from hccl_build.project import Project
from hccl_build.sim.findings import Finding
from hccl_build.sim.profiles import Profile
from hccl_build.sim.reading import LineTables

DEFAULT_TIMEOUT = 10.0


@dataclass(slots=True, kw_only=True)
class Session:
    """While one is open, kernels run in this process, which its owner must be ready to lose.

    Findings are collected here, and `Cluster.run` raises only those that stop the run.
    """

    catalog: Catalog
    project: Project = field(default_factory=Project)
    runtime: Path  # The model's library.
    line_tables: LineTables | None = None  # For objects that have none of their own.
    seed: int = 0  # Added to that of each cluster.
    timeout: float = DEFAULT_TIMEOUT
    watched_ticks: tuple[int, ...] = ()  # The instructions whose call stacks are wanted.
    findings: list[Finding] = field(default_factory=list)
    profiles: list[Profile] | None = None  # If it is a list, each run adds its profile.
    with_timelines: bool = False
    entries_run: set[tuple[Path, str]] = field(default_factory=set)  # By object and symbol.

    @contextmanager
    def opened(self) -> Iterator["Session"]:
        _open.append(self)
        try:
            yield self
        finally:
            _open.pop()


_open: list[Session] = []


def current_session() -> Session | None:
    return _open[-1] if _open else None


def current_catalog() -> Catalog:
    """The one that gives SoCs and dtypes their names."""
    return _open[-1].catalog if _open else _builtin_catalog()


def soc_named(name: str) -> Soc:
    """For a name that the user gave. `950` may come as a number."""
    for warning in soc_warnings(current_catalog(), str(name)):
        warnings.warn(f"{warning.message}; {warning.help}", stacklevel=3)
    return find_soc(current_catalog(), str(name))


@cache
def _builtin_catalog() -> Catalog:
    return load_catalog(Project(), with_kernels=False)
