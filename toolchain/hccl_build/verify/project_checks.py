"""The checks in a project's `checks/*.py`."""

import linecache
import random
import sys
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import product
from pathlib import Path
from reprlib import repr as short_repr
from types import ModuleType

import numpy as np

from hccl_build.catalog.model import Catalog, Dtype, Entry, Kernel
from hccl_build.catalog.select import matches
from hccl_build.diagnostics import Diagnostic, Location, UserError, did_you_mean
from hccl_build.project import Project
from hccl_build.sim import ArgumentError, Finding, KernelFault
from hccl_build.sim.checks import Check, collected_checks
from hccl_build.verify.objects import Objects
from hccl_build.verify.trials import Task, Trial

FOLDER = "checks"


@dataclass(frozen=True, slots=True)
class CheckCase:
    kernel: Kernel
    entry: Entry
    dtype: Dtype | None


@dataclass(frozen=True, slots=True, kw_only=True)
class CheckTrial(Trial):
    """One call of a check's function."""

    check: Check
    file: Path
    keywords: Mapping[str, object]

    def describe(self, step: int) -> str:
        keywords = ", ".join(f"{name}={short_repr(value)}" for name, value in self.keywords.items())
        dtype = self.cases[0].dtype
        return (
            f"{self.check.name}({keywords}), {f'{dtype.name} ' if dtype else ''}on {self.soc.name}"
        )

    def run(self, objects: Objects) -> None:
        (case,) = self.cases
        entry = replace(
            objects.entry_point(case.kernel, case.entry),
            soc=self.soc.name,
            dtype_name=case.dtype.name if case.dtype else None,
        )
        # So that a check that draws from the global generators can be replayed too.
        random.seed(self.seed)
        np.random.seed(self.seed % (1 << 32))
        try:
            result = self.check.function(entry, **self.keywords)
        except (KernelFault, KeyboardInterrupt):
            raise
        except BaseException as error:
            raise KernelFault(_finding_for(error, self.file)) from None
        if result is not None:  # Or `return np.allclose(...)` would pass whatever it says.
            message = f"{self.check.name} returned {short_repr(result)}; a check must use `assert`"
            place = Location(self.file, self.check.line)
            raise KernelFault(Finding(kind="check-error", message=message, location=place))


def project_tasks(
    project: Project, catalog: Catalog, kernels: Sequence[Kernel], seed: int
) -> list[Task]:
    """A task for each check and each entry that it matches. This runs the project's files."""
    files = project.files(FOLDER, "*.[pP][yY]").values()
    checks = [(file, check) for file in files for check in _checks_in(file, catalog)]
    return [
        list(_trials(file, check, kernel, entry, f"{seed} {number}"))
        for number, (file, check) in enumerate(checks)
        for kernel in kernels
        if matches(kernel, check.pattern)
        for entry in kernel.entries
    ]


def _trials(file: Path, check: Check, kernel: Kernel, entry: Entry, key: str) -> Iterator[Trial]:
    combinations = product(
        entry.distinct_socs, entry.dtypes or [None], product(*check.axes.values())
    )
    for number, (soc, dtype, values) in enumerate(combinations):
        digest = sha256(f"{key} {kernel.name} {entry.symbol} {number}".encode()).hexdigest()
        yield CheckTrial(
            id=digest[:8],
            soc=soc,
            cases=[CheckCase(kernel, entry, dtype)],
            steps=range(1),
            seed=int(digest[:16], 16),
            check=check,
            file=file,
            keywords=dict(zip(check.axes, values, strict=True)),
        )


def _checks_in(file: Path, catalog: Catalog) -> list[Check]:
    module = ModuleType(f"{FOLDER}.{file.stem}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))  # Checks may import their neighbours.
    sys.dont_write_bytecode = True  # Python judges such files by date, and they litter the project.
    try:
        with collected_checks() as checks, redirect_stdout(sys.stderr):
            # `assert` must work under `python -O` too.
            exec(compile(file.read_bytes(), file, "exec", optimize=0), vars(module))
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        raise UserError(
            Diagnostic(
                code="bad-check",
                message=_explain(error),
                help="fix the file; it is run as a Python module",
                location=_place_of(error, file),
            )
        ) from None
    for check in checks:
        _require_match(check, file, catalog)
    return checks


def _require_match(check: Check, file: Path, catalog: Catalog) -> None:
    if not any(matches(kernel, check.pattern) for kernel in catalog.kernels):
        names = [kernel.name for kernel in catalog.kernels]
        raise UserError(
            Diagnostic(
                code="unknown-kernel",
                message=f'no object matches "{check.pattern}", so {check.name} would never run',
                help=did_you_mean(check.pattern, names, otherwise="`hccl-build list` shows them"),
                location=Location(file, check.line),
            )
        )


def _finding_for(error: BaseException, file: Path) -> Finding:
    place = _place_of(error, file)
    if isinstance(error, AssertionError):
        statement = linecache.getline(str(place.file), place.line or 0)
        lines = filter(str.strip, (str(error) or statement).strip().splitlines())
        return Finding(kind="wrong-result", message="\n    ".join(lines), location=place)
    if isinstance(error, ArgumentError):
        return Finding(kind="bad-arguments", message=str(error), location=place)
    return Finding(kind="check-error", message=_explain(error), location=place)


def _explain(error: BaseException) -> str:
    return f"{type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}"


def _place_of(error: BaseException, file: Path) -> Location:
    """The innermost line that is in the folder of checks."""
    frames = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and error.filename:
        frames.append((error.filename, error.lineno))
    places = (Location(Path(name), line) for name, line in reversed(frames))
    return next((p for p in places if p.file.is_relative_to(file.parent)), Location(file))
