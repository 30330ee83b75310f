// The real-valued references of the tests of each API's own built-ins against MPFR, on the tests'
// own arguments. references.c has those that they take from the math topic.
#include "cases/conformance/builtins/calls.h"
#include "model/conformance/trial.h"

#include "expect.h"
#include "postfix.h"

#include <assert.h>
#include <float.h>

enum { SAMPLES = 500, MOST_ROWS = 4 };

// Globs of a test's name, and its value in postfix. The first that matches counts. Besides the
// words of postfix.h there are those of `own_operations` and of `push_from_call`.
static const struct {
    const char *tests, *value, *second;
} formulas[] = {
    {"acospi", "0 acospi"},
    {"asinpi", "0 asinpi"},
    {"atanpi", "0 atanpi"},
    {"atan2pi", "0 1 atan2pi"},
    {"cbrt", "0 cbrt"},
    {"copysign", "0 1 copysign"},
    {"cospi", "0 cospi"},
    {"sinpi", "0 sinpi"},
    {"tanpi", "0 tanpi"},
    {"erf", "0 erf"},
    {"erfc", "0 erfc"},
    {"*exp10 __exp10f", "0 exp10"},
    {"*_exp __expf", "0 exp"},
    {"*_exp2", "0 exp2"},
    {"expm1", "0 expm1"},
    {"fdim", "0 1 dim"},
    {"fmax", "0 1 max"},
    {"fmin", "0 1 min"},
    {"fmod", "0 1 fmod"},
    {"fract", "0 0 floor -"},
    {"frexp", "0 significand"},
    {"hypot", "0 1 hypot"},
    {"ldexp", "0 1 exp2 *"},
    {"lgamma*", "0 lgamma"},
    {"*_log __logf", "0 log"},
    {"*_log2 __log2f", "0 log2"},
    {"*log10 __log10f", "0 log10"},
    {"log1p", "0 log1p"},
    {"logb", "0 abs log2 floor"},
    {"mad __fma*", "0 1 * 2 +"},
    {"maxmag", "0 1 maxmag"},
    {"minmag", "0 1 minmag"},
    {"modf", "0 frac"},
    {"nan", "z z /"},
    {"nextafter", "0 1 nextafter"},
    {"pown __powf", "0 1 pow"},
    {"*powr", "0 1 powr"},
    {"remainder remquo", "0 1 remainder"},
    {"remainders-*", "0 1 either"},
    {"rootn", "0 1 rootn"},
    {"round", "0 round"},
    {"tgamma", "0 gamma"},
    {"__sincosf", "0 sin", "0 cos"},
    {"*_sin __sinf", "0 sin"},
    {"*_cos __cosf", "0 cos"},
    {"*_tan __tanf", "0 tan"},
    {"*_divide __[fd]div*", "0 1 /"},
    {"*_recip __[fd]rcp_*", "o 0 /"},
    {"*_rsqrt __frsqrt_rn", "o 0 sqrt /"},
    {"*_sqrt __[fd]sqrt_*", "0 sqrt"},
    {"__[fd]add_*", "0 1 +"},
    {"__[fd]sub_*", "0 1 -"},
    {"__[fd]mul_*", "0 1 *"},
    {"__saturatef", "0 z max o min"},
    {"convert_float* convert_double* __*2float_* __*2double_*", "0"},
    {"degrees", "0 180 * pi /"},
    {"radians", "0 pi * 180 /"},
    {"sign", "0 0 abs /"},
    {"dot", "a.b"},
    {"cross", "a+ b- * a- b+ * -"},
    {"*length", "a.a sqrt"},
    {"*distance", "a.a b.b + a.b dup + - sqrt"},
    {"*normalize", "0 a.a sqrt /"},
    {"faceforward", "z 0 c.b c.b abs / * -"},
    {"reflect", "0 a.b dup + 1 * -"},
    {"refract", "2 0 * 2 a.b * o 2 2 * o a.b dup * - * - sqrt + 1 * -"},
    {"outerProduct", "down across *"},
    {"determinant", "determinant"},
    {"inverse", "inverse"},
};

static const builtin_call *current;

static int log_gamma(mpfr_ptr to, mpfr_srcptr x, mpfr_rnd_t mode) {
    int sign;
    return mpfr_lgamma(to, &sign, x, mode);
}

static int significand_of(mpfr_ptr to, mpfr_srcptr x, mpfr_rnd_t mode) {
    mpfr_exp_t exponent;
    return mpfr_frexp(&exponent, to, x, mode);
}

static int root(mpfr_ptr to, mpfr_srcptr x, mpfr_srcptr n, mpfr_rnd_t mode) {
    return mpfr_rootn_si(to, x, mpfr_get_si(n, mode), mode);
}

static int max_magnitude(mpfr_ptr to, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
    int order = mpfr_cmpabs(x, y);
    return order == 0 ? mpfr_max(to, x, y, mode) : mpfr_set(to, order > 0 ? x : y, mode);
}

static int min_magnitude(mpfr_ptr to, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
    int order = mpfr_cmpabs(x, y);
    return order == 0 ? mpfr_min(to, x, y, mode) : mpfr_set(to, order < 0 ? x : y, mode);
}

// A step at MPFR's precision, rounded on in the same direction.
static int next_after(mpfr_ptr to, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
    mpfr_rnd_t onward = mpfr_less_p(x, y) ? MPFR_RNDU : MPFR_RNDD;
    if (mpfr_equal_p(x, y))
        return mpfr_set(to, y, mode);
    mpfr_nexttoward(to, y);
    bool wide = current->overload->type == VET_DOUBLE;
    return mpfr_set_d(to, wide ? mpfr_get_d(to, onward) : mpfr_get_flt(to, onward), mode);
}

static int either_remainder(mpfr_ptr to, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
    return (strstr(current->overload->row->code, "fmod") ? mpfr_fmod : mpfr_remainder)(to, x, y,
                                                                                       mode);
}

static const __typeof__(operations[0]) own_operations[] = {
    {"acospi", mpfr_acospi},
    {"asinpi", mpfr_asinpi},
    {"atanpi", mpfr_atanpi},
    {"cbrt", mpfr_cbrt},
    {"cospi", mpfr_cospi},
    {"sinpi", mpfr_sinpi},
    {"tanpi", mpfr_tanpi},
    {"erf", mpfr_erf},
    {"erfc", mpfr_erfc},
    {"exp10", mpfr_exp10},
    {"expm1", mpfr_expm1},
    {"log10", mpfr_log10},
    {"log1p", mpfr_log1p},
    {"frac", mpfr_frac},
    {"round", mpfr_rint_round},
    {"gamma", mpfr_gamma},
    {"lgamma", log_gamma},
    {"significand", significand_of},
    {"atan2pi", NULL, mpfr_atan2pi},
    {"copysign", NULL, mpfr_copysign},
    {"dim", NULL, mpfr_dim},
    {"fmod", NULL, mpfr_fmod},
    {"hypot", NULL, mpfr_hypot},
    {"powr", NULL, mpfr_powr},
    {"remainder", NULL, mpfr_remainder},
    {"rootn", NULL, root},
    {"maxmag", NULL, max_magnitude},
    {"minmag", NULL, min_magnitude},
    {"nextafter", NULL, next_after},
    {"either", NULL, either_remainder},
};

static void dot_product(mpfr_ptr to, size_t first, size_t second) {
    mpfr_t term;
    mpfr_init2(term, BITS);
    mpfr_set_zero(to, 1);
    for (unsigned lane = 0; lane < current->overload->n; lane++) {
        mpfr_set_ld(term, vet_call_real(current, first, lane), MPFR_RNDN);
        mpfr_mul_d(term, term, (double)vet_call_real(current, second, lane), MPFR_RNDN);
        mpfr_add(to, to, term, MPFR_RNDN);
    }
    mpfr_clear(term);
}

// Gauss and Jordan's elimination beside the identity. The tests' matrices need no pivoting.
static void eliminate(mpfr_ptr to, bool wants_inverse) {
    unsigned n = current->overload->n;
    assert(n > 0);
    mpfr_t cells[MOST_ROWS][2 * MOST_ROWS];
    mpfr_t factor;
    mpfr_init2(factor, BITS);
    for (unsigned i = 0; i < n; i++) {
        for (unsigned j = 0; j < 2 * n; j++) {
            mpfr_init2(cells[i][j], BITS);
            mpfr_set_ld(cells[i][j], j < n ? vet_call_real(current, 0, j * n + i) : j == i + n,
                        MPFR_RNDN);
        }
    }
    mpfr_set_ui(to, 1, MPFR_RNDN);
    for (unsigned pivot = 0; pivot < n; pivot++) {
        mpfr_mul(to, to, cells[pivot][pivot], MPFR_RNDN);
        for (unsigned i = 0; i < n; i++) {
            mpfr_div(factor, cells[i][pivot], cells[pivot][pivot], MPFR_RNDN);
            mpfr_neg(factor, factor, MPFR_RNDN);
            for (unsigned j = 0; i != pivot && j < 2 * n; j++)
                mpfr_fma(cells[i][j], factor, cells[pivot][j], cells[i][j], MPFR_RNDN);
        }
    }
    unsigned row = current->lane % n;
    if (wants_inverse)
        mpfr_div(to, cells[row][n + current->lane / n], cells[row][row], MPFR_RNDN);
    for (unsigned i = 0; i < n; i++)
        for (unsigned j = 0; j < 2 * n; j++)
            mpfr_clear(cells[i][j]);
    mpfr_clear(factor);
}

// `a.b` is a dot product, and `a+` and `a-` are the next and the previous of three components.
static bool push_from_call(const char *word, mpfr_ptr to) {
    size_t argument = (size_t)(word[0] - 'a');
    unsigned lane = current->lane;
    unsigned rows = current->overload->results[0].width;
    if (word[1] == '.')
        dot_product(to, argument, (size_t)(word[2] - 'a'));
    else if (word[1] == '+' || word[1] == '-')
        mpfr_set_ld(to, vet_call_real(current, argument, (lane + (word[1] == '+' ? 1 : 2)) % 3),
                    MPFR_RNDN);
    else if (vet_same(word, "down"))
        mpfr_set_ld(to, vet_call_real(current, 0, lane % rows), MPFR_RNDN);
    else if (vet_same(word, "across"))
        mpfr_set_ld(to, vet_call_real(current, 1, lane / rows), MPFR_RNDN);
    else if (vet_same(word, "determinant") || vet_same(word, "inverse"))
        eliminate(to, vet_same(word, "inverse"));
    else if (vet_same(word, "pi"))
        mpfr_const_pi(to, MPFR_RNDN);
    else if (vet_same(word, "180"))
        mpfr_set_ui(to, 180, MPFR_RNDN);
    else
        return false;
    return true;
}

static int apply_own(const char *word, int top) {
    for (size_t i = 0; i < VET_COUNT(own_operations); i++) {
        if (!vet_same(word, own_operations[i].name))
            continue;
        if (own_operations[i].of_one) {
            own_operations[i].of_one(stack[top], stack[top], MPFR_RNDN);
            return top;
        }
        own_operations[i].of_two(stack[top - 1], stack[top - 1], stack[top], MPFR_RNDN);
        return top - 1;
    }
    return push_from_call(word, stack[top + 1]) ? top + 1 : apply(word, current->x, top);
}

static bool is_rounded(const builtin_call *call) {
    const builtin *row = call->overload->row;
    return row->rounding != USUAL_ROUNDING || vet_starts_with(row->name, "convert_");
}

// Few functions need all of BITS, and the others are slow with them.
static long double truth_of(const builtin_call *call, const char *formula) {
    enum { FEWER_BITS = 200 };
    static const mpfr_rnd_t modes[] = {MPFR_RNDN, MPFR_RNDN, MPFR_RNDZ, MPFR_RNDU, MPFR_RNDD};
    current = call;
    for (size_t i = 0; i < VET_COUNT(stack); i++)
        mpfr_set_prec(stack[i], is_rounded(call) ? 2 * BITS : FEWER_BITS);
    vet_scoped char *words = vet_format("%s", formula);
    int top = -1;
    VET_EACH_PART (word, words, " ")
        top = apply_own(word, top);
    mpfr_rnd_t mode = modes[call->overload->row->rounding];
    if (!is_rounded(call))
        return mpfr_get_ld(stack[0], MPFR_RNDN);
    return vet_result_type(call) == VET_DOUBLE ? mpfr_get_d(stack[0], mode)
                                               : mpfr_get_flt(stack[0], mode);
}

static const char *formula_of(const builtin_call *call) {
    for (size_t i = 0; i < VET_COUNT(formulas); i++) {
        vet_scoped char *globs = vet_format("%s", formulas[i].tests);
        VET_EACH_PART (glob, globs, " ")
            if (vet_glob_matches(glob, call->overload->row->name))
                return call->result ? formulas[i].second : formulas[i].value;
    }
    return NULL;
}

// Where a specification prescribes something else than the formula gives.
static bool is_exception(const builtin_call *call, long double truth) {
    const char *name = call->overload->row->name;
    if (vet_has_word("sign fract refract", name) && isnan(truth))
        return true;
    if (vet_same(name, "fract"))
        return truth > 1 - FLT_EPSILON || truth == 0;
    if (vet_same(name, "round"))
        return fabsl(truth - call->a) == 0.5L && call->trial->api.spec != VET_OPENCL;
    if (vet_same(name, "ldexp"))
        return isnan(truth) && !isnan(call->a); // MPFR's own range ends
    if (vet_same(name, "copysign") || strstr(name, "powr"))
        return isnan(call->b); // MPFR loses its sign, and has powr(1, NaN) as 1
    if (vet_same(name, "modf"))
        return isinf(call->a);
    return vet_same(name, "cross") && call->lane == 3;
}

// Within 2^-9 of a double's ULP, which is what the tests allow for. Where terms cancel, it is the
// ULP of the terms. A zero must have the right sign where the test asks for that.
static bool agrees(const builtin_call *call, const vet_allowed *allowed, long double truth) {
    long double scale = truth;
    if (call->overload->flags & MODERATE)
        scale =
            fmaxl(fabsl(truth), vet_has_word("dot cross mad reflect refract inverse determinant",
                                             call->overload->row->name)
                                    ? 4096
                                    : 0);
    if (isnan(truth) || isnan(allowed->exact))
        return isnan(truth) && isnan(allowed->exact);
    if (allowed->signed_zero && truth == 0 && !is_rounded(call) &&
        !signbit(truth) != !signbit(allowed->exact))
        return false;
    if (fabsl(truth) > DBL_MAX)
        return (double)truth == (double)allowed->exact;
    return fabsl(allowed->exact - truth) <= 0x1p-9L * vet_ulp(scale, true);
}

static bool has_own_reference(const builtin_call *call) {
    const builtin_reference *reference =
        call->result ? &call->overload->row->s : &call->overload->row->r;
    bool unpacks = vet_starts_with(call->overload->row->name, "unpack") ||
                   vet_starts_with(call->overload->row->name, "vload");
    return vet_scalar_is_real(vet_result_type(call)) && !reference->math && !reference->whole &&
           !unpacks;
}

// Returns how many values were compared.
static size_t test_references(const vet_listed_test *listed, const vet_api *api) {
    vet_trial trial = vet_trial_alone(listed, api, 1);
    vet_plan plan = {.caps = api->caps};
    trial.family->plan(&trial, &plan);
    size_t compared = 0;
    size_t wrong = 0;
    for (size_t sample = 0; sample < SAMPLES; sample++) {
        size_t element =
            sample < MATH_EDGES ? sample : vet_random(1, 0, sample) % vet_shape_count(plan.checked);
        builtin_call call;
        if (!vet_builtin_call_at(&trial, element, &call) || !has_own_reference(&call))
            continue;
        const char *formula = formula_of(&call);
        vet_allowed allowed = trial.family->allowed(&trial, element);
        if (formula && allowed.unbounded && !isfinite(allowed.exact))
            continue;
        long double truth = formula ? truth_of(&call, formula) : NAN;
        compared++;
        if (formula && (is_exception(&call, truth) || agrees(&call, &allowed, truth)))
            continue;
        if (wrong++ == 0)
            fprintf(stderr, "%s(%La, %La) is %La, and %s gives %La\n", listed->name, call.a, call.b,
                    allowed.exact, formula ? formula : "no formula", truth);
    }
    EXPECT(wrong == 0);
    vet_plan_clear(&plan);
    vet_trial_clear(&trial);
    return compared;
}

int main(void) {
    for (size_t i = 0; i < VET_COUNT(stack); i++)
        mpfr_init2(stack[i], BITS);
    static const vet_spec specs[] = {VET_OPENCL, VET_VULKAN, VET_CUDA};
    vet_scoped vet_catalogue all = vet_catalogue_all();
    for (size_t i = 0; i < VET_COUNT(specs); i++) {
        vet_api api = {specs[i], .version = 130, .caps.can = UINT32_MAX};
        api.caps.limits.shared_bytes = TILE_BYTES;
        size_t compared = 0;
        VET_EACH (listed, all)
            if (listed->family->plan == vet_builtin_plan && vet_family_is_for(listed->family, &api))
                compared += test_references(listed, &api);
        EXPECT(compared > 10 * (size_t)SAMPLES);
    }
    return failures != 0;
}
