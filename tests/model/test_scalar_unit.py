"""Scalar arithmetic, type traits, tensor lists and printing."""

import numpy as np
import pytest

from hccl_build.sim import Cluster, compile_kernel
from support.probes import Probe

VALUES = {
    "min(3, int64_t(-4)) + max(2u, 7u)": 3,
    "Std::max(half(1.5), half(-2)) * 2": 3,
    "abs(int64_t(-5)) + abs(-1.5f) * 2 + Std::abs(half(-1))": 9,
    "sqrt(2.25f) * 2 + Std::sqrt(17)": 7,
    "CeilDivision(7, 2) + AlignUp(33, 32) + CeilDivision(1, 0)": 68,
    # The examples of the vendor's manual.
    "CountLeadingZero(0x0100000000000020)": 7,
    "CountBitsCntSameAsSignBit(0x0100000000000020)": 6,
    "GetSFFValue<1>(0x1000000000000100)": 8,
    "GetSFFValue<0>(~0ul) + CountBitsCntSameAsSignBit(-1) + CountLeadingZero(0)": 62,
    "GetBitCount<0>(0xf0f) - ScalarGetCountOfValue<1>(0xf0f)": 48,
    "ScalarCast<float, int32_t, RoundMode::CAST_ROUND>(-2.5f)": -3,
    "Cast<float, half, RoundMode::CAST_ODD>(2048.5f)": 2050,
    "ToFloat(ToBfloat16(257.0f))": 256,
    "[] { constexpr half tenth = 0.1; half sum = 1; sum += tenth; return -sum * 1024; }()": -1126,
    "__DAV_VEC__ + __DAV_C310__": 2,
    "NumericLimits<half>::Max()": 65504,
    "NumericLimits<int8_t>::Lowest() + NumericLimits<uint16_t>::Max()": 65535 - 128,
    "NumericLimits<float>::Min() * 0x1p126f + NumericLimits<half>::DeNormMin() * 0x1p24f": 2,
    "NumericLimits<bfloat16_t>::NegativeInfinity() < NumericLimits<float>::Lowest()": 1,
    "Std::get<1>(Std::make_tuple(half(1), 5, 2.0)) + Std::tuple_size<Std::tuple<T, T>>::value": 7,
}
SCALARS = Probe("; ".join(f"out({i}) = T({value})" for i, value in enumerate(VALUES)), "i32")

PREDICATES = "is_void is_const is_reference is_pointer is_array is_integral is_floating_point"
TRANSFORMS = """remove_const remove_volatile remove_cv remove_reference remove_pointer add_const
    add_volatile add_cv add_pointer add_lvalue_reference add_rvalue_reference"""
TYPES = ["int", "const volatile char", "float&", "long&&", "bool* const", "const int*", "short[2]"]
TRAITS = Probe(
    "".join(
        f"static_assert(Std::{name}_v<{type_}> == std::{name}_v<{type_}>);"
        for name in PREDICATES.split()
        for type_ in [*TYPES, "void"]
    )
    + "".join(
        f"static_assert(std::is_same_v<Std::{name}_t<{type_}>, std::{name}_t<{type_}>>);"
        for name in TRANSFORMS.split()
        for type_ in TYPES
    )
    + """out(0) = Std::is_convertible<half, float>::value; out(1) = Std::is_convertible_v<T, T*>;
    out(2) = IsSameType<T, int>::value; out(3) = SupportType<T, half, float>();
    out(4) = sizeof(Conditional<false, char, half>::type)""",
    "i32",
)

LIST = Probe(
    """ListTensorDesc list(x.GetPhyAddr(0)); uint64_t shape[2]; TensorDesc<half> second;
    second.SetShapeAddr(shape); list.GetDesc(second, 1); out(0) = list.GetSize();
    out(1) = T(list.GetDataPtr<half>(0)); out(2) = T(second.GetDataPtr());
    out(3) = second.GetDim(); out(4) = second.GetShape(0); out(5) = second.GetShape(1)""",
    "u64",
)
PRINT = Probe(
    """AscendC::printf("%d %.1f %s\\n", 3, a.GetValue(0), "done");
    const uint32_t shape[] = {2, 2}; DumpTensor(x, 7, 4, ShapeInfo(2, shape));
    Duplicate(Buffer<int>(3), -6, 2); DumpTensor(Buffer<int>(3), 8, 3)""",
    "f16",
)

PROBES = [SCALARS, TRAITS, LIST, PRINT]


def test_scalar_calls_give_their_documented_values(probes):
    assert dict(zip(VALUES, probes.run(SCALARS).tolist(), strict=False)) == VALUES


def test_traits_agree_with_the_standard_librarys(probes):
    assert probes.run(TRAITS)[:5].tolist() == [1, 0, 1, 0, 2]


@pytest.mark.parametrize("first_index", [0, 2])
def test_a_tensor_list_gives_its_addresses_and_shapes(probes, first_index):
    words = np.uint64([7 * 8, first_index << 32 | 2, 3, 4, 1 << 32 | 2, 5, 6, 1000, 2000])

    assert probes.run(LIST, words)[:6].tolist() == [2, 1000, 2000, 2, 5, 6]


def test_printf_and_dumps_go_to_standard_error(probes, capfd):
    assert probes.findings(PRINT, np.float16([2.5, 1, 2, 3])) == []

    assert capfd.readouterr().err.replace("[rank 0 block 0] ", "").splitlines() == [
        "3 2.5 done",
        "DumpTensor: desc=7, position=GM, dump_size=4",
        "[2.500000, 1.000000]",
        "[2.000000, 3.000000]",
        "DumpTensor: desc=8, position=UB, dump_size=3",
        "[-6, -6, ?]",
    ]


def test_ascendc_dump_0_silences_both(tmp_path, capfd):
    source = tmp_path / "quiet.cpp"
    source.write_text(
        """#include "kernel_operator.h"
        __global__ __aicore__ void quiet() {
          AscendC::printf("%d\\n", 1);
          AscendC::DumpTensor(AscendC::LocalTensor<float>(AscendC::TPosition::VECIN, 0, 8), 0, 8);
        }"""
    )
    entry = compile_kernel(source, soc="910B1", defines={"ASCENDC_DUMP": 0})["quiet"]

    with Cluster("910B1") as cluster:
        cluster[0].launch(entry, blocks=1)
        cluster.run()

    assert capfd.readouterr() == ("", "")
