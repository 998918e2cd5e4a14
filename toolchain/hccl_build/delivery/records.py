"""The files that packaging itself adds to what is installed."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hccl_build.delivery.file_list import format_file_list, format_record, list_for_cann
from hccl_build.delivery.package import INFO_FILE, INSTALLER, INSTALLER_PARTS, UNINSTALLER, Package
from hccl_build.delivery.provenance import PROVENANCE_FILE, format_provenance
from hccl_build.delivery.templates import render
from hccl_build.manifest.plan import GeneratedFile
from hccl_build.project import Project

READ, EXECUTE = 0o440, 0o550
INSTALLED_SCRIPTS = {
    INSTALLER: EXECUTE,
    UNINSTALLER: EXECUTE,
    f"{INSTALLER_PARTS}/*.awk": READ,
    f"{INSTALLER_PARTS}/*.sh": READ,
    f"{INSTALLER_PARTS}/set_env.in": READ,
}


class Record(NamedTuple):
    name: str  # Under share/info/<name>/.
    mode: int
    content: Path | bytes


def list_records(package: Package, project: Project) -> Iterator[Record]:
    payload = package.payload
    shipped = [each for each in payload.provisions if each.nodes or payload.is_ours(each.file)]
    rows = list_for_cann(package.plan, shipped)
    yield Record(INFO_FILE, READ, render(project, INFO_FILE, package=package))
    yield Record("version.info", READ, render(project, "version.info", target=package.plan.target))
    yield Record(PROVENANCE_FILE, READ, format_provenance(package))
    yield Record("RECORD", int(rows[-1].permission, 8), format_record(rows))
    yield Record("script/filelist.csv", READ, format_file_list(rows))
    for pattern, mode in INSTALLED_SCRIPTS.items():
        for name, script in project.files("packaging", pattern).items():
            yield Record(f"script/{name}", mode, script)


def generate(file: GeneratedFile, project: Project) -> bytes:
    if file.is_header:
        guard = re.sub(r"^(?=\d)|\W", "_", file.name.upper(), flags=re.ASCII)
        return render(project, "version_header.h", guard=guard, macros=file.definitions)
    # CANN ends it with no newline.
    return "\n".join(f"{key}={value}" for key, value in file.definitions.items()).encode()
