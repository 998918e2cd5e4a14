"""Builds host code and kernels into a program that runs on the CPU model."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

from hccl_build.build_folder import BuildFolder
from hccl_build.catalog.model import Kernel, Soc
from hccl_build.compile.build import build_objects
from hccl_build.compile.cpu import LINE_TABLES, CpuBackend
from hccl_build.compile.job import Command, Job
from hccl_build.compile.kernel_flags import device_macros
from hccl_build.compile.standalone import run_apart, support_folder
from hccl_build.files import replace_file
from hccl_build.generate.library import FOLDER, LIBRARY, launched_kernels
from hccl_build.generate.sources import generate_sources
from hccl_build.workspace import Workspace

_GROUP = "libraries"
# What a program for the device links. Here, one library stands in for them all.
_STOOD_IN_FOR = {"acl", "acl_rt", "ascendcl", "hccl", "hcomm", "runtime"}


@dataclass(frozen=True, slots=True, kw_only=True)
class ProgramRequest:
    sources: Sequence[Path]
    output: Path
    soc: Soc
    include_dirs: Sequence[Path] = ()
    defines: Sequence[tuple[str, str]] = ()
    library_dirs: Sequence[Path] = ()
    libraries: Sequence[str] = ()
    auto_sync: bool = True
    debug: bool = False

    @property
    def libraries_dir(self) -> Path:
        """The dynamic loader reads `:` and `$` in a path as syntax."""
        return self.output.with_name(re.sub("[:$]", "_", self.output.name) + ".libs")


def build_program(settings: Workspace, request: ProgramRequest) -> list[str]:
    """Writes the program, and beside it a folder with all that it loads. Returns the warnings."""
    with support_folder(settings) as support:
        _build_library(support, ())
    backend = CpuBackend(support)
    jobs = _jobs(backend, support, request)
    with run_apart(support, backend, jobs) as (folder, results):
        program = folder / jobs[-1].output
        may_communicate = _own_libraries(request) or _calls_hccl(program)
        kernels = launched_kernels(support.catalog, request.soc) if may_communicate else []
        with support:
            support.lock()
            _copy_libraries(_build_library(support, kernels), request.libraries_dir)
        replace_file(request.output, program.read_bytes(), 0o777)
    return results.messages


def _build_library(support: Workspace, kernels: Sequence[Kernel]) -> list[Path]:
    generate_sources(support, kernels, prune=False)
    with support.reporter.progress("runtime") as progress:
        build_objects(support, kernels, with_library=True, progress=progress)
    objects = (support.objects_dir / kernel.object_name for kernel in kernels)
    return [support.backend_dir / FOLDER / LIBRARY, *objects]


def _jobs(backend: CpuBackend, support: Workspace, request: ProgramRequest) -> list[Job]:
    options = (
        *device_macros(request.soc.architecture, auto_sync=request.auto_sync),
        "-DCPU_MODEL_HOST_CODE",
        *(f"-I{folder.absolute()}" for folder in request.include_dirs),
    )
    flags = ("-pthread", *(("-O0", "-g") if request.debug else LINE_TABLES))
    chains = [
        backend.source_jobs(
            f"source{number}",
            str(source.absolute()),
            options,
            request.defines,
            is_program=True,
            flags=flags,
            headers_in=f"{support.backend_dir}/",
        )
        for number, source in enumerate(request.sources)
    ]
    soc = f'extern "C" const char hccl_cpu_program_soc[] = {json.dumps(request.soc.name)};\n'
    chains.append([backend.unit_job("soc", soc, ())])
    objects = tuple(chain[-1].output for chain in chains)
    link = (
        *(*backend.compiler, "-pthread", *objects, *_library_options(request)),
        *("-Wl,--no-as-needed,-z,noexecstack", str(support.backend_dir / FOLDER / LIBRARY)),
        *("-o", "program"),
    )
    linking = Job(output="program", inputs=objects, command=link, is_cached=False)
    return [*(job for chain in chains for job in chain), linking]


def _library_options(request: ProgramRequest) -> Command:
    """The program runs if it is moved, with its folder or without."""
    folders = [folder.absolute() for folder in request.library_dirs]
    own = request.libraries_dir
    paths = [f"$ORIGIN/{own.name}", *map(str, [own.absolute(), *folders])]
    return (
        *(f"-L{folder}" for folder in folders),
        *(f"-l{name}" for name in _own_libraries(request)),
        # This older kind of path wins over LD_LIBRARY_PATH, which may lead to a real CANN.
        "-Wl,--disable-new-dtags",
        *("-Xlinker", "-rpath=" + ":".join(path for path in paths if ":" not in path)),
    )


def _own_libraries(request: ProgramRequest) -> list[str]:
    return [name for name in request.libraries if name not in _STOOD_IN_FOR]


def _calls_hccl(program: Path) -> bool:
    with program.open("rb") as stream:
        table = ELFFile(stream).get_section_by_name(".dynsym")
        symbols = table.iter_symbols() if isinstance(table, SymbolTableSection) else ()
        return any(symbol.name.startswith("Hccl") for symbol in symbols)


def _copy_libraries(files: Iterable[Path], target: Path) -> None:
    by_name = {file.name: file for file in files}
    folder = BuildFolder(target)
    folder.claim(dict.fromkeys(by_name, _GROUP))
    for name, file in by_name.items():
        replace_file(target / name, file.read_bytes(), 0o777)
    folder.prune({_GROUP: by_name})
