from pathlib import Path

import pytest

from hccl_build.sim import Cluster, compile_kernel


@pytest.fixture(scope="session")
def source():
    return Path(__file__).with_name("kernels.cpp")


@pytest.fixture(scope="session")
def kernels(source):
    return compile_kernel(source, soc="910B1")


@pytest.fixture
def cluster():
    with Cluster("910B1", ranks=2) as cluster:
        yield cluster


@pytest.fixture
def device(cluster):
    return cluster[0]
