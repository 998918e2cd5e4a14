"""Every conversion in every rounding mode, against NumPy."""

import numpy as np
import pytest

from support.probes import CAST_MODES, N, Probe, assert_same, dtype, sample

CASTS = {
    ("i8", "f16"): "N",
    ("u8", "f16"): "N",
    ("f16", "f32"): "N",
    ("bf16", "f32"): "N",
    ("i32", "i64"): "N",
    ("i64", "i32"): "N",
    ("f16", "i8"): "NRFCAT",
    ("f16", "u8"): "NRFCAT",
    ("f16", "i16"): "RFCAT",
    ("f16", "i32"): "RFCAT",
    ("f32", "i32"): "RFCAT",
    ("f32", "f16"): "NRFCATO",
    ("f32", "bf16"): "RFCAT",
    ("i32", "f32"): "NRFCAT",
    ("i16", "f16"): "RFA",
    ("i32", "i16"): "N",
    ("bf16", "i32"): "RT",
    ("f32", "i16"): "C",
    ("f32", "i64"): "RF",
    ("f32", "f32"): "RFCAT",
    ("i64", "f32"): "RFCAT",
}
ONLY_ON_THE_950 = {
    ("i8", "i32"): "N",
    ("i32", "u8"): "N",
    ("f16", "bf16"): "RC",
    ("bf16", "f16"): "RF",
    ("i64", "f64"): "RFA",
    ("f64", "f32"): "RT",
    ("f64", "i64"): "T",
}
ROUNDINGS = {
    Probe(f"Cast(out, a, RoundMode::{CAST_MODES[mode]}, n)", source, target, architecture): mode
    for architecture, casts in [("c220", CASTS), ("c310", ONLY_ON_THE_950)]
    for (source, target), modes in casts.items()
    for mode in modes
}
DEQUANTIZE = Probe("SetDeqScale(0.375); Cast(out, a, RoundMode::CAST_NONE, n)", "i32", "f16")
TO_INT4 = Probe(
    "Cast(Buffer<int4b_t>(2), a, RoundMode::CAST_CEIL, 128, 2, {1, 1, 2, 8})", "f16", "u8"
)
FROM_INT4 = Probe("Cast(out, Buffer<int4b_t>(0)[64], RoundMode::CAST_NONE, 448)", "u8", "f16")
FROM_DOUBLE = Probe("Cast(out, a, RoundMode::CAST_RINT, 1)", "f64", "bf16")
IN_PLACE = Probe("Cast(out, Buffer<half>(2)[n], RoundMode::CAST_NONE, n)")
PROBES = [*ROUNDINGS, IN_PLACE, DEQUANTIZE, TO_INT4, FROM_INT4, FROM_DOUBLE]


def exactly(values):
    """A long double holds every int64."""
    return (values.astype(float) if values.itemsize == 2 else values).astype(np.longdouble)


def inputs(source, target):
    """All values of a short type. Of a longer one, a sample, with ties and their neighbours."""
    element = dtype(source)
    if element.itemsize <= 2:
        return np.resize(np.arange(2**16).astype(f"u{element.itemsize}"), 2**16).view(element)
    if target[0] in "fb" and target != source:
        below = sample(source if source[0] == "i" else target, seed=2).astype(dtype(target))
        above = np.nextafter(below, np.array(np.inf, below.dtype))
        ties = (exactly(below) + exactly(above)) / 2
    else:
        ties = np.arange(-N // 2, N // 2) + 0.5
    ties[:6] = [65520, -65520, 2.0**31, -(2.0**31), 2.0**-25, -(2.0**-25)]
    bits = ties.astype(element).view(f"u{element.itemsize}")
    near = np.concatenate([bits - 1, bits, bits + 1]).view(element)
    return np.concatenate([sample(source, seed=1), near])


def to_whole(exact, mode):
    away = np.copysign(np.floor(abs(exact) + 0.5), exact)
    whole = {"F": np.floor(exact), "C": np.ceil(exact), "T": np.trunc(exact), "A": away}
    return whole.get(mode, np.rint(exact))


def to_integer(exact, element, mode):
    limits = np.iinfo(element)
    return np.clip(np.nan_to_num(to_whole(exact, mode)), limits.min, limits.max).astype(element)


def to_float(exact, element, mode):
    nearest = (exact.astype(float) if element.itemsize == 2 else exact).astype(element)
    down, up = (np.nextafter(nearest, np.array(end, element)) for end in (-np.inf, np.inf))
    below = np.where(exactly(nearest) > exact, down, nearest)
    above = np.where(exactly(nearest) < exact, up, nearest)
    inner, outer = np.where(exact < 0, above, below), np.where(exact < 0, below, above)
    is_tie = exactly(below) + exactly(above) == 2 * exact
    is_odd = inner.view(f"u{element.itemsize}") % 2 == 1
    return {
        "N": nearest,
        "R": nearest,
        "F": below,
        "C": above,
        "T": inner,
        "A": np.where(is_tie, outer, nearest),
        "O": np.where(is_odd, inner, outer),
    }[mode]


@pytest.mark.parametrize("probe", ROUNDINGS, ids=lambda p: f"{p.source}-{p.target}-{ROUNDINGS[p]}")
def test_a_cast_rounds_as_its_mode_says_and_saturates_integers(probes, probe):
    values, element = inputs(probe.source, probe.target), dtype(probe.target)
    exact, mode = exactly(values), ROUNDINGS[probe]
    if probe.source == probe.target:
        exact = to_whole(exact, mode)
    convert = to_integer if element.kind in "iu" else to_float

    results = [probes.run(probe, part)[:N] for part in values.reshape(-1, N)]

    assert_same(np.concatenate(results), convert(exact, element, mode))


def test_a_cast_can_widen_the_upper_half_of_its_target(probes):
    halves = sample("f16", 1, 2 * N)

    assert_same(probes.run(IN_PLACE, out=halves), halves[N:].astype(np.float32))


def test_int32_becomes_half_by_way_of_the_scale(probes):
    values = np.random.default_rng(1).integers(-200_000, 200_000, N, np.int32)

    assert_same(probes.run(DEQUANTIZE, values), (values * 0.375).astype(np.float16))


def test_int4_is_packed_with_the_first_element_in_the_low_bits(probes):
    halves = np.linspace(-10, 10, 256).astype(np.float16)
    nibbles = np.clip(np.ceil(halves), -8, 7).astype(np.int8).view(np.uint8) & 0xF

    assert_same(probes.run(TO_INT4, halves), nibbles[::2] | nibbles[1::2] << 4)


def test_int4_is_unpacked_with_its_sign(probes):
    pairs = np.arange(256, dtype=np.uint8)
    expected = np.stack([(pairs << 4).view(np.int8) >> 4, pairs.view(np.int8) >> 4], 1)[32:]

    assert_same(probes.run(FROM_INT4, pairs), expected.ravel().astype(np.float16))


def test_a_double_just_past_a_tie_is_not_rounded_twice(probes):
    assert probes.run(FROM_DOUBLE, np.float64([1 + 2**-8 + 2**-40]))[0] == 1 + 2**-7
