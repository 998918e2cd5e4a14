"""The command line: the only code that parses options, prints or exits."""

import atexit
import gc
import os
import signal
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from hccl_build.diagnostics import Diagnostic, Location, UsageError, UserError
from hccl_build.project import builtin_root

# Each command, and the module in which `<command>_command` defines it.
COMMANDS = {
    "all": "all",
    "list": "project",
    "generate": "build",
    "build": "build",
    "cc": "build",
    "verify": "verify",
    "profile": "profile",
    "validate": "manifests",
    "filelist": "manifests",
    "diff": "manifests",
    "package": "package",
    "install": "package",
    "tiling": "tiling",
    "init": "project",
    "doctor": "project",
}


class Commands(click.Group):
    """Loads a command's module only when it runs, and turns users' faults into messages."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = import_module(f"{__name__}.{COMMANDS[cmd_name]}")
        command: click.Command = getattr(module, f"{cmd_name}_command")
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Wraps each command's first sentence, which Click would cut short."""
        commands = filter(None, (self.get_command(ctx, name) for name in COMMANDS))
        with formatter.section("Commands"):
            formatter.write_dl([(str(c.name), c.get_short_help_str(sys.maxsize)) for c in commands])

    def invoke(self, ctx: click.Context) -> Any:
        # Little of what a command makes is garbage, and looking for it takes a tenth of its time.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)  # Or Python would look through it all once more.
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # To clean up.
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Click ends quietly when the reader, such as `head`, has gone.
        except OSError as error:
            click.echo(_describe(error), err=True)
        except UsageError as error:
            raise click.UsageError(str(error)) from None
        except UserError as error:
            click.echo(error, err=True)
        raise click.exceptions.Exit(1)


def _describe(error: OSError) -> Diagnostic:
    return Diagnostic(
        code="file-access",
        location=Location(Path(error.filename)) if isinstance(error.filename, str) else None,
        message=error.strerror or str(error),
        help="check the path, its permissions and the free space",
    )


def _print_cmake_dir(context: click.Context, _: click.Parameter, given: bool) -> None:
    if given:
        click.echo(os.fsencode(builtin_root() / "toolchain/cmake"))
        context.exit()


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="hccl-build")
@click.option(
    "--cmake-dir",
    is_flag=True,
    expose_value=False,
    callback=_print_cmake_dir,
    help="Show the folder of the CMake module and exit.",
)
def main() -> None:
    """Generate, compile, verify and package the device kernels of HCCL.

    Options go after the command. The exit status is 0 for success, 1 for a failure or findings,
    and 2 for wrong usage.
    """
