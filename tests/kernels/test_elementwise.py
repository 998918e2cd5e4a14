"""Every pair of int8 operands, and every half float, which also tests the model's arithmetic."""

from contextlib import closing

import numpy as np
import pytest

from hccl_build.verify import abi
from hccl_build.verify.cases import Scenario
from hccl_build.verify.cluster import Cluster

OPERATIONS = {"add": np.add, "mul": np.multiply, "maximum": np.maximum, "minimum": np.minimum}


def compute(runtime, case, x, y):
    result = np.empty_like(x)
    ranges = [abi.Range(a.ctypes.data, a.ctypes.data + a.nbytes) for a in (x, y, result)]
    entry = runtime.entry_address(case.kernel, case.entry)
    has_key_word = case.entry.layout == "elementwise_4word"
    scenario = Scenario(soc=case.entry.socs[0], ranks=1, cases=(), seed=1)
    with closing(Cluster(runtime, scenario)) as cluster:
        cluster.elementwise(abi.ElementwiseCall(entry, *ranges, x.itemsize, 0, has_key_word))
        assert cluster.run() is None
    return result


@pytest.mark.parametrize("name", OPERATIONS)
def test_int8_wraps_for_every_pair(runtime, cases, name):
    x, y = (axis.ravel().astype(np.int8) for axis in np.mgrid[-128:128, -128:128])

    result = compute(runtime, cases[f"{name}_Ascend910_int8_210000000"], x, y)

    np.testing.assert_array_equal(result, OPERATIONS[name](x, y))


@pytest.mark.parametrize("name", OPERATIONS)
def test_every_half_float_rounds_as_in_numpy(runtime, cases, name):
    x = np.tile(np.arange(1 << 16, dtype=np.uint16), 8).view(np.float16)
    y = np.random.default_rng(1).permutation(x)

    result = compute(runtime, cases[f"dynamic_{name}_float16_v51__kernel0"], x, y)

    with np.errstate(all="ignore"):
        np.testing.assert_array_equal(result, OPERATIONS[name](x, y))
