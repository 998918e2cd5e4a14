// Kernels for two blocks, each with a fault that `faulty` turns on. Without it, each is right.
// `data` starts as zeros and `blank` has never been written; both have 1024 elements.
// A comment with a kernel's name marks a line that its finding must name.
#include "kernel_operator.h"

using namespace AscendC;

template <HardEvent kEvent>
void Await() {
  SetFlag<kEvent>(0);
  WaitFlag<kEvent>(0);
}

struct Scene {
  static constexpr uint32_t kTile = 64;

  Scene(GM_ADDR dataAddress, GM_ADDR blankAddress, bool faulty)
      : faulty(faulty), raw(reinterpret_cast<__gm__ int32_t*>(dataAddress)) {
    data.SetGlobalBuffer(raw);
    blank.SetGlobalBuffer(reinterpret_cast<__gm__ int32_t*>(blankAddress));
    flag = data[512];
    Duplicate(ones, 1, kTile);
    PipeBarrier<PIPE_ALL>();
  }

  void Set(GlobalTensor<int32_t> word, int32_t value) {
    PipeBarrier<PIPE_ALL>();
    outbox.SetValue(0, value);
    Await<HardEvent::S_MTE3>();
    DataCopy(word, outbox, 8);
    PipeBarrier<PIPE_ALL>();
  }

  // The usual poll, which has no S_MTE2.
  int32_t Get(GlobalTensor<int32_t> word) {
    DataCopy(inbox, word, 8);
    Await<HardEvent::MTE2_S>();
    return inbox.GetValue(0);
  }

  void WaitFor(GlobalTensor<int32_t> word, int32_t least) {
    while (Get(word) < least) {
    }
  }

  // What block 0 has done comes before what block 1 does next.
  void HandOver() { isFirst ? Set(flag, 1) : WaitFor(flag, 1); }

  void Clean(GlobalTensor<int32_t> word) {
    DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE>(word);
  }

  static LocalTensor<int32_t> Tile(uint32_t index) {
    return {TPosition::VECCALC, uint32_t(index * kTile * sizeof(int32_t)), kTile};
  }

  const bool faulty;
  const bool isFirst = GetBlockIdx() == 0;
  __gm__ int32_t* const raw;
  GlobalTensor<int32_t> data, blank, flag;
  const LocalTensor<int32_t> ones = Tile(0), tile = Tile(1), inbox = Tile(2), outbox = Tile(3);
};

#define KERNEL(name)                                                              \
  struct name##_scene : Scene {                                                   \
    using Scene::Scene;                                                           \
    void Run();                                                                   \
  };                                                                              \
  extern "C" __global__ __aicore__ void name(GM_ADDR x, GM_ADDR y, bool faulty) { \
    name##_scene(x, y, faulty).Run();                                             \
  }                                                                               \
  void name##_scene::Run()

// Raw pointers.

KERNEL(raw_read_past_the_end) {
  if (raw[faulty ? 1024 : 1023] != 0) Trap();  // raw_read_past_the_end
}

KERNEL(raw_write_before_the_start) {
  if (isFirst) raw[faulty ? -1 : 0] = 7;  // raw_write_before_the_start
}

KERNEL(raw_read_races) {
  if (isFirst) DataCopy(data, ones, kTile);
  if (!faulty) HandOver();
  if (!isFirst) raw[256] = raw[3];  // raw_read_races
}

// If the read comes first, it also finds no value there, which is not a fault of its own.
KERNEL(read_races_with_the_first_write) {
  if (isFirst) DataCopy(blank, ones, kTile);
  if (!faulty) HandOver();
  if (!isFirst) blank.GetValue(3);  // read_races_with_the_first_write
}

KERNEL(raw_read_overtakes_a_copy) {
  if (!isFirst) return;
  DataCopy(data, ones, kTile);
  if (!faulty) Await<HardEvent::MTE3_S>();
  raw[256] = raw[3];  // raw_read_overtakes_a_copy
}

KERNEL(raw_write_stays_in_the_cache) {
  if (isFirst) raw[0] = 5;  // raw_write_stays_in_the_cache
  if (!faulty) Clean(data);
  HandOver();
  if (!isFirst) DataCopy(tile, data, kTile);
}

KERNEL(raw_local_read_overtakes_a_load) {
  DataCopy(tile, data, kTile);
  if (!faulty) Await<HardEvent::MTE2_S>();
  const auto* words = reinterpret_cast<__ubuf__ int32_t*>(tile.GetPhyAddr());
  if (words[5] != 0) Trap();  // raw_local_read_overtakes_a_load
}

KERNEL(raw_local_write_past_the_end) {
  auto* words = reinterpret_cast<__ubuf__ int32_t*>(tile.GetPhyAddr());
  words[faulty ? kTile : kTile - 1] = 1;  // raw_local_write_past_the_end
}

KERNEL(static_ticket) {
  static int32_t next = 0;
  static const int32_t kOffsets[] = {0, 16};
  const int32_t mine = faulty ? next++ % 2 : GetBlockIdx();  // static_ticket
  raw[kOffsets[mine]] = 1;
}

// The scalar cache.

KERNEL(two_scalar_writers_of_a_line) {
  data.SetValue(GetBlockIdx() * (faulty ? 15 : 16), 1);  // two_scalar_writers_of_a_line
  Clean(data[GetBlockIdx() * (faulty ? 15 : 16)]);
}

KERNEL(scalar_writer_beside_a_copy) {
  if (isFirst) DataCopy(data, ones, 8);
  if (!faulty) HandOver();
  if (!isFirst) data.SetValue(8, 1);  // scalar_writer_beside_a_copy
}

KERNEL(line_cached_too_early) {
  if (isFirst) DataCopy(data, ones, 8);
  if (!isFirst && data.GetValue(8) != 0) Trap();
  HandOver();
  if (!faulty) Clean(data);
  if (!isFirst) data.GetValue(0);  // line_cached_too_early
}

KERNEL(poll_through_the_cache) {
  if (isFirst) return Set(flag, 1);
  for (bool isSet = false; !isSet;) {
    if (!faulty) Clean(flag);
    isSet = flag.GetValue(0) == 2 || flag.GetValue(0) == 1;  // poll_through_the_cache
  }
}

// Small data and flags.

KERNEL(peek_at_a_small_store) {
  if (isFirst) Set(data, 7);
  if (!faulty) HandOver();
  if (!isFirst) Get(data);
}

KERNEL(peek_at_repeated_stores) {
  for (int32_t value = 1; isFirst && value <= 40; ++value) Set(data, value);
  if (!faulty) HandOver();
  if (!isFirst) ReadGmByPassDCache(raw);  // peek_at_repeated_stores
}

KERNEL(small_data_overwritten_early) {
  if (isFirst) Set(data, 7);
  HandOver();
  if (!isFirst) ReadGmByPassDCache(raw);  // small_data_overwritten_early
  if (!faulty) isFirst ? WaitFor(flag[16], 1) : Set(flag[16], 1);
  if (isFirst) Set(data, 8);
}

KERNEL(wait_that_the_old_value_passes) {
  if (isFirst) DataCopy(data, ones, kTile);
  isFirst ? Set(flag, 1) : WaitFor(flag, faulty ? 0 : 1);
  if (!isFirst) DataCopy(tile, data, kTile);  // wait_that_the_old_value_passes
}

KERNEL(poll_with_the_vector_unit) {
  DataCopy(data[GetBlockIdx() * kTile], ones, kTile);
  Set(flag[GetBlockIdx() * 8], 1);
  do {
    DataCopy(inbox, flag, 16);
    Await<HardEvent::MTE2_V>();
    Add(tile, inbox, inbox[8], 1);
    PipeBarrier<PIPE_ALL>();
  } while (tile.GetValue(0) != 2 && !faulty);
  DataCopy(Tile(4), data, kTile);  // poll_with_the_vector_unit
}

KERNEL(work_in_place_overtakes_a_read) {
  Add(tile, ones, ones, kTile);
  if (!faulty) PipeBarrier<PIPE_V>();
  Add(ones, ones, ones, kTile);  // work_in_place_overtakes_a_read
}

// Only a poll may do without S_MTE2.
KERNEL(load_overtakes_a_scalar_loop) {
  for (uint32_t at = 0; at < 2 * kTile; at += kTile) {
    DataCopy(tile, data[at], kTile);  // load_overtakes_a_scalar_loop
    Await<HardEvent::MTE2_S>();
    for (uint32_t i = 0; i < kTile; ++i) tile.GetValue(i);
    if (!faulty) Await<HardEvent::S_MTE2>();
  }
}

// Global memory that nothing wrote.

KERNEL(computes_on_unwritten_memory) {
  if (!isFirst) return;
  DataCopy(blank, ones, 8);
  PipeBarrier<PIPE_ALL>();
  DataCopy(tile, blank, kTile);  // computes_on_unwritten_memory
  Await<HardEvent::MTE2_V>();
  Adds(tile, tile, 1, kTile);
  Await<HardEvent::V_MTE3>();
  DataCopy(data, tile, faulty ? 16 : 8);
}

KERNEL(scalar_reads_unwritten_memory) {
  blank.SetValue(GetBlockIdx() * 16, 1);
  blank.GetValue(GetBlockIdx() * 16 + faulty);  // scalar_reads_unwritten_memory
}

KERNEL(adds_to_unwritten_memory) {
  if (!faulty) DataCopy(blank[GetBlockIdx() * kTile], ones, kTile);
  PipeBarrier<PIPE_ALL>();
  SetAtomicAdd<int32_t>();
  DataCopy(blank[GetBlockIdx() * kTile], ones, kTile);  // adds_to_unwritten_memory
  SetAtomicNone();
}

KERNEL(copies_unwritten_memory) {
  if (!isFirst) return;
  DataCopy(tile, blank, kTile);
  Await<HardEvent::MTE2_S>();
  tile.SetValue(3, 1);
  PipeBarrier<PIPE_ALL>();
  DataCopy(faulty ? data : blank, tile, kTile);  // copies_unwritten_memory
}

KERNEL(loads_nothing_of_use) {
  DataCopy(tile, blank, kTile);  // loads_nothing_of_use
  PipeBarrier<PIPE_ALL>();
  DataCopy(tile, faulty ? data : blank[kTile], kTile);
}

// The rest have no fault, or several.

KERNEL(two_faults) {
  DataCopy(tile, data, kTile);
  for (int i = 0; i < 3; ++i) Adds(Tile(4 + i), tile, 1, kTile);
  DataCopy(data[1024 - kTile + 8], ones, kTile);
  SetFlag<HardEvent::V_S>(1);
}

// A poll may overtake the block's own arrival at a barrier. A single load may not.
KERNEL(load_overtakes_an_arrival) {
  DataCopy(data[GetBlockIdx() * kTile], ones, kTile);
  PipeBarrier<PIPE_ALL>();
  const auto counter = flag[faulty ? GetBlockIdx() * kTile : 0];
  SetAtomicAdd<int32_t>();
  DataCopy(counter, ones, 8);  // load_overtakes_an_arrival
  SetAtomicNone();
  if (faulty) return void(Get(counter));
  WaitFor(counter, 2);
  DataCopy(tile, data[isFirst * kTile], kTile);
}

// Each block has a counter, and its own is not the last that it adds to. Only its first poll can
// overtake that.
KERNEL(arrives_at_every_counter) {
  DataCopy(data[GetBlockIdx() * kTile], ones, kTile);
  PipeBarrier<PIPE_ALL>();
  SetAtomicAdd<int32_t>();
  for (int64_t block = 0; block < 2; ++block) DataCopy(flag[block * kTile], ones, 8);
  SetAtomicNone();
  while (Get(flag[GetBlockIdx() * kTile]) < 2) PipeBarrier<PIPE_ALL>();
  DataCopy(tile, data[isFirst * kTile], kTile);
}

// The counter may be far ahead of its reader.
KERNEL(rising_counter) {
  for (int32_t step = 1; step <= 5; ++step) {
    if (isFirst) DataCopy(data[step * kTile], ones, kTile);
    isFirst ? Set(flag, step) : WaitFor(flag, step);
    if (!isFirst) DataCopy(tile, data[step * kTile], kTile);
    PipeBarrier<PIPE_ALL>();
  }
}

// Seeing the first flag tells that the second has been written, but not yet that it was flushed.
KERNEL(flushes_two_flags_in_turn) {
  if (isFirst) raw[512] = raw[528] = 1;
  for (const auto word : (GlobalTensor<int32_t>[]){flag, flag[16]}) {
    isFirst ? Clean(word) : WaitFor(word, 1);
  }
}

// One tensor serves to send and to poll flags of 128 bytes, of which only a word is set.
KERNEL(takes_turns_with_wide_flags) {
  for (int32_t turn = 1; turn <= 4; ++turn) {
    const auto word = flag[turn % 2 * 32];
    if (turn % 2 == GetBlockIdx()) {
      DataCopy(data, ones, kTile);
      inbox.SetValue(0, turn);
      PipeBarrier<PIPE_ALL>();
      DataCopy(word, inbox, 32);
      PipeBarrier<PIPE_ALL>();
    } else {
      do {
        DataCopy(inbox, word, 32);
        PipeBarrier<PIPE_ALL>();
      } while (inbox.GetValue(0) != turn);
    }
  }
}

KERNEL(marks_its_line) {
  raw[GetBlockIdx() * 16] = GetBlockIdx();
  if (faulty) SyncAll();
}

KERNEL(pauses) {
  for (const int64_t start = GetSystemCycle(); GetSystemCycle() - start < 1'000'000'000;) {
  }
}

// No write ever comes between these reads, and yet nothing waits.
KERNEL(rereads_a_table) {
  int32_t sum = 0;
  for (uint32_t i = 0; i < 150'000; ++i) sum += data.GetValue(i % 4);
  if (sum != 0) Trap();
}

// Both ways of scalar access go through one cache, as does a struct's copy.
KERNEL(mixes_pointers_and_tensors) {
  struct Record {
    int32_t words[5];
  };
  if (!isFirst) return;
  data.SetValue(0, 20);
  raw[0] += 1;
  raw[1] = data.GetValue(0) * 2;
#ifndef __clang__  // It has no such assignment in an address space.
  reinterpret_cast<Record*>(raw)[3] = reinterpret_cast<Record*>(raw)[0];
#endif
  auto* words = reinterpret_cast<__ubuf__ int32_t*>(ones.GetPhyAddr());
  words[1] = words[0] + 2;
  raw[2] = ones.GetValue(1);
}

// The compiler's --cce-auto-sync adds what the first four lines lack, and never MTE2_V.
KERNEL(leaves_synchronisation_out) {
  Adds(tile, ones, 1, kTile);
  Adds(tile, tile, 1, kTile);
  outbox.SetValue(0, tile.GetValue(0));
  DataCopy(data[GetBlockIdx() * 8], outbox, 8);
  DataCopy(inbox, data[kTile], kTile);
  if (faulty) Adds(inbox, inbox, 1, kTile);
}
