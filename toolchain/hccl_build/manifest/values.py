"""The text of one attribute, as a checked value."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from hccl_build.diagnostics import did_you_mean
from hccl_build.manifest.plan import CopyType, InstallType

MAX_VALUE_BYTES = 1024
MAX_NAME_BYTES = 255
INSTALLING_USER = "$username:$usergroup"

# Also matches `${NAME}` and an unclosed `$(NAME`, which would otherwise become folder names.
VARIABLE = re.compile(r"\$[({]\s*(\w*)\s*[)}]?")
UNSUPPORTED_VARIABLES = (
    "ARM",
    "CUR_VER",
    "FILE",
    "HOME",
    "LOWER_CUR_VER",
    "OS_ARCH",
    "TIMESTAMP",
    "TIMESTAMP_NO",
    "VERSION",
    "VERSION_DIR",
)
# Our lists are split at tabs and newlines, and CANN's at commas.
UNLISTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029,\\]")
NAME_PART = re.compile(r"[A-Za-z0-9][A-Za-z0-9._+-]{0,63}")


class BadValueError(Exception):
    """A fault in a value. Whoever knows where the value stands makes it a diagnostic."""

    def __init__(self, code: str, message: str, help: str) -> None:
        super().__init__(message)
        self.code = code
        self.help = help


def expand(text: str, variables: Mapping[str, str]) -> str:
    def substitute(match: re.Match[str]) -> str:
        written, name = match[0], match[1]
        if name in UNSUPPORTED_VARIABLES:
            raise _unsupported(f'the variable "{name}"', "write its value out")
        spellings = {f"$({known})": value for known, value in variables.items()}
        if written not in spellings:
            remedy = did_you_mean(
                written, spellings, otherwise=f"use one of: {', '.join(spellings)}"
            )
            raise BadValueError("unknown-variable", f'unknown variable "{written}"', remedy)
        return spellings[written]

    if len(text.encode()) > MAX_VALUE_BYTES:
        raise BadValueError(
            "bad-value", f"a value is longer than {MAX_VALUE_BYTES} bytes", "shorten it"
        )
    return VARIABLE.sub(substitute, text)


def parse_mode(text: str) -> int:
    if not re.fullmatch("0?[0-7]{3}", text):
        raise BadValueError(
            "bad-mode", f'"{text}" is not a mode', "write three octal digits, such as 440"
        )
    return int(text, 8)


def parse_install_types(text: str) -> frozenset[InstallType]:
    meanings = {kind.value: {kind} for kind in InstallType} | {"all": set(InstallType)}
    selected: set[InstallType] = set()
    for word in _split(text) or [""]:
        if word.lower() not in meanings:
            choices = f'use {", ".join(meanings)}, separated by ";"'
            remedy = did_you_mean(word, meanings, otherwise=choices) if word.isalpha() else choices
            raise BadValueError("unknown-install-type", f'unknown install type "{word}"', remedy)
        selected |= meanings[word.lower()]
    return frozenset(selected)


def parse_copy_type(text: str) -> CopyType:
    try:
        return CopyType(text.lower())
    except ValueError:
        remedy = did_you_mean(text, CopyType, otherwise="use source or delivery")
        raise BadValueError("bad-value", f'unknown copy type "{text}"', remedy) from None


def parse_optional(text: str) -> bool:
    if text != "true" and text.lower() not in ("false", ""):
        raise BadValueError(
            "bad-value",
            f'optional="{text}" is ambiguous: CANN reads anything but "true" as false',
            'write "true" or "false"',
        )
    return text == "true"


def parse_owner(text: str) -> str:
    if text != INSTALLING_USER:
        raise _unsupported(f'the owner "{text}"', f'write "{INSTALLING_USER}", the installing user')
    return text


def parse_folder(text: str) -> PurePosixPath:
    """A path that stays below the folder it starts from, or is that folder itself."""
    path = PurePosixPath(text)
    if path.is_absolute() or ".." in path.parts:
        raise BadValueError(
            "unsafe-path",
            f'"{text}" is absolute or holds ".."',
            'write a relative path without ".."',
        )
    if "*" in text:
        raise _unsupported(f'the wildcard in "{text}"', "list each file")
    if found := UNLISTABLE.search(text):
        raise BadValueError(
            "bad-name",
            f"{text!r} holds {found[0]!r}, which a file list cannot carry",
            'rename it; folders are separated by "/", and links by ";"',
        )
    if any(part != part.strip() or len(part.encode()) > MAX_NAME_BYTES for part in path.parts):
        raise BadValueError(
            "bad-name",
            f'a name in "{text}" has a space at one end or more than {MAX_NAME_BYTES} bytes',
            "remove the space, or shorten the name",
        )
    return path


def parse_staged_folder(text: str) -> PurePosixPath:
    if text.startswith("real:"):
        raise _unsupported('"real:" in dst_path', "remove it and the block reference's dst_path")
    return parse_folder(text)


def parse_path(text: str) -> PurePosixPath:
    path = parse_folder(text)
    if not path.name:
        raise BadValueError("bad-name", f'"{text}" names nothing', "write a name")
    return path


def parse_links(text: str) -> tuple[PurePosixPath, ...]:
    return tuple(parse_path(link) for link in _split(text))


def parse_name_part(text: str) -> str:
    """A product's name or version, which goes into file names."""
    if not NAME_PART.fullmatch(text):
        raise BadValueError(
            "bad-name",
            f"{text!r} cannot be part of a package's name",
            'use up to 64 letters, digits and ".", "_", "+" or "-", with a letter or digit first',
        )
    return text


def parse_suffix(text: str) -> str:
    if text.lower() != "run":
        raise _unsupported(f'the suffix "{text}"', 'write "run"')
    return text.lower()


def _split(text: str) -> list[str]:
    return [item.strip() for item in text.split(";") if item.strip()]


def _unsupported(what: str, remedy: str) -> BadValueError:
    return BadValueError("unsupported", f"{what} is not supported yet", remedy)
