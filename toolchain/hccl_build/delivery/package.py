"""Everything that goes into one package, whatever its format."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from hccl_build.delivery.inputs import Inputs
from hccl_build.delivery.payload import Payload
from hccl_build.manifest.plan import Kind, Plan, PlannedFile

FORMAT = 1  # Of the delivery tree and the .run file. install.sh checks it.
CPU_SUFFIX = "-cpu"
INFO_FILE = "package.info"
INSTALLER = "install.sh"
INSTALLER_PARTS = "installer"
UNINSTALLER = "uninstall.sh"


class Verified(StrEnum):
    """What ran on the CPU model, and passed."""

    OBJECTS = "objects"  # The very files that ship.
    SOURCES = "sources"  # CPU objects of the same sources.
    NO = "no"  # Nothing: --no-verify was given.


@dataclass(frozen=True, slots=True, kw_only=True)
class BuildRecord:
    """How the package's objects came to be. The mappings give SHA-256 digests by name."""

    compiler: str
    sources: Mapping[str, str]  # As the compiler saw them, whatever has been saved since.
    objects: Mapping[str, str]
    verified: Verified
    hosts: tuple[str, ...]  # The releases of the vendor's libraries that can load them.


@dataclass(frozen=True, slots=True, kw_only=True)
class Package:
    payload: Payload
    cpu_objects: bool = False
    socs: tuple[str, ...] = ()
    limits: tuple[str, ...] = ()
    inputs: Inputs = Inputs.CUSTOM
    built: frozenset[str] = frozenset()  # The names of the files that the build provided.
    displaced: tuple[str, ...] = ()  # Those of them that were supplied too.
    backend: str | None = None  # None if nothing is known of where its code was compiled.
    build: BuildRecord | None = None  # None if nothing was built.

    @property
    def plan(self) -> Plan:
        return self.payload.plan

    @property
    def name(self) -> str:
        name = self.plan.settings.func_name
        return name.removesuffix(CPU_SUFFIX) + CPU_SUFFIX if self.cpu_objects else name

    @property
    def full_name(self) -> str:
        settings = self.plan.settings
        chip = settings.chip_name.lower()
        chip = "A3" if chip == "ascend910_93" else chip.replace("ascend", "")
        return "-".join(filter(None, [settings.product_name, chip, self.name]))

    @property
    def file_stem(self) -> str:
        """As CANN names its packages."""
        settings, target = self.plan.settings, self.plan.target
        where = filter(None, ["linux", target.arch, settings.chip_plat, settings.deploy_type])
        return f"{self.full_name}_{target.version.lower()}_{'-'.join(where)}"

    @property
    def file_count(self) -> int:
        return sum(node.kind is Kind.FILE for node in self.payload.nodes) + len(self.plan.generated)

    @property
    def omitted(self) -> list[PlannedFile]:
        return [provision.file for provision in self.payload.absent]
