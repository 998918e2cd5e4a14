"""Deletes each barrier, event and flag wait in kernels/ in turn, and counts what `verify` catches.

Run it as `scripts/mutants`. It fails if fewer than 95% are caught.
"""

import re
import sys
import tempfile
from pathlib import Path

from support import CHECKOUT
from support.workshop import Workshop

LEAST_CAUGHT = 0.95
SYNCHRONISATION = re.compile(
    r"AscendC::(PipeBarrier|SetFlag|WaitFlag)<\w+>\(\w*\);"
    r"|Await<[\w:]+>\(\);"
    r"|[\w().]*\b(Meet|ExchangeNotes|ShareResults)\(\);"
    r"|(?P<poll> && StepIn\(inbox_, arrived\) == step_)"
)
# Between them, these run every line of the headers. The quickest come first.
OBJECTS = (
    ("dynamic_add_int8_v80", "dynamic_add_int64_v80", "MemSet*910"),
    ("hccl_ar_superkernel_int32", "hccl_aiv_sync_op"),
    ("hccl_aiv_reduce_scatter_v_op", "hccl_aiv_reduce_scatter_op"),
)


def mutants():
    for header in sorted(CHECKOUT.glob("kernels/**/*.h")):
        text = header.read_text()
        for found in SYNCHRONISATION.finditer(text):
            line = text.count("\n", 0, found.start()) + 1
            mutated = text[: found.start()] + ("" if found["poll"] else ";") + text[found.end() :]
            yield header.relative_to(CHECKOUT), line, found[0].strip(), mutated


def kinds_found(workshop):
    """Those of the first objects that fail. A compile error is no catch, and raises."""
    for patterns in OBJECTS:
        if failures := workshop.json("verify", *patterns)["failures"]:
            return sorted({failure["kind"] for failure in failures})
    return []


def main():
    with tempfile.TemporaryDirectory() as folder:
        workshop = Workshop(Path(folder))
        if kinds := kinds_found(workshop):
            sys.exit(f"the unchanged kernels fail: {', '.join(kinds)}")
        caught = []
        for header, line, statement, mutated in mutants():
            copy = workshop.write(header, mutated)
            caught.append(kinds_found(workshop))
            copy.unlink()
            print(
                f"{header}:{line}: {statement}  {', '.join(caught[-1]) or 'SURVIVED'}", flush=True
            )
    share = sum(map(bool, caught)) / len(caught)
    print(f"{sum(map(bool, caught))} of {len(caught)} caught ({share:.0%})")
    sys.exit(share < LEAST_CAUGHT)


if __name__ == "__main__":
    main()
