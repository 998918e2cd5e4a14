"""From a manifest's elements to a plan: inheritance and variables. Touches no file."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import TypeVar

from hccl_build.diagnostics import Diagnostic
from hccl_build.manifest import values
from hccl_build.manifest.attributes import PARSERS, TOP, Attributes
from hccl_build.manifest.conflicts import find_conflicts
from hccl_build.manifest.document import MAX_ENTRIES, Element, too_large
from hccl_build.manifest.load import IncludedBlock, Manifest
from hccl_build.manifest.plan import Arch, Plan, PlannedDirectory, PlannedFile

Value = TypeVar("Value")

DEFAULT_PRODUCT = "cann"
OWNER_MAY_ENTER = 0o500


def resolve(manifest: Manifest, *, arch: Arch, version: str) -> Plan:
    """The plan for one architecture, with every fault of the manifest in its diagnostics."""
    resolver = _Resolver(
        variables={
            "TARGET_ENV": f"{arch}-linux",
            "ARCH": arch,
            "OS_NAME": "linux",
            "OS_VER": "",
            "ASCEND_VER": version,
        }
    )
    product, name = resolver.names(manifest.root)
    resolver.add_document(manifest.root, Attributes(), staged_prefix=TOP)
    for block in manifest.blocks:
        resolver.add_block(block)

    conflicts = find_conflicts(resolver.directories, resolver.files)
    return Plan(
        product=product,
        name=name,
        version=version,
        arch=arch,
        blocks=tuple(resolver.blocks),
        directories=tuple(resolver.directories),
        files=tuple(resolver.files),
        diagnostics=tuple(dict.fromkeys([*manifest.diagnostics, *resolver.faults, *conflicts])),
        complete=resolver.complete,
    )


@dataclass(slots=True, kw_only=True)
class _Resolver:
    """Collects entries and faults. A faulty entry is kept if its place is known, to be checked."""

    variables: Mapping[str, str]
    blocks: list[str] = field(default_factory=list)
    directories: list[PlannedDirectory] = field(default_factory=list)
    files: list[PlannedFile] = field(default_factory=list)
    faults: list[Diagnostic] = field(default_factory=list)
    entries: int = 0
    complete: bool = True

    def names(self, root: Element) -> tuple[str, str]:
        """The product line and the package within it, such as "cann" and "hcomm"."""
        settings = {
            setting.tag: setting for info in root.find("package_info") for setting in info.children
        }
        product, name = None, None
        if suffix := settings.get("suffix"):
            self.parse(suffix, suffix.text, values.parse_suffix)
        if setting := settings.get("product_name"):
            product = self.parse(setting, setting.text, values.parse_name_part)
        if setting := settings.get("func_name"):
            name = self.parse(setting, setting.text, values.parse_name_part)
        elif own_name := root.attributes.get("name"):
            name = self.parse(root, own_name.lower(), values.parse_name_part)
        return product or DEFAULT_PRODUCT, name or ""

    def add_block(self, block: IncludedBlock) -> None:
        outer = self.inherit(block.reference, self.inherit(block.group, Attributes()))
        if block.root is None:
            self.complete = False
            return
        # From outside a block, dst_path is not a default but a prefix to the block's own.
        inherited = replace(outer, dst_path=TOP)
        self.add_document(block.root, inherited, staged_prefix=outer.dst_path)

    def add_document(
        self, root: Element, inherited: Attributes, *, staged_prefix: PurePosixPath
    ) -> None:
        block = root.attributes.get("name", "")
        self.blocks.append(block)
        shared = self.inherit(root, inherited)
        for leaf, path, attributes in self.leaves(root, shared, "dir_info", "path"):
            self.check_directory_mode(leaf, attributes)
            self.directories.append(
                PlannedDirectory(
                    path=path,
                    mode=attributes.install_mod or 0,
                    install_types=attributes.install_type or frozenset(),
                    links=attributes.install_softlink,
                    block=block,
                    origin=leaf.location,
                )
            )
        for leaf, path, attributes in self.leaves(root, shared, "file_info", "file"):
            if "install_path" in attributes.faulty:
                self.complete = False
                continue
            self.files.append(
                PlannedFile(
                    path=attributes.install_path / path.name,
                    mode=attributes.install_mod or 0,
                    install_types=attributes.install_type or frozenset(),
                    links=attributes.install_softlink,
                    block=block,
                    origin=leaf.location,
                    copy_type=attributes.copy_type,
                    source_folder=attributes.src_path,
                    staged_folder=staged_prefix / attributes.dst_path,
                    optional=attributes.optional,
                )
            )

    def leaves(
        self, root: Element, inherited: Attributes, group_tag: str, leaf_tag: str
    ) -> Iterator[tuple[Element, PurePosixPath, Attributes]]:
        for group in root.find(group_tag):
            shared = self.inherit(group, inherited)
            for leaf in group.find(leaf_tag):
                attributes = self.inherit(leaf, shared)
                # Links are inherited, so the reader could not count them.
                self.entries += 1 + len(attributes.install_softlink)
                if self.entries > MAX_ENTRIES:
                    raise too_large(leaf.location, f"{MAX_ENTRIES:,} entries")
                self.check_required(leaf, attributes)
                value = leaf.attributes.get("value")
                if value and (path := self.parse(leaf, value, values.parse_path)):
                    yield leaf, path, attributes
                else:
                    self.complete = False

    def inherit(self, element: Element, inherited: Attributes) -> Attributes:
        written = {
            name: self.parse(element, text, PARSERS[name])
            for name, text in element.attributes.items()
            if name in PARSERS
        }
        if not written:
            return inherited
        sound = {name: value for name, value in written.items() if value is not None}
        return replace(inherited, **sound, faulty=inherited.faulty.union(written).difference(sound))

    def parse(self, element: Element, text: str, parser: Callable[[str], Value]) -> Value | None:
        try:
            return parser(values.expand(text, self.variables))
        except values.BadValueError as error:
            self.report(element, error.code, str(error), error.help)
            return None

    def check_required(self, leaf: Element, attributes: Attributes) -> None:
        required = {"install_mod": attributes.install_mod, "install_type": attributes.install_type}
        for name, value in required.items():
            if value is None and name not in attributes.faulty:
                remedy = f"set {name} here or on an element around it"
                self.report(leaf, "missing-attribute", f"<{leaf.tag}> has no {name}", remedy)

    def check_directory_mode(self, leaf: Element, attributes: Attributes) -> None:
        mode = attributes.install_mod
        if mode is None or "install_mod" in attributes.faulty:
            return
        if mode & OWNER_MAY_ENTER != OWNER_MAY_ENTER:
            message = f"mode {mode:03o} would keep this directory's owner out of it"
            self.report(leaf, "bad-mode", message, "give it a mode such as 550 or 750")

    def report(self, element: Element, code: str, message: str, remedy: str) -> None:
        self.faults.append(
            Diagnostic(code=code, location=element.location, message=message, help=remedy)
        )
