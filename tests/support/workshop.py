"""A user's project in a temporary folder."""

import json
import shutil

from hccl_build.project import Project
from hccl_build.workspace import Workspace
from support import CHECKOUT, hccl_build

ADD_INT8 = "dynamic_add_int8_v80"
ONE_SHOT = "hccl_ar_superkernel_mesh_1d_oneshot_float16"


class Workshop:
    def __init__(self, folder):
        self.folder = folder
        self.project = folder / "project"
        self.build_dir = folder / "build"
        self.project.mkdir(parents=True)

    @property
    def workspace(self):
        return Workspace(project=Project(self.project), build_dir=self.build_dir, jobs=2)

    def borrow_runtime(self, build_dir):
        """Saves compiling the model again, which no project can change."""
        ignored = shutil.ignore_patterns("objects", "units", "delivery", "dist")
        shutil.copytree(build_dir / "cpu", self.build_dir / "cpu", ignore=ignored)
        return self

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
        return hccl_build(command, *arguments, "--project", self.project, cwd=self.folder, env=env)

    def json(self, command, *arguments):
        result = self.run(command, *arguments, "--json")
        assert result.stdout, result.stderr
        return json.loads(result.stdout)


def line_of(path, text):
    """The place of the first line that holds `text`, as messages write it."""
    lines = path.read_text().splitlines()
    return f"{path}:{next(n for n, line in enumerate(lines, 1) if text in line)}"
