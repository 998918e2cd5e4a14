import pytest

from support import hccl_build


@pytest.fixture
def starter(lab):
    """The project that `init` makes, cut down to two objects."""
    assert hccl_build("init", lab.project).returncode == 0
    lab.edit("kernels/example.toml", ', "950"]', "]")
    return lab
