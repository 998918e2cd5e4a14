"""The lines of keys, in documents that another library wrote."""

import tomllib

import tomli_w
from hypothesis import given
from hypothesis import strategies as st

from hccl_build.toml_lines import Lines

MARK = "the-mark"
text = st.text("a \"'#=[]{},.\\\n我", max_size=6)
scalars = text | st.integers() | st.floats() | st.booleans() | st.datetimes() | st.just(MARK)
values = st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(text, inner, max_size=3)
)


def marks(value, path=()):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from marks(item, (*path, key))
    elif value == MARK:
        yield path


@given(st.dictionaries(text, values, max_size=4), st.booleans())
def test_each_value_is_found_on_the_line_that_holds_it(content, multiline):
    document = tomli_w.dumps(content | {"last": MARK}, multiline_strings=multiline)
    lines = enumerate(document.split("\n"), 1)
    expected = [number for number, line in lines for _ in range(line.count(MARK))]

    found = map(Lines(document).find, marks(tomllib.loads(document)))

    assert sorted(found) == expected


def test_a_key_below_an_array_of_tables_belongs_to_its_latest_item():
    lines = Lines("[[a]]\n[[a.b]]\nx = '''\n[[a]]'''\n[[a]]\n[[a.b]]\n[[a.b]]\n'x' . y = 1")

    assert lines.find(("a", 1, "b", 1, "x", "y")) == 8
    assert lines.find(("a", 1, "absent")) == 5
