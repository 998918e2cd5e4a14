// The C interface through which hccl_build.sim drives the model. cffi reads this file, so it is
// plain C and has no macros.
//
// A function that returns a string returns null for success, and otherwise what went wrong. What a
// function gives by pointer is valid until the next call for that cluster.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "launch/call.h"

#ifdef __cplusplus
using launch::Call;
using launch::Entry;
using launch::Range;
#endif

typedef struct HcclSimCluster HcclSimCluster;

typedef struct {
  uint32_t cores;
  uint32_t localBytes;
  uint32_t deviceType;
  uint32_t ranks;
  uint64_t seed;
  bool isChecked;  // Otherwise launches run on the fast core.
  uint64_t bufferBytes;
  uint32_t firstTag;
  const Entry* clearFlags;
  const Entry* rdmaBarrier;
} HcclSimConfig;

const char* hccl_sim_load(const char* object, const char* symbol, const Entry** entry);
HcclSimCluster* hccl_sim_create(const HcclSimConfig* config);
void hccl_sim_destroy(HcclSimCluster* cluster);

// Says whether global memory holds values. It does until this is called.
const char* hccl_sim_set_written(HcclSimCluster* cluster, Range range, bool isWritten);

// Queuing work. Each launch and copy goes to the end of its rank's stream.

// Memory that a launch may read and write.
typedef struct {
  Range range;
  const char* name;
  uint32_t owner;
} HcclSimGrant;

// The part of an argument block that the caller made.
typedef struct {
  const char* bytes;
  uint64_t size;
  uint64_t offset;
  const HcclSimGrant* grants;
  uint32_t grantCount;
} HcclSimArguments;

typedef struct {
  const char* layout;
  const Range* tensors;
  uint32_t tensorCount;
  uint32_t elementBytes;
  uint32_t blockFactor;
  uint32_t firstBlock;
} HcclSimTiled;

// The number that the findings of later work carry.
void hccl_sim_set_step(HcclSimCluster* cluster, uint32_t step);
const char* hccl_sim_launch(HcclSimCluster* cluster, uint32_t rank, const Entry* entry,
                            const HcclSimArguments* arguments, uint32_t blocks);
const char* hccl_sim_launch_collective(HcclSimCluster* cluster, uint32_t rank, const Entry* entry,
                                       const Call* call, const HcclSimArguments* appended);
const char* hccl_sim_launch_tiled(HcclSimCluster* cluster, uint32_t rank, const Entry* entry,
                                  const HcclSimTiled* call);
const char* hccl_sim_replay(HcclSimCluster* cluster, uint32_t rank);
const char* hccl_sim_copy(HcclSimCluster* cluster, uint32_t rank, Range target, Range source);
const char* hccl_sim_flag_area(HcclSimCluster* cluster, uint32_t rank, bool isGraphMode,
                               Range* area);

// Running it, and what came of that.

// A place in machine code.
typedef struct {
  const char* library;  // Null for none.
  uint64_t offset;
} HcclSimFrame;

typedef struct {
  const HcclSimFrame* items;
  uint64_t count;
} HcclSimFrames;

typedef struct {
  const char* name;
  const char* file;  // Null for what the host does, and for an access that has `code` instead.
  int32_t line;
  HcclSimFrame code;
  HcclSimFrames stack;  // Innermost first, and empty unless its tick was watched.
  uint64_t tick;
  uint32_t step;
  uint32_t rank;
  uint32_t block;
  uint8_t pipe;
} HcclSimInstruction;

typedef struct {
  const HcclSimInstruction* items;
  uint64_t count;
} HcclSimInstructions;

typedef struct {
  const char* kind;
  const char* message;
  HcclSimInstructions parties;
  HcclSimInstructions timeline;
  bool isFatal;
} HcclSimFinding;

typedef struct {
  const HcclSimFinding* items;
  uint64_t count;
} HcclSimFindings;

// A crash, or `timeout` seconds of CPU time without progress, is a fatal finding.
const char* hccl_sim_run(HcclSimCluster* cluster, double timeout, HcclSimFindings* findings);
// A finding with no kind, whose party is the kernel's instruction that last wrote there, if any.
HcclSimFinding hccl_sim_last_write(HcclSimCluster* cluster, uint64_t address);
uint64_t hccl_sim_moved_bytes(HcclSimCluster* cluster, uint32_t rank, uint32_t block);

// Keeps the call stack of the instruction that will have this tick.
void hccl_sim_watch(HcclSimCluster* cluster, uint64_t tick);

// What a run cost. hccl_build/sim/profiles.py describes the results. Times are in microseconds.

// Named as in kernels/profile/costs.toml.
typedef struct {
  double launch_us;
  double instruction_us;
  double memory_latency_us;
  double link_latency_us;
  double vector_gbps;
  double core_gbps;
  double memory_gbps;
  double link_gbps;
  double port_gbps;
} HcclSimCosts;

typedef struct {
  uint32_t sender;
  uint32_t receiver;
  uint64_t bytes;
} HcclSimLink;

typedef struct {
  uint8_t cause;
  const char* file;
  int32_t line;
  double duration;
} HcclSimDelay;

typedef struct {
  const char* name;
  const char* file;
  int32_t line;
  uint32_t rank;
  uint32_t block;
  uint8_t pipe;
  uint32_t owner;
  uint64_t bytes;
  double start;
  double duration;
} HcclSimSpan;

typedef struct {
  uint32_t hops;
  uint64_t signals;
  uint64_t blockSignals;
  uint64_t blockPolledBytes;
  uint64_t movedBytes;
  uint64_t pipeBytes[4];
  double estimate;
  struct {
    const HcclSimLink* items;
    uint64_t count;
  } links;
  struct {
    const HcclSimDelay* items;
    uint64_t count;
  } delays;
  struct {
    const HcclSimSpan* items;
    uint64_t count;
  } timeline;
} HcclSimProfile;

// Starts to record what runs, from nothing, or stops and forgets it. The next two need a record.
const char* hccl_sim_record(HcclSimCluster* cluster, bool isOn);
const char* hccl_sim_estimate(HcclSimCluster* cluster, const HcclSimCosts* costs, double* time);
const char* hccl_sim_profile(HcclSimCluster* cluster, const HcclSimCosts* costs, bool withTimeline,
                             HcclSimProfile* profile);
