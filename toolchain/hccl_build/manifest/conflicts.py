"""Entries that cannot all be installed."""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct

from hccl_build.diagnostics import Diagnostic
from hccl_build.manifest.plan import Kind, Plan, PlannedEntry, PlannedFile, parents
from hccl_build.manifest.rules import finding

# Where any package's installer keeps its records, and the directories that lead there.
RECORDS = re.compile(
    r"(share/info/[^/]+/(RECORD|(package|ascend_install)\.info|provenance\.json|installed\.tsv)"
    r"|var/ascend_package_db\.info|cann_uninstall\.sh|\.hccl-installer|saved\.\d+)(/.*)?|set_env\.sh/.*"
)
RECORD_PARENTS = re.compile(r"var|share(/info(/[^/]+)?)?")
EXTENSION = re.compile(r"\.[A-Za-z]\w*(\.\d+)*$")


class Claim(Struct, frozen=True):
    """One entry's need of one path."""

    kind: Kind
    path: str
    entry: PlannedEntry


def presumed_claims(plan: Plan, files: Iterable[PlannedFile]) -> Iterator[Claim]:
    """What <file> entries claim as far as the manifest alone tells: each may be a directory."""
    declared = {directory.path for directory in plan.directories}
    for file in (file for file in files if not plan.generates(file)):
        plain = "file_type" in file.written or EXTENSION.search(file.name)
        is_tree = (file.entity or file.path in declared) and not plain
        yield Claim(Kind.DIRECTORY if is_tree else Kind.FILE, file.path, file)


def find_conflicts(plan: Plan, file_claims: Iterable[Claim]) -> Iterator[Diagnostic]:
    claims = [
        *(Claim(Kind.DIRECTORY, directory.path, directory) for directory in plan.directories),
        *file_claims,
        *(Claim(Kind.FILE, file.path, file) for file in plan.generated),
    ]
    # A directory that is declared twice may name its link twice.
    links = {
        (link, c.path): c.entry for c in claims if c.path == c.entry.path for link in c.entry.links
    }
    claims += [Claim(Kind.LINK, link, entry) for (link, _), entry in links.items()]

    holders: dict[str, Claim] = {}
    for claim in claims:
        holder = holders.setdefault(claim.path, claim)
        if holder is not claim and not claim.kind == holder.kind == Kind.DIRECTORY:
            yield _same_place(claim, holder)
    for claim in claims:
        if _is_reserved(claim, plan):
            message = f'the installer needs "{claim.path}" for its own records'
            remedy = f"install this {claim.kind} elsewhere"
            yield finding("reserved-path", claim.entry.origin, message, remedy)
        for parent in parents(claim.path):
            if parent in holders and holders[parent].kind is not Kind.DIRECTORY:
                yield _blocked(claim, holders[parent])


def _same_place(claim: Claim, holder: Claim) -> Diagnostic:
    return finding(
        "not-a-directory"
        if Kind.DIRECTORY in (claim.kind, holder.kind)
        else "duplicate-destination",
        claim.entry.origin,
        f'the {claim.kind} "{claim.path}" is also a {holder.kind}, at {holder.entry.origin}',
        "remove or move one of them",
    )


def _blocked(claim: Claim, obstacle: Claim) -> Diagnostic:
    kind, path, entry = obstacle.kind, obstacle.path, obstacle.entry
    message = f'"{claim.path}" is inside the {kind} "{path}" ({entry.origin})'
    if kind is Kind.LINK:
        code, remedy = "path-through-link", f'use the link\'s target, "{entry.path}"'
    else:
        code = "not-a-directory"
        remedy = f'move one of them; if "{path}" is a directory, declare it in <dir_info> too'
    return finding(code, claim.entry.origin, message, remedy)


def _is_reserved(claim: Claim, plan: Plan) -> bool:
    kind, path = claim.kind, claim.path
    if path == f"{plan.settings.info_folder}/version.info":
        return kind is not Kind.FILE
    if kind is Kind.LINK and plan.settings.is_script(path):
        return True
    return bool(
        RECORDS.fullmatch(path) or (kind is not Kind.DIRECTORY and RECORD_PARENTS.fullmatch(path))
    )
