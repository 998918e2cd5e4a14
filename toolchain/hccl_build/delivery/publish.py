"""Writes a package in several formats. No former output is replaced until all are written."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from hccl_build.delivery.formats import Format, dist_path, tree_path
from hccl_build.delivery.listing import list_rows
from hccl_build.delivery.package import Package
from hccl_build.delivery.writers import deb, oci, rpm
from hccl_build.delivery.writers.archive import Archiver
from hccl_build.delivery.writers.components import native_version, split
from hccl_build.delivery.writers.members import Member, list_members
from hccl_build.delivery.writers.run_file import write_run_file
from hccl_build.delivery.writers.system_tree import system_members
from hccl_build.delivery.writers.tarball import write_tarball
from hccl_build.delivery.writers.tree import read_tree_info, write_tree
from hccl_build.manifest.plan import InstallType
from hccl_build.progress import Progress, silent
from hccl_build.project import Project


class _Output(NamedTuple):
    path: Path
    members: Sequence[Member]
    write: Callable[[Iterable[Member], Path], None]


def check_formats(formats: Collection[Format], version: str) -> None:
    """Raises now what would otherwise show only after the build."""
    if Format.DEB in formats or Format.RPM in formats:
        native_version(version)
    if Format.RPM in formats:
        rpm.find_rpmbuild()


def publish(
    package: Package,
    project: Project,
    folder: Path,
    formats: Collection[Format],
    archiver: Archiver,
    progress: Progress = silent,
) -> list[Path]:
    outputs = list(_outputs(package, project, folder, formats, archiver))
    done, total = count(1), sum(len(output.members) for output in outputs)

    def reported(members: Iterable[Member]) -> Iterator[Member]:
        for member in members:
            yield member
            progress(next(done), total)

    with ExitStack() as drafts:
        for path, members, write in outputs:
            write(reported(members), drafts.enter_context(_draft_of(path)))
    return [output.path for output in outputs]


def _outputs(
    package: Package,
    project: Project,
    folder: Path,
    formats: Collection[Format],
    archiver: Archiver,
) -> Iterator[_Output]:
    rows = list_rows(package, project)
    delivery = list_members(rows, package, project)
    dist, stem = dist_path(folder), package.file_stem

    def bound(writer: Callable[..., None], **more: object) -> Callable[..., None]:
        return partial(writer, package=package, project=project, archiver=archiver, **more)

    if Format.TREE in formats:
        read_tree_info(tree_path(folder))  # Refuses a folder that is not ours.
        yield _Output(tree_path(folder), delivery, write_tree)
    if Format.RUN in formats:
        yield _Output(dist / f"{stem}.run", delivery, bound(write_run_file))
    if Format.TAR in formats:
        write = partial(write_tarball, top=stem, archiver=archiver)
        yield _Output(dist / f"{stem}.tar.gz", delivery, write)
    if Format.OCI in formats:
        oci.check_replaceable(dist / f"{stem}.oci")
        members = system_members(rows, package.plan.settings, InstallType.DOCKER)
        yield _Output(dist / f"{stem}.oci", members, bound(oci.write_oci))
    if Format.DEB in formats:
        for part in split(package, rows, deb.DEVELOPMENT_SUFFIX):
            path = dist / deb.deb_name(part, package)
            yield _Output(path, part.members, bound(deb.write_deb, component=part))
    if Format.RPM in formats:
        for part in split(package, rows, rpm.DEVELOPMENT_SUFFIX):
            path = dist / rpm.rpm_name(part, package)
            yield _Output(path, part.members, bound(rpm.write_rpm, component=part))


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
