#include "verifier/spare_memory.h"

#include <cstring>

namespace verifier {
namespace {

constexpr uint64_t kMostSpareBytes = 128 << 20;
constexpr uint64_t kLargestSpareArea = 4 << 20;
constexpr size_t kMostSpareBlocks = 512;

using cpu_model::BlockMemory;

// By the size of their local buffer.
thread_local std::map<uint64_t, std::vector<std::unique_ptr<BlockMemory>>> spareBlocks;

// Pages that are in memory stay there. The others are dropped, since they may be in swap.
void Clear(cpu_model::Range area) {
  const uint64_t page = sysconf(_SC_PAGESIZE);
  std::vector<unsigned char> states((area.Bytes() + page - 1) / page);
  mincore(area.Data(), area.Bytes(), states.data());
  for (size_t first = 0, end = 0; first < states.size(); first = end) {
    const bool isInMemory = states[first] & 1;
    while (end < states.size() && bool(states[end] & 1) == isInMemory) ++end;
    uint8_t* const start = area.Data() + first * page;
    const uint64_t bytes = (end - first) * page;
    if (isInMemory || madvise(start, bytes, MADV_DONTNEED) != 0) std::memset(start, 0, bytes);
  }
}

}  // namespace

std::unique_ptr<BlockMemory> TakeBlockMemory(uint64_t localBytes) {
  auto& spare = spareBlocks[localBytes];
  if (spare.empty()) return std::make_unique<BlockMemory>(localBytes);
  std::unique_ptr<BlockMemory> memory = std::move(spare.back());
  spare.pop_back();
  Clear(Hull(memory->Stack(), memory->LocalBuffer()));
  return memory;
}

void LeaveBlockMemory(std::vector<std::unique_ptr<BlockMemory>> memories) {
  for (std::unique_ptr<BlockMemory>& memory : memories) {
    auto& spare = spareBlocks[memory->LocalBuffer().Bytes()];
    if (spare.size() < kMostSpareBlocks) spare.push_back(std::move(memory));
  }
}

PrivateMemory::~PrivateMemory() {
  for (auto area = areas_.begin(); area != areas_.end();) {
    area = area->second.Whole().Bytes() > kLargestSpareArea ? areas_.erase(area) : std::next(area);
  }
  Spare().merge(areas_);
  uint64_t bytes = 0;
  for (const auto& [key, mapping] : Spare()) bytes += mapping.Whole().Bytes();
  if (bytes > kMostSpareBytes) Spare().clear();
}

cpu_model::Range PrivateMemory::Of(uint32_t rank, launch::Area area, uint64_t bytes) {
  const Areas::key_type key{rank, area, bytes};
  if (!areas_.count(key) && Spare().count(key)) {
    Clear(areas_.insert(Spare().extract(key)).position->second.Whole());
  }
  return areas_.try_emplace(key, bytes).first->second.Whole();
}

PrivateMemory::Areas& PrivateMemory::Spare() {
  static thread_local Areas spare;
  return spare;
}

}  // namespace verifier
