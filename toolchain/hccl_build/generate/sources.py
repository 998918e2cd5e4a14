"""Renders kernels' templates, and says which line is wrong when one fails."""

import traceback
from collections.abc import Callable, Iterable
from pathlib import Path

import jinja2
from jinja2.sandbox import ImmutableSandboxedEnvironment

from hccl_build.catalog.model import Kernel
from hccl_build.diagnostics import Diagnostic, Location, UserError, did_you_mean
from hccl_build.files import write_if_changed
from hccl_build.project import Project


def generate_sources(project: Project, kernels: Iterable[Kernel], folder: Path) -> None:
    templates = _Templates(project)
    faults: dict[Location | None, Diagnostic] = {}  # Many kernels share a template's mistake.
    for kernel in kernels:
        try:
            source = templates.render(kernel)
        # A template is a program, and can raise whatever Python can.
        except Exception as error:
            fault = templates.explain(error, kernel)
            faults.setdefault(fault.location, fault)
        else:
            write_if_changed(folder / kernel.source_name, source)
    if faults:
        raise UserError(*faults.values())


class _Templates:
    def __init__(self, project: Project) -> None:
        self._folders = project.search_path("templates")
        self._environment = ImmutableSandboxedEnvironment(
            loader=_Loader(self._folders, encoding="utf-8-sig"),
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )
        self._environment.filters["pascal"] = _pascal

    def render(self, kernel: Kernel) -> str:
        return self._environment.get_template(kernel.template).render(kernel=kernel)

    def explain(self, error: Exception, kernel: Kernel) -> Diagnostic:
        if isinstance(error, UserError):
            return error.diagnostics[0]
        location = self._innermost_line(error) or kernel.origin
        if isinstance(error, jinja2.TemplateNotFound):
            known = self._environment.list_templates()
            return Diagnostic(
                code="template-missing",
                location=location,
                message=f'family.{kernel.family} needs the template "{error.name}"',
                help=did_you_mean(str(error.name), known, otherwise="add it to templates/"),
            )
        return Diagnostic(
            code="template-error",
            location=location,
            message=f"{error} (while generating {kernel.source_name})",
            help="mend that line; docs/catalog.md lists what a template can use",
        )

    def _innermost_line(self, error: Exception) -> Location | None:
        """Jinja puts the template's own file and line into the traceback."""
        for frame in reversed(traceback.extract_tb(error.__traceback__)):
            if any(Path(frame.filename).is_relative_to(folder) for folder in self._folders):
                return Location(Path(frame.filename), frame.lineno)
        return None


class _Loader(jinja2.FileSystemLoader):
    """Names the file that cannot be decoded, which Python's error does not."""

    def get_source(self, environment: jinja2.Environment, template: str) -> tuple[str, str, Callable[[], bool]]:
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
