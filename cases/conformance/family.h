// What every family of tests is made with. model/conformance/test.h describes a family's members.
// A new one goes in the list in families.c, and its file in cases/meson.build.
#pragma once

#include "model/conformance/test.h"

// Whether its kernels are shaders, and not written in a language that derives from C or C++.
bool vet_api_has_shaders(const vet_api *api);

// The options that a kernel needs for more than OpenCL C 1.2 has; NULL for any other API.
const char *vet_api_newest_language(const vet_api *api);

// The `program` of a test that shares none.
enum { VET_OWN_PROGRAM = -1 };

// The type of test for a family that needs nothing more.
typedef struct {
    vet_test test;
} vet_plain_test;

static inline const vet_trial *vet_trial_of(const vet_settings *settings) {
    return (const vet_trial *)settings;
}

static inline vet_allowed vet_allow_range(uint64_t least, uint64_t most) {
    return (vet_allowed){VET_WHOLE_RANGE, .least = least, .most = most};
}

static inline vet_allowed vet_allow_word(uint64_t value) {
    return vet_allow_range((uint32_t)value, (uint32_t)value);
}

static inline vet_allowed vet_allow_real(long double exact, long double low, long double high) {
    return (vet_allowed){VET_REAL_RANGE, .exact = exact, .low = low, .high = high};
}

// Adds a test of type `type` to `family`. The further arguments are its name, its code, and any
// other members as designated initialisers. Each file of tests wraps this in a macro TEST.
#define VET_TEST(family, type, ...) VET_TEST_AT(__LINE__, family, type, __VA_ARGS__)

// The same, for a type whose member `body` is a function. The braces that follow are that function.
#define VET_TEST_WITH_BODY(...) VET_TEST_WITH_BODY_AT(__LINE__, __VA_ARGS__)

// Those two name what they define after their line, and add the test in a constructor.
#define VET_JOIN(a, b) a##b
#define VET_TEST_AT(at, family, type, ...)                                                         \
    __attribute__((constructor)) static void VET_JOIN(add_test_, at)(void) {                       \
        static const type own = {.test.line = at, .test.name = __VA_ARGS__};                       \
        vet_family_add(&family, &own.test);                                                        \
    }
#define VET_TEST_WITH_BODY_AT(at, family, type, returns, parameters, ...)                          \
    static returns VET_JOIN(test_, at) parameters;                                                 \
    VET_TEST_AT(at, family, type, __VA_ARGS__, .body = VET_JOIN(test_, at))                        \
    static returns VET_JOIN(test_, at)                                                             \
    parameters

void vet_family_add(vet_family *family, const vet_test *test);

// Whether the code of the trial's test has this name in it.
bool vet_trial_uses(const vet_trial *trial, const char *name);

// A kernel whose text is `before`, the code of each test that shares the trial's program under
// `if (test == N)`, and `after`. `number` gets the value of `test` that chooses the trial's.
vet_kernel vet_trial_kernel(vet_trial *trial, const char *before, const char *after,
                            vet_value *number);
