"""Every operator, against values that the client works out for itself."""

import re
import shutil

import pytest

from support import program
from support.library import MPIRUN, SOCS, Package

MOVERS = (
    *("broadcast", "scatter", "all_gather", "all_gather_v", "all_to_all", "all_to_all_v"),
    *("all_to_all_vc", "send_recv", "batch_send_recv"),
)
REDUCERS = ("all_reduce", "reduce", "reduce_scatter", "reduce_scatter_v")


def calls_checked(output, ranks):
    """By operator. Every rank must report the same."""
    rows = [line.split() for line in output.splitlines()]
    calls = {operator: int(count) for _, operator, count in rows}
    assert sorted(rows) == sorted(
        [str(rank), operator, str(calls[operator])]
        for rank in range(ranks)
        for operator in MOVERS + REDUCERS
    )
    return calls


def calls_of_all_types(soc):
    """Three for each type, or type and reduction, that the vendor documents."""
    types, pairs = (16, 9 * 4 - 2) if soc == "950" else (12, 7 * 4 - 2)
    calls = dict.fromkeys(MOVERS, 3 * types) | dict.fromkeys(REDUCERS, 3 * pairs)
    return calls | {"reduce_scatter_v": 3 * {"910B": 6 * 3, "910_93": 7 * 3, "950": 7 * 4 - 2}[soc]}


@pytest.fixture(scope="module")
def operators(client):
    return client("operators.c", "gcc", "-std=c99", "-pedantic", "-O1")


@pytest.mark.parametrize("soc", SOCS)
def test_every_type_and_reduction_as_threads_in_c(hcomm_cpu, operators, soc):
    output = hcomm_cpu.must(operators, "types", HCCL_CPU_SOC=soc, HCCL_CPU_DEVICES=4)

    assert calls_checked(output, 4) == calls_of_all_types(soc)


@pytest.mark.parametrize("soc", SOCS)
def test_every_type_and_reduction_as_mpi_processes_in_cpp(hcomm_cpu, client, soc):
    flags = ("-DWITH_MPI", "-DOMPI_SKIP_MPICXX", "-std=c++11", "-O1", "-xc++")
    operators = client("operators.c", "mpicxx", *flags)
    program("mpirun")

    output = hcomm_cpu.must(*MPIRUN, "-n", 3, operators, "types", HCCL_CPU_SOC=soc)

    assert calls_checked(output, 3) == calls_of_all_types(soc)


@pytest.mark.parametrize("soc", SOCS)
def test_no_operator_has_a_finding_on_the_checked_core(hcomm_cpu, operators, soc):
    variables = {"HCCL_CPU_SOC": soc, "HCCL_CPU_DEVICES": 3, "HCCL_CPU_CHECK": "all"}

    result = hcomm_cpu.run(operators, "few", **variables)

    assert (result.returncode, result.stderr) == (0, "")
    assert all(calls_checked(result.stdout, 3).values())


@pytest.mark.parametrize(("soc", "buffer_mib"), [("910B", 200), ("910_93", 1), ("950", 1)])
def test_more_than_a_window_holds(hcomm_cpu, operators, soc, buffer_mib):
    output = hcomm_cpu.must(
        operators, "large", HCCL_CPU_SOC=soc, HCCL_CPU_DEVICES=3, HCCL_BUFFSIZE=buffer_mib
    )

    assert all(calls_checked(output, 3).values())


@pytest.mark.parametrize(
    ("soc", "ranks"),
    [*((soc, 1) for soc in SOCS), ("910B", 16), ("910_93", 8), ("910_93", 17), ("950", 17)],
)
def test_one_rank_a_full_server_and_more(hcomm_cpu, operators, soc, ranks):
    output = hcomm_cpu.must(operators, "few", HCCL_CPU_SOC=soc, HCCL_CPU_DEVICES=ranks)

    assert all(calls_checked(output, ranks).values())


@pytest.mark.parametrize("soc", SOCS)
def test_deterministic_and_under_address_sanitizer(hcomm_cpu, client, soc):
    operators = client("operators.c", "gcc", "-fsanitize=address")

    result = hcomm_cpu.run(
        operators, "types", HCCL_CPU_SOC=soc, HCCL_CPU_DEVICES=2, HCCL_DETERMINISTIC="strict"
    )

    assert (result.returncode, result.stderr) == (0, "")
    assert calls_checked(result.stdout, 2) == calls_of_all_types(soc)


@pytest.mark.parametrize(
    ("soc", "operator", "objects"),
    [
        ("910B", "broadcast", "hccl_aiv_broadcast_op"),
        ("910B", "all_gather_v", "hccl_aiv_all_gather_v_op"),
        ("910_93", "all_gather_v", "hccl_aiv_all_to_all_v_op"),
        ("910_93", "send_recv", "hccl_aiv_broadcast_op"),
        ("950", "send_recv", "hccl_aiv_op_910_95"),
    ],
)
def test_the_trace_names_the_delivered_objects(hcomm_cpu, operators, soc, operator, objects):
    result = hcomm_cpu.run(
        operators, "few", operator, HCCL_CPU_SOC=soc, HCCL_CPU_DEVICES=2, HCCL_CPU_TRACE=1
    )

    assert result.returncode == 0
    assert set(re.findall(r"launches \w+ of (\w+)\.o", result.stderr)) == {objects}


@pytest.fixture
def own_package(run_file, tmp_path):
    package = Package.install(run_file, tmp_path / "prefix")
    (package.home / "lib64").chmod(0o755)
    return package


@pytest.mark.parametrize(
    ("soc", "pattern"),
    [
        ("910B", "hccl_aiv_all_reduce_op.o"),
        ("910B", "dynamic_mul_float32_*.o"),
        ("950", "hccl_aiv_op_910_95.o"),
    ],
)
def test_a_removed_object_fails_its_operator(own_package, operators, soc, pattern):
    removed = [path for path in own_package.home.glob(f"lib64/{pattern}") if not path.unlink()]

    result = own_package.run(operators, "few", "all_reduce", HCCL_CPU_SOC=soc)

    assert result.returncode == 1
    assert "HcclAllReduce: cannot load " in result.stderr
    assert any(path.name in result.stderr for path in removed)


def test_a_wrong_object_fails_its_operator_alone(own_package, operators):
    victim = own_package.home / "lib64/hccl_aiv_all_gather_op.o"
    victim.unlink()
    shutil.copy(victim.with_name("hccl_aiv_broadcast_op.o"), victim)

    result = own_package.run(operators, "few", "all_gather")

    assert "hccl_aiv_all_gather_op.o lacks " in result.stderr
    assert "7 broadcast 6" in own_package.must(operators, "few", "broadcast")
