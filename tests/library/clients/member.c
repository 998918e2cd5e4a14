/* Some ranks of a rank table, each a thread. They print the sum of 2^rank over all ranks.
 *
 * usage: member TABLE RANK...
 * SCALE=N: they add N times as much.
 * DEVICE=N: all use that device, and not the one with their own number.
 * THEN=repeat: after printing, they go on reducing until that fails.
 * THEN=sleep: they make no call, and wait to be killed.
 * HASTE=N: the clock runs N times too fast. */
#include <hccl/hccl.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

static const char* table;

/* Takes the place of the C library's. */
int clock_gettime(clockid_t clock, struct timespec* time) {
  const long result = syscall(SYS_clock_gettime, clock, time);
  if (getenv("HASTE")) time->tv_sec *= atoi(getenv("HASTE"));
  return (int)result;
}

static void must(int code) {
  if (code == 0) return;
  printf("failed with %d\n", code);
  exit(1);
}

static int setting(const char* name, int usual) {
  return getenv(name) ? atoi(getenv(name)) : usual;
}

static int then(const char* deed) { return getenv("THEN") && strcmp(getenv("THEN"), deed) == 0; }

static void* run_rank(void* argument) {
  enum { COUNT = 100000 };
  const uint32_t rank = (uint32_t)atoi(argument);
  HcclComm comm;
  aclrtStream stream;
  int32_t* values;
  must(aclrtSetDevice(setting("DEVICE", (int)rank)));
  must(HcclCommInitClusterInfo(table, rank, &comm));
  must(aclrtCreateStream(&stream));
  must(aclrtMalloc((void**)&values, COUNT * sizeof(*values), ACL_MEM_MALLOC_HUGE_FIRST));
  if (then("sleep")) {
    puts("asleep");
    for (;;) pause();
  }
  *values = setting("SCALE", 1) << rank;
  must(HcclAllReduce(values, values, 1, HCCL_DATA_TYPE_INT32, HCCL_REDUCE_SUM, comm, stream));
  must(aclrtSynchronizeStream(stream));
  printf("%d\n", *values);
  while (then("repeat")) {
    must(HcclAllReduce(values, values, COUNT, HCCL_DATA_TYPE_INT32, HCCL_REDUCE_MAX, comm, stream));
    must(aclrtSynchronizeStream(stream));
  }
  must(HcclCommDestroy(comm));
  return NULL;
}

int main(int argc, char** argv) {
  pthread_t threads[64];
  setvbuf(stdout, NULL, _IOLBF, 0);
  table = argv[1];
  for (int i = 2; i < argc; ++i) must(pthread_create(&threads[i], NULL, run_rank, argv[i]));
  for (int i = 2; i < argc; ++i) must(pthread_join(threads[i], NULL));
  return 0;
}
