"""Helpers for the tests of tiling data, topology queries and the checker's enums."""

import json
import subprocess
import tomllib

from hccl_build.catalog.enums import load_enums
from hccl_build.project import Project
from hccl_build.tiling.dump import Dumps
from hccl_build.tiling.load import load_tiling
from support import program, shared

STRICT = ("-Wall", "-Wextra", "-Werror")


def abi():
    return json.loads(shared("facts/hccl-abi.json").read_text())


def dumps_of(folder=None):
    project = Project(folder)
    return Dumps(load_tiling(project, load_enums(project)))


def fields_in(text):
    return tomllib.loads(text)["fields"]


def run(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result


def compile_program(source, output, *flags, compiler="g++", env=None):
    run(program(compiler), "-std=c++11", *STRICT, source, "-o", output, *flags, env=env)
    return output
