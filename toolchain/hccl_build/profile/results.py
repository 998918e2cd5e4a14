"""One profiled case, and its form in JSON."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec

from hccl_build.diagnostics import Diagnostic, Location, UserError
from hccl_build.sim import Profile

MAX_FILE_BYTES = 64 << 20

_Positive = Annotated[float, msgspec.Meta(gt=0, lt=1e18)]


class Point(msgspec.Struct, frozen=True, kw_only=True):
    """What a chart needs of a case."""

    kernel: str
    symbol: str
    case: str
    series: str  # What the case has in common with those that differ only in size.
    bytes: Annotated[int, msgspec.Meta(ge=0, lt=1 << 62)] | None  # None for a project's check.
    estimate_us: _Positive
    bus_gbps: _Positive | None


@dataclass(frozen=True, slots=True)
class Result:
    point: Point
    profile: Profile

    def to_json(self) -> dict[str, object]:
        profile, bottleneck = self.profile, self.profile.bottleneck
        return msgspec.structs.asdict(self.point) | {
            "hops": profile.hops,
            "busiest_link_bytes": profile.busiest_link_bytes,
            "moved_bytes": profile.moved_bytes,
            "signals": profile.signals,
            "block_signals": profile.block_signals,
            "block_polled_bytes": profile.block_polled_bytes,
            "pipe_bytes": profile.pipe_bytes,
            "bottleneck": bottleneck and bottleneck.cause,
            "causes_us": profile.causes_us,
            "alternatives_us": profile.alternatives_us,
        }


def read_points(file: Path) -> list[Point]:
    """From what `profile --json` printed."""
    with file.open("rb") as stream:
        content = stream.read(MAX_FILE_BYTES)
    try:
        return msgspec.json.decode(content.decode("utf-8-sig"), type=list[Point])
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UserError(
            Diagnostic(
                code="bad-profile",
                message=f"this is not what `profile --json` prints: {error}",
                help="write it again with `profile --json > FILE`, as UTF-8 and at most 64 MiB",
                location=Location(file),
            )
        ) from error
