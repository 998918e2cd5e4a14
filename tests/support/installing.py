"""Runs installers as an ordinary user, and lists what they leave."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from support import program, shared
from support.manifests import block, invoke, write

STRANGER = 54321  # A user and group with no passwd entry.
AS_ROOT = os.geteuid() == 0
AT_P = "--install-path=p"
RECORDS = ("share", "var", "cann_uninstall.sh", "set_env.sh")


@contextmanager
def public_folder():
    """Like tmp_path, which only its owner may enter."""
    with tempfile.TemporaryDirectory(prefix="hccl-build-test-") as folder:
        Path(folder).chmod(0o755)
        yield Path(folder).resolve()


def package(manifest, staged, output, *options):
    """Packages staged files where any user can read them. Returns the tree's installer."""
    options = ["--package-version=1.0", *options]  # The last one counts.
    result = invoke("package", manifest, "--staged", staged, "--output", output, *options)
    assert result.exit_code == 0, result.stderr
    subprocess.run(["chmod", "-R", "a+rX", output], check=True)
    return output / "delivery/install.sh"


def make_package(folder, name, body, contents, *options):
    """Packages a block with files of the given contents. Returns the .run file."""
    for path, content in contents.items():
        write(folder / "staged" / path, content)
    manifest = write(folder / f"{name}.xml", block(body, name=name))
    package(manifest, folder / "staged", folder / "out", *options)
    [run_file] = folder.glob("out/dist/*.run")
    return run_file


@dataclass
class User:
    """Someone other than root, with a home and a temporary folder of their own."""

    home: Path
    tmp: Path
    path: str

    @classmethod
    def create(cls, folder):
        """Their `sync` does nothing, since it would wait for the whole machine's writes."""
        user = cls(folder / "home", folder / "tmp", shadowed_path(folder / "tools", sync=""))
        for path in (user.home, user.tmp):
            path.mkdir(parents=True)
            if AS_ROOT:
                os.chown(path, STRANGER, STRANGER)
        return user

    def start(self, *command, path=None, umask=0o022, as_root=False, env=None):
        """Starts it in a process group of its own, which a test may kill."""
        identity = {"user": STRANGER, "group": STRANGER, "extra_groups": []}
        return subprocess.Popen(
            list(map(str, command)),
            cwd=self.home,
            env={"HOME": self.home, "TMPDIR": self.tmp, "PATH": path or self.path, **(env or {})},
            umask=umask,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            **(identity if AS_ROOT and not as_root else {}),
        )

    def run(self, *command, **options):
        return finished(self.start(*command, **options))

    def must(self, *command, **options):
        result = self.run(*command, **options)
        assert (result.returncode, result.stderr) == (0, ""), result.stderr
        return result.stdout

    def does(self, script):
        self.must("sh", "-ec", script)


def finished(process):
    output = process.communicate()
    return subprocess.CompletedProcess(process.args, process.returncode, *output)


def shadowed_path(folder, **scripts):
    """A PATH on which these tools are shell scripts. Each may end by calling `real "$@"`."""
    for tool, script in scripts.items():
        real = f'real() {{ exec {shutil.which(tool, path=os.defpath)} "$@"; }}'
        write(folder / tool, f"#!/bin/sh\n{real}\n{script}\n").chmod(0o755)
    return f"{folder}:{os.defpath}"


def busybox_path(folder):
    """A PATH on which every tool is busybox's."""
    folder.mkdir()
    busybox = shutil.copy(program("busybox"), folder)
    subprocess.run([busybox, "--install", "-s", folder], check=True)
    return str(folder)


def listing(root):
    """Path to (type, mode, link target), as in the oracles."""
    found = {}
    for path in root.rglob("*"):
        if path.is_symlink():
            entry = ("l", "-", str(path.readlink()))
        else:
            entry = ("d" if path.is_dir() else "f", f"{path.stat().st_mode & 0o777:o}", "-")
        found[str(path.relative_to(root))] = entry
    return found


def snapshot(root):
    """A listing with the content of each file."""
    return {
        path: (*entry, (root / path).read_bytes() if (root / path).is_file() else None)
        for path, entry in listing(root).items()
    }


def file_names(prefix):
    return {path for path, (kind, _, _) in installed(prefix).items() if kind != "d"}


def installed(prefix):
    """What lies under the prefix's cann/, the installer's records aside."""
    entries = listing(prefix / "cann").items()
    return {path: entry for path, entry in entries if Path(path).parts[0] not in RECORDS}


def oracle_tree(name):
    _, *rows = shared(f"oracles/commlib/tree.{name}.tsv").read_text().splitlines()
    return {path: tuple(entry) for path, *entry in (row.split("\t") for row in rows)}
