"""Element-wise calls, comparisons and reductions, against NumPy."""

import math
import operator

import numpy as np
import pytest

from support.probes import N, Probe, assert_same, dtype, sample

SIGNED = ["i8", "i16", "i32", "i64"]
UNSIGNED = ["u8", "u16", "u32", "u64"]
INTEGERS = SIGNED + UNSIGNED
REALS = ["f16", "f32"]
NUMBERS = [*INTEGERS, *REALS, "bf16"]
COUNT = N - 5  # No whole number of vectors, on the device or on this CPU.


def larger(a, b):
    """NaN wins, and -0 is below +0."""
    return np.where(a == b, np.where(np.signbit(a.astype(float)), b, a), np.maximum(a, b))


def smaller(a, b):
    return np.where(a == b, np.where(np.signbit(a.astype(float)), a, b), np.minimum(a, b))


def in_double(function):
    return lambda a, _: function(a.astype(np.float64)).astype(np.float32).astype(a.dtype)


def relu(a):
    return larger(a, np.zeros_like(a))


def rounded_once(function):
    """A product is not rounded before it is added."""

    def reference(*arrays):
        if arrays[0].dtype.kind in "iu":
            return function(*arrays)
        exact = function(*(array.astype(np.float64) for array in arrays))
        return exact.astype(np.float32).astype(arrays[-1].dtype)

    return reference


def quotient(a, b):
    """Rounded toward zero, and all bits set for a zero divisor."""
    whole = [
        -1 if y == 0 else abs(x) // abs(y) * (-1 if x * y < 0 else 1)
        for x, y in zip(a.tolist(), b.tolist(), strict=True)
    ]
    return np.array([value % 2**64 for value in whole], np.uint64).astype(a.dtype)


def shifted_left(a, _):
    """A signed type keeps its sign."""
    sign = a.dtype.type(np.iinfo(a.dtype).min)
    return (a << 3) & ~sign | a & sign


CALLS = {
    "Add(out, a, b, {})": (operator.add, NUMBERS),
    "Sub(out, a, b, {})": (operator.sub, NUMBERS),
    "Mul(out, a, b, {})": (operator.mul, [name for name in NUMBERS if name[1:] != "8"]),
    "Div(out, a, b, {})": (operator.truediv, REALS),
    "Max(out, a, b, {})": (larger, NUMBERS),
    "Min(out, a, b, {})": (smaller, NUMBERS),
    "And(out, a, b, {})": (operator.and_, INTEGERS),
    "Or(out, a, b, {})": (operator.or_, INTEGERS),
    "Adds(out, a, T(3), {})": (lambda a, _: a + a.dtype.type(3), ["u8", "i64", "bf16", *REALS]),
    "Muls(out, a, T(3), {})": (lambda a, _: a * a.dtype.type(3), ["i16", "u64", "bf16", *REALS]),
    "Maxs(out, a, T(0), {})": (lambda a, _: larger(a, np.zeros_like(a)), ["i32", *REALS]),
    "Mins(out, a, T(0), {})": (lambda a, _: smaller(a, np.zeros_like(a)), ["i32", *REALS]),
    "Relu(out, a, {})": (lambda a, _: relu(a), ["i32", "i64", *REALS]),
    "LeakyRelu(out, a, T(0.75), {})": (lambda a, _: np.where(a < 0, a * 0.75, a), REALS),
    "Abs(out, a, {})": (lambda a, _: abs(a), SIGNED + REALS),
    "Not(out, a, {})": (lambda a, _: ~a, INTEGERS),
    "ShiftRight(out, a, T(3), {})": (lambda a, _: a >> 3, INTEGERS),
    "ShiftLeft(out, a, T(3), {})": (shifted_left, INTEGERS),
    "Sqrt(out, a, {})": (lambda a, _: np.sqrt(a), REALS),
    "Reciprocal(out, a, {})": (lambda a, _: 1 / a, REALS),
    "Rsqrt(out, a, {})": (in_double(lambda a: 1 / np.sqrt(a)), REALS),
    "Exp(out, a, {})": (in_double(np.exp), REALS),
    "Ln(out, a, {})": (in_double(np.log), REALS),
    "Div<T>(out, a, b, {})": (quotient, ["i16", "u32", "i64"]),
    "Neg(out, a, {})": (lambda a, _: -a, ["i8", "f16"]),
    "Prelu(out, a, b, {})": (lambda a, b: np.where(a < 0, a * b, a), REALS),
    "AddRelu(out, a, b, {})": (lambda a, b: relu(a + b), ["i16", *REALS]),
    "SubRelu(out, a, b, {})": (lambda a, b: relu(a - b), ["i16", *REALS]),
    "AbsSub(out, a, b, {})": (lambda a, b: abs(a - b), REALS),
    "Subs(out, a, T(3), {})": (lambda a, _: a - 3, ["i32"]),
    "Subs(out, 3, a, {})": (lambda a, _: 3 - a, ["f16"]),
    "Divs(out, a, b[5], {})": (lambda a, b: a / b[5], ["f32"]),
    "Ands(out, a, T(0x5a), {})": (lambda a, _: a & 0x5A, ["i16"]),
    "static constexpr BinaryConfig c{{0}}; Ors<BinaryDefaultType, true, c>(out, a[1], b, {})": (
        lambda a, b: a[1] | b,
        ["u16"],
    ),
    "Duplicate(b, T(3), n); PipeBarrier<PIPE_V>(); ShiftLeft(out, a, b, {})": (
        shifted_left,
        ["i32"],
    ),
    "Truncate<T, RoundMode::CAST_CEIL>(out, a, {})": (lambda a, _: np.ceil(a), ["f16", "bf16"]),
    "Copy(out, a, {})": (lambda a, _: a.copy(), ["u8"]),
    "Xor(out, a, b, {})": (operator.xor, ["i16"]),
    "Floor(out, a, {})": (lambda a, _: np.floor(a), ["f32"]),
    "Ceil(out, a, {})": (lambda a, _: np.ceil(a), ["f16"]),
    "Round(out, a, {})": (lambda a, _: np.rint(a), ["f16"]),
    "Trunc(out, a, {})": (lambda a, _: np.trunc(a), ["f32"]),
    "Sign(out, a, {})": (lambda a, _: np.nan_to_num(np.sign(a)), ["f32"]),
    "ClampMin(out, a, T(2), {})": (lambda a, _: np.maximum(a, 2), ["f32"]),
    "ClampMax(out, a, T(2), {})": (lambda a, _: np.minimum(a, 2), ["f32"]),
    "Arange(out, T(5), T(-2), {})": (
        lambda a, _: (5 - 2 * np.arange(N)).astype(a.dtype),
        ["i32", "f32"],
    ),
    "Duplicate(out, T(7), {})": (lambda a, _: np.full_like(a, 7), NUMBERS),
    "CreateVecIndex(out, T(5), {})": (
        lambda a, _: np.arange(5, N + 5).astype(a.dtype),
        [*SIGNED, *REALS],
    ),
}
ELEMENTWISE = {
    Probe(call.format(COUNT), name): reference
    for call, (reference, names) in CALLS.items()
    for name in names
}

# These take the two sources and the old target.
COMPOUND = {
    Probe(call.format(COUNT), source, target): reference
    for call, reference, pairs in [
        (
            "Axpy(out, a, T(3), {})",
            rounded_once(lambda a, _, old: a * 3 + old),
            "f16:f16 f16:f32 i64:i64",
        ),
        (
            "MulAddDst(out, a, b, {})",
            rounded_once(lambda a, b, old: a * b + old),
            "f16:f32 f32:f32",
        ),
        ("FusedMulAdd(out, a, b, {})", rounded_once(lambda a, b, old: a * old + b), "f16:f16"),
        ("MulAddRelu(out, a, b, {})", rounded_once(lambda a, b, old: relu(a * old + b)), "f32:f32"),
        (
            "MulCast(out, a, b, {})",
            lambda a, b, _: np.clip(np.rint(np.nan_to_num(a * b)), 0, 255),
            "f16:u8",
        ),
        ("AddReluCast(out, a, b, {})", lambda a, b, _: np.clip(a + b, 0, 127), "i16:i8"),
        ("SubReluCast(out, a, b, {})", lambda a, b, _: relu(a - b), "f32:f16"),
        (
            "SetDeqScale(-0.25); AddDeqRelu(out, a, b, {})",
            lambda a, b, _: relu((a + b) * -0.25),
            "i32:f16",
        ),
        (
            "ExpSub(out, a, b, {})",
            lambda a, b, _: np.exp((a.astype("f4") - b).astype("f8")),
            "f16:f32",
        ),
    ]
    for source, target in (pair.split(":") for pair in pairs.split())
}

# The libraries of C++ and NumPy may differ in the last bit of these.
SMOOTH = {
    Probe(call, name, architecture="c220"): reference
    for name in REALS
    for call, reference in {
        "Sigmoid(out, a, Buffer<uint8_t>(3), n)": lambda x: 1 / (1 + np.exp(-x)),
        "Silu(out, a, n)": lambda x: x / (1 + np.exp(-x)),
        "Swish(out, a, n, T(1.5))": lambda x: x / (1 + np.exp(-1.5 * x)),
        "Gelu(out, a, n)": lambda x: (
            x / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (x + 0.044715 * x**3)))
        ),
        "SwiGLU(out, a, a, 2, n)": lambda x: x * x / (1 + np.exp(-2 * x)),
        "Erf(out, a, n)": np.vectorize(math.erf),
        "Tanh(out, a)": np.tanh,
        "Sin(out, a, n)": np.sin,
        "Cos(out, a, n)": np.cos,
        "Log(out, a, n)": np.log,
        "Power(out, a, T(3), n)": lambda x: x**3,
        "Power(out, a, a, n)": lambda x: x**x,
    }.items()
}

RELATIONS = {
    "LT": operator.lt,
    "GT": operator.gt,
    "EQ": operator.eq,
    "LE": operator.le,
    "GE": operator.ge,
    "NE": lambda a, b: (a < b) | (a > b),  # False for NaN, like the others.
}
COMPARISONS = {
    Probe(f"Compare(out, a, b, CMPMODE::{mode}, n)", name, "u8"): holds
    for mode, holds in RELATIONS.items()
    for name in [*NUMBERS, "f64"]
} | {
    Probe(f"{call}(out, a, T(1), CMPMODE::LE, n)", name, "u8"): lambda a, _: a <= 1
    for call in ("Compares", "CompareScalar")
    for name in REALS
}

SELECT = "Select(out, Buffer<uint8_t>(1)[64], a, {}, SELMODE::VSEL_{}, n - 5)"
SELECTIONS = {
    Probe(SELECT.format(second, mode), name): mode
    for second, mode in [
        ("b", "CMPMASK_SPR"),
        ("T(9)", "TENSOR_SCALAR_MODE"),
        ("b", "TENSOR_TENSOR_MODE"),
    ]
    for name in NUMBERS
}

BITS = "Buffer<uint8_t>(3)"
V = "PipeBarrier<PIPE_V>();"
# Each gives the lesser of `a` and `b` in the first 50 elements of so many repeats.
MASKED_MINIMA = {
    Probe(statements, architecture=architecture): repeats
    for architecture in ("c220", "c310")
    for statements, repeats in {
        f"""Compare({BITS}, a, b, CMPMODE::LT, 50, 3, {{}}); {V}
        Select(out, {BITS}, a, b, SELMODE::VSEL_TENSOR_TENSOR_MODE, 50, 3, {{}})""": 3,
        f"""Compare(a, b, CMPMODE::LT, 50, {{}}); {V}
        Select<T, SELMODE::VSEL_CMPMASK_SPR>(out, a, b, 1, {{}})""": 1,
        f"""Compare(a, b, CMPMODE::LT, 50, {{}}); GetCmpMask({BITS}); {V}
        Compare(a, b, CMPMODE::GT, 50, {{}}); SetCmpMask({BITS});
        Select<T, SELMODE::VSEL_CMPMASK_SPR>(out, a, b, 1, {{}})""": 1,
    }.items()
}
# Each gives `a` where that is below 1, and otherwise the first element of `b`.
WITH_FIRST_OF_B = [
    Probe(
        f"""Compares({BITS}, a, T(1), CMPMODE::LT, 64, 2, {{}}); {V} SetCmpMask(b);
        Select(out, {BITS}, a, 2, {{}})""",
        architecture="c220",
    ),
    Probe(
        f"""Duplicate(b[8], T(1), 1); {V} Compares({BITS}, a, b[8], CMPMODE::LT, 128); {V}
        Select<BinaryDefaultType>(out, {BITS}, a, b, SELMODE::VSEL_TENSOR_SCALAR_MODE, 128)"""
    ),
]

SUMS = [Probe("ReduceSum(out[3], a, b, 300)", name) for name in ["i64", *REALS]]
EXTREMES = {
    Probe(f"Reduce{call}(out, a, b, 300, true)", name, architecture=architecture): place
    for call, place in [("Max", np.argmax), ("Min", np.argmin)]
    for architecture, name in [("c220", "f16"), ("c220", "f32"), ("c310", "i16")]
}

SATURATE = "SetSaturationFlag<SaturationMode::FLOAT>(true); "
SATURATING = {
    Probe(f"{SATURATE}Add(out, a, b, n)", "f16", architecture="c220"): operator.add,
    Probe("SetCtrlSpr<48, 48>(0); Add(out, a, b, n)", "f16"): operator.add,
    Probe(f"{SATURATE}Div(out, a, b, n)", "f16", architecture="c220"): operator.truediv,
    Probe(f"{SATURATE}Cast(out, a, RoundMode::CAST_RINT, n)", "f32", "f16", "c220"): (
        lambda a, _: a.astype(np.float16)
    ),
    Probe(
        f"""{SATURATE}returnsOut = false; DataCopy(z, b, n); PipeBarrier<PIPE_MTE3>();
        SetAtomicAdd<T>(); DataCopy(z, a, n); SetAtomicNone()""",
        "f16",
        architecture="c220",
    ): operator.add,
}
SINGLE_PRECISION = Probe(f"{SATURATE}Add(out, a, b, n)", "f32", architecture="c220")

PROBES = [*ELEMENTWISE, *COMPARISONS, *SELECTIONS, *SUMS, *EXTREMES, *SATURATING, SINGLE_PRECISION]
PROBES += [*COMPOUND, *SMOOTH, *MASKED_MINIMA, *WITH_FIRST_OF_B]


def operands(probe):
    return sample(probe.source, seed=1), sample(probe.source, seed=2)


@pytest.mark.parametrize("probe", ELEMENTWISE, ids=str)
def test_a_call_gives_numpys_result_and_leaves_the_rest(probes, probe):
    (a, b), before = operands(probe), sample(probe.source, seed=3)
    expected = ELEMENTWISE[probe](a, b)
    expected[COUNT:] = before[COUNT:]

    assert_same(probes.run(probe, a, b, before), expected)


@pytest.mark.parametrize("probe", COMPOUND, ids=str)
def test_a_compound_call_gives_numpys_result(probes, probe):
    (a, b), before = operands(probe), sample(probe.target, seed=3)
    expected = COMPOUND[probe](a, b, before).astype(before.dtype)
    expected[COUNT:] = before[COUNT:]

    assert_same(probes.run(probe, a, b, before), expected)


@pytest.mark.parametrize("probe", SMOOTH, ids=str)
def test_a_high_level_call_is_as_near_as_its_type_allows(probes, probe):
    a = np.linspace(-4, 4, N).astype(dtype(probe.source))
    limits = np.finfo(a.dtype)

    result = probes.run(probe, a)[:N].astype(float)

    expected = SMOOTH[probe](a.astype(float))
    np.testing.assert_allclose(
        result, expected, float(limits.eps), 4 * float(limits.smallest_subnormal)
    )


@pytest.mark.parametrize("probe", MASKED_MINIMA, ids=str)
def test_masked_comparisons_and_the_register_feed_select(probes, probe):
    (a, b), count = operands(probe), 64 * MASKED_MINIMA[probe]
    is_chosen = (np.arange(N) % 64 < 50) & (np.arange(N) < count)

    assert_same(probes.run(probe, a, b), np.where(is_chosen, np.where(a < b, a, b), 0))


@pytest.mark.parametrize("probe", WITH_FIRST_OF_B, ids=str)
def test_a_scalar_can_come_from_the_local_buffer(probes, probe):
    a, b = operands(probe)

    assert_same(probes.run(probe, a, b), np.where(a < 1, a, b[0])[:128])


@pytest.mark.parametrize("name", [*REALS, "bf16"])
def test_max_and_min_pass_nan_on_and_order_the_zeros(probes, name):
    a = np.array([np.nan, 1, -0.0, 0.0, np.inf]).astype(dtype(name))
    b = np.array([1, np.nan, 0.0, -0.0, np.nan]).astype(dtype(name))
    for call, zero in [("Max", 0.0), ("Min", -0.0)]:
        result = probes.run(Probe(f"{call}(out, a, b, {COUNT})", name), a, b)

        assert_same(result, np.array([np.nan, np.nan, zero, zero, np.nan]).astype(a.dtype))


@pytest.mark.parametrize("probe", COMPARISONS, ids=str)
def test_compare_writes_a_bit_for_each_element_lowest_first(probes, probe):
    a, b = operands(probe)
    expected = np.packbits(COMPARISONS[probe](a, b), bitorder="little")

    assert_same(probes.run(probe, a, b), np.append(expected, np.zeros(32, np.uint8)))


@pytest.mark.parametrize("probe", SELECTIONS, ids=str)
def test_select_takes_the_first_source_where_the_bit_is_set(probes, probe):
    (a, b), mode = operands(probe), SELECTIONS[probe]
    bits = np.unpackbits(b.view(np.uint8)[64:], bitorder="little")
    bits = np.resize(bits[: 256 // a.itemsize] if mode == "CMPMASK_SPR" else bits, N)
    second = np.full_like(b, 9) if mode == "TENSOR_SCALAR_MODE" else b

    assert_same(probes.run(probe, a, b), np.where(bits, a, second)[:COUNT])


@pytest.mark.parametrize("probe", SUMS, ids=str)
def test_a_sum_lands_in_one_element(probes, probe):
    """Of numbers so small that the order of adding does not matter."""
    a = np.random.default_rng(1).integers(-3, 5, N).astype(dtype(probe.source))

    assert_same(probes.run(probe, a), np.array([0, 0, 0, a[:300].sum(), 0], a.dtype))


@pytest.mark.parametrize("probe", EXTREMES, ids=str)
def test_an_extreme_comes_with_the_bits_of_its_first_index(probes, probe):
    a = np.random.default_rng(1).integers(-40, 40, N).astype(dtype(probe.source))
    index = EXTREMES[probe](a[:300])

    result = probes.run(probe, a)

    assert (result[0], result.view(f"u{a.itemsize}")[1]) == (a[index], index)


@pytest.mark.parametrize("probe", SATURATING, ids=str)
def test_saturation_makes_infinity_the_largest_value_and_nan_zero(probes, probe):
    a, b = operands(probe)

    assert_same(probes.run(probe, a, b), np.nan_to_num(SATURATING[probe](a, b)))


def test_float_never_saturates(probes):
    a, b = operands(SINGLE_PRECISION)

    assert_same(probes.run(SINGLE_PRECISION, a, b), a + b)
