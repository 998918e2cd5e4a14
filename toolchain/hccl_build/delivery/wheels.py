"""Python wheels, unpacked now so that the machine that installs them needs no pip."""

import errno
import filecmp
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Literal

import installer
from installer.destinations import SchemeDictionaryDestination
from installer.records import RecordEntry
from installer.scripts import Script
from installer.sources import WheelFile
from installer.utils import SCHEME_NAMES, Scheme, canonicalize_name, parse_wheel_filename

from hccl_build.delivery.payload import Node, Payload
from hccl_build.delivery.supplies import files_under, from_disk
from hccl_build.delivery.writers.members import sha256_of
from hccl_build.diagnostics import Diagnostic, Severity, UserError
from hccl_build.manifest import values
from hccl_build.manifest.document import MAX_ENTRIES
from hccl_build.manifest.plan import Kind
from hccl_build.manifest.rules import finding
from hccl_build.progress import Reporter

SITE_PACKAGES = "python/site-packages"
SUBFOLDERS = {"scripts": "bin", "headers": "include"}  # As `pip install --target` has them.
DISK_ERRORS = (errno.EDQUOT, errno.EIO, errno.ENOSPC)
MAX_UNPACKED_BYTES = 4 * 2**30


@dataclass(frozen=True, slots=True)
class Wheel:
    name: str
    version: str
    nodes: tuple[Node, ...]  # Its unpacked files.


class _Destination(SchemeDictionaryDestination):
    def write_script(
        self, name: str, module: str, attr: str, section: Literal["console", "gui"]
    ) -> RecordEntry:
        """`write_file` takes an interpreter with an argument, which the inherited method cannot."""
        name, text = Script(name, module, attr, section).generate("python", self.script_kind)
        return self.write_file(Scheme("scripts"), name, BytesIO(text), is_executable=True)


def unpack_wheels(payload: Payload, scratch: Path, reporter: Reporter) -> list[Wheel]:
    """One that cannot be unpacked is warned of, and still ships as the file that it is."""
    builds: dict[str, dict[str, Node]] = defaultdict(dict)
    for node in payload.wheel_archives:
        project = canonicalize_name(node.source.name.partition("-")[0])
        builds[project].setdefault(sha256_of(node.source), node)
    wheels = []
    for index, (archive, *others) in enumerate(each.values() for each in builds.values()):
        if others:
            reporter.warn(_not_unpacked(archive, "the package contains other builds of it"))
            continue
        try:
            wheels.append(_unpack(archive, scratch / str(index)))
        except Exception as error:  # A damaged wheel raises errors of any type.
            if isinstance(error, OSError) and error.errno in DISK_ERRORS:
                raise
            reporter.warn(_not_unpacked(archive, " ".join(str(error).split())))
    _check_clashes(wheels, payload.nodes)
    return wheels


def _not_unpacked(archive: Node, cause: str) -> Diagnostic:
    return Diagnostic(
        code="bad-wheel",
        severity=Severity.WARNING,
        location=archive.file.origin,
        message=f'"{archive.source.name}" is not unpacked, so Python will not find it: {cause}',
        help="supply exactly one valid wheel, or install it with pip afterwards",
    )


def _check_clashes(wheels: Iterable[Wheel], listed: Iterable[Node]) -> None:
    """Wheels may share a file with each other and the manifest, if it is equal."""
    holders = {node.path: node for node in listed}
    for node in (node for wheel in wheels for node in wheel.nodes):
        holder = holders.setdefault(node.path, node)
        if holder is not node and not filecmp.cmp(holder.source, node.source, shallow=False):
            message = f'"{node.file.name}" and "{holder.file.name}" both contain "{node.path}"'
            raise UserError(
                finding("duplicate-destination", node.file.origin, message, "remove one of them")
            )


def _unpack(archive: Node, folder: Path) -> Wheel:
    parsed = parse_wheel_filename(archive.source.name)
    with zipfile.ZipFile(archive.source) as zipped:
        members = zipped.infolist()
        if len(members) > MAX_ENTRIES or sum(m.file_size for m in members) > MAX_UNPACKED_BYTES:
            raise ValueError(f"it contains more than {MAX_ENTRIES:,} files or 4 GiB")
        if any(".dist-info/" in member.filename for member in members):
            schemes = {str(name): str(folder / SUBFOLDERS.get(name, "")) for name in SCHEME_NAMES}
            destination = _Destination(schemes, "/usr/bin/env python3", "posix")
            with warnings.catch_warnings(action="ignore"):  # Of bytecode, which is left out.
                installer.install(WheelFile(zipped), destination, {"INSTALLER": b"hccl-build\n"})
        else:
            zipped.extractall(folder)  # A plain archive of modules, which Python can import too.
    nodes = [
        Node(Kind.FILE, f"{SITE_PACKAGES}/{from_disk(str(p.relative_to(folder)))}", p, archive.file)
        for p in files_under(folder)
    ]
    for node in nodes:
        values.check_listable(node.path, values.UNPRINTABLE)
    return Wheel(canonicalize_name(parsed.distribution), parsed.version, tuple(nodes))
