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
        "diff: 7 changes, 0 headers or libraries lost",
    ]


def test_another_spelling_is_no_change(diff):
    old = files('value="a" install_path="x/"', 'value="b"')
    new = files(
        'value="b" install_type="run;devel;docker"', 'value="a" install_path="x" install_mod="0550"'
    )

    assert diff(old, new).stdout == "diff: 0 changes, 0 headers or libraries lost\n"


HEADER = files('value="a.h" install_path="inc"')


@pytest.mark.parametrize(
    ("old", "new", "lost"),
    [
        (HEADER, "", "inc/a.h (all)"),
        (HEADER, files('value="a.h" install_path="other"'), "inc/a.h (all)"),
        (files('value="a.so.1"'), files('value="a.so.1" install_type="devel"'), "(run;docker)"),
        (files('value="a.so.1" install_softlink="a.so"'), files('value="a.so.1"'), "a.so (all)"),
        (files('value="api" install_path="include" entity="true"'), "", "include/api (all)"),
    ],
)
def test_losing_a_header_or_library_fails_only_on_request(diff, old, new, lost):
    result = diff(old, new, "--fail-on-loss")

    assert result.stdout.endswith(f"{lost}\ndiff: 1 change, 1 header or library lost\n")
    assert (result.exit_code, diff(old, new).exit_code) == (1, 0)


@pytest.mark.parametrize(
    "new",
    [
        files('value="a.h" install_path="new" install_softlink="inc/a.h"'),
        files('value="a.h" install_path="new"') + directories('value="new" install_softlink="inc"'),
    ],
)
def test_a_header_that_a_link_still_reaches_is_not_lost(diff, new):
    assert diff(HEADER, new, "--fail-on-loss").exit_code == 0


def test_a_manifest_that_is_not_read_whole_is_not_compared(diff):
    result = diff(HEADER, files('value="a.h" install_path="$(INC)"'))

    assert (result.exit_code, result.stdout) == (1, "")
    assert "1.xml:2: error[unknown-variable]" in result.stderr
