// A device multiplies cooperative matrices only in the sizes and types that it lists, and may do
// anything with others. So each product of a module is looked up in that list, and the built-in
// cases take their sizes from it.
#include "api.h"

#include <spirv_cross_c.h>

enum { A, B, C, RESULT, OPERANDS };

// VkCooperativeMatrixPropertiesKHR, which older headers lack. NV's begins in the same way.
typedef struct {
    VkStructureType type;
    void *next;
    uint32_t m, n, k;
    uint32_t components[OPERANDS];
    union {
        struct {
            uint32_t saturates, scope;
        } khr;
        uint32_t nv_scope;
    };
} product;

typedef VkResult list_fn(VkPhysicalDevice device, uint32_t *count, void *products);

typedef struct {
    uint32_t capability, load, multiply;
    const char *function;
    VkStructureType type;
    size_t bytes; // of an entry of its list
} extension;

static const extension extensions[] = {
    {SPIRV_COOPERATIVE_MATRIX_KHR, SPIRV_MATRIX_LOAD_KHR, SPIRV_MATRIX_MULTIPLY_ADD_KHR,
     "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR", 1000506001, sizeof(product)},
    {SPIRV_COOPERATIVE_MATRIX_NV, SPIRV_MATRIX_LOAD_NV, SPIRV_MATRIX_MULTIPLY_ADD_NV,
     "vkGetPhysicalDeviceCooperativeMatrixPropertiesNV", 1000249001,
     sizeof(VkCooperativeMatrixPropertiesNV)},
};

// The values of VkComponentTypeKHR. An integer's sign is left aside, since the KHR extension takes
// it from the operation.
static const struct {
    const char *name;
    uint32_t number, unsigned_number;
    SpvOp operation;
    uint32_t bits, encoding; // SPIR-V's encoding of a float plus one, or 0
} components[] = {
    {"float16", 0, 0, SpvOpTypeFloat, 16},
    {"float", 1, 1, SpvOpTypeFloat, 32},
    {"double", 2, 2, SpvOpTypeFloat, 64},
    {"int8", 3, 7, SpvOpTypeInt, 8},
    {"int16", 4, 8, SpvOpTypeInt, 16},
    {"int", 5, 9, SpvOpTypeInt, 32},
    {"int64", 6, 10, SpvOpTypeInt, 64},
    {"bfloat16", 1000141000, 1000141000, SpvOpTypeFloat, 16, 1},
    {"e4m3", 1000491002, 1000491002, SpvOpTypeFloat, 8, 4215},
    {"e5m2", 1000491003, 1000491003, SpvOpTypeFloat, 8, 4216},
};
#define UNKNOWN ((uint32_t)VET_COUNT(components))

static uint32_t component_of_type(const uint32_t *type) {
    bool encoded = vet_spirv_operation(type) == SpvOpTypeFloat && vet_spirv_next(type) > type + 3;
    for (uint32_t i = 0; i < UNKNOWN; i++)
        if (components[i].operation == vet_spirv_operation(type) && components[i].bits == type[2] &&
            components[i].encoding == (encoded ? type[3] + 1 : 0))
            return i;
    return UNKNOWN;
}

static uint32_t component_of_number(uint32_t number) {
    for (uint32_t i = 0; i < UNKNOWN; i++)
        if (components[i].number == number || components[i].unsigned_number == number)
            return i;
    return UNKNOWN;
}

// Its components are positions in the table above.
typedef VET_LIST(product) products;

static products list_products(VkInstance instance, VkPhysicalDevice device, const extension *of) {
    list_fn *list = (list_fn *)vet_vk.vkGetInstanceProcAddr(instance, of->function);
    uint32_t count = 0;
    products offered = {0};
    if (!list || list(device, &count, NULL) != VK_SUCCESS)
        return offered;
    vet_scoped char *entries = vet_alloc(count + 1, of->bytes);
    for (size_t i = 0; i < count; i++)
        memcpy(entries + i * of->bytes, &of->type, sizeof of->type);
    list(device, &count, entries);
    for (size_t i = 0; i < count; i++) {
        product entry = {0};
        memcpy(&entry, entries + i * of->bytes, of->bytes);
        for (int operand = A; operand < OPERANDS; operand++)
            entry.components[operand] = component_of_number(entry.components[operand]);
        VET_APPEND(offered, entry);
    }
    return offered;
}

static void add_types(vet_text *text, const product *entry) {
    const uint32_t *of = entry->components;
    vet_text_add(text, "%s times %s plus %s", components[of[A]].name, components[of[B]].name,
                 components[of[C]].name);
}

// With flexible dimensions the device takes multiples of sizes that it lists elsewhere.
static bool is_offered(const product *wanted, const products *offered, bool flexible,
                       vet_error *error) {
    vet_scoped vet_text sizes = {0};
    VET_EACH (entry, *offered) {
        if (memcmp(entry->components, wanted->components, sizeof entry->components) != 0)
            continue;
        if (entry->m == wanted->m && entry->n == wanted->n && entry->k == wanted->k)
            return true;
        if (flexible && wanted->m % entry->m + wanted->n % entry->n + wanted->k % entry->k == 0)
            return true;
        char size[48];
        VET_SET(size, "%ux%ux%u", entry->m, entry->n, entry->k);
        if (!sizes.data || !vet_has_word(sizes.data, size))
            vet_text_add_item(&sizes, " ", "%s", size);
    }
    vet_scoped vet_text types = {0};
    add_types(&types, wanted);
    return vet_unavailable(error,
                           "needs cooperative matrices of %ux%ux%u (MxNxK) for %s; for those types "
                           "the device has %s",
                           wanted->m, wanted->n, wanted->k, types.data,
                           sizes.data ? sizes.data : "none");
}

typedef struct {
    uint32_t component, rows, columns; // rows are 0 if the id is no matrix, or they are not known
} matrix;

static bool products_fit(const vet_context *context, const vulkan_stage *stage, const extension *of,
                         vet_error *error) {
    const vulkan_module *module = &stage->module;
    uint32_t bound = module->items[SPIRV_ID_BOUND_WORD];
    vet_scoped uint32_t *values = vet_vulkan_constant_values(stage);
    vet_scoped matrix *ids = vet_alloc(bound, sizeof *ids);
    vet_scoped products offered = list_products(context->instance.handle, context->physical, of);
    bool flexible = of->capability == SPIRV_COOPERATIVE_MATRIX_KHR &&
                    vet_vulkan_features_have(&context->enabled, VULKAN_FLEXIBLE_MATRICES);
    for (const uint32_t *at = module->items + SPIRV_HEADER_WORDS;
         at < module->items + module->count; at = vet_spirv_next(at)) {
        uint32_t operation = vet_spirv_operation(at);
        if (operation == SpvOpTypeInt || operation == SpvOpTypeFloat) {
            ids[at[1]].component = component_of_type(at);
        } else if (operation == SPIRV_TYPE_COOPERATIVE_MATRIX_KHR ||
                   operation == SPIRV_TYPE_COOPERATIVE_MATRIX_NV) {
            if (ids[at[2]].component != UNKNOWN && values[at[5]] > 0)
                ids[at[1]] = (matrix){ids[at[2]].component, values[at[4]], values[at[5]]};
        } else if (operation == SpvOpLoad || operation == SpvOpFunctionParameter ||
                   operation == SpvOpPhi || operation == SpvOpConstantComposite ||
                   operation == SpvOpCompositeConstruct || operation == of->multiply ||
                   operation == of->load) {
            ids[at[2]] = ids[at[1]]; // a result has its type's facts
        }
        if (operation != of->multiply || !ids[at[1]].rows || !ids[at[3]].rows || !ids[at[4]].rows)
            continue;
        matrix result = ids[at[1]];
        matrix sum = ids[at[5]].rows ? ids[at[5]] : result;
        product wanted = {.m = result.rows,
                          .n = result.columns,
                          .k = ids[at[3]].columns,
                          .components = {ids[at[3]].component, ids[at[4]].component, sum.component,
                                         result.component}};
        if (!is_offered(&wanted, &offered, flexible, error))
            return false;
    }
    return true;
}

bool vet_vulkan_matrices_fit(const vet_context *context, const vulkan_stage *stage,
                             vet_error *error) {
    for (size_t i = 0; i < VET_COUNT(extensions); i++)
        if (vet_vulkan_module_declares(&stage->module, extensions[i].capability) &&
            !products_fit(context, stage, &extensions[i], error))
            return false;
    return true;
}

// The built-in kernels cut 32 rows, 16 columns and 32 bytes of depth into a product's sizes, and
// load whole vectors of 16 bytes.
static bool suits_built_in_kernels(const product *entry, const extension *of) {
    uint32_t depth_bits = entry->k * components[entry->components[A]].bits;
    bool khr = of->capability == SPIRV_COOPERATIVE_MATRIX_KHR;
    uint32_t scope = khr ? entry->khr.scope : entry->nv_scope;
    bool saturates = khr && entry->khr.saturates;
    bool plain = scope == VK_SCOPE_SUBGROUP_NV && !saturates;
    bool divides = entry->m > 0 && entry->n > 0 && 32 % entry->m == 0 && 16 % entry->n == 0;
    return plain && divides && (depth_bits == 128 || depth_bits == 256);
}

// The largest such product of these types, or zeros.
static vet_shape choose_shape(const products *offered, const extension *of, const char *factors,
                              const char *sums) {
    vet_shape best = {0};
    VET_EACH (entry, *offered) {
        bool same_types = true;
        for (int operand = A; operand < OPERANDS; operand++) {
            uint32_t component = entry->components[operand];
            same_types &= component != UNKNOWN &&
                          vet_same(components[component].name, operand < C ? factors : sums);
        }
        vet_shape shape = VET_SHAPE(entry->m, entry->n, entry->k);
        if (same_types && suits_built_in_kernels(entry, of) &&
            vet_shape_count(shape) > vet_shape_count(best))
            best = shape;
    }
    return best;
}

vet_matrix_units vet_vulkan_matrix_units(VkInstance instance, VkPhysicalDevice device) {
    vet_scoped vulkan_features features = vet_vulkan_features_of(device);
    bool khr = vet_vulkan_features_have(&features, SPIRV_COOPERATIVE_MATRIX_KHR) &&
               vet_vulkan_glslang_is_at_least(12, 3);
    const extension *of = &extensions[khr ? 0 : 1];
    if (!vet_vulkan_features_have(&features, of->capability))
        return (vet_matrix_units){0};

    vet_matrix_units units = {khr ? VET_COOPERATIVE_KHR : VET_COOPERATIVE_NV};
    vet_scoped products offered = list_products(instance, device, of);
    units.shapes[VET_MATRIX_F16] = choose_shape(&offered, of, "float16", "float");
    units.shapes[VET_MATRIX_INT8] = choose_shape(&offered, of, "int8", "int");
    if (khr && vet_vulkan_features_have(&features, SPIRV_BFLOAT16_COOPERATIVE_MATRIX) &&
        vet_vulkan_glslang_is_at_least(15, 3))
        units.shapes[VET_MATRIX_BF16] = choose_shape(&offered, of, "bfloat16", "float");
    return units;
}
