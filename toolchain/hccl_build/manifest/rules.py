"""The code and severity of everything that can be wrong with a manifest or its inputs."""

from collections.abc import Iterable

from hccl_build.diagnostics import Diagnostic, Location, Severity

# No correct package can be made with one of these.
UNWAIVABLE_ERRORS = (
    "ambiguous-file",
    "bad-mode",
    "bad-name",
    "bad-value",
    "bad-version",
    "bad-waiver",
    "cpu-object",
    "dtd-refused",
    "duplicate-destination",
    "malformed-xml",
    "manifest-too-large",
    "missing-attribute",
    "missing-block",
    "missing-file",
    "needs-staged",
    "not-a-directory",
    "path-through-link",
    "private-file",
    "reserved-path",
    "stale-src-path",
    "unexpanded-wildcard",
    "unknown-install-type",
    "unknown-variable",
    "unsafe-path",
    "unsupported",
    "unused-source-map",
)
WAIVABLE_ERRORS = (
    "missing-for-host",
    "missing-library",
    "space-in-name",
    "stray-text",
    "unknown-attribute",
    "unknown-element",
    "unknown-kernel",
    "unlisted-kernel",
    "unsupported-host",
    "wrong-arch",
)
WARNINGS = (
    "ambiguous-source",
    "conflicting-mode",
    "descriptor-mismatch",
    "executable-data",
    "misplaced-optional",
    "no-effect",
    "odd-mode",
    "shared-path",
    "undeclared-parent",
    "unlisted-file",
    "unmatched-wildcard",
    "unused-source-root",
    "wider-than-parent",
)
NOTES = (
    "conflicting-type",
    "debug-file",
    "empty-directory",
    "fixed-version",
    "matrix-hole",
    "redundant-type",
    "uneven-mode",
    "unnamed-group",
)

SEVERITIES = {
    **dict.fromkeys(UNWAIVABLE_ERRORS + WAIVABLE_ERRORS, Severity.ERROR),
    **dict.fromkeys(WARNINGS, Severity.WARNING),
    **dict.fromkeys(NOTES, Severity.NOTE),
}


def finding(code: str, location: Location | None, message: str, remedy: str) -> Diagnostic:
    return Diagnostic(
        code=code, severity=SEVERITIES[code], location=location, message=message, help=remedy
    )


def unwaived(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    return [
        each for each in diagnostics if not each.location or each.code not in each.location.waived
    ]
