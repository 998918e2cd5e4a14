"""Gathers the tasks of a run from the built-in plans, a case file or a project's checks."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from hccl_build.catalog.model import Kernel
from hccl_build.compile.cpu import RUNTIME
from hccl_build.diagnostics import UsageError
from hccl_build.verify.cases import Scenario
from hccl_build.verify.checks.scenarios import ScenarioTrial
from hccl_build.verify.plans.builtin import builtin_tasks
from hccl_build.verify.plans.case_file import tasks_from_file
from hccl_build.verify.plans.far import far_scenarios
from hccl_build.verify.plans.host_constraints import HostRules
from hccl_build.verify.plans.planner import subjects
from hccl_build.verify.project_checks import project_tasks
from hccl_build.verify.trials import Task, Trial
from hccl_build.workspace import Workspace

_REPLAY = re.compile(r"([0-9a-f]{8})(?::([1-9]\d{0,8})(?:-([1-9]\d{0,8}))?)?")


def gather_tasks(
    workspace: Workspace, kernels: Sequence[Kernel], seed: int, *, full: bool, cases: Path | None
) -> list[Task]:
    """The model must be built, since the plans ask its hosts which launches they make."""
    rules = HostRules(workspace.backend_dir / RUNTIME)
    if cases:
        own, plans = [], tasks_from_file(rules, cases, workspace, kernels, seed)
    else:
        own = project_tasks(workspace.project, workspace.catalog, kernels, seed)
        plans = builtin_tasks(rules, kernels, seed, full=full)
        plans += far_scenarios(rules, subjects(kernels), seed) if full else ()

    names = tuple(sorted(kernel.name for kernel in kernels))
    block = [
        kernel.name for kernel in workspace.catalog.kernels if kernel.block == kernels[0].block
    ]
    chosen = () if list(names) == block else names

    def task(plan: Sequence[Scenario]) -> Task:
        is_mixed = len({case.kernel.name for scenario in plan for case in scenario.cases}) > 1
        trials = map(ScenarioTrial.of, plan)
        return [replace(trial, planned_for=chosen if is_mixed else None) for trial in trials]

    return [*own, *map(task, plans)]


def replay_name(trial: Trial) -> str:
    """Its id and, if it has several cases, those to run, counted from 1."""
    first, last = trial.steps[0] + 1, trial.steps[-1] + 1
    if trial.steps == range(len(trial.cases)):
        return trial.id
    return f"{trial.id}:{first}" if first == last else f"{trial.id}:{first}-{last}"


def find_replay(tasks: Sequence[Task], name: str) -> Trial:
    if parts := _REPLAY.fullmatch(name.strip().lower()):
        for trial in (trial for task in tasks for trial in task if trial.id == parts[1]):
            first, last = int(parts[2] or 1), int(parts[3] or parts[2] or len(trial.cases))
            if first <= last <= len(trial.cases):
                return replace(trial, steps=range(first - 1, last))
    raise UsageError(
        f'--replay: this run has no case "{name}". Copy the whole `replay:` line of a report: '
        "the objects, the seed, --full and --cases all decide which cases there are"
    )
