#include "launch/network_card.h"

#include <array>

namespace launch {
namespace {

using cpu_model::Access;
using cpu_model::Launch;

constexpr uint32_t kLineBytes = 64;
constexpr uint32_t kDepth = 4;             // So low that a kernel finds its queue full.
constexpr uint32_t kFirstRequest = 32766;  // So that the owner bit soon flips.
constexpr uint32_t kQueuesPerPeer = 2;     // Only the first of them works.
constexpr uint32_t kServiceLevel = 5;

enum Region : uint32_t { kOwnInput, kPeersInput, kOwnOutput, kPeersOutput, kRegions };

struct WorkRequest {
  uint32_t control, bytes, immediate, segments, unused, remoteKey;
  uint64_t remoteAddress;
  uint32_t segmentBytes, localKey;
  uint64_t localAddress;
};

struct Queue {
  uint64_t Doorbell(uint32_t head) const {
    return number | uint64_t{head & 0xffff} << 32 | uint64_t{kServiceLevel} << 48;
  }
  uint32_t Key(uint32_t region) const { return number << 8 | region; }

  uint32_t number;
  uint64_t doorbell, head, tail, ring;  // Addresses.
  std::array<Range, kRegions> regions;
};

template <typename T>
T Read(uint64_t address) {
  T value;
  cpu_model::ReadPastCache(&value, address, sizeof(value), {});
  return value;
}

template <typename T>
void Write(uint64_t address, T value) {
  cpu_model::WritePastCache(address, &value, sizeof(value), {});
}

void Require(bool condition, const std::string& otherwise) {
  if (!condition) cpu_model::Fail("bad-work-request", "the network card finds " + otherwise);
}

Range WithKey(const Queue& queue, uint32_t key, Region input, Region output, Range range) {
  Require(key == queue.Key(input) || key == queue.Key(output), "a key of another buffer or peer");
  Require(queue.regions[key == queue.Key(input) ? input : output].Contains(range),
          "an address outside the buffer that its key names");
  return range;
}

void CarryOut(const Queue& queue, uint32_t index) {
  const auto request = Read<WorkRequest>(queue.ring + index % kDepth * kLineBytes);
  const uint32_t ownerBit = ~index >> 15 & 1;
  Require(request.control == (3 | ownerBit << 7 | 1 << 8),
          "a control word that is not that of a write, with this turn's owner bit");
  Require(request.segments == 1 << 24 && request.segmentBytes == request.bytes &&
              request.immediate == 0 && request.unused == 0,
          "a request that is not one segment of the message's length");
  const auto at = [&](uint64_t address) { return Range{address, address + request.bytes}; };
  cpu_model::TransferForHost(
      "the network card's write",
      WithKey(queue, request.remoteKey, kPeersInput, kPeersOutput, at(request.remoteAddress)),
      WithKey(queue, request.localKey, kOwnInput, kOwnOutput, at(request.localAddress)));
}

class Card {
 public:
  // The registers are a doorbell for each peer, a word by which each block says that it has ended,
  // and then each queue's head and tail. The rings follow them.
  Card(const Request& request, uint32_t blocks, CommMemory& memory)
      : rank_(request.rank), blocks_(blocks) {
    const uint32_t ranks = request.Ranks();
    const uint64_t wordBytes = cpu_model::RoundUp(8 * (ranks + blocks), kLineBytes);
    const uint64_t registerBytes = wordBytes + ranks * 2 * kLineBytes;
    const Range whole =
        memory.Of(rank_, Area::kNetworkCard, registerBytes + ranks * kDepth * kLineBytes);
    registers_ = {whole.begin, whole.begin + registerBytes};
    rings_ = {registers_.end, whole.end};

    const uint64_t bytes = request.config.bufferBytes;
    for (uint32_t peer = 0; peer < ranks; ++peer) {
      const uint64_t head = whole.begin + wordBytes + peer * 2 * kLineBytes;
      const Queue queue{
          100 + peer,
          whole.begin + 8 * peer,
          head,
          head + kLineBytes,
          rings_.begin + peer * kDepth * kLineBytes,
          {memory.Of(rank_, Area::kLarge, bytes), memory.Of(peer, Area::kLarge, bytes),
           memory.Of(rank_, Area::kOut, bytes), memory.Of(peer, Area::kOut, bytes)}};
      if (auto& doorbell = *reinterpret_cast<uint64_t*>(queue.doorbell); doorbell == 0) {
        doorbell = queue.Doorbell(kFirstRequest);
        *reinterpret_cast<uint32_t*>(queue.head) = kFirstRequest;
        *reinterpret_cast<uint32_t*>(queue.tail) = kFirstRequest;
      }
      queues_.push_back(queue);
    }
  }

  // Peers' buffers are listed but not granted: only the card reaches them.
  void Describe(ServerLaunch& launch) const {
    for (const Queue& queue : queues_) {
      launch.windows.push_back(queue.regions[kPeersInput].begin);
      launch.flagAreas.push_back(queue.regions[kPeersOutput].begin);
    }
    launch.UsePeerTable();
    launch.rdmaStep = 0;
    launch.rmaInfo = launch.kernel.Upload(Description(), "network card's description");
    launch.kernel.Allow({OwnBuffer(kOwnInput), Access::kWrite, "large window", rank_});
    launch.kernel.Allow({OwnBuffer(kOwnOutput), Access::kWrite, "output window", rank_});
    launch.kernel.Allow(RegisterGrant(registers_, "network card's registers", rank_));
    launch.kernel.Allow({rings_, Access::kWrite, "send queues", rank_});
  }

  Launch Beside(Launch kernel) const {
    kernel.body = [body = kernel.body, ended = EndedWord(0)] {
      body();
      Write<uint64_t>(ended + 8 * cpu_model::BlockIndex(), 1);
    };
    kernel.companion = [card = *this] { card.Run(); };
    return kernel;
  }

  Range OwnBuffer(Region region) const { return queues_[rank_].regions[region]; }

 private:
  uint64_t EndedWord(uint32_t block) const {
    return registers_.begin + 8 * (queues_.size() + block);
  }

  Packed Description() const {
    constexpr uint32_t kQueueRecord = 64, kMemoryRecord = 16, kRegionRecord = 24;
    const uint32_t ranks = queues_.size();
    const size_t queues = 64, memories = queues + ranks * kQueuesPerPeer * kQueueRecord;
    const size_t regions = memories + ranks * kMemoryRecord;
    Packed info(regions + ranks * kRegions * kRegionRecord);
    const uint64_t base = info.Whole().begin;
    size_t field = 0;
    for (const uint32_t value : {rank_, ranks, kQueuesPerPeer, kQueueRecord, 56u, kMemoryRecord}) {
      info.U32(4 * field++, value);
    }
    info.U64(24, base + queues);
    info.U64(56, base + memories);
    for (uint32_t peer = 0; peer < ranks; ++peer) {
      if (peer == rank_) continue;
      const Queue& queue = queues_[peer];
      const size_t record = queues + peer * kQueuesPerPeer * kQueueRecord;
      info.U32(record, queue.number);
      info.U64(record + 8, queue.ring);
      info.U32(record + 16, kLineBytes);
      info.U32(record + 20, kDepth);
      info.U64(record + 24, queue.head);
      info.U64(record + 32, queue.tail);
      info.U32(record + 40, 0);
      info.U64(record + 48, queue.doorbell);
      info.U32(record + 56, kServiceLevel);

      const size_t memory = memories + peer * kMemoryRecord;
      const size_t first = regions + peer * kRegions * kRegionRecord;
      info.U32(memory, kRegions);
      info.U32(memory + 4, kRegionRecord);
      info.U64(memory + 8, base + first);
      for (uint32_t region = 0; region < kRegions; ++region) {
        info.U64(first + region * kRegionRecord, queue.regions[region].Bytes());
        info.U64(first + region * kRegionRecord + 8, queue.regions[region].begin);
        info.U32(first + region * kRegionRecord + 16, queue.Key(region));
      }
    }
    return info;
  }

  void Run() const {
    std::vector<uint32_t> tails;
    for (const Queue& queue : queues_) tails.push_back(Read<uint32_t>(queue.tail));
    std::vector<uint64_t> words(queues_.size() + blocks_);
    do {
      cpu_model::ReadPastCache(words.data(), registers_.begin, 8 * words.size(), {});
      for (size_t peer = 0; peer < queues_.size(); ++peer) {
        Serve(queues_[peer], words[peer], tails[peer]);
      }
    } while (std::count(words.end() - blocks_, words.end(), 1) < blocks_);

    for (uint32_t block = 0; block < blocks_; ++block) Write<uint64_t>(EndedWord(block), 0);
    for (size_t peer = 0; peer < queues_.size(); ++peer) {
      Require(Read<uint32_t>(queues_[peer].head) == tails[peer],
              "a queue whose head is not where its doorbell last said");
    }
  }

  static void Serve(const Queue& queue, uint64_t doorbell, uint32_t& tail) {
    const uint32_t head = tail + static_cast<uint16_t>((doorbell >> 32) - tail);
    Require(doorbell == queue.Doorbell(head), "a doorbell with another queue's number or level");
    Require(head - tail < kDepth, "more requests than the queue holds");
    while (tail != head) {
      CarryOut(queue, tail);
      Write(queue.tail, ++tail);
    }
  }

  uint32_t rank_, blocks_;
  Range registers_, rings_;
  std::vector<Queue> queues_;
};

}  // namespace

void AddNetworkCardCall(ServerStream& stream, const Request& request, const Choice& choice,
                        CommMemory& memory) {
  if (choice.refusal) throw std::invalid_argument(choice.refusal);
  const Card card(request, choice.blocks, memory);
  const uint32_t tag = stream.TakeTag();
  const auto add = [&](const Request& launched) {
    ServerLaunch launch(launched, choice);
    card.Describe(launch);
    stream.Add(card.Beside(launch.Finish(tag)));
  };
  add(request);
  if (tag != kLastTag || !request.config.rdmaBarrier) return;

  // hcomm 9.1 wipes the vendor's flags between two barriers, which get the all-to-all's arguments.
  Call call = request.call;
  call.entry = request.config.rdmaBarrier;
  call.appended = {};
  const Request barrier{request.config, call, request.rank};
  uint8_t* flags = card.OwnBuffer(kOwnOutput).Data();
  add(barrier);
  stream.Add(cpu_model::HostCopy(request.rank, flags, Range::At(flags + kMiB, kMiB)));
  add(barrier);
}

}  // namespace launch
