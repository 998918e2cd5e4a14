"""Everything that goes into one package, whatever its format."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import PurePosixPath

from hccl_build.delivery.payload import Payload
from hccl_build.manifest.plan import Plan

FORMAT = 1  # Of the delivery tree and the .run file. install.sh checks it.
CPU_SUFFIX = "-cpu"
INFO_FILE = "package.info"


class Inputs(StrEnum):
    """What it takes to make a package again."""

    BUILTIN = "builtin"  # No arguments.
    PROJECT = "project"  # Only --project.
    CUSTOM = "custom"


@dataclass(frozen=True, slots=True, kw_only=True)
class Package:
    plan: Plan
    payload: Payload
    cpu_objects: bool = False
    socs: tuple[str, ...] = ()
    limits: tuple[str, ...] = ()
    inputs: Inputs = Inputs.CUSTOM

    @property
    def name(self) -> str:
        name = self.plan.name
        return name.removesuffix(CPU_SUFFIX) + CPU_SUFFIX if self.cpu_objects else name

    @property
    def file_stem(self) -> str:
        """As CANN names its packages."""
        plan = self.plan
        return f"{plan.product}-{self.name}_{plan.version.lower()}_linux-{plan.arch}"

    @property
    def installed_info(self) -> PurePosixPath:
        return PurePosixPath("share/info", self.name, INFO_FILE)
