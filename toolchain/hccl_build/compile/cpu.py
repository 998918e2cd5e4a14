"""The CPU backend: each object is a shared library that runs on the model of the NPU."""

import os
from hashlib import sha256
from pathlib import Path

from hccl_build.catalog.model import Kernel
from hccl_build.compile.compiler import find_host_compiler
from hccl_build.compile.job import Job
from hccl_build.files import write_if_changed
from hccl_build.project import builtin_root
from hccl_build.workspace import Workspace

RUNTIME = "libhccl_cpu_model.so"

_COMMON_FLAGS = ("-std=c++17", "-fPIC", "-Wall", "-Wextra")
# A kernel only issues instructions, so optimising it further gains nothing. It needs no library:
# the runtime, loaded before it, supplies every symbol.
_KERNEL_FLAGS = (
    *("-O1", "-fno-exceptions", "-fno-rtti", "-fvisibility-inlines-hidden"),
    *("-shared", "-nostdlib", "-Wl,-Bsymbolic"),
)
# A fused multiply-add would round differently from the device.
_RUNTIME_FLAGS = (
    *("-O2", "-ffp-contract=off", "-fno-trapping-math", "-fopenmp-simd"),
    "-fvisibility=hidden",
)
_RUNTIME_PARTS = ("model", "numbers", "launch", "verifier")


class CpuBackend:
    """Describes the compiler's calls, and writes the small units that they start from."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._compiler = (*find_host_compiler(), *_COMMON_FLAGS)
        self._cpu_root = builtin_root() / "toolchain" / "cpu"
        folders = workspace.project.search_path("kernels")
        self._kernel_flags = (
            *_KERNEL_FLAGS,
            *(f"-I{folder}" for folder in folders),
            # Objects record source lines, which must not differ from one checkout to the next.
            *(f"-fmacro-prefix-map={folder}=kernels" for folder in reversed(folders)),
        )
        # A depfile cannot tell that a new header of the project now hides a built-in one.
        headers = workspace.project.files("kernels", "**/*.h").values()
        self._header_choice = sha256(b"\0".join(map(bytes, headers))).hexdigest()

    def object_job(self, kernel: Kernel) -> Job:
        """Wraps the source, which is the device's own, in what the model needs to launch it."""
        unit = self._write_unit(
            f"units/{kernel.source_name}",
            f"// Headers in effect: {self._header_choice}",
            f'#include "../../sources/{kernel.source_name}"',
            '#include "cpu_model/object.h"',
            "CPU_MODEL_OBJECT();",
            *(f"CPU_MODEL_ENTRY({entry.symbol});" for entry in kernel.entries),
        )
        flags = (
            *self._kernel_flags,
            f"-D__CCE_AICORE__={kernel.architecture.cce_aicore}",
            f"-D__NPU_ARCH__={kernel.architecture.npu_arch}",
        )
        return self._compile(unit, f"objects/{kernel.object_name}", flags)

    def runtime_jobs(self) -> list[Job]:
        parts = [self._runtime_part(part) for part in _RUNTIME_PARTS]
        inputs = tuple(part.output for part in parts)
        link = (*self._compiler, "-shared", *inputs, "-o", RUNTIME)
        return [*parts, Job(output=RUNTIME, inputs=inputs, command=link)]

    def _runtime_part(self, part: str) -> Job:
        """One unit for a whole folder, since the standard headers take most of the time."""
        sources = sorted((self._cpu_root / part).glob("*.cpp"))
        lines = (f'#include "{part}/{source.name}"' for source in sources)
        unit = self._write_unit(f"runtime/{part}.cpp", *lines)
        flags = (*_RUNTIME_FLAGS, f"-I{self._cpu_root}", "-c")
        return self._compile(unit, f"runtime/{part}.o", flags)

    def _write_unit(self, path: str, *lines: str) -> str:
        write_if_changed(self._workspace.backend_dir / path, "\n".join(lines) + "\n")
        return path

    def _compile(self, unit: str, output: str, flags: tuple[str, ...]) -> Job:
        depfile = f"{unit}.d"
        model = f"-I{self._cpu_root / 'model' / 'include'}"
        command = (*self._compiler, *flags, model, "-MMD", "-MF", depfile, unit, "-o", output)
        return Job(output=output, inputs=(unit,), command=command, depfile=depfile)


def source_path(workspace: Workspace, recorded: str) -> Path:
    """The file that an object means by the name that it recorded."""
    if recorded.startswith("kernels/"):
        name = recorded.removeprefix("kernels/")
        candidates = (folder / name for folder in workspace.project.search_path("kernels"))
        return next(filter(Path.is_file, candidates), Path(recorded))
    return Path(os.path.normpath(workspace.backend_dir / recorded))
