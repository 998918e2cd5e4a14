import json
import re
import subprocess
from pathlib import Path

import pytest

from support import CHECKOUT, hccl_build, program, shared
from support.manifests import (
    PRODUCTS,
    block,
    configured,
    directories,
    files,
    findings,
    invoke,
    product,
    real_product,
    stage_product,
    write,
)

COMMLIB = (CHECKOUT / "packaging/CommLib.xml").read_text()


def codes(*arguments):
    return [each["code"] for each in findings(*arguments, severity="error")]


def test_our_products_pass_strictly_with_no_compiler():
    result = hccl_build("validate", "--strict", env={"PATH": ""})

    assert (result.returncode, result.stderr) == (0, "")
    assert re.fullmatch(
        r"validate: no errors in hcomm-cpu \(.*, hcomm \(212 files\)\n", result.stdout
    )


@pytest.mark.parametrize("with_inputs", [False, True])
@pytest.mark.parametrize("name", PRODUCTS)
def test_the_only_errors_in_the_real_products_are_hccls_typos(name, with_inputs, tmp_path):
    inputs = ["--arch=x86_64", "--staged", stage_product(tmp_path, name)] if with_inputs else []

    errors = findings(real_product(name), *inputs, severity="error")

    assert [(each["message"], each["help"]) for each in errors] == [
        ('unknown attribute "install_mode"', 'did you mean "install_mod"?')
    ] * (2 if name == "hccl" else 0)
    for each in errors:
        assert "install_mode=" in Path(each["file"]).read_text().splitlines()[each["line"] - 1]


def test_the_spec_has_no_error_and_its_known_oddities_are_named():
    found = findings(shared("spec/CommLib.xml"))

    named = {(each["code"], *re.findall('"([^"]*)"', each["message"])[:1]) for each in found}
    assert "error" not in {each["severity"] for each in found}
    assert named >= {
        ("undeclared-parent", "x86_64-linux"),
        ("undeclared-parent", "x86_64-linux/devlib"),
        ("wider-than-parent", "x86_64-linux/lib64"),
        ("redundant-type", "run;devel;docker"),
        ("matrix-hole", "dynamic_add_float32_v80.o"),
        ("matrix-hole", "hccl_ag_superkernel_mesh_1d_float64.o"),
        ("matrix-hole", "hccl_a2a_superkernel_mesh_1d_float64.o"),
        ("debug-file", "libhccl_v2.so"),
        ("executable-data", "libaicpu_custom.json"),
        ("uneven-mode", "libaicpu_custom.so"),
        ("empty-directory", "compat"),
        ("empty-directory", "x86_64-linux/include/version"),
        ("fixed-version", "hccl-0.1.0-py3-none-any.whl"),
        ("unnamed-group",),
    }


def test_a_projects_block_is_checked_against_the_catalog_both_ways(tmp_path):
    text = COMMLIB.replace("dynamic_add_int8_v80", "dynamic_add_int9_v80")
    path = write(tmp_path / "packaging/CommLib.xml", text)

    found = findings("--project", tmp_path, severity="error")

    by_code = {finding["code"]: finding for finding in found}
    assert len(found) == 2
    assert by_code["unknown-kernel"] == {
        "file": str(path),
        "line": text[: text.index("int9")].count("\n") + 1,
        "severity": "error",
        "code": "unknown-kernel",
        "message": 'no catalog entry builds "dynamic_add_int9_v80.o"',
        "help": 'did you mean "dynamic_add_int8_v80.o"?',
    }
    assert by_code["unlisted-kernel"]["file"].endswith(".toml")


def test_someone_elses_block_need_not_list_every_kernel_of_ours(tmp_path):
    text = COMMLIB.replace('<file value="dynamic_add_int8_v80.o"/>', "")
    path = write(tmp_path / "CommLib.xml", text)

    [found] = findings(path, severity="warning")

    assert (found["code"], found["file"], codes(path)) == ("unlisted-kernel", str(path), [])


def test_a_wildcard_lists_the_kernels_that_it_matches_and_does_not_exclude(tmp_path):
    body = files('value="*.o" exclude="dynamic_add_int8_v80.o"')
    path = write(tmp_path / "packaging/CommLib.xml", block(body, "CommLib"))

    [found] = findings(path, "--project", tmp_path, severity="error")

    assert found["message"].endswith('does not list "dynamic_add_int8_v80.o"')


def test_a_bad_path_does_not_make_every_kernel_unlisted(tmp_path):
    text = COMMLIB.replace('install_path="$(TARGET_ENV)/lib64"', 'install_path="/lib64"', 1)

    assert codes(write(tmp_path / "CommLib.xml", text)) == ["unsafe-path"]


@pytest.mark.parametrize("folder", ["$(ARCH)", "x86_64", "aarch64", "$(ARM)"])
def test_a_clash_on_either_architecture_is_reported_once(folder, tmp_path):
    body = files('value="a" install_path="$(ARCH)"', f'value="a" install_path="{folder}"')

    assert codes(write(tmp_path / "b.xml", block(body))) == ["duplicate-destination"]


@pytest.mark.parametrize(("options", "status"), [([], 0), (["--strict"], 1)])
def test_only_strict_fails_on_a_warning(options, status, tmp_path):
    path = write(tmp_path / "b.xml", block(directories('value="a"', 'value="a" install_mod="750"')))

    result = invoke("validate", path, *options)

    assert result.exit_code == status
    assert f"{path}:2: warning[conflicting-mode]: " in result.stderr


def test_a_note_fails_nothing_and_is_shown_on_request(tmp_path):
    path = write(tmp_path / "b.xml", block(files('value="a" release_type="debug"')))

    quiet, verbose = (invoke("validate", path, option) for option in ("--strict", "--verbose"))

    assert (quiet.exit_code, quiet.stderr) == (0, "")
    assert verbose.stdout == "validate: no errors in demo (1 file); 1 note\n"
    assert "note[debug-file]" in verbose.stderr


def test_a_clean_real_manifest_takes_a_few_lines():
    assert len(invoke("validate", real_product("hcomm")).output.splitlines()) < 10


@pytest.mark.parametrize("command", ["validate", "filelist", "package"])
def test_warnings_of_one_code_are_grouped_or_ignored(command, tmp_path):
    write(tmp_path / "b.xml", block(files(*(f'value="{n}.h" optional="true"' for n in range(5)))))

    grouped = invoke(command, "b.xml", cwd=tmp_path)
    ignored = invoke(command, "b.xml", "--ignore", "odd-mode, Executable-Data", cwd=tmp_path)

    assert grouped.stderr.count("warning[executable-data]") == 1
    assert "(and 4 more like it)" in grouped.stderr
    assert (ignored.exit_code, ignored.stderr) == (0, "")


def test_different_faults_that_fail_the_command_are_all_shown(tmp_path):
    path = write(tmp_path / "b.xml", block(files('value="a.h"', 'value="b.h"')))

    assert invoke("validate", path, "--strict").stderr.count("warning[executable-data]") == 2


@pytest.mark.parametrize("code", ["unsafe-path", "no-such-code"])
def test_only_what_can_be_waived_can_be_ignored(code):
    assert invoke("validate", "--ignore", code).exit_code == 2


def test_malformed_xml_is_a_finding_in_json_too(tmp_path):
    result = invoke("validate", "--json", write(tmp_path / "b.xml", "<block>"))

    [fault] = json.loads(result.stdout)["diagnostics"]
    assert (result.exit_code, fault["code"]) == (1, "malformed-xml")


def test_a_block_that_cannot_be_opened_is_a_finding(tmp_path):
    path = write(tmp_path / "p.xml", product(f'<block name="{"x" * 300}"/>'))

    assert codes(path) == ["missing-block"]


@pytest.mark.parametrize(
    ("inside", "outside", "remedy"),
    [
        ("", "<copy_all>true</copy_all>", "move it into <package_info>"),
        ("<copy_al>true</copy_al>", "", 'did you mean "copy_all"?'),
    ],
)
def test_a_stray_setting_is_a_warning(inside, outside, remedy, tmp_path):
    path = write(tmp_path / "p.xml", configured(inside, outside))

    [fault] = findings(path)

    assert (fault["severity"], fault["help"]) == ("warning", remedy)
    assert invoke("package", path, cwd=tmp_path).exit_code == 0


def test_lines_are_right_in_a_long_file(tmp_path):
    body = "\n" * 70_000 + '<file_info>\n<file value="a" install_mod="9"/>\n</file_info>'

    [fault] = findings(write(tmp_path / "b.xml", block(body)))

    assert fault["line"] == 70_003


def test_a_block_given_with_its_product_inherits_from_it(tmp_path):
    changed = write(tmp_path / "Demo.xml", block(files('value="a"'), attributes=""))
    reference = '<block name="Demo" install_mod="440" install_type="run"/>'

    assert codes(changed) == ["missing-attribute"] * 2
    assert codes(write(tmp_path / "p.xml", product(reference)), changed) == []


def test_the_pre_commit_hook_sees_blocks_in_any_folder_and_deleted_ones(tmp_path):
    hook = dict(re.findall(r"(\w+): (.*)", (CHECKOUT / ".pre-commit-hooks.yaml").read_text()))
    assert (hook["always_run"], hook["pass_filenames"]) == ("true", "false")
    write(tmp_path / "release/p.xml", product('<block name="../far/away/Demo"/>').encode("utf-16"))
    write(tmp_path / "pom.xml", "<project/>")
    changed = write(tmp_path / "far/away/Demo.xml", block(files('value="a"')))
    for arguments in (["init", "-q"], ["add", "."]):
        subprocess.run([program("git"), *arguments], cwd=tmp_path, check=True)

    def run_hook():
        return invoke(*hook["entry"].split()[1:], cwd=tmp_path)

    assert run_hook().stdout == "validate: no errors in demo (1 file)\n"
    write(changed, block(files('value="a" install_mod="9"')))
    assert "error[bad-mode]" in run_hook().stderr
    changed.unlink()
    assert "error[missing-block]" in run_hook().stderr
