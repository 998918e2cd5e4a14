// One block of a launch while it runs.
//
// Each instruction is written once, on this class. It holds the state that a kernel can observe,
// and leaves memory, order and scheduling to the checked core or the fast one.
#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "cpu_model/pointers.h"
#include "isa/events.h"
#include "isa/launch.h"
#include "isa/local_buffer.h"
#include "isa/vector_registers.h"

namespace cpu_model {

struct AtomicMode {
  Operation operation;
  Type type;
  Instruction setting;
};

// Bytes of the local buffer that hold no value.
struct Gap {
  Range range;
  std::optional<Instruction> cause;  // None if nothing has touched them.
};

class Core {
 public:
  Core(const Core&) = delete;

  // The core whose block is running on this thread, if any.
  static Core*& Running() {
    static thread_local Core* running = nullptr;
    return running;
  }

  // Starts an instruction on that core. The accesses and findings that follow are this one's.
  static Core& Begin(Pipe pipe, const char* what, Site site) {
    Core& core = *Running();
    core.current.what = what;
    core.current.site = site;
    core.current.pipe = pipe;
    core.current.code = nullptr;
    if (core.isChecked) core.Issue();
    return core;
  }

  // The local buffer.

  // Checks an operand's bounds and alignment. The access may skip part of its first unit.
  Range Locate(Local operand, uint64_t bytes, uint32_t skipped = 0) const {
    if (operand.offset % kUnitBytes != 0 && current.pipe != Pipe::kScalar)
      ReportMisaligned(operand);
    return Range::At(buffer.Resolve(operand, skipped + bytes).Data() + skipped, bytes);
  }
  // The bytes may be somewhere else, so use only the pointer that this returns.
  virtual const uint8_t* Read(Range local) = 0;
  // All of the bytes must then be written. They count as holding values.
  virtual uint8_t* Write(Range local) = 0;
  // Copying bytes that hold no value is no fault; using the copy is.
  virtual void Move(Range target, Range source) = 0;
  // `target = a op b`, only for the fast core, which may put the work off.
  virtual void Combine(Combination, Range /*target*/, Range /*a*/, Range /*b*/) {}
  // What a freed buffer holds does not matter.
  virtual void Discard(Range /*local*/) {}

  // Which local bytes hold a value. The fast core takes it that all do.

  virtual std::vector<Gap> GapsIn(Range /*local*/) const { return {}; }
  virtual void RemoveValues(Range /*local*/, const Instruction& /*cause*/) {}
  // Reads bytes whose values matter, and reports those that have none.
  virtual const uint8_t* ReadValues(Range local) { return Read(local); }

  // Global memory.

  virtual void Load(Range local, uint64_t address) = 0;
  // Applies the atomic mode.
  virtual void Store(uint64_t address, Range local) = 0;
  virtual void ReadCached(void* value, Range global) = 0;
  virtual void WriteCached(Range global, const void* value) = 0;
  // Writes back and drops the cache lines that overlap the range.
  virtual void CleanCache(Range global) = 0;
  virtual void ReadUncached(void* value, Range global) = 0;
  virtual void WriteUncached(Range global, const void* value) = 0;
  // Replaces 4 or 8 bytes in one step, and returns the old ones. `update` may be called again.
  virtual uint64_t UpdateAtomically(Range global,
                                    const std::function<uint64_t(uint64_t)>& update) = 0;
  // For the host and other agents that have no local buffer. It applies the atomic mode.
  virtual void Copy(Range target, Range source) = 0;

  // Raw pointers.

  // The kernel is given a pointer to these local bytes.
  virtual void Expose(Range local) = 0;
  // The machine code at `code` is about to make this access, which is not to its own stack.
  virtual void AccessThroughPointer(Range range, PointerUse use, const void* code) = 0;

  // Order. On the fast core, each instruction is complete when it returns.

  // What is complete once `pipe` has finished its work so far.
  virtual Clock Finish(Pipe /*pipe*/) { return {}; }
  virtual void Await(Pipe /*pipe*/, const Clock& /*finished*/) {}
  virtual void DrainAll() {}
  // A barrier in hardware between blocks of the launch, which can be used again and again. The
  // block arrives once `pipe` has finished its work so far, and does not wait for that.
  virtual void Arrive(uint32_t barrier, Pipe pipe) = 0;
  virtual void AwaitArrivals(uint32_t barrier, uint32_t blocks) = 0;

  // The world outside.

  virtual int64_t Cycle() = 0;
  virtual void Print(std::string_view text) = 0;
  // The fast core drops these.
  virtual void Report(Finding /*finding*/) {}
  // Does not return.
  virtual void Stop(Finding finding) = 0;

  const Launch& launch;
  // If not, an instruction may leave out work that serves only order and findings.
  const bool isChecked;
  Instruction current;
  Range arguments{};
  bool autoSync = false;  // The device's compiler would add events and barriers to the kernel.
  Events events{*this};
  LocalBuffer buffer;
  std::optional<AtomicMode> atomic;
  std::vector<uint8_t> padValue;
  CopyLoops loadLoops, storeLoops;
  VectorRegisters vector;

 protected:
  Core(const Launch& launch, uint32_t rank, uint32_t block, Range local, bool isChecked = true);
  ~Core() = default;

  void RunBody() const { (current.block < launch.blocks ? launch.body : launch.companion)(); }
  virtual void Issue() {}
  // Combines the bytes with those in the range, as the atomic mode says.
  void Accumulate(Range global, const uint8_t* bytes) const;

 private:
  static void ReportMisaligned(Local operand);
};

}  // namespace cpu_model
