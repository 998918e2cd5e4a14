"""Holds a package's objects to what the vendor's host libraries in it will load.

A host keeps the names of its objects and entries as plain strings, and makes no communicator at
all if one of them is missing.
"""

import mmap
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from hccl_build.catalog.model import Catalog, Kernel
from hccl_build.delivery.payload import Payload
from hccl_build.diagnostics import Diagnostic, Location
from hccl_build.manifest.plan import Kind, Plan
from hccl_build.manifest.rules import finding
from hccl_build.workspace import Backend, Workspace

OLD_OBJECT = "hccl_aiv_op_ascend910B.o"  # In which hcomm 8.5 and 9.0 keep all entries of the 910B.
NAMES_SHOWN = 3

_HOST_LIBRARY = re.compile(r"lib(hccl|hcomm)\w*\.so[.\d]*")
# Each pattern starts with plain text, for which a large file is searched many times faster.
_OBJECT = re.compile(rb"(hccl_aiv_\w+\.o)\0")
_SYNC_ENTRY = re.compile(rb"(hccl_aiv_sync(?!_op)\w*)\0")
# The type at the end tells an entry from a setting such as aiv_rank_size_limit.
_ENTRY = re.compile(rb"(aiv_(?<!\waiv_)\w+_(?:half|float|double|(?:u?int|\w*float|fp)\d\w*_t))\0")


@dataclass(frozen=True, slots=True)
class HostLibrary:
    path: Path
    origin: Location
    objects: frozenset[str]
    entries: frozenset[str]


def served_hosts(workspace: Workspace, kernels: Iterable[Kernel]) -> tuple[str, ...]:
    """The releases that the catalog names for the kernels' blocks. None loads a CPU object."""
    if workspace.backend is Backend.CPU:
        return ()
    hosts = workspace.catalog.hosts
    return tuple(sorted({host for kernel in kernels for host in hosts.get(kernel.block, ())}))


def check_hosts(
    catalog: Catalog, listed: Plan, payload: Payload, built: Collection[str]
) -> Iterator[Diagnostic]:
    """`listed` is the whole manifest, although `--soc` may leave some objects out of `payload`."""
    names = {file.source_name for file in listed.files}
    ours = {
        kernel.object_name: {entry.symbol for entry in kernel.entries}
        for kernel in catalog.kernels
        if kernel.object_name in names and kernel.name.startswith("hccl_")
    }
    if not ours:
        return
    files = {node.file.source_name: node for node in payload.nodes if node.kind is Kind.FILE}
    for name, node in files.items():
        if name in built or not _HOST_LIBRARY.fullmatch(name) or not node.source.is_file():
            continue
        objects, entries = (
            _strings(node.source, _OBJECT),
            _strings(node.source, _ENTRY, _SYNC_ENTRY),
        )
        host = HostLibrary(node.source, node.file.origin, objects, entries)
        if ours.keys() & built:
            yield from _check_built(host, ours)
        else:
            staged = {name: files[name].source for name in objects & files.keys()}
            yield from _check_staged(host, names, staged)


def _check_built(host: HostLibrary, symbols: Mapping[str, set[str]]) -> Iterator[Diagnostic]:
    """A supplied object cannot fill a gap: all share one flag area, and so one protocol."""
    if OLD_OBJECT in host.objects:
        yield finding(
            "unsupported-host",
            host.origin,
            f"{host.path} is from hcomm 8.5 or 9.0. It runs the vendor's {OLD_OBJECT}, whose "
            "flag protocol cannot be mixed with that of our superkernels",
            "use the libraries of hcomm 9.1 or later, or package only the vendor's objects",
        )
    elif missing := host.objects - symbols.keys():
        yield _lacking(host, "object", missing)
    elif missing := host.entries.difference(*(symbols[name] for name in host.objects or symbols)):
        yield _lacking(host, "entry", missing)


def _check_staged(
    host: HostLibrary, listed: set[str], objects: Mapping[str, Path]
) -> Iterator[Diagnostic]:
    """Staged objects may be anyone's, so only what they hold themselves can be judged."""
    if missing := host.objects - listed:
        yield _lacking(host, "object", missing)
    elif objects and objects.keys() == host.objects:  # An absent one is reported as such.
        contents = [path.read_bytes() for path in objects.values()]
        # A linker may store a name as the end of a longer one.
        missing = frozenset(
            entry for entry in host.entries if not any(f"{entry}\0".encode() in c for c in contents)
        )
        if missing:
            yield _lacking(host, "entry", missing)


def _lacking(host: HostLibrary, kind: str, names: Collection[str]) -> Diagnostic:
    shown = ", ".join(sorted(names)[:NAMES_SHOWN])
    more = f" and {len(names) - NAMES_SHOWN} more" if len(names) > NAMES_SHOWN else ""
    return finding(
        "missing-for-host",
        host.origin,
        f"{host.path} will load the {kind} {shown}{more}, which the package's kernels lack",
        "use the libraries and the manifest of one supported release, or add it to the catalog "
        "and the manifest",
    )


def _strings(library: Path, *patterns: re.Pattern[bytes]) -> frozenset[str]:
    if not library.stat().st_size:
        return frozenset()  # An empty file cannot be mapped.
    with library.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as content:
        return frozenset(name.decode() for pattern in patterns for name in pattern.findall(content))
