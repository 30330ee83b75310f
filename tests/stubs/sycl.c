// Stands for both modules that a SYCL compiler makes: one device that keeps memory and runs no
// kernel. The call that STUB_THROWS names fails.
#include "sycl/runtime.h"

#include <stdlib.h>
#include <string.h>

enum { MEMORY_BYTES = 1 << 30, GROUP = 256 };

static sycl_failure outcome_of(const char *call) {
    const char *thrower = getenv("STUB_THROWS");
    return thrower && strcmp(thrower, call) == 0 ? "thrown" : NULL;
}

static sycl_failure count_devices(unsigned *count) {
    *count = 1;
    return NULL;
}

static sycl_failure describe(unsigned index, sycl_device *device) {
    *device = (sycl_device){.model = "Stub",
                            .backend = "ext_oneapi_level_zero",
                            .is_cpu = true,
                            .has_usm = true,
                            .memory_bytes = MEMORY_BYTES,
                            .group_invocations = GROUP,
                            .group_size = {GROUP, GROUP, GROUP}};
    return NULL;
}

static sycl_failure open_queues(unsigned index, sycl_queues **queues) {
    return NULL;
}

static sycl_failure allocate(sycl_queues *queues, size_t bytes, bool on_host, char **address) {
    *address = calloc(bytes, 1);
    return NULL;
}

static sycl_failure release(sycl_queues *queues, char *address) {
    free(address);
    return NULL;
}

static sycl_failure build(sycl_queues *queues, sycl_kernel kernel) {
    return outcome_of("build");
}

static sycl_failure launch(sycl_queues *queues, sycl_kernel kernel, const unsigned *groups,
                           const void *const *addresses) {
    return NULL;
}

static sycl_failure copy(sycl_queues *queues, char *to, const char *from, size_t bytes,
                         bool overlaps) {
    memcpy(to, from, bytes);
    return NULL;
}

static sycl_failure finish(sycl_queues *queues, double *device_s) { // NOLINT: the table's type
    return outcome_of("finish");
}

const sycl_runtime vet_sycl_runtime = {
    count_devices, describe, open_queues, NULL, allocate, release, build, launch, copy, finish,
};

const char vet_builds, vet_launches;
