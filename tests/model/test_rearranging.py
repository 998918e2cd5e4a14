"""The calls that move elements about, and those that sort them, against NumPy."""

import numpy as np
import pytest

from support.probes import BUFFER_BYTES, Probe, assert_same, dtype, sample

OFFSETS = "Buffer<uint32_t>(1)"
V = "PipeBarrier<PIPE_V>();"
KEPT = "uint64_t kept; {}; PipeBarrier<PIPE_ALL>(); out(kept) = T(77)"
LISTS = """{0} to[16], from[16];
    for (int i = 0; i < 16; ++i) to[i] = out[i * 32 / sizeof(T)]{1};
    for (int i = 0; i < 16; ++i) from[i] = a[i * 64 / sizeof(T)]{1};
    TransDataTo5HD<T>(to, from, {2})"""


def on_c220(statements, name):
    return Probe(statements, name, architecture="c220")


def place(values, indices, size):
    result = np.zeros(size, values.dtype)
    result[indices] = values
    return result


def blocks(values):
    return values.reshape(-1, 32 // values.itemsize)


def spaced(rows):
    """Each row followed by as many zeros."""
    return np.concatenate([rows, np.zeros_like(rows)], axis=-1)


def then_77(values):
    return np.append(values, values.dtype.type(77))


def bits(words, count):
    return np.unpackbits(words.view(np.uint8), count=count, bitorder="little").astype(bool)


# What each gives for `a`, and for `i`: a permutation of 512 indices, which `b` holds in bytes.
MOVES = {
    **{
        on_c220("Brcb(out, a, 3, {2, 16})", name): (
            lambda a, _: spaced(a[:24, None].repeat(32 // a.itemsize, 1))
        )
        for name in ("i16", "i32")
    },
    on_c220(f"Gather(out, a, {OFFSETS}, 6, 300)", "i16"): lambda a, i: a[3 + i[:300]],
    on_c220(f"Gather(out, a, {OFFSETS}, 0, 50, 2, 16)", "i32"): (
        lambda a, i: spaced(np.where(np.arange(64) < 50, a[i[:128]].reshape(2, 64), 0))
    ),
    Probe(f"Scatter(out, a, {OFFSETS}, 8, 300)", "i64"): lambda a, i: place(
        a[:300], 1 + i[:300], 600
    ),
    Probe(f"Scatter(out, a, {OFFSETS}, 0, 64, 2, 16)", "i32"): (
        lambda a, i: place(a[:256].reshape(2, 128)[:, :64].ravel(), i[:128], 600)
    ),
    Probe(
        f"Muls(Buffer<int>(1), Buffer<int>(1), 8, 16); {V} Gatherb(out, a, b, 2, {{2, 16}})", "u32"
    ): (lambda a, i: spaced(blocks(a)[i[:16]])),
    **{
        on_c220(
            KEPT.format(f"GatherMask(out, a, {number}, false, 0, {{1, 3, 8, 0}}, kept)"), "i32"
        ): (lambda a, _, pick=pick: then_77(a[:192][pick]))
        for number, pick in {1: np.s_[::2], 2: np.s_[1::2], 5: np.s_[2::4], 7: np.s_[:]}.items()
    },
    on_c220(
        KEPT.format(f"GatherMask(out, a, {OFFSETS}, true, 70, {{1, 2, 16, 1}}, kept)"), "i32"
    ): (
        lambda a, i: then_77(
            np.concatenate([a[128 * r :][:70][bits(i[8 * r :] * 4, 70)] for r in range(2)])
        )
    ),
    on_c220(f"Transpose(a, a); {V} DataCopy(out, a, 256)", "i16"): (
        lambda a, _: a[:256].reshape(16, 16).T
    ),
    on_c220(
        "Transpose(out, a, Buffer<uint8_t>(3), {2, 3, 4, 6, TransposeType::TRANSPOSE_NCHW2NHWC})",
        "i32",
    ): lambda a, _: a[:144].reshape(2, 3, 4, 6).transpose(0, 2, 3, 1),
    on_c220(
        "Transpose(out, a, Buffer<uint8_t>(3), {2, 3, 4, 8, TransposeType::TRANSPOSE_NHWC2NCHW})",
        "i8",
    ): lambda a, _: a[:192].reshape(2, 4, 8, 3).transpose(0, 3, 1, 2),
    on_c220(LISTS.format("LocalTensor<T>", "", "{false, false, 2, 16, 1}"), "i16"): (
        lambda a, _: a[:512].reshape(16, 32).T
    ),
    on_c220(LISTS.format("uint64_t", ".GetPhyAddr()", "{}"), "i32"): (
        lambda a, _: a[:256].reshape(16, 16)[:, :8].T
    ),
    on_c220(LISTS.format("LocalTensor<T>", "", "{false, true, 1, 0, 0}"), "i8"): (
        lambda a, _: spaced(a[:1024].reshape(16, 64)[:, 16:32].T)
    ),
    Probe("Interleave(out, out[40], a, a[64], 40)", "i32"): (
        lambda a, _: np.stack([a[:40], a[64:104]], 1)
    ),
    Probe("DeInterleave(out, out[40], a, a[40], 40)", "i32"): lambda a, _: a[:80].reshape(40, 2).T,
    Probe("DeInterleave(out, out[32], a, 64)", "i16"): lambda a, _: a[:64].reshape(32, 2).T,
    Probe(
        "uint32_t to[] = {5, 24}, from[] = {5, 1}; Broadcast<T, 2, 1>(out, a, to, from)", "i32"
    ): (lambda a, _: a[:5].repeat(24)),
    Probe(
        "uint32_t to[] = {5, 24}, from[] = {1, 24}; BroadCast<T, 2, 0>(out, a, to, from)", "i32"
    ): (lambda a, _: np.tile(a[:24], 5)),
}

RUNS = (
    f"auto runs = Buffer<T>(3); Sort32(runs, a, {OFFSETS}, 4); {V} auto step = GetSortLen<T>(32);"
)
FOUR = "{runs, runs[step], runs[2 * step], runs[3 * step]}"
# How many scores each sorts, and in runs of what length.
SORTS = {
    on_c220(statements, name): shape
    for name in ("f16", "f32")
    for statements, shape in {
        f"Sort32(out, a, {OFFSETS}, 3)": (96, 32),
        f"auto s = b; Concat(s, a, b, 6); Sort<T, true>(out, s, {OFFSETS}, Buffer<T>(3), 3)": (
            96,
            96,
        ),
        f"{RUNS} uint16_t n[] = {{32, 32, 32, 32}}; MrgSort(out, {FOUR}, {{n, false, 7, 1}})": (
            96,
            96,
        ),
    }.items()
}
STOPPING = on_c220(
    f"""{RUNS} uint16_t n[] = {{32, 32, 0, 0}}; uint32_t taken[4];
    MrgSort<T, true>(Buffer<T>(4), {FOUR}, n, taken, 3, 1); out(0) = taken[0]; out(1) = taken[1]""",
    "f32",
)
EXTRACT = on_c220(f"{RUNS} (void)step; Extract(out, Buffer<uint32_t>(2)[64], runs, 2)", "f16")
PROPOSALS = Probe(
    f"""auto all = Buffer<T>(3), runs = Buffer<T>(4), merged = Buffer<T>(5);
    ProposalConcat(all, a, 2, 4); ProposalConcat(all, b, 2, 5); {V} RpSort16(runs, all, 2); {V}
    uint16_t n[] = {{16, 16, 0, 0}};
    MrgSort4(merged, {{runs, runs[128], {{}}, {{}}}}, {{n, false, 3, 1}});
    {V} ProposalExtract(out, merged, 2, 5)""",
    "f16",
    architecture="m200",
)

PROBES = [*MOVES, *SORTS, STOPPING, EXTRACT, PROPOSALS]


def scores(name):
    """With many ties."""
    return np.random.default_rng(1).integers(-20, 20, 128).astype(dtype(name))


def descending(values):
    return np.argsort(-values, kind="stable")


@pytest.mark.parametrize("probe", MOVES, ids=str)
def test_a_call_moves_elements_as_numpy_does_and_writes_nothing_else(probes, probe):
    a = sample(probe.source, 1, BUFFER_BYTES // dtype(probe.source).itemsize)
    indices = np.random.default_rng(2).permutation(512).astype(np.uint32)
    moved = MOVES[probe](a, indices).ravel()

    result = probes.run(probe, a, indices * np.uint32(a.itemsize))

    assert_same(result, place(moved, np.arange(moved.size), a.size))


@pytest.mark.parametrize("probe", SORTS, ids=str)
def test_sorting_is_descending_and_stable(probes, probe):
    (count, run), a = SORTS[probe], scores(probe.source)
    order = np.concatenate([i + descending(a[i : i + run]) for i in range(0, count, run)])

    records = probes.run(probe, a, np.arange(128, dtype=np.uint32)).reshape(-1, 8 // a.itemsize)

    assert_same(records[:, 0], a[order])
    assert records.view(np.uint32)[:count, 1].tolist() == order.tolist()


def test_a_merge_can_stop_when_a_list_ends(probes):
    a = np.concatenate([np.arange(32), np.arange(32) - 9.5, np.zeros(64)]).astype(np.float32)

    assert probes.run(STOPPING, a, np.arange(128, dtype=np.uint32))[:2].tolist() == [32, 22]


def test_extract_takes_records_apart(probes):
    a = scores("f16")
    order = np.concatenate([descending(a[:32]), 32 + descending(a[32:64])])

    result = probes.run(EXTRACT, a, np.arange(128, dtype=np.uint32))

    assert_same(result, a[order])
    assert result.view(np.uint32)[64:128].tolist() == order.tolist()


def test_the_310p_sorts_region_proposals(probes):
    a = scores("f16")[:32]

    assert_same(probes.run(PROPOSALS, a, np.arange(32, dtype="f2")), descending(a).astype("f2"))
