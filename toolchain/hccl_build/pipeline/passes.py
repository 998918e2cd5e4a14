"""The cache's record of what passed the default checks, so that it need not run again.

A pass is an empty file, named by the digest of all that decided it. So commands that share the
cache need no lock.
"""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from msgspec.structs import replace

from hccl_build.catalog.model import Kernel
from hccl_build.compile.cpu import RUNTIME
from hccl_build.diagnostics import Location
from hccl_build.memo import fingerprint
from hccl_build.pipeline.check_inputs import CheckInputs
from hccl_build.workspace import Workspace

FOLDER = "passes-1"
MAX_PASSES = 10_000

_OUR_NAME = re.compile("[0-9a-f]{64}")
_TOGETHER = "*"  # In place of a kernel's name.


class Passes:
    """Those of kernels that are built in a CPU workspace. Make it before any check is loaded.

    Kernels share a flag area, so they also run in mixtures. Each has a pass of its own, and the
    set has one more.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._folder = workspace.cache_dir and workspace.cache_dir / FOLDER
        self._checks = CheckInputs(workspace)

    def find(self, kernels: Sequence[Kernel]) -> tuple[set[str], bool]:
        """The names of those that have passed, and whether all have, in their mixtures too."""
        keys = self._keys(kernels)
        found = {name for name, key in keys.items() if self._has(key)}
        return found - {_TOGETHER}, found == keys.keys()

    def record(self, kernels: Sequence[Kernel]) -> None:
        """Records that all have passed. A cache that cannot be written only costs time."""
        if self._folder and self._checks.are_known():
            with suppress(OSError):
                self._folder.mkdir(parents=True, exist_ok=True)
                for key in self._keys(kernels).values():
                    (self._folder / key).touch()
                _trim(self._folder)

    def revoke(self, kernels: Sequence[Kernel]) -> None:
        """After a failure among them, since in a mixture any of them may be at fault."""
        if self._folder:
            for key in self._keys(kernels).values():
                with suppress(OSError):
                    (self._folder / key).unlink()

    def _keys(self, kernels: Sequence[Kernel]) -> dict[str, str]:
        workspace = self._workspace
        shared = (_digest(workspace.backend_dir / RUNTIME), self._checks.digest)
        keys = {
            kernel.name: fingerprint(
                shared, _digest(workspace.objects_dir / kernel.object_name), _placeless(kernel)
            ).hex()
            for kernel in kernels
        }
        return keys | {_TOGETHER: fingerprint(sorted(keys.values())).hex()}

    def _has(self, key: str) -> bool:
        if not self._folder or not os.access(self._folder / key, os.F_OK):
            return False
        with suppress(OSError):
            os.utime(self._folder / key)
        return True


def _digest(file: Path) -> bytes:
    return sha256(file.read_bytes()).digest()


def _placeless(kernel: Kernel) -> Kernel:
    """Its entries decide the cases. Its paths differ between checkouts, and decide nothing."""
    return replace(kernel, origin=Location(Path()), source=None, include_dirs=(), tiling=())


def _trim(folder: Path) -> None:
    """Keeps the passes that were used last."""
    passes = [path for path in folder.iterdir() if _OUR_NAME.fullmatch(path.name)]
    if len(passes) > MAX_PASSES:
        for old in sorted(passes, key=lambda path: path.stat().st_mtime_ns)[:-MAX_PASSES]:
            old.unlink()
