"""From a struct's bytes to the values of its fields, as `encode` takes them."""

from contextlib import suppress
from pathlib import Path
from struct import iter_unpack, pack

from hccl_build.tiling.checks import check_integer, check_text
from hccl_build.tiling.model import Field, Scalar, Struct
from hccl_build.toml_tables import Faults


def decode(
    struct: Struct, blob: bytes, faults: Faults, file: Path, path: str = ""
) -> dict[str, object]:
    """Leaves out reserved fields and nested structs that hold only zeros.

    A value that the field may not hold is still given, and also goes to `faults`.
    """
    values: dict[str, object] = {}
    for field in struct.fields:
        own = blob[field.offset : field.end]
        if (field.reserved or field.is_struct) and not any(own):
            continue
        if isinstance(field.type, Struct):
            values[field.name] = decode(field.type, own, faults, file, f"{path}{field.name}.")
            continue
        with faults.within(file, label=path + field.name):
            if field.is_text:
                text = own.partition(b"\0")[0]
                values[field.name] = _text(text)
                check_text(field, text)
            else:
                values[field.name] = _numbers(field, field.type, own)
                _check_numbers(field, field.type, own)
    return values


def _text(text: bytes) -> str | list[int]:
    try:
        return text.decode()
    except UnicodeDecodeError:
        return list(text)


def _numbers(field: Field, scalar: Scalar, blob: bytes) -> object:
    """An array ends at its last item that is not zero."""
    names = {number: name for name, number in field.named_values.items()}
    items = [
        _shortest(number) if scalar.name == "float32" else names.get(number, number)
        for (number,) in iter_unpack(f"<{scalar.code}", blob)
    ]
    if field.count is None:
        return items[0]
    return items[: -(-len(blob.rstrip(b"\0")) // scalar.size)]


def _check_numbers(field: Field, scalar: Scalar, blob: bytes) -> None:
    if field.ranges:
        for (number,) in iter_unpack(f"<{scalar.code}", blob):
            check_integer(field, number)


def _shortest(number: float) -> float:
    """0.1 and not 0.10000000149011612, which are the same float32."""
    for digits in range(1, 10):
        short = float(f"{number:.{digits}g}")
        with suppress(OverflowError):  # Rounding can pass the greatest float32.
            if pack("<f", short) == pack("<f", number):
                return short
    return number
