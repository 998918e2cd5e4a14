"""Every conversion in every rounding mode, against NumPy."""

import numpy as np
import pytest

from support.probes import CAST_MODES, N, Probe, assert_same, dtype, sample

# The 910B has every cast that any architecture has.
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
}
PROBES = {
    Probe(f"Cast(out, a, RoundMode::{CAST_MODES[mode]}, n)", source, target, "c220"): mode
    for (source, target), modes in CASTS.items()
    for mode in modes
}


def inputs(source, target):
    """All values of a short type. Of a longer one, a sample, with ties and their neighbours."""
    element = dtype(source)
    if element.itemsize <= 2:
        return np.resize(np.arange(2**16).astype(f"u{element.itemsize}"), 2**16).view(element)
    if target in ("f16", "bf16", "f32"):
        below = sample("i32" if target == "f32" else target, seed=2).astype(dtype(target))
        above = np.nextafter(below, np.array(np.inf, below.dtype))
        ties = (below.astype(float) + above.astype(float)) / 2
    else:
        ties = np.arange(-N // 2, N // 2) + 0.5
    ties[:6] = [65520, -65520, 2.0**31, -(2.0**31), 2.0**-25, -(2.0**-25)]
    bits = ties.astype(element).view(f"u{element.itemsize}")
    near = np.concatenate([bits - 1, bits, bits + 1]).view(element)
    return np.concatenate([sample(source, seed=1), near])


def to_integer(exact, element, mode):
    away = np.copysign(np.floor(abs(exact) + 0.5), exact)
    whole = {"F": np.floor(exact), "C": np.ceil(exact), "T": np.trunc(exact), "A": away}
    limits = np.iinfo(element)
    rounded = np.nan_to_num(whole.get(mode, np.rint(exact)), nan=0)
    return np.clip(rounded, limits.min, limits.max).astype(element)


def to_float(exact, element, mode):
    nearest = exact.astype(element)
    down, up = (np.nextafter(nearest, np.array(end, element)) for end in (-np.inf, np.inf))
    below = np.where(nearest.astype(float) > exact, down, nearest)
    above = np.where(nearest.astype(float) < exact, up, nearest)
    inner, outer = np.where(exact < 0, above, below), np.where(exact < 0, below, above)
    is_tie = below.astype(float) + above.astype(float) == 2 * exact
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


@pytest.mark.parametrize("probe", PROBES, ids=lambda p: f"{p.source}-{p.target}-{PROBES[p]}")
def test_a_cast_rounds_as_its_mode_says_and_saturates_integers(probes, probe):
    values, element = inputs(probe.source, probe.target), dtype(probe.target)
    convert = to_integer if element.kind in "iu" else to_float

    results = [probes.run(probe, part)[:N] for part in values.reshape(-1, N)]

    assert_same(np.concatenate(results), convert(values.astype(float), element, PROBES[probe]))
