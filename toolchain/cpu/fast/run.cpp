#include "fast/run.h"

#include "fast/core.h"

namespace cpu_model::fast {
namespace {

thread_local std::vector<std::unique_ptr<BlockMemory>> idleMemory;

std::unique_ptr<BlockMemory> TakeMemory(uint64_t localBytes) {
  while (!idleMemory.empty()) {
    std::unique_ptr<BlockMemory> memory = std::move(idleMemory.back());
    idleMemory.pop_back();
    if (memory->LocalBuffer().Bytes() == localBytes) return memory;
  }
  return std::make_unique<BlockMemory>(localBytes);
}

std::string TextOf(const Finding& finding) {
  const Site site = finding.parties.front().site;
  if (!site.file) return finding.message;
  return std::string(site.file) + ":" + std::to_string(site.line) + ": " + finding.message;
}

}  // namespace

KernelError::KernelError(Finding finding)
    : std::runtime_error(TextOf(finding)), finding(std::move(finding)) {}

Run::Run(Launch toRun, Chip chip, Peers& peers)
    : launch(std::move(toRun)),
      peers(peers),
      unfinished_(launch.blocks + (launch.companion ? 1 : 0)) {
  const uint32_t atOnce = launch.runsInWaves ? std::min(launch.blocks, chip.cores) : launch.blocks;
  while (started_ < atOnce) {
    cores_.push_back(std::make_unique<FastCore>(*this, started_++, TakeMemory(chip.localBytes)));
  }
  if (launch.companion) {
    cores_.push_back(std::make_unique<FastCore>(*this, launch.blocks, TakeMemory(chip.localBytes)));
  }
}

Run::~Run() {
  for (const auto& core : cores_) idleMemory.push_back(core->ReleaseMemory());
}

bool Run::Advance() {
  bool hasMoved = false;
  for (auto& core : cores_) {
    if (core->IsFinished()) continue;
    hasMoved |= core->Resume();
    if (failure) throw KernelError(*failure);
    unfinished_ -= core->IsFinished();
    if (core->IsFinished() && started_ < launch.blocks) {
      core = std::make_unique<FastCore>(*this, started_++, core->ReleaseMemory());
    }
  }
  return hasMoved;
}

}  // namespace cpu_model::fast
