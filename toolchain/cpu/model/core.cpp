#include "model/core.h"

#include <cstdlib>
#include <cstring>

#include "numbers/numbers.h"

namespace cpu_model {

void Fail(const char* kind, const std::string& message) {
  FailAt(kind, message, Core::Running()->current);
}

void Fail(const char* kind, const std::string& message, const Act& other) {
  Core::Running()->Abort({kind, message, {Core::Running()->current, other}});
}

void FailAt(const char* kind, const std::string& message, const Act& culprit) {
  Core::Running()->Abort({kind, message, {culprit}});
}

Core::Core(Neighbours& neighbours, History& history, const Launch& launch, CoreId id, Range local)
    : launch(launch),
      id(id),
      current{"start", {}, 0, launch.step, id.rank, id.block, Pipe::kScalar},
      buffer(local),
      neighbours_(neighbours),
      trace_(history.trace),
      races_(history.order, history.shadow, id) {}

Core*& Core::Running() {
  static thread_local Core* running = nullptr;
  return running;
}

Core& Core::Begin(Pipe pipe, const char* what, Site site) {
  Core& core = *Running();
  core.current.what = what;
  core.current.site = site;
  core.current.pipe = pipe;
  core.trace_.Stamp(core.current);
  core.pipes.Issue(pipe);
  return core;
}

void Core::Run() {
  launch.body();
  events.CheckNoneIsLeft();
  buffer.CheckNothingIsHeld();
  if (atomic) FailAt("atomic-left-on", "the next kernel would inherit this mode", atomic->setting);
  if (launch.isFused) pipes.CheckAllAreIdle();
  pipes.DrainAll();
  CleanCache({0, UINT64_MAX});
  races_.EndBlock();
}

void Core::Abort(Fault fault) {
  neighbours_.Abort(std::move(fault));
  std::abort();
}

Range Core::UseLocal(Local operand, uint64_t bytes, Access access, uint32_t skipped) {
  if (current.pipe != Pipe::kScalar && operand.offset % kUnitBytes != 0) {
    Fail("misaligned", "a local operand must start on a 32-byte boundary, not " +
                           std::to_string(operand.offset % kUnitBytes) + " bytes past it");
  }
  const Range range = Range::At(buffer.Resolve(operand, skipped + bytes).Data() + skipped, bytes);
  pipes.Touch(current, range, access);
  races_.UseLocal(current.pipe, Instruction(), range, access);
  if (access == Access::kWrite) buffer.values.Add(range);
  return range;
}

Range Core::ReadLocal(Local operand, uint64_t bytes, uint32_t skipped) {
  const Range range = UseLocal(operand, bytes, Access::kRead, skipped);
  // A flag travels as a whole unit, of which only the start is set.
  const bool isFlag = current.pipe == Pipe::kStore && bytes == kUnitBytes;
  if (isFlag ? buffer.values.FillPartOf(range) : buffer.values.FillAllOf(range)) return range;
  const Range gap = buffer.values.GapsIn(range).front();
  const std::string which = "reads " + std::to_string(gap.Bytes()) + " bytes, at offset " +
                            std::to_string(gap.begin - range.begin) + " of its operand, ";
  if (const std::optional<Act> cause = buffer.values.CauseOf(gap)) {
    Fail("unwritten-data", which + "that an earlier call left without a value", *cause);
  }
  Fail("unwritten-data", which + "that nothing has written");
}

void Core::Load(Range local, uint64_t address) {
  const Range range{address, address + local.Bytes()};
  WaitIfPolling(UseGlobal(range, Access::kRead), range);
  races_.Load(current, Instruction(), range, local);
  std::memcpy(local.Data(), range.Data(), range.Bytes());
  movedBytes += range.Bytes();
}

void Core::Store(uint64_t address, Range bytes) {
  const Range range{address, address + bytes.Bytes()};
  UseGlobal(range, Access::kWrite);
  neighbours_.Yield();
  Land(current, range, bytes.Data(), atomic && current.pipe == Pipe::kStore ? &*atomic : nullptr);
}

void Core::ReadCached(uint8_t* value, Range range) {
  const Grant& grant = UseGlobal(range, Access::kRead);
  if (grant.isConstant) {
    std::memcpy(value, range.Data(), range.Bytes());
    return;
  }
  WaitIfPolling(grant, range);
  if (!cache.Read(current, range, value)) races_.Inspect(current, Instruction(), range);
}

void Core::WriteCached(Range range, const uint8_t* value) {
  UseGlobal(range, Access::kWrite);
  cache.Write(current, range, value);
  races_.WriteToCache(current, Instruction(), range);
}

void Core::ReadUncached(uint8_t* value, Range range) {
  WaitIfPolling(UseGlobal(range, Access::kRead), range);
  races_.Inspect(current, Instruction(), range);
  std::memcpy(value, range.Data(), range.Bytes());
}

void Core::CleanCache(Range range) {
  for (const auto& [write, place, bytes] : cache.Evict(range)) {
    Land(write, place, bytes.data(), nullptr);
  }
}

void Core::CopyForHost(Range target, Range source) {
  if (source.Bytes() == 0) return;
  races_.Load(current, Instruction(), source, {});
  Land(current, target, source.Data(), nullptr);
  movedBytes = 0;  // Only kernels' traffic is counted.
}

const Grant& Core::UseGlobal(Range range, Access access) {
  const Grant& grant = CheckAccess(launch.grants, range, access);
  if (!grant.isConstant) pipes.Touch(current, range, access);
  return grant;
}

void Core::WaitIfPolling(const Grant& grant, Range range) {
  neighbours_.Yield();
  if (grant.access == Access::kWrite && polls_.Note(range) == PollDetector::Read::kUnchanged) {
    neighbours_.AwaitWrite(range);
  }
}

void Core::Land(const Act& act, Range range, const uint8_t* bytes, const AtomicMode* mode) {
  const uint32_t instruction = pipes.Latest(act.pipe);
  races_.Write(act, instruction, pipes.BeforeLatest(act.pipe), range, bytes, mode != nullptr);
  if (mode) {
    const uint64_t count = range.Bytes() / SizeOf(mode->type);
    CombineArrays(mode->operation, mode->type, range.Data(), range.Data(), bytes, count);
    if (saturates && mode->type == Type::kHalf) SaturateArray(mode->type, range.Data(), count);
  } else {
    std::memmove(range.Data(), bytes, range.Bytes());
  }
  movedBytes += range.Bytes();
  polls_.Reset();
  neighbours_.AnnounceWrite(range);
}

}  // namespace cpu_model
