"""The CANN backend: each object is device code, made as its recipe in the catalog says."""

import os
from dataclasses import replace
from pathlib import Path

from hccl_build.catalog.model import BOUND_COPIES, Kernel
from hccl_build.compile.compiler import include_dirs_of_variables
from hccl_build.compile.digests import Digests
from hccl_build.compile.headers import INCLUDE, include_options, source_of
from hccl_build.compile.job import Command, ExpectedOutput, Job
from hccl_build.compile.macros import macros_for
from hccl_build.compile.state import BuildState, Tools
from hccl_build.compile.toolkit import Toolkit
from hccl_build.diagnostics import Diagnostic, UserError
from hccl_build.project import Project


class CannBackend:
    def __init__(self, toolkit: Toolkit, project: Project) -> None:
        self.links: dict[str, Path] = {}
        self._toolkit = toolkit
        self._project = project
        self._includes = tuple(f"-I{folder}" for folder in (INCLUDE, *toolkit.include_dirs))

    def tools(self, state: BuildState, digests: Digests) -> Tools:
        programs = list(map(os.fsencode, (self._toolkit.compiler, self._toolkit.linker)))
        return Tools(self._toolkit.version, programs, include_dirs_of_variables())

    def kernel_jobs(self, kernel: Kernel) -> list[Job]:
        if kernel.tiling:
            raise UserError(
                Diagnostic(
                    code="cpu-only",
                    location=kernel.origin,
                    message=f"family.{kernel.family} has `tiling`, which only the CPU backend "
                    "supports: for a device, CANN's operator build generates GET_TILING_DATA",
                    help="build this kernel with CANN's operator build, or declare the struct in "
                    "the source, read it through its pointer, and remove `tiling`",
                )
            )
        recipe = kernel.recipe
        output = f"objects/{kernel.object_name}"
        expected = ExpectedOutput(
            for_device=True,
            symbols=tuple(entry.symbol for entry in kernel.entries if entry.layout),
            kernels=tuple(entry.symbol for entry in kernel.entries if not entry.layout),
            # A graph compiler links superkernels itself. All else goes to the loader as it is.
            linked=not all(entry.layout.is_superkernel for entry in kernel.entries),
        )
        if recipe.link is None:
            return [replace(self._compile(kernel, output, recipe.compile), expected=expected)]

        copies = BOUND_COPIES if kernel.is_fusable else ()
        flags = (*recipe.compile, *(recipe.fusable if copies else ()))
        units = [self._compile(kernel, f"units/{kernel.name}.0.o", flags)]
        for copy in copies:
            copy_flags = (*flags, *recipe.bound_copy, f"-DSK_FUNC_ID={copy}")
            units.append(self._compile(kernel, f"units/{kernel.name}.{copy}.o", copy_flags))
        inputs = tuple(unit.output for unit in units)
        link = (str(self._toolkit.linker), *recipe.link, *inputs, "-static", "-o", output)
        return [
            *units,
            Job(output=output, inputs=inputs, command=link, kernel=kernel.name, expected=expected),
        ]

    def _compile(self, kernel: Kernel, output: str, flags: Command) -> Job:
        source, depfile = source_of(self._project, kernel), f"{output}.d"
        macros = macros_for(f"units/{kernel.name}", kernel.defines)
        command = (
            str(self._toolkit.compiler),
            *kernel.architecture.cann_flags,
            *flags,
            *(["--cce-auto-sync"] if kernel.auto_sync else ()),
            f"--cce-aicore-arch={kernel.architecture.name}",
            *macros.options,
            *include_options(self._project, kernel),
            *self._includes,
            *("-MD", "-MF", depfile, source, "-o", output),
        )
        return Job(
            output=output,
            inputs=(source,),
            command=command,
            depfile=depfile,
            texts=macros.texts,
            kernel=kernel.name,
        )
