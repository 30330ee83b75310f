// The sections of each specification's built-in functions, and the tests that their rows become.
#include "calls.h"

#define CALLS                                                                                      \
    .plan = vet_builtin_plan, .allowed = vet_builtin_allowed, .describe = vet_builtin_describe,    \
    .applies = vet_builtin_applies

vet_family vet_opencl_tests = {OPENCL_FAMILY("Built-in Functions"), CALLS};
vet_family vet_glsl_tests = {GLSL_FAMILY("Built-In Functions"), CALLS};
vet_family vet_cuda_tests = {CUDA_FAMILY("Intrinsic Functions"), CALLS};

#define OPENCL &vet_opencl_tests
#define GLSL &vet_glsl_tests
#define CUDA &vet_cuda_tests

static const char opencl_math[] = "Math Functions; Relative Error as ULPs; Edge Case Behavior";

static const builtin_section sections[] = {
    {OPENCL, vet_opencl_math, opencl_math, 4096, 12, .vectors = 1, .flags = SIGNED_ZEROS},
    {OPENCL, vet_opencl_reduced, opencl_math, 2048, 14, .vectors = 1},
    {OPENCL, vet_opencl_integer, "Integer Functions", 1024, 6, .vectors = 1},
    {OPENCL, vet_opencl_common, "Common Functions; Integer Functions", 2048, 16, .vectors = 1},
    {OPENCL, vet_opencl_geometric, "Geometric Functions; Relative Error as ULPs", 1024, 16},
    {OPENCL, vet_opencl_relational, "Relational Functions", 2048, 20, .vectors = 1},
    {OPENCL, vet_opencl_conversions, "Explicit Conversions", 512, 10, .vectors = 1},
    {OPENCL, vet_opencl_reinterpreting, "Reinterpreting Data as Another Type", 64, 10,
     .vectors = 1},
    {OPENCL, vet_opencl_loads, "Vector Data Load and Store Functions", 1024, 10, .vectors = 1},
    {OPENCL, vet_opencl_shuffles, "Miscellaneous Vector Functions", 256, 10, .vectors = 1},
    {OPENCL, vet_opencl_copies, "Async Copies", 256, 10, .vectors = 1},
    {OPENCL, vet_opencl_barriers, "Synchronization Functions; Memory Fence Functions", 256, 10},
    // This is last, since the tests after one that hangs share no programs.
    {OPENCL, vet_opencl_remainders, opencl_math, 2048, 1, .flags = SIGNED_ZEROS},

    {GLSL, vet_glsl_trigonometry, "Angle and Trigonometry Functions; Range and Precision", 1024, 8},
    {GLSL, vet_glsl_exponential, "Exponential Functions; Range and Precision", 1024, 8},
    {GLSL, vet_glsl_common, "Common Functions; Range and Precision", 1024, 8},
    {GLSL, vet_glsl_packing, "Floating-Point Pack and Unpack Functions", 1024, 12},
    {GLSL, vet_glsl_geometric, "Geometric Functions; Range and Precision", 256, 8},
    {GLSL, vet_glsl_matrix, "Matrix Functions", 64, 5, .vectors = 3},
    {GLSL, vet_glsl_relational, "Vector Relational Functions", 1024, 9},
    {GLSL, vet_glsl_integer, "Integer Functions", 1024, 10},
    {GLSL, vet_glsl_barriers, "Shader Invocation Control and Memory Control Functions", 256, 10},

    {CUDA, vet_cuda_rounded, "Intrinsic Functions", 4096, 64, .flags = SIGNED_ZEROS},
    {CUDA, vet_cuda_fast, "Intrinsic Functions", 4096, 64},
    {CUDA, vet_cuda_integer, "CUDA Math API: Integer Intrinsics", 2048, 64},
    {CUDA, vet_cuda_simd, "CUDA Math API: SIMD Intrinsics", 2048, 64},
    {CUDA, vet_cuda_casts, "CUDA Math API: Type Casting Intrinsics", 2048, 80},
    {CUDA, vet_cuda_warp, "Warp Vote Functions; Warp Shuffle Functions", 1024, 64},
    {CUDA, vet_cuda_barriers, "Synchronization Functions", 1024, 64},
};

// In the form of the family's own clauses, which for Vulkan name another document.
static const char *const *clauses_of(const builtin_section *section) {
    const char **clauses = vet_alloc(VET_SPECS, sizeof *clauses);
    for (int spec = 0; spec < VET_SPECS; spec++) {
        const char *own = section->family->clauses[spec];
        const char *colon = own ? strchr(own, ':') : NULL;
        if (colon)
            clauses[spec] = vet_format("%.*s: %s", (int)(colon - own), own, section->clause);
        else if (own)
            clauses[spec] = section->clause;
    }
    return clauses;
}

// The test of `row` and of those after it that have its name.
static builtin_test *test_of(const builtin_section *section, const builtin *row) {
    builtin_test *test = vet_alloc(1, sizeof *test);
    *test = (builtin_test){{row->name, .needs = row->needs}, section, row};
    test->test.modern = row->flags & MODERN;
    test->test.may_hang = row->flags & MAY_HANG;
    vet_text text = {0};
    for (; vet_same(row->name, test->test.name); row++) {
        vet_scoped char *code = vet_builtin_code(row, section->family->language);
        vet_text_add_item(&text, "\n", "// %s\n%s", row->prototype, code);
        test->row_count++;
    }
    test->test.code = text.data;
    return test;
}

__attribute__((constructor)) static void add_tests(void) {
    int program = 0;
    for (size_t i = 0; i < VET_COUNT(sections); i++) {
        const builtin_section *section = &sections[i];
        const char *const *clauses = clauses_of(section);
        const builtin *row = section->rows;
        for (size_t count = 0; row->name; count++) {
            builtin_test *test = test_of(section, row);
            program += count % section->tests_per_program == 0;
            test->test.program = row->flags & ALONE ? VET_OWN_PROGRAM : program;
            test->program_in_section = count / section->tests_per_program;
            test->test.clauses = clauses;
            test->test.line = (int)section->family->count;
            vet_family_add(section->family, &test->test);
            row += test->row_count;
        }
    }
}
