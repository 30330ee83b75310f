// Textures, and host-side memory with the traffic between its two copies.
#include "api.h"

#include "base/base64.h"

enum { MESSAGE_BYTES = 3 << 20 }; // of data, which become 4 MiB of text

static json_t *describe_texture(const vet_context *context, vet_memory *memory,
                                const vet_memory_desc *desc) {
    memory->shape = desc->shape;
    memory->fold =
        vet_shape_fold(desc->shape, (uint64_t)vet_json_real(context->facts, "textureSize"));
    bool bytes = desc->image == VET_RGBA8;
    return json_pack("{s:s, s:i, s:i, s:i, s:I}", "kind",
                     bytes ? "unorm" : vet_type_name(vet_type_scalar(desc->type)), "channels",
                     bytes ? 4 : vet_type_padded_lanes(desc->type), "width", memory->fold.width,
                     "height", memory->fold.height, "size", (json_int_t)desc->bytes);
}

vet_memory *vet_webgl_memory_create(vet_context *context, const vet_memory_desc *desc,
                                    vet_error *error) {
    vet_memory *memory = vet_alloc(1, sizeof *memory);
    if (desc->place == VET_ON_DEVICE)
        memory->id = vet_webgl_create(context, "createTexture",
                                      describe_texture(context, memory, desc), error);
    else
        memory->host = vet_pageable_create(desc->bytes, error);
    if (memory->host)
        memory->id =
            vet_webgl_create(context, "createBytes", json_integer((json_int_t)desc->bytes), error);
    if (memory->id)
        return memory;
    vet_webgl_memory_destroy(context, memory);
    return NULL;
}

void vet_webgl_memory_destroy(vet_context *context, vet_memory *memory) {
    if (!memory)
        return;
    vet_webgl_destroy(context, memory->id);
    free(memory->host);
    free(memory->in_page.items);
    free(memory->only_in_page.items);
    free(memory);
}

static bool send_piece(vet_context *context, const vet_memory *memory, webgl_span piece,
                       vet_error *error) {
    vet_scoped vet_text text = {0};
    vet_text_add_base64(&text, memory->host + piece.offset, piece.bytes);
    json_t *argument = json_pack("{s:I, s:I, s:s}", "id", memory->id, "offset",
                                 (json_int_t)piece.offset, "base64", text.data);
    json_auto_t *done = vet_webgl_call(context, "write", argument, error);
    return done;
}

static bool fetch_piece(vet_context *context, const vet_memory *memory, webgl_span piece,
                        vet_error *error) {
    json_t *argument = json_pack("{s:I, s:I, s:I}", "id", memory->id, "offset",
                                 (json_int_t)piece.offset, "count", (json_int_t)piece.bytes);
    json_auto_t *text = vet_webgl_call(context, "read", argument, error);
    if (!text)
        return false;
    return (json_is_string(text) &&
            vet_base64_decode(json_string_value(text), memory->host + piece.offset, piece.bytes)) ||
           vet_fail(error, "the browser did not send the %zu bytes that it was asked for",
                    piece.bytes);
}

static bool in_pieces(__typeof__(send_piece) *move, vet_context *context, const vet_memory *memory,
                      webgl_span span, vet_error *error) {
    for (size_t done = 0; done < span.bytes; done += MESSAGE_BYTES) {
        webgl_span piece = {span.offset + done, VET_MIN(span.bytes - done, (size_t)MESSAGE_BYTES)};
        if (!move(context, memory, piece, error))
            return false;
    }
    return true;
}

static bool update_host(vet_context *context, vet_memory *memory, vet_error *error) {
    VET_EACH (span, memory->only_in_page)
        if (!in_pieces(fetch_piece, context, memory, *span, error))
            return false;
    return true;
}

// The caller may write anywhere.
void *vet_webgl_memory_map(vet_context *context, vet_memory *memory, vet_error *error) {
    if (!update_host(context, memory, error))
        return NULL;
    memory->in_page.count = 0;
    memory->only_in_page.count = 0;
    return memory->host;
}

// False if one of them holds it already.
static bool add_span(webgl_spans *spans, webgl_span span) {
    VET_EACH (known, *spans)
        if (known->offset <= span.offset &&
            span.offset + span.bytes <= known->offset + known->bytes)
            return false;
    VET_APPEND(*spans, span);
    return true;
}

bool vet_webgl_prepare_copy(vet_context *context, const vet_command *copy, vet_error *error) {
    const vet_range *to = &copy->ranges[0];
    const vet_range *from = &copy->ranges[1];
    webgl_span source = {from->offset, to->bytes};
    if (to->memory->host) {
        add_span(&to->memory->in_page, (webgl_span){to->offset, to->bytes});
        add_span(&to->memory->only_in_page, (webgl_span){to->offset, to->bytes});
    }
    if (!from->memory->host || !add_span(&from->memory->in_page, source))
        return true;
    // The source may overlap what only the page has.
    return update_host(context, from->memory, error) &&
           in_pieces(send_piece, context, from->memory, source, error);
}
