/* Inputs that differ by rank and position, and their reductions by plain arithmetic. */
#ifndef VALUES_H_
#define VALUES_H_

#include <hccl/hccl.h>

typedef enum { SIGNED, UNSIGNED, FLOAT } Kind;

typedef struct {
  const char* name;
  HcclDataType code;
  uint32_t bytes;
  Kind kind;
  uint32_t fraction_bits;
  int moves_from, reduces_from; /* The first chip that does: 0 for all, 950, or 9999 for none. */
} Type;

static const Type TYPES[] = {
    {"fp32", HCCL_DATA_TYPE_FP32, 4, FLOAT, 23, 0, 0},
    {"int64", HCCL_DATA_TYPE_INT64, 8, SIGNED, 0, 0, 0},
    {"int8", HCCL_DATA_TYPE_INT8, 1, SIGNED, 0, 0, 0},
    {"int16", HCCL_DATA_TYPE_INT16, 2, SIGNED, 0, 0, 0},
    {"int32", HCCL_DATA_TYPE_INT32, 4, SIGNED, 0, 0, 0},
    {"fp16", HCCL_DATA_TYPE_FP16, 2, FLOAT, 10, 0, 0},
    {"bf16", HCCL_DATA_TYPE_BFP16, 2, FLOAT, 7, 0, 0},
    {"uint64", HCCL_DATA_TYPE_UINT64, 8, UNSIGNED, 0, 0, 950},
    {"fp64", HCCL_DATA_TYPE_FP64, 8, FLOAT, 52, 0, 950},
    {"uint8", HCCL_DATA_TYPE_UINT8, 1, UNSIGNED, 0, 0, 9999},
    {"uint16", HCCL_DATA_TYPE_UINT16, 2, UNSIGNED, 0, 0, 9999},
    {"uint32", HCCL_DATA_TYPE_UINT32, 4, UNSIGNED, 0, 0, 9999},
    {"hif8", HCCL_DATA_TYPE_HIF8, 1, UNSIGNED, 0, 950, 9999},
    {"e4m3", HCCL_DATA_TYPE_FP8E4M3, 1, UNSIGNED, 0, 950, 9999},
    {"e5m2", HCCL_DATA_TYPE_FP8E5M2, 1, UNSIGNED, 0, 950, 9999},
    {"e8m0", HCCL_DATA_TYPE_FP8E8M0, 1, UNSIGNED, 0, 950, 9999},
};

static uint64_t noise(uint32_t rank, uint64_t index) {
  uint64_t bits = (index * 64 + rank + 1) * 0x9e3779b97f4a7c15u;
  bits = (bits ^ bits >> 29) * 0xbf58476d1ce4e5b9u;
  return bits ^ bits >> 32;
}

/* The bits of a float that holds a whole number exactly. */
static uint64_t float_bits(const Type* type, int64_t whole) {
  if (whole == 0) return 0;
  const uint32_t width = 8 * type->bytes, fraction = type->fraction_bits;
  const uint64_t size = (uint64_t)(whole < 0 ? -whole : whole);
  const uint32_t exponent = 63 - (uint32_t)__builtin_clzll(size);
  const uint64_t bias = (1u << (width - fraction - 2)) - 1;
  const uint64_t digits = (size << (63 - exponent) << 1) >> (64 - fraction);
  return (uint64_t)(whole < 0) << (width - 1) | (exponent + bias) << fraction | digits;
}

/* Integers take their whole range, and wrap. Floats are whole numbers so small that no order of
 * reducing rounds them; those of a double have more digits than a float holds. */
static int64_t operand(const Type* type, HcclReduceOp op, uint32_t rank, uint64_t index) {
  const uint64_t bits = noise(rank, index);
  const uint32_t unused = 64 - 8 * type->bytes;
  if (type->kind != FLOAT) return (int64_t)((bits | (op == HCCL_REDUCE_PROD)) << unused) >> unused;
  const int64_t sign = bits & 1 ? -1 : 1;
  if (op == HCCL_REDUCE_PROD) return sign * (rank < 6 ? (int64_t)(bits >> 8) % 3 + 1 : 1);
  const uint64_t limit = type->bytes == 8 ? (uint64_t)1 << 40 : rank < 8 ? 16 : 3;
  return sign * (int64_t)((bits >> 8) % limit);
}

static uint64_t operand_bits(const Type* type, HcclReduceOp op, uint32_t rank, uint64_t index) {
  const int64_t value = operand(type, op, rank, index);
  return type->kind == FLOAT ? float_bits(type, value) : (uint64_t)value;
}

static uint64_t reduced_bits(const Type* type, HcclReduceOp op, uint32_t ranks, uint64_t index) {
  int64_t total = operand(type, op, 0, index);
  for (uint32_t rank = 1; rank < ranks; ++rank) {
    const int64_t next = operand(type, op, rank, index);
    const int is_less = type->kind == UNSIGNED ? (uint64_t)next < (uint64_t)total : next < total;
    if (op == HCCL_REDUCE_SUM) total = (int64_t)((uint64_t)total + (uint64_t)next);
    if (op == HCCL_REDUCE_PROD) total = (int64_t)((uint64_t)total * (uint64_t)next);
    if (op == (is_less ? HCCL_REDUCE_MIN : HCCL_REDUCE_MAX)) total = next;
  }
  return type->kind == FLOAT ? float_bits(type, total) : (uint64_t)total;
}

#endif
