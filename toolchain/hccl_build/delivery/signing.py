"""Signatures, made by the user's own gpg."""

import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from hccl_build.delivery.outputs import SIGNATURE_COMMENT
from hccl_build.diagnostics import Diagnostic, UserError


@dataclass(frozen=True, slots=True)
class Signer:
    fingerprint: str

    def detached(self, text: bytes) -> bytes:
        options = ["--armor", "--comment", SIGNATURE_COMMENT, "--local-user", self.fingerprint]
        return _run("gpg", "--batch", *options, "--detach-sign", stdin=text)

    def sign_rpm(self, path: Path) -> None:
        """dnf and zypper look for the signature inside the package."""
        macros = [f"--define=_gpg_name {self.fingerprint}", f"--define=__gpg {find_program('gpg')}"]
        _run("rpmsign", *macros, "--addsign", path.name, cwd=path.parent)


def find_signer(key: str) -> Signer:
    listing = _run("gpg", "--batch", "--with-colons", "--list-secret-keys", "--", key).decode(
        errors="replace"
    )
    rows = [line.split(":") for line in listing.splitlines()]
    if sum(row[0] == "sec" for row in rows) != 1:
        raise _failed(f'"{key}" does not name exactly one secret key')
    return Signer(next(row[9] for row in rows if row[0] == "fpr"))


def find_program(name: str) -> str:
    packages = {"gpg": "gnupg", "rpmbuild": "rpm-build", "rpmsign": "rpm-sign"}
    if program := shutil.which(name):
        return program
    debian = " (on Debian: rpm)" if name.startswith("rpm") else ""
    raise UserError(
        Diagnostic(
            code="missing-program",
            message=f"{name} is needed, but is not on PATH",
            help=f"install {packages[name]}{debian}, or leave out the option that needs it",
        )
    )


def _run(program: str, *arguments: str, stdin: bytes = b"", cwd: Path | None = None) -> bytes:
    command = [find_program(program), *arguments]
    result = subprocess.run(command, cwd=cwd, input=stdin, capture_output=True, check=False)
    if result.returncode:
        lines = result.stderr.decode(errors="replace").strip().splitlines()
        raise _failed(lines[-1] if lines else f"{program} exited with {result.returncode}")
    return result.stdout


def _failed(cause: str) -> UserError:
    return UserError(
        Diagnostic(
            code="signing-failed",
            message=f"cannot sign: {cause}",
            help="give --sign a key that `gpg --list-secret-keys` shows, and that gpg can unlock",
        )
    )
