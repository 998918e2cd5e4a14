"""One XML file as a tree of plain, immutable elements."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import cast

from lxml import etree
from msgspec import Struct

from hccl_build.diagnostics import Diagnostic, Location, UserError
from hccl_build.manifest.rules import finding
from hccl_build.manifest.values import BadValueError
from hccl_build.manifest.waivers import is_waiver, waived_code

MAX_BYTES = 16 * 2**20
MAX_ENTRIES = 100_000
MAX_DEPTH = 64  # Of an installed path.
MAX_ELEMENTS = 3 * MAX_ENTRIES  # Room for every entry to have a group of its own.

LAST_EXACT_LINE = 65_534  # Beyond it, libxml2 gives the line where the text after a tag ends.
SCHEMA_HINT = "{http://www.w3.org/2001/XMLSchema-instance}"  # Attributes meant for editors.


class Element(Struct, frozen=True):
    tag: str
    attributes: Mapping[str, str]
    text: str
    children: tuple["Element", ...]
    location: Location

    def find(self, tag: str) -> Iterator["Element"]:
        return (child for child in self.children if child.tag == tag)

    def mentions(self, word: re.Pattern[str]) -> bool:
        """Whether an attribute holds it, here or further in."""
        here = word.search(" ".join(self.attributes.values()))
        return bool(here) or any(child.mentions(word) for child in self.children)


class DocumentReader:
    """Reads the files of one manifest, which share the size limits."""

    def __init__(self) -> None:
        self.bytes_left = MAX_BYTES
        self.entries_left = MAX_ENTRIES
        self.elements_left = MAX_ELEMENTS
        self.faults: list[Diagnostic] = []

    def read(self, path: Path, waived: frozenset[str] = frozenset()) -> Element:
        with path.open("rb") as file:
            content = file.read(self.bytes_left + 1)
        self.bytes_left -= len(content)
        if self.bytes_left < 0:
            raise too_large(Location(path), f"{MAX_BYTES // 2**20} MiB")

        root = _parse(content, path)
        self.entries_left -= sum(1 for _ in root.iter("file", "path", "generate_info"))
        if self.entries_left < 0:
            raise too_large(Location(path), f"{MAX_ENTRIES:,} entries")
        self.elements_left -= sum(1 for _ in root.iter("*"))
        if self.elements_left < 0:
            raise too_large(Location(path), f"{MAX_ELEMENTS:,} elements")
        before = reversed(list(root.itersiblings(preceding=True)))
        [element] = self._freeze([*before, root, *root.itersiblings()], path, waived)
        return element

    @property
    def exhausted(self) -> bool:
        return min(self.bytes_left, self.entries_left, self.elements_left) < 0

    def _freeze(
        self, siblings: Iterable[etree._Element], path: Path, inherited: frozenset[str]
    ) -> Iterator[Element]:
        waived, waiver = inherited, None
        for node in siblings:
            line = _line_of(node)
            if not isinstance(node, etree._Comment):
                yield Element(
                    tag=node.tag,
                    attributes={
                        str(name): str(value).strip()
                        for name, value in node.items()
                        if not str(name).startswith(SCHEMA_HINT)
                    },
                    text="".join([node.text or "", *(child.tail or "" for child in node)]).strip(),
                    children=tuple(self._freeze(node, path, waived)),
                    location=Location(path, line, node.tag, waived),
                )
                waived, waiver = inherited, None
            elif is_waiver(node.text or ""):
                waiver = Location(path, line)
                try:
                    waived |= {waived_code(node.text or "")}
                except BadValueError as error:
                    self.faults.append(error.at(waiver))
        if waiver:
            remedy = "put it just before the element that it is for"
            self.faults.append(
                finding("bad-waiver", waiver, "no element follows this waiver", remedy)
            )


def too_large(location: Location, limit: str) -> UserError:
    message = f"the manifest and its blocks have more than {limit}"
    remedy = "split the product into several packages"
    return UserError(finding("manifest-too-large", location, message, remedy))


def _line_of(node: etree._Element) -> int:
    line = cast(int, node.sourceline)  # lxml-stubs leaves it untyped.
    if line > LAST_EXACT_LINE:
        following = node.text if node.text or len(node) else node.tail
        line -= (following or "").count("\n")
    return line


def _parse(content: bytes, path: Path) -> etree._Element:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_pis=True)
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        place, message = Location(path, error.lineno or 1), " ".join(error.msg.split())
        remedy = "fix the XML, and save it as UTF-8 or in the encoding that it declares"
        raise UserError(finding("malformed-xml", place, message, remedy)) from None
    if root.getroottree().docinfo.internalDTD is not None:
        place = Location(path, _line_of(root))
        message = "a <!DOCTYPE> comes before this element"
        remedy = "remove it, and write out any entities that it defines"
        raise UserError(finding("dtd-refused", place, message, remedy))
    return root
