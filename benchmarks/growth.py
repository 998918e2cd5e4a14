"""How time grows when the catalog and the manifest are ten times their size."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from shutil import rmtree

from benchmarks.timing import HCCL_BUILD, Figure, Run, Stopwatch, ratios
from hccl_build.project import builtin_root

TIMES = 10
LIMIT = 11


def figures(stopwatch: Stopwatch) -> Iterator[Figure]:
    projects = [_project(stopwatch.scratch / f"x{times}", times) for times in (1, TIMES)]

    def run(project: Path, command: str, *, cold: bool = False) -> Run:
        options = [f"--project={project}", f"--build-dir={project}/build"]
        options += ["--no-cache"] if cold else []
        clear = partial(rmtree, project / "build", ignore_errors=True)
        return Run([HCCL_BUILD, *command.split(), *options], clear if cold else None)

    for name, command, cold, rounds in [
        ("validate", "validate", False, 5),
        ("generate", "generate", True, 5),
        ("cold build", "build", True, 1),
        ("no-op build", "build", False, 5),
        ("package", "package --no-verify", False, 3),
    ]:
        runs = [run(project, command, cold=cold) for project in projects]
        usual, large = stopwatch.measure(*runs, rounds=rounds, warm_up=name != "cold build")
        share = ratios(large.wall_ms, usual.wall_ms)
        yield Figure(f"{name}, {TIMES} x the size / the usual size", share, "x", at_most=LIMIT)
    yield Figure(f"package, {TIMES} x the size, peak memory", large.peak_mb, "MB")


def _project(folder: Path, times: int) -> Path:
    """Repeats every family, and every file of the manifest, under prefixed names."""
    (folder / "kernels").mkdir(parents=True)
    (folder / "packaging").mkdir()
    prefixes = [f"copy{number}_" for number in range(1, times)]
    for name in ("aiv", "dynamic", "superkernels"):
        text = (builtin_root() / f"kernels/{name}.toml").read_text()
        for prefix in prefixes:
            renamed = re.sub(r'(?m)(^\[+family\.|^name = ")', rf"\1{prefix}", text)
            (folder / f"kernels/{prefix}{name}.toml").write_text(renamed)

    def repeated(entry: re.Match[str]) -> str:
        if "install_softlink" in entry[0]:
            return entry[0]
        return "".join(entry[0].replace('value="', f'value="{p}', 1) for p in ["", *prefixes])

    manifest = (builtin_root() / "packaging/CommLib.xml").read_text()
    (folder / "packaging/CommLib.xml").write_text(re.sub(r"<file [^>]*/>", repeated, manifest))
    return folder
