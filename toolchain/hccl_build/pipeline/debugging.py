"""What a process needs before it can run objects that were built with the sanitizers."""

import os
from pathlib import Path

from hccl_build.compile.compiler import sanitizer_runtimes
from hccl_build.compile.cpu import RUNTIME
from hccl_build.pipeline.build import build
from hccl_build.workspace import Workspace

_USERS_PRELOAD = "HCCL_BUILD_SAVED_PRELOAD"
_OPTIONS = {
    # Python never frees everything, and the model's library must come first to see the reports.
    "ASAN_OPTIONS": "detect_leaks=0:verify_asan_link_order=0:halt_on_error=0:print_legend=0",
    "UBSAN_OPTIONS": "print_summary=1:report_error_type=1",
}


def environment_to_restart_in(workspace: Workspace) -> dict[str, str] | None:
    """None in the process that has restarted. Sanitizers load only at a program's start."""
    if _USERS_PRELOAD in os.environ:
        os.environ["LD_PRELOAD"] = os.environ.pop(_USERS_PRELOAD)  # The compilers need none.
        return None
    with workspace:  # The new program takes the folder's lock again.
        build(workspace, [], with_runtime=True)
    own = os.environ.get("LD_PRELOAD", "")
    libraries = [_plain_name(workspace.backend_dir / RUNTIME), *map(str, sanitizer_runtimes()), own]
    options = {name: f"{ours}:{os.environ.get(name, '')}" for name, ours in _OPTIONS.items()}
    return {**os.environ, **options, _USERS_PRELOAD: own, "LD_PRELOAD": " ".join(libraries)}


def _plain_name(file: Path) -> str:
    """LD_PRELOAD cannot hold a path with a space or a colon."""
    descriptor = os.open(file, os.O_RDONLY)
    os.set_inheritable(descriptor, True)
    return f"/proc/{os.getpid()}/fd/{descriptor}"
