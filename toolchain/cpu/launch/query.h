// How the verifier's plans ask what a host would do with a call. cffi reads this file, without the
// lines that start with '#', so it is plain C. call.h and choice.h describe the fields.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  uint32_t deviceType, cores, ranks, servers;
  uint64_t bufferBytes;
  const char* layout;
  const char* op;
  uint64_t count;
  uint32_t elementBytes, coreLimit;
  bool isGraphMode, isDeterministic, drivesNetworkCard;
} HcclHostQuery;

typedef struct {
  const char* refusal;
  uint32_t route, window, blocks, leastCores;
  uint64_t windowBytes, leastBufferBytes;
} HcclHostChoice;

HcclHostChoice hccl_host_choice(const HcclHostQuery* query);
