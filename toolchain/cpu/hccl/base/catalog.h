// What the library knows of the catalog. templates/library/catalog.cpp.j2 defines the tables.
#pragma once

#include <cstddef>
#include <cstdint>

namespace hccl_cpu {

template <typename Row>
struct Table {
  const Row* rows;
  size_t size;

  const Row* begin() const { return rows; }
  const Row* end() const { return rows + size; }
};

struct Dtype {
  const char* enumerator;  // After HCCL_DATA_TYPE_.
  uint32_t code;
  uint32_t bytes;
};

// An entry point of a kernel object. Its operator and layout are as the catalog names them.
struct KernelEntry {
  const char* op;
  const char* layout;
  uint32_t dataType;
  const char* object;
  const char* symbol;
};

// The library has no collectives for the others, but runs users' kernels on them.
enum class Generation { kOther, k910B, k910_93, k950 };

struct Soc {
  const char* name;     // As aclrtGetSocName gives it.
  const char* aliases;  // What HCCL_CPU_SOC may say, without "Ascend". Each is between spaces.
  Generation generation;
  uint32_t deviceType;
  uint32_t serverRanks;
  uint32_t cores;
  uint32_t localBytes;
  Table<uint16_t> entries;  // Those of kKernelEntries that it can run.
};

extern const Table<Dtype> kDtypes;
extern const Table<KernelEntry> kKernelEntries;
extern const Table<Soc> kSocs;

}  // namespace hccl_cpu
