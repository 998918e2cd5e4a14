#include "model/core.h"

#include <cstdlib>

namespace cpu_model {

Core*& Core::Running() {
  static thread_local Core* running = nullptr;
  return running;
}

void Fail(const char* kind, Site site, const std::string& message) {
  Core::Running()->Abort(kind, site, message);
}

void Core::Run() {
  launch.body();
  pipes.CheckNoEventIsLeft();
}

void Core::Abort(const char* kind, Site site, const std::string& message) {
  neighbours_.Abort({kind, site, Name() + ": " + message, launch.step});
  std::abort();
}

std::string Core::Name() const {
  return "rank " + std::to_string(rank) + " block " + std::to_string(block);
}

uint8_t* Core::UseLocal(Pipe pipe, Local operand, uint64_t bytes, Access access, Site site) {
  lastSite = site;
  if (pipe != Pipe::kScalar && operand.offset % kUnitBytes != 0) {
    Fail("misaligned", site, "a local operand must start on a 32-byte boundary");
  }
  const Range range = buffer.Resolve(operand, bytes, site);
  pipes.Touch(pipe, range, access, site);
  return range.Data();
}

uint8_t* Core::UseGlobal(Pipe pipe, uint64_t address, uint64_t bytes, Access access, Site site) {
  lastSite = site;
  const Range range{address, address + bytes};
  const Grant& grant = CheckAccess(launch.grants, range, access, site);
  pipes.Touch(pipe, range, access, site);
  const bool isConstant = grant.access == Access::kRead;
  // Arguments and address tables are read over and over, and are no part of the traffic.
  if (isConstant && pipe == Pipe::kScalar) return range.Data();

  movedBytes += bytes;
  neighbours_.Yield();
  if (access == Access::kWrite) {
    polls_.Reset();
    neighbours_.AnnounceWrite(range);
  } else if (!isConstant && polls_.Note(range) == PollDetector::Read::kUnchanged) {
    neighbours_.AwaitWrite(range);
  }
  return range.Data();
}

}  // namespace cpu_model
