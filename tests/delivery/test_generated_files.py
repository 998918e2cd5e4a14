import subprocess

import pytest

from support import program
from support.manifests import block, invoke, real_product, stage_product, write

GENERATED = block("""
<generate_info value="my-lib.h" install_path="inc" install_mod="440" generator="version_header">
  <MY_VERSION>$(ASCEND_VER)</MY_VERSION>
  <MY_TIMESTAMP>$(TIMESTAMP_NO)</MY_TIMESTAMP>
</generate_info>
<generate_info value="scene.info" install_path="" install_mod="440">
  <os>$(OS_NAME)</os><os_version>$(OS_VER)</os_version><arch>$(ARCH)</arch>
</generate_info>""")


def payload_of(manifest, output, *options):
    result = invoke("package", manifest, "--format=tree", "--output", output, *options)
    assert result.exit_code == 0, result.stderr
    return output / "delivery/payload"


@pytest.mark.parametrize(
    ("version", "number", "prerelease"),
    [
        ("9.2.1", 90_201_000, ""),
        ("9.2.0-beta.1", 90_199_801, "beta.1"),
        ("9.2.0-rc.2", 90_199_902, "rc.2"),
        ("8.5.0.alpha002", 80_499_702, "alpha002"),
    ],
)
def test_a_compiler_reads_the_version_from_the_header(version, number, prerelease, tmp_path):
    options = [f"--package-version={version}", "--tag=20260131_235959000"]
    header = payload_of(write(tmp_path / "b.xml", GENERATED), tmp_path, *options) / "inc/my-lib.h"
    checks = [
        f"MY_VERSION_NUM == {number}",
        f"MY_MAJOR == {version[0]}",
        f'!__builtin_strcmp(MY_VERSION_STR, "{version}")',
        f'!__builtin_strcmp(MY_PRERELEASE, "{prerelease}")',
        "MY_TIMESTAMP == 20260131235959000",
    ]

    subprocess.run(
        [program("g++"), "-fsyntax-only", "-Werror", "-include", header, "-xc++", "-"],
        input="".join(f"static_assert({check});\n" for check in checks).encode(),
        check=True,
    )


def test_an_info_file_ends_without_a_newline(tmp_path):
    payload = payload_of(write(tmp_path / "b.xml", GENERATED), tmp_path, "--arch=aarch64")

    assert (payload / "scene.info").read_text() == "os=linux\nos_version=\narch=aarch64"


def test_our_installer_takes_the_place_of_a_products_and_its_version_info_is_kept(tmp_path):
    staged = stage_product(tmp_path / "in", "hcomm")
    write(staged / "share/info/hcomm/script/install.sh", "theirs")
    write(staged / "share/info/hcomm/script/help.info", "theirs")
    write(staged / "share/info/hcomm/version.info", "Version=9.2.0\r\nhost_only=true\r\n")

    payload = payload_of(real_product("hcomm"), tmp_path, "--staged", staged, "--arch=x86_64")

    records = payload / "share/info/hcomm"
    assert not (records / "script/help.info").exists()
    assert (records / "script/install.sh").read_text().startswith("#!/bin/sh")
    assert "host_only" in (records / "version.info").read_text()
    assert '"9.2.0"' in (payload / "x86_64-linux/include/version/hcomm_version.h").read_text()
