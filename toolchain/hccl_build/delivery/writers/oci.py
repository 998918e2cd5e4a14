"""An OCI image layout, whose one layer is what `install.sh --docker` puts in a root filesystem."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from hccl_build.delivery.package import Package
from hccl_build.delivery.records import render
from hccl_build.delivery.writers.archive import Archiver
from hccl_build.delivery.writers.gzip_stream import gzipped
from hccl_build.delivery.writers.members import Member
from hccl_build.project import Project

MEDIA = "application/vnd.oci.image"
KEY = "org.opencontainers.image"
TAG = "latest"  # What tools look for when given none. The folder's name holds the version.


def write_oci(
    members: Iterable[Member], layout: Path, package: Package, project: Project, archiver: Archiver
) -> None:
    blobs = layout / "blobs/sha256"
    blobs.mkdir(parents=True)
    unpacked = hashlib.sha256()

    def tar() -> Iterator[bytes]:
        for piece in archiver.tar(members):
            unpacked.update(piece)
            yield piece

    layer = _add_blob(blobs, "layer.v1.tar+gzip", gzipped(tar(), archiver.threads))
    target = package.plan.target
    platform = {"architecture": target.arch.short_name, "os": "linux"}
    created, publisher = archiver.timestamp, package.publisher
    facts = {
        "title": package.full_name,
        "version": target.version,
        "authors": publisher.maintainer,
        "licenses": publisher.license,
        "url": publisher.url,
    }
    labels = {f"{KEY}.{key}": value for key, value in facts.items() if value}
    config = {
        **platform,
        "created": created,
        "config": {"Labels": labels},
        "rootfs": {"type": "layers", "diff_ids": [f"sha256:{unpacked.hexdigest()}"]},
        "history": [{"created": created, "created_by": "hccl-build package"}],
    }
    manifest = _document(
        "manifest", config=_add_blob(blobs, "config.v1+json", [_json(config)]), layers=[layer]
    )
    image = _add_blob(blobs, "manifest.v1+json", [manifest])
    image |= {"platform": platform, "annotations": {f"{KEY}.ref.name": TAG}}
    (layout / "index.json").write_bytes(_document("index", manifests=[image]))
    (layout / "oci-layout").write_bytes(_json({"imageLayoutVersion": "1.0.0"}))
    example = render(project, "Dockerfile", package=package, root=package.root)
    (layout / "Dockerfile").write_bytes(example)


def _add_blob(blobs: Path, kind: str, content: Iterable[bytes]) -> dict[str, object]:
    """Returns its descriptor."""
    unnamed, digest, size = blobs / "unnamed", hashlib.sha256(), 0
    with unnamed.open("wb") as file:
        for piece in content:
            digest.update(piece)
            size += file.write(piece)
    unnamed.rename(blobs / digest.hexdigest())
    return {"mediaType": f"{MEDIA}.{kind}", "digest": f"sha256:{digest.hexdigest()}", "size": size}


def _document(kind: str, **fields: object) -> bytes:
    return _json({"schemaVersion": 2, "mediaType": f"{MEDIA}.{kind}.v1+json", **fields})


def _json(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()
