"""Builds single files, in any folder and with no project.

What they all need, such as the model and the generated headers, is kept in a build folder inside
the cache. Each file is then built in a temporary folder, so that none waits for another.
"""

import atexit
import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from hccl_build.capacity import usable_jobs
from hccl_build.catalog.model import Soc
from hccl_build.compile.build import build_objects, model_workspace, run_jobs
from hccl_build.compile.cpu import LINE_TABLES, RUNTIME, CpuBackend
from hccl_build.compile.engine import JobResults
from hccl_build.compile.headers import project_root
from hccl_build.compile.job import Job
from hccl_build.compile.kernel_flags import device_macros
from hccl_build.compile.state import STATE
from hccl_build.diagnostics import Diagnostic, Location, UserError
from hccl_build.files import write_if_changed
from hccl_build.generate.operator_tiling import operator_tiling
from hccl_build.generate.sources import generate_sources
from hccl_build.memo import fingerprint
from hccl_build.project import Project, builtin_root
from hccl_build.workspace import DEFAULT_CACHE_MIB, Workspace, default_cache_dir


@dataclass(frozen=True, slots=True, kw_only=True)
class BuiltSource:
    """The files last as long as this process."""

    object: Path
    runtime: Path
    folder: Path  # Where the relative file names that they hold begin.
    messages: list[str]  # The compiler's warnings.


def build_source(
    source: Path,
    soc: Soc,
    *,
    defines: Mapping[str, object] | None = None,
    include_dirs: Sequence[Path] = (),
    auto_sync: bool = False,
    tiling: Sequence[Path] = (),
    instances: Sequence[str] = (),
) -> BuiltSource:
    """Exports each kernel that a plain name identifies, and `instances` such as `add<half>`."""
    options = (
        *device_macros(soc.architecture, auto_sync=auto_sync),
        *(f"-I{_existing(folder, 'folder')}" for folder in include_dirs),
    )
    path = _existing(source, "file")
    headers = [Path(_existing(header, "file")) for header in tiling]
    support, runtime = _model()
    backend = CpuBackend(support)
    jobs = backend.source_jobs(
        "kernel",
        path,
        options,
        [(name, _macro_value(value)) for name, value in (defines or {}).items()],
        instances=instances,
        flags=LINE_TABLES,
        headers_in=f"{support.backend_dir}/",
        tiling_structs=operator_tiling(headers, source) if headers else "",
    )
    jobs.append(backend.object_job(jobs[-1], "kernel.so"))
    # A new path each time: the dynamic loader takes a path that it has seen for the same library.
    kept = Path(mkdtemp(dir=_lasting_folder()), f"{source.stem}.o")
    with run_apart(support, backend, jobs) as (folder, results):
        shutil.move(folder / jobs[-1].output, kept)
    return BuiltSource(
        object=kept, runtime=runtime, folder=support.backend_dir, messages=results.messages
    )


def build_runtime() -> Path:
    """The model's library."""
    return _model()[1]


@contextmanager
def support_folder(settings: Workspace) -> Iterator[Workspace]:
    """The build folder that single files share. It is locked within the context."""
    folder = _shared_folder(settings) or _lasting_folder() / "build"
    with replace(settings, build_dir=folder) as workspace:
        workspace.lock()
        yield workspace


@contextmanager
def run_apart(
    support: Workspace, backend: CpuBackend, jobs: Sequence[Job]
) -> Iterator[tuple[Path, JobResults]]:
    """Yields the temporary folder that holds the jobs' outputs."""
    with TemporaryDirectory(prefix="hccl-build-") as scratch:
        workspace = replace(support, build_dir=Path(scratch))
        workspace.backend_dir.mkdir()
        shutil.copy(support.backend_dir / STATE, workspace.backend_dir)  # It knows the compiler.
        for name, text in (each for job in jobs for each in job.texts):
            write_if_changed(workspace.backend_dir / name, text)
        results = run_jobs(workspace, backend, jobs)
        if results.failures:
            from hccl_build.compile.failures import explain_in_full

            raise UserError(*(explain_in_full(failure, workspace) for failure in results.failures))
        yield workspace.backend_dir, results


def _existing(path: Path, kind: str) -> str:
    """Its absolute name."""
    if not (path.is_file() if kind == "file" else path.is_dir()):
        raise UserError(
            Diagnostic(
                code="missing-file",
                location=Location(path),
                message=f"there is no such {kind}",
                help=f"a relative path starts at {Path.cwd()}",
            )
        )
    return str(path.absolute())


@cache
def _model() -> tuple[Workspace, Path]:
    """A process loads one model, so it keeps a copy that no other build replaces."""
    size = os.environ.get("HCCL_BUILD_CACHE_SIZE", "").strip()
    settings = Workspace(
        project=Project(),
        build_dir=Path(),
        jobs=usable_jobs(),
        cache_dir=default_cache_dir(),
        cache_mib=int(size) if size.isdecimal() else DEFAULT_CACHE_MIB,
    )
    with support_folder(model_workspace(settings)) as support:
        generate_sources(support, (), prune=False)
        build_objects(support, (), with_runtime=True, with_host_headers=True)
        return support, Path(shutil.copy(support.backend_dir / RUNTIME, _lasting_folder()))


def _shared_folder(settings: Workspace) -> Path | None:
    """One for each user, installation, project and compiler, so that none undoes another's work."""
    if not settings.cache_dir:
        return None
    roots = [builtin_root(), project_root(settings.project)]
    name = fingerprint(os.geteuid(), roots, os.environb.get(b"CXX")).hex()[:16]
    folder = settings.cache_dir.absolute() / "builds-1" / name
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder if os.access(folder, os.W_OK) else None


@cache
def _lasting_folder() -> Path:
    folder, owner = mkdtemp(prefix="hccl-build-"), os.getpid()

    @atexit.register
    def remove() -> None:
        if os.getpid() == owner:  # A forked child leaves it to its parent.
            shutil.rmtree(folder, ignore_errors=True)

    return Path(folder)


def _macro_value(value: object) -> str:
    return str(int(value) if isinstance(value, bool) else value)
