// One core's side of the check for races between cores and between ranks.
//
// Flags race by design, and nothing marks them. So a write of at most 32 bytes counts as a flag to
// whoever looks at it with the scalar unit, and as data to whoever passes it to another pipe.
#pragma once

#include "checked/observer.h"
#include "checked/pipes.h"
#include "checked/shadow_memory.h"

namespace cpu_model {

class RaceChecker final : public Observer {
 public:
  RaceChecker(Order& order, ShadowMemory& shadow, Pipes& pipes, CoreId core);

  void OnLocalAccess(const CheckedCore& core, Range range, Access access) override;
  void OnGlobalAccess(const CheckedCore& core, const GlobalAccess& access) override;
  void OnEnd(const CheckedCore&) override { order_.EndBlock(core_.launch.stream, *knowledge_); }

  Release Publish(const Clock& finished) const { return {knowledge_, core_, finished}; }
  void Acquire(const Release& release);

 private:
  // `Load` puts the range into `local`; `Inspect` reads it with the scalar unit.
  void Load(const Instruction& by, uint32_t instruction, Range range, Range local);
  void Inspect(const Instruction& by, uint32_t instruction, Range range);
  // Before `bytes` are written. `finished` is what this core knows to be complete of itself.
  void Write(const Instruction& by, uint32_t instruction, const Clock& finished, Range range,
             const uint8_t* bytes, bool isAtomic);
  void WriteToCache(const Instruction& by, uint32_t instruction, Range range);

  // Settles what earlier loads into that part of the local buffer were for.
  void UseLocal(Pipe pipe, uint32_t instruction, Range local, Access access);

  struct LoadedFlag {
    Range local;
    Range global;
    std::shared_ptr<Record> write;
  };
  struct PendingLoad {
    Range local;
    std::shared_ptr<Record> read;
    std::shared_ptr<const Knowledge> knowledge;
    std::vector<LoadedFlag> flags;
  };

  std::shared_ptr<Record> NewRecord(const Instruction& by, uint32_t instruction) const;
  template <typename OnFlag>
  void Read(const std::shared_ptr<Record>& read, Range range, OnFlag onFlag);
  void See(Record& flag, uint32_t instruction);
  bool IsOrdered(const Record& earlier, const Knowledge& knowledge) const;

  Order& order_;
  ShadowMemory& shadow_;
  Pipes& pipes_;
  CoreId core_;
  std::shared_ptr<Knowledge> knowledge_;  // Copied before a change if a record shares it.
  std::vector<PendingLoad> loads_;
};

}  // namespace cpu_model
