"""A program that launches a small kernel through hccl_build.sim, as often as its argument says."""

import sys
from pathlib import Path

import numpy as np

from hccl_build.sim import Cluster, compile_kernel

SOURCE = Path(__file__).parent.parent / "examples/scale/scale.cpp"


def main(launches: int) -> None:
    scale = compile_kernel(SOURCE, soc="910B1")["scale"]
    for _ in range(launches):
        with Cluster("910B1") as cluster:
            device = cluster[0]
            x, y = device.tensor(np.arange(1000, dtype=np.float32)), device.empty(1000, np.float32)
            device.launch(scale, x, y, 1000, 0.5, blocks=8)
            cluster.run()


if __name__ == "__main__":
    main(int(sys.argv[1]))
