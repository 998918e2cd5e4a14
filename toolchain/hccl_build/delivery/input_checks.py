"""Faults that show only when a plan is compared with its files."""

import filecmp
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path, PurePosixPath
from statistics import mode

from hccl_build.delivery.payload import Node, Payload, Provision
from hccl_build.delivery.supplies import Supplies, files_under
from hccl_build.diagnostics import Diagnostic, did_you_mean
from hccl_build.manifest import values
from hccl_build.manifest.plan import CopyType, Kind, Plan, PlannedFile
from hccl_build.manifest.rules import finding

PRIVATE_NAME = re.compile(r"\.git|\.env(\..+)?")


def check_inputs(payload: Payload, supplies: Supplies) -> Iterator[Diagnostic]:
    """Judges only the entries for which a folder was given."""
    yield from _unused_mappings(payload.plan, supplies)
    missing = list(_missing_files(payload, supplies))
    yield from missing
    if supplies.source_root and all(each.code == "missing-file" for each in missing):
        yield from _unused_root(payload, supplies)
    for node in payload.nodes:
        yield from _unfit(node)
        yield from _leaks(node, supplies)
    for node in [*payload.nodes, *payload.scripts]:
        yield from _unlistable(node)
    for name in payload.dropped:
        message = f'"{name}" is staged, but no entry lists it'
        yield finding("unlisted-file", payload.plan.origin, message, "list it, or stop staging it")
    if supplies.delivery_dir:
        yield from _ambiguous_sources(payload, supplies)


def unprovided(payload: Payload) -> Iterator[Diagnostic]:
    """The mandatory entries for which no folder was given."""
    for file in (each.file for each in payload.absent if each.place is None):
        if not file.optional:
            option = "--source-root" if file.copy_type is CopyType.SOURCE else "--delivery-dir"
            remedy = f"give {option}, or leave it out with --allow-missing"
            yield finding("missing-file", file.origin, f'nothing provides "{file.name}"', remedy)


def _unused_mappings(plan: Plan, supplies: Supplies) -> Iterator[Diagnostic]:
    folders = {file.source_folder for file in plan.files if file.copy_type is CopyType.SOURCE}
    for start in supplies.source_map:
        if not any(PurePosixPath(folder).is_relative_to(start) for folder in folders):
            message = f'no src_path in the manifest starts with "{start}"'
            remedy = did_you_mean(str(start), sorted(folders), otherwise="remove that --map-source")
            yield finding("unused-source-map", None, message, remedy)


def _unused_root(payload: Payload, supplies: Supplies) -> Iterator[Diagnostic]:
    lacking = [each.file for each in payload.absent if each.file.copy_type is CopyType.SOURCE]
    found = [node for node in payload.nodes if node.file.copy_type is CopyType.SOURCE]
    if lacking and not any(node.source == supplies.place_of(node.file) for node in found):
        message = f"--source-root {supplies.source_root} contains none of the source files"
        top = mode((file.source_folder or file.name).partition("/")[0] for file in lacking)
        remedy = f'give the folder that contains "{top}"'
        yield finding("unused-source-root", None, message, remedy)


def _missing_files(payload: Payload, supplies: Supplies) -> Iterator[Diagnostic]:
    @cache
    def folders_by_name(top: Path) -> Mapping[str, list[str]]:
        found = defaultdict(list)
        for path in files_under(top):
            found[path.name].append(str(path.parent.relative_to(top)))
        return found

    for each in payload.absent:
        file, place = each.file, each.place
        from_source = file.copy_type is CopyType.SOURCE and supplies.source_root
        if place is None or (file.optional and (file.wildcard or not from_source)):
            continue
        if file.wildcard:
            remedy = "fix the pattern, or make the entry optional"
            yield finding("unmatched-wildcard", file.origin, f"nothing matches {place}", remedy)
            continue
        top = from_source or supplies.staged or place.parent
        elsewhere = folders_by_name(top).get(place.name, [])
        if from_source and elsewhere:
            yield _stale(file, place, elsewhere, supplies)
        elif not file.optional:
            hint = f" (there is one in {top / elsewhere[0]})" if elsewhere else ""
            remedy = f"put it there{hint}, make it optional, or package with --allow-missing"
            if place.suffix == ".o" and not supplies.builds and not elsewhere:
                remedy = f"to build our kernels, add --with-kernels; or {remedy}"
            yield finding("missing-file", file.origin, f"{place} does not exist", remedy)


def _stale(
    file: PlannedFile, place: Path, folders: Sequence[str], supplies: Supplies
) -> Diagnostic:
    words = set(file.source_folder.split("/"))
    nearest = min(folders, key=lambda folder: len(words ^ set(folder.split("/"))))
    old, new = file.source_folder or ".", nearest
    # A checkout under another name, or given as the root itself, takes one mapping for all files.
    checkout, _, inside = old.partition("/")
    found = re.fullmatch(f"(?:([^/]+)/)?{re.escape(inside)}", nearest)
    if found and not supplies.source_map:  # A longer mapping would hide this one.
        old, new = checkout, found[1] or "."
    remedy = f'write src_path="{nearest}", or add --map-source {old}={new}'
    root = supplies.source_root and supplies.source_root.resolve()
    if root and root.name == checkout and not (root / checkout).exists():
        remedy = f"--source-root is the checkout itself; give its parent folder, {root.parent}"
    return finding(
        "misplaced-optional" if file.optional else "stale-src-path",
        file.origin,
        f'{place} does not exist, but "{nearest}" has a file of that name',
        remedy,
    )


def _unlistable(node: Node) -> Iterator[Diagnostic]:
    file = node.file
    try:
        if file.entity and node.path != file.path:  # Only our own list names what is in an entity.
            values.check_listable(node.path, values.UNPRINTABLE)
        else:
            values.check_listable(node.path)
            values.check_spaces(node.path.rpartition("/")[2])
        if node.kind is Kind.LINK:
            values.check_listable(node.target, values.UNPRINTABLE)
    except values.BadValueError as error:
        yield error.at(file.origin)


def _unfit(node: Node) -> Iterator[Diagnostic]:
    file = node.file
    if node.kind is Kind.LINK:
        reached = posixpath.normpath(posixpath.join(posixpath.dirname(node.path), node.target))
        if reached.partition("/")[0] in ("", ".."):
            message = f"the link {node.source} is absolute or points outside the prefix"
            yield finding(
                "unsafe-path", file.origin, message, "make it relative, or dereference it"
            )
    elif node.kind is Kind.FILE and node.source.exists() and not node.source.is_file():
        message = f"{node.source} is not a file, a directory or a link"
        yield finding("unsupported", file.origin, message, "remove it")
    elif node.kind is Kind.DIRECTORY and node.path == file.path:
        mode = file.subdir_mode or file.mode
        if mode and not mode & 0o100:
            message = (
                f'"{file.name}" is a directory, and mode {mode:03o} does not let anyone enter it'
            )
            remedy = "set subdir_mod; without it, the execute bit is added for all who may read it"
            yield finding("odd-mode", file.origin, message, remedy)
        if file.configurable:
            message = f'"{file.name}" is a directory, which cannot be configurable'
            yield finding("unsupported", file.origin, message, "list its files one by one")


def _leaks(node: Node, supplies: Supplies) -> Iterator[Diagnostic]:
    """Files that the user would not expect to ship."""
    file, is_root = node.file, node.path == node.file.path
    if not is_root and PRIVATE_NAME.fullmatch(node.source.name):
        message = f'{node.source} would ship as a part of "{file.name}", and may contain secrets'
        yield finding("private-file", file.origin, message, "remove it, or give it a <file> entry")
    # Only an entry itself can lie behind a linked folder: a tree is not followed out.
    is_supplied = not is_root or node.source == supplies.place_of(file)
    is_followed = node.kind is not Kind.LINK and (is_root or node.source.is_symlink())
    if is_followed and is_supplied and not supplies.holds(file, node.source):
        message = (
            f"{node.source} points outside the folder that was given, to {node.source.resolve()}"
        )
        yield finding("unsafe-path", file.origin, message, "put the file itself there")


def _ambiguous_sources(payload: Payload, supplies: Supplies) -> Iterator[Diagnostic]:
    def meant(provision: Provision) -> tuple[str, str]:
        return provision.file.source_folder, provision.file.written["value"]

    users: dict[Path, Provision] = {}
    for each in payload.provisions:
        file, place = each.file, each.place
        is_delivered = file.copy_type is CopyType.DELIVERY and place == supplies.place_of(file)
        if not (each.nodes and place and is_delivered):
            continue
        first = users.setdefault(place, each)
        if meant(first) != meant(each):
            message = f"{place} is also used for a different entry, at {first.file.origin}"
            yield finding(
                "ambiguous-source",
                file.origin,
                message,
                "put each file at its dst_path, and use --staged",
            )
        for rival in supplies.delivered.get(place.name, []):
            if rival.exists() and not (rival.samefile(place) or filecmp.cmp(rival, place, False)):
                # The one at the top wins, which is how the user decides.
                at_top = place.parent == supplies.delivery_dir
                message = f'both {place} and {rival} match "{file.source_name}", and they differ'
                remedy = f"remove one, or put the right one directly in {supplies.delivery_dir}"
                code = "ambiguous-source" if at_top else "ambiguous-file"
                yield finding(code, file.origin, message, remedy)
                break
