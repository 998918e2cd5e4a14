/* Checks the operators against expected values. It is compiled both as C and as C++.
 *
 * usage: operators types|large|few [OPERATOR]
 *   types  every type and reduction, with small counts
 *   large  two types, with more than a window holds
 *   few    two types, with small counts
 * Each rank prints how many calls of each operator were right. A wrong one ends the program. */
#include "ranks.h"
#include "values.h"

/* Where the output lies relative to the input. */
typedef enum { APART, IN_PLACE, SHIFTED } Placing;

typedef struct {
  const Rank* rank;
  const char* name;
  const Type* type;
  HcclReduceOp op; /* HCCL_REDUCE_RESERVED if it only moves. */
  uint64_t count;
  uint32_t root;
  Placing placing;
  /* Both buffers lie in one arena, of which `expected` shows the whole as it must end up. */
  uint8_t *arena, *expected, *input, *output;
  uint64_t bytes;
} Case;

enum { MARGIN = 5 }; /* In elements. */

static void put(const Case* c, uint8_t* array, uint64_t index, uint64_t bits) {
  memcpy(array + index * c->type->bytes, &bits, c->type->bytes);
}

/* In place, the output starts `lead` elements after the input. */
static void lay_out(Case* c, uint64_t inputs, uint64_t outputs, int64_t lead) {
  if (c->placing == APART) lead = (int64_t)inputs + MARGIN;
  if (c->placing == SHIFTED) lead += 1;
  const uint64_t input_at = MARGIN + (uint64_t)(lead < 0 ? -lead : 0);
  const uint64_t output_at = input_at + (uint64_t)lead;
  const uint64_t input_end = input_at + inputs, output_end = output_at + outputs;
  c->bytes = ((input_end > output_end ? input_end : output_end) + MARGIN) * c->type->bytes;
  MUST(aclrtMalloc((void**)&c->arena, c->bytes, ACL_MEM_MALLOC_HUGE_FIRST));
  MUST(aclrtMallocHost((void**)&c->expected, c->bytes));
  memset(c->expected, 0xA5, c->bytes);
  for (uint64_t i = 0; i < inputs; ++i) {
    const int moves = c->op == HCCL_REDUCE_RESERVED;
    put(c, c->expected, input_at + i,
        moves ? noise(c->rank->id, i) : operand_bits(c->type, c->op, c->rank->id, i));
  }
  MUST(aclrtMemcpy(c->arena, c->bytes, c->expected, c->bytes, ACL_MEMCPY_HOST_TO_DEVICE));
  c->input = c->arena + input_at * c->type->bytes;
  c->output = c->arena + output_at * c->type->bytes;
}

static void expect_moved(Case* c, uint64_t at, uint64_t count, uint32_t from, uint64_t first) {
  uint8_t* output = c->expected + (c->output - c->arena);
  for (uint64_t i = 0; i < count; ++i) put(c, output, at + i, noise(from, first + i));
}

static void expect_reduced(Case* c, uint64_t count, uint64_t first) {
  uint8_t* output = c->expected + (c->output - c->arena);
  for (uint64_t i = 0; i < count; ++i) {
    put(c, output, i, reduced_bits(c->type, c->op, c->rank->size, first + i));
  }
}

static void compare(Case* c) {
  MUST(aclrtSynchronizeStream(c->rank->stream));
  if (memcmp(c->arena, c->expected, c->bytes) != 0) {
    fprintf(stderr, "rank %u: wrong %s of %lu x %s, reduction %d, root %u, placing %d\n",
            c->rank->id, c->name, (unsigned long)c->count, c->type->name, c->op, c->root,
            c->placing);
    _Exit(1);
  }
  MUST(aclrtFree(c->arena));
  MUST(aclrtFreeHost(c->expected));
}

#define ID (c->rank->id)
#define SIZE (c->rank->size)
#define TYPE (c->type->code)
#define ROUTE c->rank->comm, c->rank->stream

/* Uneven, and sometimes nothing. */
static uint64_t pair_count(const Case* c, uint32_t from, uint32_t to) {
  return (from + 2 * to + c->root) % 4 * c->count / 3;
}

/* Places blocks in reverse order with gaps between, and returns the room that they take. */
static uint64_t spread(const Case* c, const uint64_t* counts, uint64_t* displacements) {
  uint64_t end = 0;
  for (uint32_t peer = SIZE; peer-- > 0; end += counts[peer] + 3) displacements[peer] = end;
  return end;
}

static uint64_t row(const Case* c, uint32_t from, uint64_t* counts, uint64_t* displacements) {
  for (uint32_t to = 0; to < SIZE; ++to) counts[to] = pair_count(c, from, to);
  return spread(c, counts, displacements);
}

static void all_reduce(Case* c) {
  lay_out(c, c->count, c->count, 0);
  MUST(HcclAllReduce(c->input, c->output, c->count, TYPE, c->op, ROUTE));
  expect_reduced(c, c->count, 0);
}

static void reduce(Case* c) {
  lay_out(c, c->count, c->count, 0);
  MUST(HcclReduce(c->input, c->output, c->count, TYPE, c->op, c->root, ROUTE));
  if (ID == c->root) expect_reduced(c, c->count, 0);
}

static void reduce_scatter(Case* c) {
  lay_out(c, SIZE * c->count, c->count, (int64_t)(ID * c->count));
  MUST(HcclReduceScatter(c->input, c->output, c->count, TYPE, c->op, ROUTE));
  expect_reduced(c, c->count, ID * c->count);
}

static void reduce_scatter_v(Case* c) {
  uint64_t counts[64], at[64];
  const uint64_t inputs = row(c, 1, counts, at);
  lay_out(c, inputs, counts[ID], (int64_t)at[ID]);
  void* output = counts[ID] ? c->output : NULL;
  MUST(HcclReduceScatterV(c->input, counts, at, output, counts[ID], TYPE, c->op, ROUTE));
  expect_reduced(c, counts[ID], at[ID]);
}

static void broadcast(Case* c) {
  c->placing = IN_PLACE;
  lay_out(c, c->count, c->count, 0);
  MUST(HcclBroadcast(c->input, c->count, TYPE, c->root, ROUTE));
  expect_moved(c, 0, c->count, c->root, 0);
}

static void scatter(Case* c) {
  lay_out(c, SIZE * c->count, c->count, (int64_t)(ID * c->count));
  MUST(HcclScatter(ID == c->root ? c->input : NULL, c->output, c->count, TYPE, c->root, ROUTE));
  expect_moved(c, 0, c->count, c->root, ID * c->count);
}

static void all_gather(Case* c) {
  lay_out(c, c->count, SIZE * c->count, -(int64_t)(ID * c->count));
  MUST(HcclAllGather(c->input, c->output, c->count, TYPE, ROUTE));
  for (uint32_t from = 0; from < SIZE; ++from) expect_moved(c, from * c->count, c->count, from, 0);
}

static void all_gather_v(Case* c) {
  uint64_t counts[64], at[64];
  const uint64_t outputs = row(c, 1, counts, at);
  lay_out(c, counts[ID], outputs, -(int64_t)at[ID]);
  MUST(
      HcclAllGatherV(counts[ID] ? c->input : NULL, counts[ID], c->output, counts, at, TYPE, ROUTE));
  for (uint32_t from = 0; from < SIZE; ++from) expect_moved(c, at[from], counts[from], from, 0);
}

/* The all-to-all forms refuse one pointer for both buffers, so in place they only overlap. */
static void all_to_all(Case* c) {
  lay_out(c, SIZE * c->count, SIZE * c->count, 2);
  MUST(HcclAlltoAll(c->input, c->count, TYPE, c->output, c->count, TYPE, ROUTE));
  for (uint32_t from = 0; from < SIZE; ++from) {
    expect_moved(c, from * c->count, c->count, from, ID * c->count);
  }
}

static void all_to_all_v(Case* c) {
  uint64_t sent[64], sent_at[64], received[64], received_at[64];
  for (uint32_t from = 0; from < SIZE; ++from) received[from] = pair_count(c, from, ID);
  lay_out(c, row(c, ID, sent, sent_at), spread(c, received, received_at), 2);
  MUST(HcclAlltoAllV(c->input, sent, sent_at, TYPE, c->output, received, received_at, TYPE, ROUTE));
  for (uint32_t from = 0; from < SIZE; ++from) {
    row(c, from, sent, sent_at); /* The call must have copied its lists. */
    expect_moved(c, received_at[from], received[from], from, sent_at[ID]);
  }
}

static void all_to_all_vc(Case* c) {
  uint64_t matrix[64 * 64], inputs = 0, outputs = 0;
  for (uint32_t i = 0; i < SIZE * SIZE; ++i) matrix[i] = pair_count(c, i / SIZE, i % SIZE);
  for (uint32_t peer = 0; peer < SIZE; ++peer) {
    inputs += pair_count(c, ID, peer);
    outputs += pair_count(c, peer, ID);
  }
  lay_out(c, inputs, outputs, 2);
  MUST(HcclAlltoAllVC(c->input, matrix, TYPE, c->output, TYPE, ROUTE));
  memset(matrix, 0xFF, sizeof(matrix));
  uint64_t at = 0;
  for (uint32_t from = 0; from < SIZE; at += pair_count(c, from++, ID)) {
    uint64_t first = 0;
    for (uint32_t to = 0; to < ID; ++to) first += pair_count(c, from, to);
    expect_moved(c, at, pair_count(c, from, ID), from, first);
  }
}

/* Round a ring, in which the root alone sends before it receives. */
static void send_recv(Case* c) {
  const uint32_t next = (ID + 1) % SIZE, previous = (ID + SIZE - 1) % SIZE;
  c->placing = APART;
  lay_out(c, c->count, c->count, 0);
  if (SIZE == 1) return;
  if (ID == c->root) MUST(HcclSend(c->input, c->count, TYPE, next, ROUTE));
  MUST(HcclRecv(c->output, c->count, TYPE, previous, ROUTE));
  if (ID != c->root) MUST(HcclSend(c->input, c->count, TYPE, next, ROUTE));
  expect_moved(c, 0, c->count, previous, 0);
}

/* Two messages to and from every rank, itself included, with all sends listed first. */
static void batch_send_recv(Case* c) {
  HcclSendRecvItem items[4 * 64];
  const uint64_t half = c->count / 2;
  c->placing = APART;
  lay_out(c, SIZE * c->count, SIZE * c->count, 0);
  for (uint32_t i = 0; i < 4 * SIZE; ++i) {
    const uint32_t peer = i % SIZE, is_second = i / SIZE % 2, receives = i / SIZE / 2;
    const uint64_t offset = (peer * c->count + is_second * half) * c->type->bytes;
    const HcclSendRecvItem item = {receives ? HCCL_RECV : HCCL_SEND,
                                   (receives ? c->output : c->input) + offset,
                                   is_second ? c->count - half : half, TYPE, peer};
    items[i] = item;
  }
  MUST(HcclBatchSendRecv(items, 4 * SIZE, ROUTE));
  for (uint32_t from = 0; from < SIZE; ++from) {
    expect_moved(c, from * c->count, c->count, from, ID * c->count);
  }
}

#define OPERATOR(run, reduces) {#run, run, reduces}
static const struct Operator {
  const char* name;
  void (*run)(Case*);
  int reduces;
} OPERATORS[] = {
    OPERATOR(all_reduce, 1),       OPERATOR(reduce, 1),        OPERATOR(reduce_scatter, 1),
    OPERATOR(reduce_scatter_v, 1), OPERATOR(broadcast, 0),     OPERATOR(scatter, 0),
    OPERATOR(all_gather, 0),       OPERATOR(all_gather_v, 0),  OPERATOR(all_to_all, 0),
    OPERATOR(all_to_all_v, 0),     OPERATOR(all_to_all_vc, 0), OPERATOR(send_recv, 0),
    OPERATOR(batch_send_recv, 0),
};

static const char *plan, *only;

static int is_allowed(const struct Operator* o, const Type* type, HcclReduceOp op) {
  const int chip = strstr(aclrtGetSocName(), "Ascend950") ? 950 : 0;
  if (!o->reduces) return op == HCCL_REDUCE_SUM && chip >= type->moves_from;
  if (o->run == reduce_scatter_v) {
    if (type->reduces_from == 950 || (op == HCCL_REDUCE_PROD && chip != 950)) return 0;
    if (type->code == HCCL_DATA_TYPE_INT64 && strstr(aclrtGetSocName(), "910B")) return 0;
  }
  const int lacks_product =
      type->code == HCCL_DATA_TYPE_INT16 || type->code == HCCL_DATA_TYPE_BFP16;
  return chip >= type->reduces_from && !(op == HCCL_REDUCE_PROD && lacks_product);
}

static uint32_t check_operator(const Rank* rank, const struct Operator* o) {
  const int is_large = strcmp(plan, "large") == 0;
  const size_t types = strcmp(plan, "types") == 0 ? sizeof(TYPES) / sizeof(*TYPES) : 2;
  const uint64_t small_counts[] = {1, 2311, 100};
  uint32_t calls = 0;
  for (const Type* type = TYPES; type < TYPES + types; ++type) {
    for (int code = HCCL_REDUCE_SUM; code <= (is_large ? HCCL_REDUCE_PROD : HCCL_REDUCE_MIN);
         ++code) {
      const HcclReduceOp op = (HcclReduceOp)code;
      for (uint32_t round = 0; is_allowed(o, type, op) && round < (is_large ? 1 : 3); ++round) {
        Case c = {rank,
                  o->name,
                  type,
                  o->reduces ? op : HCCL_REDUCE_RESERVED,
                  is_large ? (2500000 + 77 * calls) / type->bytes : small_counts[round],
                  calls % rank->size,
                  (Placing)((calls + calls / 3) % 3),
                  NULL,
                  NULL,
                  NULL,
                  NULL,
                  0};
        o->run(&c);
        compare(&c);
        ++calls;
      }
    }
  }
  return calls;
}

static void check_all(const Rank* rank) {
  for (size_t i = 0; i < sizeof(OPERATORS) / sizeof(*OPERATORS); ++i) {
    if (only && strcmp(only, OPERATORS[i].name) != 0) continue;
    printf("%u %s %u\n", rank->id, OPERATORS[i].name, check_operator(rank, &OPERATORS[i]));
  }
}

int main(int argc, char** argv) {
  plan = argv[1];
  only = argc > 2 ? argv[2] : NULL;
  on_every_rank(check_all, 64);
  return 0;
}
