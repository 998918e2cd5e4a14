"""Whatever a kernel does, the caller gets an exception with the report."""

import numpy as np
import pytest

from hccl_build.sim import Cluster, KernelFault
from support.workshop import line_of

VALUES = np.arange(64, dtype=np.int32)


def test_a_fault_holds_every_finding_and_the_run_still_ends(kernels, source, cluster, device):
    x, y = device.tensor(VALUES), device.empty(64, np.int32)
    device.launch(kernels["two_faults"], y, x, blocks=1)

    with pytest.raises(KernelFault) as raised:
        cluster.run()

    assert [(finding.kind, str(finding.location)) for finding in raised.value.findings] == [
        ("pipe-race", line_of(source, "// too early")),
        ("atomic-left-on", line_of(source, "// left on")),
    ]
    assert str(raised.value).startswith(f"{line_of(source, '// too early')}: error[pipe-race]: ")
    y.assert_equal(VALUES)
    cluster.run()  # Nothing is reported twice.


def test_a_wrong_element_is_traced_to_the_instruction_that_wrote_it(kernels, source, cluster):
    y = cluster[1].empty((8, 8), np.int32, name="y")
    cluster[1].launch(kernels["copy"], y, cluster[0].tensor(VALUES), blocks=1)
    cluster.run()

    with pytest.raises(KernelFault, match=r"wrong-result\]: y\[2, 3\] is 19, expected 0") as raised:
        y[2:].assert_equal(np.where(VALUES == 19, 0, VALUES).reshape(8, 8)[2:])

    assert str(raised.value.findings[0].location) == line_of(source, "// store")


@pytest.mark.parametrize("values", [[1.5], np.array([257])])
def test_values_are_never_truncated_to_match_a_tensor(device, values):
    with pytest.raises(ValueError, match="int8 cannot hold"):
        device.tensor(np.int8([1])).assert_equal(values)


def test_zeros_differ_by_sign_and_nans_do_not(device):
    tensor = device.tensor(np.array([np.nan, 0], np.float16))

    tensor.assert_equal([-np.nan, 0])
    with pytest.raises(KernelFault, match=r"\[1\] is 0.0, expected -0.0"):
        tensor.assert_equal([np.nan, -0.0])


@pytest.mark.parametrize(("how", "kind"), list(enumerate(["crash"] * 3 + ["hang"] * 3)))
def test_a_kernel_that_dies_or_never_ends_is_a_finding(kernels, source, how, kind):
    with Cluster("910B1", timeout=0.1) as cluster:
        data = cluster[0].tensor(VALUES)
        cluster[0].launch(kernels["die"], data, how, blocks=1)

        with pytest.raises(KernelFault) as raised:
            cluster.run()

        (finding,) = raised.value.findings
        assert (finding.kind, finding.is_fatal) == (kind, True)
        assert "exit status 3" in finding.message or finding.location.file == source
        data.assert_equal(VALUES)
        with pytest.raises(RuntimeError, match="has stopped"):
            cluster.run()


def test_memory_that_holds_no_values_cannot_be_used(kernels, cluster, device):
    device.launch(kernels["copy"], device.empty(64, np.int32), device.empty(64, np.int32), blocks=1)

    with pytest.raises(KernelFault, match="unwritten-data"):
        cluster.run()


def test_a_run_that_waits_for_a_refused_store_has_stopped(kernels, cluster):
    own, window, flag = (cluster[0].tensor(values) for values in (VALUES + 1, VALUES, 0 * VALUES))
    cluster[0].launch(kernels["hand_over"], own, window, flag[:1], 0, True, blocks=1)
    cluster[1].launch(
        kernels["hand_over"], cluster[1].tensor(VALUES), window, flag, 1, True, blocks=1
    )

    with pytest.raises(KernelFault) as raised:
        cluster.run()

    assert [(each.kind, each.is_fatal) for each in raised.value.findings] == [
        ("out-of-bounds", True)
    ]


def test_a_crash_does_not_hide_earlier_findings(kernels, cluster, device):
    x, y = device.tensor(VALUES), device.empty(64, np.int32)
    device.launch(kernels["two_faults"], y, x, blocks=1)
    device.launch(kernels["die"], x, 0, blocks=1)

    with pytest.raises(KernelFault, match=r"(?s)pipe-race.*crash"):
        cluster.run()


def test_a_slow_kernel_that_makes_progress_is_no_hang(kernels):
    with Cluster("910B1", timeout=0.1) as cluster:
        data = cluster[0].tensor(np.tile(VALUES, 25))
        cluster[0].launch(kernels["slow"], data, 25, 20_000, blocks=1)

        cluster.run()
