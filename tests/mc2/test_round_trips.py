"""Structs of random shapes, filled and read in C++ and in Python.

The C++ classes work out their own layout at run time, so each side checks the other.
"""

import random
import string

import pytest
import tomli_w
from hypothesis import given
from hypothesis import strategies as st

from hccl_build.toml_tables import Faults
from support import CHECKOUT
from support.mc2 import compile_program, dumps_of, fields_in, run
from support.workshop import ADD_INT8, Workshop

NUMBERS = {
    **{f"int{n}": st.integers(-(2 ** (n - 1)), 2 ** (n - 1) - 1) for n in (8, 16, 32, 64)},
    **{f"uint{n}": st.integers(0, 2**n - 1) for n in (8, 16, 32, 64)},
    # These are short enough for the shortest form of a float32 to be the number itself.
    "float32": st.integers(-9999, 9999).map(lambda n: n / 4),
    "float64": st.floats(allow_nan=False, allow_infinity=False),
}


def random_structs(seed, number):
    generator = random.Random(seed)
    structs = {}
    for index in range(number):
        fields = []
        for letter in string.ascii_lowercase[: generator.randint(1, 7)]:
            kind = generator.choice([*NUMBERS, "char", *list(structs)[:3]])
            is_array = kind == "char" or (kind in NUMBERS and generator.random() < 0.4)
            count = {"count": generator.randint(1, 9)} if is_array else {}
            fields.append({"name": letter, "type": kind, **count})
        structs[f"Shape{index}"] = fields
    return structs


STRUCTS = random_structs(seed=8, number=16)


def values_of(name):
    def one(field):
        if field["type"] in STRUCTS:
            return values_of(field["type"])
        if field["type"] == "char":
            fits = lambda text: "\0" not in text and len(text.encode()) < field["count"]  # noqa: E731
            return st.text(max_size=field["count"] - 1).filter(fits)
        item, count = NUMBERS[field["type"]], field.get("count")
        return st.lists(item, min_size=count, max_size=count) if count else item

    return st.fixed_dictionaries({field["name"]: one(field) for field in STRUCTS[name]})


def flat(name, values):
    """Every item of every field, in order. What decoding leaves out is zero."""
    for field in STRUCTS[name]:
        value = values.get(field["name"], {})
        if field["type"] in STRUCTS:
            yield from flat(field["type"], value)
        elif "count" in field:
            items = list(value.encode() if isinstance(value, str) else value)
            yield from items + [0] * (field["count"] - len(items))
        else:
            yield values.get(field["name"], 0)


def accessors(name):
    """C++ that sets each field from standard input, and that prints each in both of its forms."""
    fill, show = [], []
    for field in STRUCTS[name]:
        own = field["name"]
        if field["type"] in STRUCTS:
            fill.append(f"Fill(host.{own});")
            show.append(f"Show(host.{own}, plain.{own});")
        elif count := field.get("count"):
            fill.append(f"host.set_{own}(ReadArray(host.get_{own}(), {count}).data());")
            show.append(f"PrintArrays(host.get_{own}(), plain.{own}, {count});")
        else:
            fill.append(f"host.set_{own}(Read<decltype(host.get_{own}())>());")
            show.append(f"Print(host.get_{own}(), plain.{own});")
    return (
        f"void Fill(optiling::{name}& host) {{ {' '.join(fill)} }}\n"
        f"void Show(optiling::{name}& host, const ::{name}& plain) {{ {' '.join(show)} }}\n"
    )


@pytest.fixture(scope="module")
def shapes(tmp_path_factory):
    lab = Workshop(tmp_path_factory.mktemp("shapes"))
    tables = {name: {"fields": fields, "registered_as": [name]} for name, fields in STRUCTS.items()}
    lab.write("kernels/tiling/shapes.toml", tomli_w.dumps({"struct": tables}))
    every = " ".join(f"DO({name})" for name in STRUCTS)
    lab.write("accessors.inc", "".join(map(accessors, STRUCTS)) + f"#define EACH(DO) {every}\n")
    assert lab.run("generate", ADD_INT8).returncode == 0
    folders = [lab.project, lab.build_dir / "include", CHECKOUT / "toolchain/cpu/mc2/include"]
    source = CHECKOUT / "tests/mc2/programs/shapes.cpp"
    driver = compile_program(source, lab.folder / "shapes", *(f"-I{f}" for f in folders))
    return lab, driver, dumps_of(lab.project)


NAMED_VALUES = st.sampled_from(list(STRUCTS)).flatmap(lambda n: st.tuples(st.just(n), values_of(n)))


@pytest.mark.parametrize("way", ["save", "in-place"])
@given(NAMED_VALUES)
def test_what_cpp_writes_decodes_in_python_and_encodes_to_the_same_bytes(shapes, way, case):
    (lab, driver, dumps), (name, values) = shapes, case
    items = list(flat(name, values))
    blob = bytes.fromhex(run(driver, name, way, input=" ".join(map(repr, items))).stdout)

    text = dumps.to_toml(dumps.find(name), None, blob, faults := Faults(), lab.folder)

    faults.raise_any()
    assert list(flat(name, fields_in(text))) == items
    assert dumps.to_bytes(lab.write("values.toml", text)) == blob


@given(NAMED_VALUES)
def test_what_python_writes_is_read_by_the_class_and_by_the_plain_struct(shapes, case):
    (lab, driver, dumps), (name, values) = shapes, case
    file = lab.write("values.toml", tomli_w.dumps({"struct": name, "fields": values}))

    printed = run(driver, name, "show", input=" ".join(map(str, dumps.to_bytes(file)))).stdout

    items = list(flat(name, values))
    pairs = [line.split() for line in printed.splitlines()]
    for column in zip(*pairs, strict=True):
        assert [(int if t.lstrip("-").isdigit() else float)(t) for t in column] == items


@pytest.mark.parametrize(
    ("way", "words"), [("save-short", "it needs"), ("save-elsewhere", "nothing is saved after")]
)
def test_a_save_that_cann_would_drop_leaves_the_buffer_alone_and_says_so(shapes, way, words):
    result = run(shapes[1], "Shape0", way)

    assert set(bytes.fromhex(result.stdout)) == {0xEE}
    assert f"Shape0::SaveToBuffer: {words}" in result.stderr
