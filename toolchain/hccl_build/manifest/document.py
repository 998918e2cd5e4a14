"""One XML file as a tree of plain, immutable elements."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from lxml import etree

from hccl_build.diagnostics import Diagnostic, Location, UserError

MAX_BYTES = 16 * 2**20
MAX_ENTRIES = 100_000
MAX_ELEMENTS = 3 * MAX_ENTRIES  # Room for every entry to have a group of its own.

SCHEMA_HINT = "{http://www.w3.org/2001/XMLSchema-instance}"  # Attributes meant for editors.


@dataclass(frozen=True, slots=True, kw_only=True)
class Element:
    tag: str
    attributes: Mapping[str, str]
    text: str
    children: tuple["Element", ...]
    location: Location

    def find(self, tag: str) -> Iterator["Element"]:
        return (child for child in self.children if child.tag == tag)


@dataclass(slots=True)
class DocumentReader:
    """Reads the files of one manifest, which share the size limits."""

    bytes_left: int = MAX_BYTES
    entries_left: int = MAX_ENTRIES
    elements_left: int = MAX_ELEMENTS

    def read(self, path: Path) -> Element:
        with path.open("rb") as file:
            content = file.read(self.bytes_left + 1)
        self.bytes_left -= len(content)
        if self.bytes_left < 0:
            raise too_large(Location(path), f"{MAX_BYTES // 2**20} MiB")

        root = _parse(content, path)
        self.entries_left -= sum(1 for _ in root.iter("file", "path"))
        if self.entries_left < 0:
            raise too_large(Location(path), f"{MAX_ENTRIES:,} entries")
        self.elements_left -= sum(1 for _ in root.iter())
        if self.elements_left < 0:
            raise too_large(Location(path), f"{MAX_ELEMENTS:,} elements")
        return _freeze(root, path)

    @property
    def exhausted(self) -> bool:
        return min(self.bytes_left, self.entries_left, self.elements_left) < 0


def too_large(location: Location, limit: str) -> UserError:
    return UserError(
        Diagnostic(
            code="manifest-too-large",
            location=location,
            message=f"the manifest and its blocks hold more than {limit}",
            help="split the product into several packages",
        )
    )


def _parse(content: bytes, path: Path) -> etree._Element:
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        raise UserError(
            Diagnostic(
                code="malformed-xml",
                location=Location(path, error.lineno or 1),
                message=" ".join(error.msg.split()),
                help="mend the XML, and save it as UTF-8 or in the encoding that it declares",
            )
        ) from None
    if root.getroottree().docinfo.internalDTD is not None:
        raise UserError(
            Diagnostic(
                code="dtd-refused",
                location=_location(root, path),
                message="a <!DOCTYPE> stands before this element",
                help="remove it, and write out any entities that it defines",
            )
        )
    return root


def _freeze(node: etree._Element, path: Path) -> Element:
    return Element(
        tag=node.tag,
        attributes={
            str(name): str(value).strip()
            for name, value in node.items()
            if not str(name).startswith(SCHEMA_HINT)
        },
        text="".join([node.text or "", *(child.tail or "" for child in node)]).strip(),
        children=tuple(_freeze(child, path) for child in node),
        location=_location(node, path),
    )


def _location(node: etree._Element, path: Path) -> Location:
    return Location(path, cast(int, node.sourceline))  # lxml-stubs leaves it untyped.
