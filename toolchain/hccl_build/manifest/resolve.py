"""From a manifest's elements to a plan: inheritance and variables. Touches no file."""

import posixpath
import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from msgspec.structs import replace

from hccl_build.diagnostics import Location, UserError
from hccl_build.manifest import values
from hccl_build.manifest.attributes import Attributes, inherit
from hccl_build.manifest.document import MAX_DEPTH, MAX_ENTRIES, Element, too_large
from hccl_build.manifest.load import IncludedBlock, Manifest
from hccl_build.manifest.macros import macros_of
from hccl_build.manifest.plan import (
    CopyType,
    GeneratedFile,
    Plan,
    PlannedEntry,
    PlannedFile,
    Target,
    parents,
)
from hccl_build.manifest.rules import finding, unwaived
from hccl_build.manifest.variables import expand, variables_of

OWNER_MAY_ENTER = 0o500
VERSIONED_WHEEL = re.compile(r"[^-]+-\d[^*$]*\.whl")
PLACING = frozenset({"value", "install_path", "rename"})


def resolve(manifest: Manifest, target: Target) -> Plan:
    resolver = _Resolver(manifest, target)
    resolver.add_document(manifest.root, Attributes())
    for block in manifest.blocks:
        resolver.add_block(block)
    return Plan(
        settings=manifest.settings,
        target=target,
        origin=manifest.root.location,
        blocks=dict(resolver.blocks),
        documents=tuple(location.file for _, location in resolver.blocks),
        directories=tuple(resolver.directories),
        files=tuple(resolver.files),
        generated=tuple(resolver.generated),
        diagnostics=tuple(dict.fromkeys(unwaived(resolver.faults))),
        complete=resolver.complete,
    )


class _Resolver:
    """Collects entries and faults. A faulty entry is kept if its place is known, to be checked."""

    def __init__(self, manifest: Manifest, target: Target) -> None:
        self.settings = manifest.settings
        self.variables = variables_of(target)
        self.blocks: list[tuple[str, Location]] = []
        self.directories: list[PlannedEntry] = []
        self.files: list[PlannedFile] = []
        self.generated: list[GeneratedFile] = []
        self.faults = list(manifest.diagnostics)
        self.entries = 0
        self.folders: set[str] = set()
        self.complete = bool(self.settings.share_info_name)

    def add_block(self, block: IncludedBlock) -> None:
        reference = self.inherit(block.reference, self.inherit(block.group, Attributes()))
        if block.root is None:
            self.complete = False
        else:
            self.add_document(block.root, reference)

    def add_document(self, root: Element, reference: Attributes) -> None:
        # A reference's dst_path is not a default, but a prefix to the block's own.
        inherited = replace(reference, written={**reference.written, "dst_path": ""})
        shared = self.inherit(root, inherited)
        self.blocks.append((shared.written.get("name", ""), root.location))
        for group in root.children:
            if group.tag == "dir_info":
                if not group.attributes.get("value"):
                    message = "this group has no value, so its module in the file list is NA"
                    self.report(group, "unnamed-group", message, 'add value="..."')
                for leaf, attributes in self.leaves(group, shared, reference):
                    self.add_directory(leaf, attributes)
            elif group.tag == "file_info":
                for leaf, attributes in self.leaves(group, shared, reference):
                    self.add_file(leaf, attributes)
            elif group.tag == "generate_info" and (own := self.leaf(group, shared, reference)):
                self.add_generated(group, own)

    def leaves(
        self, group: Element, inherited: Attributes, reference: Attributes
    ) -> Iterator[tuple[Element, Attributes]]:
        shared = inherit(group, inherited, self.variables, self.faults, is_group=True)
        for leaf in group.children:  # CANN lists them whatever their tags.
            if attributes := self.leaf(leaf, shared, reference):
                yield leaf, attributes

    def leaf(
        self, leaf: Element, inherited: Attributes, reference: Attributes
    ) -> Attributes | None:
        attributes = _within(reference, self.inherit(leaf, inherited))
        # Links are inherited, so the reader could not count them.
        self.entries += 1 + len(_links(attributes))
        if self.entries > MAX_ENTRIES:
            raise too_large(leaf.location, f"{MAX_ENTRIES:,} entries")
        for name in ("install_mod", "install_type"):
            if name not in attributes.written:
                remedy = f"set {name} here or on an element around it"
                self.report(leaf, "missing-attribute", f"<{leaf.tag}> has no {name}", remedy)

        placed = leaf.attributes.get("value") and not attributes.unresolved & PLACING
        if not placed or attributes.unresolved or reference.unresolved:
            self.complete = False
        return attributes if placed else None

    def add_directory(self, leaf: Element, attributes: Attributes) -> None:
        mode = attributes.install_mod
        if mode is not None and mode & OWNER_MAY_ENTER != OWNER_MAY_ENTER:
            message = f"mode {mode:03o} does not let the owner read and enter this directory"
            self.report(leaf, "bad-mode", message, "give it a mode such as 550 or 750")
        self.check_value(leaf, attributes)
        self.directories.append(
            PlannedEntry(**self.common(leaf, attributes, attributes.written["value"]))
        )

    def add_file(self, leaf: Element, attributes: Attributes) -> None:
        written, expanding = attributes.written, self.settings.expand_asterisk
        self.check_value(leaf, attributes, wildcards=expanding)
        if VERSIONED_WHEEL.fullmatch(leaf.attributes["value"]):  # Before variables are replaced.
            message = f'"{written["value"]}" contains a fixed version, which will become outdated'
            self.report(leaf, "fixed-version", message, 'use "*" or $(ASCEND_VER)')
        staged_folder = "install_path" if self.settings.copy_all else "dst_path"
        self.files.append(
            PlannedFile(
                **self.common(leaf, attributes, _install_path(attributes)),
                source_name=_name(attributes),
                copy_type=attributes.copy_type or CopyType.DELIVERY,
                staged_folder=written.get(staged_folder, ""),
                optional=bool(attributes.optional),
                entity=bool(attributes.entity),
                configurable=bool(attributes.configurable),
                wildcard=expanding and "*" in written["value"],
                subdir_mode=attributes.subdir_mod,
            )
        )

    def add_generated(self, element: Element, attributes: Attributes) -> None:
        self.check_value(element, attributes)
        is_header = attributes.written.get("generator") == "version_header"
        definitions: dict[str, str] = {}
        for key in element.children:
            try:
                text = expand(key.text, self.variables)
                values.check_listable(text, values.UNPRINTABLE)
                definitions |= macros_of(key.tag, text) if is_header else {key.tag: text}
            except values.BadValueError as error:
                self.faults.append(error.at(key.location))
        if "install_path" not in attributes.written:
            message = "a generated file without an install_path is not installed"
            self.report(element, "no-effect", message, "add install_path")
            return
        common = self.common(element, attributes, _install_path(attributes))
        self.generated.append(GeneratedFile(**common, is_header=is_header, definitions=definitions))

    def common(self, leaf: Element, attributes: Attributes, path: str) -> dict[str, Any]:
        """The fields that every kind of entry has."""
        path, *links = map(posixpath.normpath, [path, *_links(attributes)])
        for each in (path, *links):
            self.count_folders(each, leaf.location)
        return {
            "path": path,
            "mode": attributes.install_mod,
            "install_types": attributes.install_type or frozenset(),
            "links": tuple(links),
            "block": self.blocks[-1][0],
            "document": len(self.blocks) - 1,
            "origin": leaf.location,
            "written": attributes.written,
        }

    def count_folders(self, path: str, location: Location) -> None:
        """Each folder on the way is installed too, and checked, whether declared or not."""
        if path.count("/") >= MAX_DEPTH:
            message = f"this path has more than {MAX_DEPTH} parts"
            raise UserError(finding("manifest-too-large", location, message, "use fewer folders"))
        self.folders.update(takewhile(lambda folder: folder not in self.folders, parents(path)))
        if len(self.folders) > MAX_ENTRIES:
            raise too_large(location, f"{MAX_ENTRIES:,} directories")

    def check_value(
        self, leaf: Element, attributes: Attributes, *, wildcards: bool = False
    ) -> None:
        try:
            values.check_path(attributes.written["value"], wildcards=wildcards)
        except values.BadValueError as error:
            self.faults.append(error.at(leaf.location))

    def inherit(self, element: Element, outer: Attributes) -> Attributes:
        return inherit(element, outer, self.variables, self.faults)

    def report(self, element: Element, code: str, message: str, remedy: str) -> None:
        self.faults.append(finding(code, element.location, message, remedy))


def _within(reference: Attributes, attributes: Attributes) -> Attributes:
    """Adds what a block's reference gives to its entries besides defaults."""
    outer, written = reference.written, dict(attributes.written)
    if written["dst_path"].startswith(values.UNPREFIXED):
        written["dst_path"] = written["dst_path"].removeprefix(values.UNPREFIXED)
    else:
        written["dst_path"] = posixpath.join(outer.get("dst_path", ""), written["dst_path"])
    for name in ("feature", "chip"):
        if name in written:
            both = values.split_list(f"{outer.get(name, '')};{written[name]}")
            written[name] = ";".join(sorted(set(both)))
    return replace(attributes, written=written)


def _name(attributes: Attributes) -> str:
    return attributes.written["value"].rstrip("/").rpartition("/")[2]


def _install_path(attributes: Attributes) -> str:
    written = attributes.written
    return posixpath.join(
        written.get("install_path", ""), written.get("rename") or _name(attributes)
    )


def _links(attributes: Attributes) -> list[str]:
    return values.split_list(attributes.written.get("install_softlink", ""))
