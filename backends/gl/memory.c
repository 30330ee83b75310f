// Memory as buffers, textures or host pages, and the copies between them.
#include "api.h"

#include <string.h>

static void create_buffer(const vet_context *context, vet_memory *memory,
                          const vet_memory_desc *desc) {
    const GLbitfield mapping =
        GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    GLsizeiptr bytes = (GLsizeiptr)vet_whole_words(desc->bytes);
    bool pinned = desc->place == VET_PINNED;
    glGenBuffers(1, &memory->buffer);
    glBindBuffer(GL_COPY_WRITE_BUFFER, memory->buffer);
    if (!context->has_buffer_storage) {
        glBufferData(GL_COPY_WRITE_BUFFER, bytes, NULL, pinned ? GL_STREAM_READ : GL_DYNAMIC_COPY);
    } else if (pinned) {
        glBufferStorage(GL_COPY_WRITE_BUFFER, bytes, NULL, mapping | GL_CLIENT_STORAGE_BIT);
        memory->host = glMapBufferRange(GL_COPY_WRITE_BUFFER, 0, bytes, mapping);
    } else {
        // Without these flags a driver has no cause to move the buffer to the host.
        GLbitfield reach = GL_DYNAMIC_STORAGE_BIT | (context->es ? GL_MAP_READ_BIT : 0);
        glBufferStorage(GL_COPY_WRITE_BUFFER, bytes, NULL, desc->meets_pageable ? reach : 0);
    }
}

vet_memory *vet_gl_memory_create(vet_context *context, const vet_memory_desc *desc,
                                 vet_error *error) {
    vet_memory *memory = vet_alloc(1, sizeof *memory);
    *memory = (vet_memory){.place = desc->place,
                           .bytes = desc->bytes,
                           .image = desc->image,
                           .type = desc->type,
                           .shape = desc->shape};
    context->image_count += desc->image != VET_NO_IMAGE;
    bool ok = true;
    if (desc->place == VET_PAGEABLE) {
        memory->host = vet_pageable_create(desc->bytes, error);
        ok = memory->host;
    } else if (desc->image || (context->fragment && desc->place == VET_ON_DEVICE &&
                               vet_shape_rank(desc->shape) > 0)) {
        memory->fold = vet_shape_fold(desc->shape, (uint64_t)context->texture_size);
        memory->texture = vet_gl_texture_create(context, memory);
        // A texture that has content before it is first drawn to may be moved by way of the host.
        ok = vet_gl_ok("creating a texture", error);
        if (ok && context->fragment)
            vet_gl_texture_clear(memory);
    } else {
        create_buffer(context, memory, desc);
    }
    if (ok && vet_gl_ok(memory->texture ? "creating a texture" : "creating a buffer", error))
        return memory;
    vet_gl_memory_destroy(context, memory);
    return NULL;
}

void *vet_gl_memory_map(vet_context *context, vet_memory *memory, vet_error *error) {
    if (memory->host)
        return memory->host;
    glBindBuffer(GL_COPY_WRITE_BUFFER, memory->buffer);
    memory->host = glMapBufferRange(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)memory->bytes,
                                    GL_MAP_READ_BIT | GL_MAP_WRITE_BIT);
    if (memory->host)
        VET_APPEND(context->mapped, memory);
    else if (vet_gl_ok("glMapBufferRange", error))
        vet_fail(error, "glMapBufferRange gave no address");
    return memory->host;
}

void vet_gl_unmap_all(vet_context *context) {
    VET_EACH (memory, context->mapped) {
        glBindBuffer(GL_COPY_WRITE_BUFFER, (*memory)->buffer);
        glUnmapBuffer(GL_COPY_WRITE_BUFFER);
        (*memory)->host = NULL;
    }
    free(context->mapped.items);
    context->mapped.items = NULL;
    context->mapped.count = 0;
}

void vet_gl_memory_destroy(vet_context *context, vet_memory *memory) {
    if (!memory)
        return;
    vet_gl_unmap_all(context);
    context->image_count -= memory->image != VET_NO_IMAGE;
    if (!memory->buffer)
        free(memory->host);
    glDeleteBuffers(1, &memory->buffer);
    glDeleteTextures(1, &memory->texture);
    glDeleteTextures(1, &memory->shadow);
    free(memory);
}

static bool copy_textures(vet_context *context, const vet_range *to, const vet_range *from,
                          vet_error *error) {
    vet_fold fold = to->memory->fold;
    if (to->memory->image == from->memory->image && to->bytes == to->memory->bytes &&
        vet_shape_same(to->memory->shape, from->memory->shape)) {
        vet_gl_texture_blit(to->memory->texture, from->memory->texture,
                            (vet_area){0, 0, (GLint)fold.width, (GLint)fold.height});
        return true;
    }
    vet_memory between = {.host = vet_pageable_create(to->bytes, error)};
    vet_range stop = {&between, 0, to->bytes};
    bool ok = between.host && vet_gl_texture_read(context, &stop, from, error);
    if (ok)
        vet_gl_texture_write(to, &stop);
    free(between.host);
    return ok;
}

// OpenGL ES may read a texture only by way of the host. A buffer on the device cannot be mapped,
// so the copy goes through pinned memory.
static bool copy_through_pinned(vet_context *context, const vet_range *to, const vet_range *from,
                                vet_error *error) {
    vet_memory_desc desc = {.place = VET_PINNED, .bytes = to->bytes};
    vet_range stop = {vet_gl_memory_create(context, &desc, error), 0, to->bytes};
    bool ok = stop.memory && vet_gl_texture_read(context, &stop, from, error);
    if (ok) {
        glBindBuffer(GL_COPY_READ_BUFFER, stop.memory->buffer);
        glBindBuffer(GL_COPY_WRITE_BUFFER, to->memory->buffer);
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, (GLintptr)to->offset,
                            (GLsizeiptr)to->bytes);
    }
    vet_gl_memory_destroy(context, stop.memory);
    return ok;
}

// OpenGL ES has no glGetBufferSubData.
static void read_buffer(const vet_context *context, char *to, const vet_range *from) {
    if (!context->es) {
        glGetBufferSubData(GL_COPY_READ_BUFFER, (GLintptr)from->offset, (GLsizeiptr)from->bytes,
                           to);
        return;
    }
    const void *mapped = glMapBufferRange(GL_COPY_READ_BUFFER, (GLintptr)from->offset,
                                          (GLsizeiptr)from->bytes, GL_MAP_READ_BIT);
    if (mapped) {
        memcpy(to, mapped, from->bytes);
        glUnmapBuffer(GL_COPY_READ_BUFFER);
    }
}

bool vet_gl_copy(vet_context *context, const vet_range *to, const vet_range *from,
                 vet_error *error) {
    if (context->es && from->memory->texture && to->memory->buffer &&
        to->memory->place == VET_ON_DEVICE)
        return copy_through_pinned(context, to, from, error);
    if (from->memory->texture)
        return to->memory->texture ? copy_textures(context, to, from, error)
                                   : vet_gl_texture_read(context, to, from, error);
    if (to->memory->texture) {
        vet_gl_texture_write(to, from);
        return true;
    }
    glBindBuffer(GL_COPY_READ_BUFFER, from->memory->buffer);
    glBindBuffer(GL_COPY_WRITE_BUFFER, to->memory->buffer);
    if (!from->memory->buffer)
        glBufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)to->offset, (GLsizeiptr)to->bytes,
                        from->memory->host + from->offset);
    else if (!to->memory->buffer)
        read_buffer(context, to->memory->host + to->offset, from);
    else
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, (GLintptr)from->offset,
                            (GLintptr)to->offset, (GLsizeiptr)to->bytes);
    return true;
}
