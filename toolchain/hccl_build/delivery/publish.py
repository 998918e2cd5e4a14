"""Writes a package in several formats. No former output is replaced until all are written."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from hccl_build.delivery.formats import Format, output_path
from hccl_build.delivery.members import Member, list_members
from hccl_build.delivery.package import Package
from hccl_build.delivery.run_file import write_run_file
from hccl_build.delivery.tree import read_tree_info, write_tree
from hccl_build.progress import Progress, silent
from hccl_build.project import Project


def publish(
    package: Package,
    project: Project,
    output: Path,
    formats: Collection[Format],
    progress: Progress = silent,
) -> list[Path]:
    members = list_members(package, project)
    paths = {kind: output_path(output, kind, package.file_stem) for kind in formats}

    def reported(formats_done: int) -> Iterator[Member]:
        for done, member in enumerate(members, start=formats_done * len(members) + 1):
            yield member
            progress(done, len(paths) * len(members))

    with ExitStack() as drafts:
        for index, (kind, path) in enumerate(paths.items()):
            match kind:
                case Format.TREE:
                    read_tree_info(path)  # Refuses a folder that is not ours.
                    write_tree(reported(index), drafts.enter_context(_draft_of(path)))
                case Format.RUN:
                    draft = drafts.enter_context(_draft_of(path))
                    write_run_file(reported(index), draft, package, project)
    return list(paths.values())


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` if nothing fails."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent, prefix=".draft-") as scratch:
        draft, former = Path(scratch, "draft"), Path(scratch, "former")
        yield draft
        try:
            if draft.is_dir() and path.exists():
                path.rename(former)
            draft.replace(path)
        finally:
            if former.exists() and not path.exists():
                former.rename(path)
