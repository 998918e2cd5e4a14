"""Runs jobs through Ninja. It is given only stale ones, since it would judge by dates."""

import io
import os
import re
import shlex
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import ninja
from ninja import ninja_syntax

from hccl_build.compile.job import Job
from hccl_build.diagnostics import Diagnostic, UserError
from hccl_build.files import replace_file

NINJA_FILE = "build.ninja"

# A compiler's own output cannot be mistaken for a line that holds a control character.
_STATUS_FORMAT = "\x1e"
_FAILED = re.compile(r"FAILED: \[code=(\d+)\] ")


@dataclass(slots=True)
class Finished:
    job: Job
    status: int = 0
    lines: list[str] = field(default_factory=list)


def write_ninja_file(folder: Path, jobs: Sequence[Job], launcher: Sequence[str]) -> None:
    text = io.StringIO()
    # Ninja's stubs mistake the stream for a string.
    writer = ninja_syntax.Writer(text, width=1 << 30)  # type: ignore[arg-type]
    writer.rule("run", "$line", description="$number")
    for number, job in enumerate(jobs):
        line = " && ".join(map(shlex.join, job.commands(launcher)))
        if "\n" in line or "\r" in line:
            raise UserError(
                Diagnostic(
                    code="bad-path",
                    message=f"Ninja cannot run a command that holds a line break: {line!r}",
                    help="take the line break out of that path or flag",
                )
            )
        variables = {"line": ninja_syntax.escape(line), "number": str(number)}
        writer.build([job.output], "run", variables=variables)
    replace_file(folder / NINJA_FILE, os.fsencode(text.getvalue()))


def run_ninja(folder: Path, jobs: Sequence[Job], parallel: int) -> Iterator[Finished]:
    """Runs the jobs last written, whose outputs must not exist, and yields each after its end."""
    complaints = []
    with subprocess.Popen(
        [Path(ninja.BIN_DIR, "ninja"), "-j", str(parallel), "-k", "0"],
        cwd=folder,
        # The compiler's messages are parsed, so they must be in English.
        env={**os.environ, "NINJA_STATUS": _STATUS_FORMAT, "LC_ALL": "C"},
        close_fds=False,  # Its jobs share the build folder's lock.
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        try:
            lines = (line.rstrip("\n") for line in process.stdout or ())
            reported, latest = 0, None
            for line in lines:
                if line.startswith(_STATUS_FORMAT):
                    if latest:
                        yield latest
                    reported, latest = reported + 1, Finished(jobs[int(line[1:])])
                elif line.startswith("ninja: ") or not latest:
                    complaints.append(line)
                elif failed := _FAILED.match(line):
                    latest.status = int(failed[1])
                    next(lines, None)  # The command, repeated.
                else:
                    latest.lines.append(line)
        except BaseException:
            process.terminate()  # Ninja stops its compilers.
            raise
    if reported < len(jobs) or process.returncode < 0:
        raise UserError(
            Diagnostic(
                code="interrupted",
                message=" ".join(complaints) or "Ninja was killed",
                help="run the command again; what was finished is kept",
            )
        )
    if latest:
        yield latest
