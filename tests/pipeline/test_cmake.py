"""The CMake module, with real CMake and the manual's example."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from support import CHECKOUT, program
from support.manifests import invoke

EXAMPLE = re.findall(r"```cmake\n(.*?)```", (CHECKOUT / "docs/cmake.md").read_text(), re.S)[0]


@pytest.fixture
def cmake(starter):
    """Runs a program of CMake's in a project whose path a shell would split."""
    starter.project = starter.project.rename(starter.folder / "my 'project'")

    def run(name, *arguments):
        command = [program(name), *arguments]
        return subprocess.run(command, cwd=starter.project, capture_output=True, text=True)

    return run


def configure(starter, cmake, text):
    starter.write("CMakeLists.txt", text)
    module = invoke("--cmake-dir").stdout.strip()
    executable = Path(sys.executable).with_name("hccl-build")
    options = [f"-DHcclBuild_DIR={module}", f"-DHCCL_BUILD_EXECUTABLE={executable}"]
    return cmake("cmake", "-B", "out", *options)


def test_kernels_are_built_verified_and_packaged_as_targets(starter, cmake):
    out = starter.project / "out"
    probe = (
        'file(GENERATE OUTPUT where CONTENT "$<TARGET_PROPERTY:kernels,HCCL_BUILD_OBJECTS_DIR>")'
    )
    assert configure(starter, cmake, EXAMPLE + probe).stderr == ""

    assert cmake("cmake", "--build", "out").returncode == 0
    assert len(list(Path((out / "where").read_text()).glob("*.o"))) == 2
    assert "1/1 Test #1: kernels-verify" in cmake("ctest", "--test-dir", "out").stdout
    assert cmake("cmake", "--build", "out", "--target", "release").returncode == 0
    assert {".run", ".gz"} <= {path.suffix for path in out.glob("release.out/dist/*")}

    starter.edit("kernels/example/add.h", "AscendC::Add(left", "AscendC::Sub(left")
    for target in ("kernels-verify", "release"):
        result = cmake("cmake", "--build", "out", "--target", target)
        assert result.returncode != 0
        assert "error[wrong-result]" in result.stderr


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("PROJECT", "PROJEKT", "unknown arguments"), ("KERNELS kernels", "", "KERNELS must name")],
)
def test_wrong_arguments_stop_the_configuration(starter, cmake, old, new, message):
    assert message in configure(starter, cmake, EXAMPLE.replace(old, new)).stderr
