#include "launch/column.h"

namespace launch {
namespace {

using cpu_model::kUnitBytes;

cpu_model::Type TypeOf(uint32_t dataType) {
  using cpu_model::Type;
  switch (static_cast<DataType>(dataType)) {
    case DataType::kInt8:
      return Type::kInt8;
    case DataType::kInt16:
      return Type::kInt16;
    case DataType::kInt32:
      return Type::kInt32;
    case DataType::kFloat16:
      return Type::kHalf;
    case DataType::kFloat32:
      return Type::kFloat;
    case DataType::kBfloat16:
      return Type::kBfloat16;
    default:
      throw std::invalid_argument("the host does not reduce this dtype across 910B servers");
  }
}

cpu_model::Operation OperationOf(uint32_t reduceOp) {
  using cpu_model::Operation;
  constexpr Operation kByCode[] = {Operation::kAdd, Operation::kMul, Operation::kMax,
                                   Operation::kMin};
  return kByCode[reduceOp];
}

uint64_t ReadWord(uint64_t address) {
  uint64_t word;
  cpu_model::ReadPastCache(&word, address, sizeof(word), {});
  return word;
}

// Meetings are counted in memory, since a graph replays the very same launch.
void Meet(const std::vector<cpu_model::Grant>& notifications, uint32_t server) {
  const uint64_t own = notifications[server].range.begin;
  const uint64_t meeting = ReadWord(own + server * kUnitBytes) + 1;
  for (const cpu_model::Grant& peer : notifications) {
    cpu_model::WritePastCache(peer.range.begin + server * kUnitBytes, &meeting, sizeof(meeting),
                              {});
  }
  for (uint32_t peer = 0; peer < notifications.size(); ++peer) {
    while (ReadWord(own + peer * kUnitBytes) < meeting) {
    }
  }
}

}  // namespace

Column::Column(const Request& request, CommMemory& memory)
    : request_(request), devices_(request.Ranks() / request.call.servers) {
  for (uint32_t server = 0; server < request.call.servers; ++server) {
    const Range words =
        memory.Of(RankIn(server), Area::kNotifications, request.call.servers * kUnitBytes);
    notifications_.push_back(RegisterGrant(words, "notifications", RankIn(server)));
  }
}

cpu_model::Launch Column::Step(std::vector<Transfer> transfers) const {
  std::optional<cpu_model::Combination> reduction;
  if (std::any_of(transfers.begin(), transfers.end(), [](auto& each) { return each.reduces; })) {
    reduction = {OperationOf(request_.call.reduceOp), TypeOf(request_.call.dataType)};
  }
  cpu_model::Launch step;
  step.grants = notifications_;
  for (const Transfer& transfer : transfers) {  // These give findings a name for the place.
    step.grants.push_back({transfer.target, cpu_model::Access::kWrite, "buffer", request_.rank});
  }
  step.body = [transfers, reduction, words = notifications_, server = request_.rank / devices_] {
    Meet(words, server);
    for (const auto& [target, source, reduces] : transfers) {
      cpu_model::TransferForHost("the host's transfer between servers", target, source,
                                 reduces ? reduction : std::nullopt);
    }
    Meet(words, server);
  };
  return step;
}

}  // namespace launch
