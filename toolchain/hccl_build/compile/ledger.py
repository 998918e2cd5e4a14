"""What a backend's folder remembers of the outputs in it. Paths are bytes, as on disk."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path

import msgspec

from hccl_build.compile.digests import KnownDigests
from hccl_build.compile.job import Job

LEDGER = ".ledger"


class Proof(msgspec.Struct, frozen=True, array_like=True):
    """How an output was made. It holds for as long as the fingerprint does."""

    headers: list[bytes]
    fingerprint: bytes  # Of the job, its tools, and the content of its inputs and headers.
    output_digest: bytes


class Owned(msgspec.Struct, array_like=True):
    kernel: str | None
    files: list[bytes]
    proof: Proof | None = None


class Tools(msgspec.Struct, frozen=True):
    version: str
    programs: list[bytes]


class Ledger(msgspec.Struct):
    outputs: dict[str, Owned] = msgspec.field(default_factory=dict)
    digests: KnownDigests = msgspec.field(default_factory=dict)
    # The host compiler's account of itself, under the fingerprint of when it was asked.
    host_tools: tuple[bytes, Tools] | None = None

    def claim(self, job: Job) -> Owned:
        files = [job.output, *(job.inputs[:1] if job.unit else ())]
        return self.outputs.setdefault(job.output, Owned(job.kernel, list(map(os.fsencode, files))))

    def remove_dead(self, folder: Path, jobs: Sequence[Job], kernels: Collection[str]) -> None:
        """Deletes what was made for a kernel that is gone, or that no longer needs it."""
        untouched = {None, *kernels} - {job.kernel for job in jobs if job.kernel}
        needed = {job.output for job in jobs}
        for output, owned in list(self.outputs.items()):
            if owned.kernel not in untouched and output not in needed:
                for file in self.outputs.pop(output).files:
                    (folder / os.fsdecode(file)).unlink(missing_ok=True)
                    self.digests.pop(file, None)
