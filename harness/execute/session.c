#include "execute/session.h"

#include "base/clock.h"
#include "debug.h"

struct vet_cached_program {
    vet_source source;
    vet_dispatch dispatch;
    vet_program *program;
};

bool vet_session_open(vet_session *session, vet_error *error) {
    double start_s = vet_clock_s();
    session->context = session->backend->open(session->backend, &session->desc, error);
    session->context_s = vet_clock_s() - start_s;
    return session->context;
}

void vet_session_close(vet_session *session) {
    VET_EACH (cached, session->programs) {
        session->backend->program_destroy(session->context, (*cached)->program);
        vet_source_clear(&(*cached)->source);
        free(*cached);
    }
    free(session->programs.items);
    if (session->context) {
        session->backend->memory_destroy(session->context, session->scratch);
        session->backend->close(session->context);
    }
    *session = (vet_session){0};
}

static void explain_refusal(const vet_session *session, const vet_cached_program *cached,
                            vet_error *error) {
    if (session->desc.debug)
        vet_debug_report(false, "The source that the driver was given:\n%s", cached->source.text);
    if (session->backend->dialect >= VET_DIALECT_VULKAN) {
        vet_error cause = *error;
        vet_error_set(error, cause.unavailable,
                      "%s\nLines are those of the kernel as written. Source %s; some compilers "
                      "call every source 0",
                      vet_trim(cause.text), cached->source.files);
    }
    vet_error_prefix(error, "kernel %s", cached->dispatch.kernel.file);
}

vet_program *vet_session_program(vet_session *session, const vet_plan *plan,
                                 const vet_dispatch *dispatch, bool *prints, vet_error *error) {
    vet_source_options options = {session->backend->dialect, session->kernel_folder,
                                  .print = session->desc.debug};
    vet_source source;
    if (!vet_source_write(plan, dispatch, &options, &source, error))
        return NULL;
    *prints = source.prints;
    VET_EACH (cached, session->programs) {
        if (vet_same((*cached)->source.text, source.text)) {
            vet_source_clear(&source);
            return (*cached)->program;
        }
    }
    vet_cached_program *cached = vet_alloc(1, sizeof *cached);
    *cached = (vet_cached_program){source, *dispatch};
    vet_program_desc desc = {source.text, &cached->dispatch,
                             vet_dispatch_binding_count(dispatch) + source.prints};
    for (size_t i = 0; i < vet_dispatch_binding_count(dispatch); i++)
        desc.images[i] = vet_binding_image(plan, &dispatch->buffers[i]);
    cached->program = session->backend->program_create(session->context, &desc, error);
    if (cached->program) {
        VET_APPEND(session->programs, cached);
        return cached->program;
    }
    explain_refusal(session, cached, error);
    vet_source_clear(&cached->source);
    free(cached);
    return NULL;
}

void *vet_session_scratch(vet_session *session, size_t bytes, vet_error *error) {
    const vet_backend *backend = session->backend;
    if (!session->scratch || session->scratch_bytes < bytes) {
        backend->memory_destroy(session->context, session->scratch);
        session->scratch_bytes = vet_round_up(bytes, 1 << 16);
        vet_memory_desc desc = {.place = VET_PINNED, .bytes = session->scratch_bytes};
        session->scratch = backend->memory_create(session->context, &desc, error);
    }
    return session->scratch ? backend->memory_map(session->context, session->scratch, error) : NULL;
}

bool vet_session_copy(vet_session *session, vet_range to, vet_range from, vet_error *error) {
    double device_s;
    vet_batch batch = {&(vet_command){.ranges = {to, from}}, 1, .host_clock = true};
    return session->backend->batch_submit(session->context, &batch, &device_s, error);
}

void *vet_session_fetch(vet_session *session, vet_range from, vet_error *error) {
    if (!vet_session_scratch(session, from.bytes, error) ||
        !vet_session_copy(session, (vet_range){session->scratch, 0, from.bytes}, from, error))
        return NULL;
    return vet_session_scratch(session, from.bytes, error);
}

bool vet_session_send(vet_session *session, vet_range to, vet_error *error) {
    return vet_session_copy(session, to, (vet_range){session->scratch, 0, to.bytes}, error);
}

void vet_fill_words(void *data, size_t bytes, uint32_t word) {
    uint32_t *words = data;
#pragma omp parallel for simd if (parallel : bytes > 1 << 20)
    for (size_t i = 0; i < bytes / sizeof word; i++)
        words[i] = word;
}

bool vet_session_fill(vet_session *session, vet_range range, uint32_t word, vet_error *error) {
    size_t piece_bytes = VET_MIN(range.bytes, (size_t)VET_SCRATCH_BYTES);
    void *scratch = vet_session_scratch(session, piece_bytes, error);
    if (!scratch)
        return false;
    vet_fill_words(scratch, piece_bytes, word);
    for (size_t done = 0; done < range.bytes; done += piece_bytes) {
        vet_range piece = {range.memory, range.offset + done,
                           VET_MIN(piece_bytes, range.bytes - done)};
        if (!vet_session_send(session, piece, error))
            return false;
    }
    return true;
}
