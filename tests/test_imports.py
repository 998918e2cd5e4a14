"""Imports follow the data flow, and form no cycle."""

import ast
from graphlib import TopologicalSorter

import pytest

from support import CHECKOUT

PACKAGE = CHECKOUT / "toolchain/hccl_build"
# What each stage may import, beside the plain modules at the top of the package.
EARLIER_STAGES = {
    "catalog": set(),
    "tiling": {"catalog"},
    "generate": {"catalog", "tiling"},
    "compile": {"catalog", "generate"},
    "sim": {"catalog", "compile"},
    "verify": {"catalog", "compile", "sim"},
    "profile": {"catalog", "sim", "verify"},
    "manifest": set(),
    "delivery": {"manifest"},
}
EARLIER_STAGES["pipeline"] = set(EARLIER_STAGES)
EARLIER_STAGES["cli"] = set(EARLIER_STAGES)


@pytest.fixture(scope="module")
def imports():
    """By module: all of our modules that it imports, at the top or inside a function."""
    files = {
        ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts): path
        for path in PACKAGE.rglob("*.py")
    }
    files = {name.removesuffix(".__init__"): path for name, path in files.items()}
    return {name: set(imported_by(path, files)) for name, path in files.items()}


def imported_by(path, modules):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names if alias.name in modules)
        elif isinstance(node, ast.ImportFrom) and node.module in modules:
            members = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (member if member in modules else node.module for member in members)


def stage_of(module):
    name = "".join(module.split(".")[1:2])
    return name if name and (PACKAGE / name).is_dir() else None


def test_no_modules_import_each_other(imports):
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports) > 100


def test_a_stage_imports_only_earlier_ones(imports):
    for module, imported in imports.items():
        if (stage := stage_of(module)) is not None:
            assert set(map(stage_of, imported)) <= {None, stage, *EARLIER_STAGES[stage]}, module


def test_the_command_line_leaves_the_work_to_the_pipeline():
    """It may name the stages' records and print them, but it runs no program and takes no lock."""
    workers = {"subprocess", "fcntl", "tempfile", "multiprocessing"}
    stage_functions = {"generate_sources", "build_objects", "run_tasks", "load_manifest", "publish"}
    for path in (PACKAGE / "cli").glob("*.py"):
        nodes = ast.walk(ast.parse(path.read_text()))
        imported = {node.name for node in nodes if isinstance(node, ast.alias)}
        assert not imported & (workers | stage_functions), path


def test_only_the_command_line_prints_or_exits():
    for path in PACKAGE.rglob("*.py"):
        if path.relative_to(PACKAGE).parts[0] not in ("cli", "__main__.py"):
            nodes = list(ast.walk(ast.parse(path.read_text())))
            names = {ast.unparse(n) for n in nodes if isinstance(n, ast.Name | ast.Attribute)}
            assert not names & {"click", "print", "sys.exit", "SystemExit"}, path
