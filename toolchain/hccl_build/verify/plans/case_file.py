"""Turns a user's file of cases into scenarios, for every entry that could get each call."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Generic, TypeVar

from hccl_build.capacity import usable_memory
from hccl_build.catalog.enums import Enum, load_enums
from hccl_build.catalog.model import Catalog, Dtype, Kernel, Soc
from hccl_build.catalog.names import Names, fold, fold_soc
from hccl_build.catalog.vocabulary import Operator, vocabulary
from hccl_build.diagnostics import Diagnostic, Location, Severity
from hccl_build.toml_tables import Faults, TableError, convert
from hccl_build.verify.cases import MIB, Case, Placement, Reduction, Scenario, Values
from hccl_build.verify.plans import case_table
from hccl_build.verify.plans.case_table import CaseFile, CaseTable, devices_by_server, read_counts
from hccl_build.verify.plans.host_constraints import Host, HostRules, is_910b
from hccl_build.verify.plans.planner import Planner, subjects
from hccl_build.workspace import Workspace

MAX_TILED_COUNT = (1 << 31) - 1  # The tiling data of an element-wise kernel holds it as an int32.
MAX_RANKS = 512  # Each block takes four of the 65,530 mappings that Linux gives a process.

T = TypeVar("T")


def tasks_from_file(
    rules: HostRules, file: Path, workspace: Workspace, kernels: Sequence[Kernel], seed: int
) -> list[list[Scenario]]:
    """A case must suit some entry of the catalog, and at least one must suit one of `kernels`."""
    faults = Faults()
    reader = _Reader(rules, workspace.catalog, load_enums(workspace.project), seed)
    scenarios: list[Scenario] = []
    with faults.within(file):
        tables = convert(faults.read_toml(file, case_table.FORMAT), CaseFile).case
        for number, table in enumerate(tables, 1):
            with faults.within(file, ("case", number - 1), f"case {number}"):
                scenarios += reader.scenarios(convert(table, CaseTable), number)
    faults.raise_any()

    for reason in reader.skipped:
        message = f"the host launches no kernel for {reason}"
        workspace.reporter.warn(
            Diagnostic(
                code="not-launched",
                message=message,
                help="it is left out; change or remove it",
                location=Location(file),
                severity=Severity.WARNING,
            )
        )
    wanted = {kernel.name for kernel in kernels}
    tasks = [[scenario] for scenario in scenarios if scenario.cases[0].kernel.name in wanted]
    with faults.within(file):
        if not tasks:
            remedy = 'widen the patterns; superkernels run only with mode = "OFFLOAD"'
            raise TableError("no-entry", "no case suits the chosen objects", remedy)
    faults.raise_any()
    return tasks


def memory_needed(scenario: Scenario) -> int:
    """Roughly, in bytes. All cases are queued before any runs, so they add up."""
    ranks = scenario.ranks
    total = 0
    for case in scenario.cases:
        size = case.count * (case.dtype.bytes if case.dtype else 1)
        if case.counts:
            size = size * sum(map(sum, case.counts)) // max(case.count, 1)
        else:
            size *= ranks**2 if case.entry.operator.has_shares else ranks
        copies = 8 if case.values is Values.INEXACT else 3
        total += copies * size + 200 * ranks**2  # Each launch lists the memory of all ranks.
    return total


class _Reader:
    def __init__(
        self, rules: HostRules, catalog: Catalog, enums: Mapping[str, Enum], seed: int
    ) -> None:
        self.skipped: list[str] = []  # The cases for which no host launches a kernel, and why.
        self._rules = rules
        self._seed = seed
        self._subjects = subjects(catalog.kernels)
        dtypes = {dtype.name: dtype for case in self._subjects for dtype in case.entry.dtypes}
        socs = {soc.name: soc for soc in catalog.socs}
        reductions = {reduction.name: reduction for reduction in Reduction}
        self._dtypes = _CaseNames("dtype", enums["dtype"], dtypes, own=dtypes)
        self._socs = _CaseNames("device type", enums["device_type"], socs, own=socs, key=fold_soc)
        operators, layouts = vocabulary().operators, vocabulary().layouts.values()
        self._elementwise = dict.fromkeys(
            name for layout in layouts if layout.base == "elementwise" for name in layout.operators
        )
        self._operators = _CaseNames(
            "operator", enums["operator"], operators, own=self._elementwise
        )
        self._reductions = _CaseNames("reduction", enums["reduction"], reductions)
        self._modes = Names("mode", case_table.IS_GRAPH_MODE.items())

    def scenarios(self, table: CaseTable, number: int) -> list[Scenario]:
        operators = self._operators.every(table.operator)
        dtype = self._dtypes.one(table.dtype)
        soc = self._socs.one(table.device_type)
        reduction = self._reductions.one(table.reduction)
        graph_mode = self._modes.one(table.mode)
        servers = devices_by_server(table)
        ranks = sum(devices * number for devices, number in servers.items())
        if ranks > MAX_RANKS:
            message = f"the model runs at most {MAX_RANKS} ranks"
            raise TableError("too-large", message, "use fewer", at=("topology",))
        if operators[0] in self._elementwise:
            _require_one_device(table, ranks)
        elif table.topology is None:
            raise TableError("bad-key", "a collective needs a topology", "add topology")
        if not self._suited(operators, dtype, soc, table):
            raise TableError(
                "no-entry",
                f"no entry does {table.operator} of {dtype.name} in {table.mode} mode "
                f"on {soc.name}",
                self._what_there_is(operators),
            )
        count, counts = read_counts(table, operators[0], ranks)
        in_place = Placement.OWN_SHARE if operators[0].has_shares else Placement.SAME
        traits = {
            "count": count,
            "counts": counts,
            "root": table.root,
            "reduction": reduction,
            "placement": in_place if table.in_place else Placement.APART,
            "graph_mode": graph_mode,
            "deterministic": table.deterministic,
            "core_limit": table.core_limit,
        }
        host = Host(self._rules, soc, ranks, _servers_of(servers, soc))
        scenarios, refusals = self._planned(host, operators, dtype, table, number, traits)
        if operators == ("all_to_all",) and all(
            scenario.cases[0].entry.layout.is_superkernel for scenario in scenarios
        ):
            # What the all-to-all entry does not take, the host may give to the VC entry.
            forwarded = (vocabulary().operators["all_to_all_vc"],)
            traits["counts"] = ((count,) * ranks,) * ranks
            scenarios += self._planned(host, forwarded, dtype, table, number, traits)[0]
        if scenarios:
            _require_memory(scenarios[0], "counts" if table.counts else "count")
        else:
            self.skipped.append(f"case {number}: {refusals[0]}")
        return scenarios

    def _suited(
        self, operators: Sequence[Operator], dtype: Dtype, soc: Soc, table: CaseTable
    ) -> list[Case]:
        return [
            subject
            for subject in self._subjects
            if (entry := subject.entry).operator in operators
            and dtype in entry.dtypes
            and any(map(soc.overlaps, entry.socs))
            and (self._modes.one(table.mode) or not entry.layout.is_superkernel)
            and (table.deterministic or not entry.deterministic)
        ]

    def _planned(
        self,
        host: Host,
        operators: Sequence[Operator],
        dtype: Dtype,
        table: CaseTable,
        number: int,
        traits: Mapping[str, Any],
    ) -> tuple[list[Scenario], list[str]]:
        """Those that the host launches, and why it does not launch the others."""
        scenarios, refusals = [], []
        for subject in self._suited(operators, dtype, host.soc, table):
            planner = Planner(self._rules, subject, (self._seed, number))
            if not subject.entry.layout.is_collective:
                cases = [planner.case(dtype, **traits)] * table.repeat
                scenarios.append(replace(planner.on_one_device(cases), soc=host.soc))
                continue
            for card in (False, True):
                case = host.complete(planner.case(dtype, drives_network_card=card, **traits))
                if refusal := host.choice(case).refusal:
                    refusals.append(refusal)
                    continue
                cases = [case] * table.repeat
                if table.deterministic and dtype.is_float and host.is_repeatable(case):
                    cases.append(replace(case, values=Values.INEXACT))
                (scenario,) = planner.on(host, cases)
                buffer_bytes = max(scenario.buffer_bytes, table.buffer_size * MIB)
                scenarios.append(replace(scenario, buffer_bytes=buffer_bytes))
        return scenarios, refusals

    def _what_there_is(self, operators: Sequence[Operator]) -> str:
        entries = [case.entry for case in self._subjects if case.entry.operator in operators]
        if not entries:
            return "no family of the catalog has this operator"
        dtypes = dict.fromkeys(dtype.name for entry in entries for dtype in entry.dtypes)
        socs = dict.fromkeys(soc.name for entry in entries for soc in entry.socs)
        return (
            f"its entries take some of {', '.join(dtypes)} on some of {', '.join(socs)}; "
            "superkernels need OFFLOAD mode"
        )


def _require_one_device(table: CaseTable, ranks: int) -> None:
    if ranks > 1:
        message = "an element-wise operator runs on one device"
        raise TableError("bad-key", message, "leave out the topology", at=("topology",))
    if (table.count or 0) > MAX_TILED_COUNT:
        message = f"its tiling data holds a count of at most {MAX_TILED_COUNT}"
        raise TableError("too-large", message, "lower the count", at=("count",))


def _require_memory(scenario: Scenario, key: str) -> None:
    needed, usable = memory_needed(scenario), usable_memory()
    if needed > usable:
        raise TableError(
            "too-large",
            f"it needs about {needed >> 20:,} MiB of memory, and this machine has {usable >> 20:,}",
            "lower the count, the ranks or repeat",
            at=(key,),
        )


def _servers_of(servers: Counter[int], soc: Soc) -> int:
    """As the host counts them: a 910B box of 16 cards is two."""
    if not is_910b(soc):
        # These hosts only tell one server from several, so uneven ones count as one for each rank.
        ranks = sum(devices * number for devices, number in servers.items())
        return ranks if ranks % servers.total() else servers.total()
    halves = servers - Counter({16: servers[16]}) + Counter({8: 2 * servers[16]})
    if len(halves) > 1:
        raise TableError(
            "no-entry",
            "no kernel serves 910B servers that have different numbers of devices",
            "give each server the same number",
            at=("topology",),
        )
    return halves.total()


class _CaseNames(Generic[T]):
    """The names that a case may use for things of one kind."""

    def __init__(
        self,
        kind: str,
        enum: Enum,
        things: Mapping[str, T],
        *,
        own: Iterable[str] = (),
        key: Callable[[str], str] = fold,
    ) -> None:
        """The things in `own` also answer to their names in the catalog."""
        by_folded = {fold(name): thing for name, thing in things.items()}
        selected: dict[str, tuple[T, ...]] = {name.upper(): (things[name],) for name in own}
        for name, member in enum.members.items():
            if found := [by_folded[own] for own in map(fold, member.catalog) if own in by_folded]:
                selected[enum.short(name)] = tuple(found)
        self._kind = kind
        self._enum = enum
        self._usable = list(selected)
        self._names = Names(kind, selected.items(), key)

    def every(self, name: str) -> tuple[T, ...]:
        short = self._enum.short(name)
        if short not in self._usable and short in map(self._enum.short, self._enum.members):
            raise TableError(
                "no-entry",
                f'no kernel has the {self._kind} "{name.strip()}"',
                f"use one of {', '.join(self._usable)}",
                value=name,
            )
        try:
            return self._names.one(short)
        except TableError as error:
            error.value = name
            raise

    def one(self, name: str) -> T:
        return self.every(name)[0]
