"""For people: one page with the matrix of what was run, and a timeline for each failure."""

from collections import defaultdict
from dataclasses import dataclass

from hccl_build.project import Project
from hccl_build.templates import Templates
from hccl_build.verify.findings import PIPES, Act
from hccl_build.verify.reports import Replay
from hccl_build.verify.verification import Cell, Failure, Verification


@dataclass(frozen=True, slots=True)
class Timeline:
    """A column for each instruction, in the order run, and a row for each pipe of each block."""

    acts: list[Act]
    rows: list[tuple[int, int, str]]
    marks: dict[Act, int]  # The parties, numbered from 1.


def html_page(result: Verification, replay: Replay, project: Project) -> str:
    cells = sorted(result.cases_by_cell)
    rows: dict[str, dict[str, dict[str, Cell]]] = defaultdict(lambda: defaultdict(dict))
    for cell in cells:
        rows[cell.family][cell.soc][cell.dtype] = cell
    numbered = list(enumerate(result.failures, 1))
    return Templates(project).render(
        "report/verify.html.j2",
        result=result,
        dtypes=sorted({cell.dtype for cell in cells}),
        rows=rows,
        first_failure={failure.cell: number for number, failure in reversed(numbered)},
        failures=[(n, failure, replay(failure), _timeline(failure)) for n, failure in numbered],
    )


def _timeline(failure: Failure) -> Timeline:
    parties = failure.finding.parties
    acts = sorted({*failure.finding.timeline, *parties}, key=lambda act: (act.tick, act.rank))
    blocks = sorted({(act.rank, act.block) for act in acts})
    return Timeline(
        acts,
        [(rank, block, pipe) for rank, block in blocks for pipe in PIPES],
        {party: number for number, party in enumerate(parties, 1)},
    )
