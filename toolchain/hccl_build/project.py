"""Where the data lives: a user's project folder laid over the built-in one, file by file."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

FOLDERS = ("kernels", "templates", "packaging", "checks")


@cache
def builtin_root() -> Path:
    """The folder that holds the built-in `kernels/`, `templates/` and `packaging/`."""
    package = Path(__file__).resolve().parent
    checkout = package.parent.parent
    # An editable install also gets a `_data` folder, but elsewhere, and edits do not reach it.
    return package / "_data" if (package / "_data").is_dir() else checkout


@dataclass(frozen=True, slots=True)
class Project:
    overlay: Path | None = None

    def search_path(self, folder: str) -> list[Path]:
        """The existing folders of that name, the one that wins first."""
        roots = [self.overlay.resolve()] if self.overlay else []
        return [root / folder for root in [*roots, builtin_root()] if (root / folder).is_dir()]

    @property
    def input_folders(self) -> list[Path]:
        """Those in which every file counts, so that no output may go there."""
        return [folder for name in FOLDERS for folder in self.search_path(name)]

    def is_own(self, file: Path) -> bool:
        """Whether a file that `files` gave is the user's."""
        return not _is_builtin(file)

    def files(self, folder: str, pattern: str) -> dict[str, Path]:
        """The winning file for each name that matches `pattern`, sorted by name."""
        found = {
            path.relative_to(root).as_posix(): path
            for root in reversed(self.search_path(folder))
            for path in (_below(root) if pattern == "**/*" else root.glob(pattern))
            # Editors and macOS leave hidden companions such as `._socs.toml`.
            if path.is_file()
            and not path.name.startswith(".")
            and path.parent.name != "__pycache__"
        }
        return dict(sorted(found.items()))


@cache
def _is_builtin(file: Path) -> bool:
    return any(file.is_relative_to(builtin_root() / folder) for folder in FOLDERS)


def _below(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Unlike a glob, it enters linked folders, as Jinja and compilers do, but none in a loop."""
    for path in folder.iterdir():
        if not path.is_dir():
            yield path
        elif not path.name.startswith(".") and not any(map(path.samefile, (folder, *above))):
            yield from _below(path, (folder, *above))
