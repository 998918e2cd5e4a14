"""Every pair of int8 operands, and every half float, which also tests the model's arithmetic."""

from dataclasses import replace

import numpy as np
import pytest

from hccl_build.sim import Cluster, Tiled

OPERATIONS = {"add": np.add, "mul": np.multiply, "maximum": np.maximum, "minimum": np.minimum}


def compute(objects, case, x, y):
    entry = objects.entry_point(case.kernel, case.entry)
    with Cluster(entry.soc) as cluster:
        device = cluster[0]
        tensors = [device.tensor(x), device.tensor(y), device.empty(x.shape, x.dtype)]
        device.launch(entry, Tiled(case.entry.layout, tensors))
        cluster.run()
    return tensors[2].numpy()


@pytest.mark.parametrize("name", OPERATIONS)
def test_int8_wraps_for_every_pair(objects, cases, name):
    x, y = (axis.ravel().astype(np.int8) for axis in np.mgrid[-128:128, -128:128])

    result = compute(objects, cases[f"{name}_Ascend910_int8_210000000"], x, y)

    np.testing.assert_array_equal(result, OPERATIONS[name](x, y))


@pytest.mark.parametrize("chip", ["Ascend910", "Ascend910b"])
def test_an_int64_sum_carries_between_its_halves_on_the_vector_unit(objects, cases, chip):
    halves = np.array([0, 1, 2, 2**31 - 1, 2**31, 2**31 + 1, 2**32 - 2, 2**32 - 1], np.uint64)
    edges = np.add.outer(halves << np.uint64(32), halves).ravel().view(np.int64)
    x, y = (axis.ravel() for axis in np.meshgrid(edges, edges))

    with replace(objects.session(), profiles=[]).opened() as session:
        result = compute(objects, cases[f"add_{chip}_int64_210000000"], x, y)

    np.testing.assert_array_equal(result, x + y)
    assert session.findings == []
    assert session.profiles[0].pipe_bytes["V"] > 2 * x.nbytes


@pytest.mark.parametrize("name", OPERATIONS)
def test_every_half_float_rounds_as_in_numpy(objects, cases, name):
    x = np.tile(np.arange(1 << 16, dtype=np.uint16), 8).view(np.float16)
    y = np.random.default_rng(1).permutation(x)

    result = compute(objects, cases[f"dynamic_{name}_float16_v51__kernel0"], x, y)

    with np.errstate(all="ignore"):
        np.testing.assert_array_equal(result, OPERATIONS[name](x, y))
