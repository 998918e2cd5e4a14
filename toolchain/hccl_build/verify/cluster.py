"""The model's library and the objects, as Python uses them."""

import ctypes
import os
from collections.abc import Sequence

from hccl_build.catalog.model import Entry, Kernel
from hccl_build.compile.cpu import RUNTIME, source_path
from hccl_build.diagnostics import Location
from hccl_build.verify import abi
from hccl_build.verify.cases import Case, Finding, LaunchError, Scenario
from hccl_build.workspace import Workspace


class Runtime:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.library = abi.load_library(workspace.backend_dir / RUNTIME)
        self._addresses: dict[tuple[str, str], int] = {}

    def entry_address(self, kernel: Kernel, entry: Entry) -> int:
        key = (kernel.name, entry.symbol)
        if key not in self._addresses:
            self._addresses[key] = self._load(kernel, entry)
        return self._addresses[key]

    def _load(self, kernel: Kernel, entry: Entry) -> int:
        path = (self.workspace.objects_dir / kernel.object_name).resolve()
        try:
            # Privately, because some symbols occur in several objects.
            loaded = ctypes.CDLL(str(path), mode=ctypes.RTLD_LOCAL)
            object_format = ctypes.c_uint32.in_dll(loaded, "hccl_cpu_object").value
            loaded[entry.symbol]  # The host finds an entry by this name, so it must be exported.
            launcher = ctypes.c_char.in_dll(loaded, f"hccl_cpu_entry_{entry.symbol}")
        except (OSError, ValueError, AttributeError) as error:
            raise LaunchError("bad-object", str(error)) from error
        if object_format != self.library.hccl_object_format():
            raise LaunchError("bad-object", f"{path} was built by another release; delete it")
        return ctypes.addressof(launcher)


class Cluster:
    """The ranks of one scenario. Work is queued under the number in `step`, then run at once."""

    def __init__(self, runtime: Runtime, scenario: Scenario) -> None:
        self.runtime = runtime
        self.soc = scenario.soc
        self.ranks = scenario.ranks
        self.step = 0
        self._library = runtime.library
        clear = scenario.clear_flags
        config = abi.Config(
            cores=self.soc.cores,
            local_bytes=self.soc.architecture.buffer_bytes,
            device_type=self.soc.device_type,
            ranks=self.ranks,
            buffer_bytes=scenario.buffer_bytes,
            first_tag=scenario.first_tag,
            seed=scenario.seed,
            clear_flags=clear and runtime.entry_address(clear.kernel, clear.entry),
        )
        self._handle = self._library.hccl_cluster_create(config)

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
            rdma_step=case.rdma_step,
            rma_info=case.rma_info,
            is_graph_mode=case.graph_mode,
            is_deterministic=case.deterministic,
            is_across_servers=case.across_servers,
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
        return Finding(
            step=report.step,
            kind=report.kind.decode(),
            message=report.message.decode(errors="replace"),
            location=reported_location(report, self.runtime.workspace),
        )

    def moved_bytes(self, rank: int) -> list[int]:
        """What each of the rank's cores has moved to and from global memory."""
        cores = range(self.soc.cores)
        return [self._library.hccl_moved_bytes(self._handle, rank, core) for core in cores]


def reported_location(report: abi.Report, workspace: Workspace) -> Location | None:
    if not report.file:
        return None
    return Location(source_path(workspace, os.fsdecode(report.file)), report.line)


def _check(failure: bytes | None) -> None:
    if failure is not None:
        raise LaunchError("cannot-launch", failure.decode(errors="replace"))
