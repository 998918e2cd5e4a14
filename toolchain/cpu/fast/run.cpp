#include "fast/run.h"

#include "fast/core.h"

namespace cpu_model::fast {
namespace {

thread_local std::vector<std::unique_ptr<Workspace>> idleWorkspaces;

std::unique_ptr<Workspace> TakeWorkspace(uint64_t localBytes) {
  while (!idleWorkspaces.empty()) {
    std::unique_ptr<Workspace> workspace = std::move(idleWorkspaces.back());
    idleWorkspaces.pop_back();
    if (workspace->memory.LocalBuffer().Bytes() == localBytes) return workspace;
  }
  return std::make_unique<Workspace>(localBytes);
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
    cores_.push_back(std::make_unique<FastCore>(*this, started_++, TakeWorkspace(chip.localBytes)));
  }
  if (launch.companion) {
    cores_.push_back(
        std::make_unique<FastCore>(*this, launch.blocks, TakeWorkspace(chip.localBytes)));
  }
}

Run::~Run() {
  for (const auto& core : cores_) {
    if (core->IsFinished()) idleWorkspaces.push_back(core->ReleaseWorkspace());
  }
}

bool Run::Advance() {
  bool hasMoved = false;
  for (auto& core : cores_) {
    if (core->IsFinished()) continue;
    hasMoved |= core->Resume();
    if (failure) throw KernelError(*failure);
    unfinished_ -= core->IsFinished();
    if (core->IsFinished() && started_ < launch.blocks) {
      core = std::make_unique<FastCore>(*this, started_++, core->ReleaseWorkspace());
    }
  }
  return hasMoved;
}

}  // namespace cpu_model::fast
