"""Everything that goes into one package, whatever its format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from hccl_build.delivery.payload import Payload
from hccl_build.delivery.version_info import Requirement
from hccl_build.manifest.plan import Kind, Plan, PlannedFile

if TYPE_CHECKING:
    from hccl_build.delivery.wheels import Wheel

FORMAT = 1  # Of the delivery tree and the .run file. install.sh checks it.
CPU_SUFFIX = "-cpu"
INFO_FILE = "package.info"
INSTALLER = "install.sh"
INSTALLER_PARTS = "installer"
UNINSTALLER = "uninstall.sh"
DEFAULT_PREFIX = "/usr/local/Ascend"


class Inputs(StrEnum):
    """What it takes to make a package again."""

    BUILTIN = "builtin"  # No arguments.
    PROJECT = "project"  # Only --project.
    CUSTOM = "custom"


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
class Publisher:
    """What the one who releases a package decides. An empty text is unspecified."""

    prefix: str = ""  # Of the formats that have no installer.
    maintainer: str = ""
    license: str = ""
    url: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Package:
    payload: Payload
    publisher: Publisher = field(default_factory=Publisher)
    requirements: Sequence[Requirement] = ()
    shared_blocks: frozenset[str] = frozenset()  # Those that other products hold too.
    wheels: Sequence["Wheel"] = ()
    cpu_objects: bool = False
    socs: tuple[str, ...] = ()
    npu_pattern: str = ""  # Matches the names that npu-smi has for its chips, in upper case.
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
    def chip(self) -> str:
        return spell_chip(self.plan.settings.chip_name)

    @property
    def full_name(self) -> str:
        return "-".join(filter(None, [self.plan.settings.product_name, self.chip, self.name]))

    @property
    def prefix(self) -> PurePosixPath:
        """Relative to the root of a file system, as `root` is."""
        return PurePosixPath((self.publisher.prefix or DEFAULT_PREFIX).lstrip("/"))

    @property
    def root(self) -> PurePosixPath:
        return self.prefix / "cann"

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


def spell_chip(chip_name: str) -> str:
    """As CANN has it in a package's name."""
    chip = chip_name.lower().replace("ascend", "")
    return "A3" if chip in ("910_93", "a3") else chip
