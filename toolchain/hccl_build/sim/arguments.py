"""Converts a launch's arguments by the entry's own C++ parameters."""

from collections.abc import Sequence
from numbers import Integral, Real
from typing import SupportsFloat

import numpy as np

from hccl_build.compile.signatures import Parameter
from hccl_build.sim.entries import numpy_type
from hccl_build.sim.tensors import Tensor


class ArgumentError(TypeError, ValueError):
    """A launch has the wrong number of arguments, or one of the wrong kind or out of range."""


def pack(symbol: str, parameters: Sequence[Parameter], arguments: Sequence[object]) -> bytes:
    """The argument block, from the first of these parameters on."""
    if len(arguments) != len(parameters):
        names = [parameter.name for parameter in parameters]
        missing = f"; {', '.join(names[len(arguments) :])} missing" * (len(arguments) < len(names))
        raise ArgumentError(
            f"{symbol}({', '.join(names)}) takes {len(names)} arguments, "
            f"not {len(arguments)}{missing}"
        )
    block = bytearray()
    for parameter, argument in zip(parameters, arguments, strict=True):
        block += bytes(parameter.offset - parameters[0].offset - len(block))
        try:
            block += _CONVERTERS[parameter.kind](parameter, argument)
        except ArgumentError as error:
            raise ArgumentError(f'parameter "{parameter.name}" of {symbol} {error}') from None
    return bytes(block)


def _pointer(parameter: Parameter, argument: object) -> bytes:
    if argument is not None and not isinstance(argument, Tensor):
        raise _wrong_kind("a pointer", "a tensor from device.tensor(...), or None", argument)
    return np.uint64(0 if argument is None else argument.addresses.start).tobytes()


def _integer(parameter: Parameter, argument: object) -> bytes:
    if not isinstance(argument, Integral | np.bool_):
        raise _wrong_kind("an integer", "a whole number", argument)
    is_signed = parameter.kind == "signed"
    bits = 1 if parameter.kind == "bool" else 8 * parameter.size - is_signed
    least, most = -(1 << bits) * is_signed, (1 << bits) - 1
    if not least <= int(argument) <= most:
        raise ArgumentError(f"holds {least} to {most}, not {argument}")
    return int(argument).to_bytes(parameter.size, "little", signed=is_signed)


def _float(parameter: Parameter, argument: object) -> bytes:
    is_short_float = isinstance(argument, np.generic) and "float" in argument.dtype.name
    if not isinstance(argument, SupportsFloat) or not (
        isinstance(argument, Real) or is_short_float
    ):
        raise _wrong_kind("a float", "a number", argument)
    dtype = numpy_type("bfloat16" if parameter.kind == "bfloat" else f"float{8 * parameter.size}")
    try:
        with np.errstate(over="ignore"):
            number = np.array(float(argument)).astype(dtype)
        if np.isinf(number) and np.isfinite(float(argument)):
            raise OverflowError
    except OverflowError:
        raise ArgumentError(f"is a {dtype}, which cannot hold {argument}") from None
    return number.tobytes()


def _struct(parameter: Parameter, argument: object) -> bytes:
    if not isinstance(argument, bytes | bytearray | np.void | np.ndarray):
        raise _wrong_kind("a struct", "bytes or a NumPy record", argument)
    content = bytes(argument) if isinstance(argument, bytes | bytearray) else argument.tobytes()
    if len(content) != parameter.size:
        raise ArgumentError(
            f"is a struct of {parameter.size} bytes, not {len(content)}; "
            "np.dtype(..., align=True) pads a record as C++ does"
        )
    return content


def _wrong_kind(kind: str, wanted: str, argument: object) -> ArgumentError:
    return ArgumentError(f"is {kind}: pass {wanted}, not {type(argument).__name__}")


_CONVERTERS = {
    "pointer": _pointer,
    "signed": _integer,
    "unsigned": _integer,
    "bool": _integer,
    "float": _float,
    "bfloat": _float,
    "struct": _struct,
}
