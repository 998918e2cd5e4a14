"""Reductions of pairs, blocks, repeats and masked tensors, against NumPy."""

import numpy as np
import pytest

from support.probes import N, Probe, assert_same, dtype

REALS = ["f16", "f32"]
FOLDS = {"SUM": np.sum, "MAX": np.max, "MIN": np.min}


def on_c220(statements, name="f32"):
    return Probe(statements, name, architecture="c220")


def whole_numbers(name, seed=1):
    """Any sum of these is exact."""
    return np.random.default_rng(seed).integers(-9, 10, N).astype(dtype(name))


def three_repeats(values):
    """With a block stride of 2 and a repeat stride of 17."""
    blocks = values.reshape(-1, 32 // values.itemsize)
    return blocks[np.arange(3)[:, None] * 17 + np.arange(8) * 2].reshape(3, -1)


# The fold, and the length of a group: a number of elements, "block" or "repeat".
GROUPS = {
    on_c220(f"{call}, 2, 2, 17{order})", name): (FOLDS[kind], group)
    for name in REALS
    for kind in FOLDS
    for only_value in ["" if kind == "SUM" else ", ReduceOrder::ORDER_ONLY_VALUE"]
    for call, group, order in [
        (f"ReduceDataBlock<ReduceType::{kind}>(out, a, 43, 3", "block", ""),
        (f"BlockReduce{kind.title()}(out, a, 3, 43", "block", ""),
        (f"ReduceRepeat<ReduceType::{kind}>(out, a, 43, 3", "repeat", only_value),
        (f"WholeReduce{kind.title()}(out, a, 43, 3", "repeat", only_value),
    ]
} | {
    on_c220("ReducePairElem<ReduceType::SUM>(out, a, 43, 3, 2, 2, 17)", "f16"): (np.sum, 2),
    on_c220("PairReduceSum(out, a, 3, 43, 2, 2, 17)"): (np.sum, 2),
    on_c220("RepeatReduceSum(out, a, 3, 43, 0, 2, 2, 17)"): (np.sum, "repeat"),
}

ORDERS = {
    on_c220(f"WholeReduceMax(out, a, 50, 3, 1, 2, 17, ReduceOrder::ORDER_{order})", name): order
    for order in ("VALUE_INDEX", "INDEX_VALUE", "ONLY_INDEX")
    for name in REALS
}
LEFT_OUT = Probe("BlockReduceMax(out, a, 1, 16, 1, 1, 8)")
WIDENING = Probe("ReduceRepeat<ReduceType::SUM>(out, a, 128, 2, 1, 1, 8)", "i16", "i32")
COUNTED = on_c220(
    """SetMaskCount(); SetVectorMask<T, MaskMode::COUNTER>(150);
    WholeReduceSum<T, false>(out, a, MASK_PLACEHOLDER, 1, 1, 1, 8); InitSocState()"""
)
MASKED = on_c220(
    """uint64_t bits[2] = {0xf0f0, 0};
    ReduceSum(out, a, b, bits, 300, 1); ReduceMax(out[8], a, b[1024], 50, 5, 8, true)"""
)
# On the 910B, a sum by count needs no event before the scalar unit reads it.
REGISTERS = on_c220(
    """ReduceSum(b, a, b, 200); out(0) = b(0); out(1) = GetReduceRepeatSumSpr<T>();
    WholeReduceMin(b[8], a, 64, 3, 1, 1, 8); T value, index; GetReduceRepeatMaxMinSpr(value, index);
    out(2) = value; out(3) = index"""
)
SATURATING = on_c220(
    "SetSaturationFlag<SaturationMode::FLOAT>(true); BlockReduceSum(out, a, 1, 4, 1, 1, 8)", "f16"
)
AXES = {
    on_c220(
        f"""uint32_t shape[] = {{5, 70}};
        Reduce{kind.title()}<T, Pattern::Reduce::{axes}>(out, a, shape, true)"""
    ): (fold, axes.index("R"))
    for kind, fold in FOLDS.items()
    for axes in ("AR", "RA")
}

PROBES = [*AXES, *GROUPS, *ORDERS, LEFT_OUT, WIDENING, COUNTED, MASKED, REGISTERS, SATURATING]


@pytest.mark.parametrize("probe", GROUPS, ids=str)
def test_each_group_that_the_mask_reaches_gets_one_result(probes, probe):
    fold, group = GROUPS[probe]
    a, expected = whole_numbers(probe.source), whole_numbers(probe.source, seed=2)
    before, repeats = expected.copy(), three_repeats(a)
    length = {"block": 32 // a.itemsize, "repeat": repeats.shape[1]}.get(group, group)
    groups = repeats.shape[1] // length
    for repeat, values in enumerate(repeats[:, :43]):
        for first in range(0, 43, length):
            expected[2 * repeat * groups + first // length] = fold(values[first:][:length])

    assert_same(probes.run(probe, a, out=before), expected)


@pytest.mark.parametrize("probe", ORDERS, ids=str)
def test_an_extreme_comes_with_the_index_of_its_first_place(probes, probe):
    a = whole_numbers(probe.source)
    unsigned, repeats = f"u{a.itemsize}", three_repeats(a)[:, :50]
    values, indices = repeats.max(1).view(unsigned), repeats.argmax(1).astype(unsigned)
    expected = {
        "VALUE_INDEX": np.stack([values, indices], 1).ravel(),
        "INDEX_VALUE": np.stack([indices, values], 1).ravel(),
        "ONLY_INDEX": indices.astype(np.uint32),
    }[ORDERS[probe]]

    assert_same(probes.run(probe, a).view(expected.dtype), expected)


@pytest.mark.parametrize("probe", AXES, ids=str)
def test_a_pattern_reduces_one_axis_of_a_padded_matrix(probes, probe):
    a, (fold, axis) = whole_numbers("f32"), AXES[probe]

    assert_same(probes.run(probe, a), fold(a[:360].reshape(5, 72)[:, :70], axis))


def test_the_950_fills_the_blocks_that_the_mask_leaves_out(probes):
    assert probes.run(LEFT_OUT, np.arange(64, dtype="f4"))[:8].tolist() == [7, 15, *[-np.inf] * 6]


def test_the_950_sums_short_integers_in_a_wider_type(probes):
    assert probes.run(WIDENING, np.int16([30000] * 128 + [-1] * 128))[:2].tolist() == [
        3840000,
        -128,
    ]


def test_a_counter_decides_the_number_of_repeats(probes):
    assert probes.run(COUNTED, np.ones(200, "f4"))[:4].tolist() == [64, 64, 22, 0]


def test_a_masked_reduction_of_everything_takes_only_the_chosen_elements(probes):
    a = whole_numbers("f32")
    a[[2 * 64 + 7, 50]] = 20, 99
    chosen = np.arange(300)[:, None] * 8 + [4, 5, 6, 7, 12, 13, 14, 15]

    result = probes.run(MASKED, a)

    assert (result[0], result[8], result.view("u4")[9]) == (a[chosen].sum(), 20, 2 * 64 + 7)


def test_registers_keep_the_latest_results(probes):
    a = whole_numbers("f32")
    a[130] = -20

    result = probes.run(REGISTERS, a)

    assert [*result[:3], result.view("u4")[3]] == [a[:200].sum(), a[:200].sum(), -20, 130]


def test_each_step_of_a_sum_saturates(probes):
    assert probes.run(SATURATING, np.float16([60000, 60000, -30000, -2000]))[0] == 65504 - 32000
