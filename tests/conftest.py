import fcntl
import json
import os
from subprocess import CompletedProcess

import pytest
from hypothesis import settings

from hccl_build.compile.cpu import RUNTIME
from hccl_build.pipeline.build import build
from hccl_build.verify.plans.host_constraints import HostRules
from support import hccl_build
from support.workshop import Workshop

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=50)
settings.load_profile("seeded")

# One process fills the cache, while the others have work that compiles little.
FIRST = ("tests/test_main_job.py", "tests/manifest/", "tests/delivery/", "tests/test_manual.py")


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: [not item.nodeid.startswith(path) for path in FIRST])


@pytest.fixture(scope="session")
def common_folder(tmp_path_factory):
    """One for all the processes of a test run."""
    own = tmp_path_factory.getbasetemp()
    return own.parent if "PYTEST_XDIST_WORKER" in os.environ else own


@pytest.fixture(scope="session", autouse=True)
def shared_cache(common_folder):
    """Keeps tests out of the user's cache, and saves compiling the model again and again."""
    cache = os.environ.get("HCCL_BUILD_TEST_CACHE_DIR") or common_folder / "cache"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HCCL_BUILD_CACHE_DIR", str(cache))
        yield


@pytest.fixture(scope="session")
def main_job(common_folder):
    """The folder in which `hccl-build all` has run, and what it printed. Tests only read it."""
    folder, record = common_folder / "main-job", common_folder / "main-job.json"
    with (common_folder / "main-job.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not record.exists():
            folder.mkdir()
            record.write_text(json.dumps(vars(hccl_build("all", cwd=folder))))
    result = CompletedProcess(**json.loads(record.read_text()))
    assert result.returncode == 0, result.stderr
    return folder, result


@pytest.fixture(scope="session")
def host_rules(tmp_path_factory, shared_cache):
    """What the verifier's plans ask. It needs the model, and no kernel."""
    workspace = Workshop(tmp_path_factory.mktemp("rules")).workspace
    build(workspace, [], with_runtime=True)
    return HostRules(workspace.backend_dir / RUNTIME)


@pytest.fixture
def workshop(tmp_path):
    """One with a cache of its own, so that it starts from nothing."""
    return Workshop(tmp_path, cache=tmp_path / "cache")


@pytest.fixture
def lab(tmp_path):
    """A workshop on the shared cache, for tests that verify."""
    return Workshop(tmp_path)
