"""The cache's record of what passed the default checks, so that it need not run again.

A pass is an empty file, named by the digest of all that decided it. So nothing outdates a pass,
and commands that share the cache need no lock.
"""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

from hccl_build.catalog.model import Kernel
from hccl_build.compile.cpu import RUNTIME
from hccl_build.diagnostics import Location
from hccl_build.memo import fingerprint, own_code
from hccl_build.workspace import Workspace

FOLDER = "passes-1"
MAX_PASSES = 10_000

_OUR_NAME = re.compile("[0-9a-f]{64}")


class Passes:
    """Those of kernels that are built in a CPU workspace, as the files are at this moment.

    Kernels share a flag area, so they also run in mixtures. Each has a pass of its own, and the
    set has one more.
    """

    def __init__(self, workspace: Workspace, kernels: Sequence[Kernel]) -> None:
        self._workspace = workspace
        self._folder = workspace.cache_dir and workspace.cache_dir / FOLDER
        self._checks = self._digest_of_checks()
        shared = (_digest(workspace.backend_dir / RUNTIME), self._checks)
        self._keys = {
            kernel.name: fingerprint(
                shared, _digest(workspace.objects_dir / kernel.object_name), _placeless(kernel)
            ).hex()
            for kernel in kernels
        }
        self._key_of_set = fingerprint(sorted(self._keys.values())).hex()

    def passed_together(self) -> bool:
        return self._has(self._key_of_set)

    def passed_alone(self) -> set[str]:
        """The kernels' names."""
        return {name for name, key in self._keys.items() if self._has(key)}

    def record(self) -> None:
        """Records that all have passed. A cache that cannot be written only costs time."""
        # If a check was edited meanwhile, nobody knows which version ran.
        if self._folder and self._checks == self._digest_of_checks():
            with suppress(OSError):
                self._folder.mkdir(parents=True, exist_ok=True)
                for key in (*self._keys.values(), self._key_of_set):
                    (self._folder / key).touch()
                _trim(self._folder)

    def _has(self, key: str) -> bool:
        if not self._folder or not os.access(self._folder / key, os.F_OK):
            return False
        with suppress(OSError):
            os.utime(self._folder / key)
        return True

    def _digest_of_checks(self) -> bytes:
        project = self._workspace.project
        # The built-in checks read the traits of operators and layouts from kernels/host/.
        files = project.files("checks", "**/*") | project.files("kernels", "host/*")
        named = [(os.fsencode(name), _digest(file)) for name, file in files.items()]
        return fingerprint(own_code(), named)


def _digest(file: Path) -> bytes:
    return sha256(file.read_bytes()).digest()


def _placeless(kernel: Kernel) -> Kernel:
    """Its entries decide the cases. Its paths differ between checkouts, and decide nothing."""
    return replace(kernel, origin=Location(Path()), source=None, include_dirs=())


def _trim(folder: Path) -> None:
    """Keeps the passes that were used last."""
    passes = [path for path in folder.iterdir() if _OUR_NAME.fullmatch(path.name)]
    if len(passes) > MAX_PASSES:
        for old in sorted(passes, key=lambda path: path.stat().st_mtime_ns)[:-MAX_PASSES]:
            old.unlink()
