// The SPIR-V module of a program: made from GLSL or as the user gave it, and checked against the
// device.
#include "api.h"

#include <spirv-tools/libspirv.h>
#include <spirv_cross_c.h>

void vet_vulkan_module_add(vulkan_module *module, const void *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t word;
        memcpy(&word, (const char *)words + i * sizeof word, sizeof word);
        VET_APPEND(*module, word);
    }
}

// Vulkan 1.1 takes SPIR-V up to this minor version.
enum { NEWEST_IN_VULKAN_1_1 = 3 };

static unsigned minor_version(const vulkan_module *module) {
    return module->items[SPIRV_VERSION_WORD] >> 8 & 0xff;
}

static bool is_well_formed(const vulkan_module *module) {
    enum { MOST_IDS = 1 << 22 }; // the specification's limit
    const uint32_t *end = module->items + module->count;
    const uint32_t *at = module->items + SPIRV_HEADER_WORDS;
    while (at < end && vet_spirv_next(at) > at)
        at = vet_spirv_next(at);
    return at == end && module->items[SPIRV_ID_BOUND_WORD] <= MOST_IDS;
}

// Capabilities come first in a module.
#define EACH_CAPABILITY(at, module)                                                                \
    for (const uint32_t *at = (module)->items + SPIRV_HEADER_WORDS;                                \
         at + 1 < (module)->items + (module)->count && vet_spirv_operation(at) == SpvOpCapability; \
         at = vet_spirv_next(at))

bool vet_vulkan_module_declares(const vulkan_module *module, uint32_t capability) {
    EACH_CAPABILITY(at, module)
    if (at[1] == capability)
        return true;
    return false;
}

// What the linked SPIRV-Tools call a capability, which the caller frees; or NULL if it is newer.
static char *name_by_tools(uint32_t capability) {
    const uint32_t words[] = {
        SpvMagicNumber, 0x10000, 0, 1, 0, 2 << SpvWordCountShift | SpvOpCapability, capability};
    spv_context tools = spvContextCreate(SPV_ENV_UNIVERSAL_1_5);
    spv_text text = NULL;
    spv_diagnostic diagnostic = NULL;
    spvBinaryToText(tools, words, VET_COUNT(words), SPV_BINARY_TO_TEXT_OPTION_NO_HEADER, &text,
                    &diagnostic);
    const char *operand = text ? strrchr(text->str, ' ') : NULL;
    char *name = operand ? vet_format("%.*s", (int)strcspn(operand + 1, "\n"), operand + 1) : NULL;
    spvTextDestroy(text);
    spvDiagnosticDestroy(diagnostic);
    spvContextDestroy(tools);
    return name;
}

static bool capabilities_fit(const vet_context *context, const vulkan_module *module,
                             vet_error *error) {
    EACH_CAPABILITY(at, module) {
        if (vet_vulkan_features_have(&context->enabled, at[1]))
            continue;
        vet_scoped vulkan_features offered = vet_vulkan_features_of(context->physical);
        if (vet_vulkan_features_have(&offered, at[1]))
            return vet_unavailable(error,
                                   "needs SPIR-V capability %s, which is newer than the validation "
                                   "layer; leave --debug out, or install a newer layer",
                                   vet_vulkan_capability_name(at[1]));
        if (vet_vulkan_capability_name(at[1]))
            return vet_unavailable(error, "needs SPIR-V capability %s, which the device lacks",
                                   vet_vulkan_capability_name(at[1]));
        vet_scoped char *name = name_by_tools(at[1]);
        if (name)
            return vet_unavailable(
                error,
                "needs SPIR-V capability %s, which the device lacks or gpuvet does not enable",
                name);
        return vet_unavailable(error, "needs SPIR-V capability %u, which is newer than gpuvet",
                               at[1]);
    }
    unsigned minor = minor_version(module);
    return minor <= NEWEST_IN_VULKAN_1_1 || context->api_version >= VK_API_VERSION_1_2 ||
           vet_unavailable(error, "it is SPIR-V 1.%u, which needs Vulkan 1.2", minor);
}

static bool is_valid(const vulkan_module *module, bool scalar_layout, vet_error *error) {
    bool newer = minor_version(module) > NEWEST_IN_VULKAN_1_1;
    spv_context tools = spvContextCreate(newer ? SPV_ENV_VULKAN_1_2 : SPV_ENV_VULKAN_1_1);
    spv_validator_options options = spvValidatorOptionsCreate();
    spvValidatorOptionsSetScalarBlockLayout(options, scalar_layout);
    spv_diagnostic diagnostic = NULL;
    spv_const_binary_t binary = {module->items, module->count};
    bool ok = spvValidateWithOptions(tools, options, &binary, &diagnostic) == SPV_SUCCESS ||
              vet_fail(error, "its SPIR-V is not valid for Vulkan\n%s",
                       diagnostic ? diagnostic->error : "");
    spvDiagnosticDestroy(diagnostic);
    spvValidatorOptionsDestroy(options);
    spvContextDestroy(tools);
    return ok;
}

// A driver may do anything with a module that is not valid. But the linked validator refuses
// whatever is newer than it, so it has no say on such a module.
static bool validate(const vet_context *context, const vulkan_module *module, vet_error *error) {
    unsigned minor = minor_version(module);
    if (minor > VULKAN_NEWEST_SPIRV)
        return vet_fail(error,
                        "it is SPIR-V 1.%u, and gpuvet takes up to 1.%d; compile it with "
                        "--target-env vulkan1.2",
                        minor, VULKAN_NEWEST_SPIRV);
    if (!is_well_formed(module))
        return vet_fail(error, "its SPIR-V is not valid for Vulkan\nit is cut short or damaged");
    EACH_CAPABILITY(at, module) {
        vet_scoped char *name = name_by_tools(at[1]);
        if (!name)
            return true;
    }
    if (!is_valid(module, true, error))
        return false;
    return !context || vet_vulkan_features_have(&context->enabled, VULKAN_SCALAR_LAYOUT) ||
           is_valid(module, false, error) ||
           vet_unavailable(error, "needs the feature scalarBlockLayout, which the device lacks");
}

vulkan_module vet_vulkan_module_simplified(const vulkan_module *module) {
    vulkan_module simple = {0};
    vet_vulkan_module_add(&simple, module->items, SPIRV_HEADER_WORDS);
    for (const uint32_t *at = module->items + SPIRV_HEADER_WORDS;
         at < module->items + module->count; at = vet_spirv_next(at)) {
        uint32_t operation = vet_spirv_operation(at);
        size_t words = (size_t)(vet_spirv_next(at) - at);
        bool opaque = operation == SPIRV_TYPE_COOPERATIVE_MATRIX_KHR ||
                      operation == SPIRV_TYPE_COOPERATIVE_MATRIX_NV ||
                      operation == SPIRV_TYPE_TENSOR_LAYOUT_NV ||
                      operation == SPIRV_TYPE_TENSOR_VIEW_NV;
        if (opaque && words > 1)
            vet_vulkan_module_add(&simple,
                                  (uint32_t[]){2 << SpvWordCountShift | SpvOpTypeStruct, at[1]}, 2);
        else if (operation == SpvOpTypeFloat && words == 4) // it has an encoding, as bfloat16 does
            vet_vulkan_module_add(
                &simple, (uint32_t[]){4 << SpvWordCountShift | SpvOpTypeInt, at[1], at[2], 0}, 4);
        else
            vet_vulkan_module_add(&simple, at, words);
    }
    return simple;
}

static bool is_arithmetic(uint32_t operation) {
    return operation == SpvOpFNegate || operation == SpvOpFAdd || operation == SpvOpFSub ||
           operation == SpvOpFMul || operation == SpvOpFDiv ||
           (operation >= SpvOpFRem && operation <= SpvOpDot);
}

// Decorates all arithmetic on floats as GLSL's `precise` would. Decorations stand before the types.
static void forbid_contraction(vulkan_module *module) {
    const uint32_t *end = module->items + module->count;
    const uint32_t *types = NULL;
    bool *decorated = vet_alloc(module->items[SPIRV_ID_BOUND_WORD], sizeof *decorated);
    vulkan_module strict = {0};
    for (const uint32_t *at = module->items + SPIRV_HEADER_WORDS; at < end;
         at = vet_spirv_next(at)) {
        uint32_t operation = vet_spirv_operation(at);
        if (operation == SpvOpDecorate && at[2] == SpvDecorationNoContraction)
            decorated[at[1]] = true;
        if (!types && (operation == SpvOpLine ||
                       (operation >= SpvOpTypeVoid && operation <= SpvOpTypeForwardPointer))) {
            types = at;
            vet_vulkan_module_add(&strict, module->items, (size_t)(types - module->items));
        }
        if (is_arithmetic(operation) && !decorated[at[2]])
            vet_vulkan_module_add(&strict,
                                  (uint32_t[]){3 << SpvWordCountShift | SpvOpDecorate, at[2],
                                               SpvDecorationNoContraction},
                                  3);
    }
    types = types ? types : module->items; // a module without types has no arithmetic either
    vet_vulkan_module_add(&strict, types, (size_t)(end - types));
    free(decorated);
    free(module->items);
    *module = strict;
}

bool vet_vulkan_module_make(const vet_context *context, const vet_program_desc *desc,
                            vulkan_module *module, vet_error *error) {
    const vet_kernel *kernel = &desc->dispatch->kernel;
    *module = (vulkan_module){0};
    if (kernel->language == VET_NATIVE_SPIRV && kernel->options)
        return vet_fail(error, "SPIR-V is compiled already, and Vulkan takes no options for it");
    if (kernel->language == VET_NATIVE_SPIRV)
        vet_vulkan_module_add(module, desc->source, desc->source_bytes / sizeof(uint32_t));
    else if (!vet_vulkan_compile(desc, module, error))
        return false;
    if (module->count < SPIRV_HEADER_WORDS)
        return vet_fail(error, "its SPIR-V has no header");
    if (vet_kernel_is_standalone(kernel) && !validate(context, module, error))
        return false;
    // A target's capabilities cover all that a portable kernel needs but these two.
    bool unplanned = vet_kernel_is_standalone(kernel) ||
                     vet_vulkan_module_declares(module, SpvCapabilityInt8) ||
                     vet_vulkan_module_declares(module, SpvCapabilityInt16);
    if (unplanned && context && !capabilities_fit(context, module, error))
        return false;
    if (!vet_kernel_is_standalone(kernel) && !(desc->can & VET_CAN_F64) &&
        vet_vulkan_module_declares(module, SpvCapabilityFloat64))
        return vet_unavailable(error, "needs %s", vet_type_traits(VET_DOUBLE)->needs_text);
    if (desc->math == VET_MATH_STRICT)
        forbid_contraction(module);
    return true;
}

char *vet_vulkan_translate(const vet_program_desc *desc, unsigned architecture, size_t *bytes,
                           vet_error *error) {
    vulkan_module module;
    bool ok = vet_vulkan_module_make(NULL, desc, &module, error);
    *bytes = module.count * sizeof *module.items;
    if (!ok)
        free(module.items);
    return ok ? (char *)module.items : NULL;
}
