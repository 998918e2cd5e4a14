import numpy as np
import pytest

from support.probes import Probes


@pytest.fixture(scope="module")
def probes(request, tmp_path_factory):
    """Runs any of the module's `PROBES`."""
    return Probes(request.module.PROBES, tmp_path_factory.mktemp("probes"))


@pytest.fixture(autouse=True)
def _overflow_is_expected():
    with np.errstate(all="ignore"):
        yield
