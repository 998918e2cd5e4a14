from dataclasses import replace

import pytest

from hccl_build.catalog.load import load_catalog
from hccl_build.catalog.select import select_kernels
from hccl_build.project import Project
from hccl_build.verify.objects import Objects
from hccl_build.verify.plans.planner import subjects
from hccl_build.workspace import Workspace


@pytest.fixture(scope="session")
def objects(main_job):
    return Objects(Workspace(project=Project(), build_dir=main_job[0] / "build"))


@pytest.fixture(scope="session")
def cases():
    """A case with no elements yet, by its entry's symbol."""
    return {
        case.entry.symbol: replace(case, dtype=next(iter(case.entry.dtypes), None))
        for case in subjects(select_kernels(load_catalog(Project())))
    }
