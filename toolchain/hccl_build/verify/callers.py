"""Finds the lines that led to a finding's instructions, which often stand in a shared helper."""

import shutil
import subprocess
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import dropwhile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeAlias

from hccl_build.compile.cpu import CpuBackend
from hccl_build.compile.headers import real_path
from hccl_build.diagnostics import Location
from hccl_build.project import builtin_root
from hccl_build.verify.cases import Scenario
from hccl_build.verify.findings import Act, Finding, Frame
from hccl_build.verify.workers import run_in_workers
from hccl_build.workspace import Workspace

Lines: TypeAlias = dict[Frame, list[Location]]
"""The source lines at a call: its own, then those of the calls that were inlined around it."""


def with_callers(
    workspace: Workspace, found: Sequence[tuple[Scenario, Finding]], cpu_seconds: float
) -> list[Finding]:
    """The same findings, with their parties' callers wherever those can be had."""
    if not shutil.which("addr2line"):
        return [finding for _, finding in found]
    findings = [_with_stacks(workspace, *each, cpu_seconds) for each in found]
    by_object = defaultdict(set)
    for frame in (frame for f in findings for party in f.parties for frame in party.stack):
        by_object[frame.object_name].add(frame)
    with ThreadPoolExecutor(workspace.jobs) as pool:
        tables = pool.map(partial(_lines_of, workspace), map(sorted, by_object.values()))
        lines = {frame: places for table in tables for frame, places in table.items()}
    return [
        replace(finding, parties=tuple(_traced(party, lines) for party in finding.parties))
        for finding in findings
    ]


def _with_stacks(
    workspace: Workspace, scenario: Scenario, finding: Finding, cpu_seconds: float
) -> Finding:
    if not finding.parties:
        return finding
    again = replace(scenario, watched_ticks=tuple(party.tick for party in finding.parties))
    (outcome,) = run_in_workers(workspace, [[again]], cpu_seconds)
    same = outcome.finding and outcome.finding.parties == finding.parties
    return outcome.finding if outcome.finding and same else finding


def _lines_of(workspace: Workspace, frames: Sequence[Frame]) -> Lines:
    """Objects have no line tables, which name their folder. A twin with them has the same code."""
    name = frames[0].object_name
    kernel = next(kernel for kernel in workspace.catalog.kernels if kernel.object_name == name)
    run = partial(
        subprocess.run,
        cwd=workspace.backend_dir,
        capture_output=True,
        encoding="utf-8",
        errors="surrogateescape",
    )
    with TemporaryDirectory() as scratch:
        twin = Path(scratch, name)
        run(CpuBackend().line_table_command(kernel, twin))
        offsets = [hex(frame.offset) for frame in frames]
        printed = run(["addr2line", "--addresses", "--inlines", "--exe", twin, *offsets]).stdout
    answers = f"\n{printed}".split("\n0x")[1:]
    return {
        frame: list(_places(workspace, answer))
        for frame, answer in zip(frames, answers, strict=False)
    }


def _places(workspace: Workspace, answer: str) -> Iterator[Location]:
    for line in answer.splitlines()[1:]:
        file, _, number = line.partition(" (discriminator")[0].rpartition(":")
        if number.isdigit() and int(number):
            yield Location(real_path(workspace.backend_dir, file), int(number))


def _traced(party: Act, lines: Lines) -> Act:
    model = builtin_root() / "toolchain"
    places = (place for frame in party.stack for place in lines.get(frame, ()))
    own = (place for place in places if not place.file.is_relative_to(model))
    from_party = list(dropwhile(lambda p: not party.location or p.file != party.location.file, own))
    return replace(party, callers=tuple(from_party[1:]))
