"""The attributes that an element inherits from those around it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from hccl_build.manifest import values
from hccl_build.manifest.plan import CopyType, InstallType

TOP = PurePosixPath()


@dataclass(frozen=True, slots=True, kw_only=True)
class Attributes:
    """Named as in the XML. The innermost value replaces the others; lists are not merged."""

    copy_type: CopyType = CopyType.DELIVERY
    src_path: PurePosixPath = TOP
    dst_path: PurePosixPath = TOP
    install_path: PurePosixPath = TOP
    install_mod: int | None = None
    install_own: str = values.INSTALLING_USER
    install_type: frozenset[InstallType] | None = None
    install_softlink: tuple[PurePosixPath, ...] = ()
    optional: bool = False

    # Written, but wrongly. That is reported once, and not again for each entry that inherits it.
    faulty: frozenset[str] = frozenset()


PARSERS: Mapping[str, Callable[[str], Any]] = {
    "copy_type": values.parse_copy_type,
    "src_path": values.parse_folder,
    "dst_path": values.parse_staged_folder,
    "install_path": values.parse_folder,
    "install_mod": values.parse_mode,
    "install_own": values.parse_owner,
    "install_type": values.parse_install_types,
    "install_softlink": values.parse_links,
    "optional": values.parse_optional,
}
