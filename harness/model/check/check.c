// Shares the elements out among threads, merges their tallies, and formats the total.
#include "model/check/check.h"

#include <omp.h>

enum { CHUNKS_A_THREAD = 64, MAX_CHUNK = 1 << 16 };

void vet_tally_wrong(vet_tally *tally, vet_mismatch mismatch) {
    if (tally->on_mismatch)
        tally->on_mismatch(tally->user, &mismatch);
    if (tally->wrong > 0 && tally->latest == mismatch.element)
        return;
    tally->latest = mismatch.element;
    if (tally->marks)
        tally->marks[mismatch.element] = 1;
    if (tally->wrong++ > 0)
        return;
    tally->first = mismatch;
    size_t known = atomic_load(tally->earliest);
    while (mismatch.element < known &&
           !atomic_compare_exchange_weak(tally->earliest, &known, mismatch.element))
        continue;
}

static void merge(vet_tally *total, const vet_tally *part) {
    if (part->wrong > 0 && (total->wrong == 0 || part->first.element < total->first.element))
        total->first = part->first;
    total->wrong += part->wrong;
    total->explained += part->explained;
    total->worst = fmax(total->worst, part->worst);
    for (vet_measure_kind kind = 0; kind < VET_MEASURES; kind++) {
        total->measured[kind] |= part->measured[kind];
        total->errors[kind] = fmax(total->errors[kind], part->errors[kind]);
    }
}

vet_tally vet_check_answer(const vet_answer *answer, vet_shape shape, uint8_t *marks) {
    size_t count = vet_shape_count(shape);
    size_t chunk = vet_divide_up(count, (size_t)omp_get_max_threads() * CHUNKS_A_THREAD);
    chunk = VET_MIN(chunk, (size_t)MAX_CHUNK);
    atomic_size_t earliest = SIZE_MAX;
    vet_tally total = {0};
#pragma omp parallel for schedule(dynamic)
    for (size_t first = 0; first < count; first += chunk) {
        vet_tally part = {.marks = marks, .earliest = &earliest};
        answer->settings->of->check(answer, first, VET_MIN(first + chunk, count), &part);
#pragma omp critical
        merge(&total, &part);
    }
    return total;
}

static size_t coordinate(size_t element, vet_shape shape, int axis) {
    for (int inner = 0; inner < axis; inner++)
        element /= vet_shape_length(shape, inner);
    return element % vet_shape_length(shape, axis);
}

// JSON has no number for these.
static json_t *any_number(double value) {
    if (isfinite(value))
        return vet_json_number(value);
    if (isnan(value))
        return json_string("nan");
    return json_string(value > 0 ? "inf" : "-inf");
}

json_t *vet_tally_to_json(const vet_tally *tally, vet_shape shape) {
    json_t *check = json_object();
    vet_json_set_real(check, "elements", (double)vet_shape_count(shape));
    vet_json_set_real(check, "wrong", (double)tally->wrong);
    vet_json_set_known_real(check, "explained", (double)tally->explained);
    vet_json_set_real(check, "worst_share_of_bound", tally->worst);
    static const char *const keys[VET_MEASURES] = {"error_ulp", "error_relative", "error_absolute",
                                                   "error_nmse", "error_rmse"};
    for (vet_measure_kind kind = 0; kind < VET_MEASURES; kind++)
        if (tally->measured[kind])
            json_object_set_new(check, keys[kind], any_number(tally->errors[kind]));
    if (tally->measured[VET_NMSE] || tally->measured[VET_RMSE])
        json_object_set_new(check, "aggregate", json_true());
    if (tally->wrong == 0)
        return check;
    const vet_mismatch *first = &tally->first;
    json_t *place = json_array();
    for (int axis = 0; axis < vet_shape_rank(shape); axis++)
        json_array_append_new(place,
                              json_integer((json_int_t)coordinate(first->element, shape, axis)));
    json_object_set_new(check, "first",
                        json_pack("{s:I, s:o, s:s, s:o, s:o, s:o}", "element",
                                  (json_int_t)first->element, "at", place, "what", first->what,
                                  "got", any_number(first->got), "expected",
                                  any_number(first->expected), "bound", any_number(first->bound)));
    return check;
}

char *vet_tally_describe(const vet_tally *tally, vet_shape shape) {
    const vet_mismatch *first = &tally->first;
    vet_text text = {0};
    if (first->aggregate)
        vet_text_add(&text,
                     "the %s is %.3g, over its tolerance of %.3g; the largest error is in %s at (",
                     first->aggregate, first->aggregate_error, first->bound, first->what);
    else
        vet_text_add(&text, "%zu of %zu elements differ%s; the first is %s at (", tally->wrong,
                     vet_shape_count(shape), tally->wrong == 1 ? "s" : "", first->what);
    for (int axis = 0; axis < vet_shape_rank(shape); axis++)
        vet_text_add(&text, "%s%zu", axis ? ", " : "", coordinate(first->element, shape, axis));
    bool close = fabs(first->got - first->expected) < 1e-7 * fabs(first->expected);
    int digits = close || first->got_rest || first->expected_rest ? 17 : 10;
    vet_exact got = {first->got, first->got_rest};
    vet_exact expected = {first->expected, first->expected_rest};
    vet_text_add(&text, "): got %s, expected %s", vet_exact_format(got, digits).text,
                 vet_exact_format(expected, digits).text);
    if (first->bound > 0 && !first->aggregate)
        vet_text_add(&text, " within %.2g", first->bound);
    if (first->poison)
        vet_text_add(&text, "; its NaN is the poison, so it was never written");
    return vet_text_take(&text);
}

uint64_t vet_answer_digest(const vet_answer *answer) {
    uint64_t digest = 0;
    for (size_t i = 0; i < VET_MAX_BUFFERS && answer->outputs[i].data; i++) {
        const vet_span *output = &answer->outputs[i];
        digest = vet_digest(digest, output->data, output->count * vet_type_bytes(output->type));
    }
    return digest;
}
