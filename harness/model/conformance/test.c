// Whether a test applies to a target, its clause, and the unit of its errors.
#include "model/conformance/catalogue.h"

#include "model/target_json.h"

#include <float.h>

// This switch has no default, so that the compiler points out a new specification.
static const char *spec_name(const vet_api *api) {
    switch (api->spec) {
    case VET_CPP: return "C++17";
    case VET_CUDA: return "CUDA C++ Programming Guide";
    case VET_OPENCL: return "OpenCL C 3.0";
    case VET_VULKAN: return "Vulkan";
    case VET_GLSL: return api->es ? "GLSL ES 3.20" : "GLSL 4.60";
    case VET_WGSL: return "WGSL";
    case VET_SPECS: break;
    }
    return "an unknown specification";
}

// NULL if none is recorded.
static const char *section_of(const vet_family *family, const vet_test *test, const vet_api *api) {
    const char *const *clauses = test->clauses ? test->clauses : family->clauses;
    return clauses[api->spec];
}

bool vet_family_is_for(const vet_family *family, const vet_api *api) {
    vet_error ignored;
    if (family->language == VET_PORTABLE)
        return true;
    return family->clauses[api->spec] && vet_language_fits(family->language, &api->caps, &ignored);
}

bool vet_test_applies(const vet_family *family, const vet_test *test, const vet_api *api,
                      vet_error *error) {
    enum { MODERN_GL = 43, MODERN_ES = 32 };
    if (!vet_family_is_for(family, api))
        return vet_unavailable(error, "it is written in the language of another API");
    unsigned lacking = test->needs & ~api->caps.can;
    if (lacking)
        return vet_unavailable(error, "needs capability %s", vet_capability_name(lacking));
    vet_scope scope = test->scope ? test->scope[api->spec] : VET_DEFINED;
    if (scope == VET_UNDEFINED && api->spec == VET_WGSL)
        return vet_unavailable(error, "WGSL, or the GLSL of its kernel, does not define this");
    if (scope == VET_UNDEFINED)
        return vet_unavailable(error, "%s does not define this", spec_name(api));
    if (scope == VET_SCOPE_UNSTATED)
        return vet_unavailable(error, "the test does not say whether %s defines this",
                               spec_name(api));
    if (!section_of(family, test, api))
        return vet_unavailable(error, "the test names no clause of %s", spec_name(api));
    // A hang costs a CPU a worker, but may cost a GPU a reset.
    if (test->may_hang && api->caps.gpu)
        return vet_unavailable(error,
                               "a faulty driver would hang the GPU, so it runs only on a CPU");
    int modern_version = api->es ? MODERN_ES : MODERN_GL;
    if (test->modern && api->spec == VET_GLSL && api->version < modern_version)
        return vet_unavailable(error, "needs %s", api->es ? "OpenGL ES 3.2" : "OpenGL 4.3");
    return !family->applies || family->applies(test, api, error);
}

char *vet_test_clause(const vet_listed_test *listed, const vet_api *api) {
    const char *section = section_of(listed->family, listed->test, api);
    if (!section || vet_same(section, VET_NO_SECTION))
        return vet_format("%s", spec_name(api));
    bool names_its_document = strchr(section, ':');
    if (names_its_document)
        return vet_format("%s", section);
    return vet_format("%s: %s", spec_name(api), section);
}

// At a power of two it is the distance to the neighbour below, as the specifications have it.
long double vet_ulp(long double x, bool wide) {
    int least = wide ? DBL_MIN_EXP : FLT_MIN_EXP;
    int most = wide ? DBL_MAX_EXP : FLT_MAX_EXP;
    int digits = wide ? DBL_MANT_DIG : FLT_MANT_DIG;
    if (x == 0)
        return ldexpl(1, least - digits);
    if (!isfinite(x))
        return ldexpl(1, most - digits);
    int exponent = 0;
    long double fraction = frexpl(fabsl(x), &exponent);
    if (fraction == 0.5L)
        exponent--;
    exponent = VET_MIN(VET_MAX(exponent, least), most);
    return ldexpl(1, exponent - digits);
}
