"""CPU objects for another machine."""

import json

from elftools.elf.constants import P_FLAGS
from elftools.elf.elffile import ELFFile

from support import hccl_build, program
from support.manifests import ELF_MACHINES, HOST, OTHER_ARCH


def machine_of(path):
    return int.from_bytes(path.read_bytes()[18:20], "little")


def asks_for_an_executable_stack(path):
    with path.open("rb") as stream:
        segments = ELFFile(stream).iter_segments("PT_GNU_STACK")
        return all(segment["p_flags"] & P_FLAGS.PF_X for segment in segments)


def test_a_cross_compilers_objects_ship_after_the_same_sources_passed_here(lab):
    hccl_build("init", lab.project)

    result = lab.run("package", env={"CXX": program(f"{OTHER_ARCH}-linux-gnu-g++")})

    assert result.returncode == 0, result.stderr
    assert list(lab.build_dir.glob(f"cpu/dist/*{OTHER_ARCH}.run"))
    shipped = list(lab.build_dir.glob("cpu/delivery/**/*.o"))
    assert set(map(machine_of, shipped)) == {ELF_MACHINES[OTHER_ARCH]}
    assert set(map(machine_of, lab.build_dir.glob("cpu-native/objects/*"))) == {ELF_MACHINES[HOST]}
    provenance = json.loads(next(lab.build_dir.glob("cpu/**/provenance.json")).read_text())
    assert provenance["verification"]["ran"] == "sources"
    assert not any(map(asks_for_an_executable_stack, shipped))


def test_nothing_that_we_link_asks_for_an_executable_stack(main_job):
    folder = main_job[0] / "build/cpu"
    linked = [*folder.glob("*.so"), *folder.glob("library/*.so"), *folder.glob("objects/*")]

    assert len(linked) > 151
    assert [path.name for path in linked if asks_for_an_executable_stack(path)] == []
