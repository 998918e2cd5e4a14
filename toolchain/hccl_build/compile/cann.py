"""The CANN backend: each object is device code, made as its recipe in the catalog says."""

import os
from dataclasses import replace
from pathlib import Path

from hccl_build.catalog.model import BOUND_COPIES, Kernel
from hccl_build.compile.digests import Digests
from hccl_build.compile.headers import INCLUDE
from hccl_build.compile.job import Command, Job, Promise
from hccl_build.compile.ledger import Ledger, Tools
from hccl_build.compile.toolkit import Toolkit


class CannBackend:
    def __init__(self, toolkit: Toolkit) -> None:
        self.links: dict[str, Path] = {}
        self._toolkit = toolkit
        self._includes = tuple(f"-I{folder}" for folder in (INCLUDE, *toolkit.include_dirs))

    def tools(self, ledger: Ledger, digests: Digests) -> Tools:
        programs = (self._toolkit.compiler, self._toolkit.linker)
        return Tools(self._toolkit.version, list(map(os.fsencode, programs)))

    def kernel_jobs(self, kernel: Kernel) -> list[Job]:
        recipe = kernel.recipe
        output = f"objects/{kernel.object_name}"
        promise = Promise(for_device=True, symbols=tuple(entry.symbol for entry in kernel.entries))
        if recipe.link is None:
            return [replace(self._compile(kernel, output, recipe.compile), promise=promise)]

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
            Job(output=output, inputs=inputs, command=link, kernel=kernel.name, promise=promise),
        ]

    def _compile(self, kernel: Kernel, output: str, flags: Command) -> Job:
        source, depfile = f"../sources/{kernel.source_name}", f"{output}.d"
        command = (
            str(self._toolkit.compiler),
            *kernel.architecture.cann_flags,
            *flags,
            f"--cce-aicore-arch={kernel.architecture.name}",
            *self._includes,
            *("-MD", "-MF", depfile, source, "-o", output),
        )
        return Job(
            output=output, inputs=(source,), command=command, depfile=depfile, kernel=kernel.name
        )
