"""What a user asks of `package`."""

from dataclasses import dataclass, field
from pathlib import Path

from hccl_build.cli.manifest_options import TargetRequest
from hccl_build.delivery.formats import Format
from hccl_build.delivery.inputs import Inputs
from hccl_build.delivery.supplies import Supplies
from hccl_build.project import Project


@dataclass(frozen=True, slots=True, kw_only=True)
class PackageRequest:
    """The defaults are those of the command with no arguments."""

    manifest: Path | None = None
    target: TargetRequest = field(default_factory=TargetRequest)
    supplies: Supplies = field(default_factory=Supplies)
    soc: str | None = None
    allow_missing: bool = False
    formats: tuple[Format, ...] = (Format.TREE, Format.RUN)
    output: Path | None = None

    def inputs(self, project: Project) -> Inputs:
        if self != PackageRequest(formats=self.formats, output=self.output):
            return Inputs.CUSTOM
        return Inputs.PROJECT if project.overlay else Inputs.BUILTIN
