"""A product and the blocks that it names, read from disk."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from hccl_build.diagnostics import Diagnostic, UserError, did_you_mean
from hccl_build.manifest.document import DocumentReader, Element
from hccl_build.manifest.vocabulary import BLOCK, PRODUCT, check_vocabulary


@dataclass(frozen=True, slots=True, kw_only=True)
class IncludedBlock:
    group: Element  # The product's <block_info>.
    reference: Element  # The <block> within it.
    root: Element | None  # That of the block's own file, if it could be read.


@dataclass(frozen=True, slots=True, kw_only=True)
class Manifest:
    root: Element  # A product, or a bare block.
    blocks: tuple[IncludedBlock, ...]
    diagnostics: tuple[Diagnostic, ...]


def load_manifest(path: Path, overlays: Sequence[Path] = ()) -> Manifest:
    """Reads `path` and its blocks. Raises only for a fault that leaves nothing to check.

    `overlays` are folders that act as one, the first winning: a product in any of them takes its
    blocks from all.
    """
    reader = DocumentReader()
    root = reader.read(path)
    diagnostics = list(check_vocabulary(root, [PRODUCT, BLOCK]))
    if root.tag not in (PRODUCT.tag, BLOCK.tag):
        raise UserError(*diagnostics)

    in_overlay = any(path.parent.samefile(folder) for folder in overlays)
    folders = [*(overlays if in_overlay else [path.parent]), path.parent / "../module/ascend"]
    blocks = []
    for group in root.find("block_info") if root.tag == PRODUCT.tag else ():
        for reference in group.find("block"):
            block = None
            try:
                if reference.attributes.get("name"):
                    block = reader.read(_find_block(reference, folders))
                    diagnostics += check_vocabulary(block, [BLOCK])
            except UserError as error:
                if reader.exhausted:
                    raise
                diagnostics += error.diagnostics
            blocks.append(IncludedBlock(group=group, reference=reference, root=block))
    return Manifest(root=root, blocks=tuple(blocks), diagnostics=tuple(diagnostics))


def without_included(manifests: Iterable[Manifest]) -> list[Manifest]:
    """Drops the bare blocks that one of the products includes, since they may inherit from it."""
    manifests = list(manifests)
    included = {b.root.location for manifest in manifests for b in manifest.blocks if b.root}
    return [manifest for manifest in manifests if manifest.root.location not in included]


def _find_block(reference: Element, folders: Sequence[Path]) -> Path:
    name = reference.attributes["name"]
    for folder in folders:
        if (path := folder / f"{name}.xml").is_file():
            return path
    present = [path.stem for folder in folders for path in folder.glob("*.xml")]
    places = " or ".join(map(str, folders))
    raise UserError(
        Diagnostic(
            code="missing-block",
            location=reference.location,
            message=f'there is no file for the block "{name}"',
            help=did_you_mean(name, present, otherwise=f"put {name}.xml in {places}"),
        )
    )
