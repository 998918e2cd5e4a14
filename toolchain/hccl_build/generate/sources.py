"""Writes kernels' sources."""

from collections.abc import Iterable
from pathlib import Path

from hccl_build.catalog.model import Kernel
from hccl_build.diagnostics import Diagnostic, Location, UserError
from hccl_build.files import write_if_changed
from hccl_build.project import Project
from hccl_build.templates import Templates


def generate_sources(project: Project, kernels: Iterable[Kernel], folder: Path) -> None:
    templates = Templates(project)
    faults: dict[Location | None, Diagnostic] = {}  # Many kernels share a template's mistake.
    for kernel in kernels:
        try:
            source = templates.render(kernel.template, kernel.origin, kernel=kernel)
        except UserError as error:
            for fault in error.diagnostics:
                faults.setdefault(fault.location, fault)
        else:
            write_if_changed(folder / kernel.source_name, source)
    if faults:
        raise UserError(*faults.values())
