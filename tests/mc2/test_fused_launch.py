"""HcclCpuLaunchFused, on tiling data that is packed here at the documented offsets."""

import struct
import subprocess
from functools import cache

import numpy as np
import pytest

from support import CHECKOUT
from support.library import PATIENCE_SECONDS

PROGRAMS = CHECKOUT / "tests/mc2/programs"
ALL_REDUCE, ALL_GATHER, REDUCE_SCATTER, ALL_TO_ALL = 2, 6, 7, 10
E_PARA, E_INTERNAL, E_NOT_SUPPORT, E_NOT_FOUND, E_OPEN_FILE = 1, 4, 5, 6, 10
MOST_ELEMENTS = (1 << 20) // 2 // 4  # Half of an HCCL_BUFFSIZE of 1.


def tiling(op=ALL_REDUCE, reduction=0, types=(2, 2), group=b"tp", algorithm=None, **init):
    head = {"version": 100, "blocks": 1, "offset": 64, "step": 0} | init
    algorithm = algorithm or b"AllReduce=level0:ring"
    block = struct.pack(
        "<2xB11xBB128s128sII", head["step"], *types, group, algorithm, op, reduction
    )
    start = struct.pack("<3I52x", head["version"], head["blocks"], head["offset"])
    return start + block.ljust(512, b"\0")


@pytest.fixture(scope="module")
def launch(hcomm_cpu, tmp_path_factory):
    folder = tmp_path_factory.mktemp("fused")
    driver = hcomm_cpu.compile("g++", folder / "fused", PROGRAMS / "fused.cpp")

    @cache
    def kernel_for(is_950):
        mesh = "_mesh_1d" * is_950
        objects = [f":hccl_{op}_superkernel{mesh}_int32.o" for op in ("rs", "ag", "a2a")]
        objects.append(f":hccl_ar_superkernel{mesh}{'_twoshot' * is_950}_int32.o")
        core, arch = (310, 3510) if is_950 else (220, 2201)
        flags = (
            "-std=c++17",
            "-shared",
            "-fPIC",
            f"-D__CCE_AICORE__={core}",
            f"-D__NPU_ARCH__={arch}",
        )
        source, output = PROGRAMS / "bare_kernel.cpp", folder / f"bare_{arch}.o"
        return hcomm_cpu.compile("g++", output, *flags, source, libraries=(*objects, "hccl"))

    def run(*blocks, soc="910B", ranks=3, count=8, kernel=None, entry="bare", built_for=None):
        files = [folder / f"tiling{rank}" for rank in range(len(blocks))]
        for file, block in zip(files, blocks, strict=True):
            file.write_bytes(block)
        kernel = kernel or kernel_for((built_for or soc) == "950")
        variables = {"HCCL_CPU_SOC": soc, "HCCL_BUFFSIZE": "1", "HCCL_CPU_DEVICES": "17"}
        return subprocess.run(
            [driver, str(ranks), kernel, entry, str(count), *files],
            env=hcomm_cpu.env | variables,
            cwd=folder,
            capture_output=True,
            timeout=PATIENCE_SECONDS,
        )

    return run


def expected_outputs(op, ranks, count):
    """Where no element belongs, an output keeps its -1."""
    inputs = (
        3 * np.arange(ranks * count).reshape(ranks, count) - 7 * np.arange(ranks)[:, None, None]
    )
    outputs = np.full((ranks, ranks, count), -1)
    if op == ALL_REDUCE:
        outputs[:, 0] = inputs[:, 0].sum(axis=0)
    elif op == REDUCE_SCATTER:
        outputs[:, 0] = inputs.min(axis=0)
    else:
        outputs[:] = inputs[:, 0] if op == ALL_GATHER else inputs.swapaxes(0, 1)
    return outputs.ravel()


@pytest.mark.parametrize("soc", ["910B", "910_93", "950"])
@pytest.mark.parametrize("op", [ALL_REDUCE, ALL_GATHER, REDUCE_SCATTER, ALL_TO_ALL])
def test_each_superkernel_runs_up_to_the_largest_input(launch, soc, op):
    largest = MOST_ELEMENTS // (3 if op in (REDUCE_SCATTER, ALL_TO_ALL) else 1)
    block = tiling(op, reduction=3 if op == REDUCE_SCATTER else 0)
    for ranks, count in [(1, 5), (16, 33), (3, largest)]:
        result = launch(block, soc=soc, ranks=ranks, count=count)

        assert (result.returncode, result.stderr) == (0, b"")
        outputs = np.frombuffer(result.stdout, np.int32)
        np.testing.assert_array_equal(outputs, expected_outputs(op, ranks, count))

    assert b"raise HCCL_BUFFSIZE" in launch(block, soc=soc, count=largest + 1).stderr


@pytest.mark.parametrize(
    ("block", "options", "code", "words"),
    [
        (tiling()[:63], {}, E_PARA, "the Mc2InitTiling at offset 0 passes the end"),
        (tiling(offset=2**32 - 8), {}, E_PARA, "the Mc2CcTiling at offset 4294967288 passes"),
        (tiling(version=0), {}, E_PARA, "must start with an Mc2InitTiling"),
        (tiling(blocks=2), {}, E_NOT_SUPPORT, "lists 2 collectives"),
        (tiling(group=b"g" * 128), {}, E_PARA, "groupName has no terminating zero"),
        (tiling(group=b"dp"), {}, E_PARA, 'no communicator named "dp"'),
        (tiling(algorithm=b"allreduce=level0:ring"), {}, E_PARA, "unknown algConfig"),
        (tiling(op=8), {}, E_NOT_SUPPORT, "no superkernel for opType 8 on INT32"),
        (tiling(reduction=1), {}, E_NOT_SUPPORT, "no superkernel multiplies"),
        (tiling(reduction=9), {}, E_NOT_SUPPORT, "there is no reduction 9"),
        (tiling(types=(2, 4)), {}, E_NOT_SUPPORT, "no superkernel converts"),
        (tiling(types=(4, 4)), {}, E_PARA, "such as sk_allreduce_float32 of hccl_ar_superkernel_"),
        (tiling(), {"soc": "950", "built_for": "910B"}, E_PARA, "such as sk_allreduce_mesh_1d"),
        (tiling(), {"count": 0}, E_PARA, "the count is 0"),
        (tiling(), {"soc": "950", "ranks": 17}, E_NOT_SUPPORT, "takes at most 16"),
        (tiling(), {"kernel": "absent.o"}, E_OPEN_FILE, "cannot load absent.o"),
        (tiling(), {"entry": "other"}, E_NOT_FOUND, "has no CPU_MODEL_ENTRY(other)"),
        (tiling(), {"entry": "sk_allreduce_int32"}, E_PARA, "takes 8 bytes of arguments"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_launch_that_cannot_work_is_refused(launch, block, options, code, words):
    result = launch(block, **options)

    assert result.returncode == code
    assert words in result.stderr.decode()


def test_ranks_that_ask_for_different_collectives_fail(launch):
    result = launch(tiling(ALL_GATHER), tiling(ALL_TO_ALL))

    assert result.returncode == E_INTERNAL
    assert b"rank 0 called fused opType 6(8 x INT32), but rank 1" in result.stderr


def test_a_kernel_that_traps_on_one_rank_ends_all(launch):
    result = launch(tiling(), tiling(step=13), tiling())

    assert result.returncode != 0
    assert b"error[trap]: the kernel trapped\n  rank 1 block" in result.stderr
