"""The output folder. Only what `package` wrote is replaced, once all new files are written."""

import fcntl
import json
import os
import re
import shutil
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from hccl_build.delivery.formats import dist_path
from hccl_build.delivery.package import FORMAT, INFO_FILE, INSTALLER, INSTALLER_PARTS
from hccl_build.delivery.supplies import from_disk
from hccl_build.delivery.writers.members import ENTRIES_FILE, PAYLOAD, sha256_of
from hccl_build.diagnostics import Diagnostic, Location, UserError

DRAFT_PREFIX = ".draft-"
DRAFT_FOLDER = re.compile(rf"{re.escape(DRAFT_PREFIX)}[a-z0-9_]{{8}}")
DRAFT, FORMER, SCRATCH = "draft", "former", "scratch"  # How the names in such a folder start.

SUMS_FILE = "SHA256SUMS"
SUMS_LINE = re.compile(r"([0-9a-f]{64})  ([^/].*)")
SBOM_SUFFIX = ".cdx.json"
SIGNATURE_FILE = f"{SUMS_FILE}.asc"
SIGNATURE_COMMENT = "Made by hccl-build package"

HEAD_BYTES = 2**18
DEB_CONTROL_OFFSET = 132
# By suffix: where the gzip stream to look in starts, if any, and what only our files say.
MARKS: dict[str, tuple[int | None, bytes]] = {
    ".run": (None, b": a self-extracting package, format "),
    ".gz": (0, f"/{INSTALLER_PARTS}/arguments.sh".encode()),
    ".deb": (DEB_CONTROL_OFFSET, b"provenance.json"),
    ".rpm": (None, b"provenance.json"),
    ".json": (None, b'"name": "hccl-build"'),
    ".asc": (None, SIGNATURE_COMMENT.encode()),
}


@contextmanager
def opened(folder: Path) -> Iterator[None]:
    """Keeps other commands out of the folder, and removes the drafts of any that was killed."""
    dist = dist_path(folder)
    if dist.is_symlink() or (dist.exists() and not dist.is_dir()):
        raise _foreign(dist, "this is a link or a file, where a folder is needed")
    folder.mkdir(parents=True, exist_ok=True)
    lock = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # NFS cannot lock a folder.
            fcntl.flock(lock, fcntl.LOCK_EX)
        for path in [*folder.glob(f"{DRAFT_PREFIX}*"), *dist.glob(f"{DRAFT_PREFIX}*")]:
            if _is_draft(path):
                shutil.rmtree(path)
        yield
    finally:
        os.close(lock)


@contextmanager
def scratch_in(folder: Path) -> Iterator[Path]:
    """A path for temporary files, which even a kill leaves only until the next `package`."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=DRAFT_PREFIX) as temporary:
        yield Path(temporary, SCRATCH)


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` if nothing fails."""
    with scratch_in(path.parent) as scratch:
        draft, former = scratch.with_name(DRAFT), scratch.with_name(FORMER)
        yield draft
        try:
            if draft.is_dir() and path.exists():
                path.rename(former)
            draft.replace(path)
        finally:
            if former.exists() and not path.exists():
                former.rename(path)


@contextmanager
def outdating(path: Path) -> Iterator[None]:
    """Removes the file if nothing fails, and it is ours."""
    yield
    if is_marked(path):
        path.unlink()


def read_tree_info(tree: Path) -> dict[str, str]:
    """The last value of each key in `package.info`; none if the tree is absent or empty.

    Anything else at that path is refused, so that it is never replaced or run.
    """
    if not tree.is_symlink():
        if not tree.exists() or (tree.is_dir() and not any(tree.iterdir())):
            return {}
        if all((tree / name).is_file() for name in (INSTALLER, INFO_FILE, ENTRIES_FILE)):
            info = dict(line.split("=", 1) for line in _lines(tree / INFO_FILE) if "=" in line)
            if info.get("format") == str(FORMAT):
                return info
    raise _foreign(tree, f"this is not a delivery tree that hccl-build wrote in format {FORMAT}")


def check_tree(tree: Path) -> bool:
    """Refuses anything in it that its list does not record. Returns whether nothing is missing."""
    if not (info := read_tree_info(tree)):
        return False
    rows = [row for line in _lines(tree / ENTRIES_FILE) if len(row := line.split("\t")) > 3]
    recorded = {f"{PAYLOAD}/{row[0]}": row[3] for row in rows}
    # The list also has the installer and package.info, as the copies that are installed.
    records = f"{PAYLOAD}/share/info/{info.get('share_info_name')}"
    copies = f"{records}/script/"
    recorded |= {
        path.removeprefix(copies): content
        for path, content in recorded.items()
        if path.startswith((copies + INSTALLER, copies + INSTALLER_PARTS))
    }
    recorded |= {str(PAYLOAD): "-", INFO_FILE: recorded.get(f"{records}/{INFO_FILE}", "")}
    unlisted = {ENTRIES_FILE}
    unlisted |= {f"{INSTALLER_PARTS}/{name}.in" for name in ("cann_uninstall", "set_env")}
    found = set()
    for name, path in _walk(tree):
        found.add(name)
        if name not in recorded and (name not in unlisted or not _is_plain(path)):
            raise _foreign(path, "hccl-build did not make this, and would have to remove it")
        if name in recorded and _content(path) != recorded[name]:
            raise _foreign(path, "this was changed after hccl-build made it")
    return found >= recorded.keys() | unlisted


def read_sums(dist: Path) -> dict[str, str]:
    """The digests in our `SHA256SUMS`, by name. It is ours if it lists an SBOM."""
    path = dist / SUMS_FILE
    if not os.path.lexists(path):
        return {}
    lines = [SUMS_LINE.fullmatch(line) for line in _lines(path)] if _is_plain(path) else []
    sums = {line[2]: line[1] for line in lines if line}
    if not all(lines) or not any(name.endswith(SBOM_SUFFIX) for name in sums):
        raise _foreign(path, "hccl-build did not write this list")
    return sums


def check_replaceable(path: Path, sums: dict[str, str]) -> None:
    """Of a file or an image layout in `dist/`."""
    if not os.path.lexists(path):
        return
    if path.suffix == ".oci" and path.is_dir() and not path.is_symlink():
        _check_layout(path, sums)
    elif not is_marked(path) and _content(path) != sums.get(path.name):
        raise _foreign(path, "hccl-build did not make this, and would have to replace it")


def is_marked(path: Path) -> bool:
    """Whether the file itself says that `package` made it."""
    if path.suffix not in MARKS or not _is_plain(path):
        return False
    gzip_offset, mark = MARKS[path.suffix]
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
    if gzip_offset is not None:
        try:
            head = zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(
                head[gzip_offset:], HEAD_BYTES
            )
        except zlib.error:
            return False
    return mark in head


def _check_layout(layout: Path, sums: dict[str, str]) -> None:
    ours = {"Dockerfile", "index.json", "oci-layout", "blobs", "blobs/sha256", *_our_blobs(layout)}
    for name, path in _walk(layout):
        if name not in ours or path.is_symlink():
            raise _foreign(path, "hccl-build did not make this, and would have to remove it")
        if (digest := sums.get(f"{layout.name}/{name}")) and digest != _content(path):
            raise _foreign(path, "this was changed after hccl-build made it")


def _our_blobs(layout: Path) -> Collection[str]:
    def blob(descriptor: dict[str, str]) -> str:
        return f"blobs/{descriptor['digest'].replace(':', '/')}"

    with suppress(OSError, ValueError, LookupError, TypeError):
        [image] = json.loads((layout / "index.json").read_bytes())["manifests"]
        manifest = json.loads((layout / blob(image)).read_bytes())
        if b'"hccl-build package"' in (layout / blob(manifest["config"])).read_bytes():
            return [blob(each) for each in (image, manifest["config"], *manifest["layers"])]
    raise _foreign(layout, "this is not an image that hccl-build wrote")


def _is_draft(path: Path) -> bool:
    if not DRAFT_FOLDER.fullmatch(path.name) or path.is_symlink() or not path.is_dir():
        return False
    return all(each.name.partition("-")[0] in (DRAFT, FORMER, SCRATCH) for each in path.iterdir())


def _walk(top: Path) -> Iterator[tuple[str, Path]]:
    for folder, folders, names in os.walk(top):
        inside = folder[len(str(top)) + 1 :]
        for name in sorted(folders + names):
            yield from_disk(f"{inside}/{name}" if inside else name), Path(folder, name)


def _content(path: Path) -> str:
    """As `entries.tsv` has it."""
    if path.is_symlink():
        return from_disk(str(path.readlink()))
    return sha256_of(path) if path.is_file() else "-" if path.is_dir() else ""


def _is_plain(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8", errors="replace").splitlines()


def _foreign(path: Path, message: str) -> UserError:
    remedy = "move it away, or choose another --output"
    return UserError(
        Diagnostic(code="foreign-output", location=Location(path), message=message, help=remedy)
    )
