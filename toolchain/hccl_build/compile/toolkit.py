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
    *(
        f"{top}/{api}"
        for top in ("include", "impl")
        for api in ("basic_api", "simt_api", "adv_api", "utils")
    ),
)
_HEADERS_8 = ("basic_api", "basic_api/interface", "basic_api/impl")
_HEADERS_TIKCFW = ("", "interface", "impl", "lib")
# Each layout's name, place, telling file and include folders. A newer toolkit keeps links at the
# older places, so the newest comes first.
_LAYOUTS = (
    ("9.x", f"{_CPU}/asc", "include/basic_api/kernel_common.h", _HEADERS_9),
    ("8.x", f"{_CPU}/ascendc/include", "basic_api/kernel_operator.h", _HEADERS_8),
    *(
        ("tikcfw", f"{top}/tikcpp/tikcfw", "kernel_operator.h", _HEADERS_TIKCFW)
        for top in ("tools", "compiler", _CPU)
    ),
)
_TILING_FOLDERS = ("ascendc/include/highlevel_api", "include", "asc/include", "tikcpp/tikcfw")
_VERSION_FILES = ("share/info/bisheng-compiler/version.info", "compiler/version.info")


@dataclass(frozen=True, slots=True, kw_only=True)
class Toolkit:
    root: Path
    compiler: Path
    layout: str | None  # With None, no headers were found and 9.x is assumed.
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
            help="name the toolkit with --cann-root, or source its set_env.sh. Without CANN, use "
            "--backend cpu, or see the commands with `build --dry-run --cann-root ANY`",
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
    layout, include_dirs = _headers(root)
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


def _headers(root: Path) -> tuple[str | None, tuple[Path, ...]]:
    found = next((each for each in _LAYOUTS if root.joinpath(*each[1:3]).is_file()), None)
    _, place, _, names = found or _LAYOUTS[0]
    tilings = [root / _CPU / name for name in _TILING_FOLDERS]
    holding = (folder for folder in tilings if (folder / "kernel_tiling/kernel_tiling.h").is_file())
    # The last has acl.h and hccl_types.h, which users' sources include.
    folders = [
        *(root / place / n for n in names),
        next(holding, tilings[0]),
        root / _CPU / "include",
    ]
    return found[0] if found else None, tuple(dict.fromkeys(folders))
