"""Where the user keeps the files that the build does not make."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath

from hccl_build.files import real_path
from hccl_build.manifest.plan import Arch, CopyType, PlannedFile

CANN_DATABASE = "var/ascend_package_db.info"


@dataclass(frozen=True)
class Supplies:
    staged: Path | None = None
    source_root: Path | None = None
    source_map: Mapping[PurePosixPath, Sequence[PurePosixPath]] = field(default_factory=dict)
    delivery_dir: Path | None = None
    with_kernels: bool = False

    @property
    def given(self) -> bool:
        return bool(self.staged or self.source_root or self.delivery_dir)

    @property
    def builds(self) -> bool:
        """Whether the kernels come from the build."""
        return self.with_kernels or not self.staged

    @cached_property
    def installed(self) -> Path | None:
        """The staged folder, if it is an installed CANN, whose files lie at their install paths."""
        return self.staged if self.staged and (self.staged / CANN_DATABASE).is_file() else None

    @property
    def staged_arch(self) -> Arch | None:
        found = [arch for arch in Arch if self.staged and (self.staged / f"{arch}-linux").is_dir()]
        return found[0] if len(found) == 1 else None

    @cached_property
    def delivered(self) -> Mapping[str, list[Path]]:
        """All that `delivery_dir` holds, by name, the least deep first."""
        found = defaultdict(list)
        for folder, folders, names in os.walk(self.delivery_dir) if self.delivery_dir else ():
            # What we built or packaged earlier has the same names, and is not the user's build.
            is_built = "objects" in folders and Path(folder, "../.lock").is_file()
            is_ours = is_built or {"entries.tsv", "package.info"} <= set(names)
            folders[:] = [name for name in folders if not is_ours and not name.startswith(".")]
            for name in [] if is_ours else folders + names:
                found[name].append(Path(folder, name))
        return {name: sorted(paths, key=_depth_then_name) for name, paths in found.items()}

    def place_of(self, file: PlannedFile) -> Path | None:
        """Where the file should be, or None if no folder was given for its kind."""
        folder = self.folder_of(file)
        if folder is None:
            return None
        # CANN archives the staging tree as it is, so there a file may have its new name already.
        renamed, place = folder / to_disk(file.name), folder / to_disk(file.source_name)
        if self.staged:
            return renamed if file.optional or renamed.exists() else place
        if file.copy_type is CopyType.DELIVERY and not place.exists():
            return self.delivered.get(place.name, [place])[0]
        return place

    def folder_of(self, file: PlannedFile) -> Path | None:
        if self.installed:
            return self.installed / to_disk(file.folder)
        if self.staged:
            # CANN matches wildcards before copy_all replaces dst_path.
            folder = file.written["dst_path"] if file.wildcard else file.staged_folder
            return self.staged / to_disk(folder)
        if file.copy_type is CopyType.DELIVERY:
            return self.delivery_dir
        if not self.source_root:
            return None
        written, name = PurePosixPath(to_disk(file.source_folder)), to_disk(file.source_name)
        folders = [self.source_root / folder for folder in self._mapped(written)]
        return next((folder for folder in folders if (folder / name).exists()), folders[0])

    def holds(self, file: PlannedFile, path: Path) -> bool:
        """Whether `path`, with its links followed, is inside the folder given for `file`."""
        tops = [self.staged or self.delivery_dir]
        if not self.staged and file.copy_type is CopyType.SOURCE:
            # The checkout itself may be a link, or mapped to elsewhere.
            tops = [self.source_root, self.folder_of(file)]
        return any(top and real_path(path).is_relative_to(real_path(top)) for top in tops)

    def _mapped(self, folder: PurePosixPath) -> list[PurePosixPath]:
        for start in [folder, *folder.parents]:  # The longest match wins.
            if start in self.source_map:
                return [each / folder.relative_to(start) for each in self.source_map[start]]
        return [folder]


def files_under(top: Path) -> Iterator[Path]:
    """Files and links, sorted."""
    for folder, folders, names in os.walk(top):
        folders[:] = sorted(name for name in folders if name != ".git")
        links = [name for name in folders if Path(folder, name).is_symlink()]
        yield from (Path(folder, name) for name in sorted(names + links))


def to_disk(name: str) -> str:
    """Names in manifests and lists are UTF-8, whatever the locale."""
    return os.fsdecode(name.encode(errors="surrogateescape"))


def from_disk(name: str) -> str:
    return os.fsencode(name).decode(errors="surrogateescape")


def _depth_then_name(path: Path) -> tuple[int, Path]:
    return len(path.parts), path
