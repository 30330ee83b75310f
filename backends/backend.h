// The one interface to every API. A backend knows memory, programs and commands, and no case.
//
// The harness has validated everything that it passes, and calls from one thread. A failure names
// the call and the API's error. Destructors accept NULL.
#pragma once

#include "base/text.h"
#include "model/plan/plan.h"
#include "model/reproducer.h"
#include "model/target.h"

#include <sys/types.h>

// The language that the harness writes a kernel in: GLSL, or else one of the C family.
typedef struct {
    const char *extension;   // of a source file, without the dot
    const char *macro;       // defined as 1, for preludes and kernels to test
    const char *prelude;     // the embedded file that makes the kernel subset legal
    const char *strict_math; // optional: the line that a source needs for strict math
    bool glsl;

    // Of the C family.
    const char *epilogue;   // optional: a line that follows the entry
    bool loops_over_tile;   // the entry takes its arguments' addresses, and runs a whole tile
    bool in_namespace;      // the prelude opens a namespace, which the source closes
    bool needs_typedefs;    // a struct's name is not a type until a typedef makes it one
    bool restrict_on_entry; // only the entry's pointers are `restrict`
    bool has_image2d;       // an image is an image2d_t, and not one of the prelude's types

    // Of GLSL.
    const char *version;    // optional: the opening lines, in place of an OpenGL `#version`
    bool es;                // GLSL ES
    bool fragment;          // fragment shaders, and not compute shaders
    bool push_constants;    // they hold the kernel's arguments, in place of uniforms
    bool has_image_units;   // storage images are numbered apart from the other bindings
    bool plain_buffers;     // every buffer is declared as one that is read and written
    bool separate_samplers; // an image's sampler has a binding of its own
} vet_dialect;

// With separate samplers, that of binding N has this number plus N.
enum { VET_FIRST_SAMPLER_BINDING = VET_MAX_BINDINGS + 1 };

// An environment variable that a worker is started with.
typedef struct {
    const char *name;
    const char *value; // NULL for the path of the worker's own temporary folder
} vet_variable;

// The files by which an API's loader finds its drivers.
typedef struct {
    const char *suffix;            // NULL if the API has no loader
    const char *usual_folders;     // with colons between them
    const char *file_variables[3]; // each names files in place of those; the last is NULL
    const char *folder_variable;   // optional: names other folders, if none of those is set
    bool is_library_name;          // a manifest is one line, which names the driver's library
} vet_manifests;

// A driver that may be installed and still give no target.
typedef struct {
    const char *name; // as in its targets' ids
    const char *library;
    const char *registration;     // optional: how to give it a manifest when it has none
    const char *gallium_variable; // optional: it has no device until this names a Gallium driver
} vet_known_driver;

// What to do when the reason for having no target contains `words`. Any reason contains "".
typedef struct {
    const char *words, *remedy;
} vet_remedy;

// What to install for the GPUs of a PCI vendor.
typedef struct {
    unsigned vendor;
    const char *packages;
} vet_vendor_packages;

enum { VET_PCI_AMD = 0x1002, VET_PCI_INTEL = 0x8086, VET_PCI_NVIDIA = 0x10de };
#define VET_NVIDIA_PACKAGES                                                                        \
    { VET_PCI_NVIDIA, "NVIDIA's driver with its compute and graphics libraries" }

// Mesa's drivers read these, whatever the API. Password managers also use the prefix LP_.
#define VET_MESA_VARIABLES                                                                         \
    "MESA_* GALLIUM_* GALLIVM_* LP_NUM_THREADS LP_NATIVE_VECTOR_WIDTH LP_PERF LP_DEBUG "           \
    "LP_NO_RAST LP_CL NIR_DEBUG DRI_PRIME AMD_DEBUG ACO_DEBUG INTEL_DEBUG "                        \
    "INTEL_SIMD_DEBUG NOUVEAU_* ZINK_* PAN_MESA_DEBUG FD_MESA_DEBUG IR3_SHADER_DEBUG V3D_DEBUG "

// How an API's drivers are found and installed, for discovery and `doctor`. Backends of one API
// share it. Each list is optional, and ends with an entry of zeros.
typedef struct {
    vet_manifests manifests;
    const vet_known_driver *known;
    const vet_remedy *remedies; // the first that matches is given
    const vet_vendor_packages *vendor_packages;
    const char *packages; // for any other vendor; NULL if the API serves no other
    bool install_first;   // its packages are the advice for a GPU that no API sees
} vet_drivers;

// What a backend's compiler makes of a source, which `emit --format` offers.
typedef struct {
    const char *name; // NULL for none
    const char *extension;
    bool binary;
} vet_intermediate;

// Each backend defines these for itself.
typedef struct vet_context vet_context;
typedef struct vet_memory vet_memory;
typedef struct vet_program vet_program;
typedef struct vet_recording vet_recording;

typedef struct {
    unsigned index;    // the target's `index`
    bool debug;        // turn on the API's own checks, and pass what they say to vet_debug_report
    const char *model; // the target's, for an API that may put another device in its place
} vet_context_desc;

typedef struct {
    vet_place place;
    size_t bytes;
    vet_type type; // these two are set for a plan's buffers, which may be kept in textures
    vet_shape shape;
    bool meets_pageable;    // it may be copied to or from pageable memory
    vet_image_format image; // if set, an image of this shape on the device
    bool any_use; // it may also hold a uniform block, texels, or the counts of an indirect dispatch
} vet_memory_desc;

// A kernel's arguments are its bindings, then `vet_origin` and `vet_end` (both ivec4), then its
// values. Its entry point is `vet_main`, or `main` in GLSL. A standalone kernel has its own of
// both, for which there is signature.h, and each of its commands covers its whole region.
typedef struct {
    const char *source; // or a SPIR-V module
    size_t source_bytes;
    vet_math math;
    const vet_dispatch *dispatch; // any one that the source was written for; outlives the program
    size_t binding_count;
    vet_image_format images[VET_MAX_BINDINGS + 1]; // of each binding
    vet_type types[VET_MAX_BINDINGS];
    const vet_limits *limits; // only while it is created
    vet_shape *group;         // starts as the dispatch's, and gets what a standalone kernel states
    uint64_t *group_limit; // optional: gets the kernel's own limit, if its workgroup is past that
    bool *mismatched; // optional: set if a standalone kernel compiles, and the dispatch does not
                      // suit it
    unsigned can;     // the target's vet_capability bits
    size_t bytes[VET_MAX_BINDINGS]; // of each binding, for a standalone kernel
    // Optional: gets a line, after "\n", on each thing that is allowed and may explain a wrong
    // answer.
    vet_text *notes;
    // Optional: set for each binding whose elements the kernel declares as padded vectors of three.
    bool *padded;
} vet_program_desc;

// In an image, bytes count through its rows, which have no gaps. A kernel is given all of an image.
typedef struct {
    vet_memory *memory;
    size_t offset, bytes;
} vet_range;

// The invocations from `origin` up to but without `end`, laid out as kernels receive it.
typedef struct {
    _Alignas(16) int32_t origin[4];
    int32_t end[4];
} vet_tile;

typedef struct {
    vet_program *program; // NULL for a copy, which goes to ranges[0] from ranges[1]
    vet_range ranges[VET_MAX_BINDINGS + 1];
    vet_tile tile;
    uint32_t groups[3]; // that cover the tile
    uint32_t rank;      // the number of axes that the dispatch's region has
    const void *values; // laid out by vet_dispatch_value_offset
    bool overlaps;      // a copy that may run beside the one before it, at the end of a batch
} vet_command;

// Commands that are submitted together. Each sees all that those before it wrote.
typedef struct {
    const vet_command *commands;
    size_t count;
    vet_recording *recording;
    bool host_clock; // nobody needs the device timer's reading
} vet_batch;

// A file of a reproducer, made from an embedded template. docs/extending.md has its values.
typedef struct {
    const char *name, *path;
    const char *only_if; // optional: a flag among those values
} vet_template_file;

// The same test in the form of a suite that the API's driver makers run.
typedef struct {
    const char *suite, *file, *runner;
    // Returns its text, which the caller frees; or NULL, with why the suite cannot express it.
    char *(*write)(const vet_reproducer *reproducer, vet_error *why_not);
} vet_native_test;

// What `reproduce` needs to write a program for a backend's API.
typedef struct {
    const char *api;            // as its makers call it
    vet_template_file files[4]; // the first is the program, and the last has no name
    const char *build;          // the shell command that makes `reproducer` of it
    const char *packages;       // Debian's, which that needs
    bool copies_images; // its program has a `copy_row`; otherwise images go by way of the host
    vet_native_test native_test; // optional

    // Optional: sets the facts about a program that the templates use, and any module. It must not
    // call the driver's compiler, which may be what crashes.
    bool (*describe_program)(vet_context *context, const vet_program_desc *desc,
                             vet_reproduced_program *program, vet_error *error);

    // Optional: the same for a launch, and completes its arguments. Those of a portable kernel are
    // there, each binding with its position as its place. A standalone kernel has none yet.
    bool (*describe_launch)(vet_context *context, const vet_plan *plan, const vet_command *command,
                            vet_launch *launch, vet_error *error);
} vet_reproducer_traits;

typedef struct vet_backend vet_backend;
struct vet_backend {
    // The description, which a backend that is left out of the build has too.
    const char *name;
    const vet_dialect *dialect;
    vet_spec spec;   // what `conform` checks it against
    bool es;         // that specification's embedded edition
    bool is_host;    // it runs kernels in the worker's own threads, with no driver
    bool on_request; // it runs only when it is asked for
    // In charts and reports, as 0xRRGGBB. The built-in backends have Okabe and Ito's colours, with
    // a dark wine for their yellow, which is faint on white.
    unsigned colour;
    // Optional: these keep its drivers from reusing compiled programs. The last has no name.
    const vet_variable *cache_variables;
    // Optional: globs, with spaces between them, for the variables that steer its drivers. Result
    // files record them, so none may match a name that could hold a secret.
    const char *steering_variables;
    const vet_drivers *drivers; // optional
    vet_intermediate intermediate;
    const vet_reproducer_traits *reproducer; // optional

    // Adds every usable target. If it adds none, `why_none` says why.
    void (*enumerate)(const vet_backend *self, vet_targets *targets, vet_error *why_none);

    // Optional, where `enumerate` is slow and so is called only if the backend is named: says what
    // there is to know without it. It loads no driver.
    void (*explain_unlisted)(vet_error *why_none);

    vet_context *(*open)(const vet_backend *self, const vet_context_desc *desc, vet_error *error);
    void (*close)(vet_context *context);
    // Optional, where even a failure to compile can leave the context unusable.
    bool (*is_lost)(const vet_context *context);

    vet_memory *(*memory_create)(vet_context *context, const vet_memory_desc *desc,
                                 vet_error *error);
    // The address of host-side memory, valid until the next submission.
    void *(*memory_map)(vet_context *context, vet_memory *memory, vet_error *error);
    void (*memory_destroy)(vet_context *context, vet_memory *memory);

    vet_program *(*program_create)(vet_context *context, const vet_program_desc *desc,
                                   vet_error *error);
    void (*program_destroy)(vet_context *context, vet_program *program);

    // Optional: what the API's compiler makes of a source for a target's `architecture`, in the
    // form that `intermediate` names. It needs no context. The caller frees it.
    char *(*program_translate)(const vet_program_desc *desc, unsigned architecture, size_t *bytes,
                               vet_error *error);

    // Optional: does the work that can be done once for a batch that is submitted many times.
    // Whether or not it fails, `batch_forget` releases what it made.
    bool (*batch_record)(vet_context *context, vet_batch *batch, vet_error *error);
    void (*batch_forget)(vet_context *context, vet_batch *batch);

    // Optional, where a command buffer serves only once: encodes a batch for its next submission.
    // The host's clock starts after it. `batch_submit` must also work without it.
    bool (*batch_prepare)(vet_context *context, const vet_batch *batch, vet_error *error);

    // Runs a batch to its end. `device_s` gets the device timer's reading, or NAN for none.
    bool (*batch_submit)(vet_context *context, const vet_batch *batch, double *device_s,
                         vet_error *error);
};

// In the order of backends/meson.build, ending in NULL.
extern const vet_backend *const vet_backends[];

const vet_backend *vet_backend_find(const char *name, vet_error *error);

static inline bool vet_backend_takes_glsl(const vet_backend *backend) {
    return backend->dialect->glsl;
}

// The values of `emit --format`, as "source|spirv|ptx", and its line of help.
extern char vet_source_formats[], vet_source_formats_help[];

// Whether it is of a kind that a suite may name: `compute` for all that do not draw fragments, and
// `workgroups` for those of them that are not the host.
bool vet_backend_is_kind(const vet_backend *backend, const char *kind);

// False if no backend has this name.
bool vet_backend_find_colour(const char *name, unsigned *colour);

// Whether it describes its API's drivers, and no earlier backend shares them.
bool vet_backend_leads_api(const vet_backend *backend);

// The manifests that its loader would read now. The caller frees each path, and the list.
typedef VET_LIST(char *) vet_manifest_paths;
vet_manifest_paths vet_backend_manifests(const vet_backend *backend);

// Whether one of those names this library, of whichever version.
bool vet_backend_registers(const vet_backend *backend, const char *library);

// What to install to reach a GPU of this PCI vendor, or NULL if the backend serves none of them.
const char *vet_backend_packages(const vet_backend *backend, unsigned vendor);

// What to install for a GPU that no backend sees.
const char *vet_first_packages(unsigned vendor);

// What to do about a backend that has no target for this reason. The caller frees it.
char *vet_backend_remedy(const char *name, const char *reason);

// The only function of a backend that is left out of the build. It finds no target.
void vet_enumerate_left_out(const vet_backend *self, vet_targets *targets, vet_error *why_none);

enum { VET_MAX_ARGUMENTS = VET_MAX_BINDINGS + 1 + 2 + VET_MAX_VALUES };

// An argument that is no binding.
typedef struct {
    const char *name;
    vet_type type;
    const void *data;
} vet_argument;

// Lists the region and the values of a command, and returns their number.
size_t vet_command_arguments(const vet_command *command, const vet_program_desc *program,
                             vet_argument *arguments);

// The addresses of all of a portable kernel's arguments. `handles` has what it gets for each
// binding, each of `handle_bytes`.
void vet_command_addresses(const vet_command *command, const vet_program_desc *program,
                           const void *handles, size_t handle_bytes, const void **addresses);

// Fails as unavailable, for a kernel that allows only `most` invocations in a workgroup. `query` is
// the API's name for that limit.
bool vet_program_refuse_group(const vet_program_desc *program, size_t wanted, size_t most,
                              const char *query, vet_error *error);

// A shader may reach a buffer's last bytes through the word that holds them.
static inline size_t vet_whole_words(size_t bytes) {
    return vet_round_up(bytes, sizeof(uint32_t));
}

// Fails as unavailable if a dispatch is indirect or has an offset, and the API has no such thing.
bool vet_launch_fits(const vet_dispatch *dispatch, bool indirect, bool offset, vet_error *error);

// Fails as unavailable if a kernel requires a subgroup size outside this range. A target that
// promises none has 0 to 0.
bool vet_subgroup_size_fits(const vet_kernel *kernel, unsigned least, unsigned most,
                            vet_error *error);

// Memory for VET_PAGEABLE, which is released with free.
void *vet_pageable_create(size_t bytes, vet_error *error);

// The same, but in huge pages where the system allows, and touched. A driver pins such memory ten
// times as fast as its own. `bytes` is rounded up to whole huge pages.
void *vet_huge_create(size_t *bytes, vet_error *error);
enum { VET_HUGE_PAGE_BYTES = 2 << 20 };

// Sets `driver` from the first word of a name.
void vet_target_set_driver(vet_target *target, const char *name);

// The software renderer that a GL_RENDERER names, or NULL for a GPU.
const char *vet_software_renderer(const char *renderer);

void vet_target_set_pci(vet_target *target, unsigned domain, unsigned bus, unsigned device,
                        unsigned function);
void vet_target_set_uuid(vet_target *target, const unsigned char uuid[16]);

// Sets `pci` or `platform` from the device number of a node in /dev/dri.
void vet_target_set_drm_node(vet_target *target, dev_t node);
