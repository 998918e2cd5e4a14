"""Writes the headers that come from the catalog's data, and parses it only if it has changed."""

from pathlib import Path

import msgspec

import hccl_build
from hccl_build.files import write_if_changed
from hccl_build.memo import fingerprint, remembered
from hccl_build.workspace import Workspace

_RENDERING_CODE = ("templates.py", "catalog/enums.py", "tiling/*.py")


class _Written(msgspec.Struct):
    names: list[str] = msgspec.field(default_factory=list)
    state: bytes = b""  # The fingerprint of their text together with all that it was made from.


def header_paths(workspace: Workspace) -> list[Path]:
    """Found without parsing. A manifest asks for a file by its name, so no two share one."""
    names = ["checker/checker_def.h", "checker/transformer.h", "hccl/dtype_common.h"]
    names.append("tiling/hccl/hccl_tiling.h")
    for file in workspace.project.files("kernels", "tiling/*.toml").values():
        module = file.stem
        names += [f"kernel_tiling/{module}_structs.h", f"tiling/{module}/{module}_tilingdata.h"]
    return [workspace.include_dir / name for name in names]


def generate_headers(workspace: Workspace, templates: bytes) -> None:
    """`templates` is a fingerprint of all of them."""
    folder = workspace.include_dir
    package = Path(hccl_build.__file__).parent
    data = workspace.project.files("kernels", "*/*.toml")
    inputs = fingerprint(
        templates,
        {name: path.read_bytes() for name, path in data.items()},
        [
            path.read_bytes()
            for pattern in _RENDERING_CODE
            for path in sorted(package.glob(pattern))
        ],
    )

    def state(names: list[str]) -> bytes:
        paths = (folder / name for name in names)
        return fingerprint(inputs, [path.is_file() and path.read_bytes() for path in paths])

    with remembered(workspace.build_dir / ".headers", _Written) as written:
        if written.state == state(written.names):
            return
        from hccl_build.tiling.headers import render_headers

        headers = dict(render_headers(workspace.project))
        for dead in set(written.names) - headers.keys():
            (folder / dead).unlink(missing_ok=True)
        for name, text in headers.items():
            write_if_changed(folder / name, text)
        written.names = list(headers)
        written.state = state(written.names)
