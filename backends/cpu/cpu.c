// The host processor. A kernel is compiled to a loop over a tile, and threads share out the tile.
#include "api.h"

#include "compiler.h"

#include <dlfcn.h>
#include <errno.h>
#include <math.h>
#include <omp.h>
#include <sys/mman.h>

enum { PIECES_A_THREAD = 16, ROW_GRAIN = 64, COPY_GRAIN_BYTES = 1 << 18 };

struct vet_context {
    int threads;
};

struct vet_memory {
    char *data;
    size_t bytes;
};

struct vet_program {
    void *module;
    void (*entry)(const void *const *arguments);
    vet_program_desc desc;
};

void vet_cpu_enumerate(const vet_backend *self, vet_targets *targets, vet_error *why_none) {
    vet_text about = {0};
    if (vet_compiler_describe(&vet_cxx, &about, why_none) && about.data) {
        vet_target target = {
            .driver = "host",
            .api_version = "C++17",
            .integrated = true,
            .compute_units = (unsigned)omp_get_max_threads(),
            .caps = {.can = VET_CAN_STORAGE8 | VET_CAN_STORAGE16 | VET_CAN_F64 | VET_CAN_CPP |
                            VET_CAN_STRICT_MATH | VET_CAN_I64 | VET_CAN_IEEE | VET_CAN_DENORMALS},
        };
        about.data[strcspn(about.data, "\n")] = '\0';
        const char *version = strstr(about.data, "version ");
        version = version ? version + strlen("version") : strrchr(about.data, ' ');
        VET_SET(target.driver_name, "%s", strstr(about.data, "clang") ? "Clang" : "GCC");
        VET_SET(target.driver_version, "%s", version ? version + 1 : about.data);
        VET_APPEND(*targets, target);
    }
    free(about.data);
}

vet_context *vet_cpu_open(const vet_backend *self, const vet_context_desc *desc, vet_error *error) {
    vet_context *context = vet_alloc(1, sizeof *context);
    context->threads = omp_get_max_threads();
    return context;
}

void vet_cpu_close(vet_context *context) {
    free(context);
}

vet_memory *vet_cpu_memory_create(vet_context *context, const vet_memory_desc *desc,
                                  vet_error *error) {
    void *data =
        mmap(NULL, desc->bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (data == MAP_FAILED) {
        vet_fail(error, "mmap of %zu bytes: %s", desc->bytes, strerror(errno));
        return NULL;
    }
    madvise(data, desc->bytes, MADV_HUGEPAGE);
    vet_memory *memory = vet_alloc(1, sizeof *memory);
    *memory = (vet_memory){data, desc->bytes};
    return memory;
}

void *vet_cpu_memory_map(vet_context *context, vet_memory *memory, vet_error *error) {
    return memory->data;
}

void vet_cpu_memory_destroy(vet_context *context, vet_memory *memory) {
    if (memory)
        munmap(memory->data, memory->bytes);
    free(memory);
}

void vet_cpu_program_destroy(vet_context *context, vet_program *program) {
    if (program)
        dlclose(program->module);
    free(program);
}

vet_program *vet_cpu_program_create(vet_context *context, const vet_program_desc *desc,
                                    vet_error *error) {
    vet_scoped vet_names flags = vet_cxx_flags(desc->math);
    void *module = vet_module_load(&vet_cxx, desc->source, &flags, NULL, error);
    if (!module)
        return NULL;
    vet_program *program = vet_alloc(1, sizeof *program);
    *program = (vet_program){module, dlsym(module, "vet_main"), *desc};
    if (program->entry)
        return program;
    vet_fail(error, "the compiled kernel has no entry point");
    vet_cpu_program_destroy(context, program);
    return NULL;
}

static void copy(const vet_command *command) {
    const vet_range *to = &command->ranges[0];
    const vet_range *from = &command->ranges[1];
#pragma omp parallel for if (to->bytes > COPY_GRAIN_BYTES)
    for (size_t done = 0; done < to->bytes; done += COPY_GRAIN_BYTES)
        memcpy(to->memory->data + to->offset + done, from->memory->data + from->offset + done,
               VET_MIN(to->bytes - done, (size_t)COPY_GRAIN_BYTES));
}

static void run_tile(const vet_command *command, const vet_tile *tile) {
    const vet_program *program = command->program;
    const void *addresses[VET_MAX_ARGUMENTS];
    char *buffers[VET_MAX_BINDINGS + 1];
    for (size_t i = 0; i < program->desc.binding_count; i++)
        buffers[i] = command->ranges[i].memory->data + command->ranges[i].offset;
    vet_command piece = {.tile = *tile, .values = command->values};
    vet_command_addresses(&piece, &program->desc, buffers, sizeof *buffers, addresses);
    program->entry(addresses);
}

// Threads take thin slabs in turn. That evens out uneven work, and a thread meets the same memory
// in every dispatch.
static void dispatch(const vet_context *context, const vet_command *command) {
    const vet_tile *tile = &command->tile;
    int axis = 2;
    while (axis > 0 && tile->end[axis] - tile->origin[axis] < context->threads)
        axis--;
    size_t length = (size_t)(tile->end[axis] - tile->origin[axis]);
    size_t slab = vet_round_up(vet_divide_up(length, (size_t)context->threads * PIECES_A_THREAD),
                               axis == 0 ? ROW_GRAIN : 1);
#pragma omp parallel for schedule(static, 1) if (length > slab)
    for (size_t first = 0; first < length; first += slab) {
        vet_tile piece = *tile;
        piece.origin[axis] += (int32_t)first;
        piece.end[axis] = tile->origin[axis] + (int32_t)VET_MIN(first + slab, length);
        run_tile(command, &piece);
    }
}

bool vet_cpu_batch_submit(vet_context *context, const vet_batch *batch, double *device_s,
                          vet_error *error) {
    for (size_t i = 0; i < batch->count; i++) {
        if (batch->commands[i].program)
            dispatch(context, &batch->commands[i]);
        else
            copy(&batch->commands[i]);
    }
    *device_s = NAN;
    return true;
}
