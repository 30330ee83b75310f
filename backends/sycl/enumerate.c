// Describes each SYCL device: its identity, capabilities and limits.
#include "api.h"

#include <stdio.h>

// "ext_oneapi_level_zero" becomes "level-zero".
static void set_driver(vet_target *target, const char *backend) {
    const char *const prefix = "ext_oneapi_";
    VET_SET(target->driver, "%s",
            backend + (vet_starts_with(backend, prefix) ? strlen(prefix) : 0));
    for (char *at = strchr(target->driver, '_'); at; at = strchr(at, '_'))
        *at = '-';
}

static void set_identity(vet_target *target, const sycl_device *device, const char *compiler) {
    VET_SET(target->model, "%s", device->model);
    set_driver(target, device->backend);
    VET_SET(target->driver_name, "%s", device->platform);
    VET_SET(target->driver_version, "%s", device->version);
    VET_SET(target->api_version, "2020, %.*s", (int)strcspn(compiler, "\n"), compiler);
    unsigned pci[4];
    // NOLINTNEXTLINE(cert-err34-c): an address that does not parse is left out
    if (sscanf(device->pci, "%x:%x:%x.%x", &pci[0], &pci[1], &pci[2], &pci[3]) == 4)
        vet_target_set_pci(target, pci[0], pci[1], pci[2], pci[3]);
    if (device->has_uuid)
        vet_target_set_uuid(target, device->uuid);
    target->vendor_id = device->vendor_id;
    target->integrated = device->is_integrated;
    target->memory_bytes = device->memory_bytes;
    target->compute_units = device->compute_units;
    target->clock_hz = 1e6 * device->clock_mhz;
}

static vet_caps caps_of(const sycl_device *device) {
    vet_caps caps = {
        .can = VET_CAN_GROUPS | VET_CAN_SUBGROUPS | VET_CAN_I64 | VET_CAN_STORAGE8 |
               VET_CAN_STORAGE16 | VET_CAN_STRICT_MATH,
        .limits = {.buffer_bytes = device->allocation_bytes,
                   .allocation_bytes = device->allocation_bytes,
                   .shared_bytes = device->shared_bytes,
                   .group_invocations = device->group_invocations},
        .gpu = !device->is_cpu,
    };
    memcpy(caps.limits.group_size, device->group_size, sizeof device->group_size);
    caps.can |= device->has_timer ? VET_CAN_TIME : 0;
    caps.can |= device->has_f16 ? VET_CAN_F16 : 0;
    caps.can |= device->has_f64 ? VET_CAN_F64 : 0;
    caps.can |= device->has_ieee ? VET_CAN_IEEE : 0;
    caps.can |= device->has_denormals ? VET_CAN_DENORMALS : 0;
    return caps;
}

void vet_sycl_enumerate(const vet_backend *self, vet_targets *targets, vet_error *why_none) {
    vet_scoped vet_text compiler = {0};
    const sycl_runtime *runtime = vet_sycl_load_runtime(&compiler, why_none);
    unsigned count = 0;
    if (!runtime || !vet_sycl_ok(runtime->count_devices(&count), "get_devices", why_none))
        return;
    vet_unavailable(why_none, "the runtime lists no device");
    for (unsigned i = 0; i < count; i++) {
        sycl_device device = {0};
        if (!vet_sycl_ok(runtime->describe(i, &device), "device::get_info", why_none))
            continue;
        if (!device.has_usm) {
            vet_unavailable(why_none, "%s has no unified shared memory", device.model);
            continue;
        }
        vet_target target = {.index = i, .caps = caps_of(&device)};
        set_identity(&target, &device, compiler.data ? compiler.data : "");
        VET_APPEND(*targets, target);
    }
}
