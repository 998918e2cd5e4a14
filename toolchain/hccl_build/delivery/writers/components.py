"""A package split as distributions split theirs: what programs need, and what builds need."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from hccl_build.delivery.listing import Row
from hccl_build.delivery.package import Package
from hccl_build.delivery.writers.members import File, Member
from hccl_build.delivery.writers.system_tree import ROOT, system_members
from hccl_build.diagnostics import UserError
from hccl_build.manifest.plan import InstallType
from hccl_build.manifest.rules import finding

PRERELEASE = re.compile(r"-(?=[a-z])|\.(?=alpha|beta|rc)")


class Component(NamedTuple):
    name: str
    version: str
    members: Sequence[Member]
    configurable: Sequence[PurePosixPath]  # Files whose edits the package manager keeps.
    runtime: str | None  # Of a development package, the name of the one that it adds to.


def split(package: Package, rows: Sequence[Row], development_suffix: str) -> list[Component]:
    """There is no development package if `devel` adds nothing to `run`."""
    plan = package.plan
    name, version = package.full_name.lower().replace("_", "-"), native_version(plan.target.version)
    editable = {ROOT / node.path for node in package.payload.nodes if node.file.configurable}

    def component(own_name: str, members: Sequence[Member], runtime: str | None) -> Component:
        files = [each.path for each in members if isinstance(each, File) and each.path in editable]
        return Component(own_name, version, members, files, runtime)

    run = system_members(rows, plan.settings, InstallType.RUN)
    devel = system_members(rows, plan.settings, InstallType.DEVEL, without=[InstallType.RUN])
    both = [component(name, run, None), component(name + development_suffix, devel, name)]
    return [each for each in both if each.members]


def native_version(version: str) -> str:
    """Spelled so that dpkg and rpm accept it, and put a pre-release before its release."""
    if not version[0].isdigit():
        message = f'the version "{version}" does not start with a digit, as deb and rpm need'
        raise UserError(finding("bad-version", None, message, "give another --package-version"))
    return ".".join(re.findall("[a-z0-9+~]+", PRERELEASE.sub("~", version.lower())))
