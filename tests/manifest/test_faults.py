import pytest
from hypothesis import given
from hypothesis import strategies as st

from hccl_build.diagnostics import Severity, UserError
from hccl_build.manifest.checks import check_plan
from support.manifests import block, directories, errors_of, files, plan_of, product, write

FAULTS = [
    ("unknown-element", '<file_info><fiel value="a"/></file_info>'),
    ("unknown-element", "<block_info/>"),
    ("unknown-attribute", files('value="a" instal_mod="440"')),
    ("unknown-variable", files('value="$(TARGET)"')),
    ("unknown-variable", files('value="${ARCH}"')),
    ("unknown-variable", files('value="a" install_path="$(ARCH/lib"')),
    ("unknown-install-type", files('value="a" install_type="rnu"')),
    ("unknown-install-type", files('value="a" install_type=""')),
    ("missing-attribute", files("")),
    ("stray-text", '<file_info>file value="a"/></file_info>'),
    ("bad-mode", files('value="a" install_mod="999"')),
    ("bad-mode", directories('value="a" install_mod="440"')),
    ("bad-value", files('value="a" optional="TRUE"')),
    ("bad-value", files('value="a" copy_type="copy"')),
    ("bad-value", files(f'value="{"a/" * 600}"')),
    ("bad-name", files('value="a,b"')),
    ("bad-name", files('value="a&#10;b"')),
    ("bad-name", files('value="a" install_path="x\\y"')),
    ("bad-name", files('value="a" install_path="x /y"')),
    ("bad-name", files('value="."')),
    ("unsafe-path", files('value="a" install_path="/etc"')),
    ("unsafe-path", files('value="../a"')),
    ("unsafe-path", directories('value="x/../../y"')),
    ("unsafe-path", files('value="a" install_softlink="ok;../b"')),
    ("duplicate-destination", files('value="a"', 'value="a" install_mod="440"')),
    ("duplicate-destination", files('value="a"', 'value="b" install_softlink="a"')),
    ("not-a-directory", files('value="a"', 'value="b" install_path="a/x"')),
    ("not-a-directory", files('value="a.h"') + directories('value="a.h"')),
    ("path-through-link", directories('value="real" install_softlink="lib"', 'value="lib/x"')),
    ("reserved-path", files('value="var"')),
    ("reserved-path", files('value="cann_uninstall.sh"')),
    ("reserved-path", files('value="info" install_path="share"')),
    ("reserved-path", files('value="installed.tsv" install_path="share/info/demo"')),
    ("unexpanded-wildcard", directories('value="a*"')),
    ("unsupported", files('value="a" install_own="root:root"')),
]


def faults(path):
    return sorted((fault.location.line, fault.code) for fault in errors_of(path))


@pytest.mark.parametrize(("code", "body"), FAULTS)
def test_a_fault_is_reported_once_at_its_line(code, body, tmp_path):
    assert faults(write(tmp_path / "b.xml", block(body))) == [(2, code)]


def test_faults_in_several_files_are_reported_together(tmp_path):
    write(tmp_path / "Broken.xml", "<block>\n<file_info>\n</block>")
    body = "\n".join([files('value="a" install_mod="8"'), files('value="a"')])
    write(tmp_path / "Demo.xml", block(body))
    references = '<block name="Broken"/><block name="Demo"/><block name="Demoo"/>'

    errors = errors_of(write(tmp_path / "p.xml", product(references)))

    assert {(d.location.file.name, d.location.line, d.code) for d in errors} == {
        ("Broken.xml", 3, "malformed-xml"),
        ("Demo.xml", 2, "bad-mode"),
        ("Demo.xml", 3, "duplicate-destination"),
        ("p.xml", 2, "missing-block"),
    }


def test_an_inherited_fault_is_reported_where_it_is_written(tmp_path):
    text = block(files('value="a"', 'value="b"'), attributes='install_mod="x" install_type="run"')

    assert faults(write(tmp_path / "b.xml", text)) == [(1, "bad-mode")]


def test_an_entry_needs_a_mode_and_a_type(tmp_path):
    path = write(tmp_path / "b.xml", block(files('value="a"'), attributes=""))

    assert faults(path) == [(2, "missing-attribute")] * 2


def test_a_misspelling_gets_a_suggestion(tmp_path):
    plan = plan_of(write(tmp_path / "b.xml", block(files('value="a" install_mode="440"'))))

    assert [fault.help for fault in plan.diagnostics] == ['did you mean "install_mod"?']


def test_a_repeated_directory_warns_only_if_its_mode_differs(tmp_path):
    body = directories('value="a"', 'value="a"', 'value="b"', 'value="b" install_mod="750"')

    found = check_plan(plan_of(write(tmp_path / "b.xml", block(body))))
    [fault] = [each for each in found if each.severity is not Severity.NOTE]

    assert (fault.code, fault.severity) == ("conflicting-mode", Severity.WARNING)


paths = st.lists(st.sampled_from(["a", "b", "..", ".", "", "$(ARCH)"]), max_size=3).map("/".join)


@given(st.lists(st.tuples(paths, paths, paths), max_size=4))
def test_no_planned_path_leaves_the_prefix(tmp_path_factory, entries):
    leaves = [f'value="{v}" install_path="{p}" install_softlink="{s}"' for v, p, s in entries]
    root = tmp_path_factory.mktemp("prefix").resolve()

    manifest = write(root / "b.xml", block(files(*leaves) + directories(*leaves)))

    for entry in () if errors_of(manifest) else plan_of(manifest).entries:
        assert all(root in (root / path).resolve().parents for path in [entry.path, *entry.links])


@given(st.data())
def test_any_edit_gives_a_plan_or_placed_diagnostics(tmp_path_factory, data):
    text = block(files('value="a" install_softlink="$(ARCH)/b"') + directories('value="c"'))
    start = data.draw(st.integers(0, len(text)))
    inserted = data.draw(st.text('<>/"=&;$(). a7\0中', max_size=3))
    edited = text[:start] + inserted + text[start + data.draw(st.integers(0, 8)) :]
    path = write(tmp_path_factory.mktemp("edit") / "b.xml", edited)

    try:
        diagnostics = check_plan(plan_of(path))
    except UserError as error:
        diagnostics = error.diagnostics

    assert all(d.location.file == path and d.location.line and d.help for d in diagnostics)
