// What a reproducer for OpenGL needs to be told: binding points, and the names of uniforms and
// blocks, whose numbers another driver would choose differently.
#include "api.h"

static void complete_portable(const vet_context *context, const vet_plan *plan,
                              const vet_program *program, vet_launch *launch) {
    size_t image_units = 0, values = 0;
    VET_EACH (given, launch->arguments) {
        const vet_binding *binding = &launch->step->dispatch.buffers[given->binding];
        if (given->kind == VET_GIVEN_VALUE)
            given->unused = program->locations[values++] < 0;
        else if (context->fragment)
            VET_SET(given->name, "vet_buffer_%s", binding->name);
        else if (vet_binding_image(plan, binding) && !given->sampled)
            given->place = image_units++;
    }
}

static void describe_area(const vet_context *context, const vet_plan *plan,
                          const vet_command *command, vet_launch *launch) {
    vet_shape shape = vet_binding_shape(plan, vet_dispatch_output(&launch->step->dispatch));
    vet_fold fold = vet_shape_fold(shape, (uint64_t)context->texture_size);
    vet_area area = vet_tile_area(&command->tile, shape, fold);
    json_object_set_new(launch->facts, "area",
                        json_sprintf("%d, %d, %d, %d", area.x, area.y, area.width, area.height));
}

static void name_resource(const vet_program *program, GLenum interface, GLuint index,
                          vet_given *given) {
    glGetProgramResourceName(program->handle, interface, index, sizeof given->name, NULL,
                             given->name);
}

static void name_uniform(const vet_program *program, GLint wanted, vet_given *given) {
    GLint count = 0;
    glGetProgramInterfaceiv(program->handle, GL_UNIFORM, GL_ACTIVE_RESOURCES, &count);
    for (GLuint i = 0; i < (GLuint)count; i++) {
        GLint location = -1;
        glGetProgramResourceiv(program->handle, GL_UNIFORM, i, 1, &(GLenum){GL_LOCATION}, 1, NULL,
                               &location);
        if (location == wanted)
            name_resource(program, GL_UNIFORM, i, given);
    }
}

// A binding has a name if the host is to choose its point, which reflect.c explains.
static void name_parameter(const vet_context *context, const vet_program *program,
                           const vet_parameter *parameter, vet_given *given) {
    *given->name = '\0';
    if (parameter->takes == VET_TAKES_VALUE)
        name_uniform(program, (GLint)parameter->place, given);
    else if (given->uniform)
        name_resource(program, GL_UNIFORM_BLOCK, (GLuint)parameter->place, given);
    else if (parameter->takes == VET_TAKES_BUFFER && !context->es)
        name_resource(program, GL_SHADER_STORAGE_BLOCK, (GLuint)parameter->block, given);
    else if (parameter->takes == VET_TAKES_IMAGE && (!context->es || parameter->sampled))
        name_uniform(program, parameter->block, given);
}

static bool add_standalone_arguments(const vet_context *context, const vet_command *command,
                                     vet_launch *launch, vet_error *error) {
    const vet_program *program = command->program;
    VET_EACH (parameter, program->signature) {
        if (parameter->takes == VET_TAKES_VALUE && parameter->block != GL_IN_NO_BLOCK)
            continue;
        if (!vet_parameter_reproduce(parameter, &program->desc, command->values, launch, error))
            return false;
        name_parameter(context, program, parameter,
                       &launch->arguments.items[launch->arguments.count - 1]);
    }
    for (GLuint i = 0; i < program->block_bytes.count; i++) {
        vet_given block = {VET_GIVEN_BLOCK, .place = i, .type = VET_UINT,
                           .bytes = program->block_bytes.items[i]};
        if (block.bytes == 0)
            continue;
        name_resource(program, GL_UNIFORM_BLOCK, i, &block);
        if (!vet_signature_write_block(&program->signature, (int)i, &program->desc, command->values,
                                       vet_launch_add_data(launch, block), error))
            return false;
    }
    return true;
}

static bool describe_launch(vet_context *context, const vet_plan *plan, const vet_command *command,
                            vet_launch *launch, vet_error *error) {
    if (vet_kernel_is_standalone(&launch->step->dispatch.kernel))
        return add_standalone_arguments(context, command, launch, error);
    complete_portable(context, plan, command->program, launch);
    if (context->fragment)
        describe_area(context, plan, command, launch);
    return true;
}

#define OPENGL(runner)                                                                             \
    .files = {{"main.c", "backends/gl/reproducer.c.in"},                                           \
              {"triangle.vert", "shaders/triangle.vert", "fragment"}},                             \
    .build = "${CC:-cc} -g $CFLAGS main.c -o reproducer $LDFLAGS -lepoxy -lm",                     \
    .packages = "gcc and libepoxy-dev",                                                            \
    .native_test = {"piglit", "reproducer.shader_test", runner, vet_gl_write_piglit},              \
    .describe_launch = describe_launch

const vet_reproducer_traits vet_gl_reproducer = {.api = "OpenGL", OPENGL("shader_runner")};
const vet_reproducer_traits vet_gles_reproducer = {.api = "OpenGL ES",
                                                   OPENGL("shader_runner_gles3")};
