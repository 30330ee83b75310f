// What a driver claims, against the least that its specification asks for.
#include "family.h"

#include <inttypes.h>

// A specification with several profiles has a column for each.
enum {
    FOR_HOST,
    FOR_CUDA,
    FOR_OPENCL,
    FOR_EMBEDDED,
    FOR_VULKAN,
    FOR_GL,
    FOR_ES,
    FOR_GL_FRAGMENT,
    FOR_ES_FRAGMENT,
    FOR_WEBGPU,
    COLUMNS
};

typedef struct {
    vet_test test;
    size_t offset;           // in vet_limits
    uint64_t least[COLUMNS]; // 0 where there is no such limit
    uint64_t most[COLUMNS];
} limit_test;

static int column_of(const vet_api *api) {
    switch (api->spec) {
    case VET_CUDA: return FOR_CUDA;
    case VET_OPENCL: return api->es ? FOR_EMBEDDED : FOR_OPENCL;
    case VET_VULKAN: return FOR_VULKAN;
    case VET_GLSL:
        if (api->caps.can & VET_CAN_GROUPS)
            return api->es ? FOR_ES : FOR_GL;
        return api->es ? FOR_ES_FRAGMENT : FOR_GL_FRAGMENT;
    case VET_WGSL: return FOR_WEBGPU;
    case VET_CPP:
    case VET_SPECS: break;
    }
    return FOR_HOST;
}

static bool applies(const vet_test *test, const vet_api *api, vet_error *error) {
    uint64_t least = ((const limit_test *)test)->least[column_of(api)];
    return least != 0 || vet_unavailable(error, "this backend has no such limit");
}

static bool judge(const vet_trial *trial, const vet_stopwatch *stopwatch, vet_text *wrong,
                  vet_error *error) {
    const limit_test *test = (const limit_test *)trial->test;
    uint64_t stated;
    memcpy(&stated, (const char *)&trial->api.caps.limits + test->offset, sizeof stated);
    uint64_t least = test->least[column_of(&trial->api)];
    uint64_t most = test->most[column_of(&trial->api)];
    if (stated < least)
        vet_text_add(wrong, "the driver states %" PRIu64 ", and must state at least %" PRIu64,
                     stated, least);
    else if (most != 0 && stated > most)
        vet_text_add(wrong, "the driver states %" PRIu64 ", and must state at most %" PRIu64,
                     stated, most);
    return true;
}

vet_family vet_limits_tests = {
    .topic = "limits",
    .clauses =
        {
            [VET_CPP] = VET_NO_SECTION,
            [VET_CUDA] = "Technical Specifications per Compute Capability",
            [VET_OPENCL] = "OpenCL API 3.0: Querying Devices",
            [VET_VULKAN] = "Limit Requirements",
            [VET_GLSL] = "OpenGL 4.6 and OpenGL ES 3.2: State Tables",
            [VET_WGSL] = "WebGPU: Limits",
        },
    .applies = applies,
    .judge = judge,
};

// The figures are for the oldest version of each API that gpuvet takes.
#define TEST(name, limit, ...)                                                                     \
    VET_TEST(vet_limits_tests, limit_test, name, .offset = offsetof(vet_limits, limit), __VA_ARGS__)

TEST("buffer-bytes", buffer_bytes,
     .least = {[FOR_OPENCL] = 32 << 20,
               [FOR_EMBEDDED] = 1 << 20,
               [FOR_VULKAN] = 1 << 27,
               [FOR_GL] = 1 << 24,
               [FOR_ES] = 1 << 27,
               [FOR_WEBGPU] = 1 << 27});

TEST("allocation-bytes", allocation_bytes,
     .least = {[FOR_VULKAN] = 1 << 30, [FOR_WEBGPU] = 1 << 28});

TEST("alignment", alignment_bytes,
     .least = {[FOR_OPENCL] = 128,
               [FOR_EMBEDDED] = 64,
               [FOR_VULKAN] = 1,
               [FOR_GL] = 1,
               [FOR_ES] = 1,
               [FOR_WEBGPU] = 1},
     .most = {[FOR_VULKAN] = 256, [FOR_GL] = 256, [FOR_ES] = 256, [FOR_WEBGPU] = 256});

TEST("bindings", bindings,
     .least = {[FOR_VULKAN] = 4,
               [FOR_GL] = 8,
               [FOR_ES] = 4,
               [FOR_GL_FRAGMENT] = 16,
               [FOR_ES_FRAGMENT] = 16,
               [FOR_WEBGPU] = 8});

TEST("render-targets", outputs, .least = {[FOR_GL_FRAGMENT] = 8, [FOR_ES_FRAGMENT] = 4});

TEST("texture-size", texture_size, .least = {[FOR_GL_FRAGMENT] = 1024, [FOR_ES_FRAGMENT] = 2048});

TEST("shared-bytes", shared_bytes,
     .least = {[FOR_CUDA] = 49152,
               [FOR_OPENCL] = 32768,
               [FOR_EMBEDDED] = 1024,
               [FOR_VULKAN] = 16384,
               [FOR_GL] = 32768,
               [FOR_ES] = 16384,
               [FOR_WEBGPU] = 16384});

TEST("group-invocations", group_invocations,
     .least = {[FOR_CUDA] = 1024,
               [FOR_OPENCL] = 1,
               [FOR_EMBEDDED] = 1,
               [FOR_VULKAN] = 128,
               [FOR_GL] = 1024,
               [FOR_ES] = 128,
               [FOR_WEBGPU] = 256});

TEST("group-size-x", group_size[0],
     .least = {[FOR_CUDA] = 1024,
               [FOR_OPENCL] = 1,
               [FOR_EMBEDDED] = 1,
               [FOR_VULKAN] = 128,
               [FOR_GL] = 1024,
               [FOR_ES] = 128,
               [FOR_WEBGPU] = 256});

TEST("group-size-y", group_size[1],
     .least = {[FOR_CUDA] = 1024,
               [FOR_OPENCL] = 1,
               [FOR_EMBEDDED] = 1,
               [FOR_VULKAN] = 128,
               [FOR_GL] = 1024,
               [FOR_ES] = 128,
               [FOR_WEBGPU] = 256});

TEST("group-size-z", group_size[2],
     .least = {[FOR_CUDA] = 64,
               [FOR_OPENCL] = 1,
               [FOR_EMBEDDED] = 1,
               [FOR_VULKAN] = 64,
               [FOR_GL] = 64,
               [FOR_ES] = 64,
               [FOR_WEBGPU] = 64});

TEST("group-count-x", group_count[0],
     .least = {[FOR_CUDA] = INT32_MAX,
               [FOR_VULKAN] = 65535,
               [FOR_GL] = 65535,
               [FOR_ES] = 65535,
               [FOR_WEBGPU] = 65535});

TEST("group-count-y", group_count[1],
     .least = {[FOR_CUDA] = 65535,
               [FOR_VULKAN] = 65535,
               [FOR_GL] = 65535,
               [FOR_ES] = 65535,
               [FOR_WEBGPU] = 65535});

TEST("group-count-z", group_count[2],
     .least = {[FOR_CUDA] = 65535,
               [FOR_VULKAN] = 65535,
               [FOR_GL] = 65535,
               [FOR_ES] = 65535,
               [FOR_WEBGPU] = 65535});
