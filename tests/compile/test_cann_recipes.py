"""The commands of a dry run, against those recorded from the vendor's build."""

import json
import shlex

import pytest

from support import CHECKOUT, hccl_build, shared

# Switches of the vendor's own sources.
PRIVATE = ("-DBUILD_SK_FUNC", "-DHCCL_DTYPE_", "-Dsk_")
STACKS = ["-cce-aicore-function-stack-size=0x8000", "-cce-aicore-stack-size=0x8000"]
NO_OVERFLOW_RECORD = "-cce-aicore-record-overflow=false"
NO_SCALAR_FLUSH = "-cce-aicore-dcci-insert-for-scalar=false"
# The values of -mllvm that asc-devkit 9.1 gives all Ascend C.
ASCEND_C = {
    "dav-c100": [
        NO_OVERFLOW_RECORD,
        "-cce-aicore-function-stack-size=16000",
        "-cce-aicore-jump-expand=false",
    ],
    "dav-m200": [NO_OVERFLOW_RECORD],
    "dav-c220-vec": [*STACKS, NO_OVERFLOW_RECORD, "-cce-aicore-addr-transform", NO_SCALAR_FLUSH],
}


@pytest.fixture(scope="module")
def facts():
    return json.loads(shared("facts/kernel-objects.json").read_text())


@pytest.fixture(scope="module")
def dry_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dry-run")
    (folder / "empty").mkdir()
    result = hccl_build("build", "--backend=cann", "--cann-root=empty", "--dry-run", cwd=folder)
    assert result.returncode == 0, result.stderr
    return folder, result.stdout


@pytest.fixture(scope="module")
def calls(dry_run):
    return json.loads((dry_run[0] / "build/cann/compile_commands.json").read_text())


def calls_for(calls, name):
    """The compiles of an object, and its link or None."""
    source = f"../sources/{name.removesuffix('.o')}.cpp"
    compiles = [call for call in calls if call["file"] == source]
    (last,) = (call for call in calls if call["output"] == f"objects/{name}")
    return compiles, None if last in compiles else last


def flags(arguments):
    """With each -mllvm joined to its value, and without what only names files."""
    words = iter(arguments)
    for word in words:
        if word in ("-mllvm", "-x"):
            yield f"{word} {next(words)}"
        elif word in ("-o", "-MF"):
            next(words)
        elif word.startswith("-") and not word.startswith(("-I", "-MD", *PRIVATE)):
            yield word


def expected_flags(facts, record, unit):
    words = [word for name in unit["flag_sets"] for word in facts["flag_sets"][name]]
    words += [f"-D{define}" for define in unit.get("defines", ())]
    return sorted(flags([*words, f"--cce-aicore-arch={record['cce_aicore_arch']}"]))


def check_link(facts, record, compiles, link):
    assert bool(link) == bool(record["linked"]), record["name"]
    if link:
        files = {"<inputs>": [c["output"] for c in compiles], "<output>": [link["output"]]}
        recipe = facts["link_flag_sets"][record["link_flags"]]
        assert link["arguments"][1:] == [each for w in recipe for each in files.get(w, [w])]
        assert link["arguments"][0].endswith("/ld.lld")


def test_the_93_collective_objects_follow_their_recipes(facts, calls):
    records = [r for r in facts["objects"] if r["family"] not in ("vector_reduce", "memset")]
    assert len(records) == 93
    for record in records:
        compiles, link = calls_for(calls, record["name"])
        assert [sorted(flags(call["arguments"])) for call in compiles] == [
            expected_flags(facts, record, unit) for unit in record["compile"]
        ], record["name"]
        check_link(facts, record, compiles, link)


def test_the_58_others_are_linked_and_get_ascend_cs_flags_as_well_as_their_own(facts, calls):
    records = [r for r in facts["objects"] if r["family"] in ("vector_reduce", "memset")]
    records = [r | r.get("inferred", {}) for r in records]
    assert len(records) == 58
    for record in records:
        (call,), link = calls_for(calls, record["name"])
        unit = record if "inferred" in record else record["compile"][0]
        ascend_c = (f"-mllvm {value}" for value in ASCEND_C[record["cce_aicore_arch"]])
        expected = sorted([*expected_flags(facts, record, unit), "-std=c++17", *ascend_c])
        assert sorted(flags(call["arguments"])) == expected, record["name"]
        assert any(word.endswith("/asc/include/basic_api") for word in call["arguments"])
        check_link(facts, record | {"linked": True, "link_flags": "tbe"}, [call], link)


def hccls_flags(name):
    """From the CMake files of hccl 9.2, in src/ops/*/template/aiv/kernel."""
    is_910_96 = "910_96" in name
    values = [*STACKS, NO_OVERFLOW_RECORD, "-cce-aicore-addr-transform"]
    values.append("--cce-aicore-jump-expand=true")
    words = ["-c", "-x cce", "-O2", "--cce-aicore-only", "-std=c++17", "-fstack-protector-all"]
    words.append(f"--cce-aicore-arch=dav-{'920r1' if is_910_96 else 'c310'}-vec")
    if is_910_96 or "all_to_all_v" in name:
        words.append("--cce-aicore-input-parameter-size=28000")
    if "superkernel" in name:
        values.append(NO_SCALAR_FLUSH)
        words += ["-DASCENDC_DUMP", "-DCONST_TILING", "-DDETERMINISTIC_MODE=0", "-DL2_CACHE_HINT"]
        words += ["-DTILING_KEY_VAR=0UL", "-D__ASCENDC_ENABLE_SUPER_KERNEL__"]
    # hccl spells these out for its superkernels only. We do so for every object.
    chip = ("920", "920R1") if is_910_96 else ("310", "C310")
    words += [f"-D__CCE_AICORE__={chip[0]}", f"-D__DAV_{chip[1]}__"]
    return {*words, *(f"-mllvm {value}" for value in values)}


def test_hccls_100_objects_follow_its_recipes(workshop):
    workshop.run("build", "--block=HcclLib", "--backend=cann", "--cann-root=none", "--dry-run")

    calls = json.loads((workshop.build_dir / "cann/compile_commands.json").read_text())
    names = [c["output"].removeprefix("objects/") for c in calls if "objects/" in c["output"]]
    assert (len(names), sum("superkernel" in name for name in names)) == (100, 80)
    for name in names:
        (call,), link = calls_for(calls, name)
        assert set(flags(call["arguments"])) == hccls_flags(name), name
        linking = [
            "-m",
            "aicorelinux",
            "-Ttext=0",
            call["output"],
            "-static",
            "-o",
            f"objects/{name}",
        ]
        assert (link and link["arguments"][1:]) == (None if "superkernel" in name else linking)


def test_every_device_function_but_the_entries_is_inlined_by_force(dry_run):
    files = [*CHECKOUT.glob("kernels/**/*.h"), *dry_run[0].glob("build/sources/*")]
    lines = (line for file in files for line in file.read_text().splitlines())

    (definition,) = (line for line in lines if "__aicore__" in line and 'extern "C"' not in line)
    assert definition.startswith("#define AICORE_INLINE")
    assert "always_inline" in definition


def test_a_dry_run_prints_those_commands_and_makes_no_object(dry_run, calls):
    folder, printed = dry_run

    assert [shlex.split(line) for line in printed.splitlines()] == [
        ["cd", calls[0]["directory"]],
        *(call["arguments"] for call in calls),
    ]
    assert not list(folder.rglob("*.o"))


def dry_run_flags(workshop, name):
    plan = workshop.json("build", name, "--backend=cann", "--cann-root=none", "--dry-run")
    return plan["commands"][0]


def test_a_project_replaces_one_flag_set(workshop):
    workshop.write("kernels/a.toml", 'flag_set.parameter_size = []\nflag_set.extra = ["-DA=b c"]')

    command = dry_run_flags(workshop, "hccl_aiv_broadcast_op")

    assert "-DA=b c" in command
    assert "-DASCENDC_DUMP=0" in command
    assert not any("parameter-size" in word for word in command)


def test_a_family_names_a_recipe_of_its_own(workshop):
    workshop.edit("kernels/dynamic.toml", "[family.memset]", '[family.memset]\nrecipe = "mine"')
    workshop.write("kernels/mine.toml", 'flag_set.o = ["-O3"]\nrecipe.mine.compile = ["o"]')

    assert list(flags(dry_run_flags(workshop, "MemSet*910"))) == [
        "-O3",
        "--cce-aicore-arch=dav-c100",
    ]


def test_the_950s_macros_follow_the_chip_and_not_the_layout(workshop):
    hccl_build("init", workshop.project)

    assert "-D__DAV_C310__" in dry_run_flags(workshop, "example_add_float16_950")
    assert "-D__DAV_C310__" not in dry_run_flags(workshop, "example_add_float16_910B1")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('recipe.x.compile = ["bass"]', ("recipe.x", 'did you mean "base"')),
        ('recipe.x = {compile = [], layouts = ["mesh"]}', ("recipe.x", "aiv_950 already serves")),
        ('recipe.x = {compile = [], bound_copy = ["base"]}', ("recipe.x", "add `link`")),
        ('flag_set.x = "-O3"', ("flag_set.x", "array")),
        ('flag_set.x = ["a\\nb"]', ("flag_set.x", "matching")),
    ],
)
def test_a_mistake_in_a_recipe_names_the_file_and_key(workshop, text, words):
    file = workshop.write("kernels/mine.toml", text)

    result = workshop.run("list")

    assert result.stderr.startswith(f"{file}:1: error[")
    assert all(word in result.stderr for word in words), result.stderr
