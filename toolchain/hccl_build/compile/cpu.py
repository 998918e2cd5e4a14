"""The CPU backend: each object is a shared library that runs on the model of the NPU."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path

from hccl_build.catalog.model import Kernel
from hccl_build.compile.compiler import (
    ask_for_tools,
    compiler_variables,
    find_host_compiler,
    find_native_compiler,
    is_clang,
)
from hccl_build.compile.digests import Digests
from hccl_build.compile.headers import INCLUDE, include_options, is_builtin_header, source_of
from hccl_build.compile.job import Command, ExpectedOutput, Job, SplitCommand
from hccl_build.compile.kernel_flags import device_macros, kernel_flags
from hccl_build.compile.macros import Macros, macros_for
from hccl_build.compile.state import BuildState, Tools
from hccl_build.generate.library import FOLDER as LIBRARY_FOLDER
from hccl_build.generate.operator_tiling import operator_tiling
from hccl_build.memo import fingerprint
from hccl_build.project import builtin_root
from hccl_build.workspace import Variant, Workspace

RUNTIME = "libhccl_cpu_model.so"
TOOLCHAIN = "toolchain"
"""The link, in the backend's folder, to `toolchain/cpu`."""

SHARED_LIBRARY = ("-shared", "-Wl,-z,noexecstack")
# addr2line 2.40 loses inlined calls in the DWARF 5 that clang writes.
LINE_TABLES = ("-gdwarf-4", "-g1")
# A fused multiply-add would round differently from the device.
_MODEL_FLAGS = ("-ffp-contract=off", "-fno-trapping-math", "-fopenmp-simd", "-fvisibility=hidden")
# For the checks, -O2 would add more to the build than it takes off a run.
# The linker takes an inline function from the first unit that has it, so those at -O2 come first.
_CORE_LEVELS = {"isa": "-O2", "launch": "-O2", "numbers": "-O2", "fast": "-O2", "checked": "-O1"}
_GENERATED = "-I../include"  # For launch/vocabulary.h.
_WARNINGS = ("-Wall", "-Wextra")

_HOOKS = "runtime/hooks.o"
_TEMPLATE_FLAGS = (*_WARNINGS, "-fno-exceptions", "-fno-rtti", "-fvisibility-inlines-hidden")
# It needs no library: the runtime, loaded before it, supplies every symbol.
_TEMPLATE_LINK_FLAGS = (*SHARED_LIBRARY, "-nostdlib", "-Wl,-Bsymbolic")
# With these, the linker drops a source's host code, and with it the need for the host's libraries.
_SOURCE_FLAGS = ("-fvisibility=hidden", "-ffunction-sections", "-fdata-sections")
_SOURCE_LINK_FLAGS = (*SHARED_LIBRARY, "-Wl,-Bsymbolic,--gc-sections,--as-needed")
_SOURCE_INCLUDES = (
    *(INCLUDE, f"{TOOLCHAIN}/include", f"{TOOLCHAIN}/hccl/include", f"{TOOLCHAIN}/mc2/include"),
    f"{LIBRARY_FOLDER}/include",
)
_INCLUDE_OR_NOTHING = re.compile(rb'(?:#include "([\w/]+\.h)"|//[^\\]*)?\s*')
_TRANSLATOR = str(Path(__file__).with_name("translate.py"))


class CpuBackend:
    def __init__(self, workspace: Workspace) -> None:
        self.compiler = find_native_compiler() if workspace.variant else find_host_compiler()
        self.links = {TOOLCHAIN: builtin_root() / "toolchain" / "cpu"}
        self._project = workspace.project
        self._sources_dir = workspace.sources_dir
        # Most kernels ask the same of these two.
        self._header_job = cache(self._make_header_job)
        self._is_builtin = cache(partial(is_builtin_header, workspace.project))
        # g++ takes a precompiled header where there is one, and else reads the header itself.
        self._can_precompile = (
            not is_clang(self.compiler) and workspace.variant is not Variant.DEBUG
        )
        self._kernel_flags = kernel_flags(self.compiler, workspace)

    def tools(self, state: BuildState, digests: Digests) -> Tools:
        """Remembered, so that a build with nothing to do does not even start the compiler."""

        def circumstances(tools: Tools) -> bytes:
            asked = os.fsencode("\0".join([*self.compiler, os.environ.get("PATH", "")]))
            return fingerprint(asked, compiler_variables(), list(map(digests.of, tools.programs)))

        if not state.host_tools or state.host_tools[0] != circumstances(state.host_tools[1]):
            tools = ask_for_tools(self.compiler)
            state.host_tools = (circumstances(tools), tools)
        return state.host_tools[1]

    def kernel_jobs(self, kernel: Kernel) -> list[Job]:
        output = f"objects/{kernel.object_name}"
        # A superkernel is called by a fused kernel, so it is not `__global__` itself.
        called = [e.symbol for e in kernel.entries if kernel.source and e.layout.is_superkernel]
        if kernel.source:
            stem, source = f"units/{kernel.name}", source_of(self._project, kernel)
            options = self._options(kernel)
            structs = operator_tiling(kernel.tiling, kernel.source) if kernel.tiling else ""
            jobs = self.source_jobs(
                stem, source, options, kernel.defines, instances=called, tiling_structs=structs
            )
            jobs.append(self.object_job(jobs[-1], output))
        else:
            jobs = [self._template_job(kernel, output)]
        expected = ExpectedOutput(
            for_device=False,
            symbols=tuple(e.symbol for e in kernel.entries if e.layout and e.symbol not in called),
            kernels=tuple(entry.symbol for entry in kernel.entries),
        )
        jobs[-1] = replace(jobs[-1], expected=expected)
        jobs = [replace(job, kernel=kernel.name) for job in jobs]
        return jobs if kernel.source else [self._hooks_job, *jobs]

    def source_jobs(
        self,
        stem: str,
        source: str,
        options: Command,
        defines: Sequence[tuple[str, str]],
        *,
        is_program: bool = False,
        instances: Sequence[str] = (),
        flags: Command = (),
        headers_in: str = "",
        tiling_structs: str = "",
    ) -> list[Job]:
        """Preprocess with `options`, translate, and compile. `headers_in` is a backend's folder."""
        expanded, translated, depfile, output = (f"{stem}.{e}" for e in ("i", "ii", "d", "o"))
        compiler = (*self.compiler, *self._kernel_flags, *_SOURCE_FLAGS, *flags)
        macros = macros_for(stem, defines)
        tiling = {f"{stem}.tiling.h": tiling_structs} if tiling_structs else {}
        preprocess = (
            *(*compiler, *options, *(f"-I{headers_in}{folder}" for folder in _SOURCE_INCLUDES)),
            *(word for header in tiling for word in ("-include", header)),
            *("-include", f"{headers_in}{TOOLCHAIN}/include/cpu_model/source.h", *macros.options),
            *("-MD", "-MF", depfile, "-E", "-x", "c++", source, "-o", expanded),
        )
        translate = (
            *(sys.executable, "-I", "-S", _TRANSLATOR, "program" if is_program else "object"),
            *(expanded, translated, *instances),
        )
        compile_ = (*compiler, "-c", translated, "-o", output)
        return [
            Job(
                output=expanded,
                inputs=(source,),
                command=preprocess,
                depfile=depfile,
                texts=(*macros.texts, *tiling.items()),
            ),
            Job(output=translated, inputs=(expanded, _TRANSLATOR), command=translate),
            Job(output=output, inputs=(translated,), command=compile_),
        ]

    def object_job(self, compiled: Job, output: str) -> Job:
        link = (*self.compiler, *_SOURCE_LINK_FLAGS, compiled.output, "-o", output)
        return Job(output=output, inputs=(compiled.output,), command=link)

    def line_table_commands(self, kernel: Kernel, output: Path) -> list[Command]:
        """Makes a twin of the kernel's object, with line tables and the same addresses."""
        if kernel.source:
            flags = (*self._kernel_flags, *_SOURCE_FLAGS, *LINE_TABLES)
            return [
                (*self.compiler, *flags, "-c", f"units/{kernel.name}.ii", "-o", f"{output}.o"),
                (*self.compiler, *_SOURCE_LINK_FLAGS, f"{output}.o", "-o", str(output)),
            ]
        compiling = self._template_command(kernel, self._precompile_job(kernel), f"{output}.d")
        return [(*compiling, *LINE_TABLES, *_TEMPLATE_LINK_FLAGS, _HOOKS, "-o", str(output))]

    def runtime_jobs(self) -> list[Job]:
        parts = [*self.core_jobs(), self.folders_job(("verifier", "cost"), ("-O1", *_MODEL_FLAGS))]
        inputs = tuple(part.output for part in parts)
        link = (*self.compiler, *SHARED_LIBRARY, *inputs, "-ldl", "-o", RUNTIME)
        return [*parts, Job(output=RUNTIME, inputs=inputs, command=link)]

    def core_jobs(self) -> list[Job]:
        """The parts that the model and the library share."""
        levels = _CORE_LEVELS.items()
        return [self.folders_job([name], (level, *_MODEL_FLAGS)) for name, level in levels]

    def folders_job(self, folders: Sequence[str], flags: Command, pattern: str = "*.cpp") -> Job:
        """One unit for whole folders, since the standard headers take most of the time."""
        root = self.links[TOOLCHAIN]
        sources = [source for name in folders for source in sorted((root / name).glob(pattern))]
        unit = _lines(*(f'#include "{source.relative_to(root)}"' for source in sources))
        return self.unit_job(f"runtime/{folders[0]}", unit, (*flags, f"-I{TOOLCHAIN}", _GENERATED))

    def unit_job(self, stem: str, unit: str, flags: Command) -> Job:
        source, depfile, output = f"{stem}.cpp", f"{stem}.d", f"{stem}.o"
        compiling = self._compiling(source, ("-std=c++17", "-fPIC", *_WARNINGS, *flags), depfile)
        command = (*compiling, "-c", "-o", output)
        texts = ((source, unit),)
        return Job(output=output, inputs=(source,), command=command, depfile=depfile, texts=texts)

    @cached_property
    def _hooks_job(self) -> Job:
        """Compiled once, since it would be a tenth of each small object's time."""
        flags = (*self._kernel_flags, *_TEMPLATE_FLAGS, "-O2", "-fno-sanitize=all")
        unit = _lines('#include "cpu_model/pointer_hooks.h"')
        return self.unit_job(_HOOKS.removesuffix(".o"), unit, flags)

    def _template_job(self, kernel: Kernel, output: str) -> Job:
        """Wraps the source, which is the device's own, in what the model needs to launch it."""
        unit = _lines(
            f'#include "../../sources/{kernel.source_name}"',
            '#include "cpu_model/object.h"',
            "CPU_MODEL_OBJECT();",
            *(f"CPU_MODEL_ENTRY({entry.symbol});" for entry in kernel.entries),
        )
        depfile, compiled = f"units/{kernel.name}.d", f"units/{kernel.name}.o"
        precompile = self._precompile_job(kernel)
        compiling = self._template_command(kernel, precompile, depfile)
        link = (*self.compiler, *_TEMPLATE_LINK_FLAGS, compiled, _HOOKS, "-o", output)
        return Job(
            output=output,
            inputs=(f"units/{kernel.name}.cpp", source_of(self._project, kernel), _HOOKS),
            command=(*compiling, *_TEMPLATE_LINK_FLAGS, _HOOKS, "-o", output),
            depfile=depfile,
            texts=((f"units/{kernel.name}.cpp", unit), *_template_macros(kernel).texts),
            precompile=precompile,
            split=SplitCommand((*compiling, "-c", "-o", compiled), compiled, link),
        )

    def _template_command(self, kernel: Kernel, precompile: Job | None, depfile: str) -> Command:
        flags = (*self._template_flags(kernel), *_template_macros(kernel).options)
        if precompile:
            flags = (*flags, "-fpch-deps", "-include", precompile.inputs[0])
        return self._compiling(f"units/{kernel.name}.cpp", flags, depfile)

    def _precompile_job(self, kernel: Kernel) -> Job | None:
        """Only where nothing of the user's comes before the headers, since it may change them."""
        if not self._can_precompile or kernel.defines or kernel.include_dirs:
            return None
        leading = tuple(self._leading_includes(kernel))
        if not leading:
            return None
        includes = ("kernel_operator.h", "cpu_model/object.h", *leading)
        return self._header_job(kernel.architecture.name, self._template_flags(kernel), includes)

    def _make_header_job(self, stem: str, flags: Command, includes: tuple[str, ...]) -> Job:
        header = f"units/{stem}-{fingerprint(includes).hex()[:8]}.h"
        depfile, output = f"{header}.d", f"{header}.gch"
        return Job(
            output=output,
            inputs=(header,),
            command=(*self._compiling(header, (*flags, "-x", "c++-header"), depfile), "-o", output),
            depfile=depfile,
            texts=((header, _lines(*(f'#include "{name}"' for name in includes))),),
        )

    def _leading_includes(self, kernel: Kernel) -> Iterator[str]:
        """The built-in headers with which its source begins. They are safe to include twice."""
        with (self._sources_dir / kernel.source_name).open("rb") as source:
            for line in source:
                found = _INCLUDE_OR_NOTHING.fullmatch(line)
                if not found or (found[1] and not self._is_builtin(found[1].decode())):
                    return
                if found[1]:
                    yield found[1].decode()

    def _template_flags(self, kernel: Kernel) -> Command:
        return (*self._kernel_flags, *_TEMPLATE_FLAGS, *self._options(kernel), f"-I{INCLUDE}")

    def _options(self, kernel: Kernel) -> Command:
        macros = device_macros(kernel.architecture, auto_sync=kernel.auto_sync)
        return (*macros, *include_options(self._project, kernel))

    def _compiling(self, source: str, flags: Command, depfile: str) -> Command:
        return (*self.compiler, *flags, f"-I{TOOLCHAIN}/include", "-MD", "-MF", depfile, source)


def _template_macros(kernel: Kernel) -> Macros:
    return macros_for(f"units/{kernel.name}", kernel.defines, "cpu_model/object.h")


def _lines(*lines: str) -> str:
    return "\n".join(lines) + "\n"
