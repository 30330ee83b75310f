// A conformance test is a few lines of kernel and a function that says which results each
// specification allows. Tests of one kind form a family, which builds their plans.
// This is what the harness knows of them; cases/conformance/family.h has what they are made with.
#pragma once

#include "base/json.h"
#include "base/text.h"
#include "model/case/case.h"

// What a target is checked against. It has nothing by which a driver could be told.
typedef struct {
    vet_spec spec;
    int version; // of the API, times ten; for CUDA, that of NVRTC
    bool es;     // OpenGL ES, or OpenCL's embedded profile
    vet_caps caps;
    double memory_bytes;
} vet_api;

// Tables of clauses and of scopes are keyed by vet_spec. A test is skipped, with that reason, on a
// specification for which one of its tables has no entry.
typedef enum { VET_SCOPE_UNSTATED, VET_DEFINED, VET_UNDEFINED } vet_scope;

// A clause is a section of the specification, "DOCUMENT: SECTION" for another document, or this.
#define VET_NO_SECTION ""

// Each family's own type of test begins with this, as the member `test`.
typedef struct {
    const char *name;
    const char *code;
    unsigned needs;             // vet_capability bits
    const vet_scope *scope;     // optional: if not every specification defines what it tests
    const char *const *clauses; // optional: in place of the family's
    bool may_hang;              // a driver is known to hang in it, so it gets a short timeout
    bool modern;                // OpenGL needs 4.3 and OpenGL ES 3.2
    int program; // tests share one if this and `modern` are equal, unless it is VET_OWN_PROGRAM
    int line;    // in its file, which gives the order
} vet_test;

typedef struct vet_family vet_family;

// One test on one target.
typedef struct {
    vet_settings settings; // first, so that a fill function can find the trial
    const vet_family *family;
    const vet_test *test;
    vet_api api;
    bool apart;      // it shares its program with no other test
    bool exhaustive; // if the family offers that
    uint32_t round;  // of `rounds`, which a plan may set to be built and run again
    uint32_t rounds;
    size_t number; // its position in the family; set by vet_trial_kernel
    char *text;    // these two are a family's, and are released with free after each round
    uint32_t *expected;
} vet_trial;

typedef enum { VET_WHOLE_RANGE, VET_REAL_RANGE } vet_allowed_kind;

// What one value of an output may be.
typedef struct {
    vet_allowed_kind kind;
    bool unbounded; // anything passes; a real number's error is still measured
    bool witness;   // it only shows that the kernel ran
    bool wide;      // two words, the low one first, or a double
    size_t output, word;
    unsigned shift, bits; // a whole number may be only these bits of its word; 0 bits is all

    uint64_t least, most; // of a whole number

    long double exact, low, high; // of a real one. If `exact` is NaN, so must the result be
    bool signed_zero;             // a zero must have the sign of `exact`
    bool has_other;               // this one value outside the range is allowed too
    long double other;
} vet_allowed;

// Times submissions of the trial's plan, repeated `times` in each, by both clocks.
typedef struct {
    void *user;
    bool (*time)(void *user, unsigned times, double *device_s, double *host_s, vet_error *error);
    // Fills `disagreement` if the device's timer fails the check that benchmarks make.
    bool (*compare)(void *user, vet_text *disagreement, vet_error *error);
} vet_stopwatch;

struct vet_family {
    const char *topic;
    const char *suffix;             // optional: ends each test's name
    vet_family *twin;               // optional: another family that gets each of its tests too
    const char *clauses[VET_SPECS]; // the section that its tests rest on
    vet_language language;          // optional: its tests are only for targets that compile this
    bool thorough;                  // `conform --quick` leaves it out
    bool unconditional; // each test has a program of its own, in which its code is under no branch

    // Optional: fails as unavailable, with the reason for a skip.
    bool (*applies)(const vet_test *test, const vet_api *api, vet_error *error);

    // Both or neither. `allowed` is asked, from many threads, about each element of the plan's
    // `checked` shape.
    void (*plan)(vet_trial *trial, vet_plan *plan);
    vet_allowed (*allowed)(const vet_trial *trial, size_t element);

    // Optional: true if an element is plainly right, which spares asking `allowed`. It then sets
    // the error in ULP, or NAN, and whether the element counts as having a bound.
    bool (*plainly_right)(const vet_trial *trial, const vet_answer *answer, size_t element,
                          double *ulp, bool *bounded);

    // Optional: the inputs that an element came from.
    void (*describe)(const vet_trial *trial, size_t element, vet_text *text);

    // Optional: adds to a result's metrics what the outputs show besides right and wrong.
    void (*measure)(const vet_trial *trial, const vet_answer *answer, json_t *metrics);

    // Optional: a judgement of something else than outputs, which fills `wrong` if it fails.
    bool (*judge)(const vet_trial *trial, const vet_stopwatch *stopwatch, vet_text *wrong,
                  vet_error *error);

    // Filled by VET_TEST before main starts.
    const vet_test **tests;
    size_t count;
};

// In the order in which they run, ending in NULL.
extern const vet_family *const vet_families[];

// The distance between neighbouring floats, or doubles, at `x`.
long double vet_ulp(long double x, bool wide);
