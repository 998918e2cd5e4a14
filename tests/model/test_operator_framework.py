"""Kernels that are written for the operator framework: tiling data, tiling keys and workspaces."""

import struct

import numpy as np
import pytest

from hccl_build.sim import Cluster, UserError, compile_kernel

HOST_HEADER = """\
#include "register/op_impl_registry.h"
namespace optiling {
#define AXES 2
constexpr uint32_t UNUSED = Unknown();
constexpr uint32_t LENGTHS = AXES + 1;
BEGIN_TILING_DATA_DEF(Part)
  TILING_DATA_FIELD_DEF(uint16_t, first);  // TILING_DATA_FIELD_DEF(uint64_t, gone);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(PartOp, Part)

BEGIN_TILING_DATA_DEF(Whole)
  TILING_DATA_FIELD_DEF_ARR(uint8_t, LENGTHS, lengths);
  TILING_DATA_FIELD_DEF_STRUCT(Part,
                               part);
  TILING_DATA_FIELD_DEF(uint32_t, last);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(MyOperator, Whole)

BEGIN_TILING_DATA_DEF(Other)
  TILING_DATA_FIELD_DEF(uint32_t, last);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(MyOperator_20, Other)

BEGIN_TILING_DATA_DEF(ForTheCube)
  TILING_DATA_FIELD_DEF_STRUCT(TCubeTiling, cube);
END_TILING_DATA_DEF;
}
"""
KERNEL = """\
#include "kernel_operator.h"
#include "kernel_tiling/kernel_tiling.h"
extern "C" __global__ __aicore__ void my_operator(GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  REGISTER
  GET_TILING_DATA(data, tiling);
  auto* out = reinterpret_cast<__gm__ uint32_t*>(AscendC::GetUserWorkspace(workspace));
  out[0] = data.last;
  if (TILING_KEY_IS(10)) {
    GET_TILING_DATA_MEMBER(Whole, part, part, tiling);
    out[1] = part.first;
  }
}
"""
WHOLE = struct.pack("3B5xH6xI4x", 1, 2, 3, 500, 70000)


def run(folder, key, data, header=HOST_HEADER, register=""):
    (folder / "my_operator.cpp").write_text(KERNEL.replace("  REGISTER\n", register))
    (folder / "tiling.h").write_text(header, encoding="utf-8")
    entries = compile_kernel(
        folder / "my_operator.cpp",
        soc="910B1",
        defines={"TILING_KEY_VAR": key},
        tiling=folder / "tiling.h",
    )
    with Cluster("910B1") as cluster:
        out = cluster[0].tensor(np.zeros(2, np.uint32))
        cluster[0].launch(entries["my_operator"], out, cluster[0].tensor(data), blocks=1)
        cluster.run()
        return out.numpy().tolist()


@pytest.mark.parametrize("header", [HOST_HEADER, "\ufeff" + HOST_HEADER.replace("\n", " \r\n")])
def test_tiling_data_has_the_layout_that_the_hosts_header_gives_it(tmp_path, header):
    assert run(tmp_path, 10, WHOLE, header) == [70000, 500]


def test_a_tiling_key_chooses_its_own_struct_and_branch(tmp_path):
    assert run(tmp_path, 20, struct.pack("I", 9)) == [9, 0]


def test_a_kernel_can_register_its_struct_itself(tmp_path):
    assert run(tmp_path, 30, WHOLE, register="REGISTER_TILING_DEFAULT(Other);")[0] == 0x030201


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ("struct Whole {};", "defines no tiling data"),
        (HOST_HEADER.replace("(Other)", "(Other)\n#if WIDE\n#endif"), 'Other depends on "#if"'),
    ],
)
def test_a_header_that_cannot_be_read_is_refused(tmp_path, header, message):
    with pytest.raises(UserError, match=message):
        run(tmp_path, 10, WHOLE, header)
