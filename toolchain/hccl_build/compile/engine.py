"""Brings jobs' outputs up to date: by leaving them, from the cache, or by running the jobs."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from hccl_build.compile.cache import Cache, Entry
from hccl_build.compile.digests import Digests
from hccl_build.compile.job import Job
from hccl_build.compile.ledger import Ledger, Proof
from hccl_build.files import replace_file
from hccl_build.memo import fingerprint
from hccl_build.progress import Progress
from hccl_build.workspace import Workspace

FAILURE_LOG = "failure.log"

_DEPFILE_WORD = re.compile(rb"(?:\\[^\r\n]|[^\s\\])+")
_DEPFILE_ESCAPE = re.compile(rb"\\([ #:])|\$(\$)")


@dataclass(frozen=True, slots=True)
class Failure:
    job: Job
    status: int
    lines: list[str]
    broken_promise: str | None = None


@dataclass(slots=True)
class Outcome:
    ran: set[str] = field(default_factory=set)
    cached: set[str] = field(default_factory=set)
    messages: list[str] = field(default_factory=list)  # What jobs that succeeded printed.
    failures: list[Failure] = field(default_factory=list)


class Engine:
    def __init__(
        self,
        workspace: Workspace,
        ledger: Ledger,
        digests: Digests,
        *,
        tools: bytes,
        headers: Sequence[str],
        cache: Cache | None,
    ) -> None:
        """`tools` is the fingerprint of the programs, and `headers` are all of the project's."""
        self._workspace = workspace
        self._folder = workspace.backend_dir
        self._ledger = ledger
        self._digests = digests
        self._tools = tools
        self._cache = cache
        self._headers = list(map(os.fsencode, headers))
        self._namesakes: defaultdict[bytes, list[bytes]] = defaultdict(list)
        for header in self._headers:
            self._namesakes[_file_name(header)].append(header)
        self._outcome = Outcome()

    def run(self, jobs: Sequence[Job], progress: Progress) -> Outcome:
        """`jobs` are in an order in which they could run one by one."""
        (self._folder / FAILURE_LOG).unlink(missing_ok=True)
        lost: set[str] = set()
        waiting = len(jobs)
        for wave in _waves(jobs):
            stale = []
            for job in wave:
                if lost.intersection(job.inputs):
                    lost.add(self._discard(job))
                elif not self._is_current(job) and not self._restore(job):
                    stale.append(job)
            waiting -= len(wave) - len(stale)
            for _ in self._execute(stale) if stale else ():
                waiting -= 1
                progress(len(jobs) - waiting, len(jobs))
            lost.update(failure.job.output for failure in self._outcome.failures)
        return self._outcome

    def _key(self, job: Job) -> bytes:
        inputs = [self._digests.of(os.fsencode(path)) for path in job.inputs]
        return fingerprint(self._tools, os.fsencode("\0".join(job.command)), job.promise, inputs)

    def _fingerprint(self, key: bytes, headers: Sequence[bytes]) -> bytes:
        """A depfile cannot tell that a new header would now be found before one that was read."""
        namesakes = [self._namesakes.get(_file_name(header)) for header in headers]
        return fingerprint(key, headers, list(map(self._digests.of, headers)), namesakes)

    def _holds(self, key: bytes, proof: Proof) -> bool:
        return proof.fingerprint == self._fingerprint(key, proof.headers)

    def _is_current(self, job: Job) -> bool:
        proof = self._ledger.claim(job).proof
        return (
            proof is not None
            and self._holds(self._key(job), proof)
            and proof.output_digest == self._digests.of(os.fsencode(job.output))
        )

    def _restore(self, job: Job) -> bool:
        key = self._key(job)
        if not self._cache or not (entry := self._cache.find(key, partial(self._holds, key))):
            return False
        replace_file(self._folder / job.output, entry.content, 0o777 if entry.executable else 0o666)
        self._digests.now(os.fsencode(job.output))
        self._ledger.claim(job).proof = entry.proof
        self._outcome.cached.add(job.output)
        self._outcome.messages += filter(None, [entry.messages])
        return True

    def _discard(self, job: Job) -> str:
        """An output that is known to be stale never outlives a failure to replace it."""
        self._ledger.claim(job).proof = None
        (self._folder / job.output).unlink(missing_ok=True)
        self._remove_leftovers(job)
        return job.output

    def _remove_leftovers(self, job: Job) -> None:
        for leftover in filter(None, [job.depfile, job.halves and job.halves.intermediate]):
            (self._folder / leftover).unlink(missing_ok=True)

    def _execute(self, jobs: Sequence[Job]) -> Iterator[None]:
        from hccl_build.compile.ninja_build import NINJA_FILE, run_ninja, write_ninja_file
        from hccl_build.compile.promises import broken_promise

        for job in jobs:
            self._discard(job)
        write_ninja_file(self._folder, jobs, self._workspace.launcher)
        started_ns = (self._folder / NINJA_FILE).stat().st_ctime_ns
        for finished in run_ninja(self._folder, jobs, self._workspace.jobs):
            job = finished.job
            failure = Failure(job, finished.status, finished.lines)
            if not failure.status:
                broken = broken_promise(self._folder / job.output, job.promise)
                failure = replace(failure, broken_promise=broken)
            if failure.status or failure.broken_promise:
                self._outcome.failures.append(failure)
                self._discard(job)
            else:
                self._record(job, "\n".join(finished.lines), started_ns)
                self._remove_leftovers(job)
            yield

    def _record(self, job: Job, messages: str, started_ns: int) -> None:
        self._outcome.ran.add(job.output)
        self._outcome.messages += filter(None, [messages])
        output_digest = self._digests.now(os.fsencode(job.output))
        headers = self._headers_read(job)
        read = [*map(os.fsencode, job.inputs), *headers]
        if any(self._digests.changed_since(path, started_ns) for path in read):
            return  # Nobody knows which version the compiler saw.
        key = self._key(job)
        proof = Proof(headers, self._fingerprint(key, headers), output_digest)
        self._ledger.claim(job).proof = proof
        if self._cache:
            output = self._folder / job.output
            executable = os.access(output, os.X_OK)
            self._cache.store(key, Entry(proof, messages, executable, output.read_bytes()))

    def _headers_read(self, job: Job) -> list[bytes]:
        if not job.depfile:
            return []
        if not (self._folder / job.depfile).is_file():
            return self._headers  # The compiler does not say, so any of them may count.
        return _prerequisites(self._folder / job.depfile)


def _waves(jobs: Sequence[Job]) -> list[list[Job]]:
    """A job's key needs the content of its inputs, so it waits for the wave that makes them."""
    depth: dict[str, int] = {}
    waves = defaultdict(list)
    for job in jobs:
        depth[job.output] = 1 + max((depth.get(path, 0) for path in job.inputs), default=0)
        waves[depth[job.output]].append(job)
    return [waves[level] for level in sorted(waves)]


def _prerequisites(depfile: Path) -> list[bytes]:
    words = _DEPFILE_WORD.findall(depfile.read_bytes())
    return sorted({_DEPFILE_ESCAPE.sub(rb"\1\2", w) for w in words if not w.endswith(b":")})


def _file_name(path: bytes) -> bytes:
    return path.rpartition(b"/")[2]
