// Happens-before between cores, as vector clocks.
//
// A core learns of others only when its scalar unit looks at a flag, and all that it issues later
// inherits this, so one clock serves all its pipes. A clock names the launches known to have begun
// instead of repeating what they began with, which keeps it as short as the core's list of
// partners.
#pragma once

#include <array>
#include <memory>
#include <tuple>
#include <vector>

#include "cpu_model/instructions.h"

namespace cpu_model {

constexpr size_t kPipes = 4;
constexpr size_t Index(Pipe pipe) { return static_cast<size_t>(pipe); }

// For each pipe of one core, how many of its instructions are known to be complete.
using Clock = std::array<uint32_t, kPipes>;

void Join(Clock& clock, const Clock& other);

struct CoreId {
  uint32_t rank;
  uint32_t launch;  // Counted within the rank's stream.
  uint32_t block;

  auto Key() const { return std::tie(rank, launch, block); }
  bool operator<(const CoreId& other) const { return Key() < other.Key(); }
  bool operator==(const CoreId& other) const { return Key() == other.Key(); }
};

// The completion of one instruction.
struct Moment {
  CoreId core;
  Pipe pipe;
  uint32_t instruction;
};

class Knowledge {
 public:
  explicit Knowledge(uint32_t ranks) : begun_(ranks) {}

  void Learn(const Knowledge& other);
  void Learn(CoreId core, const Clock& clock);

 private:
  friend class Order;
  using Entry = std::pair<CoreId, Clock>;

  bool Lists(const Moment& moment) const;

  std::vector<uint32_t> begun_;  // By rank, its latest launch known to have begun.
  std::vector<Entry> cores_;     // Sorted.
};

// What each launch of each rank began with.
class Order {
 public:
  explicit Order(uint32_t ranks);

  // The knowledge with which the blocks of the rank's current launch start.
  Knowledge AtStart(uint32_t rank) const;
  void EndBlock(uint32_t rank, const Knowledge& last) { ending_[rank].Learn(last); }
  void EndLaunch(uint32_t rank);

  bool IsBefore(const Moment& moment, const Knowledge& knowledge) const;

 private:
  std::vector<std::vector<Knowledge>> beginnings_;  // By rank and launch.
  std::vector<Knowledge> ending_;                   // By rank.
};

}  // namespace cpu_model
