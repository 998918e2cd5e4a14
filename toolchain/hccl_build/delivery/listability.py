"""Which files CANN's file list names, and what keeps a row from being written."""

from collections.abc import Iterable, Iterator

from hccl_build.delivery.payload import Payload, Provision
from hccl_build.diagnostics import Diagnostic
from hccl_build.manifest.rules import finding
from hccl_build.manifest.values import BadValueError, check_listable


def listed_provisions(payload: Payload) -> list[Provision]:
    """A mandatory file is listed even if it is missing."""
    return [
        each
        for each in payload.provisions
        if each.nodes or each.place is None or not (each.file.optional or each.file.wildcard)
    ]


def unlistable(provisions: Iterable[Provision]) -> Iterator[Diagnostic]:
    for file, _, nodes in provisions:
        if not nodes and (file.wildcard or file.configurable):
            needed = "matches" if file.wildcard else "SHA-256"
            message = f'the file list needs the {needed} of "{file.name}"'
            yield finding(
                "needs-staged", file.origin, message, "give a --staged folder that has it"
            )
        for node in nodes[:1] if file.entity else nodes:
            try:
                check_listable(node.path)
            except BadValueError as error:
                yield error.at(file.origin)
