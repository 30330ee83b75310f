// The problem of `gemm`, which its plans and its check share: C = A B, where A is m by k.
#pragma once

#include "formats.h"

enum { M, N, K, TYPE, FACTORS, ROWS, COLUMNS, DEPTH, SUBGROUPS };

// The matrices are stored with zeros up to whole blocks: of this many rows and columns, and this
// many bytes along k.
enum { BLOCK = 256, BLOCK_DEPTH_BYTES = 128 };

typedef struct {
    const vet_format_info *format;
    uint64_t seed;
    size_t m, n, k;
    size_t stored_m, stored_n, stored_k;
    int64_t limit; // of whole factors
    bool real;     // the factors are not whole
} vet_product;

vet_product vet_product_of(const vet_settings *settings);

// The factors, where they are whole numbers. They are zero outside the matrices.
static inline int64_t vet_product_a(const vet_product *product, size_t row, size_t k) {
    if (row >= product->m || k >= product->k)
        return 0;
    return vet_random_whole(product->seed, 0, row << 32 | k, product->limit);
}

static inline int64_t vet_product_b(const vet_product *product, size_t column, size_t k) {
    if (column >= product->n || k >= product->k)
        return 0;
    return vet_random_whole(product->seed, 1, column << 32 | k, product->limit);
}

// Real factors fill all bits of a float, and so draw more power. They repeat after these many rows
// of A and columns of B, which are primes, so that no tile's size is a multiple.
enum { ROW_PERIOD = 131, COLUMN_PERIOD = 137 };

// From -1 to 1.
static inline float vet_random_real(uint64_t seed, uint64_t stream, uint64_t index) {
    return (float)(2 * vet_random_unit(seed, stream, index) - 1);
}

static inline float vet_product_real_a(const vet_product *product, size_t row, size_t k) {
    if (row >= product->m || k >= product->k)
        return 0;
    return vet_random_real(product->seed, 0, (row % ROW_PERIOD) << 32 | k);
}

static inline float vet_product_real_b(const vet_product *product, size_t column, size_t k) {
    if (column >= product->n || k >= product->k)
        return 0;
    return vet_random_real(product->seed, 1, (column % COLUMN_PERIOD) << 32 | k);
}

// gemm_real.c
size_t vet_gemm_real_reference_bytes(void);
void vet_gemm_real_reference(const vet_product *product, void *reference);
void vet_gemm_real_check(const vet_product *product, const vet_answer *answer, size_t first,
                         size_t end, vet_tally *tally);

// gemm_check.c
size_t vet_gemm_reference_bytes(const vet_settings *settings);
bool vet_gemm_reference(const vet_settings *settings, void *reference, vet_error *error);
void vet_gemm_check(const vet_answer *answer, size_t first, size_t end, vet_tally *tally);
