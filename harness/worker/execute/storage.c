// Allocates and fills the buffers of a plan, reads them back, and looks for stray writes.
#include "worker/execute/storage.h"

#include "base/clock.h"
#include "base/units.h"

enum {
    GUARD_BYTES = 4096,
    FILL_CHUNK = 1 << 14,
    COMPARED_BYTES = 1 << 15,
    HOST_CACHE_BYTES = 64 << 20
};

static vet_memory *create(const vet_storage *storage, size_t slot, vet_place place, size_t bytes,
                          vet_error *error) {
    const vet_plan *plan = storage->plan;
    const vet_buffer_desc *buffer = &plan->buffers[slot];
    vet_memory_desc desc = {place, bytes, buffer->type, buffer->shape};
    desc.image = place == VET_ON_DEVICE ? buffer->image : VET_NO_IMAGE;
    for (size_t i = 0; i < plan->buffer_count; i++)
        desc.meets_pageable |= plan->buffers[i].place == VET_PAGEABLE;
    VET_EACH (step, plan->steps)
        desc.any_use |=
            step->kind == VET_STEP_DISPATCH && vet_kernel_is_standalone(&step->dispatch.kernel);
    vet_memory *memory =
        storage->session->backend->memory_create(storage->session->context, &desc, error);
    if (!memory)
        vet_error_prefix(
            error,
            "cannot allocate %s for buffer %s (if others hold the memory, try a smaller --size)",
            vet_label_bytes((double)bytes).text, buffer->name);
    return memory;
}

static vet_range guard(const vet_slot *slot, int side) {
    const vet_range *range = &slot->range;
    return (vet_range){range->memory, side ? range->offset + range->bytes : 0, range->offset};
}

static bool fill_slot(const vet_storage *storage, size_t slot, vet_pattern pattern,
                      vet_error *error) {
    vet_range range = storage->slots[slot].range;
    if (storage->plan->buffers[slot].place == VET_ON_DEVICE)
        return vet_session_fill(storage->session, range, pattern, error);
    void *data = vet_session_map(storage->session, range.memory, error);
    if (data)
        vet_fill_memory(data, range.bytes, pattern);
    return data;
}

static bool allocate_slot(vet_storage *storage, size_t index, vet_error *error) {
    const vet_limits *limits = &storage->plan->caps.limits;
    const vet_buffer_desc *buffer = &storage->plan->buffers[index];
    vet_slot *slot = &storage->slots[index];
    size_t bytes = vet_buffer_bytes(buffer);
    size_t guard_bytes = VET_MAX((size_t)GUARD_BYTES, limits->alignment_bytes);
    if (buffer->place != VET_ON_DEVICE || buffer->image || limits->texture_size ||
        (limits->allocation_bytes && bytes + 2 * guard_bytes > limits->allocation_bytes))
        guard_bytes = 0;
    slot->range = (vet_range){create(storage, index, buffer->place, bytes + 2 * guard_bytes, error),
                              guard_bytes, bytes};
    if (!slot->range.memory)
        return false;
    for (int side = 0; side < 2 && guard_bytes; side++)
        if (!vet_session_fill(storage->session, guard(slot, side),
                              vet_type_traits(buffer->type)->guard, error))
            return false;
    if (buffer->fill && storage->unrolled->written[index]) {
        slot->pristine = create(storage, index, VET_ON_DEVICE, bytes, error);
        return slot->pristine;
    }
    // Slices of dispatches run before the plan does, and may take what they read for an index.
    return buffer->fill || fill_slot(storage, index, 0, error);
}

bool vet_storage_allocate(vet_storage *storage, vet_error *error) {
    const vet_plan *plan = storage->plan;
    size_t largest = 0;
    for (size_t i = 0; i < plan->buffer_count; i++)
        largest = VET_MAX(largest, vet_buffer_bytes(&plan->buffers[i]));
    if (!vet_session_scratch(storage->session, VET_MIN(largest, (size_t)VET_SCRATCH_BYTES), error))
        return false;
    for (size_t i = 0; i < plan->buffer_count; i++)
        if (!allocate_slot(storage, i, error))
            return false;
    for (size_t i = 0; i < plan->buffer_count; i++) {
        if (!plan->buffers[i].output || plan->buffers[i].place != VET_ON_DEVICE)
            continue;
        size_t index = storage->unrolled->final_slots[i];
        vet_slot *slot = &storage->slots[index];
        if (storage->readback_owner)
            slot->readback = storage->readback_owner->slots[index].readback;
        else
            slot->readback = create(storage, i, VET_PINNED, slot->range.bytes, error);
        if (!slot->readback)
            return false;
    }
    return true;
}

void vet_storage_clear(vet_storage *storage) {
    for (size_t i = 0; storage->session && i < VET_MAX_BUFFERS; i++) {
        vet_slot *slot = &storage->slots[i];
        vet_memory *all[] = {slot->range.memory, slot->pristine, slot->poison,
                             storage->readback_owner ? NULL : slot->readback};
        for (size_t j = 0; j < VET_COUNT(all); j++)
            storage->session->backend->memory_destroy(storage->session->context, all[j]);
    }
    *storage = (vet_storage){0};
}

// Makes `bytes` of an input, from byte `offset`, at `data`.
static void generate(const vet_storage *storage, const vet_buffer_desc *buffer, char *data,
                     size_t offset, size_t bytes) {
    size_t size = vet_type_bytes(buffer->type);
    size_t count = bytes / size;
#pragma omp parallel for if (count > FILL_CHUNK)
    for (size_t done = 0; done < count; done += FILL_CHUNK)
        buffer->fill(storage->settings,
                     (vet_span){data + done * size, buffer->type, offset / size + done,
                                VET_MIN(count - done, (size_t)FILL_CHUNK), buffer->tag});
}

static vet_range piece_of(vet_range range, size_t done) {
    return (vet_range){range.memory, range.offset + done,
                       VET_MIN(range.bytes - done, (size_t)VET_SCRATCH_BYTES)};
}

static bool upload_slot(vet_storage *storage, size_t index, double *upload_s, vet_error *error) {
    const vet_buffer_desc *buffer = &storage->plan->buffers[index];
    vet_range range = storage->slots[index].range;
    if (buffer->place != VET_ON_DEVICE) {
        void *data = vet_session_map(storage->session, range.memory, error);
        if (data)
            generate(storage, buffer, data, 0, range.bytes);
        return data;
    }
    for (size_t done = 0; done < range.bytes; done += VET_SCRATCH_BYTES) {
        vet_range piece = piece_of(range, done);
        void *scratch = vet_session_scratch(storage->session, piece.bytes, error);
        if (!scratch)
            return false;
        generate(storage, buffer, scratch, done, piece.bytes);
        double start_s = vet_clock_s();
        if (!vet_session_send(storage->session, piece, error))
            return false;
        *upload_s += vet_clock_s() - start_s;
    }
    return true;
}

bool vet_storage_upload(vet_storage *storage, double *upload_s, vet_error *error) {
    *upload_s = 0;
    for (size_t i = 0; i < storage->plan->buffer_count; i++) {
        const vet_slot *slot = &storage->slots[i];
        if (storage->plan->buffers[i].fill && !upload_slot(storage, i, upload_s, error))
            return false;
        if (slot->pristine &&
            !vet_session_copy(storage->session, (vet_range){slot->pristine, 0, slot->range.bytes},
                              slot->range, error))
            return false;
    }
    return true;
}

bool vet_storage_restore(vet_storage *storage, vet_error *error) {
    vet_command copies[VET_MAX_BUFFERS];
    vet_batch batch = {copies, .host_clock = true};
    for (size_t i = 0; i < storage->plan->buffer_count; i++) {
        const vet_slot *slot = &storage->slots[i];
        vet_range pristine = {slot->pristine, 0, slot->range.bytes};
        if (pristine.memory)
            copies[batch.count++] = (vet_command){.ranges = {slot->range, pristine}};
    }
    return vet_session_submit(storage->session, &batch, error);
}

static vet_pattern poison_of(const vet_storage *storage, size_t slot) {
    return vet_type_traits(storage->plan->buffers[slot].type)->poison;
}

// What the processor has just written lies in its caches, where a transfer into that memory takes
// up to twice as long. So the poison comes by a transfer too, and the processor looks at its end.
static bool poison_by_transfer(vet_storage *storage, size_t index, bool *arrived,
                               vet_error *error) {
    vet_slot *slot = &storage->slots[index];
    vet_pattern poison = poison_of(storage, index);
    vet_range source = {slot->poison, 0, slot->range.bytes};
    if (!source.memory) {
        source.memory = slot->poison = create(storage, index, VET_ON_DEVICE, source.bytes, error);
        if (!source.memory || !vet_session_fill(storage->session, source, poison, error))
            return false;
    }
    if (!vet_session_copy(storage->session, slot->range, source, error))
        return false;
    const char *data = vet_session_map(storage->session, slot->range.memory, error);
    size_t last = (source.bytes - 1) / sizeof poison * sizeof poison;
    *arrived = data && memcmp(data + last, &poison, source.bytes - last) == 0;
    return data;
}

static void flip_memory(char *data, size_t bytes, vet_pattern flip) {
    const char *flips = (const char *)&flip;
    vet_pattern *patterns = (vet_pattern *)data;
    size_t count = bytes / sizeof flip;
#pragma omp parallel for simd if (parallel : bytes > 1 << 20)
    for (size_t i = 0; i < count; i++)
        patterns[i] ^= flip;
    for (size_t i = count * sizeof flip; i < bytes; i++)
        data[i] = (char)(data[i] ^ flips[i % sizeof flip]);
}

static bool flip_slot(const vet_storage *storage, size_t slot, vet_pattern flip, vet_error *error) {
    vet_range range = storage->slots[slot].range;
    if (storage->plan->buffers[slot].place != VET_ON_DEVICE) {
        char *data = vet_session_map(storage->session, range.memory, error);
        if (data)
            flip_memory(data, range.bytes, flip);
        return data;
    }
    for (size_t done = 0; done < range.bytes; done += VET_SCRATCH_BYTES) {
        vet_range piece = piece_of(range, done);
        char *data = vet_session_fetch(storage->session, piece, error);
        if (!data)
            return false;
        flip_memory(data, piece.bytes, flip);
        if (!vet_session_send(storage->session, piece, error))
            return false;
    }
    return true;
}

bool vet_storage_poison(vet_storage *storage, vet_error *error) {
    for (size_t i = 0; i < storage->plan->buffer_count; i++) {
        const vet_buffer_desc *buffer = &storage->plan->buffers[i];
        if (buffer->fill)
            continue;
        vet_pattern flip = vet_type_traits(buffer->type)->flip;
        if (flip && storage->samples > 0) {
            if (!flip_slot(storage, i, flip, error))
                return false;
            continue;
        }
        bool in_host_cache =
            buffer->place != VET_ON_DEVICE && vet_buffer_bytes(buffer) <= HOST_CACHE_BYTES;
        bool arrived = false;
        if (in_host_cache && !poison_by_transfer(storage, i, &arrived, error))
            return false;
        if (!arrived && !fill_slot(storage, i, poison_of(storage, i), error))
            return false;
    }
    return true;
}

bool vet_storage_poison_readback(vet_storage *storage, vet_error *error) {
    for (size_t i = 0; i < storage->plan->buffer_count; i++) {
        const vet_slot *slot = &storage->slots[i];
        if (!slot->readback)
            continue;
        void *readback = vet_session_map(storage->session, slot->readback, error);
        if (!readback)
            return false;
        vet_fill_memory(readback, slot->range.bytes, poison_of(storage, i));
    }
    return true;
}

bool vet_storage_read_back(vet_storage *storage, vet_answer *answer, vet_error *error) {
    vet_command copies[VET_MAX_BUFFERS];
    vet_batch batch = {copies, .host_clock = true};
    for (size_t i = 0; i < storage->plan->buffer_count; i++) {
        const vet_slot *slot = &storage->slots[i];
        vet_range readback = {slot->readback, 0, slot->range.bytes};
        if (readback.memory)
            copies[batch.count++] = (vet_command){.ranges = {readback, slot->range}};
    }
    vet_session *session = storage->session;
    bool record = batch.count > 0 && session->backend->batch_record;
    bool ok = !record || session->backend->batch_record(session->context, &batch, error);
    double start_s = vet_clock_s();
    ok = ok && vet_session_submit(session, &batch, error);
    ok = ok && vet_storage_map_outputs(storage, answer, error);
    storage->readback_s = vet_clock_s() - start_s;
    if (record)
        session->backend->batch_forget(session->context, &batch);
    return ok;
}

bool vet_storage_map_outputs(vet_storage *storage, vet_answer *answer, vet_error *error) {
    vet_span *output = answer->outputs;
    for (size_t i = 0; i < storage->plan->buffer_count; i++) {
        const vet_buffer_desc *buffer = &storage->plan->buffers[i];
        const vet_slot *slot = &storage->slots[storage->unrolled->final_slots[i]];
        if (!buffer->output)
            continue;
        void *data = vet_session_map(storage->session,
                                     slot->readback ? slot->readback : slot->range.memory, error);
        if (!data)
            return false;
        vet_type type = buffer->type;
        if (slot->padded && vet_type_lanes(type) == 4)
            type = vet_type_vector(vet_type_scalar(type), 3);
        *output++ = (vet_span){data, type, 0, vet_shape_count(buffer->shape)};
    }
    return true;
}

static bool inspect_guards(const vet_storage *storage, size_t index, char **damage,
                           vet_error *error) {
    const vet_buffer_desc *buffer = &storage->plan->buffers[index];
    const vet_scalar_traits *traits = vet_type_traits(buffer->type);
    for (int side = 0; side < 2 && !*damage; side++) {
        vet_range zone = guard(&storage->slots[index], side);
        const char *got = vet_session_fetch(storage->session, zone, error);
        if (!got)
            return false;
        size_t at = 0;
        while (at < zone.bytes && memcmp(got + at, &traits->guard, traits->bytes) == 0)
            at += traits->bytes;
        if (at < zone.bytes)
            *damage =
                vet_format("memory was written %zu bytes %s buffer %s", side ? at : zone.bytes - at,
                           side ? "past the end of" : "before the start of", buffer->name);
    }
    return true;
}

// The first byte of `got` that is not that of an input from byte `offset`, or SIZE_MAX.
static size_t first_change(const vet_storage *storage, const vet_buffer_desc *buffer,
                           const char *got, size_t offset, size_t bytes) {
    size_t first = SIZE_MAX;
#pragma omp parallel for reduction(min : first) if (bytes > COMPARED_BYTES)
    for (size_t done = 0; done < bytes; done += COMPARED_BYTES) {
        _Alignas(32) char expected[COMPARED_BYTES];
        size_t count = VET_MIN(bytes - done, sizeof expected);
        generate(storage, buffer, expected, offset + done, count);
        if (memcmp(got + done, expected, count) == 0)
            continue;
        size_t at = 0;
        while (got[done + at] == expected[at])
            at++;
        first = VET_MIN(first, offset + done + at);
    }
    return first;
}

static bool inspect_input(const vet_storage *storage, size_t index, char **damage,
                          vet_error *error) {
    const vet_buffer_desc *buffer = &storage->plan->buffers[index];
    vet_range range = storage->slots[index].range;
    for (size_t done = 0; done < range.bytes && !*damage; done += VET_SCRATCH_BYTES) {
        vet_range piece = piece_of(range, done);
        const char *got = vet_session_fetch(storage->session, piece, error);
        if (!got)
            return false;
        size_t at = first_change(storage, buffer, got, done, piece.bytes);
        if (at != SIZE_MAX)
            *damage = vet_format("input %s, which is only read, has changed at element %zu",
                                 buffer->name, at / vet_type_bytes(buffer->type));
    }
    return true;
}

bool vet_storage_inspect(vet_storage *storage, bool inputs, char **damage, vet_error *error) {
    *damage = NULL;
    for (size_t i = 0; i < storage->plan->buffer_count && !*damage; i++) {
        const vet_buffer_desc *buffer = &storage->plan->buffers[i];
        if (storage->slots[i].range.offset > 0 && !inspect_guards(storage, i, damage, error))
            return false;
        if (inputs && buffer->fill && !storage->unrolled->written[i] &&
            buffer->place == VET_ON_DEVICE && !inspect_input(storage, i, damage, error))
            return false;
    }
    return true;
}
