"""Small manifests and staging folders."""

import csv
import json
import platform
import subprocess
from contextlib import chdir
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from click.testing import CliRunner

from hccl_build.catalog.load import load_catalog
from hccl_build.cli import main
from hccl_build.manifest.checks import check_plan
from hccl_build.manifest.load import load_manifest
from hccl_build.manifest.plan import Arch, Target
from hccl_build.manifest.resolve import resolve
from hccl_build.project import Project
from support import program, shared

HOST = platform.machine()
OTHER_ARCH = {"x86_64": "aarch64", "aarch64": "x86_64"}[HOST]
ELF_MACHINES = {"x86_64": 62, "aarch64": 183}
PRODUCTS = ("asc-tools", "hccl", "hcomm")


@cache
def _builtin_catalog():
    return load_catalog(Project())


def _load_catalog(project):
    """Loading the built-in catalog would be most of the time of a small command."""
    return load_catalog(project) if project.overlay else _builtin_catalog()


def invoke(*arguments, cwd=".", env=None):
    """Runs the command in this process, which is far quicker. Any exception is passed on."""
    with chdir(cwd), patch("hccl_build.catalog.load.load_catalog", _load_catalog):
        return CliRunner().invoke(main, list(map(str, arguments)), env=env, catch_exceptions=False)


def findings(*arguments, severity=None):
    found = json.loads(invoke("validate", "--json", *arguments).stdout)["diagnostics"]
    return [each for each in found if severity in (None, each["severity"])]


def block(body, name="Demo", attributes='install_mod="550" install_type="all"'):
    """A block whose body starts on line 2."""
    return f'<block name="{name}" {attributes}>\n{body}\n</block>\n'


def product(references, name="demo", attributes=""):
    return f'<config name="{name}">\n<block_info {attributes}>{references}</block_info>\n</config>'


def configured(settings, body=""):
    """A product with these children of <package_info>, whose body starts on line 2."""
    return (
        '<config name="demo" install_mod="550" install_type="all">'
        f"<package_info>{settings}</package_info>\n{body}\n</config>"
    )


def files(*leaves):
    """A group with a <file> for each string of attributes."""
    return "<file_info>" + "".join(f"<file {leaf}/>" for leaf in leaves) + "</file_info>"


def directories(*leaves):
    return "<dir_info>" + "".join(f"<path {leaf}/>" for leaf in leaves) + "</dir_info>"


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def plan_of(path, arch=Arch.X86_64, overlays=()):
    return resolve(load_manifest(path, overlays), Target(arch, "1.2.3"))


def errors_of(path):
    return [each for each in check_plan(plan_of(path)) if each.severity == "error"]


def stage(folder, paths):
    """Each file holds its own name, so that one in the wrong place shows."""
    folder.mkdir(parents=True, exist_ok=True)
    for path in paths:
        if path.endswith("/"):
            (folder / path).mkdir(parents=True, exist_ok=True)
        else:
            write(folder / path, (folder / path).name)
    return folder


@cache
def shared_library(arch=HOST, needs=None):
    """One that the host's compiler made, marked as being for `arch`."""
    with TemporaryDirectory() as folder:
        link = [program("g++"), "-shared", "-nostdlib", "-xc++", "/dev/null"]
        if needs:
            subprocess.run([*link, "-o", needs], cwd=folder, check=True)
            link += ["-Wl,--no-as-needed", "-L.", f"-l:{needs}"]
        subprocess.run([*link, "-o", "out"], cwd=folder, check=True)
        content = Path(folder, "out").read_bytes()
    return content[:18] + ELF_MACHINES[arch].to_bytes(2, "little") + content[20:]


def real_product(name):
    return shared(f"oracles/products/{name}/scripts/package/{name}/{name}.xml")


def stage_product(folder, name):
    return stage(folder, shared(f"oracles/products/{name}/staged.txt").read_text().splitlines())


def incumbent_rows():
    """CANN's own file list for the spec, without the row that it adds for its records."""
    with shared("oracles/commlib/filelist.csv").open() as file:
        return [row for row in csv.DictReader(file) if row["block"] == "CommLib"]


def stage_commlib(folder):
    rows = [row for row in incumbent_rows() if row["operation"] == "copy"]
    return stage(folder, [row["relative_path_in_pkg"] for row in rows])
