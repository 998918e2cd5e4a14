"""The fused kernel against NumPy in float64."""

import numpy as np

from hccl_build.sim import Cluster, Collective, check

EPSILON = 1e-5


@check("all_reduce_rms_norm_*", ranks=range(2, 9), shape=[(1, 16), (21, 512)])
def equals_numpy(entry, ranks, shape):
    with Cluster(entry.soc, ranks) as cluster:
        # Two calls in a row, so that a fast rank stages the second while others read the first.
        calls = [queue_call(cluster, entry, shape) for _ in range(2)]
        cluster.run()
        for outputs, expected in calls:
            for output in outputs:
                np.testing.assert_allclose(output.numpy(), expected, rtol=1e-3, atol=1e-5)


def queue_call(cluster, entry, shape):
    """Returns each rank's output, and what it must hold."""
    hidden = shape[1]
    x, residual, gamma = (
        cluster.random.normal(size=size).astype(np.float16)
        for size in ((len(cluster), *shape), shape, hidden)
    )
    inputs = [device.tensor(x[device.rank]) for device in cluster]
    outputs = [device.empty(shape, np.float16) for device in cluster]
    call = Collective("server", "all_reduce", inputs, outputs)
    for device in cluster:
        device.launch(entry, call, device.tensor(residual), device.tensor(gamma), hidden, EPSILON)

    total = x.sum(axis=0, dtype=np.float64) + residual
    return outputs, total / np.sqrt(np.mean(total**2, axis=1, keepdims=True) + EPSILON) * gamma
