// WebGPU through wgpu-native, which is opened at run time, and what this backend's files share.
#pragma once

#include "backend.h"
#include "blocks.h"
#include "functions.h"
#include "patch.h"
#include "types.h"

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define WEBGPU_DECLARE(result, name, parameters) result(*name) parameters;
extern struct vet_webgpu_api {
    WEBGPU_FUNCTIONS(WEBGPU_DECLARE)
    char version[32]; // "27.0.4.0"
} vet_wgpu;

// The library aborts on NULL.
#define WEBGPU_DROP(type, handle) ((handle) ? vet_wgpu.wgpu##type##Release(handle) : (void)0)

static inline WGPUStringView vet_webgpu_string(const char *text) {
    return (WGPUStringView){text, strlen(text)};
}

// The arguments that "%.*s" takes for a string of the library's.
#define WEBGPU_TEXT(view) (int)(view).length, (view).data ? (view).data : ""

enum { WEBGPU_MAX_GROUPS = 8 }; // wgpu's most bind groups

typedef struct {
    WGPUInstance handle;
    VET_LIST(WGPUAdapter) adapters;
} webgpu_instance;

struct vet_context {
    webgpu_instance instance;
    WGPULimits limits;
    WGPUNativeLimits native_limits;
    WGPUDevice device;
    WGPUQueue queue;
    WGPUQuerySet timestamps; // NULL if the adapter has no timer
    vet_memory *ticks;       // what they are resolved into
    WGPUSampler samplers[VET_SAMPLERS];
    vet_program *byte_copy; // made for the first copy that is not of whole words

    // The library reports errors through a callback, which keeps the first one here.
    char *reported;
    bool lost;
};

// Host-side memory is a buffer that can be mapped. A pageable one has plain memory besides, with a
// memcpy before or after the submission, as an application has to do it.
struct vet_memory {
    WGPUBuffer buffer;
    size_t bytes; // whole words
    char *mapped, *pageable;

    vet_image_rows rows;
    WGPUTexture texture; // in place of `buffer`
    WGPUTextureView view;
};

// An entry of a bind group, and what fills it.
typedef struct {
    uint32_t group;
    WGPUBindGroupLayoutEntry layout;
    size_t binding;       // the dispatch's; of a sampler, that of its image. VET_UNBOUND for values
    size_t uniform_bytes; // of a uniform buffer
} webgpu_resource;

struct vet_program {
    vet_program_desc desc;
    VET_LIST(webgpu_resource) resources;
    uint32_t group_count;
    WGPUBindGroupLayout layouts[WEBGPU_MAX_GROUPS];
    WGPUComputePipeline pipeline;
    uint32_t push_bytes;

    // Of a standalone kernel. A value's block is the position of its resource.
    vet_signature signature;
    vet_filled_blocks filled;
};

// What a pipeline is made from, besides a program's resources.
typedef struct {
    WGPUShaderModule module;
    char *entry;
    VET_LIST(WGPUConstantEntry) constants; // each owns its key
} webgpu_stage;

// Commands on their way into one command buffer.
typedef struct {
    vet_context *context;
    WGPUCommandEncoder encoder;
    WGPUComputePassEncoder pass; // NULL between passes
} webgpu_encoding;

// api.c
bool vet_webgpu_load(vet_error *error);

// device.c. Close an instance, whatever the outcome.
bool vet_webgpu_instance_open(webgpu_instance *instance, bool debug, vet_error *error);
void vet_webgpu_instance_close(webgpu_instance *instance);
vet_context *vet_webgpu_open(const vet_backend *self, const vet_context_desc *desc,
                             vet_error *error);
void vet_webgpu_close(vet_context *context);
bool vet_webgpu_is_lost(const vet_context *context);
// Fails with what the library has reported since the last call, if anything.
bool vet_webgpu_ok(vet_context *context, vet_error *error);

// enumerate.c
void vet_webgpu_enumerate(const vet_backend *self, vet_targets *targets, vet_error *why_none);

// memory.c
uint32_t vet_webgpu_image_format(vet_image_format format);
vet_memory *vet_webgpu_memory_create(vet_context *context, const vet_memory_desc *desc,
                                     vet_error *error);
void *vet_webgpu_memory_map(vet_context *context, vet_memory *memory, vet_error *error);
void vet_webgpu_memory_destroy(vet_context *context, vet_memory *memory);
// Hands a range's buffer to the device, with what the host has written there.
bool vet_webgpu_memory_send(vet_context *context, const vet_range *range, vet_error *error);
// Brings what the device has written in a range to pageable memory.
bool vet_webgpu_memory_receive(vet_context *context, const vet_range *range, vet_error *error);

// copy.c. No pass may be open.
bool vet_webgpu_copy(webgpu_encoding *encoding, const vet_command *copy, vet_error *error);

// program.c
vet_program *vet_webgpu_program_create(vet_context *context, const vet_program_desc *desc,
                                       vet_error *error);
void vet_webgpu_program_destroy(vet_context *context, vet_program *program);
// These two make a stage's module of WGSL, and a program's pipeline of the stage.
bool vet_webgpu_compile(vet_context *context, const char *wgsl, webgpu_stage *stage,
                        vet_error *error);
bool vet_webgpu_link(vet_context *context, vet_program *program, const webgpu_stage *stage,
                     vet_error *error);
void vet_webgpu_stage_clear(webgpu_stage *stage);
// The layouts of a texture that a binding is read through, and of its sampler.
WGPUTextureBindingLayout vet_webgpu_texture_layout(const vet_binding *binding);
WGPUSamplerBindingLayout vet_webgpu_sampler_layout(const vet_binding *binding);

// reflect.c: gives a program of valid WGSL its resources and signature, and completes its stage.
bool vet_webgpu_reflect(vet_program *program, webgpu_stage *stage, vet_error *error);

// batch.c
// One bind group of a command, or NULL.
WGPUBindGroup vet_webgpu_bind(vet_context *context, const vet_command *command, uint32_t group,
                              vet_error *error);
bool vet_webgpu_batch_record(vet_context *context, vet_batch *batch, vet_error *error);
void vet_webgpu_batch_forget(vet_context *context, vet_batch *batch);
bool vet_webgpu_batch_prepare(vet_context *context, const vet_batch *batch, vet_error *error);
bool vet_webgpu_batch_submit(vet_context *context, const vet_batch *batch, double *device_s,
                             vet_error *error);
