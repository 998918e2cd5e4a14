import pytest
from hypothesis import settings

from support import hccl_build
from support.workshop import ADD_INT8, Workshop

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def main_job(tmp_path_factory):
    """The folder in which `hccl-build all` has run, and what it printed."""
    folder = tmp_path_factory.mktemp("main-job")
    result = hccl_build("all", cwd=folder)
    assert result.returncode == 0, result.stderr
    return folder, result


@pytest.fixture(scope="session")
def runtime_build(tmp_path_factory):
    """A build folder in which the model's library has been compiled."""
    folder = tmp_path_factory.mktemp("runtime")
    result = hccl_build("verify", ADD_INT8, cwd=folder)
    assert result.returncode == 0, result.stderr
    return folder / "build"


@pytest.fixture
def workshop(tmp_path):
    return Workshop(tmp_path)


@pytest.fixture
def lab(workshop, runtime_build):
    """A workshop that is ready to verify."""
    return workshop.borrow_runtime(runtime_build)
