"""Writes the headers that come from the catalog's data."""

from pathlib import Path

from hccl_build.build_folder import BuildFolder
from hccl_build.generate.texts import write_group
from hccl_build.generate.vocabulary import render_vocabulary
from hccl_build.workspace import Workspace

GROUP = "headers"


def header_paths(workspace: Workspace) -> list[Path]:
    """Those that can ship. A manifest asks for a file by its name, so no two share one."""
    names = ["checker/checker_def.h", "checker/transformer.h", "hccl/dtype_common.h"]
    names.append("tiling/hccl/hccl_tiling.h")
    for file in workspace.project.files("kernels", "tiling/*.toml").values():
        module = file.stem
        names += [f"kernel_tiling/{module}_structs.h", f"tiling/{module}/{module}_tilingdata.h"]
    return [workspace.include_dir / name for name in names]


def generate_headers(workspace: Workspace, folder: BuildFolder, inputs: bytes) -> list[str]:
    def render() -> dict[str, str]:
        from hccl_build.tiling.headers import render_headers

        include = workspace.include_dir.name
        headers = (*render_headers(workspace.project), *render_vocabulary())
        return {f"{include}/{name}": text for name, text in headers}

    return write_group(folder, GROUP, inputs, render)
