"""What a user asks of `package`."""

from dataclasses import dataclass, field
from pathlib import Path

from hccl_build.delivery.formats import Format
from hccl_build.delivery.package import Inputs
from hccl_build.delivery.payload import Supplies
from hccl_build.manifest.plan import Arch
from hccl_build.project import Project


@dataclass(frozen=True, slots=True, kw_only=True)
class PackageRequest:
    """The defaults are those of the command with no arguments."""

    manifest: Path | None = None
    arch: Arch | None = None
    version: str | None = None
    supplies: Supplies = field(default_factory=Supplies)
    formats: tuple[Format, ...] = (Format.TREE, Format.RUN)
    output: Path | None = None

    def inputs(self, project: Project) -> Inputs:
        if self != PackageRequest(formats=self.formats, output=self.output):
            return Inputs.CUSTOM
        return Inputs.PROJECT if project.overlay else Inputs.BUILTIN
