"""Rules on arguments, tensors and queues that the model enforces as a kernel runs."""

import re

import numpy as np
import pytest

from support.probes import Probe

PIPE = "TPipe pipe; TQue<TPosition::VECIN, 1> queue; "
QUEUE = PIPE + "pipe.InitBuffer(queue, 1, 64); "
CYCLE = """{ auto tile = queue.AllocTensor<T>(); DataCopy(tile, x, 16); queue.EnQue(tile);
    tile = queue.DeQue<T>(); Adds(out, tile, T(1), 16); PipeBarrier<PIPE_V>();
    queue.FreeTensor(tile); }"""
POOL = f"{PIPE} TBufPool<TPosition::VECCALC> pool; pipe.InitBufPool(pool, 256);"
V = "PipeBarrier<PIPE_V>();"
# Three elements of `part` get a value. The probe stores all of `out`, which then needs values too.
PART = "auto part = Buffer<T>(3); Duplicate(part, T(1), 3); PipeBarrier<PIPE_V>();"
BITS = "auto bits = Buffer<uint8_t>(4);"
BY_BITS = "SELMODE::VSEL_TENSOR_TENSOR_MODE"
V_MTE2 = "SetFlag<HardEvent::V_MTE2>(id); WaitFlag<HardEvent::V_MTE2>(id)"

# `@faulty|correct@` marks where a statement breaks the rule, and how it would keep it.
RULES = {
    ("c100", "unsupported"): [
        "DataCopy(out, x, @0|8@)",
        "Cast(Buffer<half>(2), a, RoundMode::CAST_@FLOOR|ODD@, 64)",
        "SetAtomicAdd<@half|float@>(); SetAtomicNone()",
        "Select(out, Buffer<uint8_t>(1), a, b, SELMODE::VSEL_@TENSOR_TENSOR_MODE|CMPMASK_SPR@, 8)",
    ],
    ("c310", "unsupported"): ["Add(out, a, b, @0|1@)"],
    ("c310", "mutex-misuse"): [
        "Mutex::Lock<PIPE_V>(0); @|Mutex::Unlock<PIPE_V>(0)@",
        "Mutex::Lock<PIPE_V>(0); Mutex::Unlock<PIPE_@MTE2|V@>(0)",
    ],
    ("c310", "pipe-race"): [
        """const auto id = AllocMutexID(), other = AllocMutexID();
        Mutex::Lock<PIPE_MTE2>(id); DataCopy(b, x, 8); Mutex::Unlock<PIPE_MTE2>(id);
        const auto used = @other|id@; Mutex::Lock<PIPE_V>(used); Abs(out, b, 8);
        Mutex::Unlock<PIPE_V>(used); ReleaseMutexID(other)""",
    ],
    ("c220", "local-overflow"): [
        f"{POOL} pool.InitBuffer(queue, 2, @129|128@)",
        f"{POOL} pool.InitBuffer(queue, @5|4@, 32)",
    ],
    ("c220", "queue-misuse"): [
        f"""{POOL} pool.InitBuffer(queue, 1, 64); pool.Reset();
        @|pool.InitBuffer(queue, 1, 64)@; {CYCLE}""",
    ],
    ("c220", "unsupported"): [
        "DataCopyPad(out, x, {1, 4, 0, 0, 0}, {true, @9|8@, 0, 0})",
        "Abs(out, a, @65|64@, 1, {})",
        "Compare(Buffer<uint8_t>(2), Buffer<int>(0), Buffer<int>(1), CMPMODE::@LT|EQ@, 64)",
        "@|SetDeqScale(1)@; Cast(Buffer<half>(2), Buffer<int>(0), RoundMode::CAST_NONE, 8)",
        "SetMaskCount(); @|SetMaskNorm()@; Abs(out, a, 64, 1, {})",
        "Abs(out, a, 64, 1, {@0|1@, 1, 8, 8})",
        "Select(out, Buffer<uint8_t>(1), a, @b|T()@, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64)",
    ],
    ("c220", "field-overflow"): [
        "DataCopy(out, x, DataCopyParams(@4096|4095@, 0, 0, 0))",
        "DataCopyParams shape; shape.blockLen = @65536 +|@ 32; DataCopyPad(out, x, shape, {})",
        "DataCopyExtParams shape; shape.blockCount = @65536 +|@ 1; DataCopyPad(out, x, shape, {})",
        "DataCopyParams shape(2, 1, 0, 0); shape.srcStride = @-1|1@; DataCopy(out, x, shape)",
        "Add(out, a, out, 64, @256|255@, {1, 1, 1, 0, 0, 0})",
        "WholeReduceSum(out, a, 64, @256|255@, 1, 1, 0)",
        "Brcb(out, a, @256|25@, {})",
        "Abs(out, a, @-1|1@)",
    ],
    ("c220", "zero-mask"): [
        "Abs(out, a, @0|1@, 1, {})",
        # A repeat of 32-bit elements has no upper half.
        "uint64_t bits[2] = {@0|1@, 1}; Abs(out, a, bits, 1, {})",
    ],
    ("c220", "mask-left-on"): [
        "SetMaskCount(); SetVectorMask<T>(0, 100); @|SetMaskNorm()@",
        "SetVectorMask<T>(3); @|ResetMask()@",
        "@SetVectorMask<T>(3)|Abs(out, a, 3, 1, {})@",
    ],
    ("c220", "misaligned"): [
        "Compare(Buffer<uint8_t>(2), a, b, CMPMODE::LT, @32|64@)",
        "DataCopyPad(out, x, {1, @30|32@, 0, 0, 0}, {})",
        "Abs(out, a[@4|8@], 8)",
        "BlockReduceSum(out[@4|8@], a, 1, 64, 1, 1, 8)",
        "Gather(out, a, Buffer<uint32_t>(1), @2|4@, 8)",
    ],
    ("c220", "operand-overlap"): [
        "Abs(a[@8|0@], a, 64)",
        "Abs(a, a[@56|64@], 256)",
        "Cast(a, Buffer<half>(0)[@240|256@], RoundMode::CAST_NONE, 256)",
        "Brcb(@a|out@, a, 1, {})",
        "Gather(@a|out@, a, Buffer<uint32_t>(1), 0, 8)",
        "Abs(a[@64|128@], a, 64, 2, {})",
        "Cast(a, Buffer<half>(@0|1@), RoundMode::CAST_NONE, 64)",
    ],
    ("c220", "local-out-of-bounds"): [
        "out.SetValue(@8192|8191@, 0)",
        "Gather(out, a, Buffer<uint32_t>(1), 4 * @8192|8191@, 8)",
        "Duplicate(out, T(), @INT32_MAX|8192@)",
        "Abs(out, a, 64, @129|128@, {})",
        "auto part = out; part.SetSize(8); @|part.SetSize(16)@; Abs(part, a, 16)",
    ],
    ("c220", "unwritten-data"): [
        "DataCopyPad(out, x, {1, 4, 0, 0, 0}, {true, 0, @0|1@, 0})",
        "ReduceMax(out[8], a, @out[64]|b@, 512)",
        f"{PART} Add(part, a, part, 64); {V} Abs(out, part, @4|3@)",
        f"{PART} Abs(part, part, 64, 1, {{}}); {V} ReduceSum(out, part, b, @4|3@)",
        f"""{PART} auto halves = Buffer<half>(4); Cast(halves, part, RoundMode::CAST_NONE, 64); {V}
        Cast(out, halves, RoundMode::CAST_NONE, @4|3@)""",
        f"{PART} WholeReduceMax(out, part, @4|3@, 1, 1, 1, 8)",
        f"{PART} Gather(out, part, Buffer<uint32_t>(1), 4 * @3|2@, 8)",
        f"{PART} Brcb(b, part, 1, {{}}); {V} Abs(out, b, @25|24@)",
        f"{PART} Sort32(b, @part|a@, Buffer<uint32_t>(0), 1); {V} Abs(out, b, 1)",
        f"{PART} Axpy(part, a, T(2), 8); {V} Abs(out, part, @4|3@)",
        "Sigmoid(b, a, Buffer<uint8_t>(@2|3@), 8)",
        # A Compare can take no fewer elements.
        f"""{PART} {BITS} Compare(bits, part, a, CMPMODE::LT, 64); {V}
        Select(out, bits, a, b, {BY_BITS}, @9|3@)""",
        f"""{PART} {BITS} bits(0) = @0x0f|0x07@; PipeBarrier<PIPE_ALL>();
        Select(out, bits, part, b, {BY_BITS}, 8)""",
        f"{PART} DataCopy(part[8], part, 8); {V} Abs(out, part[8], @4|3@)",
    ],
    ("c220", "pipe-race"): [
        "Abs(out, a, 8); @|PipeBarrier<PIPE_ALL>()@; out(1) = out(0)",
        """TPipe pipe; TBuf<> buffer; pipe.InitBuffer(buffer, 64);
        auto tile = buffer.AllocTensor<T>(); DataCopy(tile, x, 16); buffer.EnQue(tile);
        @|PipeBarrier<PIPE_ALL>()@; Abs(out, buffer.DeQue<T>(), 16); buffer.FreeTensor(tile)""",
        """TPipe pipe; TQue<TPosition::VECIN, 0> queue; pipe.InitBuffer(queue, 1, 64);
        LocalTensor<T> tile; queue.AllocTensor(tile); DataCopy(tile, x, 16);
        @|queue.EnQue(tile); queue.DeQue(tile)@; Abs(out, tile, 16); queue.FreeTensor(tile)""",
        """TPipe pipe; TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
        pipe.InitBuffer(queue, 1, 64); auto tile = queue.AllocTensor<T>(); DataCopy(tile, x, 16);
        queue.EnQue@|<TPosition::GM, TPosition::VECIN>@(tile);
        Abs(out, queue.DeQue<TPosition::GM, TPosition::VECIN, T>(), 16); queue.FreeTensor(tile)""",
        f"{POOL} pool.InitBuffer(queue, 1, 64); {CYCLE} @|pool.Reset()@; DataCopy(a, x, 16)",
        # Reset waits for the queues' buffers, and for nothing else.
        f"{QUEUE} @Abs(out, a, 16);|{CYCLE}@ pipe.Reset(); DataCopy(a, x, 16)",
    ],
    ("c220", "trap"): ['ascendc_assert(n @==|!=@ 0, "no elements")'],
    ("c100", "trap"): [
        'ASSERT(likely(n @==|!=@ 0) && "no elements")',
        'ASCENDC_ASSERT((n @==|!=@ 0), { KERNEL_LOG(KERNEL_ERROR, "%d", n); })',
    ],
    # A queue's events come from the same pools as the kernel's own.
    ("c220", "event-set-twice"): [
        f"{QUEUE} {CYCLE} int id = @0|pipe.FetchEventID(HardEvent::V_MTE2)@; {V_MTE2}",
        f"""{QUEUE} int id = pipe.@Fetch|Alloc@EventID<HardEvent::MTE2_V>();
        SetFlag<HardEvent::MTE2_V>(id); {CYCLE} WaitFlag<HardEvent::MTE2_V>(id)""",
    ],
    ("c100", "queue-misuse"): [
        f"""{PIPE} pipe.InitBuffer(queue, 5, 64);
        for (int i = 0; i < 5; ++i) {{ {CYCLE} @|queue.FreeAllEvent()@; }}""",
    ],
}
FAULTS = {
    Probe(re.sub(r"@([^|]*)\|([^@]*)@", choice, statement), architecture=architecture): fault
    for (architecture, kind), statements in RULES.items()
    for statement in statements
    for choice, fault in [(r"\1", kind), (r"\2", None)]
}
# The 950's queues use locks instead.
FAULTS[Probe(f"{QUEUE} {CYCLE} int id = 0; {V_MTE2}", architecture="c310")] = None

QUERIES = Probe(
    QUEUE
    + """int at = 0;
    const auto note = [&] {
      out(at++) = queue.HasIdleBuffer(); out(at++) = queue.VacantInQue();
      out(at++) = queue.HasTensorInQue(); out(at++) = queue.GetTensorCountInQue();
    };
    note(); auto tile = queue.AllocTensor<T>(); note(); queue.EnQue(tile); note();
    tile = queue.DeQue<T>(); queue.FreeTensor(tile)""",
    "i32",
)
STATIC = Probe(
    """InitSocState(); LocalMemAllocator<> allocator;
    out(0) = allocator.Alloc<half, 48>().GetPhyAddr();
    out(1) = allocator.Alloc<TPosition::VECIN, float>(8).GetPhyAddr();
    out(2) = allocator.GetCurAddr()""",
    "i32",
)

TRACED = Probe(
    f"""DataCopyPad(a, x, {{1, 4, 0, 0, 0}}, {{}}); PipeBarrier<PIPE_ALL>();
    Abs(b, a, 8); {V} Add(out, out, b, 8)""",
    architecture="c220",
)
POOLS = Probe(
    """TPipe pipe; TBuf<> before, first, second; TBufPool<TPosition::VECCALC> whole, part, other;
    pipe.InitBuffer(before, 40); pipe.InitBufPool(whole, 1000); whole.InitBuffer(first, 100);
    whole.InitBufPool(part, 256); whole.InitBufPool(other, 256, part); other.InitBuffer(second, 8);
    out(0) = first.Get<T>().GetPhyAddr(); out(1) = second.Get<T>().GetPhyAddr();
    whole.Reset(); whole.InitBuffer(second, 8); out(2) = second.Get<T>().GetPhyAddr();
    LocalTensor<T> rest; PopStackBuffer<T, TPosition::LCM>(rest); out(3) = rest.GetPhyAddr()""",
    "i32",
)
IN_PLACE = Probe("out(0) += 5; out(1) -= 5; out(2) *= 5; out(3) /= 5", "i32")
PAST_THE_END = Probe(
    """const LocalTensor<T> eight(TPosition::VECCALC, 64, 8);
    out(0) = eight[24].GetPhyAddr(); out(1) = eight[24].GetSize()""",
    "i32",
)

PROBES = [*FAULTS, QUERIES, STATIC, TRACED, IN_PLACE, POOLS, PAST_THE_END]


@pytest.mark.parametrize("probe", FAULTS, ids=str)
def test_only_a_broken_rule_is_a_fault(probes, probe):
    findings = probes.findings(probe)

    assert (findings[0].kind if findings else None) == FAULTS[probe], findings


def test_a_missing_value_is_traced_to_the_call_that_lost_it(probes):
    (finding,) = probes.findings(TRACED)

    assert [party.name for party in finding.parties] == ["DataCopy", "DataCopyPad"]


def test_a_queue_tells_its_state(probes):
    free, held, queued = probes.run(QUERIES)[:12].reshape(3, 4).tolist()

    assert (free, held, queued) == ([1, 1, 0, 0], [0, 1, 0, 0], [0, 0, 1, 1])


def test_static_tensors_follow_each_other(probes):
    assert probes.run(STATIC)[:3].tolist() == [0, 96, 128]


def test_an_index_past_the_end_keeps_its_address(probes):
    assert probes.run(PAST_THE_END)[:2].tolist() == [64 + 24 * 4, 0]


def test_pools_divide_and_share_the_local_buffer(probes):
    assert probes.run(POOLS)[:4].tolist() == [64, 64 + 128, 64, 64 + 1024]


def test_an_element_can_be_updated_in_place(probes):
    assert probes.run(IN_PLACE, out=np.int32([20] * 4))[:4].tolist() == [25, 15, 100, 4]
