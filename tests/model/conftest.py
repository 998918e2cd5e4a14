import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest

from hccl_build.compile.cpu import RUNTIME
from support import hccl_build
from support.probes import Probes
from support.workshop import ADD_INT8


@pytest.fixture(scope="session")
def model_library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    result = hccl_build("verify", ADD_INT8, cwd=folder)
    assert result.returncode == 0, result.stderr
    return folder / "build/cpu" / RUNTIME


@pytest.fixture(scope="session")
def worker():
    """A process can hold only one copy of the model, and other tests load theirs into this one."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        yield pool


@pytest.fixture(scope="module")
def probes(request, tmp_path_factory, model_library, worker):
    """Runs any of the module's `PROBES`."""
    return Probes(request.module.PROBES, tmp_path_factory.mktemp("probes"), model_library, worker)


@pytest.fixture(autouse=True)
def _overflow_is_expected():
    with np.errstate(all="ignore"):
        yield
