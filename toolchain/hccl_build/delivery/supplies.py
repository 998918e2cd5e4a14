"""Where the user keeps the files that the build does not make."""

import re
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from hccl_build.delivery.disk_names import to_disk
from hccl_build.manifest.plan import CopyType, PlannedFile, Settings
from hccl_build.manifest.values import NAME_PART


class Supplies(NamedTuple):
    staged: Path | None = None
    source_root: Path | None = None
    source_map: Mapping[PurePosixPath, PurePosixPath] = {}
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
        if self.source_root:
            return self.source_root / self._mapped(PurePosixPath(to_disk(file.source_folder)))
        return None

    def staged_version(self, settings: Settings) -> str | None:
        """The version that the product's own build wrote into `version.info`."""
        path = self.staged and self.staged / settings.info_folder / "version.info"
        if not path or not path.is_file():
            return None
        text = path.read_text(encoding="utf-8-sig", errors="replace")
        match = re.search(rf"^Version *= *({NAME_PART.pattern}) *$", text, re.MULTILINE)
        return match[1] if match else None

    def _mapped(self, folder: PurePosixPath) -> PurePosixPath:
        for start in [folder, *folder.parents]:  # The longest match wins.
            if start in self.source_map:
                return self.source_map[start] / folder.relative_to(start)
        return folder
