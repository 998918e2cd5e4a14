"""The CPU backend: each object is a shared library that runs on the model of the NPU."""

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
_RUNTIME_FLAGS = ("-O2", "-ffp-contract=off", "-fvisibility=hidden")


class CpuBackend:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._compiler = (*find_host_compiler(), *_COMMON_FLAGS)
        self._cpu_root = builtin_root() / "toolchain" / "cpu"
        self._model_headers = f"-I{self._cpu_root / 'model' / 'include'}"
        self._kernel_headers = [f"-I{path}" for path in workspace.project.search_path("kernels")]

    def write_unit(self, kernel: Kernel) -> None:
        """Wraps the source, which is the device's own, in what the model needs to launch it."""
        lines = [
            f'#include "../../sources/{kernel.source_name}"',
            '#include "cpu_model/object.h"',
            "CPU_MODEL_OBJECT();",
            *(f"CPU_MODEL_ENTRY({entry.symbol});" for entry in kernel.entries),
        ]
        write_if_changed(self._workspace.backend_dir / _unit(kernel), "\n".join(lines) + "\n")

    def object_job(self, kernel: Kernel) -> Job:
        flags = (
            *_KERNEL_FLAGS,
            f"-D__CCE_AICORE__={kernel.architecture.cce_aicore}",
            f"-D__NPU_ARCH__={kernel.architecture.npu_arch}",
            *self._kernel_headers,
        )
        return self._compile(_unit(kernel), f"objects/{kernel.object_name}", flags)

    def runtime_jobs(self) -> list[Job]:
        """The last one makes `RUNTIME`: the model, and the host's launch rules."""
        flags = (*_RUNTIME_FLAGS, f"-I{self._cpu_root}", "-c")
        parts = [
            self._compile(str(source), f"runtime/{source.parent.name}_{source.stem}.o", flags)
            for source in sorted(self._cpu_root.glob("*/*.cpp"))
        ]
        inputs = tuple(part.output for part in parts)
        link = (*self._compiler, "-shared", *inputs, "-o", RUNTIME)
        return [*parts, Job(output=RUNTIME, inputs=inputs, command=link)]

    def _compile(self, source: str, output: str, flags: tuple[str, ...]) -> Job:
        depfile = f"{Path(output).name}.d"
        command = (*self._compiler, *flags, self._model_headers, "-MMD", "-MF", depfile)
        return Job(
            output=output,
            inputs=(source,),
            command=(*command, source, "-o", output),
            depfile=depfile,
        )


def _unit(kernel: Kernel) -> str:
    return f"units/{kernel.source_name}"
