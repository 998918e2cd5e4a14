import json

import pytest

from support import CHECKOUT, hccl_build, shared
from support.manifests import block, directories, files, write

COMMLIB = (CHECKOUT / "packaging/CommLib.xml").read_text()


def findings(*arguments):
    result = hccl_build("validate", "--json", *arguments)
    found = json.loads(result.stdout)["diagnostics"]
    return result.returncode, [each for each in found if each["severity"] == "error"]


def test_our_products_pass_strictly():
    result = hccl_build("validate", "--strict")

    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout == "validate: no errors in hcomm-cpu (212 files), hcomm (212 files)\n"


def test_the_spec_passes():
    assert findings(shared("spec/CommLib.xml")) == (0, [])


def test_a_projects_block_is_checked_against_the_catalog_both_ways(tmp_path):
    text = COMMLIB.replace("dynamic_add_int8_v80", "dynamic_add_int9_v80")
    path = write(tmp_path / "packaging/CommLib.xml", text)

    status, found = findings("--project", tmp_path)

    by_code = {finding["code"]: finding for finding in found}
    assert (status, len(found)) == (1, 2)
    assert by_code["unknown-kernel"] == {
        "file": str(path),
        "line": text[: text.index("int9")].count("\n") + 1,
        "severity": "error",
        "code": "unknown-kernel",
        "message": 'no catalog entry builds "dynamic_add_int9_v80.o"',
        "help": 'did you mean "dynamic_add_int8_v80.o"?',
    }
    assert by_code["unlisted-kernel"]["file"].endswith(".toml")


def test_a_bad_path_does_not_make_every_kernel_unlisted(tmp_path):
    text = COMMLIB.replace('install_path="$(TARGET_ENV)/lib64"', 'install_path="/lib64"', 1)

    _, found = findings(write(tmp_path / "CommLib.xml", text))

    assert [finding["code"] for finding in found] == ["unsafe-path"]


def test_objects_of_another_block_raise_no_alarm(tmp_path):
    assert findings(write(tmp_path / "b.xml", block(files('value="theirs.o"')))) == (0, [])


@pytest.mark.parametrize("folder", ["$(ARCH)", "x86_64", "aarch64"])
def test_a_clash_on_either_architecture_is_reported_once(folder, tmp_path):
    body = files('value="a" install_path="$(ARCH)"', f'value="a" install_path="{folder}"')

    _, found = findings(write(tmp_path / "b.xml", block(body)))

    assert [finding["code"] for finding in found] == ["duplicate-destination"]


@pytest.mark.parametrize(("options", "status"), [([], 0), (["--strict"], 1)])
def test_only_strict_fails_on_a_warning(options, status, tmp_path):
    path = write(tmp_path / "b.xml", block(directories('value="a"', 'value="a" install_mod="750"')))

    result = hccl_build("validate", path, *options)

    assert result.returncode == status
    assert f"{path}:2: warning[conflicting-mode]: " in result.stderr


def test_malformed_xml_is_a_finding_in_json_too(tmp_path):
    status, found = findings(write(tmp_path / "b.xml", "<block>"))

    assert (status, [finding["code"] for finding in found]) == (1, ["malformed-xml"])
