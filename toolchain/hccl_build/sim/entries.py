"""Compiled kernels, and the functions in them that can be launched."""

import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from pathlib import Path
from types import MappingProxyType
from typing import Any, TypeAlias

import numpy as np

from hccl_build.compile.signatures import Parameter, Signature, read_signatures
from hccl_build.compile.standalone import BuiltSource, build_source
from hccl_build.sim.session import soc_named

StrPath: TypeAlias = str | os.PathLike[str]


@dataclass(frozen=True, kw_only=True)
class EntryPoint:
    """A `__global__` function, compiled for the CPU model."""

    symbol: str
    soc: str
    dtype_name: str | None = None  # As the catalog names it.
    file: Path = field(repr=False)  # The object.
    export: str = field(repr=False)  # The symbol of its launcher there.
    source: Path = field(repr=False)
    folder: Path = field(repr=False)  # Where it was compiled.

    @property
    def dtype(self) -> np.dtype[Any]:
        """The element type that the catalog gives the entry."""
        if self.dtype_name is None:
            raise ValueError(f"{self.symbol} has no dtype; a catalog entry gets one from `dtypes`")
        return numpy_type(self.dtype_name)

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        return _signatures(self.file, self.source, self.file.stat().st_ctime_ns)[
            self.symbol
        ].parameters


@lru_cache(maxsize=16)
def _signatures(file: Path, source: Path, _version: int) -> Mapping[str, Signature]:
    return read_signatures(file, source)


class _EntryPoints(dict[str, EntryPoint]):
    def __init__(self, source: Path, soc: str, build: Callable[..., BuiltSource]) -> None:
        self._source, self._soc, self._build = source, soc, build
        self._add(build())

    def __missing__(self, name: str) -> EntryPoint:
        if "<" in name or "::" in name:  # Such as "add<half, 8>", which is built when asked for.
            self._add(self._build(instances=[name]))
        if name not in self:
            raise KeyError(
                f"{self._source.name} has no __global__ function {name}; "
                f"it has: {', '.join(self) or 'none'}. "
                f"For a template, give its arguments, as in {name}<half>"
            )
        return self[name]

    def _add(self, built: BuiltSource) -> None:
        for message in built.messages:
            warnings.warn(message, stacklevel=4)
        for symbol, signature in read_signatures(built.object).items():
            entry = EntryPoint(
                symbol=symbol,
                soc=self._soc,
                file=built.object,
                export=signature.export,
                source=self._source,
                folder=built.folder,
            )
            self.setdefault(symbol, entry)


def compile_kernel(
    source: StrPath,
    *,
    soc: str,
    defines: Mapping[str, object] = MappingProxyType({}),
    include_dirs: Iterable[StrPath] = (),
    auto_sync: bool = False,
    tiling: StrPath | Iterable[StrPath] = (),
) -> Mapping[str, EntryPoint]:
    """Builds an Ascend C file, or finds it in the cache. Gives its `__global__` functions by name.

    `auto_sync` assumes the synchronisation that the vendor's `--cce-auto-sync` inserts.
    `tiling` is the host's header, or headers, whose tiling data `GET_TILING_DATA` reads.
    Raises `UserError`, with the compiler's messages, if the file does not compile.
    """
    chip = soc_named(soc)
    file = Path(source).absolute()
    build = partial(
        build_source,
        file,
        chip,
        defines=dict(defines),
        include_dirs=_absolute(include_dirs),
        auto_sync=auto_sync,
        tiling=_absolute(tiling),
    )
    return _EntryPoints(file, chip.name, build)


def _absolute(paths: StrPath | Iterable[StrPath]) -> tuple[Path, ...]:
    each = [paths] if isinstance(paths, str | os.PathLike) else paths
    return tuple(Path(path).absolute() for path in each)


def numpy_type(name: str) -> np.dtype[Any]:
    """NumPy's type for a dtype of the catalog. Raises `TypeError` if there is none."""
    if hasattr(np, name):
        return np.dtype(name)
    import ml_dtypes  # It takes longer to load than all else together.

    extended = name.replace("fp8_", "float8_").replace("e8m0", "e8m0fnu")
    return np.dtype(getattr(ml_dtypes, extended, name))
