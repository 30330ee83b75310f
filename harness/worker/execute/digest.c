// Aims digest.kernel at another plan's memory, which it sees as 32-bit words.
#include "worker/execute/digest.h"

#include "model/plan/fit.h"
#include "worker/execute/grid.h"

enum { GROUP = 256, WORDS_EACH = 32 };
// Less than this goes over the host in less time than the kernel takes to compile.
enum { LEAST_BYTES = 4 << 20 };
// The kernel's arguments, in order.
enum { START, COUNT, SALT, POISONS, POISON_LOW, POISON_HIGH, FLIP };

static bool is_poisoned(const vet_execution *subject, size_t slot) {
    return !subject->plan->buffers[slot].fill;
}

static bool holds_output(const vet_execution *subject, size_t slot) {
    for (size_t i = 0; i < subject->plan->buffer_count; i++)
        if (subject->plan->buffers[i].output && subject->unrolled.final_slots[i] == slot)
            return true;
    return false;
}

// With its guards. NVIDIA's OpenCL crashes when it releases sub-buffers that overlap, so the kernel
// is never given a part.
static vet_range all_memory_of(const vet_slot *slot) {
    return (vet_range){slot->range.memory, 0, slot->range.bytes + 2 * slot->range.offset};
}

// The most words that the kernel has to bind, or 0 if this is work for the host. A CPU reads its
// own memory as fast as a kernel would.
static size_t words_to_bind(const vet_execution *subject) {
    const vet_plan *plan = subject->plan;
    size_t total_bytes = 0;
    size_t most_words = 0;
    for (size_t slot = 0; slot < plan->buffer_count; slot++) {
        const vet_buffer_desc *buffer = &plan->buffers[slot];
        size_t bytes = vet_buffer_bytes(buffer);
        if (!is_poisoned(subject, slot) && !holds_output(subject, slot))
            continue;
        if (buffer->place != VET_ON_DEVICE || buffer->image || bytes % sizeof(uint32_t) != 0)
            return 0;
        total_bytes += bytes;
        most_words = VET_MAX(most_words,
                             all_memory_of(&subject->storage.slots[slot]).bytes / sizeof(uint32_t));
    }
    return plan->caps.gpu && total_bytes >= LEAST_BYTES && most_words <= VET_MAX_ELEMENTS
               ? most_words
               : 0;
}

static bool compile(vet_digester *digester, size_t most_words, vet_error *error) {
    vet_plan *plan = &digester->plan;
    *plan = (vet_plan){.caps = digester->subject->plan->caps};
    vet_buffer words =
        vet_plan_buffer(plan, (vet_buffer_desc){"words", VET_UINT, VET_SHAPE((uint32_t)most_words),
                                                .fill = vet_fill_never});
    vet_buffer sums =
        vet_plan_buffer(plan, (vet_buffer_desc){"sums", VET_UINT, VET_SHAPE(1 + VET_DIGEST_BINS),
                                                .fill = vet_fill_never, .output = true});
    vet_plan_dispatch(plan,
                      &(vet_dispatch){
                          .kernel = {"digest.kernel", .kind = VET_GROUP,
                                     .group = vet_plan_group(plan, VET_SHAPE(GROUP)),
                                     .constants = {{"WORDS_EACH", VET_INT, {WORDS_EACH}},
                                                   {"BINS", VET_INT, {VET_DIGEST_BINS}}}},
                          .buffers = {{"words", words, VET_UPDATE}, {"sums", sums, VET_UPDATE}},
                          .values = {[START] = {"start", VET_INT},
                                     [COUNT] = {"count", VET_INT},
                                     [SALT] = {"salt", VET_UINT},
                                     [POISONS] = {"poisons", VET_INT},
                                     [POISON_LOW] = {"poison_low", VET_UINT},
                                     [POISON_HIGH] = {"poison_high", VET_UINT},
                                     [FLIP] = {"flip", VET_UINT}},
                          .region = VET_SHAPE(VET_MAX_ELEMENTS / WORDS_EACH),
                      });
    if (!vet_plan_finish(plan, error) || !vet_plan_fits(plan, error))
        return false;
    vet_execution_create(&digester->kernel, digester->subject->session, NULL, plan);
    return vet_execution_compile(&digester->kernel, error);
}

static void add_launches(vet_digester *digester, vet_digest_launches *launches, size_t slot) {
    const vet_dispatch *dispatch = &digester->plan.steps.items[0].dispatch;
    const vet_slot *memory = &digester->subject->storage.slots[slot];
    const vet_scalar_traits *traits = vet_type_traits(digester->subject->plan->buffers[slot].type);
    vet_digest_arguments arguments = {{
        [START] = (uint32_t)(memory->range.offset / sizeof(uint32_t)),
        [COUNT] = (uint32_t)(memory->range.bytes / sizeof(uint32_t)),
        [SALT] = (uint32_t)vet_mix(slot),
        [POISONS] = launches == &digester->poisoning,
        [POISON_LOW] = (uint32_t)traits->poison,
        [POISON_HIGH] = (uint32_t)(traits->poison >> 32),
        [FLIP] = (uint32_t)traits->flip,
    }};
    size_t workgroup_words = (size_t)WORDS_EACH * dispatch->kernel.group.along[0];
    uint32_t workgroups = (uint32_t)vet_divide_up(arguments.words[COUNT], workgroup_words);
    launches->workgroups += workgroups;
    for (uint32_t done = 0; done < workgroups; done += VET_PORTABLE_WORKGROUPS) {
        vet_command command = {digester->kernel.steps[0].program,
                               {all_memory_of(memory), digester->sums}};
        vet_block tile = {{done},
                          {VET_MIN(workgroups - done, (uint32_t)VET_PORTABLE_WORKGROUPS), 1, 1}};
        vet_grid_aim(dispatch, tile, &command);
        VET_APPEND(launches->commands, command);
        VET_APPEND(launches->arguments, arguments);
    }
}

static bool record(vet_digester *digester, vet_digest_launches *launches,
                   bool (*covers)(const vet_execution *, size_t), vet_error *error) {
    for (size_t slot = 0; slot < digester->subject->plan->buffer_count; slot++)
        if (covers(digester->subject, slot))
            add_launches(digester, launches, slot);
    for (size_t i = 0; i < launches->commands.count; i++)
        launches->commands.items[i].values = &launches->arguments.items[i];
    launches->batch =
        (vet_batch){launches->commands.items, launches->commands.count, .host_clock = true};
    return launches->batch.count == 0 ||
           vet_execution_record(&digester->kernel, &launches->batch, error);
}

bool vet_digester_create(vet_digester *digester, vet_execution *subject, vet_error *error) {
    vet_session *session = subject->session;
    digester->subject = subject;
    size_t most_words = words_to_bind(subject);
    if (most_words == 0)
        return vet_unavailable(error, "the host checks this answer");
    if (!compile(digester, most_words, error))
        return false;
    vet_memory_desc desc = {VET_ON_DEVICE, sizeof digester->before, VET_UINT,
                            VET_SHAPE(1 + VET_DIGEST_BINS)};
    digester->sums =
        (vet_range){session->backend->memory_create(session->context, &desc, error), 0, desc.bytes};
    if (!digester->sums.memory || !vet_session_fill(session, digester->sums, 0, error))
        return false;
    return record(digester, &digester->summing, holds_output, error) &&
           record(digester, &digester->poisoning, is_poisoned, error);
}

static void forget(vet_digester *digester, vet_digest_launches *launches) {
    if (launches->batch.count > 0)
        vet_execution_forget(&digester->kernel, &launches->batch);
    free(launches->commands.items);
    free(launches->arguments.items);
}

void vet_digester_clear(vet_digester *digester) {
    forget(digester, &digester->summing);
    forget(digester, &digester->poisoning);
    if (digester->sums.memory)
        digester->kernel.backend->memory_destroy(digester->kernel.context, digester->sums.memory);
    vet_execution_clear(&digester->kernel);
    vet_plan_clear(&digester->plan);
    *digester = (vet_digester){0};
}

static bool launch(vet_digester *digester, const vet_digest_launches *launches, uint64_t *digest,
                   bool *ran, vet_error *error) {
    vet_session *session = digester->subject->session;
    if (!vet_session_submit(session, &launches->batch, error))
        return false;
    const uint32_t *sums = vet_session_fetch(session, digester->sums, error);
    if (!sums)
        return false;
    uint32_t added[VET_COUNT(digester->before)];
    for (size_t i = 0; i < VET_COUNT(added); i++) {
        added[i] = sums[i] - digester->before[i];
        digester->before[i] = sums[i];
    }
    *ran = added[0] == launches->workgroups;
    *digest = vet_digest(0, added, sizeof added);
    return true;
}

bool vet_digester_sum(vet_digester *digester, uint64_t *digest, bool *ran, vet_error *error) {
    return launch(digester, &digester->summing, digest, ran, error);
}

static bool poison(vet_digester *digester, bool *ran, vet_error *error) {
    uint64_t unused;
    return launch(digester, &digester->poisoning, &unused, ran, error);
}

bool vet_digester_sample(vet_digester *digester, const vet_sample_desc *desc, vet_elapsed *elapsed,
                         uint64_t *digest, bool *ran, vet_error *error) {
    bool poisoned;
    if (!poison(digester, &poisoned, error))
        return false;
    digester->subject->storage.samples++;
    if (!vet_sample_time(digester->subject, desc, elapsed, error) ||
        !vet_digester_sum(digester, digest, ran, error))
        return false;
    *ran &= poisoned;
    return true;
}

bool vet_digester_sum_reset(vet_digester *digester, uint64_t *digest, bool *ran, vet_error *error) {
    bool poisoned;
    bool poisoned_again;
    if (!poison(digester, &poisoned, error) ||
        !vet_storage_restore(&digester->subject->storage, error))
        return false;
    if (!vet_digester_sum(digester, digest, ran, error))
        return false;
    // Where poison is a flip of the last answer, this puts that answer back for the next sample.
    if (!poison(digester, &poisoned_again, error))
        return false;
    *ran &= poisoned && poisoned_again;
    return true;
}
