"""Turns a user's file of cases into scenarios, for every entry that could get each call."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from hccl_build.catalog.enums import Enum, load_enums
from hccl_build.catalog.model import Catalog, Dtype, Kernel, Soc
from hccl_build.catalog.names import Names, fold_soc
from hccl_build.catalog.vocabulary import Operator, vocabulary
from hccl_build.toml_tables import Faults, TableError, convert
from hccl_build.verify.cases import MIB, Case, Placement, Reduction, Scenario, Values
from hccl_build.verify.plans import case_schema, host_habits
from hccl_build.verify.plans.case_counts import ranks_and_servers, read_counts
from hccl_build.verify.plans.case_names import CaseNames
from hccl_build.verify.plans.case_schema import CaseFile, CaseTable
from hccl_build.verify.plans.planner import Planner, subjects
from hccl_build.workspace import Workspace

MAX_CASE_BYTES = 1 << 30  # Of the inputs of all ranks and repeats.
MAX_RANKS = 256  # Each block takes four of the 65,530 mappings that Linux gives a process.


def tasks_from_file(
    file: Path, workspace: Workspace, kernels: Sequence[Kernel], seed: int
) -> list[list[Scenario]]:
    """A case must suit some entry of the catalog, and at least one must suit one of `kernels`."""
    faults = Faults()
    reader = _Reader(workspace.catalog, load_enums(workspace.project), seed)
    scenarios: list[Scenario] = []
    with faults.within(file):
        tables = convert(faults.read_toml(file, case_schema.FORMAT), CaseFile).case
        for number, table in enumerate(tables, 1):
            with faults.within(file, ("case", number - 1), f"case {number}"):
                scenarios += reader.scenarios(convert(table, CaseTable), number)
    faults.raise_any()

    wanted = {kernel.name for kernel in kernels}
    tasks = [[scenario] for scenario in scenarios if scenario.cases[0].kernel.name in wanted]
    with faults.within(file):
        if not tasks:
            remedy = 'widen the patterns; superkernels run only with mode = "OFFLOAD"'
            raise TableError("no-entry", "no case suits the chosen objects", remedy)
    faults.raise_any()
    return tasks


class _Reader:
    def __init__(self, catalog: Catalog, enums: Mapping[str, Enum], seed: int) -> None:
        self._seed = seed
        self._subjects = subjects(catalog.kernels)
        dtypes = {dtype.name: dtype for case in self._subjects for dtype in case.entry.dtypes}
        socs = {soc.name: soc for soc in catalog.socs}
        reductions = {reduction.name: reduction for reduction in Reduction}
        self._dtypes = CaseNames("dtype", enums["dtype"], dtypes, accepts_own=True)
        self._socs = CaseNames(
            "device type", enums["device_type"], socs, accepts_own=True, key=fold_soc
        )
        self._operators = CaseNames("operator", enums["operator"], vocabulary().operators)
        self._reductions = CaseNames("reduction", enums["reduction"], reductions)
        self._modes = Names("mode", case_schema.IS_GRAPH_MODE.items())

    def scenarios(self, table: CaseTable, number: int) -> list[Scenario]:
        operators = self._operators.every(table.operator)
        dtype = self._dtypes.one(table.dtype)
        soc = self._socs.one(table.device_type)
        reduction = self._reductions.one(table.reduction)
        graph_mode = self._modes.one(table.mode)
        ranks, servers = ranks_and_servers(table)
        if ranks > MAX_RANKS:
            raise TableError("too-large", f"the model runs at most {MAX_RANKS} ranks", "use fewer")
        suited = [
            subject
            for subject in self._subjects
            if _suits(subject, operators, dtype, soc)
            and _is_launched(subject, table, graph_mode)
            and ranks <= host_habits.most_ranks(subject.entry, soc)
            and (servers == 1 or host_habits.can_cross_servers(subject.entry, soc))
        ]
        if not suited:
            raise TableError(
                "no-entry",
                f"no entry does {table.operator} of {dtype.name} in {table.mode} mode "
                f"on {soc.name} with {ranks} ranks in {servers} server{'s' * (servers > 1)}",
                self._what_there_is(operators),
            )
        count, counts = read_counts(table, operators[0], ranks)
        if count * dtype.bytes * ranks**2 * table.repeat > MAX_CASE_BYTES:
            raise TableError(
                "too-large", "bytes x ranks x ranks x repeat passes 1 GiB", "lower one of them"
            )

        scenarios = []
        for subject in suited:
            planner = Planner(subject, (self._seed, number))
            case = planner.case(
                dtype,
                count=count,
                counts=counts,
                root=table.root,
                reduction=reduction,
                placement=Placement.OWN_SHARE if table.in_place else Placement.APART,
                graph_mode=graph_mode,
                deterministic=table.deterministic,
                across_servers=servers > 1,
                core_limit=table.core_limit,
            )
            cases = [case] * table.repeat
            if table.deterministic and subject.entry.operator.reduces and dtype.is_float:
                cases.append(replace(case, values=Values.INEXACT))
            scenario = planner.scenario(ranks, cases, soc)
            scenarios.append(replace(scenario, buffer_bytes=table.buffer_size * MIB))
        return scenarios

    def _what_there_is(self, operators: Sequence[Operator]) -> str:
        entries = [case.entry for case in self._subjects if case.entry.operator in operators]
        if not entries:
            return "no family of the catalog has this operator"
        dtypes = dict.fromkeys(dtype.name for entry in entries for dtype in entry.dtypes)
        socs = dict.fromkeys(soc.name for entry in entries for soc in entry.socs)
        return (
            f"its entries take some of {', '.join(dtypes)} on some of {', '.join(socs)}; "
            "superkernels need OFFLOAD mode, and each layout has its limit of ranks and servers"
        )


def _suits(subject: Case, operators: Sequence[Operator], dtype: Dtype, soc: Soc) -> bool:
    entry = subject.entry
    return (
        entry.operator in operators and dtype in entry.dtypes and any(map(soc.overlaps, entry.socs))
    )


def _is_launched(subject: Case, table: CaseTable, graph_mode: bool) -> bool:
    entry = subject.entry
    has_mode = host_habits.has_graph_mode(entry) if graph_mode else not entry.layout.is_superkernel
    return has_mode and (table.deterministic or not entry.deterministic)
