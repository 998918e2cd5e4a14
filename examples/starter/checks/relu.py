"""What src/relu.cpp must compute. `hccl-build verify` runs this, and so does `package`."""

import numpy as np

from hccl_build.sim import Cluster, check


@check("example_relu_*", count=[1, 2048, 10_001], blocks=[1, 3])
def equals_numpy(entry, count, blocks):
    with Cluster(entry.soc) as cluster:
        device = cluster[0]
        values = cluster.random.normal(size=count).astype(entry.dtype)
        x, y = device.tensor(values), device.empty(count, entry.dtype)
        device.launch(entry, x, y, count, 0.25, blocks=blocks)
        cluster.run()
        np.testing.assert_array_equal(y.numpy(), np.where(values > 0, values, values * 0.25))
