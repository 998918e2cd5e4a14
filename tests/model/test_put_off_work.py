"""The fast core puts off large loads and sums. Whatever comes between, no kernel can tell."""

import numpy as np
import pytest

from support.probes import N, Probe, assert_same, sample

LOADS = "DataCopy(a, x, n); DataCopy(b, x[n], n)"
ADD = "Add(out, a, b, n)"
STORE = "DataCopy(z, out, n)"
# Steps, and what `z` then starts with. They get the two halves of `x`.
CASES = {
    (ADD, STORE): lambda a, b: a + b,
    (ADD, STORE, "DataCopy(z[n], out, n)"): lambda a, b: np.tile(a + b, 2),
    (ADD, "DataCopy(z, out[8], n - 8)"): lambda a, b: (a + b)[8:],
    (ADD, "DataCopy(z, out, n - 8)"): lambda a, b: np.append((a + b)[:-8], np.zeros(8, a.dtype)),
    ("Sub(b, a, b, n)", "DataCopy(z, b, n)"): lambda a, b: a - b,
    ("Sub(a, a, b, n)", "Sub(a, a, b, n)", "DataCopy(z, a, n)"): lambda a, b: a - b - b,
    ("Add(a, a, b, n - 3)", "DataCopy(z, a, n)"): lambda a, b: np.append((a + b)[:-3], a[-3:]),
    (ADD, "Sub(out, out, a, n)", STORE, "DataCopy(z[n], out, n)"): lambda a, b: np.tile(b, 2),
    (ADD, "Sub(b, a, out, n)", "DataCopy(z, b, n)"): lambda a, b: -b,
    (ADD, "Duplicate(out, 0, 8)", STORE): lambda a, b: np.where(np.arange(N) < 8, 0, a + b),
    (ADD, "DataCopy(out, x, n)", STORE): lambda a, b: a,
    (ADD, "Duplicate(b, 0, n)", STORE): lambda a, b: a + b,
    (ADD, "z.SetValue(0, out.GetValue(5))"): lambda a, b: (a + b)[5:6],
    (ADD, "z.SetValue(0, *(__ubuf__ T*)out.GetPhyAddr(5))"): lambda a, b: (a + b)[5:6],
    # These overwrite a source.
    (ADD, "DataCopy(x, out, n)", STORE): lambda a, b: a + b,
    (ADD, "DataCopy(x[n], out, n)", STORE): lambda a, b: a + b,
    (ADD, "DataCopy(x, b, n)", STORE): lambda a, b: a + b,
    (ADD, "DataCopy(x[8], out, n)", STORE): lambda a, b: a + b,
    (ADD, "DataCopy(x, out, n)", "DataCopy(z, a, n)"): lambda a, b: a,
    (ADD, STORE, "DataCopy(z, a, n)", "DataCopy(z[n], out, n)"): lambda a, b: np.append(a, a + b),
    (ADD, "x.SetValue(0, 1)", STORE): lambda a, b: a + b,
    (ADD, STORE, "SetAtomicAdd<T>()", STORE, "SetAtomicNone()"): lambda a, b: 2 * (a + b),
    # This one overwrites the source of another tile.
    ("DataCopy(z, a, n)", LOADS, "DataCopy(a[n], z, n)", ADD, STORE, "DataCopy(z[n], a[n], n)"): (
        lambda a, b: np.append(a + b, a)
    ),
}
PROBES = {
    Probe("; PipeBarrier<PIPE_ALL>(); ".join(["returnsOut = false", LOADS, *steps]), "i32"): result
    for steps, result in CASES.items()
}


@pytest.mark.parametrize("probe", PROBES, ids=range(len(PROBES)))
def test_the_result_is_that_of_doing_each_step_at_once(probes, probe):
    x = sample("i32", seed=1, count=2 * N)

    assert_same(probes.run(probe, x), PROBES[probe](x[:N], x[N:]))
