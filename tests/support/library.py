"""The hcomm-cpu package as an HCCL programmer has it: installed, with `set_env.sh` sourced."""

import json
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

from support import CHECKOUT, program

CLIENTS = CHECKOUT / "tests/library/clients"
SOCS = ("910B", "910_93", "950")
# Only a hang takes this long, however loaded the machine is.
PATIENCE_SECONDS = 100
# On this machine alone, over shared memory.
MPIRUN = (
    *("mpirun", "--allow-run-as-root", "--oversubscribe", "--mca", "plm", "isolated"),
    *("--mca", "oob_tcp_if_include", "lo", "--mca", "pml", "ob1", "--mca", "btl", "self,vader"),
)


@dataclass(frozen=True)
class Package:
    home: Path
    env: dict

    @classmethod
    def install(cls, run_file, prefix):
        installer = [run_file, "--devel", f"--install-path={prefix}"]
        subprocess.run(installer, stdout=subprocess.DEVNULL, check=True)
        home = prefix / "cann"
        listed = subprocess.check_output(
            ["sh", "-c", '. "$0" && env -0', home / "set_env.sh"],
            env={"PATH": os.environ["PATH"], "HOME": prefix},
            text=True,
        )
        return cls(home, dict(item.split("=", 1) for item in listed.split("\0")[:-1]))

    def start(self, *command, cwd=None, **variables):
        """Other keywords are environment variables."""
        return subprocess.Popen(
            list(map(str, command)),
            cwd=cwd,
            env={**self.env, **{name: str(value) for name, value in variables.items()}},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
        )

    def run(self, *command, **options):
        return finish(self.start(*command, **options))

    def must(self, *command, **options):
        """What the command prints. It has to succeed."""
        result = self.run(*command, **options)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def compile(self, compiler, output, *arguments, libraries=("hccl", "ascendcl")):
        self.must(
            *(program(compiler), "-Wall", "-Wextra", "-Werror", "-pthread", *arguments),
            *(f"-I{self.home}/include", f"-L{self.home}/lib64"),
            *(*(f"-l{name}" for name in libraries), "-o", output),
        )
        return output


def finish(process):
    with process:
        try:
            stdout, stderr = process.communicate(timeout=PATIENCE_SECONDS)
        except subprocess.TimeoutExpired:
            process.terminate()  # Unlike a kill, this lets mpirun end its ranks.
            raise
    return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)


def scenario_names(source):
    return re.findall(r"^SCENARIO\((\w+)\)", (CLIENTS / source).read_text(), re.MULTILINE)


def write_table(folder, ranks):
    """A rank table that no other test's ranks meet on."""
    devices = [{"device_id": str(rank), "rank_id": str(rank)} for rank in range(ranks)]
    servers = [{"server_id": "a", "device": devices}]
    path = folder / "table.json"
    table = {"status": "completed", "version": "1.0", "server_list": servers, "job": str(folder)}
    path.write_text(json.dumps(table))
    return path


@pytest.fixture(scope="session")
def run_file(main_job):
    (path,) = main_job[0].glob("build/cpu/dist/*.run")
    return path


@pytest.fixture(scope="session")
def hcomm_cpu(run_file, tmp_path_factory):
    """Tests only read it."""
    return Package.install(run_file, tmp_path_factory.mktemp("prefix"))
