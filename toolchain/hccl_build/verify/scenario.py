"""Runs one scenario in this process."""

from collections.abc import Sequence
from contextlib import closing

import numpy as np

from hccl_build.verify.buffers import Check
from hccl_build.verify.cases import Case, Scenario
from hccl_build.verify.cluster import Cluster
from hccl_build.verify.collectives import queue_collective
from hccl_build.verify.findings import Finding, LaunchError
from hccl_build.verify.runtime import Runtime
from hccl_build.verify.single_device import queue_elementwise, queue_memset
from hccl_build.verify.sync import queue_sync


def run_scenario(runtime: Runtime, scenario: Scenario) -> Finding | None:
    try:
        cluster = Cluster(runtime, scenario)
    except LaunchError as error:
        return Finding(step=0, kind=error.kind, message=str(error))
    with closing(cluster):
        return run_on(cluster, scenario)


def run_on(cluster: Cluster, scenario: Scenario) -> Finding | None:
    """Queues all cases first, so that a fast rank is into the next while others are in the last."""
    dice = np.random.default_rng(scenario.seed)
    checks = []
    try:
        for step, case in enumerate(scenario.cases):
            cluster.step = step
            checks += [(step, check) for check in _queue(cluster, case, dice)]
        if finding := cluster.run():
            return finding
    except LaunchError as error:
        return Finding(step=cluster.step, kind=error.kind, message=str(error))
    for step, check in checks:
        if mismatch := check.mismatch():
            return cluster.blame(step, mismatch)
    return None


def _queue(cluster: Cluster, case: Case, dice: np.random.Generator) -> Sequence[Check]:
    if case.entry.operator == "memset":
        return queue_memset(cluster, case, dice)
    if case.dtype is None:
        return queue_sync(cluster, case)
    if case.entry.layout.base == "elementwise":
        return queue_elementwise(cluster, case, case.dtype, dice)
    return queue_collective(cluster, case, case.dtype, dice)
