// SYCL's host API as C functions. This file goes before runtime.cpp in the text that is compiled.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SYCL_TEXT_BYTES = 256, SYCL_UUID_BYTES = 16 };

// Each function returns NULL, or the words of an exception, which last until the next call.
typedef const char *sycl_failure;

typedef struct {
    char model[SYCL_TEXT_BYTES], platform[SYCL_TEXT_BYTES], version[SYCL_TEXT_BYTES];
    char backend[SYCL_TEXT_BYTES]; // the API below SYCL, as "opencl"
    char pci[SYCL_TEXT_BYTES];     // may be empty
    unsigned char uuid[SYCL_UUID_BYTES];
    bool has_uuid, is_cpu, is_integrated, has_usm, has_timer;
    bool has_f16, has_f64, has_ieee, has_denormals;
    unsigned vendor_id, compute_units, clock_mhz;
    uint64_t memory_bytes, allocation_bytes, shared_bytes, group_invocations, group_size[3];
} sycl_device;

typedef struct sycl_queues sycl_queues;

// The addresses of what the prelude exports from a kernel's module.
typedef struct {
    const void *builds, *launches;
} sycl_kernel;

typedef struct {
    sycl_failure (*count_devices)(unsigned *count);
    sycl_failure (*describe)(unsigned index, sycl_device *device);
    sycl_failure (*open)(unsigned index, sycl_queues **queues);
    void (*close)(sycl_queues *queues);
    sycl_failure (*allocate)(sycl_queues *queues, size_t bytes, bool on_host, char **address);
    sycl_failure (*release)(sycl_queues *queues, char *address);

    // Has the driver compile a kernel, which it would otherwise do in the first launch.
    sycl_failure (*build)(sycl_queues *queues, sycl_kernel kernel);
    sycl_failure (*launch)(sycl_queues *queues, sycl_kernel kernel, const unsigned *groups,
                           const void *const *addresses);
    sycl_failure (*copy)(sycl_queues *queues, char *to, const char *from, size_t bytes,
                         bool overlaps);

    // Waits for all commands since the last call. `device_s` is optional, and gets the time from
    // the start of the first to the end of the last.
    sycl_failure (*finish)(sycl_queues *queues, double *device_s);
} sycl_runtime;
