"""For people: one page with the matrix of what was run, and the lines behind each finding."""

from collections import defaultdict
from dataclasses import dataclass

from hccl_build.diagnostics import Location
from hccl_build.project import Project
from hccl_build.sim.findings import PIPES, Finding, Instruction
from hccl_build.templates import Templates
from hccl_build.verify.failures import Cell
from hccl_build.verify.objects import source_lines
from hccl_build.verify.reports import Replay
from hccl_build.verify.verification import Verification


@dataclass(frozen=True, slots=True)
class Timeline:
    """A column for each instruction, in the order run, and a row for each pipe of each block."""

    instructions: list[Instruction]
    rows: list[tuple[int, int, str]]
    marks: dict[Instruction, int]  # The parties, numbered from 1.


def html_page(result: Verification, replay: Replay, project: Project) -> str:
    defects = list(enumerate(result.defects, 1))
    first_defect = {f.cell: number for number, defect in reversed(defects) for f in defect.failures}
    cells = sorted({*result.cases_by_cell, *first_defect})
    rows: dict[str, dict[str, dict[str, Cell]]] = defaultdict(lambda: defaultdict(dict))
    for cell in cells:
        rows[cell.family][cell.soc][cell.dtype] = cell
    return Templates(project).render(
        "report/verify.html.j2",
        result=result,
        dtypes=sorted({cell.dtype for cell in cells}),
        rows=rows,
        first_failure=first_defect,
        defects=[(n, d, replay(d.first), _timeline(d.first.finding)) for n, d in defects],
        excerpt=_excerpt,
    )


def _timeline(finding: Finding) -> Timeline:
    instructions = {*finding.timeline, *finding.parties}
    blocks = sorted({(each.rank, each.block) for each in instructions})
    return Timeline(
        sorted(instructions, key=lambda each: (each.tick, each.rank, each.block, str(each))),
        [(rank, block, pipe) for rank, block in blocks for pipe in PIPES],
        {party: number for number, party in enumerate(finding.parties, 1)},
    )


def _excerpt(place: Location | None, reach: int) -> list[tuple[int, str]]:
    """The numbered lines around a place."""
    if not place or not place.line:
        return []
    numbered = list(enumerate(source_lines(place.file), 1))
    return numbered[max(place.line - 1 - reach, 0) : place.line + reach]
