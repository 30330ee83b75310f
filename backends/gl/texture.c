// Images, and buffers that are kept in textures, with one element in each texel. This file binds
// them and moves their elements.
#include "api.h"

#include <string.h>

typedef struct {
    GLenum internal, format, type;
    GLenum full_format; // with four channels, which OpenGL ES can always read
} texel_format;

// The formats of one kind of channel. The arrays go by the number of channels, less one.
typedef struct {
    GLenum type;
    GLenum internal[4];
    const GLenum *formats;
} channel_kind;

static const GLenum real[] = {GL_RED, GL_RG, GL_NONE, GL_RGBA};
static const GLenum whole[] = {GL_RED_INTEGER, GL_RG_INTEGER, GL_NONE, GL_RGBA_INTEGER};
static const channel_kind floats = {GL_FLOAT, {GL_R32F, GL_RG32F, GL_NONE, GL_RGBA32F}, real};
static const channel_kind ints = {GL_INT, {GL_R32I, GL_RG32I, GL_NONE, GL_RGBA32I}, whole};
static const channel_kind uints = {
    GL_UNSIGNED_INT, {GL_R32UI, GL_RG32UI, GL_NONE, GL_RGBA32UI}, whole};

static const channel_kind *channels_of(vet_type type) {
    switch (vet_type_scalar(type)) {
    case VET_FLOAT: return &floats;
    case VET_INT: return &ints;
    default: return &uints; // a double takes two
    }
}

static texel_format format_of(const vet_memory *memory) {
    if (memory->image == VET_RGBA8)
        return (texel_format){GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, GL_RGBA};
    const channel_kind *kind = channels_of(memory->type);
    size_t last = vet_type_bytes(memory->type) / sizeof(uint32_t) - 1;
    return (texel_format){kind->internal[last], kind->formats[last], kind->type, kind->formats[3]};
}

GLuint vet_gl_texture_create(const vet_context *context, const vet_memory *memory) {
    texel_format texel = format_of(memory);
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    GLsizei width = (GLsizei)memory->fold.width;
    GLsizei height = (GLsizei)memory->fold.height;
    // The image units of OpenGL ES take only immutable storage, which OpenGL 3.3 lacks.
    if (context->fragment)
        glTexImage2D(GL_TEXTURE_2D, 0, (GLint)texel.internal, width, height, 0, texel.format,
                     texel.type, NULL);
    else
        glTexStorage2D(GL_TEXTURE_2D, 1, texel.internal, width, height);
    return texture;
}

void vet_gl_samplers_create(vet_context *context) {
    glGenSamplers(VET_SAMPLERS, context->samplers);
    for (unsigned i = 0; i < VET_SAMPLERS; i++) {
        GLint filter = vet_sampler_of(i).filter == VET_LINEAR ? GL_LINEAR : GL_NEAREST;
        GLint edge = vet_sampler_of(i).edge == VET_REPEAT ? GL_REPEAT : GL_CLAMP_TO_EDGE;
        glSamplerParameteri(context->samplers[i], GL_TEXTURE_MIN_FILTER, filter);
        glSamplerParameteri(context->samplers[i], GL_TEXTURE_MAG_FILTER, filter);
        glSamplerParameteri(context->samplers[i], GL_TEXTURE_WRAP_S, edge);
        glSamplerParameteri(context->samplers[i], GL_TEXTURE_WRAP_T, edge);
    }
}

void vet_gl_texture_bind(const vet_context *context, GLuint unit, GLuint texture,
                         vet_sampler sampler) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, texture);
    glBindSampler(unit, sampler.filter ? context->samplers[vet_sampler_number(sampler)] : 0);
}

void vet_gl_image_bind(GLuint unit, const vet_memory *memory, vet_access access) {
    glBindImageTexture(unit, memory->texture, 0, GL_FALSE, 0,
                       access == VET_READ ? GL_READ_ONLY : GL_WRITE_ONLY,
                       format_of(memory).internal);
}

static void attach(GLenum framebuffer, GLuint texture) {
    glFramebufferTexture2D(framebuffer, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
}

void vet_gl_texture_clear(const vet_memory *memory) {
    static const GLuint zeros[4] = {0};
    GLenum type = format_of(memory).type;
    attach(GL_DRAW_FRAMEBUFFER, memory->texture);
    glDrawBuffers(1, &(GLenum){GL_COLOR_ATTACHMENT0});
    glScissor(0, 0, (GLsizei)memory->fold.width, (GLsizei)memory->fold.height);
    if (type == GL_UNSIGNED_INT)
        glClearBufferuiv(GL_COLOR, 0, zeros);
    else if (type == GL_INT)
        glClearBufferiv(GL_COLOR, 0, (const GLint[4]){0});
    else
        glClearBufferfv(GL_COLOR, 0, (const GLfloat[4]){0});
    attach(GL_DRAW_FRAMEBUFFER, 0);
}

void vet_gl_texture_blit(GLuint to, GLuint from, vet_area area) {
    attach(GL_READ_FRAMEBUFFER, from);
    attach(GL_DRAW_FRAMEBUFFER, to);
    glDrawBuffers(1, &(GLenum){GL_COLOR_ATTACHMENT0});
    glScissor(area.x, area.y, area.width, area.height);
    GLint right = area.x + area.width;
    GLint top = area.y + area.height;
    glBlitFramebuffer(area.x, area.y, right, top, area.x, area.y, right, top, GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
    attach(GL_READ_FRAMEBUFFER, 0);
    attach(GL_DRAW_FRAMEBUFFER, 0);
}

// The next rectangle of a range, of which `done` bytes are behind: part of a row, or whole rows.
static vet_area next_rectangle(const vet_range *range, size_t done) {
    size_t texel_bytes = vet_type_bytes(range->memory->type);
    size_t width = range->memory->fold.width;
    size_t first = (range->offset + done) / texel_bytes;
    size_t left = (range->bytes - done) / texel_bytes;
    size_t x = first % width;
    return (vet_area){(GLint)x, (GLint)(first / width), (GLint)VET_MIN(left, width - x),
                      x == 0 && left >= width ? (GLint)(left / width) : 1};
}

static size_t bytes_of(vet_area area, const vet_memory *texture) {
    return (size_t)area.width * (size_t)area.height * vet_type_bytes(texture->type);
}

// What the pixel calls take: an offset into the bound buffer, or an address if there is none.
static void *pixel_address(const vet_range *range, size_t done) {
    uintptr_t base = range->memory->buffer ? 0 : (uintptr_t)range->memory->host;
    return (void *)(base + range->offset + done); // NOLINT(performance-no-int-to-ptr)
}

void vet_gl_texture_write(const vet_range *to, const vet_range *from) {
    texel_format texel = format_of(to->memory);
    glBindTexture(GL_TEXTURE_2D, to->memory->texture);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, from->memory->buffer);
    for (size_t done = 0; done < to->bytes;) {
        vet_area area = next_rectangle(to, done);
        glTexSubImage2D(GL_TEXTURE_2D, 0, area.x, area.y, area.width, area.height, texel.format,
                        texel.type, pixel_address(from, done));
        done += bytes_of(area, to->memory);
    }
}

// Reads all four channels, a row at a time, and keeps those that the texture has.
static void read_widened(const vet_memory *texture, vet_area area, char *to) {
    texel_format texel = format_of(texture);
    size_t texel_bytes = vet_type_bytes(texture->type);
    uint32_t(*row)[4] = vet_alloc((size_t)area.width, sizeof *row);
    for (GLint y = area.y; y < area.y + area.height; y++) {
        glReadPixels(area.x, y, area.width, 1, texel.full_format, texel.type, row);
        for (GLint x = 0; x < area.width; x++, to += texel_bytes)
            memcpy(to, row[x], texel_bytes);
    }
    free(row);
}

bool vet_gl_texture_read(vet_context *context, const vet_range *to, const vet_range *from,
                         vet_error *error) {
    texel_format texel = format_of(from->memory);
    attach(GL_READ_FRAMEBUFFER, from->memory->texture);
    // Mesa remarks on an empty draw framebuffer even when it only reads.
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, context->read_framebuffer);
    bool direct = !context->es || texel.format == texel.full_format ||
                  ((GLenum)vet_gl_integer(GL_IMPLEMENTATION_COLOR_READ_FORMAT) == texel.format &&
                   (GLenum)vet_gl_integer(GL_IMPLEMENTATION_COLOR_READ_TYPE) == texel.type);
    char *host = direct ? NULL : vet_gl_memory_map(context, to->memory, error);

    glBindBuffer(GL_PIXEL_PACK_BUFFER, direct ? to->memory->buffer : 0);
    for (size_t done = 0; (direct || host) && done < from->bytes;) {
        vet_area area = next_rectangle(from, done);
        if (direct)
            glReadPixels(area.x, area.y, area.width, area.height, texel.format, texel.type,
                         pixel_address(to, done));
        else
            read_widened(from->memory, area, host + to->offset + done);
        done += bytes_of(area, from->memory);
    }
    attach(GL_READ_FRAMEBUFFER, 0);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, context->draw_framebuffer);
    vet_gl_unmap_all(context);
    return direct || host;
}
