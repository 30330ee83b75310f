// A plan is one way to compute a case, as data: buffers and a list of steps. It names no API.
//
// The functions that build it keep the first mistake in the plan and ignore later calls, so a case
// reads as a list of steps and vet_plan_finish reports. Strings are borrowed for the plan's life.
#pragma once

#include "base/alloc.h"
#include "model/plan/exact.h"
#include "model/plan/image.h"
#include "model/plan/language.h"

enum {
    VET_MAX_BUFFERS = 64,
    VET_MAX_BINDINGS = 32,
    VET_MAX_MAP_OUTPUTS = 4,
    VET_MAX_CONSTANTS = 32,
    VET_MAX_DEFINES = 32,
    VET_MAX_INCLUDE_FOLDERS = 8,
    VET_MAX_VALUES = 128,
    VET_MAX_VALUE_BYTES = 1 << 20, // targets take less, and each says so itself
    VET_MAX_SHARED = 4,
    VET_MAX_KERNEL_BYTES = 16 << 20, // of a standalone kernel, with its includes
    VET_MAX_NESTING = 8,
    VET_MAX_PASSES = 250000,
    VET_MAX_ELEMENTS = 2000000000, // kernels index with int
};

typedef struct vet_settings vet_settings;

// Part of a buffer: `count` elements from element `first`, which is at `data`.
typedef struct {
    void *data;
    vet_type type;
    size_t first, count;
    unsigned tag; // for a fill, the buffer's
} vet_span;

// Makes part of an input. It must give the same on every call, from any thread.
typedef void vet_fill_fn(const vet_settings *settings, vet_span span);

typedef enum {
    VET_ON_DEVICE,
    VET_PINNED,   // host memory that the driver gave out; a copy to or from it is a transfer
    VET_PAGEABLE, // host memory from malloc
} vet_place;

typedef struct {
    const char *name;
    vet_type type;
    vet_shape shape;
    vet_place place;
    vet_fill_fn *fill;      // NULL: it starts poisoned, and the plan writes it before it reads it
    bool output;            // read back and given to the check
    vet_image_format image; // makes it an image, whose `type` is vet_image_element_type
    unsigned tag;           // tells apart the buffers that share a `fill`
} vet_buffer_desc;

// A position in the plan's buffers.
typedef uint8_t vet_buffer;

typedef enum { VET_READ = 1, VET_WRITE = 2, VET_UPDATE = VET_READ | VET_WRITE } vet_access;

typedef struct {
    const char *name; // as the kernel calls it
    vet_buffer buffer;
    vet_access access;
    uint32_t first, count; // a window on a buffer of one dimension; count 0 is the whole buffer
    vet_sampler sampler;   // for an image that is read: NAME_sample takes the place of NAME_at
    bool indirect; // its first three uints are the numbers of workgroups, in place of the region
    bool coherent; // invocations communicate through it, so it is not `restrict`
} vet_binding;

// The last two are only for the arguments of a standalone kernel.
typedef enum {
    VET_SINGLE, // a scalar or a vector
    VET_ARRAY,  // the numbers of an array, a matrix or a long vector, which are converted to its
                // type
    VET_STRUCT, // the bytes of a structure, as they are; its type is VET_UINT8
} vet_value_form;

typedef struct {
    const char *name;
    vet_type type;
    double lanes[4];
    int16_t rests[4]; // of 64-bit integers, as in vet_exact
    vet_value_form form;
    uint32_t count; // of the scalars at `data`, which stand in place of `lanes` in those two forms
    const void *data;
} vet_value;

static inline size_t vet_value_bytes(const vet_value *value) {
    return vet_type_bytes(value->type) * (value->form == VET_SINGLE ? 1 : value->count);
}

static inline vet_exact vet_value_lane(const vet_value *value, size_t lane) {
    return (vet_exact){value->lanes[lane], value->rests[lane]};
}

// Stores it as its type, in vet_value_bytes.
void vet_value_write(const vet_value *value, void *to);

typedef struct {
    const char *name;
    vet_type type;
    uint32_t count;
} vet_shared;

static inline size_t vet_shared_bytes(const vet_shared *shared) {
    return shared->count * vet_type_traits(shared->type)->bytes * vet_type_lanes(shared->type);
}

typedef enum {
    VET_MAP,   // writes its own element of each output, once; runs on every backend
    VET_GROUP, // whole workgroups run, even past the region's end; needs VET_CAN_GROUPS
} vet_kernel_kind;

// Arrays of named things end at the first without a name.
//
// A standalone kernel (see vet_language) is a user's file as it stands, and there:
// - `file` is its path, and `text`, if given, stands for its content, except for SPIR-V.
// - `entry` is the function's name. It may be NULL where the file has one kernel.
// - `kind` becomes VET_GROUP. `group` may be left out if the file states it, and for OpenCL, whose
//   driver then chooses. The dispatch's `region` counts invocations, rounded up to whole
//   workgroups.
// - Each of its arguments takes the dispatch's binding or value of that name. An integer value fits
//   any integer type that holds it, and values that it does not take are ignored.
// - `constants` are macros, or in SPIR-V specialization constants.
// - The dispatch's `origin` is its global offset. Several bindings may be of one written buffer.
// - `shared` arrays are OpenCL's __local arguments, or together CUDA's dynamic shared memory.
typedef struct {
    const char *file;           // under kernels/
    const char *text;           // if not NULL, the kernel itself, and `file` only names it
    const char *preamble;       // optional: directives that go before the prelude
    int gl_version, es_version; // optional: GLSL versions to use, where the usual ones are older
    const char *entry;          // defines ENTRY_<entry>, to choose among the kernels of one file
    vet_language language;
    vet_kernel_kind kind;
    vet_shape group;                        // a map kernel may leave it to the plan
    vet_value constants[VET_MAX_CONSTANTS]; // compiled in, as macros
    vet_shared shared[VET_MAX_SHARED];
    uint32_t
        dynamic_shared_bytes; // for the `extern __shared__` array of a kernel that only CUDA runs
    bool halves;              // it computes with f16vec2; needs VET_CAN_F16
    bool subgroups; // a group kernel that calls subgroup functions; needs VET_CAN_SUBGROUPS

    const char *defines[VET_MAX_DEFINES]; // "NAME" or "NAME=TEXT", as for a compiler's -D
    // Searched for `#include`, after the folder of a standalone file and before kernels/.
    const char *include_folders[VET_MAX_INCLUDE_FOLDERS];
    const char *script; // optional: the file whose line `script_line` declared the pass
    int script_line;

    // Optional: flags for the API's compiler, with spaces between them. docs/standalone.md has
    // what each takes.
    const char *options;
    uint32_t subgroup_size; // optional: a target that cannot promise it skips the kernel
} vet_kernel;

// A standalone kernel is a whole program, compiled as it was written.
static inline bool vet_kernel_is_standalone(const vet_kernel *kernel) {
    return kernel->language != VET_PORTABLE && kernel->language != VET_NATIVE_CPP;
}

// Adds a constant of type int after those that it has.
void vet_kernel_add_int(vet_kernel *kernel, const char *name, size_t value);

// Of all its shared arrays.
size_t vet_kernel_shared_bytes(const vet_kernel *kernel);

// A part of a map kernel's outputs. The rim is the outermost element at each end of each axis, and
// takes a pass for each side.
typedef enum { VET_ALL, VET_INTERIOR, VET_RIM } vet_part;

typedef struct {
    vet_kernel kernel;
    vet_binding buffers[VET_MAX_BINDINGS];
    vet_value values[VET_MAX_VALUES]; // given at run time
    uint32_t origin[3];
    vet_shape region; // by default the shape of the first written buffer
    vet_part part;    // in place of `origin` and `region`
} vet_dispatch;

typedef struct {
    vet_buffer to, from;
    uint32_t to_first, from_first;
    uint32_t count; // elements; 0 is all of `from`
    bool overlaps;  // it may run beside the copy before it. Both must end the plan
} vet_copy;

typedef enum {
    VET_STEP_DISPATCH,
    VET_STEP_COPY,
    VET_STEP_SWAP,
    VET_STEP_REPEAT,
    VET_STEP_END,
} vet_step_kind;

typedef struct {
    vet_step_kind kind;
    union {
        vet_dispatch dispatch;
        vet_copy copy;
        vet_buffer swap[2];
        uint32_t times;
    };
} vet_step;

typedef struct {
    // Set before building.
    vet_caps caps;
    vet_type real;   // what `real` means in the kernels: VET_FLOAT or VET_DOUBLE
    vet_shape group; // axes of the workgroup size that the user chose
    vet_math math;

    // A case may set these.
    vet_shape checked; // what the check ranges over; by default the shape of the first output
    bool host_clock;   // time by the host clock even if the device's timer is sound

    vet_buffer_desc buffers[VET_MAX_BUFFERS];
    size_t buffer_count;
    VET_LIST(vet_step) steps;
    int open_repeats;
    bool failed;
    vet_error error;
} vet_plan;

vet_buffer vet_plan_buffer(vet_plan *plan, vet_buffer_desc desc);

// Another buffer of the same kind and shape, neither filled nor read back, to swap with.
vet_buffer vet_plan_spare(vet_plan *plan, const char *name, vet_buffer like);

void vet_plan_dispatch(vet_plan *plan, const vet_dispatch *dispatch);

// Also uploads and downloads, when one of the buffers is on the host.
void vet_plan_copy(vet_plan *plan, vet_copy copy);

// From here on each of the two stands for what the other held. No data moves.
void vet_plan_swap(vet_plan *plan, vet_buffer a, vet_buffer b);

// Repeats the steps up to the matching vet_plan_end.
void vet_plan_repeat(vet_plan *plan, uint32_t times);
void vet_plan_end(vet_plan *plan);

// The workgroup size to use where a kernel prefers `preferred`: the user's choice where there is
// one, else the preference, shrunk to the target's limits.
vet_shape vet_plan_group(const vet_plan *plan, vet_shape preferred);

// Says that this variant cannot serve these settings or this target, so the next one is tried.
void vet_plan_decline(vet_plan *plan, const char *reason);

bool vet_plan_finish(vet_plan *plan, vet_error *error);
void vet_plan_clear(vet_plan *plan);

// The fill of an input in a plan that only declares a kernel, and whose buffers are never
// allocated.
static inline void vet_fill_never(const vet_settings *settings, vet_span span) {
}

// The type of each number as memory holds it.
static inline vet_type vet_buffer_scalar(const vet_buffer_desc *buffer) {
    return buffer->image == VET_RGBA8 ? VET_UINT8 : vet_type_scalar(buffer->type);
}

static inline size_t vet_buffer_bytes(const vet_buffer_desc *buffer) {
    return vet_shape_count(buffer->shape) * vet_type_bytes(buffer->type);
}

// The shape that the kernel sees.
vet_shape vet_binding_shape(const vet_plan *plan, const vet_binding *binding);

static inline size_t vet_binding_bytes(const vet_plan *plan, const vet_binding *binding) {
    return vet_shape_count(vet_binding_shape(plan, binding)) *
           vet_type_bytes(plan->buffers[binding->buffer].type);
}

static inline vet_image_format vet_binding_image(const vet_plan *plan, const vet_binding *binding) {
    return plan->buffers[binding->buffer].image;
}

// The type of the elements that the kernel is given.
vet_type vet_binding_type(const vet_plan *plan, const vet_binding *binding);

size_t vet_dispatch_binding_count(const vet_dispatch *dispatch);
size_t vet_dispatch_value_count(const vet_dispatch *dispatch);

// Whether any of its buffers, values, constants or shared arrays has a type that `is` accepts.
bool vet_dispatch_has_type(const vet_plan *plan, const vet_dispatch *dispatch,
                           bool (*is)(vet_type));

// Where value `index` lies when each is aligned to its type's size. The count gives the total size.
size_t vet_dispatch_value_offset(const vet_dispatch *dispatch, size_t index);

static inline size_t vet_dispatch_value_bytes(const vet_dispatch *dispatch) {
    return vet_dispatch_value_offset(dispatch, VET_MAX_VALUES);
}

static inline bool vet_dispatch_has_origin(const vet_dispatch *dispatch) {
    return dispatch->origin[0] || dispatch->origin[1] || dispatch->origin[2];
}

// The binding that holds the numbers of workgroups, or NULL.
const vet_binding *vet_dispatch_indirect(const vet_dispatch *dispatch);

// The first binding that is written, whose shape a map kernel's outputs share; or NULL.
const vet_binding *vet_dispatch_output(const vet_dispatch *dispatch);
