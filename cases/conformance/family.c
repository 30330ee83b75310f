// Keeps a family's list of tests, and writes the kernel that several of them share.
#include "family.h"

#include "model/conformance/catalogue.h"
#include "model/plan/kernel_text.h"

// Constructors run in no set order, so each test is inserted by its line.
void vet_family_add(vet_family *family, const vet_test *test) {
    family->tests = vet_grow(family->tests, family->count, sizeof(const vet_test *));
    size_t at = family->count++;
    for (; at > 0 && family->tests[at - 1]->line > test->line; at--)
        family->tests[at] = family->tests[at - 1];
    family->tests[at] = test;
    if (family->twin)
        vet_family_add(family->twin, test);
}

// This switch has no default, so that the compiler points out a new specification.
bool vet_api_has_shaders(const vet_api *api) {
    switch (api->spec) {
    case VET_VULKAN:
    case VET_WGSL:
    case VET_GLSL: return true;
    case VET_CPP:
    case VET_CUDA:
    case VET_OPENCL:
    case VET_SPECS: break;
    }
    return false;
}

const char *vet_api_newest_language(const vet_api *api) {
    enum { OPENCL_3 = 30 };
    if (api->spec != VET_OPENCL)
        return NULL;
    return api->version >= OPENCL_3 ? "-cl-std=CL3.0" : "-cl-std=CL2.0";
}

bool vet_trial_uses(const vet_trial *trial, const char *name) {
    return vet_kernel_text_has(trial->test->code, name);
}

static bool is_in_program(const vet_trial *trial, const vet_test *test) {
    const vet_test *own = trial->test;
    if (test == own)
        return true;
    if (trial->apart || trial->family->unconditional || own->program == VET_OWN_PROGRAM)
        return false;
    if (test->program != own->program || test->modern != own->modern)
        return false;
    vet_error ignored;
    return vet_test_applies(trial->family, test, &trial->api, &ignored);
}

static void add_code(vet_text *text, const vet_family *family, size_t number) {
    const vet_test *test = family->tests[number];
    if (family->unconditional)
        vet_text_add(text, "    { // %s\n", test->name);
    else
        vet_text_add(text, "    if (test == %zu) { // %s\n", number, test->name);
    const char *line = test->code;
    while (*line) {
        size_t length = strcspn(line, "\n");
        vet_text_add(text, "        %.*s\n", (int)length, line);
        line += length;
        if (*line == '\n')
            line++;
    }
    vet_text_add(text, "    }\n");
}

vet_kernel vet_trial_kernel(vet_trial *trial, const char *before, const char *after,
                            vet_value *number) {
    const vet_family *family = trial->family;
    vet_text text = {0};
    vet_text_add(&text, "%s\n", before);
    for (size_t i = 0; i < family->count; i++) {
        if (family->tests[i] == trial->test)
            trial->number = i;
        if (is_in_program(trial, family->tests[i]))
            add_code(&text, family, i);
    }
    vet_text_add(&text, "%s\n", after);
    free(trial->text);
    trial->text = vet_text_take(&text);
    *number = (vet_value){"test", VET_INT, {(double)trial->number}};
    return (vet_kernel){.file = family->topic,
                        .text = trial->text,
                        .gl_version = trial->test->modern ? 430 : 0,
                        .es_version = trial->test->modern ? 320 : 0};
}
