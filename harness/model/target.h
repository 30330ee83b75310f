// Devices, and the targets that reach them. An empty string or a zero is a fact that is not known.
#pragma once

#include "base/alloc.h"
#include "model/plan/caps.h"

// One piece of hardware, with what all its targets and the host say of it.
typedef struct {
    char id[32]; // "cpu", "gpu0"
    char model[256], pci[16], platform[128], uuid[40];
    unsigned vendor_id;
    bool gpu, integrated;
    double memory_bytes, cache_bytes;
    const char *cpus; // the processors that are near it, as "0-7,16-23"; may be NULL

    // Its limits: bytes or operations a second.
    double peak_bytes_per_s, peak_shared_bytes_per_s, link_bytes_per_s;
    double peak_f16_per_s, peak_f32_per_s, peak_f64_per_s, peak_i32_per_s;

    struct json_t *description; // as in a result file; borrowed
} vet_device;

static inline bool vet_device_has_own_memory(const vet_device *device) {
    return device->gpu && !device->integrated;
}

// A backend on a device through one driver. The backend's `enumerate` fills the first part.
typedef struct {
    unsigned index; // what the backend's `open` takes
    char model[256];
    char driver[32]; // the last part of the target's id, which no upgrade changes
    char driver_name[256];
    char driver_version[256];
    char api_version[128];
    char caveat[160];          // what a reader of its results must be told
    bool compiles_each_launch; // so a kernel should hold nothing that its launch does not need

    // By these the targets of one device find each other.
    char pci[16];       // "0000:01:00.0"
    char platform[128]; // the kernel's name for a device that is not on PCI
    char uuid[40];
    unsigned vendor_id; // PCI's

    bool integrated; // it shares the host's memory
    uint64_t memory_bytes;
    uint64_t cache_bytes;      // the last level
    double memory_bytes_per_s; // from the memory's clock and width
    unsigned architecture;     // in the API's own numbering: 90 for sm_90, 0x90a for gfx90a
    unsigned compute_units;
    // The multiply-adds that a compute unit starts in a cycle, and the shared memory that it reads.
    unsigned f16_lanes, f32_lanes, f64_lanes, i32_lanes, shared_bytes_a_cycle;
    double clock_hz;
    vet_caps caps;

    // These are set once it has been joined to its device.
    char id[160]; // "gpu0/vulkan/nvidia"
    const struct vet_backend *backend;
    const vet_device *device;
    struct json_t *description; // as in a result file; borrowed
} vet_target;

typedef VET_LIST(vet_target) vet_targets;
