"""Which elements and attributes may stand where. `packaging/manifest.xsd` says it to editors."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache

from msgspec import Struct

from hccl_build.diagnostics import Diagnostic, Severity, did_you_mean
from hccl_build.manifest import settings
from hccl_build.manifest.attributes import INHERITED
from hccl_build.manifest.document import Element
from hccl_build.manifest.rules import finding

DESCRIPTIVE = ("block_conf_path", "dependtree", "pkg_feature")  # No effect in CANN either.
BROKEN = ("pkg_inner_softlink", "pkg_mod", "pkg_softlink")  # They promise what CANN does not do.
UNSUPPORTED = ("is_hash",)
ATTRIBUTES = frozenset({*INHERITED, *DESCRIPTIVE, *BROKEN, *UNSUPPORTED})
ANY_TAG = "*"


class Shape(Struct, frozen=True):
    tag: str
    children: Sequence["Shape"] = ()
    required: str | None = None  # An attribute.
    holds_text: bool = False
    attributes: frozenset[str] = ATTRIBUTES


PATH = Shape("path", required="value")
SECTIONS = (
    Shape("dir_info", [PATH]),
    Shape("file_info", [Shape("file", required="value")]),
    Shape("generate_info", [Shape(ANY_TAG, holds_text=True)], required="value"),
    Shape("pkg_mod", [PATH]),
    Shape("pkg_softlink", [PATH]),
)
SETTINGS = [Shape(tag, holds_text=True) for tag in (*settings.PARSERS, *settings.IGNORED)]
INTERFACE = Shape("interface", attributes=frozenset({"itf_version"}))
BLOCK = Shape("block", SECTIONS)
PRODUCT = Shape(
    "config",
    (
        Shape("package_info", SETTINGS),
        Shape("block_info", [Shape("block", required="name")]),
        Shape("version_info", [INTERFACE], attributes=ATTRIBUTES | {"install"}),
        *SECTIONS,
    ),
)


def check_vocabulary(element: Element, shapes: Collection[Shape]) -> Iterator[Diagnostic]:
    """The faults of an element that should have one of `shapes`, and of all within it."""
    shape = next((shape for shape in shapes if shape.tag in (element.tag, ANY_TAG)), None)
    if shape is None:
        fault = _strange_element(element, [shape.tag for shape in shapes])
        # CANN's packager ignores a setting that it does not know, or that is out of place.
        is_setting = shapes is SETTINGS or any(element.tag == each.tag for each in SETTINGS)
        yield replace(fault, severity=Severity.WARNING) if is_setting else fault
        if len(shapes) != 1:
            return
        [shape] = shapes  # Read as what it must be, so that its other faults show too.

    place = element.location
    for name in element.attributes:
        if name not in shape.attributes:
            remedy = _instead_of(name, shape.attributes)
            yield finding("unknown-attribute", place, f'unknown attribute "{name}"', remedy)
        elif name in UNSUPPORTED:
            yield finding("unsupported", place, f'"{name}" is not supported', "remove it")
    for name in (shape.tag, *element.attributes):
        if name in BROKEN:
            message = f'"{name}" is ignored here, and does not work in CANN'
            yield finding("no-effect", place, message, "use install_softlink or install_mod")
    if shape.required and not element.attributes.get(shape.required):
        message = f"<{element.tag}> has no {shape.required}"
        yield finding("missing-attribute", place, message, f'add {shape.required}="..."')
    # A tag that lost its "<" is well-formed text, and its entry would vanish unnoticed.
    if element.text and not shape.holds_text:
        message = f"<{element.tag}> contains the text {element.text[:60]!r}"
        yield finding("stray-text", place, message, "remove it, or make it an element or a comment")
    for child in element.children:
        yield from check_vocabulary(child, shape.children)


def is_directory_typo(diagnostic: Diagnostic) -> bool:
    """An unknown attribute on a directory, which costs at most that directory's mode or type."""
    tag = diagnostic.location and diagnostic.location.tag
    return diagnostic.code == "unknown-attribute" and tag in ("path", "dir_info")


def _strange_element(element: Element, expected: Collection[str]) -> Diagnostic:
    tag = element.tag
    homes = [
        f"<{shape.tag}>"
        for shape in (PRODUCT, BLOCK, *PRODUCT.children)
        if any(child.tag == tag for child in shape.children)
    ]
    if homes:
        message, remedy = f"<{tag}> does not belong here", f"move it into {' or '.join(homes)}"
    else:
        message, remedy = f"unknown element <{tag}>", _instead_of(tag, frozenset(expected))
    return finding("unknown-element", element.location, message, remedy)


@cache  # A misspelling is often copied from line to line.
def _instead_of(name: str, known: frozenset[str]) -> str:
    expected = f"use one of: {', '.join(sorted(known))}" if known else "remove it"
    return did_you_mean(name, known, otherwise=expected)
