import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

from support import skip_outside_ci
from support.installing import make_package, public_folder
from support.manifests import directories, files

# Between them, every change of kind that an upgrade can make.
FIRST = directories('value="lib" install_softlink="was-link"') + files(
    'value="same" install_path="lib"',
    'value="changed" install_path="lib"',
    'value="dropped" install_path="lib"',
    'value="dropped" install_path="gone"',
    'value="same" install_path="was-folder"',
    'value="was-file"',
    'value="header" install_type="devel"',
)
SECOND = directories('value="lib" install_softlink="was-folder"') + files(
    'value="same" install_path="lib"',
    'value="changed" install_path="lib" install_mod="440"',
    'value="file" install_path="added"',
    'value="same" install_path="was-link"',
    'value="same" install_path="was-file"',
    'value="header" install_type="devel"',
)


@pytest.fixture(scope="session")
def versions():
    """The .run files of versions 1.0 and 2.0 of a small package."""
    unchanged = dict.fromkeys(["same", "dropped", "file", "was-file", "header"], "text")
    with public_folder() as path:
        yield [
            make_package(
                path / n, "Demo", body, {**unchanged, "changed": n}, f"--package-version={n}.0"
            )
            for n, body in [("1", FIRST), ("2", SECOND)]
        ]


@dataclass
class Disk:
    path: Path

    def remount(self, *options):
        subprocess.run(["mount", "-o", ",".join(["remount", *options]), self.path], check=True)

    def leave(self, blocks=1000, inodes=1000):
        """Shrinks it until just so much is free."""
        now = os.statvfs(self.path)
        self.remount(
            f"nr_blocks={now.f_blocks - now.f_bfree + blocks}",
            f"nr_inodes={now.f_files - now.f_ffree + inodes}",
        )


@pytest.fixture
def small_disk(folder):
    """A file system in memory, which a test may fill."""
    path = folder / "disk"
    path.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=8m,nr_inodes=2000", "tmpfs", path]
    if subprocess.run(mount, check=False).returncode:
        skip_outside_ci("needs the right to mount a tmpfs")
    yield Disk(path)
    subprocess.run(["umount", path], check=True)
