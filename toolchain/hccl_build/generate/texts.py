"""Writes generated files, and renders them only if something that they come from has changed."""

from collections.abc import Callable, Mapping

import msgspec

from hccl_build.build_folder import BuildFolder
from hccl_build.memo import fingerprint, own_code, remembered
from hccl_build.project import Project

MEMO = ".hccl-build-generated"


class Generated(msgspec.Struct):
    names: dict[str, list[str]] = msgspec.field(default_factory=dict)  # By group.
    # By group or source: the fingerprint of the text together with all that it was made from.
    states: dict[str, bytes] = msgspec.field(default_factory=dict)


def rendering_inputs(project: Project) -> bytes:
    """Any template can import any other. Rendering is quick, and equal files stay untouched."""
    files = [project.files("templates", "**/*"), project.files("kernels", "**/*.toml")]
    return fingerprint(
        own_code(), [{name: path.read_bytes() for name, path in each.items()} for each in files]
    )


def state_of(folder: BuildFolder, inputs: bytes, *names: str) -> bytes:
    paths = (folder.root / name for name in names)
    return fingerprint(inputs, [path.is_file() and path.read_bytes() for path in paths])


def write_group(
    folder: BuildFolder, group: str, inputs: bytes, render: Callable[[], Mapping[str, str]]
) -> list[str]:
    """For files that are rendered together. Returns their names."""
    with remembered(folder.root / MEMO, Generated) as memo:
        if memo.states.get(group) != state_of(folder, inputs, *memo.names.get(group, ())):
            texts = render()
            folder.write(group, texts)
            memo.names[group] = list(texts)
            memo.states[group] = state_of(folder, inputs, *texts)
        return memo.names[group]
