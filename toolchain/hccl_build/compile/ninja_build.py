"""Runs jobs through Ninja, which knows what is stale and keeps the cores busy."""

import io
import os
import re
import shlex
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import ninja
from ninja import ninja_syntax

from hccl_build.compile.job import Job
from hccl_build.diagnostics import Diagnostic, UserError
from hccl_build.files import write_if_changed
from hccl_build.progress import Progress

_STATUS_FORMAT = "[%f/%t] "
_STATUS = re.compile(r"\[(\d+)/(\d+)\] (.*)")
_FAILED = "FAILED: "


@dataclass(frozen=True, slots=True)
class Outcome:
    succeeded: bool
    output_of: dict[str, list[str]]  # What each job that ran printed; Ninja's own words are at "".
    failed: list[str]


def write_ninja_file(folder: Path, jobs: Iterable[Job]) -> None:
    text = io.StringIO()
    # Ninja's stubs mistake the stream for a string.
    writer = ninja_syntax.Writer(text, width=1 << 30)  # type: ignore[arg-type]
    writer.rule("compile", "$line", description="$out", depfile="$headers", deps="gcc")
    writer.rule("link", "$line", description="$out")
    for job in jobs:
        line = shlex.join(job.command)
        if "\n" in line or "|" in "".join(job.inputs):
            raise UserError(
                Diagnostic(
                    code="bad-path",
                    message=f"Ninja cannot hold the line break or | in a path of: {line!r}",
                    help="move that folder to a plainer path",
                )
            )
        writer.build(
            [job.output],
            "compile" if job.depfile else "link",
            # The writer escapes spaces and colons, but would let a variable through.
            [ninja_syntax.escape(path) for path in job.inputs],
            variables={"line": ninja_syntax.escape(line), "headers": job.depfile or ""},
        )
    write_if_changed(folder / "build.ninja", text.getvalue())


def run_ninja(folder: Path, targets: Sequence[str], jobs: int, progress: Progress) -> Outcome:
    output_of: dict[str, list[str]] = {"": []}
    failed = []
    current = ""
    with subprocess.Popen(
        [Path(ninja.BIN_DIR, "ninja"), "-j", str(jobs), *targets],
        cwd=folder,
        # The compiler's messages are parsed, so they must be in English.
        env={**os.environ, "NINJA_STATUS": _STATUS_FORMAT, "LC_ALL": "C"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    ) as process:
        for line in process.stdout or ():
            if status := _STATUS.match(line):
                current = status[3]
                output_of[current] = []
                progress(int(status[1]), int(status[2]))
            elif line.startswith(_FAILED):
                failed.append(current)
            else:
                output_of["" if line.startswith("ninja: ") else current].append(line.rstrip())
    return Outcome(process.returncode == 0, output_of, failed)
