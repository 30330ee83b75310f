// The plan of a test of a built-in function, and what each component of its results may be.
#include "calls.h"

#include <float.h>
#include <inttypes.h>

// A trial keeps this in one allocation, as its `expected`. The inputs follow the overloads.
typedef struct {
    builtin_layout layout;
    size_t elements; // of results; the marks come after them
    uint8_t *inputs;
    builtin_overload overloads[];
} drawn_calls;

static const drawn_calls *calls_of(const vet_trial *trial) {
    return (const drawn_calls *)trial->expected;
}

static size_t result_lanes(const builtin_overload *overload) {
    return overload->results[0].lanes + overload->results[1].lanes;
}

static drawn_calls *draw_calls(const vet_trial *trial, builtin_layout layout) {
    size_t list_bytes = layout.overloads.count * sizeof(builtin_overload);
    drawn_calls *calls = vet_alloc(sizeof *calls + list_bytes + layout.input_bytes, 1);
    memcpy(calls->overloads, layout.overloads.items, list_bytes);
    calls->layout = layout;
    calls->layout.overloads.items = calls->overloads;
    calls->inputs = (uint8_t *)calls->overloads + list_bytes;
    VET_EACH (overload, calls->layout.overloads) {
        overload->first_element = calls->elements;
        calls->elements += overload->calls * result_lanes(overload);
        vet_builtin_draw(trial, overload, calls->inputs);
    }
    return calls;
}

static void fill_inputs(const vet_settings *settings, vet_span span) {
    const uint8_t *inputs = calls_of(vet_trial_of(settings))->inputs;
    memcpy(span.data, inputs + span.first * sizeof(uint32_t), span.count * sizeof(uint32_t));
}

static void fill_outputs(const vet_settings *settings, vet_span span) {
    memset(span.data, UNTOUCHED, span.count * sizeof(uint32_t));
}

void vet_builtin_plan(vet_trial *trial, vet_plan *plan) {
    builtin_layout layout = vet_builtin_write_program(trial);
    drawn_calls *calls = draw_calls(trial, layout);
    free(layout.overloads.items);
    free(trial->expected);
    trial->expected = (uint32_t *)calls;

    vet_shape input_words = VET_SHAPE((uint32_t)(layout.input_bytes / sizeof(uint32_t)));
    vet_shape output_words = VET_SHAPE((uint32_t)(layout.output_bytes / sizeof(uint32_t)));
    vet_buffer x =
        vet_plan_buffer(plan, (vet_buffer_desc){"x", VET_UINT, input_words, .fill = fill_inputs});
    vet_buffer y = vet_plan_buffer(
        plan, (vet_buffer_desc){"y", VET_UINT, output_words, .fill = fill_outputs, .output = true});
    plan->checked = VET_SHAPE((uint32_t)(calls->elements + layout.invocations));
    vet_dispatch dispatch = {
        .kernel = {trial->family->topic, trial->text, .language = trial->family->language,
                   .group = VET_SHAPE(CALL_GROUP)},
        .buffers = {{"x", x, VET_READ}, {"y", y, VET_WRITE}},
        .values = {{"test", VET_UINT, {(double)layout.selector}}},
        .region = VET_SHAPE((uint32_t)layout.invocations),
    };
    vet_plan_dispatch(plan, &dispatch);
}

bool vet_builtin_call_at(const vet_trial *trial, size_t element, builtin_call *call) {
    const drawn_calls *calls = calls_of(trial);
    if (element >= calls->elements)
        return false;
    const builtin_overload *overload = &calls->overloads[calls->layout.overloads.count - 1];
    while (overload->first_element > element)
        overload--;
    size_t index = element - overload->first_element;
    *call = (builtin_call){trial, overload, calls->inputs, index / result_lanes(overload)};
    call->lane = (unsigned)(index % result_lanes(overload));
    if (call->lane >= overload->results[0].lanes) {
        call->lane -= overload->results[0].lanes;
        call->result = 1;
    }
    for (size_t i = 0; i < overload->argument_count; i++) {
        call->x[i] = vet_call_real(call, i, call->lane);
        call->w[i] = vet_call_whole(call, i, call->lane);
    }
    return true;
}

static const builtin_reference *reference_of(const builtin_call *call) {
    return call->result ? &call->overload->row->s : &call->overload->row->r;
}

static math_claim exact_claim(const builtin_call *call, vet_type type) {
    const builtin_overload *overload = call->overload;
    return (math_claim){&call->trial->api, type == VET_DOUBLE,
                        call->x,           (int)overload->argument_count,
                        overload->flags,   CORRECT};
}

bool vet_call_is_defined(const builtin_call *call) {
    vet_type type = call->overload->arguments[0].scalar;
    if (!vet_scalar_is_real(type) || (call->overload->flags & MOVES_BITS))
        return true;
    math_claim claim = exact_claim(call, type);
    return vet_math_is_defined(&claim);
}

vet_allowed vet_call_allow_whole(const builtin_call *call, whole value) {
    uint64_t bits = (uint64_t)value & UINT64_MAX >> (64 - vet_scalar_bits(vet_result_type(call)));
    return vet_allow_range(bits, bits);
}

whole vet_call_first(const builtin_call *call) {
    return call->i;
}

static math_claim claim_of(const builtin_call *call) {
    const builtin_reference *reference = reference_of(call);
    const math_function *function = call->overload->math[call->result];
    math_claim claim = exact_claim(call, vet_result_type(call));
    if (function)
        return vet_math_claim(function, claim.api, claim.wide, call->x);
    if (reference->bound.floats != UNSTATED)
        claim.bound = vet_math_bound(&reference->bound, claim.api, claim.wide);
    if (reference->real) {
        claim.formula = anything();
        reference->real(call, &claim);
        return claim;
    }
    claim.exact = reference->of1 ? reference->of1(call->a) : reference->of2(call->a, call->b);
    if (claim.bound == FORMULA)
        claim.formula = interval_rounded(claim.wide, point(claim.exact));
    return claim;
}

static const long double loose_bound = 1.0L / 64;

void vet_claim_loosely(math_claim *claim) {
    claim->bound = TOLERANCE;
    claim->tolerance = loose_bound * fmaxl(fabsl(claim->exact), 1);
}

// Any implementation of a function has these arguments in its range.
static bool is_commonplace(const math_claim *claim) {
    const long double least = 0.5L, most = 1.25L;
    for (int i = 0; i < claim->count; i++)
        if (!(claim->inputs[i] >= least && claim->inputs[i] <= most))
            return false;
    return isfinite(claim->exact);
}

// A zero that is exact has its sign. One that a tiny result is rounded to need not.
static bool has_signed_zero(const builtin_call *call, const math_claim *claim) {
    unsigned flags = call->overload->flags;
    if (!(flags & SIGNED_ZEROS) || (flags & ANY_ZERO) || claim->api->es || claim->exact != 0)
        return false;
    bool prescribed = claim->bound == CORRECT || claim->bound == ROUNDED;
    for (int i = 0; i < claim->count; i++)
        prescribed |= claim->inputs[i] == 0 || isinf(claim->inputs[i]);
    return prescribed;
}

static vet_allowed allow_result(const builtin_call *call) {
    const builtin_reference *reference = reference_of(call);
    if (reference->allow)
        return reference->allow(call);
    if (reference->whole && !vet_call_is_defined(call))
        return vet_allow_anything();
    if (reference->whole)
        return vet_call_allow_whole(call, reference->whole(call));
    math_claim claim = claim_of(call);
    if (claim.bound == NO_BOUND && is_commonplace(&claim))
        vet_claim_loosely(&claim);
    vet_allowed allowed = vet_math_allow(&claim);
    allowed.signed_zero = has_signed_zero(call, &claim);
    return allowed;
}

vet_allowed vet_builtin_allowed(const vet_trial *trial, size_t element) {
    const drawn_calls *calls = calls_of(trial);
    builtin_call call;
    if (!vet_builtin_call_at(trial, element, &call)) {
        size_t invocation = element - calls->elements;
        vet_allowed mark = vet_allow_word(invocation + calls->layout.selector);
        mark.witness = true;
        mark.word = invocation * calls->layout.mark_stride / sizeof(uint32_t);
        return mark;
    }
    const builtin_operand *result = &call.overload->results[call.result];
    size_t place = vet_operand_place(call.overload, result, call.number, call.lane);
    unsigned bits = (unsigned)vet_scalar_bits(result->scalar);
    vet_allowed allowed = allow_result(&call);
    allowed.word = place / sizeof(uint32_t);
    allowed.shift = 8 * (unsigned)(place % sizeof(uint32_t));
    allowed.wide = bits == 64;
    if (bits < 32 && allowed.bits == 0)
        allowed.bits = bits;
    return allowed;
}

static void add_number(vet_text *text, const builtin_call *call, size_t argument, unsigned lane) {
    vet_type scalar = call->overload->arguments[argument].scalar;
    whole value = vet_call_whole(call, argument, lane);
    if (vet_scalar_is_real(scalar))
        vet_text_add(text, "%.*Lg", scalar == VET_DOUBLE ? DBL_DECIMAL_DIG : FLT_DECIMAL_DIG,
                     vet_call_real(call, argument, lane));
    else if (ONLY(scalar) & SIGNED)
        vet_text_add(text, "%" PRId64, (int64_t)value);
    else
        vet_text_add(text, "0x%" PRIx64, (uint64_t)value);
}

static void add_argument(vet_text *text, const builtin_call *call, size_t argument) {
    const builtin_operand *operand = &call->overload->arguments[argument];
    vet_operand_add_type(text, operand, call->trial->family->language);
    vet_text_add(text, " %s%c = ", operand->pointer ? "*" : "", (int)('a' + argument));
    if (!(call->overload->flags & MIXES_LANES) || operand->lanes == 1) {
        add_number(text, call, argument, call->lane);
        return;
    }
    for (unsigned lane = 0; lane < operand->lanes; lane++) {
        vet_text_add(text, "%s", lane ? ", " : "{");
        add_number(text, call, argument, lane);
    }
    vet_text_add(text, "}");
}

// As in "float4 r[2] = pow(float4 a = 2, float4 b = 0.5)", with that component of the arguments.
void vet_builtin_describe(const vet_trial *trial, size_t element, vet_text *text) {
    builtin_call call;
    if (!vet_builtin_call_at(trial, element, &call)) {
        vet_text_add(text, "invocation %zu", element - calls_of(trial)->elements);
        return;
    }
    const builtin_overload *overload = call.overload;
    const builtin_operand *result = &overload->results[call.result];
    vet_operand_add_type(text, result, trial->family->language);
    vet_text_add(text, " %c", call.result ? 's' : 'r');
    if (result->lanes > 1)
        vet_text_add(text, "[%u]", call.lane);
    vet_text_add(text, " = %s(", trial->test->name);
    for (size_t i = 0; i < overload->argument_count; i++) {
        vet_text_add(text, "%s", i ? ", " : "");
        add_argument(text, &call, i);
    }
    vet_text_add(text, ")");
    if (((const builtin_test *)trial->test)->row_count > 1)
        vet_text_add(text, " in form %td",
                     overload->row - ((const builtin_test *)trial->test)->rows + 1);
}
