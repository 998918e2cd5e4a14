import numpy as np

from hccl_build.sim import Cluster, compile_kernel


def test_scale():
    scale = compile_kernel("scale.cpp", soc="910B1")["scale"]
    with Cluster("910B1") as cluster:
        device = cluster[0]
        x, y = device.tensor(np.arange(1000, dtype=np.float32)), device.empty(1000, np.float32)
        device.launch(scale, x, y, 1000, 0.5, blocks=8)
        cluster.run()
        np.testing.assert_array_equal(y.numpy(), x.numpy() * 0.5)
