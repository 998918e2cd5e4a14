"""What `diff` found: for terminals, for scripts and for release notes."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import asdict

from hccl_build.cli.terminal import counted
from hccl_build.manifest.changes import Change
from hccl_build.pipeline.listings import Difference

HEADINGS = {"lost": "No longer installed", "removed": "Removed", "moved": "Moved", "added": "Added"}
OTHER_HEADING = "Changed"


def as_text(difference: Difference) -> str:
    changes, losses = difference.changes, difference.losses
    lines = [f"{each.what:<8} {each.path} {_detail(each)}" for each in (*changes, *losses)]
    tally = f"diff: {counted(len(changes), 'change')}, {counted(len(losses), 'loss', 'losses')}"
    return "\n".join([*lines, tally])


def as_json(difference: Difference) -> str:
    return json.dumps(asdict(difference), indent=2)


def as_markdown(difference: Difference) -> str:
    sections: dict[str, list[str]] = {name: [] for name in (*HEADINGS.values(), OTHER_HEADING)}
    for change in (*difference.losses, *difference.changes):
        sections[HEADINGS.get(change.what, OTHER_HEADING)].append(_item(change))
    filled = ["\n".join([f"### {name}", "", *items]) for name, items in sections.items() if items]
    return "\n\n".join(filled) or "No installed path changes."


FORMATTERS: Mapping[str, Callable[[Difference], str]] = {
    "text": as_text,
    "json": as_json,
    "markdown": as_markdown,
}


def _detail(change: Change) -> str:
    match change.what:
        case "added" | "removed" | "lost":
            return f"({change.old or change.new})"
        case "moved":
            return f"-> {change.new}"
        case _:
            return f"{change.old} -> {change.new}"


def _item(change: Change) -> str:
    path, old, new = _code(change.path), _code(change.old or ""), _code(change.new or "")
    match change.what:
        case "lost":
            return f"- {path}, for the install types {old}"
        case "added" | "removed":
            return f"- {path}"
        case "moved":
            return f"- {path} is now {new}"
        case _:
            return f"- {path}: {change.what} was {old}, and is {new}"


def _code(text: str) -> str:
    """A code span, in which no character of a path is markup."""
    if "`" not in text:
        return f"`{text}`"
    fence = "`" + max(re.findall("`+", text), key=len)
    return f"{fence} {text} {fence}"
