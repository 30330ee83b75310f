// The keys of a device and of a target in a result file.
#include "model/target_json.h"

#include "base/fields.h"

#include <math.h>

// In the order of vet_capability's bits.
static const char *const capability_names[] = {
    "groups",    "f64",           "timer",           "cpp",        "f16",         "i64",
    "ieee",      "denormals",     "images",          "filter-f32", "subgroups",   "opencl-c",
    "cuda-cpp",  "glsl",          "glsl-es",         "spirv",      "strict-math", "storage8",
    "storage16", "opencl-spirv",  "int8-dot",        "bf16",       "i64-atomics", "f32-atomics",
    "fences",    "device-fences", "acquire-release", "seq-cst",    "wgsl",        "hip-cpp"};

// clang-format off
#define LIMIT(name, count) {#name, offsetof(vet_limits, name), count}
// clang-format on
static const struct {
    const char *name;
    size_t offset;
    size_t count;
} limits[] = {
    LIMIT(buffer_bytes, 1),      LIMIT(allocation_bytes, 1), LIMIT(alignment_bytes, 1),
    LIMIT(bindings, 1),          LIMIT(outputs, 1),          LIMIT(shared_bytes, 1),
    LIMIT(group_invocations, 1), LIMIT(group_size, 3),       LIMIT(group_count, 3),
    LIMIT(texture_size, 1),      LIMIT(image_size, 1),       LIMIT(images, 1),
    LIMIT(subtexel_bits, 1),     LIMIT(subgroup_size, 1),
};

static json_t *limits_to_json(const vet_limits *stated) {
    json_t *object = json_object();
    for (size_t i = 0; i < VET_COUNT(limits); i++) {
        const uint64_t *values = (const uint64_t *)((const char *)stated + limits[i].offset);
        json_auto_t *array = json_array();
        for (size_t j = 0; j < limits[i].count; j++)
            json_array_append_new(array, vet_json_number(fmin((double)values[j], 0x1p53)));
        if (values[0] != 0)
            json_object_set(object, limits[i].name,
                            limits[i].count > 1 ? array : json_array_get(array, 0));
    }
    return object;
}

static const vet_field device_fields[] = {
    VET_FIELD(vet_device, id),
    VET_FIELD(vet_device, model),
    VET_FIELD(vet_device, pci),
    VET_FIELD(vet_device, platform),
    VET_FIELD(vet_device, uuid),
    VET_FIELD(vet_device, vendor_id),
    VET_FIELD(vet_device, integrated),
    VET_FIELD(vet_device, memory_bytes),
    VET_FIELD(vet_device, cache_bytes),
    VET_FIELD(vet_device, peak_bytes_per_s),
    VET_FIELD(vet_device, peak_shared_bytes_per_s),
    VET_FIELD(vet_device, link_bytes_per_s),
    VET_FIELD(vet_device, peak_f16_per_s),
    VET_FIELD(vet_device, peak_f32_per_s),
    VET_FIELD(vet_device, peak_f64_per_s),
    VET_FIELD(vet_device, peak_i32_per_s),
    {0},
};

static const vet_field target_fields[] = {
    VET_FIELD(vet_target, id),
    VET_FIELD(vet_target, driver),
    VET_FIELD(vet_target, driver_name),
    VET_FIELD(vet_target, driver_version),
    VET_FIELD(vet_target, api_version),
    VET_FIELD(vet_target, index),
    VET_FIELD(vet_target, model),
    VET_FIELD(vet_target, pci),
    VET_FIELD(vet_target, platform),
    VET_FIELD(vet_target, uuid),
    VET_FIELD(vet_target, vendor_id),
    VET_FIELD(vet_target, integrated),
    VET_FIELD(vet_target, memory_bytes),
    VET_FIELD(vet_target, cache_bytes),
    VET_FIELD(vet_target, architecture),
    VET_FIELD(vet_target, compute_units),
    VET_FIELD(vet_target, clock_hz),
    VET_FIELD(vet_target, caveat),
    VET_FIELD(vet_target, compiles_each_launch),
    {0},
};

json_t *vet_target_to_json(const vet_target *target, const char *backend) {
    // These keys are there even if they are empty.
    json_t *json = json_pack("{s:s, s:s, s:s, s:s, s:s, s:s, s:i}", "backend", backend, "kind",
                             target->caps.gpu ? "gpu" : "cpu", "driver", "", "driver_name", "",
                             "driver_version", "", "api_version", "", "index", 0);
    vet_fields_write(target_fields, target, json);
    vet_json_set_known_real(json, "peak_bytes_per_s", target->memory_bytes_per_s);
    double cycles_per_s = target->compute_units * target->clock_hz;
    vet_json_set_known_real(json, "peak_f32_per_s", 2 * target->f32_lanes * cycles_per_s);
    vet_json_set_known_real(json, "peak_f64_per_s", 2 * target->f64_lanes * cycles_per_s);
    vet_json_set_known_real(json, "peak_f16_per_s", 2 * target->f16_lanes * cycles_per_s);
    vet_json_set_known_real(json, "peak_i32_per_s", 2 * target->i32_lanes * cycles_per_s);
    vet_json_set_known_real(json, "peak_shared_bytes_per_s",
                            target->shared_bytes_a_cycle * cycles_per_s);
    json_t *capabilities = vet_json_array_at(json, "capabilities");
    for (size_t bit = 0; bit < VET_COUNT(capability_names); bit++)
        if (target->caps.can >> bit & 1)
            json_array_append_new(capabilities, json_string(capability_names[bit]));
    json_object_set_new(json, "limits", limits_to_json(&target->caps.limits));
    json_t *matrix_units = vet_matrix_units_to_json(&target->caps.matrix_units);
    if (matrix_units)
        json_object_set_new(json, "matrix_units", matrix_units);
    return json;
}

static vet_caps caps_from_json(const json_t *target) {
    vet_caps caps = {.gpu = vet_json_is(target, "kind", "gpu")};
    for (size_t bit = 0; bit < VET_COUNT(capability_names); bit++)
        if (vet_json_has_text(json_object_get(target, "capabilities"), capability_names[bit]))
            caps.can |= 1U << bit;
    for (size_t i = 0; i < VET_COUNT(limits); i++) {
        uint64_t *values = (uint64_t *)((char *)&caps.limits + limits[i].offset);
        const json_t *stated = json_object_get(json_object_get(target, "limits"), limits[i].name);
        for (size_t j = 0; j < limits[i].count; j++)
            values[j] = (uint64_t)json_number_value(limits[i].count > 1 ? json_array_get(stated, j)
                                                                        : stated);
    }
    caps.matrix_units = vet_matrix_units_from_json(json_object_get(target, "matrix_units"));
    return caps;
}

vet_device vet_device_from_json(json_t *description) {
    vet_device device = {
        .gpu = vet_json_is(description, "kind", "gpu"),
        .cpus = json_string_value(json_object_get(description, "cpus")),
        .description = description,
    };
    vet_fields_read(device_fields, &device, description);
    return device;
}

vet_target vet_target_from_json(json_t *description, const vet_device *device) {
    vet_target target = {
        .caps = caps_from_json(description), .device = device, .description = description};
    vet_fields_read(target_fields, &target, description);
    return target;
}

const char *vet_capability_name(unsigned bits) {
    return capability_names[__builtin_ctz(bits)];
}
