"""The model's library, and the objects that it runs."""

import ctypes
import os

from hccl_build.catalog.model import Entry, Kernel
from hccl_build.compile.cpu import RUNTIME
from hccl_build.compile.headers import real_path
from hccl_build.diagnostics import Diagnostic, Location, UserError
from hccl_build.verify import abi
from hccl_build.verify.findings import LaunchError
from hccl_build.workspace import Workspace


class Runtime:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        try:
            self.library = abi.load_library(workspace.backend_dir / RUNTIME)
        except OSError as error:
            raise UserError(
                Diagnostic(
                    code="bad-runtime",
                    message=f"the CPU model cannot be loaded: {error}",
                    help="CXX must name a C++ compiler for this machine, such as g++ and not gcc, "
                    "and the build folder must not be mounted noexec",
                )
            ) from error
        self._addresses: dict[tuple[str, str], int] = {}

    def entry_address(self, kernel: Kernel, entry: Entry) -> int:
        key = (kernel.name, entry.symbol)
        if key not in self._addresses:
            self._addresses[key] = self._load(kernel, entry)
        return self._addresses[key]

    def _load(self, kernel: Kernel, entry: Entry) -> int:
        path = (self.workspace.objects_dir / kernel.object_name).resolve()
        try:
            # Privately, because some symbols occur in several objects.
            loaded = ctypes.CDLL(str(path), mode=ctypes.RTLD_LOCAL)
            object_format = ctypes.c_uint32.in_dll(loaded, "hccl_cpu_object").value
            loaded[entry.symbol]  # The host finds an entry by this name, so it must be exported.
            launcher = ctypes.c_char.in_dll(loaded, f"hccl_cpu_entry_{entry.symbol}")
        except (OSError, ValueError, AttributeError) as error:
            raise LaunchError("bad-object", str(error)) from error
        if object_format != self.library.hccl_object_format():
            raise LaunchError("bad-object", f"{path} was built by another release; delete it")
        return ctypes.addressof(launcher)


def recorded_location(workspace: Workspace, file: bytes | None, line: int) -> Location | None:
    return Location(real_path(workspace.backend_dir, os.fsdecode(file)), line) if file else None
