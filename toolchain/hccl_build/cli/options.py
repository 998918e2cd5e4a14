"""Options that several commands share."""

import shlex
from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any, TypeAlias

import click

from hccl_build.capacity import usable_jobs
from hccl_build.catalog.load import load_catalog
from hccl_build.catalog.model import Catalog
from hccl_build.catalog.select import select_kernels, soc_warnings
from hccl_build.cli.terminal import Terminal
from hccl_build.diagnostics import Diagnostic, Severity, UserError
from hccl_build.files import real_path
from hccl_build.project import FOLDERS, Project, builtin_root
from hccl_build.workspace import (
    DEFAULT_BUILD_DIR,
    DEFAULT_CACHE_MIB,
    Backend,
    Workspace,
    default_cache_dir,
)

Callback: TypeAlias = Callable[..., None]

# Of `workspace_options`, those that only matter to a command that compiles.
COMPILER_OPTIONS = (
    "backend",
    "cann_root",
    "jobs",
    "launcher",
    "cache_dir",
    "cache_size",
    "no_cache",
)

existing_folder = click.Path(exists=True, file_okay=False, path_type=Path)
existing_file = click.Path(exists=True, dir_okay=False, path_type=Path)
output_file = click.Path(dir_okay=False, writable=True, path_type=Path)
output_folder = click.Path(file_okay=False, path_type=Path)


def _checked_project(_: click.Context, __: click.Parameter, folder: Path | None) -> Path | None:
    if folder and not any((folder / name).is_dir() for name in FOLDERS):
        raise click.BadParameter(
            f"{click.format_filename(folder)} has none of the folders {', '.join(FOLDERS)}; "
            "give the folder that contains them, or make a project with `hccl-build init`"
        )
    return folder


def _waivable_codes(_: click.Context, __: click.Parameter, texts: Sequence[str]) -> frozenset[str]:
    if not texts:
        return frozenset()
    from hccl_build.manifest.values import BadValueError
    from hccl_build.manifest.waivers import waivable_code

    codes = frozenset(code.strip().lower() for text in texts for code in text.split(","))
    try:
        return frozenset(map(waivable_code, codes))
    except BadValueError as error:
        raise click.BadParameter(f"{error}; {error.help}") from None


ignore_option = click.option(
    "--ignore",
    "ignored_codes",
    multiple=True,
    callback=_waivable_codes,
    metavar="CODE",
    help="Ignore manifest errors and warnings with this code. May be repeated.",
)
project_option = click.option(
    "--project",
    type=existing_folder,
    callback=_checked_project,
    help="Your project. Files in its kernels/, templates/, packaging/ and checks/ are added to "
    "the built-in ones, or replace those of the same name.",
)
verify_option = click.option(
    "--no-verify",
    "verify",
    flag_value=False,
    default=True,
    help="Package the kernels without running them, and mark the package as not verified.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON and nothing else.")


def workspace_options(callback: Callback) -> Callback:
    """Adds the options that make a `Workspace`, which the command gets as `workspace`."""

    @project_option
    @click.option(
        "--build-dir",
        type=output_folder,
        default=DEFAULT_BUILD_DIR,
        show_default=True,
        help="The folder for all outputs.",
    )
    @click.option(
        "--backend",
        type=click.Choice([backend.value for backend in Backend], case_sensitive=False),
        default=Backend.CPU.value,
        show_default=True,
        help="Compile for the CPU model, or for the device with CANN.",
    )
    @click.option(
        "--cann-root",
        type=output_folder,
        help="The CANN toolkit.  [default: ASCEND_HOME_PATH, or the usual places]",
    )
    @click.option(
        "-j",
        "--jobs",
        type=click.IntRange(min=1),
        metavar="N",
        help="How many jobs run at once.  [default: what the CPUs and memory allow]",
    )
    @click.option(
        "--launcher",
        default="",
        callback=_launcher,
        metavar="CMD",
        help="Start each compile through this command, such as distcc.",
    )
    @click.option(
        "--cache-dir",
        type=output_folder,
        help="The object cache.  [default: HCCL_BUILD_CACHE_DIR, or ~/.cache/hccl-build]",
    )
    @click.option(
        "--cache-size",
        type=click.IntRange(min=0),
        default=DEFAULT_CACHE_MIB,
        envvar="HCCL_BUILD_CACHE_SIZE",
        metavar="MIB",
        help=f"The cache's size limit.  [default: HCCL_BUILD_CACHE_SIZE, or {DEFAULT_CACHE_MIB}]",
    )
    @click.option("--no-cache", is_flag=True, help="Neither read nor write the cache.")
    @wraps(callback)
    def with_workspace(**given: Any) -> None:
        cache_dir = given.pop("cache_dir") or default_cache_dir()
        workspace = Workspace(
            project=Project(given.pop("project")),
            build_dir=given.pop("build_dir"),
            backend=Backend(given.pop("backend")),
            cann_root=given.pop("cann_root"),
            jobs=given.pop("jobs") or usable_jobs(),
            launcher=given.pop("launcher"),
            cache_dir=None if given.pop("no_cache") else cache_dir,
            cache_mib=given.pop("cache_size"),
            ignored_codes=given.pop("ignored_codes", frozenset()),
            reporter=Terminal(),
        )
        _check_outputs_are_not_inputs(workspace)
        _warn_of_unused_project(workspace)
        with workspace:
            callback(workspace=workspace, **given)

    return with_workspace


def kernel_options(callback: Callback) -> Callback:
    """Adds PATTERN and the shared options. The command gets `workspace` and `kernels`."""

    @click.argument(
        "patterns",
        metavar="[PATTERN]...",
        nargs=-1,
        shell_complete=_completer(lambda catalog: (kernel.name for kernel in catalog.kernels)),
    )
    @click.option(
        "--soc",
        metavar="NAME",
        help="Only the objects that this chip loads.",
        shell_complete=_completer(lambda catalog: (soc.name for soc in catalog.socs)),
    )
    @click.option(
        "--block",
        metavar="NAME",
        help="Use the objects of this manifest block.  [default: the catalog's block]",
        shell_complete=_completer(lambda catalog: sorted({k.block for k in catalog.kernels})),
    )
    @workspace_options
    @wraps(callback)
    def with_kernels(
        workspace: Workspace,
        patterns: tuple[str, ...],
        soc: str | None,
        block: str | None,
        **others: Any,
    ) -> None:
        for warning in soc_warnings(workspace.catalog, soc) if soc else ():
            click.echo(warning, err=True)
        kernels = select_kernels(workspace.catalog, patterns, soc, block)
        callback(workspace=workspace, kernels=kernels, **others)

    return with_kernels


def hiding(*names: str) -> Callable[[click.Command], click.Command]:
    """Keeps shared options that have no effect on a command out of its help.

    They are still accepted, so that a script can give the same options to every command.
    """

    def hide(command: click.Command) -> click.Command:
        for option in command.params:
            if isinstance(option, click.Option) and option.name in names:
                option.hidden = True
        return command

    return hide


def _completer(
    names: Callable[[Catalog], Iterable[str]],
) -> Callable[[click.Context, click.Parameter, str], list[str]]:
    def complete(context: click.Context, _: click.Parameter, begun: str) -> list[str]:
        try:
            catalog = load_catalog(Project(context.params.get("project")))
        except (UserError, OSError):
            return []
        return [name for name in names(catalog) if name.startswith(begun)]

    return complete


def _check_outputs_are_not_inputs(workspace: Workspace) -> None:
    inputs = workspace.project.input_folders
    for output in filter(None, (workspace.build_dir, workspace.cache_dir)):
        if folder := next(filter(real_path(output).is_relative_to, inputs), None):
            raise click.UsageError(
                f"{click.format_filename(output)} is inside {click.format_filename(folder)}, where "
                "all files are inputs; run from another folder, or set --build-dir or --cache-dir"
            )


def _warn_of_unused_project(workspace: Workspace) -> None:
    """Many tools take their project from the current folder, so --project is easy to forget."""
    if workspace.project.overlay or click.get_current_context().info_name in ("doctor", "install"):
        return
    if any(Path("kernels").glob("*.toml")) and not Path.cwd().samefile(builtin_root()):
        workspace.reporter.warn(
            Diagnostic(
                code="unused-project",
                severity=Severity.WARNING,
                message="the current folder looks like a project, but this command does not use it",
                help="to use it, add `--project .`",
            )
        )


def _launcher(_: click.Context, __: click.Parameter, text: str) -> tuple[str, ...]:
    if not text.strip():
        return ()
    from shutil import which

    try:
        name, *arguments = shlex.split(text)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None
    if not (program := which(name)):
        raise click.BadParameter(f'"{name}" is not a program; install it, or give its path')
    return (str(Path(program).absolute()), *arguments)  # Compiles run in another folder.
