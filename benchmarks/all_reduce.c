/* Times float32 AllReduce of the reference library and of MPI, in turns and on the same buffers.
 *
 * usage: all_reduce BYTES CALLS ROUNDS
 * Rank 0 prints a line for each round: microseconds a call of HCCL and of MPI, and its peak MB. */
#include <hccl/hccl.h>
#include <malloc.h>
#include <mpi.h>
#include <sys/resource.h>

static int rank, ranks, count;
static float *input, *output;
static HcclComm comm;
static aclrtStream stream;

static void must(int code) {
  if (code != 0) MPI_Abort(MPI_COMM_WORLD, 1);
}

/* Each call is waited for, since MPI's are. */
static void with_hccl(void) {
  must(HcclAllReduce(input, output, count, HCCL_DATA_TYPE_FP32, HCCL_REDUCE_SUM, comm, stream));
  must(aclrtSynchronizeStream(stream));
}

static void with_mpi(void) {
  must(MPI_Allreduce(input, output, count, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD));
}

static double seconds_a_call(void (*all_reduce)(void), int calls) {
  memset(output, 0, count * sizeof(float));
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  for (int call = 0; call < calls; ++call) all_reduce();
  double seconds = (MPI_Wtime() - start) / calls;
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  int wrong = 0;
  for (int i = 0; i < count; ++i) wrong |= output[i] != i % 1000 * ranks + ranks * (ranks - 1) / 2;
  must(wrong);
  return seconds;
}

int main(int argc, char** argv) {
  /* Otherwise MPI would map and fault in its temporary buffer anew for every call. */
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  count = atoi(argv[1]) / sizeof(float);
  const int calls = atoi(argv[2]), rounds = atoi(argv[3]);

  HcclRootInfo root;
  must(aclrtSetDevice(rank));
  if (rank == 0) must(HcclGetRootInfo(&root));
  MPI_Bcast(&root, sizeof(root), MPI_BYTE, 0, MPI_COMM_WORLD);
  must(HcclCommInitRootInfo(ranks, &root, rank, &comm));
  must(aclrtCreateStream(&stream));
  must(aclrtMalloc((void**)&input, count * sizeof(float), ACL_MEM_MALLOC_HUGE_FIRST));
  must(aclrtMalloc((void**)&output, count * sizeof(float), ACL_MEM_MALLOC_HUGE_FIRST));
  for (int i = 0; i < count; ++i) input[i] = i % 1000 + rank;

  for (int round = -1; round < rounds; ++round) { /* The first warms up. */
    const double ours = seconds_a_call(with_hccl, calls);
    const double theirs = seconds_a_call(with_mpi, calls);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    if (rank != 0 || round < 0) continue;
    printf("%.2f %.2f %.1f\n", ours * 1e6, theirs * 1e6, usage.ru_maxrss * 1024 / 1e6);
  }
  must(HcclCommDestroy(comm));
  return MPI_Finalize();
}
