// A conformance test states its ranges. A case has only a check, so it is shown answers in which
// every value is wrong, and each of its complaints gives the range of one value.
#include "model/check/expected.h"

enum { BYTE_STEPS = 255, MOST_WRONG_ELEMENTS = 64 };

static long double joined(double nearest, int rest) {
    return rest ? (long double)nearest + rest : nearest;
}

long double vet_number_get(vet_type type, const void *array, size_t index) {
    vet_exact number = vet_exact_get(type, array, index);
    return joined(number.nearest, number.rest);
}

void vet_number_set(vet_type type, void *array, size_t index, long double number) {
    vet_exact exact = {(double)number};
    if (vet_type_is_long(type))
        exact.rest = (int)(number - exact.nearest);
    vet_exact_set(type, array, index, exact);
}

static void add_value(vet_expected *expected, vet_expected_series like, vet_expected_value value) {
    VET_EACH (series, *expected) {
        if (series->buffer == like.buffer && series->type == like.type &&
            series->witness == like.witness && series->excludes == like.excludes) {
            VET_APPEND(series->values, value);
            return;
        }
    }
    VET_APPEND(like.values, value);
    VET_APPEND(*expected, like);
}

// The least value of a type that is not below `limit`. Halves are compared as floats.
static long double round_up(vet_type type, long double limit) {
    if (vet_type_traits(type)->whole)
        return ceill(limit);
    if (type == VET_DOUBLE)
        return (double)limit < limit ? nextafter((double)limit, INFINITY) : (double)limit;
    return (float)limit < limit ? nextafterf((float)limit, INFINITY) : (float)limit;
}

static vet_expected_value range_in(vet_type type, size_t at, long double low, long double high) {
    vet_expected_value value = {at, round_up(type, low), -round_up(type, -high), NAN};
    const vet_scalar_traits *traits = vet_type_traits(type);
    if (traits->whole) {
        long double count = ldexpl(1, 8 * (int)traits->bytes);
        long double lowest = traits->lowest < 0 ? -count / 2 : 0;
        value.least = fmaxl(value.least, lowest);
        value.most = fminl(value.most, lowest + count - 1);
    }
    return value;
}

static vet_buffer output_buffer(const vet_plan *plan, size_t output) {
    vet_buffer buffer = 0;
    for (size_t before = 0; !plan->buffers[buffer].output || before < output; buffer++)
        before += plan->buffers[buffer].output;
    return buffer;
}

static bool is_within_limit(size_t values, vet_error *error) {
    return values <= VET_MAX_EXPECTED ||
           vet_unavailable(error, "it checks %zu values, and a reproducer holds %d", values,
                           VET_MAX_EXPECTED);
}

static void add_allowed(vet_expected *expected, const vet_plan *plan, const vet_allowed *allowed) {
    vet_expected_series series = {output_buffer(plan, allowed->output),
                                  allowed->wide ? VET_UINT64 : VET_UINT, allowed->witness};
    size_t at = allowed->wide ? allowed->word / 2 : allowed->word;
    if (allowed->kind == VET_WHOLE_RANGE) {
        add_value(expected, series, range_in(series.type, at, allowed->least, allowed->most));
        return;
    }
    if (allowed->signed_zero && !isnan(allowed->exact)) {
        long double sign_bit = allowed->wide ? 0x1p63L : 0x1p31L;
        long double wrong_zero = signbit(allowed->exact) ? 0 : sign_bit;
        vet_expected_series zeros = series;
        zeros.excludes = true;
        add_value(expected, zeros, (vet_expected_value){at, wrong_zero, wrong_zero, NAN});
    }
    series.type = allowed->wide ? VET_DOUBLE : VET_FLOAT;
    vet_expected_value value = range_in(series.type, at, allowed->low, allowed->high);
    if (isnan(allowed->exact))
        value.least = value.most = NAN;
    else if (allowed->has_other)
        value.other = allowed->other;
    add_value(expected, series, value);
}

bool vet_expected_of_test(const vet_trial *trial, const vet_plan *plan, vet_expected *expected,
                          vet_error *error) {
    size_t elements = vet_shape_count(plan->checked);
    if (!is_within_limit(elements, error))
        return false;
    for (size_t element = 0; element < elements; element++) {
        vet_allowed allowed = trial->family->allowed(trial, element);
        if (!allowed.unbounded)
            add_allowed(expected, plan, &allowed);
    }
    return true;
}

// An output as a case's check reads it.
typedef struct {
    vet_buffer buffer;
    vet_type scalar;
    size_t scalars, per_element;
    double unit;    // the value of a scalar that is 1
    uint8_t *known; // for each scalar, whether its range has been noted
} output_view;

typedef struct {
    const vet_answer *answer;
    vet_expected *expected;
    VET_LIST(output_view) outputs;
    const char *aggregate; // that the check goes by
} listener;

static listener listen_to(const vet_answer *answer, const vet_plan *plan, vet_expected *expected) {
    listener state = {answer, expected};
    for (size_t i = 0; i < plan->buffer_count; i++) {
        const vet_buffer_desc *buffer = &plan->buffers[i];
        bool in_bytes = buffer->image == VET_RGBA8;
        output_view view = {(vet_buffer)i, vet_buffer_scalar(buffer)};
        view.scalars = vet_buffer_bytes(buffer) / vet_type_bytes(view.scalar);
        // A script checks each buffer by its own elements, and a built-in case by the plan's.
        vet_shape checked = answer->settings->of->script ? buffer->shape : plan->checked;
        view.per_element = VET_MAX(view.scalars / vet_shape_count(checked), (size_t)1);
        view.unit = in_bytes ? 1.0 / BYTE_STEPS : 1;
        if (buffer->output)
            VET_APPEND(state.outputs, view);
    }
    return state;
}

static void note_range(listener *state, const output_view *view, size_t at,
                       const vet_mismatch *mismatch) {
    const vet_scalar_traits *traits = vet_type_traits(view->scalar);
    long double exact = joined(mismatch->expected, mismatch->expected_rest);
    long double bound = isfinite(exact) ? mismatch->bound : 0;
    if (view->unit != 1) {
        exact = rintl(exact / view->unit);
        bound = (float)(bound / view->unit); // so that 1 / 255 is a whole step
    }
    vet_expected_value value = range_in(view->scalar, at, exact - bound, exact + bound);
    // A script's check lets a denormal be flushed.
    if (state->answer->settings->of->script && !traits->keeps_denormals && exact != 0 &&
        fabsl(exact) < traits->least_normal)
        value.other = 0;
    add_value(state->expected, (vet_expected_series){view->buffer, view->scalar}, value);
}

static bool is_got(const output_view *view, const void *data, size_t at,
                   const vet_mismatch *mismatch) {
    long double stored = vet_number_get(view->scalar, data, at);
    if (view->unit != 1)
        return stored == rint(mismatch->got / view->unit);
    return stored == joined(mismatch->got, mismatch->got_rest) ||
           (isnan(stored) && isnan(mismatch->got));
}

// A complaint is about the one scalar of its element that has the value that it quotes.
static void on_mismatch(void *user, const vet_mismatch *mismatch) {
    listener *state = user;
    const output_view *found = NULL;
    size_t found_at = 0, matches = 0;
    if (mismatch->aggregate)
        state->aggregate = mismatch->aggregate;
    VET_EACH (view, state->outputs) {
        const void *data = state->answer->outputs[view - state->outputs.items].data;
        size_t first = mismatch->element * view->per_element;
        for (size_t at = first; at < VET_MIN(first + view->per_element, view->scalars); at++) {
            if (!is_got(view, data, at, mismatch))
                continue;
            found = view;
            found_at = at;
            matches++;
        }
    }
    if (matches != 1 || (found->known && found->known[found_at]))
        return;
    if (found->known)
        found->known[found_at] = true;
    note_range(state, found, found_at, mismatch);
}

static size_t count_wrong(listener *state, size_t first, size_t end) {
    atomic_size_t earliest = SIZE_MAX;
    vet_tally tally = {.earliest = &earliest, .on_mismatch = on_mismatch, .user = state};
    state->answer->settings->of->check(state->answer, first, end, &tally);
    return tally.wrong;
}

// Gives each scalar of an element a value of its own: a small one, or else a large one. No range
// that is worth checking has both in it.
static void label_scalars(const listener *state, bool large) {
    size_t number = 0;
    VET_EACH (view, state->outputs) {
        const vet_scalar_traits *traits = vet_type_traits(view->scalar);
        void *data = state->answer->outputs[view - state->outputs.items].data;
        for (size_t at = 0; at < view->scalars; at++) {
            long double label = (long double)(number + at % view->per_element + 2);
            if (large)
                label = traits->whole ? traits->highest - label : traits->highest / label;
            else if (traits->whole)
                label += traits->lowest;
            vet_number_set(view->scalar, data, at, label);
        }
        number += view->per_element;
    }
}

static long double middle_of(vet_type scalar, const vet_expected_value *value) {
    long double half = value->most > value->least ? (value->most - value->least) / 2 : 0;
    return value->least + (vet_type_traits(scalar)->whole ? floorl(half) : half);
}

// A check that counts its elements in some other way would give ranges for the wrong places.
static bool accepts_the_ranges(listener *state, size_t elements) {
    VET_EACH (view, state->outputs) {
        void *data = state->answer->outputs[view - state->outputs.items].data;
        VET_EACH (series, *state->expected)
            VET_EACH (value, series->values)
                if (series->buffer == view->buffer)
                    vet_number_set(view->scalar, data, value->at, middle_of(view->scalar, value));
    }
    return count_wrong(state, 0, elements) == 0;
}

static int by_place(const void *a, const void *b) {
    return VET_ORDER(((const vet_expected_value *)a)->at, ((const vet_expected_value *)b)->at);
}

bool vet_expected_of_case(const vet_answer *answer, const vet_plan *plan, vet_expected *expected,
                          vet_error *error) {
    vet_answer labelled = *answer;
    listener state = listen_to(&labelled, plan, expected);
    vet_scoped output_view *views = state.outputs.items;
    size_t scalars = 0;
    VET_EACH (view, state.outputs)
        scalars += view->scalars;
    if (!is_within_limit(scalars, error))
        return false;
    VET_EACH (view, state.outputs) {
        const vet_buffer_desc *buffer = &plan->buffers[view->buffer];
        view->known = vet_alloc(view->scalars, 1);
        labelled.outputs[view - views] =
            (vet_span){vet_alloc(vet_buffer_bytes(buffer), 1), buffer->type, 0,
                       vet_shape_count(buffer->shape)};
    }
    for (int large = 0; large < 2; large++) {
        label_scalars(&state, large);
        count_wrong(&state, 0, vet_shape_count(plan->checked));
    }
    bool sound = accepts_the_ranges(&state, vet_shape_count(plan->checked));
    VET_EACH (view, state.outputs) {
        free(view->known);
        free(labelled.outputs[view - views].data);
    }
    VET_EACH (series, *expected)
        qsort(series->values.items, series->values.count, sizeof *series->values.items, by_place);
    if (state.aggregate)
        return vet_unavailable(error,
                               "a reproducer checks each value, and not the %s; give the check an "
                               "absolute, relative or ulp tolerance in its place",
                               state.aggregate);
    return sound || vet_unavailable(error, "its check cannot be stated as a range for each value");
}

// Each element gets a tally of its own, so that none is denied the benefit of the doubt.
void vet_expected_where_wrong(const vet_answer *answer, const vet_plan *plan,
                              vet_expected *expected) {
    listener state = listen_to(answer, plan, expected);
    size_t wrong = 0;
    for (size_t at = 0; at < vet_shape_count(plan->checked) && wrong < MOST_WRONG_ELEMENTS; at++)
        wrong += count_wrong(&state, at, at + 1);
    free(state.outputs.items);
}

void vet_expected_clear(vet_expected *expected) {
    VET_EACH (series, *expected)
        free(series->values.items);
    free(expected->items);
    *expected = (vet_expected){0};
}
