"""Waits between the blocks of a launch, and atomic calls on the scalar unit."""

import numpy as np
import pytest

from support.probes import Probe

BLOCKS = 4
# Every block has loaded `z` before any changes it.
START = "returnsOut = false; SyncAll(); const int me = GetBlockIdx(), next = (me + 1) % 4;"
# Each block stores a piece, waits, and passes its neighbour's piece on.
RELAY = f"""{START} DataCopy(z[me * 64], a[me * 64], 64); {{}};
    DataCopy(b, z[next * 64], 64); PipeBarrier<PIPE_ALL>(); DataCopy(z[256 + me * 64], b, 64)"""
FLAGS = "z[1024], Buffer<T>(3)"
WAITS = {
    "SyncAll()": True,
    f"SyncAll({FLAGS})": True,
    "CrossCoreSetFlag<0, PIPE_MTE3>(3); CrossCoreWaitFlag(3)": True,
    f"IBSet({FLAGS}, me, 1); IBWait({FLAGS}, next, 1)": True,
    "CrossCoreSetFlag<0, PIPE_V>(3); CrossCoreWaitFlag(3)": "core-race",
    f"IBSet({FLAGS}, me, 1); IBWait({FLAGS}, me, 1)": "core-race",
    "CrossCoreSetFlag<0, PIPE_MTE3>(3); CrossCoreWaitFlag(4)": "deadlock",
    f"IBSet({FLAGS}, me, 1); IBWait({FLAGS}, next, 0)": "deadlock",
}
RELAYS = {
    Probe(RELAY.format(wait), "i32", architecture="c220", blocks=BLOCKS): outcome
    for wait, outcome in WAITS.items()
}

TURNS = Probe(
    f"""{START} (void)next; InitDetermineComputeWorkspace({FLAGS});
    for (int round = 0; round < 2; ++round) {{
      WaitPreBlock({FLAGS}); DataCopy(b, z, 8); PipeBarrier<PIPE_ALL>();
      b(0) = b(0) * 10 + me + 1; PipeBarrier<PIPE_ALL>(); DataCopy(z, b, 8);
      NotifyNextBlock({FLAGS});
    }}""",
    "i32",
    architecture="c220",
    blocks=BLOCKS,
)
ATOMICS = Probe(
    f"""{START} (void)next; const T ticket = AtomicAdd(z.GetPhyAddr(0), T(1));
    AtomicAdd(z.GetPhyAddr(1), T(1) << ticket);
    AtomicMax(z.GetPhyAddr(2), T(me)); AtomicMin(z.GetPhyAddr(3), T(me + 5));
    if (AtomicCas(z.GetPhyAddr(4), T(9), T(1)) == 9) AtomicAdd(z.GetPhyAddr(5), T(100));
    AtomicAdd(z.GetPhyAddr(7), AtomicExch(z.GetPhyAddr(6), T(2)))""",
    "u32",
    blocks=BLOCKS,
)
LOCKED = Probe(
    f"""{START} (void)next; while (AtomicCas(z.GetPhyAddr(64), T(0), T(1)) != 0) {{}}
    WriteGmByPassDCache(z.GetPhyAddr(0), ReadGmByPassDCache(z.GetPhyAddr(0)) + me + 1);
    AtomicExch(z.GetPhyAddr(64), T(0))""",
    "u64",
    blocks=BLOCKS,
)

PROBES = [*RELAYS, TURNS, ATOMICS, LOCKED]


@pytest.mark.parametrize("probe", RELAYS, ids=list(WAITS))
def test_a_wait_orders_what_came_before_its_signal(probes, probe):
    a = np.arange(256, dtype=np.int32)

    if RELAYS[probe] is True:
        assert probes.run(probe, a)[256:512].tolist() == np.roll(a, -64).tolist()
    else:
        assert {finding.kind for finding in probes.findings(probe, a)} == {RELAYS[probe]}


def test_blocks_take_turns_in_order(probes):
    assert probes.run(TURNS)[0] == 12341234


def test_atomic_calls_lose_no_update_and_return_the_old_value(probes):
    result = probes.run(ATOMICS, out=np.uint32([0, 0, 1, 99, 9, 0, 50, 0]))

    assert result[:8].tolist() == [4, 0b1111, 3, 5, 1, 100, 2, 50 + 3 * 2]


def test_a_spin_lock_orders_its_holders(probes):
    assert probes.run(LOCKED)[0] == 1 + 2 + 3 + 4
