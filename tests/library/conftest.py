from functools import cache

import pytest

from support.library import CLIENTS, hcomm_cpu, run_file  # noqa: F401


@pytest.fixture(scope="session")
def client(hcomm_cpu, tmp_path_factory):  # noqa: F811
    """Compiles a source of `clients/`, once for each way."""

    @cache
    def compiled(name, compiler, *flags):
        output = tmp_path_factory.mktemp("client") / name.partition(".")[0]
        return hcomm_cpu.compile(compiler, output, *flags, CLIENTS / name)

    return compiled


@pytest.fixture(scope="session")
def member(client):
    return client("member.c", "gcc")
