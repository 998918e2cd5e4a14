"""From the values of a struct's fields to its bytes."""

from collections.abc import Mapping
from pathlib import Path
from struct import pack

from hccl_build.catalog.names import Names
from hccl_build.diagnostics import did_you_mean
from hccl_build.tiling.checks import check_integer, check_text
from hccl_build.tiling.model import Field, Scalar, Struct
from hccl_build.toml_lines import KeyPath
from hccl_build.toml_tables import Faults, TableError


def encode(
    struct: Struct, values: Mapping[str, object], faults: Faults, file: Path, path: KeyPath
) -> bytes:
    """A field that is left out has its default, or zeros. The values stand at `path` in `file`."""
    blob = bytearray(struct.size)
    fields = {field.name: field for field in struct.fields}
    for name in values:
        with faults.within(file, (*path, name), _label(path, name)):
            if name not in fields:
                remedy = did_you_mean(name, fields, otherwise=f"use {', '.join(fields)}")
                raise TableError("unknown-name", f"{struct.name} has no such field", remedy)
    for name, field in fields.items():
        with faults.within(file, (*path, name), _label(path, name)):
            if isinstance(field.type, Scalar):
                given = values.get(name, field.default)
                blob[field.offset : field.end] = (
                    _zeros(field) if given is None else encode_field(field, given)
                )
            elif name in values:
                if not isinstance(table := values[name], dict):
                    raise _wrong_type(f"a table of the fields of {field.type.name}")
                blob[field.offset : field.end] = encode(
                    field.type, table, faults, file, (*path, name)
                )
    return bytes(blob)


def _label(path: KeyPath, field: str) -> str:
    return ".".join(map(str, (*path[1:], field)))


def encode_field(field: Field, value: object) -> bytes:
    """For a field that is not a struct. An array that is short is filled up with zeros."""
    if field.count is None:
        return _encode_number(field, value)
    if field.is_text and isinstance(value, str):
        if "\0" in value:
            raise TableError("bad-value", "a zero would end the string early", "remove it")
        check_text(field, value.encode())
        return value.encode().ljust(field.size, b"\0")
    if not isinstance(value, list):
        raise _wrong_type("a string" if field.is_text else "an array of numbers")
    if len(value) > field.count:
        raise TableError("too-long", f"it has {len(value)} items", f"give at most {field.count}")
    blob = b"".join(
        _encode_number(field, item) for item in [*value, *[0] * (field.count - len(value))]
    )
    if field.is_text:
        check_text(field, blob.partition(b"\0")[0])
    return blob


def _zeros(field: Field) -> bytes:
    try:
        return encode_field(field, 0 if field.count is None else [])
    except TableError as error:
        raise TableError("missing-value", "it needs a value", error.remedy) from error


def _encode_number(field: Field, value: object) -> bytes:
    scalar = field.type
    assert isinstance(scalar, Scalar)
    if field.enum and isinstance(value, str):
        value = Names(field.name, field.named_values.items()).one(field.enum.short(value))
    if scalar.is_float:
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise _wrong_type("a number")
        try:
            return pack(f"<{scalar.code}", float(value))
        except OverflowError as error:
            message = f"the number is out of range for {scalar.name}"
            raise TableError("out-of-range", message, "use a smaller one, or inf") from error
    if type(value) is not int:
        raise _wrong_type("an integer or a name" if field.enum else "an integer")
    check_integer(field, value)
    return pack(f"<{scalar.code}", value)


def _wrong_type(wanted: str) -> TableError:
    return TableError("bad-value", "the value has the wrong type", f"give {wanted}")
