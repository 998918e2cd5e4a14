import pytest

from support import shared
from support.installing import User, package, public_folder
from support.manifests import block, stage, stage_commlib, write
from support.releases import Dpkg, Rpm

DEMO = block("""
<dir_info>
  <path value="lib" install_type="run" install_softlink="lib64"/>
  <path value="empty" install_type="devel"/>
</dir_info>
<file_info install_path="lib" install_mod="640">
  <file value="both.so"/>
  <file value="run.so" install_type="run" install_softlink="lib/alias.so"/>
  <file value="docker.so" install_type="docker"/>
  <file value="devel.h" install_type="devel" install_path="include/demo"/>
</file_info>""")


@pytest.fixture
def folder():
    with public_folder() as path:
        yield path


@pytest.fixture
def user(folder):
    return User.create(folder)


@pytest.fixture(scope="session")
def commlib():
    """The spec's package, in each format, as something that a shell runs."""
    with public_folder() as path:
        manifest = shared("spec/CommLib.xml")
        tree = package(manifest, stage_commlib(path / "staged"), path / "out", "--arch", "x86_64")
        [run_file] = path.glob("out/dist/*.run")
        yield {"tree": tree, "run": run_file}


@pytest.fixture(scope="session")
def demo():
    """The installer of a small package with an entry of each install type."""
    with public_folder() as path:
        staged = stage(path / "staged", ["both.so", "run.so", "docker.so", "devel.h"])
        yield package(write(path / "Demo.xml", DEMO), staged, path / "out")


@pytest.fixture(params=[Dpkg, Rpm])
def manager(request, tmp_path):
    return request.param(stage(tmp_path / "root", []))
