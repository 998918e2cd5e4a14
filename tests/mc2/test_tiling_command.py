"""`tiling encode` and `tiling decode`, on blocks that are packed here at the documented offsets."""

import struct
import tomllib

import pytest

from hccl_build.diagnostics import UserError
from support.mc2 import dumps_of, fields_in

ALGORITHM = "AllReduce=level0:ring"
VALUES = f'struct = "Mc2CcTiling"\n[fields]\nalgConfig = "{ALGORITHM}"\nopType = "ALLREDUCE"\n'


def cc_block(size=512, group=b"", algorithm=None, op=2, reduction=0, source=0):
    algorithm = algorithm or ALGORITHM.encode()
    block = struct.pack("<3xB10xBx128s128sII", 1, source, group, algorithm, op, reduction)
    return block.ljust(size, b"\0")


def decode(lab, blob, *options, name="Mc2CcTiling"):
    return lab.run("tiling", "decode", name, lab.write("dump", blob), *options)


def test_a_block_is_encoded_and_decoded(lab):
    text = VALUES + 'groupName = "组"\nreduceType = " hccl_reduce_max"\nsrcDataType = "hif8"'
    expected = cc_block(group="组".encode(), reduction=2, source=14)
    values = lab.write("values.toml", "\ufeff" + text.replace("\n", "\r\n"))

    lab.run("tiling", "encode", values, "--output", "block")
    result = decode(lab, expected)

    assert (lab.folder / "block").read_bytes() == expected
    assert (result.returncode, result.stderr) == (0, "")
    names = ("groupName", "opType", "reduceType", "srcDataType", "version")
    assert list(map(fields_in(result.stdout).get, names)) == ["组", "ALLREDUCE", "MAX", "HIF8", 1]


def test_the_block_of_8_1_is_recognised_and_written_again(lab):
    result = decode(lab, cc_block(280))

    document = tomllib.loads(result.stdout)
    assert (result.returncode, document["release"]) == (0, "8.1")
    assert "srcDataType" not in document["fields"]
    assert dumps_of().to_bytes(lab.write("values.toml", result.stdout)) == cc_block(280)


def test_a_struct_that_nests_the_block_of_8_1_is_recognised_too(lab):
    fields = '[{ name = "cc", type = "Mc2CcTiling" }, { name = "scale", type = "float" }]'
    lab.write("kernels/tiling/own.toml", f"struct.Own.fields = {fields}")

    result = decode(lab, cc_block(280) + struct.pack("<f4x", 0.1), name="Own")

    assert 'release = "8.1"' in result.stdout
    assert fields_in(result.stdout)["scale"] == 0.1


@pytest.mark.parametrize(
    ("line", "code", "words"),
    [
        (f'groupName = "{"g" * 128}"', "too-long", "at most 127 bytes"),
        (f'groupName = "{"组" * 43}"', "too-long", "129 bytes"),
        ('groupName = "a\\u0000b"', "bad-value", "end the string early"),
        ("groupName = 7", "bad-value", "give a string"),
        ("skipBufferWindowCopy = 3", "out-of-range", "use 0 to 2"),
        ("stepSize = 256", "out-of-range", "use 0 to 255"),
        ("stepSize = -1", "out-of-range", "-1 is out of range"),
        (f"stepSize = 0x{'f' * 5000}", "out-of-range", "the number is out of range"),
        ("stepSize = true", "bad-value", "give an integer"),
        ("stepSize = 1.0", "bad-value", "give an integer"),
        ('reduceType = "RESERVED"', "out-of-range", "255 is out of range"),
        ('reduceType = "summ"', "unknown-name", 'did you mean "SUM"'),
        (f"reserved = {[1] * 10}", "too-long", "at most 9"),
        ("stepsize = 1", "unknown-name", 'did you mean "stepSize"'),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_value_is_named_with_its_field(lab, line, code, words):
    with pytest.raises(UserError) as raised:
        dumps_of().to_bytes(lab.write("values.toml", VALUES + line))

    (fault,) = raised.value.diagnostics
    assert fault.code == code
    assert fault.message.startswith(line.split()[0] + ": ")
    assert words in str(fault)


def test_all_mistakes_are_named_and_nothing_is_written(lab):
    text = 'struct = "Mc2CcTiling"\nfields.algConfig = "allreduce=level0:ring"'

    result = lab.run("tiling", "encode", lab.write("values.toml", text), "-o", "block")

    assert result.returncode == 1
    assert 'unknown algConfig "allreduce=level0:ring"' in result.stderr
    assert f'did you mean "{ALGORITHM}"' in result.stderr
    assert "error[missing-value]: opType" in result.stderr
    assert not (lab.folder / "block").exists()


def test_a_damaged_dump_is_still_printed(lab):
    result = decode(lab, cc_block(group=b"\xff" * 128, algorithm=b"\x1b[2J", op=21))

    assert result.returncode == 1
    assert fields_in(result.stdout)["groupName"] == [255] * 128
    assert "error[too-long]: groupName" in result.stderr
    assert 'unknown algConfig "\\x1b[2J"' in result.stderr
    assert "error[out-of-range]: opType: 21" in result.stderr


@pytest.mark.parametrize(
    ("blob", "options", "words"),
    [
        (bytes(64), [], "has 64 bytes, but Mc2CcTiling has 512, or 280 in 8.1"),
        (bytes(600), [], "give --offset"),
        (bytes(512), ["--release=8.1"], "has 512 bytes, but Mc2CcTiling has 280 in 8.1"),
        (bytes(600), ["--offset=100"], "pass the end of the dump"),
        (b"00\n0x0064", ["--hex"], "line 2 is not pairs"),
    ],
    ids=["small", "large", "release", "offset", "hex"],
)
def test_a_dump_that_is_not_the_block_is_refused(lab, blob, options, words):
    result = decode(lab, blob, *options)

    assert (result.returncode, result.stdout) == (1, "")
    assert words in result.stderr


def test_a_block_is_read_from_within_a_dump_in_hexadecimal(lab):
    dump = b"\xee" * 64 + cc_block(group=b"tp\0stale") + b"\xee" * 8
    text = ",\r\n".join(f"0x{byte:02X}" for byte in dump)

    result = decode(lab, text, "--hex", "--offset=0x40")

    assert fields_in(result.stdout)["groupName"] == "tp"


def test_an_endless_dump_is_refused(lab):
    assert "error[too-large]" in lab.run("tiling", "decode", "Mc2CcTiling", "/dev/zero").stderr


def test_the_values_are_not_overwritten_by_their_block(lab):
    values = lab.write("values.toml", VALUES)

    result = lab.run("tiling", "encode", values, "--output", values)

    assert (result.returncode, values.read_text()) == (2, VALUES)
