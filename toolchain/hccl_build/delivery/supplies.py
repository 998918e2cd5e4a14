"""Where the user keeps the files that the build does not make."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from hccl_build.delivery.disk_names import to_disk
from hccl_build.manifest.plan import CopyType, PlannedFile, Settings
from hccl_build.manifest.values import NAME_PART


class Supplies(NamedTuple):
    staged: Path | None = None
    source_root: Path | None = None
    source_map: Mapping[PurePosixPath, Sequence[PurePosixPath]] = {}
    delivery_dir: Path | None = None

    @property
    def given(self) -> bool:
        return bool(self.staged or self.source_root or self.delivery_dir)

    def place_of(self, file: PlannedFile) -> Path | None:
        """Where the file should be, or None if no folder was given for its kind."""
        folder = self.folder_of(file)
        if folder is None:
            return None
        # CANN archives the staging tree as it is, so there a file may have its new name already.
        renamed = folder / to_disk(file.name)
        if self.staged and (file.optional or renamed.exists()):
            return renamed
        return folder / to_disk(file.source_name)

    def folder_of(self, file: PlannedFile) -> Path | None:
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

    def staged_version(self, settings: Settings) -> str | None:
        """The version that the product's own build wrote into `version.info`."""
        path = self.staged and self.staged / settings.info_folder / "version.info"
        if not path or not path.is_file():
            return None
        text = path.read_text(encoding="utf-8-sig", errors="replace")
        match = re.search(rf"^Version *= *({NAME_PART.pattern}) *$", text, re.MULTILINE)
        return match[1] if match else None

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
