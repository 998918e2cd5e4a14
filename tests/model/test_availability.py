"""The model compiles exactly the calls and types of its table, and says why it refuses others."""

import re
import subprocess

import pytest

from support import CHECKOUT, program
from support.availability import ARCHITECTURES, MODES, PAGE, TYPES, page, read_table
from support.probes import ctype

ROWS, LACKS = read_table()
PLAIN_TYPES = TYPES[:12]
FLAGS = "GlobalTensor<int32_t>(), LocalTensor<int32_t>()"
# A statement for each row of the table. `t` and `g` are tensors of T, and `u` is one of U.
STATEMENTS = {
    name: f"{name}{arguments}"
    for names, arguments in {
        "DataCopy": "(t, g, 32)",
        "DataCopyPad": "(g, t, DataCopyExtParams())",
        "SetPadValue": "(T())",
        "Copy": "(t, t, 8, 1, {})",
        "InitOutput InitGlobalMemory": "(g, 8, T())",
        "SetAtomicAdd SetAtomicMax SetAtomicMin GetReduceRepeatSumSpr": "<T>()",
        """Add Sub Max Min Mul Div And Or Prelu AddRelu SubRelu FusedMulAdd MulAddRelu Power Xor
        FusedMulAddRelu AbsSub ReduceSum ReduceMax ReduceMin Concat DeInterleave""": "(t, t, t, 8)",
        """Adds Muls Maxs Mins Subs Divs Ands Ors LeakyRelu ShiftLeft ShiftRight ClampMin
        ClampMax""": "(t, t, T(), 8)",
        "Duplicate CreateVecIndex": "(t, T(), 8)",
        """Abs Neg Relu Not Exp Ln Sqrt Rsqrt Reciprocal Sigmoid Silu Gelu Erf Tanh Sin Cos Log
        Floor Ceil Round Trunc Sign RpSort16""": "(t, t, 8)",
        "Truncate": "<T, RoundMode::CAST_RINT>(t, t, 8)",
        "SwiGLU": "(t, t, t, 1, 8)",
        "Swish": "(t, t, 8, T())",
        "Arange ArithProgression": "(t, T(), T(), 8)",
        "Broadcast BroadCast": "<T, 1, 0>(t, t, nullptr, nullptr)",
        "Compare": "(bytes, t, t, CMPMODE::EQ, 256)",
        "Compares CompareScalar": "(bytes, t, T(), CMPMODE::EQ, 256)",
        "Select": "(t, bytes, t, t, SELMODE::VSEL_CMPMASK_SPR, 8)",
        "GetCmpMask SetCmpMask": "(t)",
        "ReduceRepeat ReduceDataBlock ReducePairElem": "<ReduceType::SUM>(t, t, 8, 1, 1, 1, 8)",
        """WholeReduceSum WholeReduceMax WholeReduceMin BlockReduceSum BlockReduceMax
        BlockReduceMin PairReduceSum""": "(t, t, 8, 8, 1, 1, 8)",
        "RepeatReduceSum": "(t, t, 1, 8, 0, 1, 1, 8)",
        "GetReduceRepeatMaxMinSpr": "(value, value)",
        "Brcb": "(t, t, 1, {})",
        "Gather Scatter": "(t, t, words, 0, 8)",
        "Gatherb": "(t, t, words, 1, {})",
        "GatherMask": "(t, t, 1, false, 0, {}, count)",
        "Transpose": "(t, t, bytes, {})",
        "TransDataTo5HD": "(&t, &t, {})",
        "Interleave": "(t, t, t, t, 8)",
        "Sort32": "(t, t, words, 1)",
        "Sort": "<T, true>(t, t, words, t, 1)",
        "MrgSort MrgSort4": "(t, {t, t, t, t}, MrgSort4Info())",
        "Extract": "(t, words, t, 1)",
        "ProposalConcat ProposalExtract": "(t, t, 1, 4)",
        "DataCacheCleanAndInvalid": "<T, CacheLine::SINGLE_CACHE_LINE>(g)",
        "ReadGmByPassDCache": "(g.GetPhyAddr(0))",
        "WriteGmByPassDCache AtomicAdd AtomicMax AtomicMin AtomicExch": "(g.GetPhyAddr(0), T())",
        "AtomicCas": "(g.GetPhyAddr(0), T(), T())",
        "SetMaskCount SetMaskNorm ResetMask InitSocState Trap SyncAll GetSystemCycle": "()",
        "LocalMemAllocator": "<>()",
        "SetDeqScale CrossCoreWaitFlag": "(1)",
        "WaitPreBlock": f"({FLAGS})",
        "printf": '("%d", 1)',
        "DumpTensor": "(t, 0, 8)",
        "CrossCoreSetFlag": "<0, PIPE_V>(1)",
        "DataSyncBarrier": "<MemDsbT::DDR>()",
        "SetCtrlSpr": "<48, 48>(1)",
        "SetSaturationFlag": "<SaturationMode::FLOAT>(true)",
        "Mutex": "::Lock<PIPE_V>(0)",
        "Cast": "(u, t, RoundMode::CAST_NONE, 8)",
        "Axpy": "(u, t, T(), 8)",
        "MulAddDst MulCast AddReluCast SubReluCast AddDeqRelu ExpSub": "(u, t, t, 8)",
    }.items()
    for name in names.split()
} | {
    f"{name}OfAxis": f"{name}<T, Pattern::Reduce::AR>(t, t, nullptr, true)"
    for name in ("ReduceSum", "ReduceMax", "ReduceMin")
}

# From the vendor's documentation, not from the table: whether each architecture has it.
KNOWN = {
    ("bf16", "DataCopy(g, t, DataCopyParams())"): "no no yes yes",
    ("i16", "Sub(t, t, t, 8)"): "no yes yes yes",
    ("i8", "Add(t, t, t, 8)"): "no no no yes",
    ("u8", "Mul(t, t, t, 8)"): "no no no no",
    ("u8", "Adds(t, t, T(), 64, 1, {})"): "no no no no",
    (
        "f32",
        "DataCacheCleanAndInvalid<T, CacheLine::SINGLE_CACHE_LINE, DcciDst::CACHELINE_UB>(g)",
    ): ("no no yes yes"),
    ("f32", f"SyncAll({FLAGS})"): "yes yes yes yes",
    ("f32", "assert(true)"): "no yes yes yes",
    ("f32", "PipeBarrier<PIPE_S>()"): "no no no no",
    ("f32", "g.ReinterpretCast<int32_t>()"): "no no no yes",
    ("f32", "DataCopyParams shape{1, t.GetSize(), 0, 0}"): "no no no no",
    ("f32", "ScalarCast<T, int32_t, RoundMode::CAST_CEIL>(1)"): "no yes yes yes",
    ("f32", "ScalarCast<T, half, RoundMode::CAST_CEIL>(1)"): "no no no no",
    # The vendor checks these when they run.
    ("i64", "if (count) SetAtomicAdd<T>()"): "yes yes yes no",
    ("f16", "if (count) Cast(LocalTensor<float>(), t, RoundMode::CAST_ODD, 8)"): "yes yes yes yes",
}

NOT_MODELLED = [
    *(f"{name}(t, t)" for name in LACKS),
    "Not(t, t, 8)",
    "Abs(LocalTensor<hifloat8_t>(), LocalTensor<hifloat8_t>(), 8)",
    "Cast(LocalTensor<fp8_e5m2_t>(), t, RoundMode::CAST_RINT, 8)",
    "TQue<TPosition::A1, 1> queue",
    "KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_2)",
    "SyncAll<false>()",
    "struct Kernel { __cube__ void Run(); }",
    "struct Kernel { __mix__(1, 2) void Run(); }",
    "struct Kernel { __simd_vf__ void Run(); }",
    "struct Kernel { __simt_vf__ void Run(); }",
]

each_architecture = pytest.mark.parametrize("column", range(4), ids=ARCHITECTURES)


def compile_lines(folder, column, lines, compiler="g++"):
    """The compiler's messages, and the indices of the lines that they blame."""
    source = folder / "cases.cpp"
    prelude = '#include "kernel_operator.h"\nusing namespace AscendC;\n#line 1\n'
    source.write_text(prelude + "\n".join(lines))
    version = ARCHITECTURES[column][1:]
    command = [program(compiler), "-std=c++17", "-fsyntax-only", f"-D__CCE_AICORE__={version}"]
    if compiler == "g++":
        command += ["-fno-diagnostics-show-caret", "-ftrack-macro-expansion=0"]
    command += [f"-I{CHECKOUT}/toolchain/cpu/include", str(source)]
    messages = subprocess.run(command, capture_output=True, text=True, check=False).stderr
    return messages, {int(line) - 1 for line in re.findall(r"cases\.cpp:(\d+):\d", messages)}


def kernels(cases):
    return [
        f"namespace n{number} {{ using T = {ctype(source)}; void Kernel(LocalTensor<T> t, "
        f"LocalTensor<{ctype(target)}> u, GlobalTensor<T> g, LocalTensor<uint8_t> bytes, "
        f"LocalTensor<uint32_t> words, T value, uint64_t count) {{ {statement}; }} }}"
        for number, (source, target, statement) in enumerate(cases)
    ]


def cases_of(row, column):
    """One type that compiles and one that does not, where there are such."""
    cell, statement = row.cells[column], STATEMENTS[row.name]
    if row.pair:
        return {(*row.pair, statement): bool(cell)}
    if row.section == "Calls without a type":
        return {("f32", "f32", statement): bool(cell)}
    # A masked call takes no other sizes.
    names = ["i16", "bf16", "f32"] if row.name == "Copy" else PLAIN_TYPES[::-1]
    by_outcome = {name in cell or "late" in cell: name for name in names}
    return {(name, name, statement): compiles for compiles, name in by_outcome.items()}


@each_architecture
def test_each_call_is_checked_against_its_row(tmp_path, column):
    rows = [row for row in ROWS if row.name != "ScalarCast"]
    expected = {case: fits for row in rows for case, fits in cases_of(row, column).items()}
    expected |= {(t, t, call): row.split()[column] == "yes" for (t, call), row in KNOWN.items()}

    _, blamed = compile_lines(tmp_path, column, kernels(expected))

    assert {case: line not in blamed for line, case in enumerate(expected)} == expected


@each_architecture
def test_the_header_and_the_manual_read_the_table_alike(tmp_path, column):
    bits = {word: bit for words in (TYPES, MODES) for bit, word in enumerate(words)}
    bits |= {f"{name}?": 16 + bit for bit, name in enumerate(TYPES)} | {"late": 14}
    lines = []
    for row in ROWS:
        name = f"kModes<Pair::{row.name}, {', '.join(row.pair)}>" if row.pair else row.name
        value = sum(1 << bits[word] for word in row.cells[column])
        lines.append(f"namespace cpu_model::table {{ static_assert({name} == {value}); }}")

    assert compile_lines(tmp_path, column, lines) == ("", set())


def test_the_manuals_page_is_current():
    assert PAGE.read_text() == page(), "run scripts/availability"


def test_what_only_the_model_lacks_is_called_not_modelled(tmp_path):
    cases = [("f32", "f32", statement) for statement in NOT_MODELLED]

    messages, blamed = compile_lines(tmp_path, 3, kernels(cases))

    assert blamed == set(range(len(cases)))
    assert all("not modelled" in error for error in re.findall(r"error: .*", messages))


def test_what_the_architecture_lacks_is_not(tmp_path):
    messages, _ = compile_lines(tmp_path, 2, kernels([("i8", "i8", "Add(t, t, t, 8)")]))

    assert "this architecture has no Add for this type" in messages
    assert "not modelled" not in messages


def test_the_header_needs_no_standard_library():
    command = [program("g++"), "-std=c++17", "-nostdinc++", "-fsyntax-only", "-xc++"]
    header = CHECKOUT / "toolchain/cpu/include/kernel_operator.h"

    subprocess.run([*command, "-D__CCE_AICORE__=310", f"-I{header.parent}", header], check=True)


def test_clang_keeps_global_pointers_apart(tmp_path):
    lines = [
        f"void {name}(GM_ADDR x) {{ GlobalTensor<float>().SetGlobalBuffer(({space} float*)x); }}"
        for name, space in [("Right", "__gm__"), ("Wrong", "")]
    ]

    assert compile_lines(tmp_path, 2, lines, "clang++")[1] == {1}
