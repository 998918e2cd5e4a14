"""The software bill of materials, in CycloneDX's JSON."""

import json
import uuid
from collections.abc import Iterable
from urllib.parse import quote

from hccl_build import __version__
from hccl_build.delivery.listing import ListedPath
from hccl_build.delivery.package import Package
from hccl_build.manifest.plan import Kind

SPEC_VERSION = "1.6"


def format_sbom(package: Package, listing: Iterable[ListedPath], timestamp: str) -> bytes:
    target, publisher = package.plan.target, package.publisher
    purl = f"pkg:generic/{quote(package.full_name)}@{quote(target.version)}?arch={target.arch}"
    product: dict[str, object] = {
        "bom-ref": purl,
        "type": "library",
        "name": package.full_name,
        "version": target.version,
        "purl": purl,
    }
    if publisher.maintainer:
        product["publisher"] = publisher.maintainer
    if publisher.license:
        product["licenses"] = [{"expression": publisher.license}]
    if publisher.url:
        product["externalReferences"] = [{"type": "website", "url": publisher.url}]

    wheels = [
        _library(f"pkg:pypi/{wheel.name}@{quote(wheel.version)}", wheel.name)
        | {"version": wheel.version}
        for wheel in package.wheels
    ]
    needed = [
        _library(f"pkg:generic/{quote(name)}", name)
        | {"properties": [{"name": "hccl-build:required-versions", "value": versions}]}
        for name, versions in {each.name: each.versions for each in package.requirements}.items()
    ]
    files = [
        {
            "bom-ref": f"file:{each.path}",
            "type": "file",
            "name": each.path,
            "hashes": [{"alg": "SHA-256", "content": each.content.sha256}],
        }
        for each in listing
        if each.kind is Kind.FILE
    ]
    tool = {"type": "application", "name": "hccl-build", "version": __version__}
    body = {
        "metadata": {"timestamp": timestamp, "tools": {"components": [tool]}, "component": product},
        "components": [*wheels, *needed, *files],
        "dependencies": [{"ref": purl, "dependsOn": [each["bom-ref"] for each in wheels + needed]}],
    }
    head = {
        "bomFormat": "CycloneDX",
        "specVersion": SPEC_VERSION,
        # From the content, so that it is reproducible.
        "serialNumber": uuid.uuid5(uuid.NAMESPACE_URL, json.dumps(body)).urn,
        "version": 1,
    }
    return json.dumps(head | body, indent=2).encode() + b"\n"


def _library(purl: str, name: str) -> dict[str, object]:
    return {"bom-ref": purl, "type": "library", "name": name, "purl": purl}
