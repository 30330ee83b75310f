// What the files of the four OpenGL backends share. They use EGL devices, which need no display.
#pragma once

#include "area.h"
#include "backend.h"
#include "blocks.h"

#define EGL_NO_X11
#include <epoxy/egl.h>
#include <epoxy/gl.h>

struct vet_context {
    bool es, fragment;
    EGLDisplay display;
    EGLContext handle;
    bool has_buffer_storage;
    GLuint timer; // 0 if there is none
    GLuint vertex_array, read_framebuffer, draw_framebuffer;
    GLint texture_size;
    bool renders_floats; // textures are read back through a framebuffer
    GLuint samplers[VET_SAMPLERS];
    size_t image_count;
    GLbitfield barriers;           // that the programs so far need besides the usual ones
    VET_LIST(vet_memory *) mapped; // until the next submission
};

// An image is a texture, and so is a buffer on a fragment backend's device. Pageable memory is the
// host's own, and all else is a buffer object.
struct vet_memory {
    vet_place place;
    size_t bytes;
    GLuint buffer;
    char *host;

    GLuint texture;
    GLuint shadow; // made when a dispatch first reads and writes the texture
    vet_image_format image;
    vet_type type;
    vet_shape shape;
    vet_fold fold;
};

struct vet_program {
    GLuint handle;
    GLint locations[VET_MAX_ARGUMENTS];
    vet_program_desc desc;

    // Of a standalone kernel. A place is a binding point, an offset in a block, or else a location.
    vet_signature signature;
    VET_LIST(size_t) block_bytes; // 0 for a uniform block that is given a buffer
    vet_filled_blocks filled;
    GLuint texel_views[VET_MAX_BINDINGS]; // textures, for the bindings that are texel buffers
};

enum { GL_IN_NO_BLOCK = -1 };

// context.c
enum { GL_MAX_DEVICES = 64 };
// Returns their number; if that is 0, `error` says why. A driver that lists no devices, as those of
// embedded GPUs may not, has the one device EGL_NO_DEVICE_EXT.
unsigned vet_gl_list_devices(EGLDeviceEXT devices[GL_MAX_DEVICES], vet_error *error);
vet_context *vet_gl_open(const vet_backend *self, const vet_context_desc *desc, vet_error *error);
void vet_gl_close(vet_context *context);
// Fails if any call since the last one of these has.
bool vet_gl_ok(const char *doing, vet_error *error);
GLint vet_gl_integer(GLenum what);

// enumerate.c
void vet_gl_enumerate(const vet_backend *self, vet_targets *targets, vet_error *why_none);

// memory.c
vet_memory *vet_gl_memory_create(vet_context *context, const vet_memory_desc *desc,
                                 vet_error *error);
void *vet_gl_memory_map(vet_context *context, vet_memory *memory, vet_error *error);
void vet_gl_memory_destroy(vet_context *context, vet_memory *memory);
void vet_gl_unmap_all(vet_context *context);
bool vet_gl_copy(vet_context *context, const vet_range *to, const vet_range *from,
                 vet_error *error);

// texture.c
GLuint vet_gl_texture_create(const vet_context *context, const vet_memory *memory);
void vet_gl_samplers_create(vet_context *context);
// Binds a texture, or none, for a shader to fetch from or to sample.
void vet_gl_texture_bind(const vet_context *context, GLuint unit, GLuint texture,
                         vet_sampler sampler);
void vet_gl_image_bind(GLuint unit, const vet_memory *memory, vet_access access);
void vet_gl_texture_clear(const vet_memory *memory);
void vet_gl_texture_blit(GLuint to, GLuint from, vet_area area);
void vet_gl_texture_write(const vet_range *to, const vet_range *from);
bool vet_gl_texture_read(vet_context *context, const vet_range *to, const vet_range *from,
                         vet_error *error);

// program.c
vet_program *vet_gl_program_create(vet_context *context, const vet_program_desc *desc,
                                   vet_error *error);
void vet_gl_program_destroy(vet_context *context, vet_program *program);
// Makes the command's program current, with its region and values.
void vet_gl_program_use(const vet_command *command);
// `count` of them, without gaps. False for a type that no call can set.
bool vet_gl_set_uniform(GLint location, vet_type type, GLsizei count, const void *data);

// reflect.c: binds the signature of a standalone program that has been linked.
bool vet_gl_reflect(const vet_context *context, vet_program *program, vet_error *error);

// standalone.c
// Turns the compiler's refusal into a skip if the shader is meant for another API or driver.
void vet_gl_explain_refusal(const vet_context *context, const char *source, vet_error *error);
// Fails as unavailable if a bound signature is past the driver's limits.
bool vet_gl_standalone_fits(const vet_program *program, vet_error *error);
// Makes the command's program current, with all its arguments.
bool vet_gl_standalone_use(const vet_context *context, const vet_command *command,
                           vet_error *error);

// draw.c
bool vet_gl_draw(const vet_context *context, const vet_command *command, vet_error *error);

// gl.c
bool vet_gl_batch_submit(vet_context *context, const vet_batch *batch, double *device_s,
                         vet_error *error);

// reproduce.c
extern const vet_reproducer_traits vet_gl_reproducer, vet_gles_reproducer;

// piglit.c
char *vet_gl_write_piglit(const vet_reproducer *reproducer, vet_error *why_not);
