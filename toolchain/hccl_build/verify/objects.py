"""A workspace's built objects, as `hccl_build.sim` takes them."""

import fcntl
import re
import secrets
import shutil
import subprocess
import weakref
from functools import cache
from pathlib import Path
from tempfile import gettempdir

from hccl_build.catalog.model import Entry, Kernel
from hccl_build.compile.cpu import RUNTIME, CpuBackend
from hccl_build.diagnostics import Location
from hccl_build.sim import EntryPoint
from hccl_build.sim.session import Session
from hccl_build.workspace import Variant, Workspace


class Objects:
    def __init__(self, workspace: Workspace) -> None:
        self.catalog = workspace.catalog
        self._workspace = workspace
        # The first worker that needs this folder makes it.
        self._twins = Path(gettempdir(), f"hccl-build-{secrets.token_hex(8)}")
        weakref.finalize(self, shutil.rmtree, self._twins, ignore_errors=True)
        self._folder = workspace.backend_dir.resolve()
        self._objects_dir = workspace.objects_dir.resolve()
        self._sources_dir = workspace.sources_dir.resolve()
        self._lines = cache(source_lines)
        self.runtime = self._folder / RUNTIME

    def session(self) -> Session:
        return Session(
            catalog=self.catalog,
            project=self._workspace.project,
            runtime=self.runtime,
            line_tables=self._twin,
        )

    def entry_point(self, kernel: Kernel, entry: Entry) -> EntryPoint:
        return EntryPoint(
            symbol=entry.symbol,
            soc=entry.socs[0].name,
            export=f"hccl_cpu_entry_{entry.symbol}",
            file=self._objects_dir / kernel.object_name,
            source=kernel.source or self._sources_dir / kernel.source_name,
            folder=self._folder,
        )

    def definition(self, kernel: Kernel, entry: Entry) -> Location:
        source = (kernel.source or self._sources_dir / kernel.source_name).resolve()
        pattern = re.compile(rf"\b{re.escape(entry.symbol)}\s*\(")
        lines = enumerate(self._lines(source), 1)
        return Location(source, next((n for n, line in lines if pattern.search(line)), None))

    def generated_line(self, place: Location) -> str | None:
        """The text there, if it is in a source that a template has made."""
        if place.file.parent != self._sources_dir or not place.line:
            return None
        return "".join(self._lines(place.file)[place.line - 1 : place.line])

    def _twin(self, file: Path) -> Path:
        """Line tables would name the folder, so objects have none. A twin has the same code."""
        kernel = next((k for k in self.catalog.kernels if k.object_name == file.name), None)
        if not kernel or file.parent != self._objects_dir:
            return file  # A check has compiled it.
        if self._workspace.variant is Variant.DEBUG:
            return file
        self._twins.mkdir(mode=0o700, exist_ok=True)
        twin = self._twins / file.name
        with twin.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not twin.exists():
                for command in CpuBackend(self._workspace).line_table_commands(kernel, twin):
                    subprocess.run(command, cwd=self._folder, capture_output=True, check=False)
        return twin


def source_lines(file: Path) -> list[str]:
    try:
        return file.read_text(encoding="utf-8-sig", errors="replace").rstrip().split("\n")
    except OSError:  # `#line` can name any file.
        return []
