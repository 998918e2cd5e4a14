"""Which elements and attributes may stand where."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from hccl_build.diagnostics import Diagnostic, did_you_mean
from hccl_build.manifest.attributes import PARSERS
from hccl_build.manifest.document import Element

# CANN's packager gives these no effect either.
DESCRIPTIVE_ATTRIBUTES = (
    "block_conf_path",
    "dependtree",
    "file_type",
    "pkg_feature",
    "release_type",
)
ATTRIBUTES = ("name", "value", *PARSERS, *DESCRIPTIVE_ATTRIBUTES)

UNSUPPORTED_ATTRIBUTES = (
    "chip",
    "configurable",
    "dereference",
    "entity",
    "exclude",
    "feature",
    "generator",
    "is_hash",
    "pkg_inner_softlink",
    "pkg_softlink",
    "rename",
    "subdir_mod",
)
UNSUPPORTED_SECTIONS = ("generate_info", "pkg_mod", "pkg_softlink", "version_info")
UNSUPPORTED_SETTINGS = (
    "check_features",
    "chip_name",
    "chip_plat",
    "cleanup",
    "copy_all",
    "default_arch",
    "deploy_type",
    "expand_asterisk",
    "help",
    "install_script",
    "package_check",
    "parallel",
    "share_info_name",
    "use_move",
    "version",
)


@dataclass(frozen=True, slots=True)
class Shape:
    tag: str
    children: tuple["Shape", ...] = ()
    unsupported: tuple[str, ...] = ()  # Children that CANN knows and we do not read.
    required: str | None = None  # An attribute.
    holds_text: bool = False


SETTINGS = tuple(Shape(tag, holds_text=True) for tag in ("product_name", "func_name", "suffix"))
GROUPS = (
    Shape("dir_info", (Shape("path", required="value"),)),
    Shape("file_info", (Shape("file", required="value"),)),
)
BLOCK = Shape("block", GROUPS, UNSUPPORTED_SECTIONS, required="name")
PRODUCT = Shape(
    "config",
    (
        Shape("package_info", SETTINGS, UNSUPPORTED_SETTINGS),
        Shape("block_info", (Shape("block", required="name"),)),
        *GROUPS,
    ),
    UNSUPPORTED_SECTIONS,
    required="name",
)


def check_vocabulary(
    element: Element, shapes: Collection[Shape], unsupported: Collection[str] = ()
) -> Iterator[Diagnostic]:
    """The faults of an element that should have one of `shapes`, and of all within it."""
    shape = next((shape for shape in shapes if shape.tag == element.tag), None)
    if shape is None:
        yield _stranger(element, "element", element.tag, [s.tag for s in shapes], unsupported)
        return

    for name in element.attributes:
        if name not in ATTRIBUTES:
            yield _stranger(element, "attribute", name, ATTRIBUTES, UNSUPPORTED_ATTRIBUTES)
    if shape.required and not element.attributes.get(shape.required):
        yield Diagnostic(
            code="missing-attribute",
            location=element.location,
            message=f"<{element.tag}> has no {shape.required}",
            help=f'add {shape.required}="..."',
        )
    # A tag that lost its "<" is well-formed text, and its entry would vanish unnoticed.
    if element.text and not shape.holds_text:
        yield Diagnostic(
            code="stray-text",
            location=element.location,
            message=f"<{element.tag}> holds the text {element.text[:60]!r}",
            help="remove it, or make it an element or a comment",
        )
    for child in element.children:
        yield from check_vocabulary(child, shape.children, shape.unsupported)


def _stranger(
    element: Element, kind: str, name: str, known: Collection[str], unsupported: Collection[str]
) -> Diagnostic:
    if name in unsupported:
        return Diagnostic(
            code="unsupported",
            location=element.location,
            message=f'the {kind} "{name}" is not supported yet',
            help="remove it, and list plain files and directories",
        )
    expected = f"use one of: {', '.join(known)}" if known else "remove it"
    return Diagnostic(
        code=f"unknown-{kind}",
        location=element.location,
        message=f'unexpected {kind} "{name}"',
        help=did_you_mean(name, known, otherwise=expected),
    )
