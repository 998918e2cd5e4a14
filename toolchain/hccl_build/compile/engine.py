"""Brings jobs' outputs up to date: by leaving them, from the cache, or by running the jobs."""

import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from graphlib import TopologicalSorter
from tempfile import TemporaryFile
from typing import TypeAlias

from hccl_build.compile.cache import Cache, CacheEntry
from hccl_build.compile.compiler import compiler_variables
from hccl_build.compile.digests import Digests
from hccl_build.compile.includes import IncludeSearch, files_read, probed_names
from hccl_build.compile.job import Job
from hccl_build.compile.processes import ProcessPool, Run
from hccl_build.compile.state import BuildState, OutputRecord, Tools
from hccl_build.diagnostics import Diagnostic
from hccl_build.files import replace_file
from hccl_build.memo import fingerprint
from hccl_build.progress import Progress
from hccl_build.workspace import Workspace

Meanwhile: TypeAlias = Callable[[], None] | None
"""Work for this process while the first jobs run. It is not called if no job has to run."""

_PRECOMPILE_FROM = 4
"""How many jobs must share a header before precompiling it pays."""


@dataclass(frozen=True, slots=True)
class FailedJob:
    job: Job
    status: int
    printed: str
    flaw: str | None  # What is wrong with the output of a command that claimed success.


@dataclass(slots=True)
class JobResults:
    compiler: str  # Its name and version.
    ran: set[str] = field(default_factory=set)
    cached: set[str] = field(default_factory=set)
    messages: list[str] = field(default_factory=list)  # What jobs that succeeded printed.
    warnings: list[Diagnostic] = field(default_factory=list)
    failures: list[FailedJob] = field(default_factory=list)


class Engine:
    """The jobs' files must have been claimed in the build folder."""

    def __init__(
        self, workspace: Workspace, state: BuildState, digests: Digests, tools: Tools
    ) -> None:
        self._workspace = workspace
        self._folder = workspace.backend_dir
        self._records = state.outputs
        self._digests = digests
        self._tools = tools
        programs = list(map(digests.of, tools.programs))
        self._identity = fingerprint(tools.version, programs, compiler_variables())
        self._search = IncludeSearch(self._folder)
        cache_dir = workspace.cache_dir
        self._cache = Cache(cache_dir, workspace.cache_mib << 20) if cache_dir else None
        self._started_ns: dict[str, int] = {}
        self._precompiling: dict[Job, list[Job]] = {}  # With the jobs that wait for each.
        self._results = JobResults(tools.version)

    def run(self, jobs: Sequence[Job], progress: Progress, meanwhile: Meanwhile) -> JobResults:
        """A job's key needs the content of its inputs, so it waits for the jobs that make them."""
        by_output = {job.output: job for job in jobs}
        place = {output: index for index, output in enumerate(by_output)}
        order = TopologicalSorter({job.output: by_output.keys() & job.inputs for job in jobs})
        order.prepare()
        waiting = set(by_output)
        with ProcessPool(self._folder, self._workspace.launcher, self._workspace.jobs) as pool:
            while (ready := order.get_ready()) or pool:
                if ready:
                    batch = [by_output[name] for name in sorted(ready, key=place.__getitem__)]
                    done = self._reuse_or_start(batch, pool)
                else:
                    if meanwhile:
                        meanwhile()
                        meanwhile = None
                    done = self._finish_next(pool)
                    progress(len(jobs) - len(waiting) + len(done), len(jobs))
                order.done(*done)
                waiting.difference_update(done)
        # Those that failed or lack an input, and headers whose freshness no compiler checks.
        for job in [*map(by_output.__getitem__, waiting), *self._precompiling]:
            self._discard(job)
        if self._cache:
            self._cache.trim()
            self._results.warnings += filter(None, [self._cache.warning])
        return self._results

    def _reuse_or_start(self, jobs: Sequence[Job], pool: ProcessPool) -> list[str]:
        """Returns the outputs that are there already."""
        reused, stale = [], defaultdict(list)
        for job in jobs:
            if self._is_current(job) or self._restore(job):
                reused.append(job.output)
                continue
            self._discard(job)
            with TemporaryFile(dir=self._folder) as stamp:  # A file system has a clock of its own.
                self._started_ns[job.output] = os.fstat(stamp.fileno()).st_ctime_ns
            stale[job.precompile].append(job)
        for precompile, users in stale.items():
            if precompile:
                self._discard(precompile)  # A killed build may have left it.
            if precompile and len(users) >= _PRECOMPILE_FROM and not self._workspace.launcher:
                self._precompiling[precompile] = users
                pool.submit(precompile)
            else:
                pool.submit(*users)
        return reused

    def _finish_next(self, pool: ProcessPool) -> list[str]:
        """Returns the output, if one is made."""
        run = pool.next_finished()
        if run.job not in self._precompiling:
            return [run.job.output] if self._accept(run) else []
        if run.status or run.printed:  # The jobs will say the same, and be heard.
            self._discard(run.job)
        pool.submit(*self._precompiling[run.job])
        return []

    def _key(self, job: Job) -> bytes:
        inputs = [self._digests.of(os.fsencode(path)) for path in job.inputs]
        command = os.fsencode("\0".join(job.command))
        return fingerprint(self._identity, command, job.expected, inputs)

    def _fingerprint(self, key: bytes, headers: list[bytes], candidates: list[bytes]) -> bytes:
        return fingerprint(key, headers, list(map(self._digests.of, headers)), candidates)

    def _still_holds(self, job: Job, record: OutputRecord) -> bool:
        candidates = self._search.candidates(
            job, self._tools.include_dirs, record.headers, record.probes
        )
        return record.fingerprint == self._fingerprint(self._key(job), record.headers, candidates)

    def _is_current(self, job: Job) -> bool:
        record = self._records.get(job.output)
        return (
            record is not None
            and self._still_holds(job, record)
            and record.output_digest == self._digests.of(os.fsencode(job.output))
        )

    def _restore(self, job: Job) -> bool:
        entry = self._cache and self._cache.find(self._key(job), partial(self._still_holds, job))
        if not entry:
            return False
        replace_file(self._folder / job.output, entry.content, 0o777 if entry.executable else 0o666)
        self._digests.now(os.fsencode(job.output))
        self._records[job.output] = entry.record
        self._results.cached.add(job.output)
        self._results.messages += filter(None, [entry.messages])
        return True

    def _discard(self, job: Job) -> None:
        """An output that is known to be stale never outlives a failure to replace it."""
        self._records.pop(job.output, None)
        for name in (job.output, *job.scratch_files):
            (self._folder / name).unlink(missing_ok=True)

    def _accept(self, run: Run) -> bool:
        from hccl_build.compile.outputs import flaw_of

        job, printed = run.job, run.printed.rstrip()
        output = self._folder / job.output
        flaw = None if run.status else flaw_of(output, job.expected)
        if run.status or flaw:
            self._results.failures.append(FailedJob(job, run.status, printed, flaw))
            return False
        self._results.ran.add(job.output)
        self._results.messages += filter(None, [printed])
        if record := self._describe(job, self._digests.now(os.fsencode(job.output))):
            self._records[job.output] = record
            if self._cache and job.is_cached:
                entry = CacheEntry(record, printed, os.access(output, os.X_OK), output.read_bytes())
                self._cache.store(self._key(job), entry)
        for name in job.scratch_files:
            (self._folder / name).unlink(missing_ok=True)
        return True

    def _describe(self, job: Job, output_digest: bytes) -> OutputRecord | None:
        """None if it is not known what the compiler saw. Then the next build runs the job again."""
        if job.depfile and not (self._folder / job.depfile).is_file():
            return None
        headers = files_read(self._folder / job.depfile) if job.depfile else []
        probes = probed_names(map(self._digests.content, headers))
        if probes is None:
            return None
        search = IncludeSearch(self._folder)  # A new one, to see what came during the job.
        candidates = search.candidates(job, self._tools.include_dirs, headers, probes)
        seen = {*map(os.fsencode, job.inputs), *headers, *candidates}
        if any(self._digests.changed_since(path, self._started_ns[job.output]) for path in seen):
            return None
        whole = self._fingerprint(self._key(job), headers, candidates)
        return OutputRecord(headers, probes, whole, output_digest)
