"""The whole path to a device package, with a stand-in for the compiler."""

import json
import shutil
import struct

import pytest
from elftools.elf.elffile import ELFFile

from support import shared
from support.toolkits import CPU, make_toolkit, recorded_calls
from support.workshop import ADD_INT8, ONE_SHOT, Workshop, line_of

SYNC = "hccl_aiv_sync_op"
NO_TOOLKIT = {"ASCEND_HOME_PATH": "", "ASCEND_OPP_PATH": "", "ASCEND_TOOLKIT_HOME": ""}


@pytest.fixture
def device(workshop):
    """The options that choose a stand-in toolkit."""
    return "--backend=cann", f"--cann-root={make_toolkit(workshop.folder / 'cann 工具')}"


@pytest.fixture(scope="module")
def packaged(tmp_path_factory):
    workshop = Workshop(tmp_path_factory.mktemp("device"))
    toolkit = make_toolkit(workshop.folder / "cann")
    options = ["--backend=cann", "--cann-root", toolkit, "--allow-missing", "--no-verify"]
    result = workshop.run("package", *options)
    assert result.returncode == 0, result.stderr
    return workshop, toolkit, result.stdout


def test_all_objects_reach_the_device_package(packaged):
    workshop, toolkit, summary = packaged
    folder = workshop.build_dir / "cann"

    delivered = {path.name: path.read_bytes() for path in folder.glob("delivery/**/*.o")}
    planned = [c["arguments"] for c in json.loads((folder / "compile_commands.json").read_text())]

    assert delivered == {path.name: path.read_bytes() for path in folder.glob("objects/*")}
    assert len(delivered) == 151
    assert sorted(call[1:] for call in recorded_calls(toolkit)) == sorted(c[1:] for c in planned)
    assert "package: hcomm " in summary
    assert "AIV_ONLY" in (folder / "delivery/package.info").read_text()
    assert "CPU objects" not in summary


def test_launched_entries_have_their_loader_record_and_bound_copies(packaged):
    for record in json.loads(shared("facts/kernel-objects.json").read_text())["objects"]:
        path = packaged[0].object_file(record["name"].removesuffix(".o"), "cann")
        with path.open("rb") as stream:
            elf = ELFFile(stream)
            records = {s.name: s.data() for s in elf.iter_sections() if ".ascend.meta." in s.name}
            table = elf.get_section_by_name(".symtab")
            defined = {s.name for s in table.iter_symbols() if s["st_shndx"] != "SHN_UNDEF"}
        is_launched = record["family"].startswith("aiv")
        vector_only = struct.pack("<HHI", 1, 4, 3)
        entries = record["entry_symbols"] if is_launched else []
        if record["name"] == "hccl_aiv_broadcast_op.o":  # The reference is hcomm 9.1, and 9.2 adds:
            entries += [symbol.replace("broadcast", "broadcast_cn") for symbol in entries]
        assert records == {f".ascend.meta.{symbol}": vector_only for symbol in entries}
        assert not is_launched or defined >= set(record["other_exported_symbols"])


def test_a_header_edit_compiles_and_links_again_and_nothing_else_does(workshop, device):
    toolkit = workshop.folder / "cann 工具"
    assert workshop.json("build", SYNC, ONE_SHOT, *device)["compiled"]
    assert [call[0] for call in recorded_calls(toolkit)] == ["ccec"] * 6 + ["ld.lld"]
    assert len(workshop.json("build", SYNC, ONE_SHOT, *device)["up_to_date"]) == 2
    assert recorded_calls(toolkit) == []

    workshop.edit("kernels/collective/sync.h", "kWipeStep = 2", "kWipeStep = 3")
    assert workshop.json("build", SYNC, ONE_SHOT, *device)["compiled"] == [f"{SYNC}.o"]
    assert [call[0] for call in recorded_calls(toolkit)] == ["ccec"] * 5 + ["ld.lld"]


@pytest.mark.parametrize(
    "file", [f"{CPU}/asc/include/kernel_operator.h", "tools/ccec_compiler/bin/ccec"]
)
def test_an_upgraded_toolkit_rebuilds(workshop, device, file):
    workshop.run("build", ONE_SHOT, *device)
    with (workshop.folder / "cann 工具" / file).open("a") as stream:
        stream.write("\n")

    assert workshop.json("build", ONE_SHOT, *device)["compiled"] == [f"{ONE_SHOT}.o"]


def test_with_no_depfile_an_object_is_never_taken_for_up_to_date(workshop, device):
    compiler = workshop.folder / "cann 工具/tools/ccec_compiler/bin/ccec"
    compiler.write_text(compiler.read_text() + "rm -f objects/*.d\n")
    workshop.run("build", ONE_SHOT, *device)

    assert workshop.json("build", ONE_SHOT, *device)["compiled"]


def test_an_object_for_the_host_is_refused_and_removed(workshop, device):
    result = workshop.run("build", ONE_SHOT, *device, env={"STAND_IN_FORGETS_THE_MARK": "1"})

    assert result.returncode == 1
    assert "error[bad-object]" in result.stderr
    assert "not for an Ascend core" in result.stderr
    assert not workshop.object_file(ONE_SHOT, "cann").exists()
    assert not workshop.cache.exists()


@pytest.mark.parametrize("backend", ["cpu", "cann"])
def test_an_object_that_lacks_an_entry_is_refused(workshop, device, backend):
    workshop.edit("templates/elementwise.cpp.j2", 'extern "C" ', "")

    result = workshop.run("build", ADD_INT8, *device, f"--backend={backend}")

    assert "lacks the entry add_Ascend910_int8_210000000 and 1 more" in result.stderr
    assert not workshop.object_file(ADD_INT8, backend).exists()


def test_an_object_for_the_loader_that_is_not_linked_is_refused(workshop, device):
    recipe = 'recipe.vector_linked = { layouts = ["elementwise_3word"], compile = ["base"] }'
    workshop.write("kernels/mine.toml", recipe)

    result = workshop.run("build", ADD_INT8, *device)

    assert "error[bad-object]: the output is relocatable" in result.stderr
    assert not workshop.object_file(ADD_INT8, "cann").exists()


def test_a_cpu_object_put_among_device_objects_is_replaced(workshop, device):
    workshop.run("build", ONE_SHOT)
    workshop.run("build", ONE_SHOT, *device)
    genuine = workshop.object_file(ONE_SHOT, "cann").read_bytes()
    shutil.copy(workshop.object_file(ONE_SHOT), workshop.object_file(ONE_SHOT, "cann"))

    workshop.run("build", ONE_SHOT, *device)

    assert workshop.object_file(ONE_SHOT, "cann").read_bytes() == genuine


def test_a_failed_compile_takes_its_linked_object_with_it(workshop, device):
    workshop.run("build", ADD_INT8, *device)
    header = workshop.edit("kernels/base/span.h", "a < b ? a : b", "misspelt")

    result = workshop.run("build", ADD_INT8, *device)

    assert result.stderr.startswith(f"{line_of(header, 'misspelt')}: error[compile-error]")
    assert not workshop.object_file(ADD_INT8, "cann").exists()


@pytest.mark.parametrize(
    ("layout", "programs", "compiler", "headers"),
    [
        ("9.x", "tools/ccec_compiler/bin", "ccec", "asc/impl/basic_api"),
        ("9.x", f"{CPU}/ccec_compiler/bin", "bisheng", "asc/include/simt_api"),
        ("8.x", "compiler/ccec_compiler/bin", "ccec", "ascendc/include/basic_api/interface"),
        ("tikcfw", "tools/ccec_compiler/bin", "ccec", "../tools/tikcpp/tikcfw/impl"),
    ],
)
def test_each_layout_is_found(workshop, layout, programs, compiler, headers):
    root = make_toolkit(workshop.folder / "cann", layout, programs, compiler)

    plan = workshop.json("build", ADD_INT8, "--backend=cann", "--cann-root=cann", "--dry-run")

    compiling, linking = plan["commands"]
    assert (compiling[0], linking[0]) == (
        f"{root}/{programs}/{compiler}",
        f"{root}/{programs}/ld.lld",
    )
    assert f"-I{(root / CPU / headers).resolve()}" in compiling
    assert f"-I{root}/{CPU}/ascendc/include/highlevel_api" in compiling


@pytest.mark.parametrize(
    ("variable", "value", "place"),
    [
        ("ASCEND_HOME_PATH", "a", "a"),
        ("ASCEND_OPP_PATH", "a/opp", "a"),
        ("ASCEND_TOOLKIT_HOME", "a", "a"),
        ("HOME", "", "Ascend/ascend-toolkit/latest"),
        ("HOME", "", "Ascend/cann"),
    ],
)
def test_the_documented_variables_and_places_are_tried(workshop, variable, value, place):
    root = make_toolkit(workshop.folder / place)
    env = {**NO_TOOLKIT, variable: str(workshop.folder / value)}

    plan = workshop.json("build", ADD_INT8, "--backend=cann", "--dry-run", env=env)

    assert plan["commands"][0][0].startswith(f"{root}/")


def test_with_no_toolkit_the_error_says_where_it_looked(workshop):
    env = {**NO_TOOLKIT, "HOME": str(workshop.folder), "ASCEND_HOME_PATH": "/no/cann"}

    result = workshop.run("build", ADD_INT8, "--backend=cann", env=env)

    assert result.returncode == 1
    for place in ("/no/cann (ASCEND_HOME_PATH)", "/usr/local/Ascend/cann", "ccec_compiler/bin"):
        assert place in result.stderr
    assert not (workshop.build_dir / "cpu").exists()


def test_a_root_that_was_given_is_not_swapped_for_another(workshop):
    env = {"ASCEND_HOME_PATH": str(make_toolkit(workshop.folder / "cann"))}

    result = workshop.run("build", ADD_INT8, "--backend=cann", "--cann-root=other", env=env)

    assert "error[no-toolkit]" in result.stderr
    assert f"{workshop.folder}/other (--cann-root)" in result.stderr
