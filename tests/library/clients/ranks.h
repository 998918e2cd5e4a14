/* Runs a function on every rank: as a thread for each device or, with WITH_MPI, as this process. */
#ifndef RANKS_H_
#define RANKS_H_

#include <hccl/hccl.h>

#define MUST(call)                                                                \
  do {                                                                            \
    const int outcome = (int)(call);                                              \
    if (outcome != 0) {                                                           \
      fprintf(stderr, "%s:%d: %s gave %d\n", __FILE__, __LINE__, #call, outcome); \
      _Exit(1);                                                                   \
    }                                                                             \
  } while (0)

typedef struct {
  uint32_t id, size;
  HcclComm comm;
  aclrtStream stream;
} Rank;

static HcclRootInfo root_info;
static uint32_t most_threads;
static void (*rank_body)(const Rank*);

static void make_root_info(void) {
  MUST(aclrtSetDevice(0));
  MUST(HcclGetRootInfo(&root_info));
  MUST(aclrtResetDevice(0));
}

static void* run_rank(void* argument) {
  Rank* rank = (Rank*)argument;
  MUST(aclrtSetDevice((int32_t)rank->id));
  MUST(HcclCommInitRootInfo(rank->size, &root_info, rank->id, &rank->comm));
  MUST(aclrtCreateStream(&rank->stream));
  rank_body(rank);
  MUST(aclrtSetDevice((int32_t)rank->id));
  MUST(aclrtDestroyStream(rank->stream));
  MUST(HcclCommDestroy(rank->comm));
  MUST(aclrtResetDevice((int32_t)rank->id));
  return NULL;
}

#ifdef WITH_MPI
#include <mpi.h>

static void start_ranks(void) {
  int id, size;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &id);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (id == 0) make_root_info();
  MPI_Bcast(&root_info, HCCL_ROOT_INFO_BYTES, MPI_BYTE, 0, MPI_COMM_WORLD);
  Rank rank = {(uint32_t)id, (uint32_t)size, NULL, NULL};
  run_rank(&rank);
  MPI_Finalize();
}
#else
#include <pthread.h>

static void start_ranks(void) {
  uint32_t size;
  Rank ranks[64];
  pthread_t threads[64];
  MUST(aclrtGetDeviceCount(&size));
  if (size > most_threads) size = most_threads;
  make_root_info();
  for (uint32_t id = 0; id < size; ++id) {
    ranks[id].id = id;
    ranks[id].size = size;
    MUST(pthread_create(&threads[id], NULL, run_rank, &ranks[id]));
  }
  for (uint32_t id = 0; id < size; ++id) MUST(pthread_join(threads[id], NULL));
}
#endif

static void on_every_rank(void (*body)(const Rank*), uint32_t most) {
  rank_body = body;
  most_threads = most;
  MUST(aclInit(NULL));
  start_ranks();
  MUST(aclFinalize());
}

#endif
