import json

import pytest

from support.manifests import block, directories, files, invoke, write


@pytest.fixture
def diff(tmp_path):
    def diff(old, new, *options):
        paths = [write(tmp_path / f"{n}.xml", block(body)) for n, body in enumerate([old, new])]
        return invoke("diff", *paths, *options)

    return diff


def test_each_kind_of_change_gets_a_line(diff):
    old = files(
        'value="gone"',
        'value="wanderer" install_path="a"',
        'value="mode"',
        'value="types"',
        'value="v1" install_softlink="current;old-link"',
        'value="v2"',
    )
    new = files(
        'value="new"',
        'value="wanderer" install_path="b"',
        'value="mode" install_mod="440"',
        'value="types" install_type="devel;run"',
        'value="v1"',
        'value="v2" install_softlink="current"',
    )

    result = diff(old, new, "--fail-on-loss")

    assert result.exit_code == 0
    assert result.stdout.splitlines() == [
        "moved    a/wanderer -> b/wanderer",
        "target   current v1 -> v2",
        "removed  gone (file)",
        "mode     mode 550 -> 440",
        "added    new (file)",
        "removed  old-link (link to v1)",
        "types    types all -> run;devel",
        "diff: 7 changes, 0 losses",
    ]


OLD = files('value="a.h"', 'value="m"', 'value="w" install_path="x"')
NEW = files('value="m" install_mod="440"', 'value="w"', 'value="`b`_&lt;i>"')


def test_json(diff):
    report = json.loads(diff(OLD, NEW, "--json").stdout)

    assert report["losses"] == [{"path": "a.h", "what": "lost", "old": "all", "new": None}]
    assert {"path": "m", "what": "mode", "old": "550", "new": "440"} in report["changes"]
    assert len(report["changes"]) == 4


def test_markdown_has_a_section_for_each_kind_and_keeps_names_as_text(diff):
    assert diff(OLD, NEW, "--format=markdown").stdout.strip().split("\n\n") == [
        *("### No longer installed", "- `a.h`, for the install types `all`"),
        *("### Removed", "- `a.h`"),
        *("### Moved", "- `x/w` is now `w`"),
        *("### Added", "- `` `b`_<i> ``"),
        *("### Changed", "- `m`: mode was `550`, and is `440`"),
    ]


def test_another_spelling_is_no_change(diff):
    old = files('value="a" install_path="x/"', 'value="b"')
    new = files(
        'value="b" install_type="run;devel;docker"', 'value="a" install_path="x" install_mod="0550"'
    )

    assert diff(old, new).stdout == "diff: 0 changes, 0 losses\n"


HEADER = files('value="a.h" install_path="inc"')


@pytest.mark.parametrize(
    ("old", "new", "lost"),
    [
        (HEADER, "", "inc/a.h (all)"),
        (files('value="k.o" install_path="lib64"'), "", "lib64/k.o (all)"),
        (HEADER, files('value="a.h" install_path="other"'), "inc/a.h (all)"),
        (files('value="a.so.1"'), files('value="a.so.1" install_type="devel"'), "(run;docker)"),
        (files('value="a.so.1" install_softlink="a.so"'), files('value="a.so.1"'), "a.so (all)"),
        (files('value="api" install_path="include" entity="true"'), "", "include/api (all)"),
    ],
)
def test_losing_a_header_library_or_object_fails_only_on_request(diff, old, new, lost):
    result = diff(old, new, "--fail-on-loss")

    assert result.stdout.endswith(f"{lost}\ndiff: 1 change, 1 loss\n")
    assert (result.exit_code, diff(old, new).exit_code) == (1, 0)


@pytest.mark.parametrize(
    "new",
    [
        files('value="a.h" install_path="new" install_softlink="inc/a.h"'),
        files('value="*.h" install_path="inc"'),
        files('value="a.h" install_path="new"') + directories('value="new" install_softlink="inc"'),
    ],
)
def test_a_header_that_a_link_or_a_wildcard_still_reaches_is_not_lost(diff, new):
    assert diff(HEADER, new, "--fail-on-loss").exit_code == 0


def test_a_manifest_that_is_not_read_whole_is_not_compared(diff):
    result = diff(HEADER, files('value="a.h" install_path="$(INC)"'))

    assert (result.exit_code, result.stdout) == (1, "")
    assert "1.xml:2: error[unknown-variable]" in result.stderr
