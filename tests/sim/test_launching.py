"""Tensors, arguments and ranks."""

import numpy as np
import pytest

from hccl_build.sim import ArgumentError, Cluster, Collective, KernelFault, compile_kernel

VALUES = np.arange(1, 65, dtype=np.int32)
PAIR = np.array((7, 1 << 40), np.dtype([("small", "u1"), ("large", "u8")], align=True))
ECHOED = {
    "tiny": -128,
    "huge": 1 << 63,
    "flag": True,
    "rough": 1.5,
    "fine": 0.1,
    "pair": PAIR,
    "nothing": None,
}


@pytest.mark.parametrize("pair", [PAIR, PAIR[()], PAIR.tobytes()], ids=["array", "record", "bytes"])
def test_each_kind_of_argument_arrives(kernels, cluster, device, pair):
    out = device.empty(8, np.float64)

    device.launch(kernels["echo"], out, *(ECHOED | {"pair": pair}).values(), blocks=1)
    cluster.run()

    assert out.numpy().tolist() == [-128, 1 << 63, 1, 1.5, 0.1, 7, 1 << 40, 1]


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("tiny", 128, "holds -128 to 127, not 128"),
        ("tiny", 1.0, "pass a whole number, not float"),
        ("huge", -1, "holds 0 to 18446744073709551615"),
        ("flag", 2, "holds 0 to 1"),
        ("rough", 70_000, "float16, which cannot hold 70000"),
        ("fine", 10**400, "cannot hold"),
        ("fine", "1", "pass a number, not str"),
        ("pair", bytes(9), "16 bytes, not 9"),
        ("pair", (7, 8), "bytes or a NumPy record"),
        ("nothing", VALUES, "device.tensor"),
    ],
)
def test_a_wrong_argument_names_its_parameter(kernels, device, name, value, words):
    with pytest.raises(ArgumentError, match=f'parameter "{name}" of echo .*{words}'):
        device.launch(kernels["echo"], None, *(ECHOED | {name: value}).values(), blocks=1)


def test_a_launch_that_cannot_be_right_is_refused_at_once(kernels, device):
    copy, x = kernels["copy"], device.tensor(VALUES)

    with pytest.raises(ArgumentError, match="takes 2 arguments, not 1; source missing"):
        device.launch(copy, x, blocks=1)
    with pytest.raises(ArgumentError, match="blocks must be a number from 1"):
        device.launch(copy, x, x)
    with Cluster("910B4") as other, pytest.raises(ArgumentError, match="another cluster"):
        other[0].launch(copy, x, x, blocks=1)
    with Cluster("950") as other, pytest.raises(ArgumentError, match="compiled for 910B1"):
        other[0].launch(copy, None, None, blocks=1)


def test_a_cluster_runs_again_on_new_values_and_its_tensors_outlive_it(kernels, cluster, device):
    x, rows = device.tensor(VALUES), device.empty((2, 64), np.int32)
    device.launch(kernels["copy"], rows[:1], x, blocks=1)
    cluster.run()

    x.write(-VALUES)
    later = cluster[1].empty(64, np.int32)
    cluster[1].launch(kernels["copy"], later, x, blocks=1)
    cluster[1].copy(rows[1:], later)
    cluster.run()
    cluster.close()

    np.testing.assert_array_equal(rows, [VALUES, -VALUES])
    with pytest.raises(RuntimeError, match="is closed"):
        cluster.run()
    with pytest.raises(RuntimeError, match="is closed"):
        x.write(0)
    x.assert_equal(-VALUES)


@pytest.mark.parametrize(("compares", "error"), [(False, RuntimeError), (True, KernelFault)])
def test_a_launch_that_is_never_run_cannot_pass(kernels, compares, error):
    def forget_to_run():
        with Cluster("910B1") as cluster:
            x, y = cluster[0].tensor(VALUES), cluster[0].empty(64, np.int32)
            cluster[0].launch(kernels["copy"], y, x, blocks=1)
            if compares:
                y.assert_equal(VALUES)

    with pytest.raises(error, match="a launch of copy was queued and never ran"):
        forget_to_run()


def test_a_launch_may_touch_a_tensor_only_once_its_address_was_taken(kernels, cluster, device):
    x, y = device.tensor(VALUES), device.empty(64, np.int32)

    device.launch(kernels["copy_from_address"], y, x.addresses.start, blocks=1)
    with pytest.raises(KernelFault, match="out-of-bounds"):
        cluster.run()

    with Cluster("910B1") as other:
        x, y = other[0].tensor(VALUES), other[0].empty(64, np.int32)
        other[0].launch(kernels["copy_from_address"], y, x.address, blocks=1)
        other.run()
    y.assert_equal(VALUES)


def test_the_end_of_a_sparse_tensor_is_reached(kernels, cluster, device):
    huge = device.empty((1 << 31) + 64, np.int32)

    device.launch(kernels["copy"], huge[-64:], device.tensor(VALUES), blocks=1)
    cluster.run()

    huge[-64:].assert_equal(VALUES)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("waits", [True, False])
def test_ranks_share_the_tensors_that_they_are_passed(kernels, waits, seed):
    with Cluster("910B1", ranks=2, seed=seed) as cluster:
        own = [cluster[0].tensor(VALUES), cluster[1].empty(64, np.int32)]
        window, flag = cluster[1].tensor(0 * VALUES), cluster[1].tensor(np.zeros(8, np.int32))
        for rank, device in enumerate(cluster):
            device.launch(kernels["hand_over"], own[rank], window, flag, rank, waits, blocks=1)

        if waits:
            cluster.run()
            own[1].assert_equal(VALUES)
        else:
            with pytest.raises(KernelFault, match=r"rank-race.*rank 1's window"):
                cluster.run()


def test_own_arguments_follow_those_of_a_built_in_layout(kernels, cluster):
    inputs = [device.tensor(VALUES) for device in cluster]
    outputs = [device.empty(64, np.int32) for device in cluster]
    call = Collective("server", "all_reduce", inputs, outputs)

    for device in cluster:
        device.launch(kernels["via_window"], call, device.tensor(VALUES + device.rank), 64)
    cluster.run()

    np.testing.assert_array_equal(outputs, [VALUES, VALUES + 1])


@pytest.mark.parametrize(
    ("layout", "appended", "words"),
    [("server", (64,), "384"), ("sever", (None, 64), 'did you mean "server"')],
)
def test_a_call_that_does_not_fit_the_entry_is_refused(kernels, cluster, layout, appended, words):
    tensors = [device.tensor(VALUES) for device in cluster]
    call = Collective(layout, "all_reduce", tensors, tensors)

    with pytest.raises((ArgumentError, KernelFault), match=words):  # noqa: PT012
        cluster[0].launch(kernels["via_window"], call, *appended)
        cluster.run()


def test_a_chip_may_be_a_number_and_910b_alone_is_explained():
    with Cluster(950) as cluster:
        assert cluster[0].cores == 56
    with pytest.warns(UserWarning, match="not one of 910B1"), Cluster("910B") as cluster:
        assert cluster[0].cores == 30


def test_a_cluster_finds_nothing_of_the_last_one_in_its_local_memory(tmp_path):
    source = tmp_path / "swap.cpp"
    source.write_text(
        """#include "kernel_operator.h"
        __attribute__((no_sanitize("thread"), noinline)) uint64_t Swap(void* place) {
          return __atomic_exchange_n(static_cast<uint64_t*>(place), 7, __ATOMIC_RELAXED);
        }
        __global__ __aicore__ void swap(__gm__ uint64_t* out) {
          AscendC::TPipe pipe;
          AscendC::TBuf<AscendC::TPosition::VECCALC> buffer;
          pipe.InitBuffer(buffer, 32);
          void* place = (void*)buffer.Get<uint64_t>().GetPhyAddr();
          out[0] = Swap(place);
          out[1] = Swap(place);
        }"""
    )
    swap = compile_kernel(source, soc="910B1")["swap"]

    for _ in range(2):
        with Cluster("910B1") as cluster:
            out = cluster[0].empty(2, np.uint64)
            cluster[0].launch(swap, out, blocks=1)
            cluster.run()
            assert out.numpy().tolist() == [0, 7]
