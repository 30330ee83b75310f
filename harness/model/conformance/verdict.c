// Compares each element with its allowed range, and words the first wrong one and the worst error.
#include "model/conformance/verdict.h"

#include <float.h>
#include <inttypes.h>

enum { CHUNK = 256 };
static const double infinite_ulp = 1e300; // JSON has no infinity

static uint32_t field_mask(const vet_allowed *allowed) {
    return allowed->bits ? (1U << allowed->bits) - 1 : UINT32_MAX;
}

static uint64_t load_bits(const vet_answer *answer, const vet_allowed *allowed) {
    const uint32_t *words = (const uint32_t *)answer->outputs[allowed->output].data + allowed->word;
    uint32_t low = words[0] >> allowed->shift & field_mask(allowed);
    return low | (allowed->wide ? (uint64_t)words[1] << 32 : 0);
}

typedef union {
    uint64_t bits;
    uint32_t word;
    double wide;
    float single;
} number_bits;

static double real_of(uint64_t bits, bool wide) {
    return wide ? (number_bits){.bits = bits}.wide : (number_bits){.word = (uint32_t)bits}.single;
}

static bool is_allowed(const vet_allowed *allowed, uint64_t bits) {
    if (allowed->unbounded)
        return true;
    if (allowed->kind == VET_WHOLE_RANGE)
        return bits >= allowed->least && bits <= allowed->most;
    double got = real_of(bits, allowed->wide);
    if (isnan(allowed->exact))
        return isnan(got);
    if (allowed->signed_zero && got == 0 && !signbit(got) != !signbit(allowed->exact))
        return false;
    return (got >= allowed->low && got <= allowed->high) ||
           (allowed->has_other && got == allowed->other);
}

// NAN where there is nothing to measure: no number is right, or only one that is not normal.
static double error_ulp(const vet_allowed *allowed, uint64_t bits) {
    long double size = fabsl(allowed->exact);
    long double least = allowed->wide ? DBL_MIN : FLT_MIN;
    long double most = allowed->wide ? DBL_MAX : FLT_MAX;
    bool normal = size >= least && size <= most;
    if (allowed->kind != VET_REAL_RANGE || !normal)
        return NAN;
    double got = real_of(bits, allowed->wide);
    if (isnan(got))
        return INFINITY;
    return (double)(fabsl(got - allowed->exact) / vet_ulp(allowed->exact, allowed->wide));
}

static char *inputs_of(const vet_trial *trial, size_t element) {
    vet_text text = {0};
    if (trial->family->describe)
        trial->family->describe(trial, element, &text);
    if (text.length == 0)
        vet_text_add(&text, "element %zu", element);
    return vet_text_take(&text);
}

static char *describe_wrong(const vet_trial *trial, const vet_answer *answer, size_t element) {
    vet_allowed allowed = trial->family->allowed(trial, element);
    uint64_t bits = load_bits(answer, &allowed);
    vet_scoped char *inputs = inputs_of(trial, element);
    int digits = allowed.wide ? DBL_DECIMAL_DIG : FLT_DECIMAL_DIG;
    vet_text text = {0};
    vet_text_add(&text, "%s%s: got ", allowed.witness ? "the kernel's mark is missing for " : "",
                 inputs);
    if (allowed.kind == VET_WHOLE_RANGE) {
        vet_text_add(&text, "0x%08" PRIx64 ", expected 0x%08" PRIx64, bits, allowed.least);
        if (allowed.most != allowed.least)
            vet_text_add(&text, " to 0x%08" PRIx64, allowed.most);
    } else {
        vet_text_add(&text, "%.*g, expected %.*Lg", digits, real_of(bits, allowed.wide), digits,
                     allowed.exact);
        if (allowed.low < allowed.high)
            vet_text_add(&text, " within [%.*Lg, %.*Lg]", digits, allowed.low, digits,
                         allowed.high);
        if (isfinite(error_ulp(&allowed, bits)))
            vet_text_add(&text, "; %.4g ULP off", error_ulp(&allowed, bits));
    }
    return vet_text_take(&text);
}

// What some of the elements showed.
typedef struct {
    size_t bounded, wrong, first_wrong;
    double worst[2]; // among results without a bound, and with one; negative for none
    size_t worst_at[2];
} survey;

static void note_worst(survey *found, int bounded, double ulp, size_t element) {
    if (ulp > found->worst[bounded] ||
        (ulp == found->worst[bounded] && element < found->worst_at[bounded])) {
        found->worst[bounded] = ulp;
        found->worst_at[bounded] = element;
    }
}

static void examine_element(const vet_trial *trial, const vet_answer *answer, size_t element,
                            survey *found) {
    const vet_family *family = trial->family;
    double ulp;
    bool bounded;
    if (family->plainly_right && family->plainly_right(trial, answer, element, &ulp, &bounded)) {
        found->bounded += bounded;
        note_worst(found, bounded, ulp, element);
        return;
    }
    vet_allowed allowed = family->allowed(trial, element);
    uint64_t bits = load_bits(answer, &allowed);
    found->bounded += !allowed.unbounded && !allowed.witness;
    note_worst(found, !allowed.unbounded, error_ulp(&allowed, bits), element);
    if (!is_allowed(&allowed, bits)) {
        found->wrong++;
        found->first_wrong = VET_MIN(found->first_wrong, element);
    }
}

static survey examine(const vet_trial *trial, const vet_answer *answer, size_t elements) {
    survey all = {.first_wrong = SIZE_MAX, .worst = {-1, -1}};
#pragma omp parallel
    {
        survey own = {.first_wrong = SIZE_MAX, .worst = {-1, -1}};
#pragma omp for schedule(dynamic, CHUNK) nowait
        for (size_t element = 0; element < elements; element++)
            examine_element(trial, answer, element, &own);
#pragma omp critical
        {
            all.bounded += own.bounded;
            all.wrong += own.wrong;
            all.first_wrong = VET_MIN(all.first_wrong, own.first_wrong);
            for (int bounded = 0; bounded < 2; bounded++)
                note_worst(&all, bounded, own.worst[bounded], own.worst_at[bounded]);
        }
    }
    return all;
}

// The worst error is that of the inputs for which there is a bound, if there are any.
void vet_verdict_add(vet_verdict *verdict, const vet_trial *trial, const vet_answer *answer,
                     size_t elements) {
    survey found = examine(trial, answer, elements);
    int bounded = verdict->bounded + found.bounded > 0;
    bool outdated = verdict->bounded == 0 && found.bounded > 0;
    if (found.worst[bounded] >= 0 &&
        (!verdict->measured || outdated || found.worst[bounded] > verdict->worst_ulp)) {
        verdict->measured = true;
        verdict->worst_ulp = found.worst[bounded];
        free(verdict->worst_input);
        verdict->worst_input = inputs_of(trial, found.worst_at[bounded]);
    }
    if (found.wrong > 0 && !verdict->reason)
        verdict->reason = describe_wrong(trial, answer, found.first_wrong);
    if (trial->family->measure) {
        verdict->metrics = verdict->metrics ? verdict->metrics : json_object();
        trial->family->measure(trial, answer, verdict->metrics);
    }
    verdict->elements += elements;
    verdict->bounded += found.bounded;
    verdict->wrong += found.wrong;
}

static uint64_t bits_above(long double high, bool wide) {
    double as_double = (double)high;
    float as_float = (float)high;
    as_double = as_double > high ? as_double : nextafter(as_double, INFINITY);
    as_float = as_float > high ? as_float : nextafterf(as_float, INFINITY);
    return wide ? (number_bits){.wide = as_double}.bits : (number_bits){.single = as_float}.word;
}

// The value that is nearest above the range, or else nearest below it.
static uint64_t bits_past(const vet_allowed *allowed) {
    if (allowed->kind == VET_WHOLE_RANGE) {
        uint64_t largest = allowed->wide ? UINT64_MAX : field_mask(allowed);
        return allowed->most == largest ? allowed->least - 1 : allowed->most + 1;
    }
    if (isnan(allowed->exact))
        return bits_above(FLT_MAX, allowed->wide);
    uint64_t sign = (uint64_t)1 << (allowed->wide ? 63 : 31);
    return allowed->high < INFINITY ? bits_above(allowed->high, allowed->wide)
                                    : bits_above(-allowed->low, allowed->wide) ^ sign;
}

bool vet_verdict_push_past_bound(const vet_trial *trial, vet_answer *answer, size_t elements) {
    size_t start = vet_random(trial->settings.seed, 0, elements) % elements;
    for (size_t i = 0; i < elements; i++) {
        vet_allowed allowed = trial->family->allowed(trial, (start + i) % elements);
        if (allowed.unbounded || allowed.witness)
            continue;
        uint64_t bits = bits_past(&allowed);
        if (allowed.has_other && real_of(bits, allowed.wide) == allowed.other)
            continue;
        uint32_t *words = (uint32_t *)answer->outputs[allowed.output].data + allowed.word;
        words[0] &= ~(field_mask(&allowed) << allowed.shift);
        words[0] |= (uint32_t)bits << allowed.shift;
        if (allowed.wide)
            words[1] = (uint32_t)(bits >> 32);
        return true;
    }
    return false;
}

void vet_verdict_to_json(const vet_verdict *verdict, json_t *check, json_t *metrics) {
    vet_json_set_real(check, "elements", (double)verdict->elements);
    vet_json_set_real(check, "bounded", (double)verdict->bounded);
    vet_json_set_real(check, "wrong", (double)verdict->wrong);
    if (verdict->metrics)
        json_object_update(metrics, verdict->metrics);
    if (verdict->measured) {
        char rounded[32];
        VET_SET(rounded, "%.4g", fmin(verdict->worst_ulp, infinite_ulp));
        vet_json_set_real(metrics, "worst_ulp", strtod(rounded, NULL));
        vet_json_set_text(check, "worst_input", verdict->worst_input);
    }
}

void vet_verdict_clear(vet_verdict *verdict) {
    free(verdict->reason);
    free(verdict->worst_input);
    json_decref(verdict->metrics);
    *verdict = (vet_verdict){0};
}
