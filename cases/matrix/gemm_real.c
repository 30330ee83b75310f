// Checks a product of real factors, whose sums are rounded. The rows of A and the columns of B
// repeat, so C has few distinct elements, and the reference computes each of them.
#include "gemm.h"

#include <float.h>

typedef struct {
    double value, bound;
} rounded_sum;

size_t vet_gemm_real_reference_bytes(void) {
    return (size_t)ROW_PERIOD * COLUMN_PERIOD * sizeof(rounded_sum);
}

// Each product and each partial sum is rounded once at most, in either direction. The factor of two
// is for the errors that those numbers already carry, and for sums that are taken in blocks.
static rounded_sum sum_of(const float *row, const float *column, size_t terms) {
    double sum = 0;
    double rounded = 0;
    for (size_t k = 0; k < terms; k++) {
        double term = (double)row[k] * column[k];
        sum += term;
        rounded += fabs(term) + fabs(sum);
    }
    return (rounded_sum){sum, 2 * FLT_EPSILON * rounded};
}

void vet_gemm_real_reference(const vet_product *product, void *reference) {
    size_t terms = product->k;
    vet_scoped float *rows = vet_alloc(ROW_PERIOD * terms, sizeof *rows);
    vet_scoped float *columns = vet_alloc(COLUMN_PERIOD * terms, sizeof *columns);
    for (size_t i = 0; i < ROW_PERIOD * terms; i++)
        rows[i] = vet_product_real_a(product, i / terms, i % terms);
    for (size_t i = 0; i < COLUMN_PERIOD * terms; i++)
        columns[i] = vet_product_real_b(product, i / terms, i % terms);
    rounded_sum *sums = reference;
#pragma omp parallel for
    for (size_t row = 0; row < ROW_PERIOD; row++)
        for (size_t column = 0; column < COLUMN_PERIOD; column++)
            sums[row * COLUMN_PERIOD + column] =
                sum_of(rows + row * terms, columns + column * terms, terms);
}

void vet_gemm_real_check(const vet_product *product, const vet_answer *answer, size_t first,
                         size_t end, vet_tally *tally) {
    const rounded_sum *sums = answer->reference;
    const float *c = answer->outputs[0].data;
    for (size_t element = first; element < end; element++) {
        size_t row = element / product->stored_n;
        size_t column = element % product->stored_n;
        rounded_sum expected = {0};
        if (row < product->m && column < product->n)
            expected = sums[row % ROW_PERIOD * COLUMN_PERIOD + column % COLUMN_PERIOD];
        vet_expect_near(tally, element, "c", c[element], expected.value, expected.bound);
    }
}
