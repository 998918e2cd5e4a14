"""The macros that one key of a version header defines."""

import re

from hccl_build.manifest.values import BadValueError

VERSION_SUFFIX = "_VERSION"
VERSION = re.compile(r"(\d+)\.(\d+)\.(\d+)(?:[-.]([\w.-]+))?", re.ASCII)
# How far below its release a pre-release starts counting.
STAGES = {"rc": 100, "beta": 200, "alpha": 300}
OTHER_STAGE = 400
# Each would carry a macro on into the next line.
LEAVES_THE_LINE = re.compile(r"\\|/\*|\?\?/|R\"")


def macros_of(key: str, value: str) -> dict[str, str]:
    if not (key.isascii() and key.isidentifier()) or LEAVES_THE_LINE.search(value):
        raise BadValueError(
            "bad-value",
            f'"{key} {value}" cannot be one line of a C header',
            "use a C identifier, and a value with no backslash, comment or raw string",
        )
    if not key.endswith(VERSION_SUFFIX):
        return {key: value}
    stem = key.removesuffix(VERSION_SUFFIX)
    if not value:
        return {f"{stem}_VERSION_STR": '"0"'}

    version = value.partition("+")[0]
    match = VERSION.fullmatch(version)
    if not match:
        raise _bad_version(value)
    major, minor, patch = (int(part) for part in match.groups()[:3])
    prerelease = match[4] or ""
    number = f"({major} * 10000000) + ({minor} * 100000) + ({patch} * 1000)"
    if prerelease:
        number += _offset(prerelease, value)
    return {
        f"{stem}_VERSION_STR": f'"{version}"',
        f"{stem}_MAJOR": str(major),
        f"{stem}_MINOR": str(minor),
        f"{stem}_PATCH": str(patch),
        f"{stem}_PRERELEASE": f'"{prerelease}"',
        f"{stem}_VERSION_NUM": f"({number})",
    }


def _offset(prerelease: str, version: str) -> str:
    stage, *parts = prerelease.split(".")
    if parts:
        digits = "".join(str(int(part)) for part in parts if part.isdigit())
    elif match := re.fullmatch(rf"({'|'.join(STAGES)})(\d+)", prerelease):
        stage, digits = match.groups()
    else:
        raise _bad_version(version)
    return f" - {STAGES.get(stage, OTHER_STAGE)} + {int(digits or 0)}"


def _bad_version(version: str) -> BadValueError:
    return BadValueError(
        "bad-version",
        f'"{version}" cannot be turned into a number for a version header',
        "use a version such as 9.2.0, 9.2.0-beta.1 or 8.5.0.alpha002",
    )
