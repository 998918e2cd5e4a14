"""The hosts' steps around a kernel: the two releases of hcomm, and the 910B's network card."""

import numpy as np
import pytest

from hccl_build.sim import Cluster, Collective, Communicator, compile_kernel
from support import CHECKOUT

CATALOG = """
format = 1
[family.staged]
name = "staged_{op}"
template = "collective.cpp.j2"
socs = ["910B1"]
axes.op = ["all_to_all", "all_reduce"]
axes.dtype = ["int16"]
entries = [{ symbol = "{name}", layout = "server", operator = "{op}", across_servers = true }]
"""

# Each launch adds a line to a log in its flag area: the entry's number, the tag and the step.
LOGGER = """
#include "layout/server.h"
using namespace hccl;

AICORE_INLINE void Log(const ServerArgs& args, int32_t entry, GM_ADDR copy = nullptr) {
  if (AscendC::GetBlockIdx() != 0) return;
  auto log = Global<int32_t>(args.flagAreas[args.rank] + 3 * kMiB);
  int32_t end = log.GetValue(0);
  const int32_t line[] = {entry, args.tag, args.rdmaStep};
  for (const int32_t value : line) log.SetValue(++end, value);
  log.SetValue(0, end);
  for (int32_t i = 0; copy && i < end; ++i) {
    Global<int32_t>(AddressOf(copy)).SetValue(i, log.GetValue(i + 1));
  }
}
extern "C" __global__ __aicore__ void collective(ServerArgs args, GM_ADDR to) { Log(args, 0, to); }
extern "C" __global__ __aicore__ void clear(ServerArgs args) { Log(args, 1); }
"""
CLEAR = [(1, step, -1) for step in (1, 2, 3)]


@pytest.fixture(scope="module")
def logger(tmp_path_factory):
    source = tmp_path_factory.mktemp("logger") / "logger.cpp"
    source.write_text(LOGGER)
    return compile_kernel(source, soc="910B1", include_dirs=[CHECKOUT / "kernels"])


@pytest.mark.parametrize(
    ("is_9_1", "calls", "expected"),
    [
        (False, [{}, {}], [(0, 1000, -1), (0, 1, -1)]),
        (True, [{}, {}], [(0, 1000, -1), *CLEAR, (0, 1, -1)]),
        (False, [{"graph_mode": True, "starts_graph": True}], [(0, 1, -1)]),
        (True, [{"graph_mode": True, "starts_graph": True}], [*CLEAR, (0, 1, -1)]),
        (False, [{"servers": 2}], [(0, 1000, 0), (0, 1, 2)]),
        (True, [{"servers": 2}], [(0, 1000, 0), *CLEAR, (0, 1, 2)]),
    ],
)
def test_only_hcomm_9_1_wipes_flags_where_the_tag_starts_again(logger, is_9_1, calls, expected):
    host = Communicator(first_tag=1000, clear_flags=logger["clear"] if is_9_1 else None)
    with Cluster("910B1", ranks=2, communicator=host) as cluster:
        data = [device.tensor(np.zeros(8, np.int32)) for device in cluster]
        logs = [device.tensor(np.zeros((len(expected), 3), np.int32)) for device in cluster]
        for traits in calls:
            call = Collective("server", "all_reduce", data, data, **traits)
            for device in cluster:
                device.launch(logger["collective"], call, logs[device.rank])
        cluster.run()

        assert list(map(tuple, logs[1].numpy().tolist())) == expected


@pytest.mark.parametrize(
    ("kernel", "header", "old", "new", "kinds"),
    [
        (
            "all_to_all",
            "collective/network_card.h",
            "kOwnOutput = 2",
            "kOwnOutput = 0",
            {"bad-work-request"},
        ),
        ("all_to_all", "collective/network_card.h", "~head >> 15 & 1", "1", {"bad-work-request"}),
        ("all_to_all", "collective/mailboxes.h", "Wait(peer, kArrived);", "", {"rank-race"}),
        (
            "all_reduce",
            "layout/server_stages.h",
            "entry.elementBytes : kUnitBytes",
            "entry.elementBytes : kBurstBytes",
            {"wrong-result"},
        ),
    ],
)
def test_a_kernel_that_breaks_the_contract_is_found_by_default(
    lab, kernel, header, old, new, kinds
):
    lab.write("kernels/staged.toml", CATALOG)
    lab.edit(f"kernels/{header}", old, new)

    failures = lab.json("verify", f"staged_{kernel}")["failures"]

    assert kinds <= {failure["kind"] for failure in failures}
    assert all("servers" in failure["case"] for failure in failures)
