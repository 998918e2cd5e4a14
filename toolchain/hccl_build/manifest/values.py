"""The text of one attribute, as a checked value."""

import re

from hccl_build.diagnostics import Diagnostic, Location, did_you_mean
from hccl_build.manifest.plan import CopyType, InstallType
from hccl_build.manifest.rules import finding

MAX_NAME_BYTES = 255
INSTALLING_USER = "$username:$usergroup"
UNPREFIXED = "real:"  # Starts a dst_path that ignores the block reference's.

# Our lists are split at tabs and newlines, and CANN's at commas too. A surrogate stands for a
# byte of a file's name that is not UTF-8.
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
UNLISTABLE = re.compile(rf"{UNPRINTABLE.pattern}|[,\\]")
NAME_PART = re.compile(r"[A-Za-z0-9][A-Za-z0-9._+-]{0,63}")
INSTALL_TYPES = {kind.value: {kind} for kind in InstallType} | {"all": set(InstallType)}


class BadValueError(Exception):
    """A fault in a value. Whoever knows where the value stands makes it a diagnostic."""

    def __init__(self, code: str, message: str, help: str) -> None:
        super().__init__(message)
        self.code = code
        self.help = help

    def at(self, location: Location) -> Diagnostic:
        return finding(self.code, location, str(self), self.help)


def split_list(text: str) -> list[str]:
    return [item.strip() for item in text.split(";") if item.strip()]


def parse_mode(text: str) -> int:
    if not re.fullmatch("0?[0-7]{3}", text):
        raise BadValueError(
            "bad-mode", f'"{text}" is not a mode', "write three octal digits, such as 440"
        )
    return int(text, 8)


def parse_install_types(text: str) -> frozenset[InstallType]:
    selected: set[InstallType] = set()
    for word in split_list(text) or [""]:
        if word not in INSTALL_TYPES:
            remedy = f'use {", ".join(INSTALL_TYPES)}, separated by ";"'
            if word.isalpha():
                remedy = did_you_mean(word, INSTALL_TYPES, otherwise=remedy)
            raise BadValueError("unknown-install-type", f'unknown install type "{word}"', remedy)
        selected |= INSTALL_TYPES[word]
    return frozenset(selected)


def parse_copy_type(text: str) -> CopyType:
    check_choice(text, tuple(CopyType))
    return CopyType(text)


def parse_flag(text: str) -> bool:
    if text != "true" and text.lower() not in ("false", ""):
        raise BadValueError(
            "bad-value",
            f'"{text}" is ambiguous: CANN reads anything but "true" as false',
            'write "true" or "false"',
        )
    return text == "true"


def parse_flag_in_any_case(text: str) -> bool:
    return parse_flag(text.lower())


def parse_switch(text: str) -> bool:
    on, off = ("true", "t", "yes", "y"), ("false", "f", "no", "n")
    check_choice(text.lower(), on + off)
    return text.lower() in on


def parse_name_part(text: str) -> str:
    """A product's name or version, which goes into file names."""
    if not NAME_PART.fullmatch(text):
        raise BadValueError(
            "bad-name",
            f"{text!r} cannot be part of a package's name",
            'use up to 64 letters, digits and ".", "_", "+" or "-", with a letter or digit first',
        )
    return text


def check_choice(text: str, choices: tuple[str, ...]) -> None:
    if text not in choices:
        remedy = did_you_mean(text, choices, otherwise=f"use one of: {', '.join(choices)}")
        raise BadValueError("bad-value", f'unexpected value "{text}"', remedy)


def check_selection(text: str) -> None:
    """A list of features or chips."""
    if not text or "all" in split_list(text):
        raise BadValueError(
            "bad-value", f'CANN refuses "{text}" as a feature or chip', "leave it out to mean all"
        )


def check_owner(text: str) -> None:
    if text != INSTALLING_USER:
        raise BadValueError(
            "unsupported",
            f'the owner "{text}" is not supported',
            f'write "{INSTALLING_USER}", the installing user',
        )


def check_listable(text: str, forbidden: re.Pattern[str] = UNLISTABLE) -> None:
    if found := forbidden.search(text):
        raise BadValueError(
            "bad-name",
            f"{text!r} contains {found[0]!r}, which is not allowed in a file list",
            'rename it; folders are separated by "/", and lists by ";"',
        )


def check_block_name(text: str) -> None:
    """CANN's package database ends it with "|"."""
    check_listable(text, re.compile(rf"{UNLISTABLE.pattern}|[|]"))


def check_spaces(text: str) -> None:
    if " " in text:
        raise BadValueError(
            "space-in-name",
            f'"{text}" contains a space, which CANN\'s scripts take as a separator',
            "rename it",
        )


def check_folder(text: str) -> None:
    """A path that stays below the folder it starts from, or is that folder itself."""
    parts = text.split("/")
    if text.startswith("/") or ".." in parts:
        raise BadValueError(
            "unsafe-path",
            f'"{text}" is absolute or contains ".."',
            'write a relative path without ".."',
        )
    check_listable(text)
    if any(part != part.strip() or len(part.encode()) > MAX_NAME_BYTES for part in parts):
        raise BadValueError(
            "bad-name",
            f'a name in "{text}" has a space at one end or more than {MAX_NAME_BYTES} bytes',
            "remove the space, or shorten the name",
        )


def check_staged_folder(text: str) -> None:
    check_folder(text.removeprefix(UNPREFIXED))


def check_install_folder(text: str, *, wildcards: bool = False) -> None:
    check_folder(text)
    if "*" in text and not wildcards:
        raise BadValueError(
            "unexpanded-wildcard",
            f'the "*" in "{text}" would be installed as it is',
            "write the name out; a file's value is expanded if <expand_asterisk> is true",
        )
    check_spaces(text)  # Last, since a waiver of it must hide nothing else.


def check_path(text: str, *, wildcards: bool = False) -> None:
    if text.rstrip("/").rpartition("/")[2] in ("", ".") and not text.startswith("/"):
        raise BadValueError("bad-name", f'"{text}" has no file name', "write a name")
    check_install_folder(text, wildcards=wildcards)


def check_rename(text: str) -> None:
    if text:
        check_path(text)
