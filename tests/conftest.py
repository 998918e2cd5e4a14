import pytest
from hypothesis import settings

from support import hccl_build
from support.workshop import Workshop

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def shared_cache(tmp_path_factory):
    """Keeps tests out of the user's cache, and saves compiling the model again and again."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HCCL_BUILD_CACHE_DIR", str(folder := tmp_path_factory.mktemp("cache")))
        yield folder


@pytest.fixture(scope="session")
def main_job(tmp_path_factory):
    """The folder in which `hccl-build all` has run, and what it printed."""
    folder = tmp_path_factory.mktemp("main-job")
    result = hccl_build("all", cwd=folder)
    assert result.returncode == 0, result.stderr
    return folder, result


@pytest.fixture
def workshop(tmp_path):
    """One with a cache of its own, so that it starts from nothing."""
    return Workshop(tmp_path, cache=tmp_path / "cache")


@pytest.fixture
def lab(tmp_path):
    """A workshop on the shared cache, for tests that verify."""
    return Workshop(tmp_path)
