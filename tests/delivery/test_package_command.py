import hashlib
import json
import os
import shutil
import subprocess

import pytest

from support import CHECKOUT, hccl_build, program
from support.installing import installed, listing
from support.manifests import (
    HOST,
    OTHER_ARCH,
    block,
    files,
    invoke,
    shared_library,
    stage,
    write,
)

KERNEL = "dynamic_add_int8_v80.o"


@pytest.fixture
def run(tmp_path):
    """Packages a block of these files, from within tmp_path, into out/."""

    def run(leaves, *options):
        write(tmp_path / "Demo.xml", block(files(*leaves)))
        command = ["package", "Demo.xml", "--output=out", "--no-verify", *options]
        return invoke(*command, cwd=tmp_path, env={"CXX": "g++"})

    return run


def contents(folder):
    paths = [path for path in folder.rglob("*") if path.is_file()]
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def info(output):
    return (output / "delivery/package.info").read_text().splitlines()


def test_supplied_files_are_found_by_their_copy_type(run, tmp_path):
    stage(tmp_path / "src", ["repo/include/a.h", "repo/new/sub/b.h"])
    stage(tmp_path / "libs", ["c.so"])
    leaves = [
        'value="a.h" copy_type="source" src_path="repo/include"',
        'value="b.h" copy_type="source" src_path="repo/old/sub"',
        'value="c.so" copy_type="delivery" src_path="build"',
    ]

    result = run(
        leaves, "--source-root=src", "--map-source=repo/old=repo/new", "--delivery-dir=libs"
    )

    assert result.exit_code == 0, result.stderr
    payload = contents(tmp_path / "out/delivery/payload")
    assert [payload[name] for name in ("a.h", "b.h", "c.so")] == [b"a.h", b"b.h", b"c.so"]


def test_allow_missing_still_says_where_a_file_is(run, tmp_path):
    stage(tmp_path / "checkout", ["include/a.h"])
    leaf = 'value="a.h" copy_type="source" src_path="repo/include"'

    result = run([leaf], "--source-root=checkout", "--allow-missing")

    assert result.exit_code == 0
    assert "warning[stale-src-path]" in result.stderr
    assert "--map-source repo=.\n" in result.stderr


@pytest.mark.parametrize(("name", "built"), [("CommLib", [KERNEL]), ("Other", [])])
def test_a_wildcard_in_the_catalogs_block_covers_built_objects(tmp_path, name, built):
    stage(tmp_path / "libs", ["dynamic_add_int8_v80_mine.o"])
    write(tmp_path / "m.xml", block(files('value="dynamic_add_int8_v80*.o"'), name))

    invoke("package", "m.xml", "--delivery-dir=libs", "--output=out", cwd=tmp_path)

    shipped = sorted(path.name for path in tmp_path.glob("out/delivery/payload/*.o"))
    assert shipped == [*built, "dynamic_add_int8_v80_mine.o"]


def test_filelist_and_validate_see_those_objects_too(tmp_path):
    path = write(tmp_path / "m.xml", block(files('value="dynamic_add_int*_v80.o"'), "CommLib"))

    assert invoke("filelist", path).stdout.count(",copy,dynamic_add_int") == 3
    assert "(3 files)" in invoke("validate", path).stdout


def test_every_missing_file_is_reported_and_nothing_is_written(run, tmp_path):
    result = run(['value="a.h" copy_type="source"', 'value="b.so"'])

    assert (result.exit_code, result.stderr.count("Demo.xml:2: error[missing-file]")) == (1, 2)
    assert "give --source-root" in result.stderr
    assert "give --delivery-dir" in result.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("attribute", "options", "note"),
    [
        ('optional="true"', [], "Left out 1 optional file: gone"),
        ("", ["--allow-missing"], "Left out 1 missing mandatory file: gone"),
    ],
)
def test_a_file_left_out_is_named_and_takes_its_link_along(run, tmp_path, attribute, options, note):
    stage(tmp_path / "staged", ["here"])
    leaves = ['value="here"', f'value="gone" install_softlink="link" {attribute}']

    result = run(leaves, "--staged=staged", *options)

    assert note in result.stdout
    assert "omitted=gone" in info(tmp_path / "out")
    assert {path.name for path in (tmp_path / "out/delivery/payload").iterdir()} == {
        "here",
        "set_env.sh",
        "share",
    }


@pytest.mark.parametrize(
    ("leaf", "options", "code"),
    [
        ('value="a" install_mod="999"', ["--staged=in"], "bad-mode"),
        ('value="pipe.o"', ["--staged=in"], "unsupported"),
        ('value="folder" configurable="true"', ["--staged=in"], "unsupported"),
        (
            'value="a" optional="true"',
            ["--source-root=in", "--map-source=x=y"],
            "unused-source-map",
        ),
        (f'value="{KERNEL}"', [f"--arch={OTHER_ARCH}"], "wrong-arch"),
    ],
)
def test_a_fault_stops_packaging_before_anything_is_built(run, tmp_path, leaf, options, code):
    stage(tmp_path / "in", ["a", "folder/b"])
    os.mkfifo(tmp_path / "in/pipe.o")

    result = run([leaf], *options)

    assert result.exit_code == 1
    assert f"error[{code}]" in result.stderr
    assert {path.name for path in tmp_path.iterdir()} == {"Demo.xml", "in"}


@pytest.mark.parametrize(
    "options",
    [
        ["--format=tree,zip"],
        ["--package-version=1 $(id)"],
        ["--staged=.", "--delivery-dir=."],
        ["--with-kernels"],
        ["--format=tree", "--sign=key"],
        ["--tag=nightly"],
        ["--map-source=a=b"],
        ["--source-root=.", "--map-source=a"],
    ],
)
def test_wrong_usage_exits_2(run, options):
    assert run([], *options).exit_code == 2


def test_a_staged_package_has_canns_name_and_builds_nothing(run, tmp_path):
    stage(tmp_path / "staged", [KERNEL])
    options = ["--staged=staged", f"--arch={OTHER_ARCH}", "--package-version=9.2.RC1"]

    run([f'value="{KERNEL}"'], *options, "--format=run")

    stem = f"dist/cann-demo_9.2.rc1_linux-{OTHER_ARCH}"
    assert set(contents(tmp_path / "out")) == {f"{stem}.run", f"{stem}.cdx.json", "dist/SHA256SUMS"}
    assert not (tmp_path / "build").exists()


def test_the_locale_does_not_change_the_names_in_a_package(tmp_path):
    stage(tmp_path, ["a"])
    write(tmp_path / "Demo.xml", block(files('value="a" install_path="库"')))
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}

    for output, env in [("one", {"PYTHONUTF8": "1"}), ("two", ascii_only)]:
        hccl_build("package", "Demo.xml", "--staged=.", "--output", output, cwd=tmp_path, env=env)

    assert contents(tmp_path / "one") == contents(tmp_path / "two")
    assert "delivery/payload/库/a" in contents(tmp_path / "two")


def test_packaging_again_drops_files_that_are_no_longer_listed(run, tmp_path):
    stage(tmp_path / "staged", ["old", "new"])
    run(['value="old"'], "--staged=staged")

    run(['value="new"'], "--staged=staged")

    assert {path.name for path in (tmp_path / "out").iterdir()} == {"delivery", "dist"}
    payload = tmp_path / "out/delivery/payload"
    assert {path.name for path in payload.iterdir()} == {"new", "set_env.sh", "share"}


def test_a_failure_in_the_last_format_leaves_the_former_output_whole(run, tmp_path):
    stage(tmp_path / "staged", ["old", "new"])
    template = write(tmp_path / "project/templates/package/run-header.sh.j2", "\n{{ nothing }}")
    run(['value="old"'], "--staged=staged")
    before = listing(tmp_path / "out"), contents(tmp_path / "out")

    result = run(['value="new"'], "--staged=staged", "--project=project")

    assert f"{template}:2: error[template-error]" in result.stderr
    assert (listing(tmp_path / "out"), contents(tmp_path / "out")) == before


def test_a_delivery_folder_of_someone_elses_is_kept(run, tmp_path):
    stage(tmp_path / "out/delivery", ["install.sh", "thesis.tex"])
    before = contents(tmp_path / "out")

    result = run([])

    assert "error[foreign-output]" in result.stderr
    assert contents(tmp_path / "out") == before


def test_a_built_kernel_wins_and_marks_the_package_even_when_staged_later(run, tmp_path):
    stage(tmp_path / "libs", [KERNEL])
    leaves = [f'value="{KERNEL}" optional="true"']

    built = run(leaves, "--delivery-dir=libs", "--package-version=1")

    assert f"The build replaced 1 supplied file: {KERNEL}" in built.stdout
    assert "CPU objects" in built.stdout, built.stderr
    assert (tmp_path / "out/delivery/payload" / KERNEL).read_bytes().startswith(b"\x7fELF")
    assert (tmp_path / f"out/dist/cann-demo-cpu_1_linux-{HOST}.run").is_file()
    recorded = info(tmp_path / "out")
    assert {"name=demo-cpu", "cpu_objects=yes", "soc=910"} <= set(recorded)

    shutil.rmtree(tmp_path / "out")
    run(leaves, "--staged=build/cpu/objects", "--package-version=1")
    assert info(tmp_path / "out") == [line for line in recorded if line != "verified=no"]
    assert "wrong-arch" in run(leaves, "--staged=build/cpu/objects", f"--arch={OTHER_ARCH}").stderr


def test_a_limit_that_kernels_share_is_stated_once(run, tmp_path):
    result = run(['value="hccl_aiv_broadcast_op.o"', 'value="hccl_aiv_all_gather_op.o"'])

    assert "Its kernels have 1 limit" in result.stdout, result.stderr
    [limit] = [line for line in info(tmp_path / "out") if line.startswith("limit=")]
    assert "AIV_ONLY" in limit


def test_a_package_for_one_chip_holds_only_its_kernels(run, tmp_path):
    result = run([f'value="{KERNEL}"', 'value="dynamic_add_int8_v51.o"'], "--soc=Ascend910")

    assert [path.name for path in tmp_path.glob("out/delivery/payload/*.o")] == [KERNEL]
    assert [line for line in info(tmp_path / "out") if line.startswith("soc=")] == ["soc=910"]
    assert "Left out" not in result.stdout


def test_a_device_package_refuses_a_staged_cpu_object(run, tmp_path):
    write(tmp_path / "in" / KERNEL, shared_library())

    result = run([f'value="{KERNEL}"'], "--staged=in", "--backend=cann")

    assert result.exit_code == 1
    assert f"error[cpu-object]: in/{KERNEL} is a CPU object" in result.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(("backend", "are_ours"), [("cann", True), ("cpu", False)])
def test_only_a_package_of_our_kernels_states_their_limits(run, tmp_path, backend, are_ours):
    stage(tmp_path / "in", ["hccl_aiv_broadcast_op.o"])

    summary = run(['value="hccl_aiv_broadcast_op.o"'], "--staged=in", f"--backend={backend}").stdout

    assert ("limit" in summary) == are_ours
    assert any(line.startswith("limit=") for line in info(tmp_path / "out")) == are_ours
    assert "CPU objects" not in summary


def test_a_package_records_what_it_was_made_from(run, tmp_path):
    stage(tmp_path / "libs", ["c.so"])
    compiler = subprocess.check_output([program("g++"), "-dumpfullversion"], text=True).strip()

    def listed(name, path):
        return {"name": name, "sha256": hashlib.sha256(path.read_bytes()).hexdigest()}

    run([f'value="{KERNEL}"', 'value="c.so"'], "--delivery-dir=libs")

    text = (tmp_path / "out/delivery/payload/share/info/demo/provenance.json").read_text()
    record, source = json.loads(text), "kernels/dynamic/elementwise.h"
    assert record["backend"] == "cpu"
    assert compiler in record["compiler"]
    assert record["manifests"] == [listed("Demo.xml", tmp_path / "Demo.xml")]
    assert record["supplied"] == [listed("c.so", tmp_path / "libs/c.so")]
    assert listed(source, CHECKOUT / source) in record["sources"]
    assert str(tmp_path) not in text


def test_install_refreshes_the_default_package_and_no_other(tmp_path):
    def default_product(folder):
        text = block(files(f'value="x" optional="true" install_softlink="{folder}/x"'), "Mine")
        body = f'<dir_info><path value="{folder}"/></dir_info></block>'
        write(tmp_path / "packaging/hcomm-cpu.xml", text.replace("</block>", body))

    def install(*options):
        result = hccl_build("install", *options, "--run", "--install-path=p", cwd=tmp_path)
        assert result.returncode == 0, result.stderr
        return set(installed(tmp_path / "p"))

    default_product("first")
    assert install("--project=.") == {"first"}
    default_product("second")
    assert install() == {"first"}
    assert install("--project=.") == {"second"}
    hccl_build("package", "--project=.", "--staged", stage(tmp_path / "in", ["x"]), cwd=tmp_path)
    default_product("third")
    assert install("--project=.") == {"second", "second/x", "x"}


def test_install_passes_on_the_installers_status(demo, tmp_path):
    output = demo.parents[1]

    result = hccl_build("install", "--output", output, "--uninstall", f"--install-path={tmp_path}")

    assert result.returncode == 1
    assert "demo is not installed" in result.stderr
