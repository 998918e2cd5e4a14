"""The reference HCCL library, which shares its arithmetic and launch rules with the verifier."""

from hccl_build.compile.cpu import SHARED_LIBRARY, TOOLCHAIN, CpuBackend
from hccl_build.compile.job import Job
from hccl_build.compile.kernel_flags import light_optimisation
from hccl_build.generate.library import FOLDER, FORWARDER, LIBRARY, TABLES

_HOST_FLAGS = (
    "-pthread",
    "-fvisibility=hidden",
    f"-I{TOOLCHAIN}/hccl/include",
    f"-I{FOLDER}/include",
)
_EXPORTS = f"{TOOLCHAIN}/hccl/exports.map"


def library_jobs(backend: CpuBackend) -> list[Job]:
    flags = (*light_optimisation(backend.compiler), *_HOST_FLAGS)
    parts = [
        *backend.core_jobs(),
        backend.folders_job(["hccl"], flags, "*/*.cpp"),
        backend.unit_job(f"{FOLDER}/tables", f'#include "{TABLES}"\n', (f"-I{TOOLCHAIN}",)),
    ]
    objects = tuple(part.output for part in parts)
    library, forwarder = f"{FOLDER}/{LIBRARY}", f"{FOLDER}/{FORWARDER}"
    link = (*backend.compiler, *SHARED_LIBRARY, "-pthread", "-Wl,--hash-style=both")
    return [
        *parts,
        Job(
            output=library,
            inputs=(*objects, _EXPORTS),
            command=(
                *(*link, *objects, "-ldl", f"-Wl,-soname,{LIBRARY},--version-script,{_EXPORTS}"),
                *("-Wl,-z,nodelete", "-o", library),  # Its threads outlive a dlclose.
            ),
        ),
        # CommLib lists this name as a file, so unlike the other names it cannot be a link.
        Job(
            output=forwarder,
            inputs=(library,),
            command=(
                *(*link, "-nostdlib", "-Wl,--no-as-needed", library, "-lc"),
                *(f"-Wl,-soname,{FORWARDER},-rpath,$ORIGIN", "-o", forwarder),
            ),
        ),
    ]
