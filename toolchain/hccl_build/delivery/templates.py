"""The text files of a package, rendered from `templates/package/`."""

import traceback
from pathlib import Path

import jinja2
from jinja2.sandbox import ImmutableSandboxedEnvironment

from hccl_build.delivery.package import FORMAT
from hccl_build.diagnostics import Diagnostic, Location, UserError
from hccl_build.project import Project


def render(project: Project, name: str, **context: object) -> bytes:
    path = project.files("templates", "package/*.j2")[f"package/{name}.j2"]
    environment = ImmutableSandboxedEnvironment(
        loader=jinja2.FileSystemLoader(path.parent, encoding="utf-8-sig"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["one_line"] = lambda text: " ".join(text.split())
    try:
        return environment.get_template(path.name).render(format=FORMAT, **context).encode()
    except Exception as error:  # A project's template can raise anything.
        raise UserError(
            Diagnostic(
                code="template-error",
                location=Location(path, _line_in(path, error)),
                message=str(error),
                help="mend the template, or remove it to use the built-in one",
            )
        ) from None


def _line_in(template: Path, error: Exception) -> int | None:
    frames = reversed(traceback.extract_tb(error.__traceback__))
    return next((frame.lineno for frame in frames if frame.filename == str(template)), None)
