"""All that can be said of a plan without the catalog."""

from collections.abc import Iterable

from hccl_build.diagnostics import Diagnostic
from hccl_build.manifest.conflicts import Claim, find_conflicts, presumed_claims
from hccl_build.manifest.directory_lints import lint_directories
from hccl_build.manifest.file_lints import lint_files
from hccl_build.manifest.matrix import find_holes
from hccl_build.manifest.plan import Plan
from hccl_build.manifest.rules import unwaived


def check_plan(plan: Plan, file_claims: Iterable[Claim] | None = None) -> list[Diagnostic]:
    """`file_claims` say what the <file> entries turned out to be, if inputs were looked at."""
    if file_claims is None:
        file_claims = presumed_claims(plan, plan.files)
    return unwaived(
        [
            *plan.diagnostics,
            *find_conflicts(plan, file_claims),
            *lint_directories(plan),
            *lint_files(plan),
            *find_holes(plan),
        ]
    )
