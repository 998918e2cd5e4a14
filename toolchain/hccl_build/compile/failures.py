"""Boils compilers' output down to one message for each thing that its user must mend."""

import re
import shlex
import signal
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from hccl_build.catalog.model import Kernel
from hccl_build.compile.engine import FAILURE_LOG, Failure
from hccl_build.compile.headers import real_path
from hccl_build.diagnostics import Diagnostic, Location
from hccl_build.files import write_if_changed
from hccl_build.workspace import Workspace

_PLACED = re.compile(r"(?P<file>.+?):(?P<line>\d+):\d+: +(?P<text>.*)")
_ERROR = re.compile(r"(?:fatal )?error: (.*)")
_INSTANTIATION = re.compile(r"required from|in instantiation of|in expansion of macro")
_KILLED = re.compile(
    r"(Killed|Terminated) signal|(^|command: )(Killed|Terminated)$|out of memory|memory exhausted"
)
# As a shell reports them. Some guards against lack of memory send SIGTERM first.
_KILLED_STATUSES = (128 + signal.SIGKILL, 128 + signal.SIGTERM)


def explain(
    failures: Sequence[Failure], workspace: Workspace, kernels: Mapping[str, Kernel]
) -> list[Diagnostic]:
    """A mistake in a shared header or template fails many objects, and is told once."""
    failures = sorted(failures, key=lambda failure: failure.job.output)
    log = workspace.backend_dir / FAILURE_LOG
    transcripts = (
        "\n".join([*map(shlex.join, failure.job.commands(workspace.launcher)), *failure.lines, ""])
        for failure in failures
    )
    write_if_changed(log, "\n".join(transcripts))

    objects_with: defaultdict[object, dict[str, Diagnostic]] = defaultdict(dict)
    for failure in failures:
        kernel = kernels.get(failure.job.kernel or "")
        fault = _diagnose(failure, workspace, kernel, log)
        in_source = fault.location and fault.location.file.name == (kernel and kernel.source_name)
        cause = (kernel.template if kernel and in_source else fault.location, fault.message)
        name = kernel.object_name if kernel else Path(failure.job.output).name
        objects_with[cause].setdefault(name, fault)
    return [_told_once(faults) for faults in objects_with.values()]


def _told_once(faults: Mapping[str, Diagnostic]) -> Diagnostic:
    name, fault = next(iter(faults.items()))
    more = f" and {len(faults) - 1} more" if len(faults) > 1 else ""
    return replace(fault, message=f"{fault.message} (while building {name}{more})")


def _diagnose(
    failure: Failure, workspace: Workspace, kernel: Kernel | None, log: Path
) -> Diagnostic:
    origin = f"the source comes from templates/{kernel.template}; " if kernel else ""
    if failure.broken_promise:
        return Diagnostic(
            code="bad-object",
            message=f"the output {failure.broken_promise}",
            help=f'{origin}it must define each entry as extern "C", and be compiled by the right '
            f"compiler; the commands are in {log}",
        )
    if failure.status in _KILLED_STATUSES or any(map(_KILLED.search, failure.lines)):
        return Diagnostic(
            code="compiler-killed",
            message="the compiler was killed, most likely for lack of memory",
            help=f"give the build more memory, or fewer jobs than -j {workspace.jobs}",
        )
    location, message = _first_error(failure, workspace.backend_dir)
    return Diagnostic(
        code="compile-error",
        location=location,
        message=message,
        help=f"{origin}the compiler's whole output is in {log}",
    )


def _first_error(failure: Failure, folder: Path) -> tuple[Location | None, str]:
    """For an error that Ascend C's own headers raise, the place is the line that called them."""
    placed = [found for line in failure.lines if (found := _PLACED.fullmatch(line))]
    for error in placed:
        if message := _ERROR.fullmatch(error["text"]):
            callers = (found for found in placed if _INSTANTIATION.search(found["text"]))
            own = (found for found in (error, *callers) if _is_users(found["file"]))
            place = next(own, error)
            return Location(real_path(folder, place["file"]), int(place["line"])), message[1]
    said = (line for line in failure.lines if "error" in line.lower() or "undefined" in line)
    last = next(filter(None, reversed(failure.lines)), f"exit status {failure.status}, no message")
    return None, next(said, last)


def _is_users(file: str) -> bool:
    return not file.startswith(("/", "toolchain/"))
