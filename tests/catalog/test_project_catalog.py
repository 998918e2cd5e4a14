"""Catalog files as users write them."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hccl_build.catalog.load import load_catalog
from hccl_build.catalog.select import find_soc, select_kernels
from hccl_build.diagnostics import UserError

FAMILY = """\
# 我的算子
[family.mine]
name = "my_{op}_{dtype}"
template = "elementwise.cpp.j2"
socs = ["910B1"]
axes.op = ["add", "mul"]
axes.dtype = ["int32", "float16"]
omit = [{ op = "mul", dtype = "int32", why = "unused" }]
entries = [{ symbol = "{name}_{ctype}", layout = "elementwise_3word", operator = "{op}" }]
"""
SYMBOLS = ["my_add_float16_half", "my_add_int32_int32_t", "my_mul_float16_half"]


def load(workshop, content):
    workshop.write("kernels/mine.toml", content)
    kernels = load_catalog(workshop.workspace.project).kernels
    return [e.symbol for kernel in kernels if kernel.family == "mine" for e in kernel.entries]


def faults(workshop, content):
    with pytest.raises(UserError) as raised:
        load(workshop, content)
    return raised.value.diagnostics


@pytest.mark.parametrize(
    "content",
    [
        FAMILY,
        FAMILY.encode("utf-8-sig"),
        FAMILY.replace("\n", "\r\n"),
        FAMILY.replace('"float16"', '" Float16"').replace("910B1", "910b1 "),
        FAMILY.replace("elementwise_3word", "Elementwise_3Word").replace('"add"', '"add "'),
        FAMILY.replace('["910B1"]', '["a2", "Ascend910B4-1"]'),
        FAMILY.replace('["910B1"]', "[950]"),
        FAMILY.replace('["910B1"]', '["{chip}"]\naxes.chip = [910]'),
        FAMILY.replace('{dtype}"\n', '{ dtype }.o"\n'),
    ],
)
def test_a_family_expands_however_it_was_saved_or_typed(workshop, content):
    assert load(workshop, content) == SYMBOLS


@pytest.mark.parametrize(
    ("old", "new", "code", "words"),
    [
        ('"float16"]', '"flot16"]', "unknown-name", 'did you mean "float16"?'),
        ("910B1", "910B9", "unknown-name", 'unknown SoC "910B9"'),
        ("_3word", "_5word", "unknown-name", 'did you mean "elementwise_4word"?'),
        ("{ctype}", "{ctyp}", "unknown-name", 'did you mean "ctype"?'),
        ('op = "mul"', 'op = "mull"', "unknown-name", 'did you mean "mul"?'),
        ("{name}_{ctype}", "a(); int b", "bad-name", "cannot be a symbol"),
        ("my_{op}", "../{op}", "bad-name", "cannot be an object name"),
        ("template", "templat", "bad-key", "there is no key `templat`"),
        ('socs = ["910B1"]', "socs = 9.1", "bad-key", "`socs`"),
        ('"{op}"', "[1]", "bad-key", "expected `string`, got `array` in `entries[0].operator`"),
        ("910B1", "Ascend910B", "ambiguous-name", "not one of 910B1"),
        ("operator =", "operatr =", "bad-key", 'did you mean "operator"?'),
        ("operator =", "zzz =", "bad-key", "the keys are symbol, layout"),
        (', why = "unused"', "", "bad-key", "and a why"),
        ('op = "mul", dtype = "int32", ', "", "bad-key", "the values to leave out"),
        pytest.param("axes.op", "axes" + ".op" * 20, "bad-key", "`axes", id="deep key"),
        ('socs = ["910B1"]', "", "bad-key", "needs SoCs"),
        ('["910B1"]', '["910B1", "950"]', "bad-key", "one architecture"),
        ("elementwise_3word", "mesh", "bad-key", "no host launches add"),
        ('["add", "mul"]', "[]", "bad-key", "axes.op is empty"),
        ("[family.mine]", "[[family]]", "bad-key", "write [family.NAME]"),
        ("[family.mine]", "[famly.mine]", "bad-key", 'did you mean "family"?'),
        ("my_{op}_{dtype}", "my_{op}", "duplicate-name", '"my_add.o" is already built'),
        ("[family.mine]", "[family.memset]", "duplicate-name", "dynamic.toml"),
        ("[family.mine]", "format = 2\n[family.mine]", "unknown-format", "newer hccl-build"),
        ('"add", "mul"]', '"add" "mul"]', "malformed-toml", "line 6"),
        ("template", "source", "missing-file", 'no file "elementwise.cpp.j2"'),
        ("omit", 'source = "a.cpp"\nomit', "bad-key", "not both"),
        ("omit", 'include_dirs = ["nowhere"]\nomit', "missing-file", 'no folder "nowhere"'),
        ("omit", 'defines = { "A B" = 1 }\nomit', "bad-key", "`defines`"),
        ("omit", 'defines = { A = "1\\n#include <x>" }\nomit', "bad-key", "`defines"),
        (', operator = "{op}"', "", "bad-key", "only one of layout and operator"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_a_remedy(workshop, old, new, code, words):
    (fault,) = faults(workshop, FAMILY.replace(old, new))

    assert (fault.code, fault.location.file.name) == (code, "mine.toml")
    assert words in str(fault)
    assert fault.location.line


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("[family.mine]", "format = 2\n[family.mine]", 2),
        ("[family.mine]", "[famly.mine]", 2),
        ("template", "templat", 4),
        ("910B1", "910B9", 5),
        ('"add", "mul"]', '"add" "mul"]', 6),
        ('"float16"]', '\n  # "flot16"\n  "flot16",\n]', 9),
        ("operator =", "operatr =", 9),
        ("entries = [", 'entries = [\n{ symbol = "a" },\n{ symbol = 1.5 },\n', 11),
    ],
)
def test_a_mistake_is_named_with_its_line(workshop, old, new, line, newline):
    (fault,) = faults(workshop, FAMILY.replace(old, new).replace("\n", newline).encode())

    assert fault.location.line == line


def test_a_family_of_sources_needs_only_symbols(workshop):
    source = workshop.write("src/relu_int8.cpp", "")
    workshop.write(
        "kernels/mine.toml",
        """
        [family.mine]
        name = "relu_{dtype}"
        source = "src/{name}.cpp"
        include_dirs = ["src"]
        defines = { T = "{ctype}", TILE = 64 }
        auto_sync = true
        block = "Mine"
        socs = "910B1"
        axes.dtype = ["int8"]
        entries = [{ symbol = "relu" }]
        """,
    )

    (kernel,) = select_kernels(load_catalog(workshop.workspace.project), block="mine")

    assert (kernel.source, kernel.include_dirs) == (source, (source.parent,))
    assert (kernel.defines, kernel.auto_sync) == ((("T", "int8_t"), ("TILE", "64")), True)
    assert not kernel.entries[0].layout


def test_a_chip_of_the_project_replaces_the_built_in_one_of_that_name(workshop):
    workshop.write("kernels/mine.toml", 'soc.Ascend910_9363 = { variant_of = "A3", cores = 7 }')

    soc = find_soc(load_catalog(workshop.workspace.project), "910_9363")

    assert (soc.cores, soc.generation.name) == (7, "910_93")


@pytest.mark.parametrize("encoding", ["utf-16", "gbk"])
def test_another_encoding_is_named_as_the_cause(workshop, encoding):
    (fault,) = faults(workshop, FAMILY.encode(encoding))

    assert "save it as UTF-8" in fault.help


def test_mistakes_in_several_families_are_reported_together(workshop):
    second = FAMILY.replace("mine", "other").replace("910B1", "none")

    found = faults(workshop, FAMILY.replace('"float16"]', '"x"]') + second)

    assert [fault.message.partition(":")[0] for fault in found] == ["family.mine", "family.other"]


@pytest.mark.parametrize(
    "addition",
    [
        "#" * (1 << 20),
        "x = " + "[" * 5000 + "]" * 5000,
        "".join(f"axes.a{n} = {[str(item) for item in range(100)]}\n" for n in range(9)),
        "a." * 200_000 + "a = 1",
        "'a' . \"b\" . " * 20_000 + "a = 1",
    ],
    ids=["size", "nesting", "matrix", "bare key", "quoted key"],
)
def test_a_catalog_past_a_limit_is_refused(workshop, addition):
    assert [fault.code for fault in faults(workshop, FAMILY + addition)] == ["too-large"]


def test_a_file_of_the_same_name_replaces_the_built_in_one(workshop):
    workshop.write("kernels/dynamic.toml", "")

    assert len(select_kernels(load_catalog(workshop.workspace.project))) == 151 - 55 - 3


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=150)
@given(
    start=st.integers(0, len(FAMILY)),
    length=st.integers(0, 12),
    text=st.sampled_from(["", '"', "{", "}", "[]", "{}", "1", "true", "\n", ".", '""', "= 1\n"]),
)
def test_any_edit_gives_a_catalog_or_a_message(workshop, start, length, text):
    try:
        symbols = load(workshop, FAMILY[:start] + text + FAMILY[start + length :])
    except UserError as error:
        complete = [fault.location and fault.help for fault in error.diagnostics]
    else:
        complete = [symbol.isidentifier() for symbol in symbols]
    assert all(complete)
