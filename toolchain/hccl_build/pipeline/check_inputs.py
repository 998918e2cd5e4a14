"""What a project's checks depend on. They are programs, so they can read more than their folder."""

import mmap
import os
import site
import sys
from hashlib import sha256
from pathlib import Path
from types import FrameType
from typing import Any

import hccl_build
from hccl_build.files import real_path
from hccl_build.memo import fingerprint, own_code
from hccl_build.workspace import Workspace

# Python's audit events. The first argument of these is a path.
_READS = frozenset({"open", "os.listdir", "os.scandir"})
# After one of these, anything may have been read.
_ESCAPES = frozenset(
    {"ctypes.dlopen", "os.exec", "os.posix_spawn", "os.system", "socket.connect"}
    | {"sqlite3.connect", "subprocess.Popen"}
)
_INSTALLED = (Path(os.__file__).parent, *map(Path, site.getsitepackages()))
# The built-in checks use no other packages. A project's own may use any.
_USED_BY_SIM = ("cffi-", "ml_dtypes-", "numpy-", "pycparser-", "pyelftools-")


class CheckInputs:
    """Digests the checks now, and from now on notices if one reads what that does not cover."""

    def __init__(self, workspace: Workspace) -> None:
        self._project = project = workspace.project
        self.digest = self._digest()
        self._folders = project.search_path("checks")
        self._files = {file.resolve() for file in project.files("checks", "**/*").values()}
        # A launch reads the kernel's object and source, for which the object's digest stands.
        self._files |= {k.source.resolve() for k in workspace.catalog.kernels if k.source}
        covered = [workspace.objects_dir, workspace.sources_dir, Path(hccl_build.__file__).parent]
        covered += [*_INSTALLED, Path("/proc"), Path("/sys")]
        self._covered = [folder.resolve() for folder in covered]
        self._has_strayed = mmap.mmap(-1, 1)  # Shared with the workers, which are forked.
        if self._folders:
            sys.addaudithook(self._audit)

    def are_known(self) -> bool:
        """Whether `digest` stands for all that the checks have used."""
        return not self._has_strayed[0] and self.digest == self._digest()

    def _digest(self) -> bytes:
        # The built-in checks read the traits of operators and layouts from kernels/host/.
        files = self._project.files("checks", "**/*") | self._project.files("kernels", "host/*")
        named = [(os.fsencode(name), sha256(f.read_bytes()).digest()) for name, f in files.items()]
        versions = [Path(each.name) for top in _INSTALLED for each in top.glob("*.dist-info")]
        if not self._project.search_path("checks"):
            versions = [each for each in versions if each.name.startswith(_USED_BY_SIM)]
        return fingerprint(own_code(), named, sys.version, sorted(versions))

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "import" and arguments[1]:  # A compiled module, which Python does not open.
            event, arguments = "open", arguments[1:]
        if event in _READS or event in _ESCAPES:
            caller = sys._getframe(1)
            if self._is_in_check(caller) and (
                event in _ESCAPES or not self._is_covered(arguments[0] or ".", caller)
            ):
                self._has_strayed[0] = 1

    def _is_in_check(self, frame: FrameType | None) -> bool:
        """What an installed library does while it is imported is the library's own business."""
        while frame:
            file = Path(frame.f_code.co_filename)
            if any(map(file.is_relative_to, self._folders)):
                return True
            if frame.f_code.co_name == "<module>" and any(map(file.is_relative_to, _INSTALLED)):
                return False
            frame = frame.f_back
        return False

    def _is_covered(self, name: int | str | bytes | Path, caller: FrameType) -> bool:
        if isinstance(name, int):
            return True  # It was judged when it was opened.
        path = real_path(Path(os.fsdecode(name)))
        if caller.f_code.co_filename.startswith("<frozen importlib") and not path.is_file():
            return True  # Python is only looking for a module.
        if path.is_dir() and any(map(path.is_relative_to, self._folders)):
            return True
        return path in self._files or any(map(path.is_relative_to, self._covered))
