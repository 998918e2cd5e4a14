"""From a project's `kernels/*.toml` to its catalog."""

from hccl_build.catalog.families import Families
from hccl_build.catalog.hardware import read_hardware
from hccl_build.catalog.model import Catalog, Kernel
from hccl_build.catalog.recipes import Recipes
from hccl_build.catalog.schema import FamilyTable
from hccl_build.catalog.tables import Tables
from hccl_build.project import Project, builtin_root
from hccl_build.toml_tables import Faults, TableError


def load_catalog(project: Project, *, with_kernels: bool = True) -> Catalog:
    faults = Faults()
    tables = Tables(project, faults)
    settings = tables.settings
    with faults.within(tables.files["catalog.toml"]):
        if not settings.block:
            raise TableError("bad-key", "no manifest block is named", 'add block = "NAME"')
    hardware = read_hardware(tables, faults)

    root = project.overlay or builtin_root()
    families = Families(hardware, Recipes(tables, faults), root, settings.block)
    kernels: dict[str, Kernel] = {}
    for family in tables.section("family", FamilyTable) if with_kernels else ():
        with faults.within(*family.place):
            for kernel in families.expand(family):
                _add(kernel, kernels)
    faults.raise_any()
    return Catalog(
        block=settings.block,
        products={backend: name.strip() for backend, name in settings.product.items()},
        hosts=settings.hosts,
        package=settings.package,
        dtypes=hardware.all_dtypes,
        socs=hardware.all_socs,
        misleading_aliases=hardware.misleading_aliases,
        kernels=tuple(kernels[name] for name in sorted(kernels)),
    )


def _add(kernel: Kernel, kernels: dict[str, Kernel]) -> None:
    first = kernels.setdefault(kernel.name, kernel)
    if first is not kernel:
        raise TableError(
            "duplicate-name",
            f'"{kernel.object_name}" is already built by family.{first.family} in {first.origin}',
            "put every axis in the name, or omit the object from one family",
        )
