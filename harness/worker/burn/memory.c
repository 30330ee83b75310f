// Launches memory_test.kernel on blocks of memory, and gathers what it finds.
#include "worker/burn/memory.h"

#include "base/clock.h"
#include "model/plan/fit.h"
#include "worker/execute/grid.h"

#include <inttypes.h>

enum { GROUP = 256, VECTORS_EACH = 4, VECTOR_BYTES = 16, WORD_BITS = 32 };
enum {
    MOST_BLOCK_BYTES = 1 << 30, // enough that the gap between two launches costs little
    LEAST_BLOCKS = 16,
    BLOCKS_A_STEP = 32, // enough that a step's three waits for the device cost little
};
enum { FADING_BLOCK = 0, INJECTED_BIT = 5, INJECTED_FADE_ADDRESS = 0x40 };
// The kernel's arguments, in order.
enum { PLACE, CHECKS, OLD_SALT, OLD_INVERSION, WRITES, SALT, INVERSION };

typedef struct {
    _Alignas(16) uint32_t words[8];
} arguments;

typedef struct {
    uint32_t wrong_words, inverted_first, last, bits;
} block_findings;

typedef struct {
    uint32_t workgroups;
    block_findings blocks[BLOCKS_A_STEP];
} findings;

static size_t workgroup_bytes(vet_shape group) {
    return (size_t)group.along[0] * VECTORS_EACH * VECTOR_BYTES;
}

static size_t choose_block_bytes(const vet_limits *limits, vet_shape group, double bytes) {
    double most = fmin(MOST_BLOCK_BYTES, bytes / LEAST_BLOCKS);
    if (limits->buffer_bytes > 0)
        most = fmin(most, (double)limits->buffer_bytes);
    size_t workgroups =
        VET_MIN((size_t)most / workgroup_bytes(group), (size_t)VET_PORTABLE_WORKGROUPS);
    return workgroups * workgroup_bytes(group);
}

static void declare(vet_plan *plan, vet_shape group, size_t block_bytes) {
    uint32_t vectors = (uint32_t)(block_bytes / VECTOR_BYTES);
    vet_shape words = VET_SHAPE(sizeof(findings) / sizeof(uint32_t));
    vet_buffer block = vet_plan_buffer(
        plan, (vet_buffer_desc){"block", VET_UVEC4, VET_SHAPE(vectors), .fill = vet_fill_never});
    vet_buffer found =
        vet_plan_buffer(plan, (vet_buffer_desc){"findings", VET_UINT, words, .fill = vet_fill_never,
                                                .output = true});
    vet_dispatch dispatch = {
        .kernel = {"memory_test.kernel", .kind = VET_GROUP, .group = group},
        .buffers = {{"block", block, VET_UPDATE}, {"findings", found, VET_UPDATE}},
        .values = {[PLACE] = {"place", VET_INT},
                   [CHECKS] = {"checks", VET_INT},
                   [OLD_SALT] = {"old_salt", VET_UINT},
                   [OLD_INVERSION] = {"old_inversion", VET_UINT},
                   [WRITES] = {"writes", VET_INT},
                   [SALT] = {"salt", VET_UINT},
                   [INVERSION] = {"inversion", VET_UINT}},
        .region = VET_SHAPE(vectors / VECTORS_EACH),
    };
    vet_kernel_add_int(&dispatch.kernel, "VECTORS_EACH", VECTORS_EACH);
    vet_plan_dispatch(plan, &dispatch);
}

bool vet_memory_test_create(vet_memory_test *test, vet_session *session, double bytes,
                            uint64_t seed, vet_error *error) {
    *test = (vet_memory_test){.plan.caps = session->caps, .seed = seed};
    vet_shape group = vet_plan_group(&test->plan, VET_SHAPE(GROUP));
    test->block_bytes = choose_block_bytes(&session->caps.limits, group, bytes);
    if (test->block_bytes == 0)
        return vet_unavailable(error, "--memory leaves nothing to test");
    declare(&test->plan, group, test->block_bytes);
    if (!vet_plan_finish(&test->plan, error) || !vet_plan_fits(&test->plan, error))
        return false;
    vet_execution_create(&test->kernel, session, NULL, &test->plan);
    if (!vet_execution_compile(&test->kernel, error))
        return false;
    vet_memory_desc desc = {VET_ON_DEVICE, sizeof(findings), VET_UINT, test->plan.buffers[1].shape};
    test->findings.memory = session->backend->memory_create(session->context, &desc, error);
    test->findings.bytes = desc.bytes;
    return test->findings.memory;
}

void vet_memory_test_clear(vet_memory_test *test) {
    const vet_session *session = test->kernel.session;
    if (session) {
        VET_EACH (block, test->blocks)
            session->backend->memory_destroy(session->context, block->memory);
        session->backend->memory_destroy(session->context, test->findings.memory);
    }
    free(test->blocks.items);
    vet_execution_clear(&test->kernel);
    vet_plan_clear(&test->plan);
    *test = (vet_memory_test){0};
}

// Each odd pattern is the one before it, inverted.
static uint32_t salt_of(const vet_memory_test *test, size_t block, uint64_t pattern) {
    return (uint32_t)vet_random(test->seed, block, pattern / 2);
}

static uint32_t inversion_of(uint64_t pattern) {
    return pattern % 2 ? UINT32_MAX : 0;
}

static arguments arguments_for(const vet_memory_test *test, size_t index, size_t place,
                               bool advances) {
    const vet_memory_block *block = &test->blocks.items[index];
    bool kept = index == FADING_BLOCK && test->passes >= VET_MEMORY_FULL_PASSES;
    return (arguments){{
        [PLACE] = (uint32_t)(1 + place * sizeof(block_findings) / sizeof(uint32_t)),
        [CHECKS] = block->known,
        [OLD_SALT] = salt_of(test, index, block->pattern),
        [OLD_INVERSION] = inversion_of(block->pattern),
        [WRITES] = !block->known || (advances && !kept),
        [SALT] = salt_of(test, index, block->pattern + 1),
        [INVERSION] = inversion_of(block->pattern + 1),
    }};
}

// One launch for each of `count` blocks. If any is left out, `wrong` says so and nothing is found.
static bool sweep(vet_memory_test *test, size_t first, size_t count, bool advances, findings *found,
                  char **wrong, vet_error *error) {
    vet_session *session = test->kernel.session;
    const vet_dispatch *dispatch = &test->plan.steps.items[0].dispatch;
    vet_block grid = vet_grid_whole(dispatch);
    arguments values[BLOCKS_A_STEP];
    vet_command commands[BLOCKS_A_STEP];
    for (size_t i = 0; i < count; i++) {
        vet_range range = {test->blocks.items[first + i].memory, 0, test->block_bytes};
        values[i] = arguments_for(test, first + i, i, advances);
        commands[i] = (vet_command){
            test->kernel.steps[0].program, {range, test->findings}, .values = &values[i]};
        vet_grid_aim(dispatch, grid, &commands[i]);
    }
    if (!vet_session_fill(session, test->findings, 0, error) ||
        !vet_session_submit(session, &(vet_batch){commands, count, .host_clock = true}, error))
        return false;
    const findings *fetched = vet_session_fetch(session, test->findings, error);
    if (!fetched)
        return false;
    bool ran = fetched->workgroups == count * vet_block_groups(grid);
    *found = ran ? *fetched : (findings){0};
    test->left_out += !ran;
    if (!ran)
        *wrong = vet_format("a launch was left out: %" PRIu32 " of %zu workgroups ran",
                            fetched->workgroups, count * vet_block_groups(grid));
    for (size_t i = 0; i < count; i++) {
        test->blocks.items[first + i].known = ran;
        test->blocks.items[first + i].pattern += values[i].words[WRITES];
        if (advances)
            test->moved_bytes +=
                (double)test->block_bytes * (values[i].words[CHECKS] + values[i].words[WRITES]);
    }
    return true;
}

// Some drivers find that they have no room only when the memory is first used.
bool vet_memory_test_grow(vet_memory_test *test, char **wrong, vet_error *error) {
    const vet_session *session = test->kernel.session;
    vet_memory_desc desc = {VET_ON_DEVICE, test->block_bytes, VET_UVEC4,
                            test->plan.buffers[0].shape};
    vet_memory *memory = session->backend->memory_create(session->context, &desc, error);
    if (!memory)
        return false;
    // The first write makes that pattern 2, which begins a pair.
    VET_APPEND(test->blocks, (vet_memory_block){memory, .pattern = 1});
    findings found;
    if (sweep(test, test->blocks.count - 1, 1, false, &found, wrong, error))
        return true;
    test->blocks.count--;
    session->backend->memory_destroy(session->context, memory);
    return false;
}

static void note(vet_memory_test *test, size_t block, const block_findings *found) {
    uint64_t start = (uint64_t)block * test->block_bytes;
    uint64_t first = start + sizeof(uint32_t) * (uint32_t)~found->inverted_first;
    uint64_t last = start + sizeof(uint32_t) * found->last;
    test->first_address = test->wrong_words ? VET_MIN(test->first_address, first) : first;
    test->last_address = VET_MAX(test->last_address, last);
    test->wrong_words += found->wrong_words;
    test->wrong_bits |= found->bits;
}

static char *describe(const vet_memory_test *test) {
    vet_scoped vet_text bits = {0};
    for (int bit = 0; bit < WORD_BITS; bit++)
        if (test->wrong_bits >> bit & 1)
            vet_text_add_item(&bits, ", ", "%d", bit);
    vet_text text = {0};
    vet_text_add(&text, "%" PRIu64 " wrong read%s at 0x%" PRIx64, test->wrong_words,
                 vet_plural(test->wrong_words), test->first_address);
    if (test->last_address != test->first_address)
        vet_text_add(&text, " to 0x%" PRIx64, test->last_address);
    vet_text_add(&text, ", in bit%s %s", vet_plural((size_t)__builtin_popcount(test->wrong_bits)),
                 bits.data ? bits.data : "");
    if (test->last_address < test->block_bytes && test->passes >= VET_MEMORY_FULL_PASSES)
        vet_text_add(&text, ", in the block that is written once");
    return vet_text_take(&text);
}

bool vet_memory_test_step(vet_memory_test *test, char **wrong, vet_error *error) {
    size_t first = test->next_block;
    size_t count = VET_MIN(test->blocks.count - first, (size_t)BLOCKS_A_STEP);
    double start_s = vet_clock_s();
    findings found;
    if (!sweep(test, first, count, true, &found, wrong, error))
        return false;
    test->moving_s += vet_clock_s() - start_s;
    uint64_t wrong_before = test->wrong_words;
    for (size_t i = 0; i < count; i++)
        if (found.blocks[i].wrong_words > 0)
            note(test, first + i, &found.blocks[i]);
    if (test->wrong_words > wrong_before) {
        test->faults++;
        *wrong = describe(test);
    }
    test->next_block = first + count < test->blocks.count ? first + count : 0;
    test->passes += test->next_block == 0;
    return true;
}

static bool flip(vet_memory_test *test, size_t address, unsigned bit, vet_error *error) {
    vet_session *session = test->kernel.session;
    vet_range word = {test->blocks.items[address / test->block_bytes].memory,
                      address % test->block_bytes, sizeof(uint32_t)};
    uint32_t *value = vet_session_fetch(session, word, error);
    if (!value)
        return false;
    *value ^= 1U << bit;
    return vet_session_send(session, word, error);
}

bool vet_memory_test_audit(vet_memory_test *test, char **wrong, vet_error *error) {
    size_t block = test->blocks.count - 1;
    if (!test->blocks.items[block].known)
        return true;
    uint64_t choice = vet_mix(test->passes);
    size_t word = choice / WORD_BITS % (test->block_bytes / sizeof(uint32_t));
    size_t address = block * test->block_bytes + word * sizeof(uint32_t);
    unsigned bit = choice % WORD_BITS;
    findings found;
    if (!flip(test, address, bit, error) || !sweep(test, block, 1, false, &found, wrong, error))
        return false;
    if (!*wrong && !(found.blocks[0].bits >> bit & 1))
        *wrong = vet_format("the kernel missed a bit that was flipped on purpose");
    return flip(test, address, bit, error);
}

bool vet_memory_test_inject(vet_memory_test *test, const char *fault, vet_error *error) {
    if (vet_same(fault, "memory-bit"))
        return flip(test, vet_memory_test_bytes(test) / 2, INJECTED_BIT, error);
    if (vet_same(fault, "memory-fade"))
        return flip(test, INJECTED_FADE_ADDRESS, INJECTED_BIT, error);
    return true;
}

json_t *vet_memory_test_to_json(const vet_memory_test *test) {
    json_t *json = json_object();
    vet_json_set_real(json, "bytes", (double)vet_memory_test_bytes(test));
    vet_json_set_real(json, "passes", (double)test->passes);
    vet_json_set_real(json, "faults", (double)test->faults);
    vet_json_set_real(json, "wrong_words", (double)test->wrong_words);
    vet_json_set_real(json, "left_out", (double)test->left_out);
    if (test->wrong_words > 0) {
        vet_scoped char *fault = describe(test);
        vet_json_set_text(json, "fault", fault);
        vet_json_set_real(json, "first_address", (double)test->first_address);
        vet_json_set_real(json, "last_address", (double)test->last_address);
        vet_json_set_real(json, "wrong_bits", test->wrong_bits);
    } else if (test->moving_s > 0 && test->left_out == 0) {
        vet_json_set_real(json, "bytes_per_s", round(test->moved_bytes / test->moving_s));
    }
    return json;
}
