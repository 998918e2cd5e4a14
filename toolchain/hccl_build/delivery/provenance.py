"""The record of what a package was made from. It names no folder of the machine that made it."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from hccl_build import __version__
from hccl_build.delivery.disk_names import from_disk
from hccl_build.delivery.package import Package
from hccl_build.manifest.plan import Kind
from hccl_build.project import Project

PROVENANCE_FILE = "provenance.json"
FORMAT = 1
SOURCE_FOLDERS = ("kernels", "templates")


def format_provenance(package: Package, project: Project) -> bytes:
    sources = [
        (from_disk(f"{folder}/{name}"), path)
        for folder in (SOURCE_FOLDERS if package.built else ())
        for name, path in project.files(folder, "**/*").items()
    ]
    supplied = [
        (node.path, node.source)
        for node in package.payload.nodes
        if node.kind is Kind.FILE and node.file.source_name not in package.built
    ]
    record = {
        "format": FORMAT,
        "tool": f"hccl-build {__version__}",
        "backend": package.backend,
        "compiler": package.compiler,
        "manifests": _digests((from_disk(path.name), path) for path in package.plan.documents),
        "sources": _digests(sources),
        "supplied": _digests(supplied),
    }
    return json.dumps(record, indent=2).encode() + b"\n"


def _digests(files: Iterable[tuple[str, Path]]) -> list[dict[str, str]]:
    return [{"name": name, "sha256": _sha256(path)} for name, path in files]


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
