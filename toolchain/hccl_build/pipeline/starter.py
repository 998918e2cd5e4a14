"""A new project, copied from the starter."""

from pathlib import Path

from hccl_build.diagnostics import Diagnostic, Location, UserError
from hccl_build.project import builtin_root


def start_project(folder: Path) -> list[Path]:
    """Returns the files that it wrote."""
    starter = builtin_root() / "examples" / "starter"
    files = (path for path in starter.rglob("*") if path.is_file())
    originals = sorted(file for file in files if file.suffix != ".pyc")  # pip compiles the check.
    copies = {folder / path.relative_to(starter): path for path in originals}
    if taken := [copy for copy in copies if copy.exists() or copy.is_symlink()]:
        raise UserError(
            Diagnostic(
                code="project-exists",
                location=Location(taken[0]),
                message="this file exists, so nothing was written",
                help="name a new folder",
            )
        )
    for copy, original in copies.items():
        copy.parent.mkdir(parents=True, exist_ok=True)
        with copy.open("xb") as file:
            file.write(original.read_bytes())
    return list(copies)
