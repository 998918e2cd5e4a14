"""Runs a few statements of Ascend C on the CPU model. tests/model/probe.h names what they see."""

import os
import subprocess
import tempfile
from dataclasses import dataclass
from typing import NamedTuple

import ml_dtypes
import numpy as np

from hccl_build.sim import Cluster, EntryPoint, KernelFault
from support import CHECKOUT, program

ARCHITECTURES = {"c100": 100, "m200": 200, "c220": 220, "c310": 310}
TYPES = {
    **{f"i{bits}": (f"int{bits}_t", np.dtype(f"int{bits}")) for bits in (8, 16, 32, 64)},
    **{f"u{bits}": (f"uint{bits}_t", np.dtype(f"uint{bits}")) for bits in (8, 16, 32, 64)},
    "f16": ("half", np.dtype(np.float16)),
    "bf16": ("bfloat16_t", np.dtype(ml_dtypes.bfloat16)),
    "f32": ("float", np.dtype(np.float32)),
    "f64": ("double", np.dtype(np.float64)),
}
CAST_MODES = {
    "N": "CAST_NONE",
    "R": "CAST_RINT",
    "F": "CAST_FLOOR",
    "C": "CAST_CEIL",
    "A": "CAST_ROUND",
    "T": "CAST_TRUNC",
    "O": "CAST_ODD",
}
SOC = "910B1"  # It gives only the size of the local buffer.
BUFFER_BYTES = 32 * 1024
N = BUFFER_BYTES // 8


def ctype(name):
    return "int4b_t" if name == "i4" else TYPES[name][0]


def dtype(name):
    return TYPES[name][1]


def compile_kernel(source, architecture, *flags, compiler="g++"):
    model = CHECKOUT / "toolchain/cpu/include"
    command = [program(compiler), "-std=c++17", "-O1", f"-I{model}", f"-I{CHECKOUT}/tests/model"]
    command += [f"-D__CCE_AICORE__={ARCHITECTURES[architecture]}", *map(str, flags), str(source)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@dataclass(frozen=True)
class Probe:
    statements: str
    source: str = "f32"
    target: str | None = None  # The source's type, unless given.
    architecture: str = "c310"

    def __str__(self):
        return f"{self.architecture}-{self.source}-{' '.join(self.statements.split())[:70]}"


class Outcome(NamedTuple):
    result: np.ndarray
    fault: str | None
    message: str
    parties: list[str]  # The calls that the fault names.
    printed: str


class Probes:
    """Compiles all of a module's probes at once."""

    def __init__(self, probes, folder):
        self._names = {probe: f"probe{i}" for i, probe in enumerate(dict.fromkeys(probes))}
        self._folder = folder
        for architecture in {probe.architecture for probe in probes}:
            self._compile(architecture)

    def _compile(self, architecture):
        lines = ['#include "probe.h"', "CPU_MODEL_OBJECT();"]
        for probe, name in self._names.items():
            if probe.architecture == architecture:
                types = f"{ctype(probe.source)}, {ctype(probe.target or probe.source)}"
                lines.append(f"PROBE({name}, {types}, {probe.statements});")
        source = self._folder / f"{architecture}.cpp"
        source.write_text("\n".join(lines))
        flags = ("-O0", "-shared", "-fPIC", "-Wl,-Bsymbolic", "-o", source.with_suffix(".so"))
        result = compile_kernel(source, architecture, *flags)
        assert result.returncode == 0, result.stderr

    def attempt(self, probe, a=(), b=(), out=()):
        """The buffers start with these values, followed by zeros."""
        buffers = [np.zeros(BUFFER_BYTES, np.uint8) for _ in range(3)]
        for buffer, values in zip(buffers, (a, b, out), strict=True):
            raw = np.ascontiguousarray(values).view(np.uint8).ravel()
            buffer[: raw.size] = raw
        outcome = _launch(self._entry(probe), buffers)
        return outcome._replace(result=outcome.result.view(dtype(probe.target or probe.source)))

    def _entry(self, probe):
        name, stem = self._names[probe], self._folder / probe.architecture
        return EntryPoint(
            symbol=name,
            soc=SOC,
            file=stem.with_suffix(".so"),
            export=f"hccl_cpu_entry_{name}",
            source=stem.with_suffix(".cpp"),
            folder=self._folder,
        )

    def run(self, probe, a=(), b=(), out=()):
        outcome = self.attempt(probe, a, b, out)
        assert outcome.fault is None, outcome.message
        return outcome.result


def _launch(entry, buffers):
    fault, message, parties = None, "", []
    with tempfile.TemporaryFile("w+") as printed, Cluster(SOC) as cluster:
        tensors = list(map(cluster[0].tensor, buffers))
        cluster[0].launch(entry, *tensors, blocks=1)
        stderr = os.dup(2)
        os.dup2(printed.fileno(), 2)
        try:
            cluster.run()
        except KernelFault as error:
            first = error.findings[0]
            fault, message, parties = first.kind, first.message, [p.name for p in first.parties]
        finally:
            os.dup2(stderr, 2)
            os.close(stderr)
        printed.seek(0)
        return Outcome(tensors[2].numpy(), fault, message, parties, printed.read())


def sample(name, seed, count=N):
    """Any bits at all, values of ordinary size, and the type's edges."""
    dice, element = np.random.default_rng(seed), dtype(name)
    bits = dice.integers(0, 256, count * element.itemsize, np.uint8).view(element)
    if element.kind in "iu":
        limits = np.iinfo(element)
        edges = np.array([limits.min, limits.min + 1, 0, 1, limits.max - 1, limits.max], element)
        ordinary = dice.integers(max(limits.min, -100), 100, count).astype(element)
    else:
        limits = ml_dtypes.finfo(element)
        sizes = [0, limits.smallest_subnormal, limits.tiny, 1, limits.max, np.inf, np.nan]
        edges = np.array([sign * float(size) for size in sizes for sign in (1, -1)]).astype(element)
        ordinary = dice.normal(0, 4, count).astype(element)
    choices = np.stack([bits, ordinary, dice.choice(edges, count)])
    return choices[dice.integers(0, 3, count), np.arange(count)]


def assert_same(actual, expected):
    """Bit for bit, so that the sign of zero counts. One NaN is as good as another."""
    actual, unsigned = actual[: expected.size], f"u{expected.itemsize}"
    assert actual.dtype == expected.dtype
    both_nan = (actual != actual) & (expected != expected)
    wrong = np.flatnonzero((actual.view(unsigned) != expected.view(unsigned)) & ~both_nan)
    assert wrong.size == 0, f"at {wrong[:5]}: {actual[wrong[:5]]}, not {expected[wrong[:5]]}"
