import pytest

from support.manifests import block, files, findings, product, write

ALLOW = "<!-- hccl-build: allow odd-mode: everyone logs here -->"
ODD = '<file value="{}" install_mod="666"/>'


def found(path):
    return [(each["line"], each["code"]) for each in findings(path)]


def test_a_waiver_covers_one_code_on_one_element_and_its_children(tmp_path):
    lines = [
        f"{ALLOW}<file_info>",
        ODD.format("a"),
        '<file value="b.json"/>',
        "</file_info><file_info>",
        ALLOW + ODD.format("c"),
        ODD.format("d"),
        "</file_info>",
    ]

    path = write(tmp_path / "b.xml", block("\n".join(lines)))

    assert found(path) == [(4, "executable-data"), (7, "odd-mode")]


def test_a_product_can_waive_for_a_block_that_it_does_not_own(tmp_path):
    write(tmp_path / "Demo.xml", block(f"<file_info>{ODD.format('a')}</file_info>"))
    reference = '<block name="Demo"/>'

    assert found(write(tmp_path / "p.xml", product(reference))) == [(2, "odd-mode")]
    assert found(write(tmp_path / "p.xml", product(ALLOW + reference))) == []


@pytest.mark.parametrize(
    ("body", "remedy"),
    [
        ("<!-- hccl-build: allow odd-mode: -->" + files(), "allow CODE: reason"),
        ("<!-- hccl-build: allow od-mode: why -->" + files(), 'did you mean "odd-mode"?'),
        ("<!-- hccl-build: allow unsafe-path: why -->" + files(), "fix the error instead"),
        (files() + ALLOW, "just before the element"),
    ],
)
def test_a_waiver_that_cannot_work_is_an_error(body, remedy, tmp_path):
    [fault] = findings(write(tmp_path / "b.xml", block(body)))

    assert (fault["line"], fault["code"]) == (2, "bad-waiver")
    assert remedy in fault["help"]
