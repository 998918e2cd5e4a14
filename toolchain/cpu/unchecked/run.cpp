#include "unchecked/run.h"

#include <cstring>
#include <stdexcept>

#include "unchecked/block.h"

namespace cpu_model::unchecked {

Run::Run(Launch toRun, Chip chip, Peers& peers)
    : launch(std::move(toRun)), peers(peers), unfinished_(launch.blocks) {
  for (uint32_t index = 0; index < launch.blocks; ++index) {
    blocks_.push_back(std::make_unique<Block>(*this, index, chip.localBytes));
  }
}

Run::~Run() = default;

bool Run::Advance() {
  bool hasMoved = false;
  for (const std::unique_ptr<Block>& block : blocks_) {
    if (block->IsFinished()) continue;
    hasMoved |= block->Resume();
    if (!fault.empty()) throw std::runtime_error(fault);
    unfinished_ -= block->IsFinished();
  }
  return hasMoved;
}

}  // namespace cpu_model::unchecked

cpu_model::Launch cpu_model::HostCopy(uint32_t /*rank*/, uint8_t* target, Range source) {
  Launch copy;
  copy.body = [=] { std::memmove(target, source.Data(), source.Bytes()); };
  return copy;
}
