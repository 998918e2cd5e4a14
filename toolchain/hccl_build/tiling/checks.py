"""What a field may hold. Encoding refuses what these name, and decoding reports it."""

from hccl_build.diagnostics import did_you_mean
from hccl_build.tiling.model import Field
from hccl_build.toml_tables import TableError


def check_integer(field: Field, value: int) -> None:
    if not any(low <= value <= high for low, high in field.allowed):
        # Python refuses to print an integer of thousands of digits.
        shown = value if value.bit_length() <= 128 else "the number"
        raise TableError("out-of-range", f"{shown} is out of range", f"use {field.allowed_text}")


def check_text(field: Field, text: bytes) -> None:
    """`text` is what stands before the terminating zero."""
    if len(text) >= field.size:
        message = f"the string is too long: it has {len(text)} bytes before any zero"
        raise TableError("too-long", message, f"use at most {field.size - 1} bytes of UTF-8")
    shown = text.decode(errors="backslashreplace")
    if field.choices and shown not in field.choices:
        remedy = did_you_mean(
            shown, field.choices, otherwise=f"use one of {', '.join(field.choices)}"
        )
        raise TableError("unknown-name", f"unknown {field.name} {_quoted(shown)}", remedy)


def _quoted(text: str) -> str:
    """A dump can hold anything, which must not reach a terminal as control codes."""
    return '"' + "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text) + '"'
