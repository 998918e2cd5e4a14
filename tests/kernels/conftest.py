import pytest

from hccl_build.catalog.load import load_catalog
from hccl_build.project import Project
from hccl_build.verify.cases import Case
from hccl_build.verify.runtime import Runtime
from hccl_build.workspace import Workspace


@pytest.fixture(scope="session")
def runtime(main_job):
    return Runtime(Workspace(project=Project(), build_dir=main_job[0] / "build"))


@pytest.fixture(scope="session")
def cases():
    """A case with no elements yet, by its entry's symbol."""
    return {
        entry.symbol: Case(kernel=kernel, entry=entry, dtype=next(iter(entry.dtypes), None))
        for kernel in load_catalog(Project()).kernels
        for entry in kernel.entries
    }
