"""The CPU backend: each object is a shared library that runs on the model of the NPU."""

import os
from dataclasses import replace
from pathlib import Path

from hccl_build.catalog.model import Kernel
from hccl_build.compile.compiler import ask_for_tools, find_host_compiler
from hccl_build.compile.digests import Digests
from hccl_build.compile.headers import INCLUDE
from hccl_build.compile.job import Command, Halves, Job, Promise
from hccl_build.compile.ledger import Ledger, Tools
from hccl_build.memo import fingerprint
from hccl_build.project import builtin_root

RUNTIME = "libhccl_cpu_model.so"
TOOLCHAIN = "toolchain"
"""The link, in the backend's folder, to `toolchain/cpu`."""

_COMMON_FLAGS = ("-std=c++17", "-fPIC", "-Wall", "-Wextra")
# A kernel only issues instructions, so optimising it further gains nothing.
_KERNEL_FLAGS = (
    *("-O1", "-fno-exceptions", "-fno-rtti", "-fvisibility-inlines-hidden"),
    f"-I{INCLUDE}",
)
# It needs no library: the runtime, loaded before it, supplies every symbol.
_KERNEL_LINK_FLAGS = ("-shared", "-nostdlib", "-Wl,-Bsymbolic")
# A fused multiply-add would round differently from the device.
RUNTIME_FLAGS = (
    *("-O2", "-ffp-contract=off", "-fno-trapping-math", "-fopenmp-simd"),
    "-fvisibility=hidden",
)
_RUNTIME_PARTS = ("isa", "checked", "fast", "numbers", "launch", "verifier")


class CpuBackend:
    def __init__(self) -> None:
        self.compiler = find_host_compiler()
        self.links = {TOOLCHAIN: builtin_root() / "toolchain" / "cpu"}

    def tools(self, ledger: Ledger, digests: Digests) -> Tools:
        """Remembered, so that a build with nothing to do does not even start the compiler."""

        def circumstances(tools: Tools) -> bytes:
            asked = os.fsencode("\0".join([*self.compiler, os.environ.get("PATH", "")]))
            return fingerprint(asked, list(map(digests.of, tools.programs)))

        if not ledger.host_tools or ledger.host_tools[0] != circumstances(ledger.host_tools[1]):
            tools = ask_for_tools(self.compiler)
            ledger.host_tools = (circumstances(tools), tools)
        return ledger.host_tools[1]

    def kernel_jobs(self, kernel: Kernel) -> list[Job]:
        """Wraps the source, which is the device's own, in what the model needs to launch it."""
        symbols = tuple(entry.symbol for entry in kernel.entries)
        unit = _lines(
            f'#include "../../sources/{kernel.source_name}"',
            '#include "cpu_model/object.h"',
            "CPU_MODEL_OBJECT();",
            *(f"CPU_MODEL_ENTRY({symbol});" for symbol in symbols),
        )
        output = f"objects/{kernel.object_name}"
        half = self.unit_job(f"units/{kernel.name}", unit, _kernel_flags(kernel))
        link = (*self.compiler, *_KERNEL_LINK_FLAGS, half.output, "-o", output)
        job = replace(
            half,
            output=output,
            inputs=(*half.inputs, f"../sources/{kernel.source_name}"),
            command=self._kernel_command(kernel, output, f"units/{kernel.name}.d"),
            halves=Halves(half.command, half.output, link),
            kernel=kernel.name,
            promise=Promise(for_device=False, symbols=symbols),
        )
        return [job]

    def line_table_command(self, kernel: Kernel, output: Path) -> Command:
        """Makes the kernel's object with line tables."""
        # addr2line 2.40 loses inlined calls in the DWARF 5 that clang writes.
        return (*self._kernel_command(kernel, str(output), f"{output}.d"), "-gdwarf-4", "-g1")

    def runtime_jobs(self) -> list[Job]:
        parts = [self.folder_job(part, RUNTIME_FLAGS) for part in _RUNTIME_PARTS]
        inputs = tuple(part.output for part in parts)
        link = (*self.compiler, "-shared", *inputs, "-ldl", "-o", RUNTIME)
        return [*parts, Job(output=RUNTIME, inputs=inputs, command=link)]

    def folder_job(self, folder: str, flags: Command, pattern: str = "*.cpp") -> Job:
        """One unit for a whole folder, since the standard headers take most of the time."""
        root = self.links[TOOLCHAIN]
        sources = sorted((root / folder).glob(pattern))
        unit = _lines(*(f'#include "{source.relative_to(root)}"' for source in sources))
        return self.unit_job(f"runtime/{folder}", unit, (*flags, f"-I{TOOLCHAIN}"))

    def unit_job(self, stem: str, unit: str, flags: Command) -> Job:
        source, depfile, output = f"{stem}.cpp", f"{stem}.d", f"{stem}.o"
        command = (*self._compiling(source, flags, depfile), "-c", "-o", output)
        return Job(output=output, inputs=(source,), command=command, depfile=depfile, unit=unit)

    def _kernel_command(self, kernel: Kernel, output: str, depfile: str) -> Command:
        compiling = self._compiling(f"units/{kernel.name}.cpp", _kernel_flags(kernel), depfile)
        return (*compiling, *_KERNEL_LINK_FLAGS, "-o", output)

    def _compiling(self, source: str, flags: Command, depfile: str) -> Command:
        options = (*_COMMON_FLAGS, *flags, f"-I{TOOLCHAIN}/include", "-MD", "-MF", depfile)
        return (*self.compiler, *options, source)


def _kernel_flags(kernel: Kernel) -> Command:
    return (
        *_KERNEL_FLAGS,
        f"-D__CCE_AICORE__={kernel.architecture.cce_aicore}",
        f"-D__NPU_ARCH__={kernel.architecture.npu_arch}",
    )


def _lines(*lines: str) -> str:
    return "\n".join(lines) + "\n"
