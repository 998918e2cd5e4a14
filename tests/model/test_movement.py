"""Which bytes a call reads and writes: strides, padding, masks and atomic stores."""

import operator

import numpy as np
import pytest

from support.probes import BUFFER_BYTES, N, Probe, assert_same, dtype, sample

TO_GLOBAL = "returnsOut = false; "


def on_c220(statements, name="u8"):
    return Probe(statements, name, architecture="c220")


# Blocks, then in bytes: their length, their step in source and in target, and the source's start.
COPIES = {
    on_c220("DataCopy(out, x[3], 96)"): (1, 96, 0, 0, 3),
    on_c220("DataCopy(out, x, {3, 2, 1, 4})"): (3, 64, 96, 192, 0),
    on_c220("DataCopy(out, a, {3, 2, 4, 1})"): (3, 64, 192, 96, 0),
    on_c220(f"{TO_GLOBAL}DataCopy(z, a[32], {{4, 1, 0, 2}})"): (4, 32, 32, 96, 32),
    on_c220(f"{TO_GLOBAL}DataCopyPad(z, a, {{3, 45, 1, 7, 0}})"): (3, 45, 96, 52, 0),
    on_c220(f"{TO_GLOBAL}DataCopyPad(z, a, DataCopyParams(2, 5, 0, 0))"): (2, 5, 32, 5, 0),
    on_c220("DataCopyPad(out, x[1], {3, 64, 5, 2, 0}, {})"): (3, 64, 69, 128, 1),
    on_c220("DataCopy(out, x, 0); DataCopyPad(out, x, {0, 8, 0, 0, 0}, {})"): (0, 0, 0, 0, 0),
    Probe("DataCopyPad(out, x, {3, 32, -32, 0, 0}, {})", "u8"): (3, 32, 0, 32, 0),
    Probe("DataCopyPad<T, PaddingMode::Compact>(out, x, {4, 24, 5, 0, 0}, {})", "u8"): (
        (4, 24, 29, 24, 0)
    ),
    Probe(f"{TO_GLOBAL}DataCopyPad<T, PaddingMode::Compact>(z, a, {{3, 5, 0, 7, 0}})", "u8"): (
        (3, 5, 5, 12, 0)
    ),
}

SLICES = """SliceInfo wide[] = {{16, 70, 7, 3, 87}, {0, 2, 1, 1, 3}};
    SliceInfo dense[] = {{0, 47, 0, 3, 48}, {0, 1, 0, 1, 2}};"""
SLICED = np.arange(3 * 87).reshape(3, 87)[::2, np.r_[16:40, 47:71]]
PADDED_GRID = "NdDmaParams<T, 2> p{{{1, 10}, {1, 8}, {5, 4}, {2, 1}, {1, 2}}, 77};"
GRID = np.arange(40).reshape(4, 10)[:, :5]
# What each gives for a source that counts up from 0.
SHAPES = {
    on_c220(f"{SLICES} DataCopy(out, x, dense, wide, 2)", "i32"): SLICED,
    on_c220(
        f"{SLICES}{TO_GLOBAL} DataCopy(z, a, wide, dense, 2); PipeBarrier<PIPE_ALL>();"
        "DataCopy(b, z, dense, wide, 2); PipeBarrier<PIPE_ALL>(); DataCopy(z, b, 96)",
        "i32",
    ): np.arange(96),
    Probe(
        """SetLoopModePara({2, 3, 64, 32, 400, 64}, DataCopyMVType::OUT_TO_UB); DataCopy(out, x, 8);
        ResetLoopModePara(DataCopyMVType::OUT_TO_UB)""",
        "i32",
    ): np.arange(300).reshape(3, 100)[:, np.r_[0:8, 16:24]],
    Probe(f"{PADDED_GRID} DataCopy(out, x, p)", "i32"): (
        np.pad(GRID, [(1, 2), (2, 1)], constant_values=77)
    ),
    Probe(
        f"{PADDED_GRID} static constexpr NdDmaConfig c{{true}}; DataCopy<T, 2, c>(out, x, p)", "i32"
    ): (np.pad(GRID, [(1, 2), (2, 1)], "edge")),
    Probe("NdDmaParams<T, 2> p{{{1, 10}, {4, 1}, {5, 4}}, 0}; DataCopy(out, x, p)", "i32"): GRID.T,
    on_c220(f"{TO_GLOBAL} TPipe pipe; InitGlobalMemory(z, 5001, 7)", "i32"): np.append(
        [7] * 5001, 0
    ),
}

# Two blocks of five elements, four elements apart, with so many nines before each.
PADDED = {
    on_c220("DataCopyPad(out, x, {2, 10, 8, 0, 0}, {true, 2, 1, 9})", "i16"): 2,
    on_c220("DataCopyPad(out, x, DataCopyParams(2, 10, 8, 0), {true, 3, 0, 9})", "i16"): 3,
    on_c220("SetPadValue(T(9)); DataCopyPad(out, x, {2, 10, 8, 0, 0}, {false, 0, 1, 0})", "i16"): 0,
    Probe("DataCopyPad(out, x, {2, 10, 8, 0, 0}, {true, 0, 0, 9})", "i16"): 0,
}

ATOMIC = TO_GLOBAL + "SetAtomic{}<T>(); DataCopy(z, a, n); SetAtomicNone(); DataCopy(z[n], a, n)"
ATOMICS = {
    on_c220(ATOMIC.format(call), name): combine
    for call, combine in [("Add", operator.add), ("Max", np.maximum), ("Min", np.minimum)]
    for name in ["i8", "i16", "i32", "f16", "bf16", "f32"]
}

BITS = [0x8F00_F0F0_0001_FFA5, 0x1234_0000_8000_0FF1]
WITH_BITS = f"uint64_t bits[2] = {{{BITS[0]}ul, {BITS[1]}ul}}; "
NEGATE = "Muls<T, false>(out, a, T(-1), MASK_PLACEHOLDER, 3, {2, 1, 16, 9})"
NEGATED = (operator.neg, (2, 16), (1, 9))
# The mask, the function, and the block and repeat strides of the target and each source.
MASKED = {
    Probe(statements, name): shape
    for name in ("i16", "i32")
    for statements, shape in {
        "Sub(out, a, b, 64, 3, {})": (64, operator.sub, (1, 8), (1, 8), (1, 8)),
        "Sub(out, a, b, 37, 3, {2, 1, 0, 17, 3, 1})": (37, operator.sub, (2, 17), (1, 3), (0, 1)),
        WITH_BITS + "Adds(out, a, T(4), bits, 3, {1, 3, 9, 0})": (
            (BITS, lambda a: a + 4, (1, 9), (3, 0))
        ),
        WITH_BITS + "Abs(out, a, bits, 3, {3, 2, 24, 16})": (BITS, abs, (3, 24), (2, 16)),
        "Copy(out, a, 20, 3, {1, 2, 8, 260})": (20, lambda a: a, (1, 8), (2, 260)),
        "Duplicate(out, T(6), 50, 3, 2, 16)": (50, lambda: 6, (2, 16)),
        f"SetVectorMask<T>(37); {NEGATE}; ResetMask()": (37, *NEGATED),
        f"SetVectorMask<T>({BITS[1]}ul, {BITS[0]}ul); {NEGATE}; ResetMask()": (BITS, *NEGATED),
        f"Abs(Buffer<T>(3), a, 11, 1, {{}}); {NEGATE}": (11, *NEGATED),
    }.items()
}
INDICES = Probe("CreateVecIndex(out, T(5), 3, 2, 1, 1)", "i32")
ACCUMULATION = Probe("Add(out, a, out, 64, 5, {1, 1, 1, 0, 8, 0})", "i32")

COUNTER = "SetMaskCount(); SetVectorMask<T, MaskMode::COUNTER>(150); "
FILL = "Duplicate<T, false>(out, T(6), MASK_PLACEHOLDER, 1, 1, 8)"
# How many elements FILL reaches after each.
MASK_STATES = {
    on_c220(f"{before}; {FILL}; InitSocState()", "i32"): count
    for before, count in {
        "": 64,
        COUNTER: 150,
        COUNTER + "SetMaskNorm(); ResetMask()": 64,
        COUNTER + "InitSocState()": 64,
        COUNTER + "TPipe pipe": 64,
        COUNTER + "Duplicate(b, T(), 8)": 64,
    }.items()
}
WIDENING = on_c220("Cast(Buffer<float>(2), a, RoundMode::CAST_NONE, 37, 3, {2, 1, 16, 4})", "f16")
NARROWING = on_c220(
    COUNTER
    + "Cast<half, T, false>(Buffer<half>(2), a, RoundMode::CAST_NONE, 0ul, 1, {1, 1, 4, 8});"
    + "InitSocState()",
    "f32",
)

ROWS = on_c220(COUNTER + "Copy<T, false>(out, a, 0, 2, {1, 2, 20, 40}); InitSocState()", "i32")

PROBES = [
    *COPIES,
    *SHAPES,
    *PADDED,
    *ATOMICS,
    *MASKED,
    INDICES,
    ACCUMULATION,
    *MASK_STATES,
    WIDENING,
    NARROWING,
    ROWS,
]


@pytest.mark.parametrize("probe", COPIES, ids=str)
def test_a_copy_moves_its_blocks_and_nothing_else(probes, probe):
    blocks, length, source_step, target_step, start = COPIES[probe]
    source, before = sample("u8", 1, BUFFER_BYTES), sample("u8", 2, BUFFER_BYTES)
    expected = before.copy()
    for block in range(blocks):
        expected[block * target_step :][:length] = source[start + block * source_step :][:length]

    assert_same(probes.run(probe, source, out=before), expected)


@pytest.mark.parametrize("probe", SHAPES, ids=str)
def test_a_copy_can_take_more_dimensions(probes, probe):
    assert_same(probes.run(probe, np.arange(N, dtype="i4")), SHAPES[probe].ravel().astype("i4"))


@pytest.mark.parametrize("probe", PADDED, ids=str)
def test_padding_fills_each_block_up_to_a_unit(probes, probe):
    source, left = np.arange(100, 200, dtype=np.int16), PADDED[probe]
    expected = np.array([9] * 32 + [0] * 16, np.int16)
    expected[left:][:5], expected[16 + left :][:5] = source[:5], source[9:14]

    assert_same(probes.run(probe, source), expected)


@pytest.mark.parametrize("probe", ATOMICS, ids=str)
def test_stores_combine_with_memory_until_the_mode_is_cleared(probes, probe):
    values, before = sample(probe.source, 1), sample(probe.source, 2, 2 * N)
    before[before == 0] = 1  # NumPy does not order the zeros.
    expected = np.concatenate([ATOMICS[probe](before[:N], values), values])

    assert_same(probes.run(probe, values, out=before), expected)


@pytest.mark.parametrize("probe", MASKED, ids=str)
def test_a_masked_call_works_on_the_chosen_elements_of_each_repeat(probes, probe):
    mask, function, target, *sources = MASKED[probe]
    count = BUFFER_BYTES // dtype(probe.source).itemsize
    a, b, before = (sample(probe.source, seed, count) for seed in (1, 2, 3))
    per_block = 32 // a.itemsize
    bits = 2**mask - 1 if isinstance(mask, int) else mask[0] | mask[1] << 64
    chosen = np.array([i for i in range(8 * per_block) if bits >> i & 1])

    def places(block_stride, repeat_stride):
        blocks = np.arange(3)[:, None] * repeat_stride + chosen // per_block * block_stride
        return blocks * per_block + chosen % per_block

    expected = before.copy()
    picked = (array[places(*strides)] for array, strides in zip((a, b), sources, strict=False))
    expected[places(*target)] = function(*picked)

    assert_same(probes.run(probe, a, b, before), expected)


def test_an_index_counts_the_elements_that_the_mask_leaves_out(probes):
    assert probes.run(INDICES)[:12].tolist() == [5, 6, 7, 0, 0, 0, 0, 0, 69, 70, 71, 0]


def test_repeats_can_accumulate_in_one_place(probes):
    a, before = sample("i32", 1), sample("i32", 2, 64)

    result = probes.run(ACCUMULATION, a, out=before)

    assert_same(result, before + a[:320].reshape(5, 64).sum(0, np.int32))


@pytest.mark.parametrize("probe", MASK_STATES, ids=lambda probe: probe.statements[-116:-66])
def test_the_mask_register_lasts_until_something_resets_it(probes, probe):
    assert np.flatnonzero(probes.run(probe)).tolist() == list(range(MASK_STATES[probe]))


def test_for_a_copy_the_counter_is_the_length_of_each_repeat(probes):
    a, expected = sample("i32", 1), np.zeros((2, 160), np.int32)
    expected[:, :150] = a[:640].reshape(2, 20, 2, 8)[:, :, 0].reshape(2, 160)[:, :150]

    assert_same(probes.run(ROWS, a), expected.ravel())


def test_a_masked_cast_counts_in_elements_of_the_wider_type(probes):
    halves = sample("f16", 1)
    expected = np.zeros((3, 8, 2, 8), np.float32)  # Repeat, block, its stride, element.
    for repeat, element in np.ndindex(3, 37):
        expected[repeat, element // 8, 0, element % 8] = halves[64 * repeat + element]

    assert_same(probes.run(WIDENING, halves).view(np.float32), expected.ravel())


def test_a_cast_can_take_its_count_from_the_mask_register(probes):
    floats = sample("f32", 1)
    expected = np.concatenate([floats[:150], np.zeros(50)]).astype(np.float16)

    assert_same(probes.run(NARROWING, floats).view(np.float16), expected)
