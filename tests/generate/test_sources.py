import pytest

from support import CHECKOUT
from support.workshop import ADD_INT8, line_of

TEMPLATE = "templates/elementwise.cpp.j2"


def source(workshop):
    assert workshop.run("generate", ADD_INT8).returncode == 0
    return workshop.build_dir / "sources" / f"{ADD_INT8}.cpp"


def test_an_unchanged_source_keeps_its_date(workshop):
    written = source(workshop).stat().st_mtime_ns

    assert source(workshop).stat().st_mtime_ns == written


def test_a_template_saved_on_windows_gives_the_same_source(workshop):
    clean = source(workshop).read_bytes()
    text = (CHECKOUT / TEMPLATE).read_text()
    workshop.write(TEMPLATE, text.replace("\n", "\r\n").encode("utf-8-sig"))

    assert source(workshop).read_bytes() == clean


@pytest.mark.parametrize(
    ("mistake", "code", "words"),
    [
        ("{{ entry.simbol }}", "template-error", "simbol"),
        ("{{ entry.symbol }", "template-error", "unexpected '}'"),
        ("{{ 1 // 0 }}", "template-error", "by zero"),
        ("{{ entry.__class__.__mro__ }}", "template-error", "unsafe"),
        ('{% include "macro.j2" %}', "template-missing", 'did you mean "macros.j2"?'),
    ],
)
def test_a_mistake_in_a_template_is_one_message_with_its_line(workshop, mistake, code, words):
    template = workshop.edit(TEMPLATE, "{{ entry.symbol }}", mistake)

    result = workshop.run("generate")

    assert result.returncode == 1
    assert result.stderr.startswith(f"{line_of(template, mistake)}: error[{code}]")
    assert result.stderr.count("error[") == 1
    assert words in result.stderr


def test_a_template_in_another_encoding_is_named(workshop):
    template = workshop.write(TEMPLATE, "// 加法".encode("gbk"))

    result = workshop.run("generate", ADD_INT8)

    assert result.stderr.startswith(f"{template}: error[template-error]: not UTF-8")
