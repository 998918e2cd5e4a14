"""The record of what a package was made from. It names no folder of the machine that made it."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from hccl_build import __version__
from hccl_build.delivery.disk_names import from_disk
from hccl_build.delivery.package import BuildRecord, Package, Verified
from hccl_build.manifest.plan import Kind

PROVENANCE_FILE = "provenance.json"
FORMAT = 1


def format_provenance(package: Package) -> bytes:
    build = package.build
    supplied = [
        (node.path, node.source)
        for node in package.payload.nodes
        if node.kind is Kind.FILE and node.file.source_name not in package.built
    ]
    record = {
        "format": FORMAT,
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
    return [{"name": name, "sha256": _sha256(path)} for name, path in files]


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
