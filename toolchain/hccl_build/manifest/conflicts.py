"""Entries that cannot all be installed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from hccl_build.diagnostics import Diagnostic, Location, Severity
from hccl_build.manifest.plan import Entry, PlannedDirectory, PlannedFile

# Where the installer keeps its records, and the directories that lead there.
RECORDS = re.compile(r"share/info/[^/]+/(package\.info|installed\.tsv(\.new)?)(/.*)?")
RECORD_PARENTS = re.compile(r"share(/info(/[^/]+)?)?")


@dataclass(frozen=True, slots=True)
class _Claim:
    kind: str  # "directory", "file" or "link"
    path: str
    entry: Entry

    @property
    def origin(self) -> Location:
        return self.entry.origin


def find_conflicts(
    directories: Sequence[PlannedDirectory], files: Sequence[PlannedFile]
) -> Iterator[Diagnostic]:
    claims = [
        *(_Claim("directory", str(directory.path), directory) for directory in directories),
        *(_Claim("file", str(file.path), file) for file in files),
        *(_Claim("link", str(link), e) for e in [*directories, *files] for link in e.links),
    ]
    holders: dict[str, _Claim] = {}
    for claim in claims:
        holder = holders.setdefault(claim.path, claim)
        if holder is not claim:
            yield from _same_place(claim, holder)
    for claim in claims:
        yield from _reserved(claim)
        parent = claim.path
        while parent := parent.rpartition("/")[0]:
            if parent in holders and holders[parent].kind != "directory":
                yield _blocked(claim, holders[parent])


def _same_place(claim: _Claim, holder: _Claim) -> Iterator[Diagnostic]:
    if claim.kind == holder.kind == "directory":
        if claim.entry.mode != holder.entry.mode:
            yield Diagnostic(
                code="conflicting-mode",
                severity=Severity.WARNING,
                location=claim.origin,
                message=f'"{claim.path}" keeps mode {holder.entry.mode:03o} from {holder.origin}',
                help="give both declarations the same mode",
            )
        return
    yield Diagnostic(
        code="not-a-directory" if holder.kind == "directory" else "duplicate-destination",
        location=claim.origin,
        message=f'the {claim.kind} "{claim.path}" is also a {holder.kind}, at {holder.origin}',
        help="remove or move one of them",
    )


def _blocked(claim: _Claim, obstacle: _Claim) -> Diagnostic:
    message = f'"{claim.path}" lies under the {obstacle.kind} "{obstacle.path}" ({obstacle.origin})'
    if obstacle.kind == "link":
        code, remedy = "path-through-link", f'use the link\'s target, "{obstacle.entry.path}"'
    else:
        code, remedy = "not-a-directory", "remove or move one of them"
    return Diagnostic(code=code, location=claim.origin, message=message, help=remedy)


def _reserved(claim: _Claim) -> Iterator[Diagnostic]:
    path = claim.path
    if RECORDS.fullmatch(path) or (claim.kind != "directory" and RECORD_PARENTS.fullmatch(path)):
        yield Diagnostic(
            code="reserved-path",
            location=claim.origin,
            message=f'the installer needs "{path}" for its own records',
            help=f"install this {claim.kind} elsewhere",
        )
