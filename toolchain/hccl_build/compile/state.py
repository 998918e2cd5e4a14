"""What a backend's folder remembers between builds. Paths are bytes, as on disk."""

import msgspec

from hccl_build.compile.digests import KnownDigests

STATE = ".hccl-build-state"


class OutputRecord(msgspec.Struct, frozen=True, array_like=True):
    """How an output was made. It is up to date while the fingerprint comes out the same."""

    headers: list[bytes]
    probes: list[bytes]  # The names that they ask `__has_include` about.
    fingerprint: bytes  # Of the job, its tools, its inputs and headers, and what could hide those.
    output_digest: bytes


class Tools(msgspec.Struct, frozen=True):
    version: str
    programs: list[bytes]
    include_dirs: list[bytes]  # Those that the compiler searches unasked, existing or not.


class BuildState(msgspec.Struct):
    outputs: dict[str, OutputRecord] = msgspec.field(default_factory=dict)
    digests: KnownDigests = msgspec.field(default_factory=dict)
    # The host compiler's account of itself, under the fingerprint of when it was asked.
    host_tools: tuple[bytes, Tools] | None = None
