"""Shared libraries that would not load where they are installed."""

import posixpath
from collections.abc import Iterator

from hccl_build.delivery.elf import read_binary
from hccl_build.delivery.payload import Payload
from hccl_build.delivery.supplies import Supplies, files_under
from hccl_build.diagnostics import Diagnostic
from hccl_build.manifest.file_lints import SHARED_LIBRARY
from hccl_build.manifest.plan import Arch, Kind
from hccl_build.manifest.rules import finding


def check_libraries(payload: Payload, supplies: Supplies) -> Iterator[Diagnostic]:
    if not supplies.given:  # What the build makes needs no check.
        return
    arch = payload.plan.target.arch
    unshipped = _unshipped_names(payload, supplies)
    for node in payload.nodes:
        named_so = node.kind is Kind.FILE and SHARED_LIBRARY.search(node.path)
        if not (named_so and node.source.is_file() and (library := read_binary(node.source))):
            continue
        origin = node.file.origin
        if library.machine != arch and _is_for_host(node.path, arch):
            message = f"{node.source} is for {library.machine}, but the package is for {arch}"
            yield finding("wrong-arch", origin, message, "supply the right build, or change --arch")
        for name in library.needed:
            if name in unshipped:
                message = f'"{node.path}" needs this product\'s "{name}", which is not shipped'
                remedy = "list and supply it, or waive this if another package provides it"
                yield finding("missing-library", origin, message, remedy)


def _unshipped_names(payload: Payload, supplies: Supplies) -> set[str]:
    """A library is the product's if its manifest lists it or its inputs hold it."""
    top = None if supplies.installed else supplies.staged or supplies.delivery_dir
    own = {path.name for path in files_under(top)} if top else set()
    shipped = {node.path for node in payload.nodes}
    for provision in payload.provisions:
        file = provision.file
        if provision.nodes or provision.place is None:
            shipped.update([file.path, *file.links])
        else:
            own.update(map(posixpath.basename, [file.path, *file.links]))
    return own - set(map(posixpath.basename, shipped))


def _is_for_host(path: str, arch: Arch) -> bool:
    folders = set(path.split("/")[:-1])
    return "lib64" in folders and folders.isdisjoint({"device", *(set(Arch) - {arch})})
