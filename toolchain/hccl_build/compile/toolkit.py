"""Finds a CANN toolkit, and the compiler, linker and Ascend C headers in it."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from hccl_build.diagnostics import Diagnostic, UserError

_CPU = f"{os.uname().machine}-linux"
_PROGRAM_FOLDERS = tuple(f"{top}/ccec_compiler/bin" for top in ("tools", "compiler", _CPU))
_COMPILERS = ("ccec", "bisheng")
_LINKER = "ld.lld"
_INSTALL_BASES = ("/usr/local/Ascend", "~/Ascend")
_INSTALL_NAMES = ("ascend-toolkit/latest", "latest", "cann")

_HEADERS_9 = (
    "",
    "include",
    "include/basic_api",
    "include/simt_api",
    "impl/basic_api",
    "impl/simt_api",
)
_HEADERS_8 = ("basic_api", "basic_api/interface", "basic_api/impl")
_TILING_FOLDERS = ("ascendc/include/highlevel_api", "include", "asc/include", "tikcpp/tikcfw")
_VERSION_FILES = ("share/info/bisheng-compiler/version.info", "compiler/version.info")


@dataclass(frozen=True, slots=True, kw_only=True)
class Toolkit:
    root: Path
    compiler: Path
    layout: str | None  # "9.x" or "8.x". With None, no headers were found and 9.x is assumed.
    include_dirs: tuple[Path, ...]

    @property
    def linker(self) -> Path:
        return self.compiler.with_name(_LINKER)

    @property
    def version(self) -> str:
        for file in filter(Path.is_file, (self.root / name for name in _VERSION_FILES)):
            if found := re.search(
                r"^Version=(\S+)", file.read_text(errors="replace"), re.MULTILINE
            ):
                return f"{self.compiler.name} of CANN {found[1]}"
        return f"{self.compiler.name} of CANN, version unknown"


def find_toolkit(given: Path | None, *, may_be_absent: bool = False) -> Toolkit:
    """A root that was given is the only one tried."""
    candidates = [("--cann-root", given.absolute())] if given else list(_usual_roots())
    for _, root in candidates:
        for compiler in _compilers(root):
            if compiler.is_file() and os.access(compiler, os.X_OK):
                return _toolkit(root, compiler, needs_linker=not may_be_absent)
    if given and may_be_absent:
        root = given.absolute()
        return _toolkit(root, next(_compilers(root)), needs_linker=False)
    places = "".join(f"\n    {root}{f' ({why})' if why else ''}" for why, root in candidates)
    raise UserError(
        Diagnostic(
            code="no-toolkit",
            message=f"found no CANN toolkit: no {' or '.join(_COMPILERS)} is in "
            f"{', '.join(_PROGRAM_FOLDERS)} under{places}",
            help="name the toolkit with --cann-root, or source its set_env.sh; "
            "--backend cpu needs none, and with --dry-run any --cann-root will do",
        )
    )


def _usual_roots() -> Iterator[tuple[str, Path]]:
    for variable in ("ASCEND_HOME_PATH", "ASCEND_OPP_PATH", "ASCEND_TOOLKIT_HOME"):
        if value := os.environ.get(variable):
            path = Path(value).absolute()
            yield variable, path.parent if variable == "ASCEND_OPP_PATH" else path
    for base in map(os.path.expanduser, _INSTALL_BASES):
        yield from (("", Path(base, name)) for name in _INSTALL_NAMES)


def _compilers(root: Path) -> Iterator[Path]:
    return (root / folder / name for folder in _PROGRAM_FOLDERS for name in _COMPILERS)


def _toolkit(root: Path, compiler: Path, *, needs_linker: bool) -> Toolkit:
    layout, include_dirs = _headers(root / _CPU)
    toolkit = Toolkit(root=root, compiler=compiler, layout=layout, include_dirs=include_dirs)
    if needs_linker and not os.access(toolkit.linker, os.X_OK):
        raise UserError(
            Diagnostic(
                code="no-toolkit",
                message=f"{compiler} has no {_LINKER} beside it",
                help="install the whole CANN toolkit, or name another with --cann-root",
            )
        )
    return toolkit


def _headers(top: Path) -> tuple[str | None, tuple[Path, ...]]:
    """A 9.x toolkit keeps links at the 8.x places, so it is looked for first."""
    new, old = top / "asc", top / "ascendc/include"
    layout, folders = None, [new / name for name in _HEADERS_9]
    if (new / "include/basic_api/kernel_common.h").is_file():
        layout = "9.x"
    elif (old / "basic_api/kernel_operator.h").is_file():
        layout, folders = "8.x", [old / name for name in _HEADERS_8]
    tilings = [top / name for name in _TILING_FOLDERS]
    holding = (folder for folder in tilings if (folder / "kernel_tiling/kernel_tiling.h").is_file())
    return layout, tuple(dict.fromkeys([*folders, next(holding, tilings[0])]))
