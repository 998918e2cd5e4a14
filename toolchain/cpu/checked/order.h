// Happens-before between cores, as vector clocks.
//
// A core learns of others only when its scalar unit sees a flag, and all that it issues later
// inherits this, so one clock serves all its pipes. A clock counts the launches known to be over
// instead of repeating what they knew, which keeps it as short as the core's list of partners.
#pragma once

#include <memory>
#include <tuple>
#include <vector>

#include "isa/clock.h"

namespace cpu_model {

struct LaunchId {
  uint32_t stream;
  uint32_t number;  // Within the stream.
};

struct CoreId {
  LaunchId launch;
  uint32_t block;

  auto Key() const { return std::tie(launch.stream, launch.number, block); }
  bool operator<(const CoreId& other) const { return Key() < other.Key(); }
  bool operator==(const CoreId& other) const { return Key() == other.Key(); }
};

// The completion of one instruction.
struct Moment {
  CoreId core;
  Pipe pipe;
  uint32_t number;
};

class Knowledge {
 public:
  void Learn(const Knowledge& other);
  void Learn(CoreId core, const Clock& clock);

 private:
  friend class Order;
  using Entry = std::pair<CoreId, Clock>;

  bool IsOver(LaunchId launch) const {
    return launch.stream < over_.size() && launch.number < over_[launch.stream];
  }
  bool Lists(const Moment& moment) const;

  std::vector<uint32_t> over_;  // By stream, how many of its launches.
  std::vector<Entry> cores_;    // Sorted.
};

// What a core knew to be complete when it gave a signal.
struct Release {
  std::shared_ptr<const Knowledge> others;
  CoreId core;
  Clock own;
};

// What each launch of each stream knew when it ended.
class Order {
 public:
  void AddStream() { streams_.emplace_back(); }

  void BeginLaunch(uint32_t stream, const std::vector<LaunchId>& after);
  // The knowledge with which the blocks of the stream's current launch start.
  std::shared_ptr<Knowledge> AtStart(uint32_t stream) const { return streams_[stream].start; }
  void EndBlock(uint32_t stream, const Knowledge& last) { streams_[stream].latest.Learn(last); }
  void EndLaunch(uint32_t stream);
  // When no launch is running: all so far come before all that follow.
  void EndAll();

  bool IsBefore(const Moment& moment, const Knowledge& knowledge) const;

 private:
  struct Stream {
    std::vector<Knowledge> endings;  // By launch.
    Knowledge latest;
    std::shared_ptr<Knowledge> start;
  };

  std::vector<Stream> streams_;
  Knowledge everywhere_;
};

}  // namespace cpu_model
