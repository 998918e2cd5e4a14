import sys

import pytest

from support.library import finish, write_table

# As a framework does: by name, privately, and with no library linked in.
DESCRIBE = """
import ctypes
acl, hcomm = ctypes.CDLL("libascendcl.so"), ctypes.CDLL("libhcomm.so")
acl.aclrtGetSocName.restype = ctypes.c_char_p
devices, level = ctypes.c_uint32(), ctypes.c_int32()
acl.aclrtGetDeviceCount(ctypes.byref(devices))
hcomm.HcclGetConfig(0, ctypes.byref(level))
print(acl.aclrtGetSocName().decode(), devices.value, level.value)
"""


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({}, "Ascend910B1 8 0"),
        ({"HCCL_CPU_SOC": "", "HCCL_CPU_DEVICES": ""}, "Ascend910B1 8 0"),
        ({"HCCL_CPU_SOC": " ascend910b3\r", "HCCL_CPU_DEVICES": " 02 "}, "Ascend910B3 2 0"),
        ({"HCCL_CPU_SOC": "910_93", "HCCL_DETERMINISTIC": "True"}, "Ascend910_9391 8 1"),
        ({"HCCL_CPU_SOC": "950", "HCCL_DETERMINISTIC": "STRICT"}, "Ascend950PR 8 2"),
        ({"HCCL_CPU_SOC": "Ascend950PR", "HCCL_CPU_DEVICES": 64}, "Ascend950PR 64 0"),
        ({"HCCL_CPU_SOC": "950dt_95a2"}, "Ascend950DT_9591 8 0"),
        ({"HCCL_CPU_SOC": "A3", "ASCEND_RT_VISIBLE_DEVICES": "1,4,9,10"}, "Ascend910_9391 2 0"),
    ],
)
def test_variables_choose_the_machine(hcomm_cpu, variables, expected):
    assert (
        hcomm_cpu.must(sys.executable, "-I", "-S", "-c", DESCRIBE, **variables).strip() == expected
    )


@pytest.mark.parametrize(
    ("name", "value", "remedy"),
    [
        ("HCCL_CPU_SOC", "A100", "910B, 910_93, 950"),
        ("HCCL_CPU_CHECK", "yes", "none, user or all"),
        ("HCCL_OP_EXPANSION_MODE", "aiv", "one of AI_CPU"),
        ("ASCEND_RT_VISIBLE_DEVICES", "1,0", "ascending numbers below 8"),
        ("ASCEND_RT_VISIBLE_DEVICES", "8", "ascending numbers below 8"),
        ("HCCL_CPU_DEVICES", "0", "from 1 to 64"),
        ("HCCL_CPU_DEVICES", "65", "from 1 to 64"),
        ("HCCL_BUFFSIZE", "0", "a whole number"),
        ("HCCL_BUFFSIZE", "200M", "a whole number"),
        ("HCCL_BUFFSIZE", "9" * 30, "a whole number"),
        ("HCCL_DETERMINISTIC", "1", "false, true or strict"),
        ("HCCL_EXEC_TIMEOUT", "-1", "a number of seconds"),
        ("HCCL_EXEC_TIMEOUT", "1,5", "a number of seconds"),
        ("HCCL_CONNECT_TIMEOUT", "119", "from 120 to 7200"),
    ],
)
def test_a_bad_value_is_named_with_its_remedy(hcomm_cpu, member, tmp_path, name, value, remedy):
    result = hcomm_cpu.run(member, write_table(tmp_path, 1), 0, **{name: value})

    assert result.stdout in ("failed with 1\n", "failed with 100000\n", "failed with 207004\n")
    assert f'{name} is "{value}"; set it to' in result.stderr
    assert remedy in result.stderr


def test_a_buffer_too_large_to_reserve_is_an_error(hcomm_cpu, member, tmp_path):
    result = hcomm_cpu.run(member, write_table(tmp_path, 1), 0, HCCL_BUFFSIZE=2**31 - 1)

    assert result.stdout == "failed with 3\n"
    assert "HCCL_BUFFSIZE" in result.stderr


def test_variables_for_real_hardware_do_no_harm(hcomm_cpu, member, tmp_path):
    variables = {
        "HCCL_ALGO": "level0:NA;level1:ring",
        "HCCL_OP_EXPANSION_MODE": "AIV",
        "HCCL_OP_RETRY_ENABLE": "L0:0, L1:0, L2:0",
        "HCCL_BUFFSIZE": 1024,
        "HCCL_EXEC_TIMEOUT": 0,
    }

    assert hcomm_cpu.must(member, write_table(tmp_path, 2), 0, 1, **variables) == "3\n3\n"


def test_each_process_sees_only_its_own_device(hcomm_cpu, member, tmp_path):
    table = write_table(tmp_path, 2)

    def start(rank, device):
        return hcomm_cpu.start(member, table, rank, DEVICE=0, ASCEND_RT_VISIBLE_DEVICES=device)

    misplaced = finish(start(1, 5))

    assert [finish(rank).stdout for rank in [start(0, 0), start(1, 1)]] == ["3\n"] * 2
    assert misplaced.stdout == "failed with 7\n"
    assert "puts rank 1 on device 1, but this thread uses device 5" in misplaced.stderr
