"""The installed headers and libraries, as a compiler and a build system see them."""

import json
import re
import struct

import pytest
from elftools.elf.elffile import ELFFile

from support import CHECKOUT, program, shared

EXAMPLE = CHECKOUT / "examples/all_reduce.c"
HEADERS = (
    *("hccl/hccl.h", "hccl/hccl_comm.h", "hccl/hccl_types.h", "hccl/hccl_res.h"),
    *("hccl/hcomm_primitives.h", "acl/acl_cpu_launch.h", "acl/acl_rt_kernel.h", "securec.h"),
    "hccl/hccl_rank_graph.h",
    *("acl/acl.h", "acl/acl_base.h", "acl/acl_prof.h", "acl/acl_rt.h"),
)
INCLUDES = "".join(f"#include <{header}>\n" for header in HEADERS)
LANGUAGES = [("gcc", "-xc", "-std=c99"), ("g++", "-xc++", "-std=c++11")]
# The vendor declares these in headers that HCCL programs do not include.
ENUMS_ELSEWHERE = ("DevType", "CommTopo", "HcclOpExpansionMode")


@pytest.fixture(scope="module")
def abi():
    return json.loads(shared("facts/hccl-abi.json").read_text())


def measured_values(part):
    """C expressions, with the values that they have under the vendor's headers."""
    yield from part["constants"].items()
    for name, members in part["enums"].items():
        if name not in ENUMS_ELSEWHERE:
            yield from members.items()
            yield f"sizeof({name})", part["enum_sizeof"][name]
    for name, layout in part["structs"].items():
        yield f"sizeof({name})", layout["sizeof"]
        yield f"__alignof__({name})", layout["align"]
        for field, place in layout["fields"].items():
            yield f"offsetof({name}, {field})", place["offset"]
            yield f"sizeof((({name}*)0)->{field})", place["size"]


def output_of(hcomm_cpu, folder, language, body):
    (folder / "probe").write_text(f"{INCLUDES}int main(void) {{ {body} return 0; }}\n")
    compiler, *flags = language
    return hcomm_cpu.must(hcomm_cpu.compile(compiler, folder / "a.out", *flags, folder / "probe"))


@pytest.mark.parametrize("language", LANGUAGES, ids=["c", "c++"])
def test_values_and_layouts_are_the_vendors(hcomm_cpu, abi, tmp_path, language):
    expected = dict([*measured_values(abi["hccl"]), *measured_values(abi["acl"])])
    body = "".join(f'printf("%lld\\n", (long long){expression});' for expression in expected)

    values = map(int, output_of(hcomm_cpu, tmp_path, language, body).split())

    assert dict(zip(expected, values, strict=True)) == expected


def test_layouts_for_own_kernels_are_the_vendors(hcomm_cpu, tmp_path):
    expected = {  # Measured with the headers of hcomm 9.2 and the runtime 9.1.
        "sizeof(HcclChannelDesc)": 496,
        "offsetof(HcclChannelDesc, remoteEndpoint)": 184,
        "offsetof(HcclChannelDesc, memHandles)": 352,
        "sizeof(CommLink)": 464,
        "offsetof(CommLink, linkAttr.hop)": 340,
        "offsetof(EndpointDesc, loc.device.serverIdx)": 56,
        "sizeof(CommMem)": 24,
        "sizeof(aclrtLaunchKernelAttr)": 20,
        "sizeof(aclrtBinaryLoadOption)": 20,
    }
    body = "".join(f'printf("%zu\\n", {expression});' for expression in expected)

    values = map(int, output_of(hcomm_cpu, tmp_path, LANGUAGES[0], body).split())

    assert dict(zip(expected, values, strict=True)) == expected


def test_a_fresh_config_is_the_vendors(hcomm_cpu, abi, tmp_path):
    expected = abi["hccl"]["HcclCommConfigInit_writes"]
    fields = [name for name in expected if not name.startswith("header_")]
    body = "HcclCommConfig c; memset(&c, 1, sizeof c); HcclCommConfigInit(&c);"
    body += 'for (int i = 0; i < 24; ++i) printf("%02x", (unsigned char)c.reserved[i]);'
    body += "".join(f'printf(" %lld", (long long)c.{field});' for field in fields)

    header, *values = output_of(hcomm_cpu, tmp_path, LANGUAGES[0], body).split()

    assert [*struct.unpack("QIIQ", bytes.fromhex(header)), *map(int, values)] == [
        *expected.values()
    ]


def test_the_operators_have_the_prototypes_of_the_specification(hcomm_cpu, tmp_path):
    text = shared("spec/hccl.h.txt").read_text()
    prototypes = re.findall(r"HcclResult\s+Hccl\w+\s*\([^)]*\)\s*;", text)
    (tmp_path / "again.c").write_text(INCLUDES + "\n".join(prototypes))

    hcomm_cpu.compile("gcc", tmp_path / "again.o", "-c", tmp_path / "again.c")

    assert len(prototypes) == 14


@pytest.mark.parametrize("language", [*LANGUAGES, ("clang++", "-xc++", "-std=c++20")], ids=str)
def test_each_header_stands_alone(hcomm_cpu, language):
    compiler, *flags = language
    include = hcomm_cpu.home / "include"
    strict = ("-fsyntax-only", "-pedantic", "-Wall", "-Wextra", "-Werror", f"-I{include}")

    for header in HEADERS:
        hcomm_cpu.must(
            program(compiler), *flags, *strict, "-include", include / header, "/dev/null"
        )


def test_every_declared_function_is_defined_and_none_is_for_a_network(hcomm_cpu):
    text = "".join((hcomm_cpu.home / "include" / header).read_text() for header in HEADERS)
    declared = set(re.findall(r"^(?!static)\w[\w *]* ((?:Hccl|acl)\w+)\(", text, re.MULTILINE))
    with (hcomm_cpu.home / "lib64/libhccl.so").open("rb") as file:
        symbols = list(ELFFile(file).get_section_by_name(".dynsym").iter_symbols())
    imported = {symbol.name for symbol in symbols if symbol["st_shndx"] == "SHN_UNDEF"}

    assert {"HcclAllReduce", "aclrtGetSocName"} < declared
    assert declared - ({symbol.name for symbol in symbols} - imported) == set()
    assert "shmget" in imported
    assert not imported & {"socket", "connect", "bind", "getaddrinfo"}


def runs_rightly(hcomm_cpu, example):
    assert hcomm_cpu.must(example).splitlines() == [f"rank {rank}: 10" for rank in range(4)]


@pytest.mark.parametrize(
    "libraries",
    [("hccl",), ("hccl", "acl_rt", "msprofiler"), ("hcomm", "ascendcl", "acl")],
    ids="+".join,
)
def test_the_example_links_under_each_name(hcomm_cpu, tmp_path, libraries):
    output = tmp_path / "example"

    runs_rightly(
        hcomm_cpu, hcomm_cpu.compile("gcc", output, EXAMPLE, "-Wl,-z,now", libraries=libraries)
    )


def test_the_example_builds_with_pkg_config(hcomm_cpu, tmp_path):
    flags = hcomm_cpu.must(program("pkg-config"), "--cflags", "--libs", "hccl").split()

    hcomm_cpu.must(program("gcc"), EXAMPLE, *flags, "-o", tmp_path / "example")

    runs_rightly(hcomm_cpu, tmp_path / "example")


def test_the_example_builds_with_cmake(hcomm_cpu, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.16)\nproject(example C)\n"
        "find_package(hccl 0.1 REQUIRED)\n"
        f'add_executable(example "{EXAMPLE}")\ntarget_link_libraries(example hccl::hccl)\n'
    )

    hcomm_cpu.must(program("cmake"), "-B", "build", cwd=tmp_path)
    hcomm_cpu.must(program("cmake"), "--build", "build", cwd=tmp_path)

    runs_rightly(hcomm_cpu, tmp_path / "build/example")
