"""The model compiles exactly the calls and types that each architecture has.

The tables come from the vendor's documentation and headers, not from the model. They have a column
for each architecture, and one that starts with + adds to the column before it.
"""

import itertools
import re

import pytest

from support.probes import ARCHITECTURES, CAST_MODES, TYPES, compile_kernel, ctype

INTEGERS = "i8 u8 i16 u16 i32 u32 i64 u64"
ALL = " ".join(TYPES)
ATOMIC = "i8 i16 i32 f16 bf16 f32"
CLEAN = "DataCacheCleanAndInvalid<T, CacheLine::SINGLE_CACHE_LINE{}>(global)"


def calls(names, arguments):
    return tuple(f"{name}({arguments})" for name in names.split())


CALLS = {
    ("DataCopy(local, global, 32)", "DataCopy(global, local, 32)", "DataCopy(local, local, 32)"): (
        f"{INTEGERS} f16 f32 f64 | + | + bf16 | +"
    ),
    (
        "DataCopyPad(local, global, DataCopyExtParams(), DataCopyPadExtParams<T>())",
        "DataCopyPad(global, local, DataCopyExtParams())",
    ): f" | | {ALL} | +",
    calls("Add Sub Max Min", "local, local, local, 32"): (
        f"f16 f32 i32 | + i16 | + | + bf16 {INTEGERS}"
    ),
    calls("Mul", "local, local, local, 32"): "f16 f32 i32 | + i16 | + | + bf16 u16 u32 i64 u64",
    calls("Adds", "local, local, T(), 32"): "f16 f32 | + i16 i32 | + | + bf16 i64 u64 i8 u8",
    calls("Muls", "local, local, T(), 32"): "f16 f32 | + i16 i32 | + | + bf16 i64 u64",
    calls("And Or", "local, local, local, 32"): f"i16 u16 | + | + | {INTEGERS}",
    calls("Duplicate", "local, T(), 32"): "i16 u16 f16 i32 u32 f32 | + | + bf16 | + i8 u8 i64 u64",
    calls("Compare", "bits, local, local, CMPMODE::EQ, 256"): f"f16 f32 | + | + i32 | {ALL}",
    calls("Select", "local, bits, local, local, SELMODE::VSEL_CMPMASK_SPR, 32"): (
        f"f16 f32 | + | + | + bf16 {INTEGERS}"
    ),
    calls("SetAtomicAdd<T>", ""): f"{ALL} | + | + | {ATOMIC}",
    calls("SetAtomicMax<T> SetAtomicMin<T>", ""): f"{ALL} | + | + | {ATOMIC}",
    (CLEAN.format(""),): f" | {ALL} | + | +",
    (CLEAN.format(", DcciDst::CACHELINE_UB"),): f" | | {ALL} | +",
    (
        "ReadGmByPassDCache(global.GetPhyAddr(0))",
        "WriteGmByPassDCache(global.GetPhyAddr(0), T())",
    ): (f" | | {INTEGERS} | +"),
    calls("Div", "local, local, local, 32"): "f16 f32 | + | + | +",
    calls("Exp Ln Sqrt Rsqrt", "local, local, 32"): "f16 f32 | + | + | +",
    calls("Abs", "local, local, 32"): "f16 f32 | + | + | + i8 i16 i32 i64",
    calls("Relu", "local, local, 32"): "f16 | + f32 i32 | + | + i64",
    calls("Maxs Mins", "local, local, T(), 32"): " | i16 i32 f16 f32 | + | + i8 u8 bf16 i64 u64",
    calls("LeakyRelu", "local, local, T(), 32"): " | f16 f32 | + | +",
    calls("ShiftLeft ShiftRight", "local, local, T(), 32"): f" | | i16 u16 i32 u32 | {INTEGERS}",
    calls("CreateVecIndex", "local, T(), 32"): " | i16 i32 f16 f32 | + | + i8 i64",
    calls("ReduceSum", "local, local, local, 32"): "f16 | + f32 | + | + i64 u64",
    calls("ReduceMax ReduceMin", "local, local, local, 32"): (
        "f16 | + f32 | + | + i16 u16 i32 u32 i64 u64"
    ),
}


OTHER_CALLS = {
    "SyncAll()": "no | no | yes | yes",
    "DataSyncBarrier<MemDsbT::DDR>()": "no | no | yes | yes",
    "SyncAll(GlobalTensor<int32_t>(), LocalTensor<int32_t>())": "yes | yes | yes | yes",
    "SetVectorMask<T>(8)": "yes | yes | yes | yes",
    "SetMaskCount(); SetMaskNorm(); ResetMask()": "no | yes | yes | yes",
    "GetCmpMask(bits)": "no | no | no | no",
    "InitSocState()": "no | yes | yes | yes",
    'printf("%d", 1); assert(true)': "no | yes | yes | yes",
    "GetSystemCycle()": "no | no | yes | yes",
    "LocalMemAllocator<> allocator": "no | yes | yes | yes",
    "PipeBarrier<PIPE_S>()": "no | no | no | no",
    "global.ReinterpretCast<int32_t>()": "no | no | no | yes",
    "Adds(bits, bits, uint8_t(), 64, 1, {})": "no | no | no | no",
    "DataCopyExtParams shape{1, uint32_t(1), 0, 0, local.GetPhyAddr()}": "no | no | no | no",
}

CASTS = {
    ("i8 u8", "f16"): "N | N | N | N",
    ("f16", "f32"): "N | N | N | N",
    ("f16", "i8 u8"): "N F C A T | + | + R | +",
    ("f32", "f16"): "N O | + | N R F C A T O | +",
    ("f16 f32", "i32"): "R F C A T | + | + | +",
    ("i32", "f32"): "N | N | N R F C A T | R F C A T",
    ("f16", "i16"): " | R | R F C A T | +",
    ("bf16", "f32"): " | | N | N",
    ("f32", "bf16"): " | | R F C A T | +",
    ("i32", "i64"): " | | N | N",
    ("i64", "i32"): " | | N | N",
}

MODES = {
    ("i32", "Compare(bits, local, local, CMPMODE::{}, 256)", "LT GT EQ LE GE NE"): (
        " | | EQ | LT GT EQ LE GE NE"
    ),
    ("f32", "Select(local, bits, local, T(), SELMODE::VSEL_TENSOR_{}_MODE, 64)", "SCALAR"): (
        " | SCALAR | + | +"
    ),
    ("f32", "Select(local, bits, local, local, SELMODE::VSEL_TENSOR_{}_MODE, 64)", "TENSOR"): (
        " | TENSOR | + | +"
    ),
}

each_architecture = pytest.mark.parametrize("architecture", ARCHITECTURES)


def column(row, architecture):
    words = set()
    for name, cell in zip(ARCHITECTURES, row.split("|"), strict=True):
        words = (words if "+" in cell else set()) | set(cell.split()) - {"+"}
        if name == architecture:
            return words
    raise KeyError(architecture)


def cast(target, mode):
    return f"Cast(LocalTensor<{ctype(target)}>(), local, RoundMode::{CAST_MODES[mode]}, 64)"


def cast_modes(architecture):
    return {
        pair: column(row, architecture)
        for (sources, targets), row in CASTS.items()
        for pair in itertools.product(sources.split(), targets.split())
    }


@pytest.fixture
def check(tmp_path, architecture):
    """Compiles many (type, statement) pairs, one on each line, and sees which lines are blamed."""

    def check(is_supported, stage="-fsyntax-only"):
        lines = [
            f"namespace n{number} {{ using T = {ctype(name)}; void Kernel(LocalTensor<T> local, "
            f"GlobalTensor<T> global, LocalTensor<uint8_t> bits) {{ {statement}; }} }}"
            for number, (name, statement) in enumerate(is_supported)
        ]
        source = tmp_path / "cases.cpp"
        source.write_text("\n".join([*lines, ""]))
        (prelude := tmp_path / "prelude.h").write_text(
            '#include "kernel_operator.h"\nusing namespace AscendC;\n'
        )
        flags = (stage, "-o", tmp_path / "cases.s", "-include", prelude)
        result = compile_kernel(source, architecture, *flags)
        blamed = {int(line) for line in re.findall(r"cases\.cpp:(\d+)", result.stderr)}
        compiles = {case: line not in blamed for line, case in enumerate(is_supported, 1)}
        assert compiles == is_supported
        assert (result.returncode == 0) == all(is_supported.values())

    return check


@each_architecture
def test_each_call_compiles_for_exactly_its_types(check, architecture):
    # The calls of a row may share a template, which the compiler would complain of only once.
    for turn in range(max(map(len, CALLS))):
        check(
            {
                (name, statements[turn]): name in column(row, architecture)
                for statements, row in CALLS.items()
                if turn < len(statements)
                for name in TYPES
            }
        )


@each_architecture
def test_other_calls_compile_only_where_they_exist(check, architecture):
    check(
        {("f32", call): column(row, architecture) == {"yes"} for call, row in OTHER_CALLS.items()}
    )


@each_architecture
def test_a_cast_compiles_for_exactly_its_pairs_of_types(check, architecture):
    modes = cast_modes(architecture)
    pairs = itertools.product(TYPES, TYPES)

    check(
        {(source, cast(target, "N")): bool(modes.get((source, target))) for source, target in pairs}
    )


@each_architecture
def test_a_constant_mode_compiles_only_where_it_exists(check, architecture):
    casts = {
        (source, cast(target, mode)): mode in modes
        for (source, target), modes in cast_modes(architecture).items()
        for mode in CAST_MODES
        if modes
    }
    others = {
        (name, call.format(mode)): mode in supported
        for (name, call, modes), row in MODES.items()
        for mode in modes.split()
        if (supported := column(row, architecture)) or name == "f32"
    }

    check(casts | others, stage="-S")


@pytest.mark.parametrize(("qualifier", "compiles"), [("__gm__", True), ("", False)])
def test_clang_keeps_global_pointers_apart(tmp_path, qualifier, compiles):
    source = tmp_path / "kernel.cpp"
    source.write_text(
        f"""#include "kernel_operator.h"
        void Kernel(GM_ADDR x) {{
          AscendC::GlobalTensor<float>().SetGlobalBuffer(reinterpret_cast<{qualifier} float*>(x));
        }}"""
    )

    result = compile_kernel(source, "c220", "-fsyntax-only", compiler="clang++")

    assert (result.returncode == 0) == compiles, result.stderr
