"""A user's project in a temporary folder."""

import json
import os
import subprocess
import sys

from hccl_build.pipeline.starter import start_project
from hccl_build.project import Project
from hccl_build.workspace import Workspace
from support import CHECKOUT, hccl_build

ADD_INT8 = "dynamic_add_int8_v80"
ONE_SHOT = "hccl_ar_superkernel_mesh_1d_oneshot_float16"


class Workshop:
    def __init__(self, folder, cache=None):
        self.env = {"HCCL_BUILD_CACHE_DIR": str(cache)} if cache else {}
        self.cache = cache
        self.folder = folder
        self.project = folder / "project"
        self.build_dir = folder / "build"
        (self.project / "kernels").mkdir(parents=True)

    @property
    def workspace(self):
        return Workspace(project=Project(self.project), build_dir=self.build_dir, jobs=2)

    def init_with_add_only(self):
        """The project that `init` makes, less the kernel that has a check of its own."""
        start_project(self.project)
        families = (self.project / "kernels/example.toml").read_text()
        self.write("kernels/example.toml", families[families.index("[family.example_add]") :])
        (self.project / "checks/relu.py").unlink()

    def object_file(self, name=ADD_INT8, backend="cpu"):
        return self.build_dir / backend / "objects" / f"{name}.o"

    def write(self, relative, content):
        path = self.project / relative
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def edit(self, relative, old, new):
        """Overrides a built-in file with a copy that differs in one place."""
        own = self.project / relative
        text = (own if own.exists() else CHECKOUT / relative).read_text()
        assert text.count(old) == 1, f"{relative} has {old!r} {text.count(old)} times"
        return self.write(relative, text.replace(old, new))

    def run(self, command, *arguments, env=None):
        env = {**self.env, **(env or {})}
        return hccl_build(command, *arguments, "--project", self.project, cwd=self.folder, env=env)

    def start(self, command, *arguments, env=None):
        """Like `run`, but returns the process, which leads a group of its own."""
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "hccl_build", command, *arguments, "--project=project"],
            cwd=self.folder,
            env={**os.environ, **self.env, **(env or {})},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )

    def script(self, name, body):
        """A shell script beside the project."""
        path = self.folder / name
        path.write_text(f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)
        return str(path)

    def json(self, command, *arguments, env=None):
        result = self.run(command, *arguments, "--json", env=env)
        assert result.stdout, result.stderr
        return json.loads(result.stdout)


def line_of(path, text):
    """The place of the first line that holds `text`, as messages write it."""
    lines = path.read_text().splitlines()
    return f"{path}:{next(n for n, line in enumerate(lines, 1) if text in line)}"
