"""Boils compilers' output down to one message for each thing that its user must fix."""

import re
import shlex
import signal
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from textwrap import indent

from hccl_build.catalog.model import Kernel
from hccl_build.compile.engine import FailedJob
from hccl_build.compile.headers import real_path
from hccl_build.diagnostics import Diagnostic, Location
from hccl_build.workspace import Workspace

_MAX_QUOTED_LINES = 60

_PLACED = re.compile(r"(?P<file>.+?):(?P<line>\d+):\d+: +(?P<text>.*)")
_ERROR = re.compile(r"(?:fatal )?error: (.*)")
_INSTANTIATION = re.compile(r"required from|in instantiation of|in expansion of macro")
_NOT_THE_USERS = re.compile(
    r"(^|/cpu(-\w+)?/)toolchain/|^/usr/(include|lib|bin)/|-linux/(asc|ascendc|tikcpp)/|/tikcfw/"
)
_KILLED = re.compile(
    r"(Killed|Terminated) signal|(^|command: )(Killed|Terminated)$|out of memory|memory exhausted",
    re.MULTILINE,
)
# Some guards against lack of memory send SIGTERM first. A wrapping shell adds 128.
_KILLED_STATUSES = {s for n in (signal.SIGKILL, signal.SIGTERM) for s in (-n, 128 + n)}


def transcript(failures: Sequence[FailedJob], workspace: Workspace) -> str:
    return "\n".join(
        "\n".join([*map(shlex.join, each.job.commands(workspace.launcher)), each.printed, ""])
        for each in sorted(failures, key=lambda failure: failure.job.output)
    )


def explain(
    failures: Sequence[FailedJob], workspace: Workspace, kernels: Sequence[Kernel], log: Path
) -> list[Diagnostic]:
    """A mistake in a shared header or template fails many objects, and is told once."""
    by_name = {kernel.name: kernel for kernel in kernels}
    objects_with: defaultdict[object, dict[str, Diagnostic]] = defaultdict(dict)
    for failure in sorted(failures, key=lambda failure: failure.job.output):
        kernel = by_name.get(failure.job.kernel or "")
        template = kernel and kernel.template
        origin = f"the source comes from templates/{template}; " if template else ""
        fault = _diagnose(failure, workspace, origin, f"the commands and their output are in {log}")
        in_source = fault.location and fault.location.file.name == (kernel and kernel.source_name)
        cause = (template if template and in_source else fault.location, fault.message)
        name = kernel.object_name if kernel else Path(failure.job.output).name
        objects_with[cause].setdefault(name, fault)
    return [_told_once(faults) for faults in objects_with.values()]


def explain_in_full(failure: FailedJob, workspace: Workspace) -> Diagnostic:
    """For a build that leaves no log behind."""
    quoted = "\n".join(failure.printed.splitlines()[:_MAX_QUOTED_LINES])
    return _diagnose(failure, workspace, "", f"the compiler said:\n{indent(quoted, '    ')}")


def _told_once(faults: Mapping[str, Diagnostic]) -> Diagnostic:
    name, fault = next(iter(faults.items()))
    more = f" and {len(faults) - 1} more" if len(faults) > 1 else ""
    return replace(fault, message=f"{fault.message} (while building {name}{more})")


def _diagnose(failure: FailedJob, workspace: Workspace, origin: str, details: str) -> Diagnostic:
    if failure.flaw:
        return Diagnostic(
            code="bad-object",
            message=f"the output {failure.flaw}",
            help=f'{origin}it must define each entry as extern "C" __global__, be compiled by the '
            f"right compiler, and for the device have a recipe with `link`; {details}",
        )
    if failure.status in _KILLED_STATUSES or _KILLED.search(failure.printed):
        return Diagnostic(
            code="compiler-killed",
            message="the compiler was killed, most likely for lack of memory",
            help=f"give the build more memory, or fewer jobs than -j {workspace.jobs}",
        )
    location, message = _first_error(failure, workspace.backend_dir)
    if "RegisteredTilingData" in message:
        origin += (
            "GET_TILING_DATA needs to know the struct: name the host's tiling header with "
            "`tiling`, or use REGISTER_TILING_DEFAULT; "
        )
    return Diagnostic(
        code="compile-error", location=location, message=message, help=origin + details
    )


def _first_error(failure: FailedJob, folder: Path) -> tuple[Location | None, str]:
    """For an error that Ascend C's own headers raise, the place is the line that called them."""
    lines = failure.printed.splitlines()
    placed = [found for line in lines if (found := _PLACED.fullmatch(line))]
    for error in placed:
        if message := _ERROR.fullmatch(error["text"]):
            callers = (found for found in placed if _INSTANTIATION.search(found["text"]))
            own = (found for found in (error, *callers) if not _NOT_THE_USERS.search(found["file"]))
            place = next(own, error)
            return Location(real_path(folder, place["file"]), int(place["line"])), message[1]
    said = (line for line in lines if "error" in line.lower() or "undefined" in line)
    last = next(filter(None, reversed(lines)), f"exit status {failure.status}, no message")
    return None, next(said, last)
