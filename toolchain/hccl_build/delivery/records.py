"""The files that packaging itself adds to what is installed."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from hccl_build import __version__
from hccl_build.delivery.file_list import format_file_list, format_record, list_for_cann
from hccl_build.delivery.package import (
    FORMAT,
    INFO_FILE,
    INSTALLER,
    INSTALLER_PARTS,
    UNINSTALLER,
    BuildRecord,
    Package,
    Verified,
)
from hccl_build.delivery.supplies import from_disk
from hccl_build.delivery.version_info import VERSION_FILE
from hccl_build.delivery.writers.members import sha256_of
from hccl_build.manifest.plan import GeneratedFile, Kind
from hccl_build.project import Project
from hccl_build.templates import Templates

READ, EXECUTE = 0o440, 0o550
INSTALLED_SCRIPTS = {INSTALLER: EXECUTE, UNINSTALLER: EXECUTE, f"{INSTALLER_PARTS}/*": READ}
PROVENANCE_FORMAT = 1


@dataclass(frozen=True, slots=True)
class RecordFile:
    name: str  # Under share/info/<name>/.
    mode: int
    content: Path | bytes


def render(project: Project, name: str, **context: object) -> bytes:
    """A text file of a package, from `templates/package/`."""
    return Templates(project).render(f"package/{name}.j2", format=FORMAT, **context).encode()


def list_records(package: Package, project: Project) -> Iterator[RecordFile]:
    payload = package.payload
    shipped = [each for each in payload.provisions if each.nodes or payload.is_ours(each.file)]
    rows = list_for_cann(package.plan, shipped)
    version = render(
        project, VERSION_FILE, target=package.plan.target, requirements=package.requirements
    )
    yield RecordFile(INFO_FILE, READ, render(project, INFO_FILE, package=package))
    yield RecordFile(VERSION_FILE, READ, version)
    yield RecordFile("provenance.json", READ, _format_provenance(package))
    yield RecordFile("RECORD", int(rows[-1].permission, 8), format_record(rows))
    yield RecordFile("script/filelist.csv", READ, format_file_list(rows))
    for pattern, mode in INSTALLED_SCRIPTS.items():
        for name, script in project.files("packaging", pattern).items():
            yield RecordFile(f"script/{name}", mode, script)


def generate(file: GeneratedFile, project: Project) -> bytes:
    if file.is_header:
        guard = re.sub(r"^(?=\d)|\W", "_", file.name.upper(), flags=re.ASCII)
        return render(project, "version_header.h", guard=guard, macros=file.definitions)
    # CANN ends it with no newline.
    return "\n".join(f"{key}={value}" for key, value in file.definitions.items()).encode()


def _format_provenance(package: Package) -> bytes:
    """What a package was made from. It names no folder of the machine that made it."""
    build = package.build
    supplied = [
        (node.path, node.source)
        for node in package.payload.nodes
        if node.kind is Kind.FILE and node.file.source_name not in package.built
    ]
    record = {
        "format": PROVENANCE_FORMAT,
        "tool": f"hccl-build {__version__}",
        "backend": package.backend,
        "compiler": build and build.compiler,
        "manifests": _digests((from_disk(path.name), path) for path in package.plan.documents),
        "sources": _listed(build.sources) if build else [],
        "supplied": _digests(supplied),
        "verification": build and _verification(build),
    }
    return json.dumps(record, indent=2).encode() + b"\n"


def _verification(build: BuildRecord) -> dict[str, object]:
    if build.verified is Verified.NO:
        return {"status": "skipped"}
    return {
        "status": "passed",
        "method": "the default checks of `hccl-build verify`, on the CPU model",
        "ran": build.verified,
        "objects": _listed(build.objects),
    }


def _listed(digests: Mapping[str, str]) -> list[dict[str, str]]:
    return [{"name": from_disk(name), "sha256": digest} for name, digest in digests.items()]


def _digests(files: Iterable[tuple[str, Path]]) -> list[dict[str, str]]:
    return [{"name": name, "sha256": sha256_of(path)} for name, path in files]
