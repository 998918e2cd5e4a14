import json
import re
from pathlib import Path

import pytest

from support import CHECKOUT, hccl_build, shared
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


def test_a_note_fails_nothing(tmp_path):
    path = write(tmp_path / "b.xml", block(files('value="a" release_type="debug"')))

    result = invoke("validate", path, "--strict")

    assert (result.exit_code, result.stdout) == (
        0,
        "validate: no errors in demo (1 file); 1 note\n",
    )


def test_malformed_xml_is_a_finding_in_json_too(tmp_path):
    result = invoke("validate", "--json", write(tmp_path / "b.xml", "<block>"))

    [fault] = json.loads(result.stdout)["diagnostics"]
    assert (result.exit_code, fault["code"]) == (1, "malformed-xml")


def test_a_block_that_cannot_be_opened_is_a_finding(tmp_path):
    path = write(tmp_path / "p.xml", product(f'<block name="{"x" * 300}"/>'))

    assert codes(path) == ["missing-block"]


def test_a_misplaced_setting_is_told_where_it_belongs(tmp_path):
    [fault] = findings(write(tmp_path / "p.xml", configured("", "<copy_all>true</copy_all>")))

    assert (fault["code"], fault["help"]) == ("unknown-element", "move it into <package_info>")


def test_lines_are_right_in_a_long_file(tmp_path):
    body = "\n" * 70_000 + '<file_info>\n<file value="a" install_mod="9"/>\n</file_info>'

    [fault] = findings(write(tmp_path / "b.xml", block(body)))

    assert fault["line"] == 70_003


def test_a_block_given_with_its_product_inherits_from_it(tmp_path):
    """This is what the pre-commit hook runs when a block has changed."""
    changed = write(tmp_path / "Demo.xml", block(files('value="a"'), attributes=""))
    reference = '<block name="Demo" install_mod="440" install_type="run"/>'

    assert codes(changed) == ["missing-attribute"] * 2
    assert codes(write(tmp_path / "p.xml", product(reference)), changed) == []
