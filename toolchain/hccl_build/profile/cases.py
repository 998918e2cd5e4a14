"""Which cases `profile` runs when it is given none, and what a chart says of a case."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from hccl_build.catalog.model import Kernel, Soc
from hccl_build.profile.results import Point
from hccl_build.sim import Communicator
from hccl_build.verify.cases import Case, Scenario
from hccl_build.verify.checks.scenarios import ScenarioTrial
from hccl_build.verify.plans.host_constraints import Host, HostRules
from hccl_build.verify.plans.planner import subjects
from hccl_build.verify.trials import Trial

USUAL_DTYPE = "float16"


def sweep(
    rules: HostRules,
    kernels: Sequence[Kernel],
    sizes: Sequence[int],
    ranks: int,
    servers: int | None,
    only: Soc | None,
) -> Iterator[Scenario]:
    """Each size, for one dtype of each algorithm in an object, on one chip of each generation."""
    chosen: dict[tuple[str, str, str], Case] = {}
    for subject in sorted(subjects(kernels), key=_lacks_usual_dtype):
        entry = subject.entry
        if entry.operator.has_dtype or not entry.layout.is_collective:
            chosen.setdefault((subject.kernel.name, entry.layout, entry.operator), subject)
    for _, subject in sorted(chosen.items()):
        for soc in _socs(subject, only):
            if subject.entry.layout.is_collective:
                hosts = (
                    Host(rules, soc, ranks, each) for each in ([servers] if servers else (1, 2))
                )
                swept = (list(_collectives(host, subject, sizes)) for host in hosts)
                yield from next(filter(None, swept), ())
            else:
                yield from _on_one_device(soc, subject, sizes)


def point_of(trial: Trial, run: str, estimate_us: float) -> Point:
    """`run` tells the runs of one check apart."""
    subject = trial.cases[0]
    case = series = trial.describe(0) + run
    size = bus_bytes = None
    if isinstance(trial, ScenarioTrial):
        scenario = trial.scenario
        call, ranks, calls = scenario.cases[0], scenario.ranks, len(scenario.cases)
        where = f", {ranks} ranks" * (ranks > 1) + f", on {scenario.soc.name}"
        where += f", {calls} calls" * (calls > 1)
        case = f"{call}{where}" if call.dtype else f"{call}, {call.count} bytes{where}"
        series = f"{call}{where}".replace(f", {call.count} ", ", ", 1)
        size = call.count * _bytes_per_count(call, ranks)
        bus_bytes = calls * size * _bus_factor(call, ranks)
    return Point(
        kernel=subject.kernel.object_name,
        symbol=subject.entry.symbol,
        case=case,
        series=series,
        bytes=size,
        estimate_us=estimate_us,
        bus_gbps=bus_bytes / estimate_us / 1000 if bus_bytes else None,
    )


def _socs(subject: Case, only: Soc | None) -> list[Soc]:
    if only:
        return [only] * any(map(only.overlaps, subject.entry.socs))
    return subject.entry.distinct_socs


def _lacks_usual_dtype(subject: Case) -> bool:
    return all(dtype.name != USUAL_DTYPE for dtype in subject.entry.dtypes)


def _sized(subject: Case, size: int, ranks: int) -> Case:
    dtypes = sorted(subject.entry.dtypes, key=lambda dtype: dtype.name != USUAL_DTYPE)
    case = replace(subject, dtype=next(iter(dtypes), None), root=0)
    return replace(case, count=max(size // _bytes_per_count(case, ranks), 1))


def _on_one_device(soc: Soc, subject: Case, sizes: Sequence[int]) -> Iterator[Scenario]:
    for size in sizes:
        yield Scenario(soc=soc, ranks=1, cases=(_sized(subject, size, 1),), seed=0)


def _collectives(host: Host, subject: Case, sizes: Sequence[int]) -> Iterator[Scenario]:
    """Only the sizes that the host gives to this entry."""
    for size in sizes if host.ranks % host.servers == 0 else ():
        wanted = _sized(subject, size, host.ranks)
        case = host.complete(wanted)
        if host.launches(case):
            if case.entry.operator != case.entry.operator.base:  # Equal shares, as in a plain form.
                case = replace(case, counts=((case.count,) * host.ranks,) * host.ranks)
            buffer_bytes = max(Communicator().buffer_bytes, host.buffer_bytes(case))
            yield Scenario(
                soc=host.soc, ranks=host.ranks, cases=(case,), seed=0, buffer_bytes=buffer_bytes
            )


def _bytes_per_count(case: Case, ranks: int) -> int:
    """The size of a case is that of a rank's larger buffer, as in hccl_test."""
    shares = ranks if case.entry.operator.has_shares else 1
    return shares * (case.dtype.bytes if case.dtype else 1)


def _bus_factor(case: Case, ranks: int) -> float:
    """How much of the size must pass a rank's links in one direction."""
    operator = case.entry.operator
    if ranks == 1:
        return 0
    if operator.startswith("all_reduce"):
        return 2 * (ranks - 1) / ranks
    return (ranks - 1) / ranks if operator.has_shares else 1
