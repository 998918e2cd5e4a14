"""Findings in the forms that programs read."""

import json

import pytest

from support.manifests import block, files, invoke, write

BODY = "\n".join(
    [
        files('value="a" install_mod="9%{"'),
        files('value="a.json"'),
        files('value="b" release_type="debug"'),
    ]
)


@pytest.fixture
def report(tmp_path):
    def report(form):
        path = write(tmp_path / "a, b/说.xml", block(BODY))
        result = invoke("validate", path, f"--format={form}", cwd=tmp_path)
        assert (result.exit_code, result.stderr) == (1, "")
        return result.stdout

    return report


def test_json(report, tmp_path):
    assert json.loads(report("json"))["diagnostics"][0] == {
        "file": str(tmp_path / "a, b/说.xml"),
        "line": 2,
        "severity": "error",
        "code": "bad-mode",
        "message": '"9%{" is not a mode',
        "help": "write three octal digits, such as 440",
    }


def test_sarif_names_files_by_relative_uri_and_escapes_braces(report):
    log = json.loads(report("sarif"))

    [run] = log["runs"]
    assert (log["version"], run["tool"]["driver"]["name"]) == ("2.1.0", "hccl-build")
    assert [result["level"] for result in run["results"]] == ["error", "warning", "note"]
    assert {rule["id"] for rule in run["tool"]["driver"]["rules"]} == {
        result["ruleId"] for result in run["results"]
    }
    assert run["results"][0]["message"]["text"].startswith('"9%{{" is not a mode\n')
    assert run["results"][0]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%2C%20b/%E8%AF%B4.xml"},
        "region": {"startLine": 2},
    }


def test_github_annotations_take_one_line_each(report):
    lines = report("github").splitlines()

    assert [line.split()[0] for line in lines] == ["::error", "::warning", "::notice"]
    assert lines[0] == (
        "::error file=a%2C b/说.xml,line=2,title=bad-mode"
        '::"9%25{" is not a mode%0Ahelp: write three octal digits, such as 440'
    )


def test_text_ends_with_a_tally(tmp_path):
    result = invoke("validate", write(tmp_path / "b.xml", block(BODY)), "--verbose")

    assert result.stderr.endswith("validate: failed with 1 error, 1 warning, 1 note\n")


def test_two_forms_at_once_are_wrong_usage():
    assert invoke("validate", "--json", "--format=sarif").exit_code == 2
