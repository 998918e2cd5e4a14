"""From a file to its entries, as a new user goes."""

import re
import shutil
import subprocess
import sys

import numpy as np
import pytest

from hccl_build.sim import UserError, compile_kernel
from support import CHECKOUT

EXAMPLE = CHECKOUT / "examples/scale"


def test_the_readmes_test_passes_in_any_folder_and_leaves_nothing_there(tmp_path):
    (quoted,) = re.findall(r"```python\n(.*?)```", (CHECKOUT / "README.md").read_text(), re.DOTALL)
    assert quoted == (EXAMPLE / "test_scale.py").read_text()
    assert len(quoted.splitlines()) < 15
    folder = shutil.copytree(EXAMPLE, tmp_path / "a b")
    files = set(folder.iterdir())

    pytest_command = [sys.executable, "-B", "-m", "pytest", "-p", "no:cacheprovider", "-Werror"]
    result = subprocess.run(pytest_command, cwd=folder, capture_output=True, text=True)

    assert "1 passed" in result.stdout, result.stdout
    assert set(folder.iterdir()) == files


def test_defines_headers_and_templates_reach_the_compiler(tmp_path, cluster, device):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/base.h").write_text("constexpr int kBase = 100;")
    (source := tmp_path / "put.cpp").write_text(
        '#include "kernel_operator.h"\n#include "base.h"\n'
        "template <int kMore> __global__ __aicore__ void put(__gm__ int32_t* out) {\n"
        "  *out = kBase + TENS + kMore;\n}\n"
    )
    kernels = compile_kernel(
        source, soc="ascend910b1", defines={"TENS": 20}, include_dirs=[tmp_path / "lib"]
    )
    out = device.empty(1, np.int32)

    device.launch(kernels["put<3>"], out, blocks=1)
    cluster.run()

    out.assert_equal([123])


def test_a_missing_name_lists_the_others(kernels):
    with pytest.raises(KeyError, match=r"kernels.cpp has no __global__ function cpy; .*copy"):
        kernels["cpy"]


def test_a_compile_error_names_its_line(tmp_path):
    (source := tmp_path / "bad.cpp").write_text("\nnot C++\n")

    with pytest.raises(UserError, match=r"bad\.cpp:2"):
        compile_kernel(source, soc="910B1")
