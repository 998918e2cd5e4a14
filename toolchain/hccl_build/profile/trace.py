"""Timelines in the Trace Event format, which Perfetto opens."""

import json
from collections.abc import Iterator, Sequence

from hccl_build.profile.results import Result
from hccl_build.sim import Span
from hccl_build.sim.findings import PIPES

_MARK = '{"generator": "hccl-build profile"'


def is_trace(head: bytes) -> bool:
    """Whether a file that begins so is one of ours."""
    return head.startswith(_MARK.encode())


def trace_json(results: Sequence[Result]) -> str:
    events = ",\n".join(map(json.dumps, _events(results)))
    return f'{_MARK}, "displayTimeUnit": "ns", "traceEvents": [\n{events}\n]}}\n'


def _events(results: Sequence[Result]) -> Iterator[dict[str, object]]:
    """Cases follow each other. A rank is a process, and each pipe of a block one of its threads."""
    # Perfetto shows a process's number after its name.
    yield _name("process", "cases (all times are estimates), process", pid=0)
    tracks = {(s.rank, s.block, s.pipe) for result in results for s in result.profile.timeline}
    for rank in sorted({rank for rank, _, _ in tracks}):
        yield _name("process", f"rank {rank}, process", pid=rank + 1)
    for rank, block, pipe in sorted(tracks):
        yield _name("thread", f"block {block} {pipe}", pid=rank + 1, tid=_thread(block, pipe))

    start = 0.0
    for result in results:
        point = result.point
        name = f"{point.symbol}: {point.case}"
        yield {"ph": "X", "name": name, "pid": 0, "tid": 0, "ts": start, "dur": point.estimate_us}
        yield from (_slice(span, start) for span in result.profile.timeline)
        start += point.estimate_us


def _name(kind: str, name: str, **ids: int) -> dict[str, object]:
    return {"ph": "M", "name": f"{kind}_name", **ids, "args": {"name": name}}


def _thread(block: int, pipe: str) -> int:
    return block * len(PIPES) + PIPES.index(pipe) + 1


def _slice(span: Span, offset: float) -> dict[str, object]:
    details = {"bytes": span.bytes or None, "peer": span.peer, "at": span.location}
    # Whole nanoseconds, so that rounding cannot make neighbours overlap.
    start, end = (round(1000 * (offset + span.start_us + us)) for us in (0, span.duration_us))
    return {
        "ph": "X",
        "name": span.name,
        "pid": span.rank + 1,
        "tid": _thread(span.block, span.pipe),
        "ts": start / 1000,
        "dur": (end - start) / 1000,
        "args": {key: str(value) for key, value in details.items() if value is not None},
    }
