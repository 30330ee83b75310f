// Programs and batches, as the messages that page.js takes.
#include "api.h"

#include "area.h"
#include "base/embedded.h"

#include <math.h>

static json_t *describe_bindings(const vet_dispatch *dispatch) {
    json_t *bindings = json_array();
    for (size_t i = 0; i < vet_dispatch_binding_count(dispatch); i++) {
        const vet_binding *binding = &dispatch->buffers[i];
        vet_sampler sampler = binding->sampler;
        vet_scoped char *how =
            vet_format("%s %s", sampler.filter == VET_LINEAR ? "LINEAR" : "NEAREST",
                       sampler.edge == VET_REPEAT ? "REPEAT" : "CLAMP_TO_EDGE");
        json_array_append_new(bindings, json_pack("{s:s, s:b, s:b, s:s*}", "name", binding->name,
                                                  "reads", binding->access & VET_READ, "writes",
                                                  binding->access & VET_WRITE, "sampler",
                                                  sampler.filter ? how : NULL));
    }
    return bindings;
}

static json_t *describe_uniforms(const vet_program_desc *desc) {
    vet_scoped char *no_values = vet_alloc(vet_dispatch_value_bytes(desc->dispatch) + 1, 1);
    vet_argument arguments[VET_MAX_ARGUMENTS];
    size_t count = vet_command_arguments(&(vet_command){.values = no_values}, desc, arguments);
    json_t *uniforms = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(uniforms,
                              json_pack("{s:s, s:s}", "name", arguments[i].name, "kind",
                                        vet_type_name(vet_type_scalar(arguments[i].type))));
    return uniforms;
}

vet_program *vet_webgl_program_create(vet_context *context, const vet_program_desc *desc,
                                      vet_error *error) {
    if (desc->binding_count > vet_dispatch_binding_count(desc->dispatch)) {
        vet_unavailable(error,
                        "`print` needs a storage buffer, which WebGL lacks; leave --debug out");
        return NULL;
    }
    vet_scoped char *vertex =
        vet_format("#version 300 es\n%s", vet_embedded("shaders/triangle.vert"));
    json_t *argument = json_pack(
        "{s:s, s:o, s:o, s:o}", "vertex", vertex, "fragment", vet_json_string(desc->source),
        "bindings", describe_bindings(desc->dispatch), "uniforms", describe_uniforms(desc));
    json_int_t id = vet_webgl_create(context, "createProgram", argument, error);
    if (!id)
        return NULL;
    vet_program *program = vet_alloc(1, sizeof *program);
    *program = (vet_program){id, *desc};
    return program;
}

void vet_webgl_program_destroy(vet_context *context, vet_program *program) {
    if (program)
        vet_webgl_destroy(context, program->id);
    free(program);
}

// Each value goes as its words, since JSON has no infinities and NaNs.
static json_t *describe_values(const vet_command *command) {
    vet_argument arguments[VET_MAX_ARGUMENTS];
    size_t count = vet_command_arguments(command, &command->program->desc, arguments);
    json_t *values = json_array();
    for (size_t i = 0; i < count; i++) {
        json_t *words = json_array();
        for (unsigned lane = 0; lane < vet_type_lanes(arguments[i].type); lane++)
            json_array_append_new(words, json_integer(((const uint32_t *)arguments[i].data)[lane]));
        json_array_append_new(values, words);
    }
    return values;
}

static json_t *describe_draw(const vet_command *command) {
    const vet_dispatch *dispatch = command->program->desc.dispatch;
    json_t *memories = json_array();
    for (size_t i = 0; i < vet_dispatch_binding_count(dispatch); i++)
        json_array_append_new(memories, json_integer(command->ranges[i].memory->id));
    const vet_memory *output =
        command->ranges[vet_dispatch_output(dispatch) - dispatch->buffers].memory;
    vet_area area = vet_tile_area(&command->tile, output->shape, output->fold);
    return json_pack("{s:I, s:o, s:o, s:[i, i, i, i], s:b}", "program", command->program->id,
                     "memories", memories, "values", describe_values(command), "area", area.x,
                     area.y, area.width, area.height, "covers",
                     vet_tile_covers(&command->tile, output->shape));
}

static json_t *describe_copy(const vet_range *to, const vet_range *from) {
    return json_pack("{s:I, s:I, s:I, s:I, s:I}", "to", to->memory->id, "toOffset",
                     (json_int_t)to->offset, "from", from->memory->id, "fromOffset",
                     (json_int_t)from->offset, "bytes", (json_int_t)to->bytes);
}

bool vet_webgl_batch_submit(vet_context *context, const vet_batch *batch, double *device_s,
                            vet_error *error) {
    json_auto_t *commands = json_array();
    for (const vet_command *at = batch->commands; at < batch->commands + batch->count; at++) {
        if (!at->program && !vet_webgl_prepare_copy(context, at, error))
            return false;
        json_array_append_new(commands, at->program
                                            ? describe_draw(at)
                                            : describe_copy(&at->ranges[0], &at->ranges[1]));
    }
    json_t *argument = json_pack("{s:O, s:b}", "commands", commands, "timed", !batch->host_clock);
    json_auto_t *seconds = vet_webgl_call(context, "submit", argument, error);
    *device_s = json_is_number(seconds) ? json_number_value(seconds) : NAN;
    return seconds;
}
