"""Renders a project's Jinja templates, and says which line is wrong when one fails."""

import traceback
from collections.abc import Callable
from pathlib import Path

import jinja2

from hccl_build.diagnostics import Diagnostic, Location, UserError, did_you_mean
from hccl_build.project import Project
from hccl_build.sandbox import LimitError, Sandbox


class Templates:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._folders = project.search_path("templates")
        self._environment = Sandbox(
            loader=_Loader(self._folders, encoding="utf-8-sig"),
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )
        self._environment.filters.update(pascal=_pascal, one_line=_one_line)

    def render(self, name: str, named_at: Location | None = None, /, **context: object) -> str:
        self._environment.steps = 0
        try:
            return self._environment.get_template(name).render(context)
        except UserError:
            raise
        except jinja2.TemplateNotFound as error:
            known = self._project.files("templates", "**/*")
            fault = Diagnostic(
                code="template-missing",
                location=self._innermost_line(error) or named_at,
                message=f'there is no template "{error.name}"',
                help=did_you_mean(str(error.name), known, otherwise="add it to templates/"),
            )
        except LimitError as error:
            fault = Diagnostic(
                code="too-large",
                location=self._innermost_line(error) or named_at,
                message=f"the template {name} does too much: {error}",
                help="look for a loop or a macro that runs away",
            )
        except Exception as error:  # A template is a program, and can raise whatever Python can.
            fault = Diagnostic(
                code="template-error",
                location=self._innermost_line(error) or named_at,
                message=str(error) or type(error).__name__,
                help="fix the template",
            )
        raise UserError(fault)

    def _innermost_line(self, error: Exception) -> Location | None:
        """Jinja puts the template's own file and line into the traceback."""
        for frame in reversed(traceback.extract_tb(error.__traceback__)):
            if any(Path(frame.filename).is_relative_to(folder) for folder in self._folders):
                return Location(Path(frame.filename), frame.lineno)
        return None


class _Loader(jinja2.FileSystemLoader):
    """Finds only what `Project.files` does, and names a file that cannot be decoded."""

    def get_source(
        self, environment: jinja2.Environment, template: str
    ) -> tuple[str, str, Callable[[], bool]]:
        if any(part.startswith(".") for part in Path(template).parts):
            raise jinja2.TemplateNotFound(template)
        try:
            return super().get_source(environment, template)
        except UnicodeDecodeError as error:
            candidates = (Path(folder, template) for folder in self.searchpath)
            raise UserError(
                Diagnostic(
                    code="template-error",
                    location=Location(next(filter(Path.is_file, candidates))),
                    message=f"not UTF-8 at byte {error.start}",
                    help="save it as UTF-8",
                )
            ) from error


def _pascal(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_"))


def _one_line(text: str) -> str:
    return " ".join(text.split())
