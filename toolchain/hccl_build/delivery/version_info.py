"""What a product's own build wrote into `version.info`: its version, and what it needs."""

import re
from dataclasses import dataclass
from pathlib import Path

from hccl_build.delivery.supplies import Supplies
from hccl_build.diagnostics import Location, UserError
from hccl_build.manifest.plan import Plan
from hccl_build.manifest.rules import finding
from hccl_build.manifest.values import NAME_PART

VERSION_FILE = "version.info"
MAX_BYTES = 2**16
REQUIREMENT_KEY = re.compile(rf"required_package_({NAME_PART.pattern})_version")
TERM = re.compile(r"([<>]?=?)(\d{1,9}(?:\.\d{1,9})*)(?:[-.+][\w.+-]*)?", re.ASCII)


@dataclass(frozen=True, slots=True)
class Requirement:
    name: str
    # Terms such as ">=8.5,<9.0". Only as many parts of a version count as a term has, and a term
    # with no operator asks for an equal version.
    versions: str

    def bounds(self) -> list[tuple[str, str]]:
        """`>=` and `<` a version, spanning all the terms, since deb and rpm have no alternatives.

        As in CANN's own deb and rpm packages, a term with no operator is only a lower bound.
        """
        lower: list[tuple[int, ...]] = []
        upper: list[tuple[int, ...]] = []
        terms = TERM.findall(self.versions)
        for operator, version in terms:
            parts = tuple(map(int, version.split(".")))
            if operator in (">", "<="):
                parts = (*parts[:-1], parts[-1] + 1)
            (upper if operator.startswith("<") else lower).append(parts)
        bounds = []
        if lower and not terms[0][0].startswith("<"):
            bounds.append((">=", min(lower)))
        if upper and terms[-1][0].startswith("<"):
            bounds.append(("<", max(upper)))
        return [(operator, ".".join(map(str, parts))) for operator, parts in bounds]


@dataclass(frozen=True, slots=True)
class VersionInfo:
    version: str | None = None
    requirements: tuple[Requirement, ...] = ()


def read_version_info(plan: Plan, supplies: Supplies) -> VersionInfo:
    """An empty one if the product has none."""
    path = _find(plan, supplies)
    if not path:
        return VersionInfo()
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        text = file.read(MAX_BYTES)
    if "\0" in text:
        message = "this is not UTF-8 text, but perhaps UTF-16"
        raise UserError(finding("bad-version", Location(path), message, "save it as UTF-8"))
    version, requirements = None, []
    for number, line in enumerate(text.splitlines(), 1):
        key, _, value = (part.strip().strip("\"'") for part in line.partition("="))
        if key.lower() == "version":
            if not NAME_PART.fullmatch(value):
                raise _unreadable(Location(path, number), value, "9.2.0")
            version = version or value
        elif needed := REQUIREMENT_KEY.fullmatch(key.lower()):
            versions = "".join(value.split())
            if not all(map(TERM.fullmatch, versions.split(","))):
                raise _unreadable(Location(path, number), value, '"9.2" or ">=8.5,<9.0"')
            requirements.append(Requirement(needed[1], versions))
    return VersionInfo(version, tuple(requirements))


def _find(plan: Plan, supplies: Supplies) -> Path | None:
    """The one in the product's own folder, or else the first that the manifest lists."""
    own = f"{plan.settings.info_folder}/{VERSION_FILE}"
    listed = [file for file in plan.files if file.name == VERSION_FILE]
    listed.sort(key=lambda file: not file.path.startswith("share/info/"))
    places = [supplies.place_of(file) for file in listed if file.path == own]
    places += [supplies.staged and supplies.staged / own, *map(supplies.place_of, listed)]
    return next((place for place in places if place and place.is_file()), None)


def _unreadable(location: Location, value: str, example: str) -> UserError:
    message = f'"{value}" is not a version'
    return UserError(finding("bad-version", location, message, f"write one such as {example}"))
