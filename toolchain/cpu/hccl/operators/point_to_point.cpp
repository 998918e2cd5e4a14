#include "hccl/operators/point_to_point.h"

#include <cstring>

#include "hccl/operators/launch_queue.h"

namespace hccl_cpu {
namespace {

constexpr std::string_view kBatchFunction = "HcclBatchSendRecv";

struct Transfer {
  Message message;
  Kernel single;
  Kernel batched;  // It divides the window in its own way, so both ends must use it or neither.
};

Transfer WithKernels(const Message& message) {
  Transfer transfer{message, FindMover(message.receives ? "recv" : "send", *message.type, 2), {}};
  if (!transfer.single) transfer.single = FindMover("broadcast", *message.type, 2);
  if (!transfer.single) Throw(HCCL_E_NOT_SUPPORT, "the catalog has no kernel for it on this chip");
  if (message.function == kBatchFunction) {
    transfer.batched = FindMover("batch_send_recv", *message.type, 2);
  }
  return transfer;
}

// This rank's end of a channel, with the transfers that one call has for it.
class Channel {
 public:
  Channel(Communicator& communicator, Stream& stream, uint32_t peer, bool receives)
      : communicator_(communicator),
        stream_(stream),
        peer_(peer),
        receives_(receives),
        own_(PortAt(communicator.rank, peer, receives)),
        other_(PortAt(peer, communicator.rank, !receives)) {}

  void Add(const Transfer& transfer) { transfers_.push_back(&transfer); }

  Progress Advance() {
    if (IsDone()) return Progress::kDone;
    if (own_.posted == own_.finished) Post();
    if (!launches_) {
      if (other_.posted < own_.posted) return Progress::kStuck;
      launches_.emplace(Launches(), communicator_, stream_,
                        LaunchOrigin{transfers_[next_]->message.function}, Only(peer_));
    }
    if (const Progress progress = launches_->Advance(); progress != Progress::kDone) {
      return progress;
    }
    launches_.reset();
    ++own_.finished;
    ++next_;
    return Progress::kMoved;
  }

  Ranks Awaited() const {
    const uint64_t reached = launches_ ? other_.finished : other_.posted;
    return !IsDone() && reached <= own_.finished ? Only(peer_) : 0;
  }

  std::string Text() const { return IsDone() ? "" : Record().Text(); }

 private:
  Port& PortAt(uint32_t rank, uint32_t peer, bool receives) const {
    RankSlot& slot = communicator_.member.SlotOf(rank);
    return (receives ? slot.receives : slot.sends)[peer];
  }

  bool IsDone() const { return next_ == transfers_.size(); }

  CallRecord Record() const {
    const Message& message = transfers_[next_]->message;
    CallRecord record(message.function, message.type->enumerator);
    record.count = message.count;
    record.peer = peer_;
    record.emptyBefore = message.emptyBefore;
    return record;
  }

  void Post() {
    own_.Post(Record());
    communicator_.member.SlotOf(peer_).Wake();
  }

  std::vector<cpu_model::Launch> Launches() const {
    const CallRecord &ours = own_.Call(own_.posted), &theirs = other_.Call(own_.posted);
    const bool areSingle = ours.function != kBatchFunction && theirs.function != kBatchFunction;
    if (ours.count != theirs.count || (areSingle && ours.emptyBefore != theirs.emptyBefore) ||
        std::strcmp(ours.dataType, theirs.dataType) != 0) {
      Throw(HCCL_E_INTERNAL, "the ranks disagree: rank %u called %s, but rank %u called %s",
            communicator_.rank, ours.Text().c_str(), peer_, theirs.Text().c_str());
    }
    const auto& [message, single, batched] = *transfers_[next_];
    const uint32_t otherEnd = !receives_;
    const launch::Message item{message.buffer.range, message.type->bytes, otherEnd, receives_};
    KernelCall call{single, message.type, item.buffer, item.buffer, message.count};
    call.root = std::string_view(single.entry->op) == "broadcast" ? 0 : otherEnd;
    if (batched && theirs.function == kBatchFunction) {
      call.kernel = batched;
      call.message = &item;
    }
    return communicator_.ForChannel(peer_, receives_).Launches(call);
  }

  Communicator& communicator_;
  Stream& stream_;
  const uint32_t peer_;
  const bool receives_;
  Port& own_;
  const Port& other_;
  std::vector<const Transfer*> transfers_;
  size_t next_ = 0;
  std::optional<LaunchQueue> launches_;  // None until both ends have posted the next transfer.
};

class Channels final : public SharedWork {
 public:
  Channels(Communicator& communicator, Stream& stream, const std::vector<Transfer>& transfers) {
    Channel* byEnd[kMostRanks][2] = {};
    for (const Transfer& transfer : transfers) {
      const Message& message = transfer.message;
      Channel*& channel = byEnd[message.peer][message.receives];
      if (!channel)
        channel = &channels_.emplace_back(communicator, stream, message.peer, message.receives);
      channel->Add(transfer);
    }
  }

  Progress Advance() override {
    Progress overall = Progress::kDone;
    for (Channel& channel : channels_) {
      overall = std::max(overall, channel.Advance());
    }
    return overall;
  }

  Ranks Awaited() const override {
    Ranks awaited = 0;
    for (const Channel& channel : channels_) awaited |= channel.Awaited();
    return awaited;
  }

  std::string Text() const override {
    std::string text;
    for (const Channel& channel : channels_) {
      const std::string call = channel.Text();
      text += text.empty() || call.empty() ? call : " and " + call;
    }
    return text;
  }

 private:
  std::list<Channel> channels_;
};

void CheckPairs(const std::vector<Message>& sends, const std::vector<Message>& receives) {
  if (sends.size() != receives.size()) {
    Throw(HCCL_E_PARA, "the rank has %zu sends to itself, but %zu receives", sends.size(),
          receives.size());
  }
  for (size_t i = 0; i < sends.size(); ++i) {
    if (sends[i].count == receives[i].count && sends[i].type == receives[i].type) continue;
    Throw(HCCL_E_PARA, "the rank sends itself %lu x %s, but receives %lu x %s", sends[i].count,
          sends[i].type->enumerator, receives[i].count, receives[i].type->enumerator);
  }
}

}  // namespace

void EnqueueMessages(const Route& route, const char* function,
                     const std::vector<Message>& messages) {
  Communicator& communicator = *route.communicator;
  std::vector<Transfer> transfers;
  std::vector<Message> toSelf, fromSelf;
  for (const Message& message : messages) {
    if (message.peer == communicator.rank) {
      (message.receives ? fromSelf : toSelf).push_back(message);
    } else {
      transfers.push_back(WithKernels(message));
    }
  }
  CheckPairs(toSelf, fromSelf);
  communicator.Enqueue(*route.stream, function, [=, &communicator](Stream& stream) {
    for (const Message& message : messages) {
      stream.Use({message.function}, message.buffer,
                 message.receives ? Access::kWrite : Access::kRead);
    }
    for (size_t i = 0; i < toSelf.size(); ++i) {
      const Range source = toSelf[i].buffer.range;
      std::memmove(fromSelf[i].buffer.range.Data(), source.Data(), source.Bytes());
    }
    Channels channels(communicator, stream, transfers);
    Complete(channels, communicator.member, communicator.settings.executionSeconds);
  });
}

}  // namespace hccl_cpu
