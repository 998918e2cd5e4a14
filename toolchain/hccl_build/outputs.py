"""The guard for every option that names a file to write."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from hccl_build.diagnostics import UsageError
from hccl_build.files import real_path

HEAD_BYTES = 1 << 16


@dataclass(frozen=True, slots=True)
class OutputFile:
    option: str  # As the user types it: "--junit".
    path: Path | None  # None if the option was not given.
    kind: str  # What is written: "a JUnit report".
    is_of_kind: Callable[[bytes], object]  # Is given the first `HEAD_BYTES` of an existing file.


def check_outputs(outputs: Sequence[OutputFile], inputs: Iterable[Path | None]) -> None:
    """Raises unless each output is new, empty, a stream, or an earlier file of its own kind.

    `inputs` are files, and folders of which all is input. Links of either sort are seen through.
    """
    taken = {path: "an input" for path in inputs if path}
    for output in outputs:
        if not output.path:
            continue
        if clash := _clash(output.path, taken) or _foreign_content(output.path, output):
            raise UsageError(f"{output.option} {output.path} {clash}; give another path")
        taken[output.path] = f"the file of {output.option}"


def _clash(path: Path, taken: dict[Path, str]) -> str | None:
    if _is_stream(path):
        return None
    # A link in an input folder is an input too, wherever it leads.
    places = {real_path(path), real_path(path.parent) / path.name}
    for other, role in taken.items():
        real = real_path(other)
        if real in places or (path.exists() and other.exists() and path.samefile(other)):
            return f"would overwrite {role}"
        if any(place.is_relative_to(real) for place in places):
            return f"is inside {other}, all of which is input"
    return None


def _foreign_content(path: Path, output: OutputFile) -> str | None:
    if _is_stream(path) or not path.exists():
        return None
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
    if head and not output.is_of_kind(head):
        return f"would overwrite a file that is not {output.kind}"
    return None


def _is_stream(path: Path) -> bool:
    """Such as /dev/stdout or /dev/null, which lose nothing."""
    return path.is_char_device() or path.is_fifo() or path.is_socket()
