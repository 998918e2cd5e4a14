"""The attributes that an element inherits from those around it."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace

from hccl_build.diagnostics import Diagnostic
from hccl_build.manifest import values
from hccl_build.manifest.document import Element
from hccl_build.manifest.plan import CopyType, InstallType
from hccl_build.manifest.rules import finding
from hccl_build.manifest.variables import expand


class Attributes(Struct, frozen=True):
    """Named as in the XML. The innermost value replaces the others; lists are not merged."""

    # All of them as text, sound or not, with variables replaced.
    written: Mapping[str, str] = field(default_factory=dict)
    unresolved: frozenset[str] = frozenset()  # Those whose text cannot go into a file list.

    # None if absent or faulty.
    copy_type: CopyType | None = None
    install_mod: int | None = None
    subdir_mod: int | None = None
    install_type: frozenset[InstallType] | None = None
    optional: bool | None = None
    entity: bool | None = None
    configurable: bool | None = None


PARSERS: Mapping[str, Callable[[str], Any]] = {
    "copy_type": values.parse_copy_type,
    "install_mod": values.parse_mode,
    "subdir_mod": values.parse_mode,
    "install_type": values.parse_install_types,
    "optional": values.parse_flag,
    "entity": values.parse_flag,
    "configurable": values.parse_flag_in_any_case,
}
CHECKS: Mapping[str, Callable[[str], None]] = {
    "src_path": values.check_folder,
    "dst_path": values.check_staged_folder,
    "install_path": values.check_install_folder,
    "install_softlink": values.check_path,
    "install_own": values.check_owner,
    "rename": values.check_rename,
    "feature": values.check_selection,
    "chip": values.check_selection,
    "name": values.check_block_name,
    "generator": partial(values.check_choice, choices=("version_header", "info")),
}
FREE_TEXT = ("value", "exclude", "dereference", "file_type", "release_type")
INHERITED = frozenset({*PARSERS, *CHECKS, *FREE_TEXT})

LISTS = frozenset({"install_type", "install_softlink", "feature", "chip", "exclude"})
NOT_IN_FILE_LIST = frozenset(
    {"copy_type", "src_path", "generator", "dereference", "file_type", "release_type"}
)


def inherit(
    element: Element,
    outer: Attributes,
    variables: Mapping[str, str],
    faults: list[Diagnostic],
    *,
    is_group: bool = False,
) -> Attributes:
    """A fault is reported here, where it is written, and not for each entry that inherits it."""
    written, unresolved = dict(outer.written), set(outer.unresolved)
    parsed: dict[str, Any] = {}
    for name, raw in element.attributes.items():
        if name not in INHERITED:
            continue
        # A group's value is its entries' module, and they have values of their own.
        key = "module" if name == "value" and is_group else name
        text, value = None, None
        try:
            text = _tidy(name, expand(raw, variables))
            value = _parse(name, text, element, faults)
        except values.BadValueError as error:
            faults.append(error.at(element.location))
        written[key] = raw if text is None else text
        unresolved.discard(key)
        if name not in NOT_IN_FILE_LIST and (text is None or values.UNLISTABLE.search(text)):
            unresolved.add(key)
        if name in PARSERS:
            parsed[name] = value

    inner = replace(outer, written=written, unresolved=frozenset(unresolved), **parsed)
    if inner.install_type and inner.install_type == outer.install_type:
        own, inherited = written["install_type"], outer.written["install_type"]
        if own != inherited:
            message = f'"{own}" means the same as the inherited "{inherited}"'
            faults.append(finding("redundant-type", element.location, message, "remove it"))
    return inner


def _tidy(name: str, text: str) -> str:
    if name in LISTS:
        text = ";".join(values.split_list(text))
    return text.lower() if name in ("install_type", "copy_type") else text


def _parse(name: str, text: str, element: Element, faults: list[Diagnostic]) -> Any:
    if name in PARSERS:
        return PARSERS[name](text)
    if name == "install_softlink":
        for link in values.split_list(text):
            try:
                CHECKS[name](link)
            except values.BadValueError as error:
                faults.append(error.at(element.location))
        return None
    if name in CHECKS:
        CHECKS[name](text)
    if name not in NOT_IN_FILE_LIST:
        values.check_listable(text)
    return None
