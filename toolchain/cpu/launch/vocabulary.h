// The catalog's operators and argument layouts of collectives.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace launch {

enum class Operator {
  kAllGather,
  kAllGatherV,
  kAllReduce,
  kAllReduceOneShot,
  kAllReduceTwoShot,
  kAllToAll,
  kAllToAllV,
  kAllToAllVc,
  kBarrier,
  kBatchSendRecv,
  kBroadcast,
  kClearFlags,
  kRecv,
  kReduce,
  kReduceScatter,
  kReduceScatterV,
  kScatter,
  kSend,
};

enum class Layout {
  kServer,
  kServerV16,
  kServerV768,
  kCrossnode,
  kMesh,
  kMeshV2,
  kMeshV2V256,
  kSuperkernelServer,
  kSuperkernelCrossnode,
  kSuperkernelMesh,
  kSuperkernelMeshV2,
};

constexpr uint32_t kDeviceType910B = 2;
constexpr uint32_t kDeviceType910_93 = 4;

enum class DataType : uint32_t { kInt8, kInt16, kInt32, kFloat16, kFloat32, kBfloat16 = 11 };

template <typename Value, size_t kCount>
Value Named(const std::pair<std::string_view, Value> (&values)[kCount], std::string_view name) {
  for (const auto& [known, value] : values) {
    if (known == name) return value;
  }
  throw std::invalid_argument("no collective has \"" + std::string(name) + "\"");
}

inline Operator OperatorNamed(std::string_view name) {
  static constexpr std::pair<std::string_view, Operator> kOperators[] = {
      {"all_gather", Operator::kAllGather},
      {"all_gather_v", Operator::kAllGatherV},
      {"all_reduce", Operator::kAllReduce},
      {"all_reduce_one_shot", Operator::kAllReduceOneShot},
      {"all_reduce_two_shot", Operator::kAllReduceTwoShot},
      {"all_to_all", Operator::kAllToAll},
      {"all_to_all_v", Operator::kAllToAllV},
      {"all_to_all_vc", Operator::kAllToAllVc},
      {"barrier", Operator::kBarrier},
      {"batch_send_recv", Operator::kBatchSendRecv},
      {"broadcast", Operator::kBroadcast},
      {"clear_flags", Operator::kClearFlags},
      {"recv", Operator::kRecv},
      {"reduce", Operator::kReduce},
      {"reduce_scatter", Operator::kReduceScatter},
      {"reduce_scatter_v", Operator::kReduceScatterV},
      {"scatter", Operator::kScatter},
      {"send", Operator::kSend},
  };
  return Named(kOperators, name);
}

inline Layout LayoutNamed(std::string_view name) {
  static constexpr std::pair<std::string_view, Layout> kLayouts[] = {
      {"server", Layout::kServer},
      {"server_v16", Layout::kServerV16},
      {"server_v768", Layout::kServerV768},
      {"crossnode", Layout::kCrossnode},
      {"mesh", Layout::kMesh},
      {"mesh_v2", Layout::kMeshV2},
      {"mesh_v2_v256", Layout::kMeshV2V256},
      {"superkernel_server", Layout::kSuperkernelServer},
      {"superkernel_crossnode", Layout::kSuperkernelCrossnode},
      {"superkernel_mesh", Layout::kSuperkernelMesh},
      {"superkernel_mesh_v2", Layout::kSuperkernelMeshV2},
  };
  return Named(kLayouts, name);
}

}  // namespace launch
