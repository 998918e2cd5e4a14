"""Writes a package in several formats, with its checksums and its bill of materials."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path

from hccl_build.delivery import outputs
from hccl_build.delivery.formats import Format, dist_path, tree_path
from hccl_build.delivery.listing import ListedPath, list_paths
from hccl_build.delivery.package import Package
from hccl_build.delivery.sbom import format_sbom
from hccl_build.delivery.signing import Signer, find_program, find_signer
from hccl_build.delivery.supplies import files_under
from hccl_build.delivery.writers import deb, oci, rpm, run_file
from hccl_build.delivery.writers.archive import Archiver, write_tarball
from hccl_build.delivery.writers.components import native_version, system_members
from hccl_build.delivery.writers.members import Member, sha256_of
from hccl_build.delivery.writers.tree import has_same_lists, list_members, write_tree
from hccl_build.manifest.plan import InstallType
from hccl_build.progress import Reporter
from hccl_build.project import Project


@dataclass(frozen=True, slots=True, kw_only=True)
class Release:
    """How a package is written, and where."""

    folder: Path
    formats: Collection[Format]
    archiver: Archiver
    signer: Signer | None = None


@dataclass(frozen=True, slots=True)
class Published:
    package: Package
    paths: list[Path]
    digests: Mapping[Path, str]  # Of those that are files.


@dataclass(frozen=True, slots=True)
class _Output:
    path: Path
    members: Sequence[Member]
    write: Callable[[Iterable[Member], Path], None]
    is_current: bool = False


def check_formats(formats: Collection[Format], version: str, key: str | None) -> Signer | None:
    """Raises now what would otherwise show only after the build."""
    if Format.DEB in formats or Format.RPM in formats:
        native_version(version)
    if Format.RPM in formats:
        for program in ("rpmbuild", "rpmsign") if key else ("rpmbuild",):
            find_program(program)
    return find_signer(key) if key else None


def publish(package: Package, project: Project, release: Release, reporter: Reporter) -> Published:
    """No former output is replaced until all are written. One that is up to date is left alone."""
    folder, dist = release.folder, dist_path(release.folder)
    with outputs.opened(folder), ExitStack() as drafts:
        if package.payload.wheel_archives:
            from hccl_build.delivery.wheels import unpack_wheels  # Few packages have any.

            scratch = drafts.enter_context(outputs.scratch_in(folder))
            package = replace(package, wheels=unpack_wheels(package.payload, scratch, reporter))
        listing = list_paths(package, project)
        planned = list(_outputs(package, project, listing, release))
        packages = [output.path for output in planned if output.path.parent == dist]
        evidence = _evidence_paths(package, release) if packages else []
        sums = outputs.read_sums(dist) if packages else {}
        for path in packages + evidence:
            if path.name != outputs.SUMS_FILE:
                outputs.check_replaceable(path, sums)

        written = _write(planned, drafts, reporter)
        if packages:
            texts = [format_sbom(package, listing, release.archiver.timestamp)]
            sums = _new_sums(sums, dist, {path: written[path] for path in packages})
            sums[evidence[0].name] = sha256_of(texts[0])
            texts.append("".join(f"{sums[name]}  {name}\n" for name in sorted(sums)).encode())
            if release.signer:
                texts.append(release.signer.detached(texts[1]))
            _write_evidence(dict(zip(evidence, texts, strict=True)), drafts)
            sums |= {path.name: sha256_of(text) for path, text in zip(evidence, texts, strict=True)}
        if written.get(tree := tree_path(folder), tree) != tree:
            outputs.check_tree(tree)  # A file may have been added while we wrote.
    paths = [*written, *evidence]
    return Published(package, paths, {p: sums[p.name] for p in paths if p.name in sums})


def _outputs(
    package: Package, project: Project, listing: Sequence[ListedPath], release: Release
) -> Iterator[_Output]:
    formats, archiver = release.formats, release.archiver
    delivery = list_members(listing, package, project)
    tree, dist, stem = tree_path(release.folder), dist_path(release.folder), package.file_stem

    def bound(writer: Callable[..., None], **more: object) -> Callable[..., None]:
        return partial(writer, package=package, project=project, archiver=archiver, **more)

    if Format.TREE in formats:
        is_current = outputs.check_tree(tree) and has_same_lists(delivery, tree)
        yield _Output(tree, delivery, write_tree, is_current)
    if Format.RUN in formats:
        path = dist / f"{stem}.run"
        is_current = run_file.is_current(delivery, path, package, project, archiver)
        yield _Output(path, delivery, bound(run_file.write_run_file), is_current)
    if Format.TAR in formats:
        write = partial(write_tarball, top=stem, archiver=archiver)
        yield _Output(dist / f"{stem}.tar.gz", delivery, write)
    if Format.OCI in formats:
        members = system_members(listing, package, InstallType.DOCKER)
        yield _Output(dist / f"{stem}.oci", members, bound(oci.write_oci))
    if Format.DEB in formats:
        for part in deb.split(package, listing, project, archiver):
            path = dist / deb.deb_name(part, package)
            yield _Output(path, part.members, bound(deb.write_deb, component=part))
    if Format.RPM in formats:
        for part in rpm.split(package, listing, project, archiver):
            write_rpm = bound(rpm.write_rpm, component=part, signer=release.signer)
            yield _Output(dist / rpm.rpm_name(part, package), part.members, write_rpm)


def _write(planned: Sequence[_Output], drafts: ExitStack, reporter: Reporter) -> dict[Path, Path]:
    """Returns where each output's content is for now."""
    places = {output.path: output.path for output in planned}
    stale = [output for output in planned if not output.is_current]
    done, total = count(1), sum(len(output.members) for output in stale)
    with reporter.progress("package") as progress:

        def reported(members: Iterable[Member]) -> Iterator[Member]:
            for member in members:
                yield member
                progress(next(done), total)

        for output in stale:
            places[output.path] = drafts.enter_context(outputs.draft_of(output.path))
            output.write(reported(output.members), places[output.path])
    return places


def _evidence_paths(package: Package, release: Release) -> list[Path]:
    names = [package.file_stem + outputs.SBOM_SUFFIX, outputs.SUMS_FILE]
    names += [outputs.SIGNATURE_FILE] if release.signer else []
    return [dist_path(release.folder) / name for name in names]


def _new_sums(former: Mapping[str, str], dist: Path, places: Mapping[Path, Path]) -> dict[str, str]:
    """Other packages that were written into the same folder stay listed."""
    replaced = {path.name for path in places}
    sums = {
        name: digest
        for name, digest in former.items()
        if name.partition("/")[0] not in replaced and (dist / name).exists()
    }
    for path, place in places.items():
        for file in files_under(place) if place.is_dir() else [place]:
            sums[str(path.name / file.relative_to(place))] = sha256_of(file)
    return sums


def _write_evidence(texts: Mapping[Path, bytes], drafts: ExitStack) -> None:
    for path, text in texts.items():
        if path.is_file() and path.read_bytes() == text:
            continue
        drafts.enter_context(outputs.draft_of(path)).write_bytes(text)
        signature = path.with_name(outputs.SIGNATURE_FILE)
        if path.name == outputs.SUMS_FILE and signature not in texts:
            drafts.enter_context(outputs.outdating(signature))
