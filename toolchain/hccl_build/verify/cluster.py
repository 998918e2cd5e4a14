"""A simulated machine with its host, as Python uses it."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from hccl_build.verify import abi
from hccl_build.verify.cases import Case, Scenario
from hccl_build.verify.findings import PIPES, Act, Finding, Frame, LaunchError, Mismatch
from hccl_build.verify.runtime import Runtime, recorded_location

TIMELINE_REACH = 12  # Instructions shown before and after each party to a finding.


class Cluster:
    """The ranks of one scenario. Work is queued under the number in `step`, then run at once."""

    def __init__(self, runtime: Runtime, scenario: Scenario) -> None:
        self.runtime = runtime
        self.soc = scenario.soc
        self.ranks = scenario.ranks
        self.step = 0
        self._library = runtime.library
        clear, barrier = scenario.clear_flags, scenario.rdma_barrier
        config = abi.Config(
            cores=self.soc.cores,
            local_bytes=self.soc.architecture.buffer_bytes,
            device_type=self.soc.device_type,
            ranks=self.ranks,
            buffer_bytes=scenario.buffer_bytes,
            first_tag=scenario.first_tag,
            seed=scenario.seed,
            clear_flags=clear and runtime.entry_address(clear.kernel, clear.entry),
            rdma_barrier=barrier and runtime.entry_address(barrier.kernel, barrier.entry),
        )
        self._handle = self._library.hccl_cluster_create(config)
        for tick in scenario.watched_ticks:
            self._library.hccl_watch(self._handle, tick)

    def close(self) -> None:
        self._library.hccl_cluster_destroy(self._handle)

    def call(self, rank: int, case: Case, ranks: Sequence[abi.RankArguments], root: int) -> None:
        call = abi.Call(
            entry=self.runtime.entry_address(case.kernel, case.entry),
            layout=case.entry.layout.encode(),
            operator=case.entry.operator.encode(),
            ranks=(abi.RankArguments * len(ranks))(*ranks),
            count=case.count,
            data_type=case.dtype.code if case.dtype else 0,
            element_bytes=case.dtype.bytes if case.dtype else 0,
            reduce_op=case.reduction,
            root=root,
            core_limit=min(case.core_limit or self.soc.cores, self.soc.cores),
            spare_cores=case.spare_cores,
            servers=case.servers,
            starts_graph=case.replayed,
            is_graph_mode=case.graph_mode,
            is_deterministic=case.deterministic,
            drives_network_card=case.drives_network_card,
            is_fusable=case.entry.fusable,
        )
        _check(self._library.hccl_enqueue_call(self._handle, self.step, rank, call))

    def replay(self, rank: int) -> None:
        _check(self._library.hccl_enqueue_replay(self._handle, self.step, rank))

    def copy(self, rank: int, target: abi.Range, source: abi.Range) -> None:
        _check(self._library.hccl_enqueue_copy(self._handle, self.step, rank, target, source))

    def elementwise(self, call: abi.ElementwiseCall) -> None:
        _check(self._library.hccl_enqueue_elementwise(self._handle, self.step, call))

    def memset(self, entry: int, regions: Sequence[abi.Range]) -> None:
        array = (abi.Range * len(regions))(*regions)
        _check(self._library.hccl_enqueue_memset(self._handle, self.step, entry, array, len(array)))

    def flag_area(self, rank: int, graph_mode: bool) -> abi.Range:
        area = abi.Range()
        _check(self._library.hccl_flag_area(self._handle, rank, graph_mode, area))
        return area

    def run(self) -> Finding | None:
        report = abi.Report()
        _check(self._library.hccl_run(self._handle, report))
        if not report.kind:
            return None
        parties = report.parties.items[: report.parties.count]
        message = report.message.decode(errors="replace")
        return self._finding(parties[0].step, report.kind.decode(), message, parties)

    def blame(self, step: int, mismatch: Mismatch) -> Finding:
        """Names the instruction that last wrote the wrong bytes, if the model saw one."""
        write = abi.Act()
        is_known = self._library.hccl_last_write(self._handle, mismatch.address, write)
        parties = [write] if is_known and write.site.file else []
        return self._finding(step, mismatch.kind, mismatch.message, parties)

    def moved_bytes(self, rank: int) -> list[int]:
        """What each of the rank's cores has moved to and from global memory."""
        cores = range(self.soc.cores)
        return [self._library.hccl_moved_bytes(self._handle, rank, core) for core in cores]

    def _finding(self, step: int, kind: str, message: str, parties: list[abi.Act]) -> Finding:
        timeline: list[Act] = []
        for party in parties:
            around = self._library.hccl_acts_around(self._handle, party, TIMELINE_REACH)
            timeline += map(self._act, around.items[: around.count])
        acts = tuple(map(self._act, parties))
        return Finding(
            step=step,
            kind=kind,
            message=message,
            location=next((act.location for act in acts if act.location), None),
            parties=acts,
            timeline=tuple(timeline),
        )

    def _act(self, act: abi.Act) -> Act:
        return Act(
            what=act.what.decode(),
            location=recorded_location(self.runtime.workspace, act.site.file, act.site.line),
            rank=act.rank,
            block=act.block,
            pipe=PIPES[act.pipe],
            tick=act.tick,
            stack=tuple(self._stack(act)),
        )

    def _stack(self, act: abi.Act) -> Iterator[Frame]:
        frames = self._library.hccl_stack_of(self._handle, act)
        for frame in frames.items[: frames.count]:
            if (library := Path(os.fsdecode(frame.library))).suffix == ".o":
                yield Frame(library.name, frame.offset)


def _check(failure: bytes | None) -> None:
    if failure is not None:
        raise LaunchError("cannot-launch", failure.decode(errors="replace"))
