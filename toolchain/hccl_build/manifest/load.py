"""A product and the blocks that it names, read from disk."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec import Struct

from hccl_build.diagnostics import Diagnostic, UserError, did_you_mean
from hccl_build.manifest.document import DocumentReader, Element
from hccl_build.manifest.plan import Arch, ProductSettings
from hccl_build.manifest.rules import finding
from hccl_build.manifest.settings import read_settings
from hccl_build.manifest.vocabulary import BLOCK, PRODUCT, check_vocabulary

FIXED_ARCH = re.compile("|".join([*Arch, r"\$\(ARM\)"]))


class IncludedBlock(Struct, frozen=True):
    group: Element  # The product's <block_info>.
    reference: Element  # The <block> within it.
    root: Element | None  # That of the block's own file, if it could be read.


class Manifest(Struct, frozen=True):
    root: Element  # A product, or a bare block.
    settings: ProductSettings
    blocks: tuple[IncludedBlock, ...]
    diagnostics: tuple[Diagnostic, ...]

    @property
    def names_an_arch(self) -> bool:
        """If not, its plans for all architectures have the same faults."""
        roots = [self.root, *(block.root for block in self.blocks if block.root)]
        return any(root.mentions(FIXED_ARCH) for root in roots)


def load_manifest(path: Path, overlays: Sequence[Path] = ()) -> Manifest:
    """Reads `path` and its blocks. Raises only for a fault that leaves nothing to check.

    `overlays` are folders that act as one, the first winning: a product in any of them takes its
    blocks from all.
    """
    reader = DocumentReader()
    root = reader.read(path)
    shape = BLOCK if root.tag == BLOCK.tag else PRODUCT
    sections = {section.tag for section in PRODUCT.children}
    if root.tag != shape.tag and not any(child.tag in sections for child in root.children):
        raise UserError(*check_vocabulary(root, [PRODUCT, BLOCK]))
    diagnostics = list(check_vocabulary(root, [shape]))
    settings = read_settings(root, diagnostics)

    in_overlay = any(path.parent.samefile(folder) for folder in overlays)
    folders = [*(overlays if in_overlay else [path.parent]), path.parent / "../module/ascend"]
    blocks = []
    for group in root.find("block_info") if shape is PRODUCT else ():
        for reference in group.children:
            block = None
            try:
                if reference.attributes.get("name"):
                    block = reader.read(_find_block(reference, folders), reference.location.waived)
                    diagnostics += check_vocabulary(block, [BLOCK])
            except OSError as error:
                message = f"the block's file cannot be read: {error.strerror}"
                remedy = "check its name and its permissions"
                diagnostics.append(finding("missing-block", reference.location, message, remedy))
            except UserError as error:
                if reader.exhausted:
                    raise
                diagnostics += error.diagnostics
            blocks.append(IncludedBlock(group=group, reference=reference, root=block))
    return Manifest(root, settings, tuple(blocks), (*reader.faults, *diagnostics))


def without_included(manifests: Iterable[Manifest]) -> list[Manifest]:
    """Drops the bare blocks that one of the products includes, since they may inherit from it."""
    manifests = list(manifests)
    included = {_file(b.root) for manifest in manifests for b in manifest.blocks if b.root}
    distinct = {_file(manifest.root): manifest for manifest in manifests}
    return [manifest for file, manifest in distinct.items() if file not in included]


def _file(root: Element) -> Path:
    return root.location.file.resolve()


def _find_block(reference: Element, folders: Sequence[Path]) -> Path:
    name = reference.attributes["name"]
    for folder in folders:
        if (path := folder / f"{name}.xml").is_file():
            # Reports should name it without "..", unless a link gives that another meaning.
            short = Path(os.path.normpath(path))
            return short if short.resolve() == path.resolve() else path
    present = [path.stem for folder in folders for path in folder.glob("*.xml")]
    places = " or ".join(map(str, folders))
    message = f'there is no file for the block "{name}"'
    remedy = did_you_mean(name, present, otherwise=f"put {name}.xml in {places}")
    raise UserError(finding("missing-block", reference.location, message, remedy))
