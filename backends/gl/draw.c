// A map kernel as one triangle drawn over its outputs.
#include "api.h"

// A texture cannot be read while it is drawn to, so its old values go to its shadow: by trading
// places if all of it is drawn, else by a copy.
static void move_to_shadow(const vet_context *context, vet_memory *memory, const vet_tile *tile) {
    if (!memory->shadow)
        memory->shadow = vet_gl_texture_create(context, memory);
    if (vet_tile_covers(tile, memory->shape)) {
        GLuint old = memory->texture;
        memory->texture = memory->shadow;
        memory->shadow = old;
    } else {
        vet_gl_texture_blit(memory->shadow, memory->texture,
                            vet_tile_area(tile, memory->shape, memory->fold));
    }
}

bool vet_gl_draw(const vet_context *context, const vet_command *command, vet_error *error) {
    static const GLenum attachments[VET_MAX_MAP_OUTPUTS] = {
        GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1, GL_COLOR_ATTACHMENT2, GL_COLOR_ATTACHMENT3};
    const vet_dispatch *dispatch = command->program->desc.dispatch;
    size_t bindings = vet_dispatch_binding_count(dispatch);
    for (size_t i = 0; i < bindings; i++)
        if (dispatch->buffers[i].access == VET_UPDATE)
            move_to_shadow(context, command->ranges[i].memory, &command->tile);

    GLsizei outputs = 0;
    for (size_t i = 0; i < bindings; i++) {
        const vet_memory *memory = command->ranges[i].memory;
        vet_access access = dispatch->buffers[i].access;
        GLuint source = access == VET_READ ? memory->texture : 0;
        if (access == VET_UPDATE)
            source = memory->shadow;
        vet_gl_texture_bind(context, (GLuint)i, source, dispatch->buffers[i].sampler);
        if (access & VET_WRITE)
            glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, attachments[outputs++], GL_TEXTURE_2D,
                                   memory->texture, 0);
    }
    glDrawBuffers(outputs, attachments);
    GLenum status = glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER);
    if (status == GL_FRAMEBUFFER_COMPLETE) {
        const vet_memory *output =
            command->ranges[vet_dispatch_output(dispatch) - dispatch->buffers].memory;
        vet_area area = vet_tile_area(&command->tile, output->shape, output->fold);
        bool prints = command->program->desc.binding_count > bindings;
        if (prints)
            glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, command->ranges[bindings].memory->buffer);
        glViewport(area.x, area.y, area.width, area.height);
        glScissor(area.x, area.y, area.width, area.height);
        vet_gl_program_use(command);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        if (prints)
            glMemoryBarrier(GL_ALL_BARRIER_BITS);
    }
    for (GLsizei i = 0; i < outputs; i++)
        glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, attachments[i], GL_TEXTURE_2D, 0, 0);
    if (status == GL_FRAMEBUFFER_UNSUPPORTED)
        return vet_unavailable(error, "the driver cannot draw to these formats together "
                                      "(GL_FRAMEBUFFER_UNSUPPORTED)");
    return status == GL_FRAMEBUFFER_COMPLETE ||
           (vet_gl_ok("preparing to draw", error) &&
            vet_fail(error, "glCheckFramebufferStatus: 0x%x", status));
}
