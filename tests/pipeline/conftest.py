import pytest


@pytest.fixture
def starter(lab):
    """The project that `init` makes, cut down to two objects."""
    lab.init_with_add_only()
    lab.edit("kernels/example.toml", ', "950"]', "]")
    return lab
