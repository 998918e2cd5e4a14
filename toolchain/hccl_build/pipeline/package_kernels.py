"""What a package says of its kernels: which chips load them, and whether they are CPU objects."""

import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from msgspec.structs import replace

from hccl_build.catalog.model import Catalog, Soc
from hccl_build.catalog.select import select_kernels
from hccl_build.delivery.elf import cpu_object_arch
from hccl_build.delivery.payload import Payload
from hccl_build.diagnostics import Diagnostic
from hccl_build.manifest.plan import Arch, Kind, Plan
from hccl_build.manifest.rules import finding
from hccl_build.workspace import Backend

# Where the chip in a package's name is not simply the start of what npu-smi shows.
NPU_PATTERNS = {"A3": "910", "910": "910([AB]|P.*)?", "910B": "910B[0-9].*"}


def for_soc(plan: Plan, catalog: Catalog, soc: str | None) -> Plan:
    """Without the kernels that only other chips load."""
    if soc is None:
        return plan
    wanted = {kernel.object_name for kernel in select_kernels(catalog, soc_name=soc)}
    others = {kernel.object_name for kernel in catalog.kernels} - wanted
    return replace(plan, files=tuple(f for f in plan.files if f.source_name not in others))


def find_cpu_objects(payload: Payload, *, skipping: Collection[str] = ()) -> dict[Path, Arch]:
    """Judged by their content, so that none can pass as device code."""
    files = [node for node in payload.nodes if node.kind is Kind.FILE]
    return {
        node.source: arch
        for node in files
        if node.file.source_name not in skipping and (arch := cpu_object_arch(node.source))
    }


def check_cpu_objects(
    objects: Mapping[Path, Arch], backend: Backend, wanted: Arch
) -> Iterator[Diagnostic]:
    """One finding stands for all, since they share a cause."""
    misfits = [path for path, arch in objects.items() if backend != Backend.CPU or arch != wanted]
    if not misfits:
        return
    first, arch = misfits[0], objects[misfits[0]]
    others = f" (as are {len(misfits) - 1} more)" if len(misfits) > 1 else ""
    if backend is Backend.CPU:
        message = f"{first} is a CPU object for {arch}{others}, not for {wanted}"
        remedy = f"give --arch {arch}, or build and package on an {wanted} machine"
        yield finding("wrong-arch", None, message, remedy)
    else:
        message = f"{first} is a CPU object{others}, which no NPU can load"
        remedy = f"supply objects that the {backend} backend built, or package with --backend cpu"
        yield finding("cpu-object", None, message, remedy)


def served_socs(catalog: Catalog, listed: Plan, payload: Payload) -> list[Soc]:
    """Those for which the payload holds every kernel that the whole manifest lists."""
    held = {node.file.source_name for node in payload.nodes}
    lacking = {file.source_name for file in listed.files} - held

    def socs_of(names: Collection[str]) -> dict[str, Soc]:
        kernels = [kernel for kernel in catalog.kernels if kernel.object_name in names]
        return {soc.name: soc for kernel in kernels for soc in kernel.socs}

    served, unserved = socs_of(held), socs_of(lacking)
    return [served[name] for name in sorted(served.keys() - unserved.keys())]


def npu_pattern(catalog: Catalog, socs: Collection[Soc], chip: str) -> str:
    """Matches what npu-smi calls these SoCs, or else the chip. It leaves out all after a "_"."""
    if not socs:
        return NPU_PATTERNS.get(chip.upper(), chip and f"{re.escape(chip.upper())}.*")
    served = {soc.name for soc in socs}
    names = {
        name.partition("_")[0].upper()
        for soc in catalog.socs
        if served & {soc.name, soc.variant_of}
        for name in (soc.name, *(alias for alias in soc.aliases if "_" not in alias))
        if name[0].isdigit()
    }
    return f"({'|'.join(sorted(names))})(_.*)?"


def kernel_limits(catalog: Catalog, payload: Payload) -> tuple[str, ...]:
    held = {node.file.source_name for node in payload.nodes}
    kernels = [kernel for kernel in catalog.kernels if kernel.object_name in held]
    return tuple(dict.fromkeys(limit for kernel in kernels for limit in kernel.limits))
