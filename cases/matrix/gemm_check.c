// Checks every element of a matrix product without computing the product (Freivalds' method).
//
// With random weights w, C w must equal A (B w), which takes no more work than reading the
// matrices. All numbers are whole, so this is done exactly, modulo 2^64. The weights are odd, so
// that a single wrong element in a row always shows.
#include "gemm.h"

// The reference is the weights of the columns, then each row's weighted sum, then B w.
size_t vet_gemm_reference_bytes(const vet_settings *settings) {
    vet_product product = vet_product_of(settings);
    if (product.real)
        return vet_gemm_real_reference_bytes();
    return (product.stored_n + product.stored_m + product.k) * sizeof(uint64_t);
}

bool vet_gemm_reference(const vet_settings *settings, void *reference, vet_error *error) {
    vet_product product = vet_product_of(settings);
    if (product.real) {
        vet_gemm_real_reference(&product, reference);
        return true;
    }
    uint64_t *weights = reference;
    uint64_t *row_sums = weights + product.stored_n;
    uint64_t *weighted_b = row_sums + product.stored_m;
    for (size_t column = 0; column < product.stored_n; column++)
        weights[column] = vet_random(product.seed, 2, column) | 1;
#pragma omp parallel for
    for (size_t k = 0; k < product.k; k++) {
        uint64_t sum = 0;
        for (size_t column = 0; column < product.n; column++)
            sum += (uint64_t)vet_product_b(&product, column, k) * weights[column];
        weighted_b[k] = sum;
    }
#pragma omp parallel for
    for (size_t row = 0; row < product.stored_m; row++) {
        uint64_t sum = 0;
        for (size_t k = 0; k < product.k; k++)
            sum += (uint64_t)vet_product_a(&product, row, k) * weighted_b[k];
        row_sums[row] = sum;
    }
    return true;
}

static bool row_is_right(const vet_product *product, const vet_answer *answer, size_t row) {
    const uint64_t *weights = answer->reference;
    const uint64_t *row_sums = weights + product->stored_n;
    vet_span c = answer->outputs[0];
    uint64_t sum = 0;
    for (size_t column = 0; column < product->stored_n; column++) {
        double got = vet_scalar_get(c.type, c.data, row * product->stored_n + column);
        if (!(fabs(got) < product->format->most_sum) || got != (double)(int64_t)got)
            return false;
        sum += (uint64_t)(int64_t)got * weights[column];
    }
    return sum == row_sums[row];
}

// Computes the elements of a row up to its first wrong one.
static void report_row(const vet_product *product, vet_span c, size_t row, vet_tally *tally) {
    size_t wrong_before = tally->wrong;
    for (size_t column = 0; column < product->stored_n && tally->wrong == wrong_before; column++) {
        int64_t expected = 0;
        for (size_t k = 0; k < product->k; k++)
            expected += vet_product_a(product, row, k) * vet_product_b(product, column, k);
        size_t element = row * product->stored_n + column;
        vet_expect_equal(tally, element, "c", vet_scalar_get(c.type, c.data, element),
                         (double)expected);
    }
}

// A row belongs to the range that has its first element, and a wrong row counts as one element.
void vet_gemm_check(const vet_answer *answer, size_t first, size_t end, vet_tally *tally) {
    vet_product product = vet_product_of(answer->settings);
    if (product.real) {
        vet_gemm_real_check(&product, answer, first, end, tally);
        return;
    }
    size_t width = product.stored_n;
    for (size_t row = vet_divide_up(first, width); row * width < end; row++) {
        if (row_is_right(&product, answer, row))
            continue;
        if (vet_tally_settled(tally, row * width))
            vet_tally_wrong(tally, (vet_mismatch){row * width, "a row of c"});
        else
            report_row(&product, answer->outputs[0], row, tally);
    }
}
