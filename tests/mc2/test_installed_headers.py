"""The MC2 headers of the hcomm-cpu package."""

import struct

import pytest

from hccl_build.generate.headers import header_paths
from hccl_build.generate.sources import generate_sources
from hccl_build.toml_tables import Faults
from support import CHECKOUT, program
from support.mc2 import STRICT, dumps_of, fields_in

HEADERS = (
    *("register/tilingdata_base.h", "tiling/hccl/hccl_tilingdata.h", "tiling/hccl/hccl_tiling.h"),
    *("kernel_tiling/hccl_structs.h", "checker/checker_def.h", "checker/transformer.h"),
    *("hccl/dtype_common.h", "mc2_hcom_topo_info.h"),
)
C_HEADERS = ("hccl/hcom.h", "hccl/hccl_rank_graph.h", "hccl/hccl_res.h", "hccl/hccl_cpu_fused.h")


@pytest.mark.parametrize("header", [*HEADERS, *C_HEADERS])
def test_a_header_stands_alone(hcomm_cpu, header):
    include = hcomm_cpu.home / "include"
    language = ("-xc", "-std=c99") if header in C_HEADERS else ("-xc++", "-std=c++11")

    hcomm_cpu.must(
        *(program("g++"), "-fsyntax-only", *STRICT, f"-I{include}", *language),
        *("-include", include / header, "/dev/null"),
    )


def test_a_manifest_can_ask_for_every_generated_header_of_fused_operators(lab):
    lab.write("kernels/tiling/own.toml", 'struct.Tile.fields = [{ name = "x", type = "int8" }]')

    generate_sources(lab.workspace, [])

    paths = header_paths(lab.workspace)
    generated = lab.build_dir.glob("include/**/*.h")
    assert sorted(paths) == sorted(p for p in generated if p.parent.name not in ("host", "launch"))
    assert len({path.name for path in paths}) == len(paths) == 8


@pytest.fixture(scope="module")
def config(hcomm_cpu, tmp_path_factory):
    output = tmp_path_factory.mktemp("config") / "config"
    return hcomm_cpu.compile(
        "g++", output, "-std=c++11", CHECKOUT / "tests/mc2/programs/config.cpp"
    )


@pytest.mark.parametrize(("soc", "device_type"), [("910B", 1), ("910_93", 255)])
def test_the_config_fills_the_documented_bytes(hcomm_cpu, config, soc, device_type):
    cc = struct.Struct("<4B9x3B128s128sII232x")
    expected = [
        struct.pack("<4I24xBxHHB17x", 100, 2, 72, 584, 250, 0x102, 0x304, device_type),
        cc.pack(0, 0, 0, 1, 2, 11, 4, b"tp", b"AllReduce=level0:ring", 2, 3),
        cc.pack(1, 2, 5, 1, 1, 1, 3, b"g" * 127, b"ReduceScatter=level0:fullmesh", 7, 2),
    ]

    result = hcomm_cpu.run(config, HCCL_CPU_SOC=soc)

    assert result.stdout.splitlines() == [block.hex() for block in expected]
    assert "groupName has 128 bytes; use at most 127" in result.stderr
    assert "debugMode is 5; use 0 to 4 or 250 to 255" in result.stderr


def test_what_the_config_fills_decodes_and_encodes_again(hcomm_cpu, config, lab):
    blobs = map(bytes.fromhex, hcomm_cpu.must(config).split())
    dumps, faults, decoded = dumps_of(), Faults(), []

    for name, blob in zip(("Mc2InitTiling", "Mc2CcTiling", "Mc2CcTiling"), blobs, strict=True):
        text = dumps.to_toml(dumps.find(name), None, blob, faults, config)
        assert dumps.to_bytes(lab.write("values.toml", text)) == blob
        decoded.append(fields_in(text))

    faults.raise_any()
    assert decoded[0]["offset"] == [72, 584]
    assert [fields["opType"] for fields in decoded[1:]] == ["ALLREDUCE", "REDUCE_SCATTER"]
