"""Findings in the forms that other programs read."""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from urllib.parse import quote

from hccl_build import __version__
from hccl_build.diagnostics import Diagnostic, Severity

SARIF_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
GITHUB_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
GITHUB_PROPERTY = GITHUB_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def as_json(diagnostics: Sequence[Diagnostic]) -> str:
    findings = [
        {
            "file": str(each.location.file) if each.location else None,
            "line": each.location.line if each.location else None,
            "severity": each.severity,
            "code": each.code,
            "message": each.message,
            "help": each.help,
        }
        for each in diagnostics
    ]
    return json.dumps({"diagnostics": findings}, indent=2) + "\n"


def as_sarif(diagnostics: Sequence[Diagnostic]) -> str:
    rules = [{"id": code} for code in sorted({each.code for each in diagnostics})]
    run = {
        "tool": {"driver": {"name": "hccl-build", "version": __version__, "rules": rules}},
        "results": list(map(_sarif_result, diagnostics)),
    }
    return json.dumps({"$schema": SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def as_github(diagnostics: Sequence[Diagnostic]) -> str:
    return "".join(map(_annotation, diagnostics))


FORMATTERS: Mapping[str, Callable[[Sequence[Diagnostic]], str]] = {
    "json": as_json,
    "sarif": as_sarif,
    "github": as_github,
}


def _sarif_result(diagnostic: Diagnostic) -> dict[str, object]:
    # In SARIF, single braces are placeholders, and brackets can start a link.
    escapes = str.maketrans({"{": "{{", "}": "}}", "[": r"\[", "]": r"\]"})
    result: dict[str, object] = {
        "ruleId": diagnostic.code,
        "level": diagnostic.severity,
        "message": {"text": _text(diagnostic).translate(escapes)},
    }
    if location := diagnostic.location:
        path = _from_here(location.file)
        uri = path.as_uri() if path.is_absolute() else quote(os.fsencode(path))
        place: dict[str, object] = {"artifactLocation": {"uri": uri}}
        if location.line:
            place["region"] = {"startLine": location.line}
        result["locations"] = [{"physicalLocation": place}]
    return result


def _annotation(diagnostic: Diagnostic) -> str:
    properties = {}
    if location := diagnostic.location:
        properties["file"] = str(_from_here(location.file))
        if location.line:
            properties["line"] = str(location.line)
    properties["title"] = diagnostic.code
    listed = ",".join(
        f"{key}={text.translate(GITHUB_PROPERTY)}" for key, text in properties.items()
    )
    level = "notice" if diagnostic.severity is Severity.NOTE else diagnostic.severity
    return f"::{level} {listed}::{_text(diagnostic).translate(GITHUB_MESSAGE)}\n"


def _text(diagnostic: Diagnostic) -> str:
    return f"{diagnostic.message}\nhelp: {diagnostic.help}"


def _from_here(path: Path) -> Path:
    """A CI service matches paths against the repository, which is where its jobs run."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
