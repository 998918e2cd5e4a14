"""Small manifests and staging folders."""

import csv

from hccl_build.manifest.checks import check_plan
from hccl_build.manifest.load import load_manifest
from hccl_build.manifest.plan import Arch, Target
from hccl_build.manifest.resolve import resolve
from support import shared


def block(body, name="Demo", attributes='install_mod="550" install_type="all"'):
    """A block whose body starts on line 2."""
    return f'<block name="{name}" {attributes}>\n{body}\n</block>\n'


def product(references, name="demo", attributes=""):
    return f'<config name="{name}">\n<block_info {attributes}>{references}</block_info>\n</config>'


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
        write(folder / path, (folder / path).name)
    return folder


def incumbent_rows():
    """CANN's own file list for the spec, without the row that it adds for its records."""
    with shared("oracles/commlib/filelist.csv").open() as file:
        return [row for row in csv.DictReader(file) if row["block"] == "CommLib"]


def stage_commlib(folder):
    rows = [row for row in incumbent_rows() if row["operation"] == "copy"]
    return stage(folder, [row["relative_path_in_pkg"] for row in rows])
