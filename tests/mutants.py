"""Deletes each barrier, event and flag wait in kernels/ in turn, and counts what `verify` catches.

Run it as `scripts/mutants [HEADER...]`. It fails if one survives that is not explained here.
"""

import re
import sys
import tempfile
from pathlib import Path

from support import CHECKOUT
from support.workshop import Workshop

SYNCHRONISATION = re.compile(
    r"AscendC::(PipeBarrier|SetFlag|WaitFlag)<\w+>\(\w*\);"
    r"|Await<[\w:]+>\(\);"
    r"|[\w().]*\b(Meet\(\)|MeetWith\(0\)|ShareResults\(\));"
    r"|(?<= )(Wait|Flush)\(.+\);"
    r"|if \(word >> kFlagBits != step_\) break;"
)
# Objects of one dtype, which build sooner than the real ones.
CATALOG = """
format = 1
[family.channel]
name = "channel"
template = "collective.cpp.j2"
socs = ["950"]
axes.dtype = ["int32"]
entries = [{ symbol = "do_{op}", axes.op = ["send", "recv"], layout = "mesh", operator = "{op}" }]

[family.listed]
name = "listed"
template = "collective.cpp.j2"
socs = ["910B1"]
axes.dtype = ["int32"]
entries = [{ symbol = "{name}", layout = "server_v16", operator = "all_to_all_v" }]

[family.across_servers]
name = "across_servers"
template = "collective.cpp.j2"
socs = ["910B1"]
axes.dtype = ["int32"]
[[family.across_servers.entries]]
symbol = "{name}"
layout = "server"
operator = "all_to_all"
across_servers = true
fusable = true
"""
# A mutant must be caught by each target whose pattern its header matches. A target's groups of
# objects are tried in turn, the quickest first. Between them, they run every line of those headers.
TARGETS = {
    "before the 950": (
        r"^(?!.*(mailboxes|network_card))",
        [
            [
                "dynamic_add_int8_v80",
                "dynamic_add_int64_v80",
                "dynamic_mul_int64_v80",
                "MemSet*910",
            ],
            ["hccl_ar_superkernel_int32", "hccl_aiv_sync_op"],
            ["listed"],
            ["hccl_aiv_reduce_scatter_v_op", "hccl_aiv_reduce_scatter_op"],
        ],
    ),
    "950": (r"barrier|exchange|patterns", [["hccl_ar_superkernel_mesh_1d_twoshot_int32"]]),
    "send and receive": (r"barrier|exchange", [["channel"]]),
    "network card": (r"mailboxes|network_card", [["across_servers"]]),
}
ONE_LINE = "the model's work requests lie in one cache line, so either flush suffices"
DRAIN = "AscendC::PipeBarrier<PIPE_ALL>();"
EXCHANGE_DRAINS = f"{DRAIN}  // In a fused kernel, TPipe drains nothing."
# By target and by the line's text.
EXPLAINED = {
    **{
        (target, line): "only the 910B's sync object and users' kernels call Meet"
        for target in ("950", "send and receive")
        for line in ("MeetWith(0);", DRAIN)
    },
    ("send and receive", EXCHANGE_DRAINS): "a send is never fused",
    (
        "send and receive",
        "AICORE_INLINE void ShareResults() { barrier_.MeetWith(0); }",
    ): "never called",
    ("network card", "Flush(slot);"): ONE_LINE,
    ("network card", "Flush(slot + sizeof(request) - sizeof(uint64_t));"): ONE_LINE,
}


def mutants(wanted):
    for path in sorted(CHECKOUT.glob("kernels/**/*.h")):
        header, text = path.relative_to(CHECKOUT), path.read_text()
        if wanted and not any(name in str(header) for name in wanted):
            continue
        for found in SYNCHRONISATION.finditer(text):
            line = text.count("\n", 0, found.start()) + 1
            mutated = text[: found.start()] + ";" + text[found.end() :]
            yield header, line, text.splitlines()[line - 1].strip(), mutated


def kinds_found(workshop, groups):
    """Those of the first objects that fail. A compile error is no catch, and raises."""
    for patterns in groups:
        if failures := workshop.json("verify", *patterns)["failures"]:
            return sorted({failure["kind"] for failure in failures})
    return []


def main():
    caught = explained = survived = 0
    with tempfile.TemporaryDirectory() as folder:
        workshop = Workshop(Path(folder))
        workshop.write("kernels/mutants.toml", CATALOG)
        checked = set()
        for header, line, statement, mutated in mutants(sys.argv[1:]):
            for target, (pattern, groups) in TARGETS.items():
                if not re.search(pattern, str(header)):
                    continue
                if target not in checked and (kinds := kinds_found(workshop, groups)):
                    sys.exit(f"the unchanged kernels fail: {', '.join(kinds)}")
                checked.add(target)
                copy = workshop.write(header, mutated)
                verdict = ", ".join(kinds_found(workshop, groups))
                copy.unlink()
                if verdict:
                    caught += 1
                elif reason := EXPLAINED.get((target, statement)):
                    explained, verdict = explained + 1, f"survives: {reason}"
                else:
                    survived, verdict = survived + 1, "SURVIVED"
                print(f"{header}:{line}: {statement}  [{target}] {verdict}", flush=True)
    print(f"{caught} caught, {explained} explained, {survived} survived")
    sys.exit(survived > 0)


if __name__ == "__main__":
    main()
