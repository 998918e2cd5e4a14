"""Runs a few statements of Ascend C on the CPU model. tests/model/probe.h names what they see."""

from dataclasses import dataclass

import ml_dtypes
import numpy as np

from hccl_build.sim import Cluster, KernelFault, compile_kernel
from support import CHECKOUT

SOCS = {"c100": "910", "m200": "310P3", "c220": "910B1", "c310": "950"}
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
BUFFER_BYTES = 32 * 1024
N = BUFFER_BYTES // 8


def ctype(name):
    return "int4b_t" if name == "i4" else TYPES[name][0]


def dtype(name):
    return TYPES[name][1]


@dataclass(frozen=True)
class Probe:
    statements: str
    source: str = "f32"
    target: str | None = None  # The source's type, unless given.
    architecture: str = "c310"
    blocks: int = 1

    def __str__(self):
        return f"{self.architecture}-{self.source}-{' '.join(self.statements.split())[:70]}"


class Probes:
    """Compiles all of a module's probes at once."""

    def __init__(self, probes, folder):
        self._entries = {}
        for architecture, soc in SOCS.items():
            own = [probe for probe in dict.fromkeys(probes) if probe.architecture == architecture]
            if not own:
                continue
            lines = ['#include "probe.h"']
            for number, probe in enumerate(own):
                types = f"{ctype(probe.source)}, {ctype(probe.target or probe.source)}"
                lines.append(f"PROBE(probe{number}, {types}, {probe.statements})")
            source = folder / f"{architecture}.cpp"
            source.write_text("\n".join(lines))
            entries = compile_kernel(source, soc=soc, include_dirs=[CHECKOUT / "tests/model"])
            self._entries |= {probe: entries[f"probe{i}"] for i, probe in enumerate(own)}

    def run(self, probe, a=(), b=(), out=()):
        """On both cores, which must agree. The buffers start with these values, then zeros."""
        checked, fast = (self._launch(probe, (a, b, out), checks) for checks in (True, False))
        assert checked.tobytes() == fast.tobytes(), "the two cores differ"
        return checked.view(dtype(probe.target or probe.source))

    def findings(self, probe, a=()):
        try:
            self._launch(probe, (a, (), ()), checks=True)
        except KernelFault as fault:
            return fault.findings
        return []

    def _launch(self, probe, contents, checks):
        with Cluster(SOCS[probe.architecture], checks=checks) as cluster:
            buffers = []
            for values in contents:
                raw = np.ascontiguousarray(values).tobytes()
                buffers.append(cluster[0].tensor(raw.ljust(BUFFER_BYTES, b"\0")))
            cluster[0].launch(self._entries[probe], *buffers, blocks=probe.blocks)
            cluster.run()
            return buffers[2].numpy()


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
