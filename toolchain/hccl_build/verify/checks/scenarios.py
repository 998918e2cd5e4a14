"""Runs the scenarios that the plans make."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import sha256

import numpy as np

from hccl_build.sim import Cluster, Communicator, Finding, KernelFault
from hccl_build.verify.cases import Scenario
from hccl_build.verify.checks.buffers import Expectation
from hccl_build.verify.checks.collectives import queue_collective
from hccl_build.verify.checks.context import Context
from hccl_build.verify.checks.single_device import queue_elementwise, queue_memset
from hccl_build.verify.checks.sync import queue_sync
from hccl_build.verify.objects import Objects
from hccl_build.verify.plans.case_file import memory_needed
from hccl_build.verify.trials import Trial


@dataclass(frozen=True, slots=True, kw_only=True)
class ScenarioTrial(Trial):
    scenario: Scenario

    @classmethod
    def of(cls, scenario: Scenario) -> "ScenarioTrial":
        sync = [scenario.clear_flags, scenario.rdma_barrier]
        helpers = filter(None, [*sync, *(case.partner for case in scenario.cases)])
        return cls(
            id=sha256(f"{scenario.seed} {any(sync)}".encode()).hexdigest()[:8],
            soc=scenario.soc,
            cases=scenario.cases,
            steps=range(len(scenario.cases)),
            helpers=frozenset(case.kernel.name for case in helpers),
            memory_bytes=memory_needed(scenario),
            scenario=scenario,
        )

    def describe(self, step: int) -> str:
        ranks = f", {self.scenario.ranks} ranks" if self.scenario.ranks > 1 else ""
        host = " with hcomm 9.1" if self.scenario.clear_flags or self.scenario.rdma_barrier else ""
        call = f"call {step + 1} of {len(self.cases)}"
        return f"{self.cases[step]}{ranks}, on {self.soc.name}{host} ({call})"

    def run(self, objects: Objects) -> None:
        with self.cluster(objects) as cluster:
            self.run_on(cluster, objects)

    def cluster(self, objects: Objects) -> Cluster:
        scenario = self.scenario
        clear_flags, rdma_barrier = (
            objects.entry_point(case.kernel, case.entry) if case else None
            for case in (scenario.clear_flags, scenario.rdma_barrier)
        )
        communicator = Communicator(
            buffer_bytes=scenario.buffer_bytes,
            first_tag=scenario.first_tag,
            clear_flags=clear_flags,
            rdma_barrier=rdma_barrier,
        )
        return Cluster(self.soc.name, scenario.ranks, scenario.seed, communicator=communicator)

    def run_on(self, cluster: Cluster, objects: Objects) -> None:
        """Queues all cases first, so that a fast rank can be a call ahead of the others."""
        expected = {step: self._queue(cluster, objects, step) for step in self.steps}
        cluster.run()
        wrong: list[Finding] = []
        for step, expectations in expected.items():
            try:
                for expectation in expectations:
                    expectation.verify()
            except KernelFault as fault:
                wrong += (replace(finding, step=step) for finding in fault.findings)
        if wrong:
            raise KernelFault(*wrong)

    def _queue(self, cluster: Cluster, objects: Objects, step: int) -> Sequence[Expectation]:
        """A case has dice of its own, so that it gets the same inputs when it is replayed alone."""
        case = self.scenario.cases[step]
        context = Context(case, cluster, objects, np.random.default_rng([self.scenario.seed, step]))
        cluster.step = step
        try:
            if not case.entry.layout.is_collective:
                return (
                    queue_elementwise(context, case.dtype) if case.dtype else queue_memset(context)
                )
            return queue_collective(context, case.dtype) if case.dtype else queue_sync(context)
        except KernelFault as fault:
            raise KernelFault(*(replace(item, step=step) for item in fault.findings)) from None
