// Sums of blocks drawn at random from a working set: the bandwidth of each level of memory.
//
// A team of invocations reads a whole block together. Teams draw apart from each other, so a cache
// serves about the share of the reads that it holds of the set, whatever its replacement policy.
#include "../words.h"

enum { BYTES, TEAMS, ROUNDS };
enum { TEAM = 256, BLOCK_BYTES = 1 << 14, BLOCK_WORDS = BLOCK_BYTES / sizeof(uint32_t) };

static uint32_t blocks_of(const vet_settings *settings) {
    return (uint32_t)(settings->value[BYTES] / BLOCK_BYTES);
}

static uint32_t first_state(const vet_settings *settings, size_t team) {
    return (uint32_t)vet_random(settings->seed, 1, team);
}

static void fill_states(const vet_settings *settings, vet_span span) {
    for (size_t i = 0; i < span.count; i++)
        ((uint32_t *)span.data)[i] = first_state(settings, span.first + i);
}

static void plan_kernel(const vet_settings *settings, vet_plan *plan, vet_kernel kernel) {
    uint32_t teams = (uint32_t)settings->value[TEAMS];
    vet_shape vectors = VET_SHAPE(blocks_of(settings) * (BLOCK_WORDS / 4));
    plan->checked = VET_SHAPE(teams);
    vet_buffer states = vet_plan_buffer(
        plan, (vet_buffer_desc){"states", VET_UINT, VET_SHAPE(teams), .fill = fill_states});
    vet_buffer set = vet_plan_buffer(
        plan, (vet_buffer_desc){"set", VET_UVEC4, vectors, .fill = vet_fill_random_words});
    vet_buffer sums = vet_plan_buffer(
        plan, (vet_buffer_desc){"sums", VET_UINT, VET_SHAPE(TEAM, teams), .output = true});
    kernel.group = VET_SHAPE(TEAM, 1);
    vet_dispatch dispatch = {
        .kernel = kernel,
        .buffers = {{"states", states, VET_READ},
                    {"set", set, VET_READ},
                    {"sums", sums, VET_WRITE}},
        .values = {{"blocks", VET_UINT, {blocks_of(settings)}},
                   {"rounds", VET_INT, {settings->value[ROUNDS]}}},
    };
    vet_plan_dispatch(plan, &dispatch);
}

static void plan_simd(const vet_settings *settings, vet_plan *plan) {
    plan_kernel(settings, plan, (vet_kernel){"peak/cache.cpp", .language = VET_NATIVE_CPP});
}

static void plan_plain(const vet_settings *settings, vet_plan *plan) {
    plan_kernel(settings, plan, (vet_kernel){"peak/cache.kernel"});
}

static bool validate(const vet_settings *settings, vet_error *error) {
    return fmod(settings->value[BYTES], BLOCK_BYTES) == 0 ||
           vet_fail(error, "working_set must be a multiple of %d", BLOCK_BYTES);
}

static size_t reference_bytes(const vet_settings *settings) {
    return blocks_of(settings) * sizeof(uint32_t);
}

// The sum of each block.
static bool reference(const vet_settings *settings, void *table, vet_error *error) {
    uint32_t *sums = table;
    size_t blocks = blocks_of(settings);
#pragma omp parallel for
    for (size_t block = 0; block < blocks; block++) {
        uint32_t sum = 0;
        for (size_t i = 0; i < BLOCK_WORDS; i++)
            sum += vet_word_at(settings, block * BLOCK_WORDS + i);
        sums[block] = sum;
    }
    return true;
}

// Variants share a block out among a team in different ways, so its sums are checked together. Each
// has the team's number added, which tells teams apart where there is one block.
static void check(const vet_answer *answer, size_t first, size_t end, vet_tally *tally) {
    const vet_settings *settings = answer->settings;
    const uint32_t *block_sums = answer->reference;
    const uint32_t *sums = answer->outputs[0].data;
    for (size_t team = first; team < end; team++) {
        uint32_t expected = (uint32_t)team * TEAM;
        uint32_t state = first_state(settings, team);
        for (size_t round = 0; round < (size_t)settings->value[ROUNDS]; round++) {
            state = state * 0x93d765ddU + 1;
            expected += block_sums[(state >> 16) * blocks_of(settings) >> 16];
        }
        uint32_t got = 0;
        for (size_t i = 0; i < TEAM; i++)
            got += sums[team * TEAM + i];
        vet_expect_equal(tally, team, "the sum of a team", got, expected);
    }
}

static double work(const vet_settings *settings) {
    return settings->value[TEAMS] * settings->value[ROUNDS] * BLOCK_BYTES;
}

const vet_case vet_cache = {
    .name = "cache",
    .summary = "the bandwidth of reads, over growing working sets",
    .version = 1,
    .params =
        {
            [BYTES] = {"working_set", "in bytes", VET_WHOLE, BLOCK_BYTES, 0x1p30,
                       .sizes = {1 << 15, 1 << 27, 1 << 27, 1 << 30}, .doubles_from = BLOCK_BYTES},
            [TEAMS] = {"teams", "of 256 invocations", VET_WHOLE, 1, 1 << 16,
                       .sizes = {5, 64, 1056, 4224}},
            [ROUNDS] = {"rounds", "of one block of 16 KiB in a team", VET_WHOLE, 1, 1 << 14, 256,
                        .tiny = 7},
        },
    .variants =
        {
            {"simd", "C++ that reads a block in order", plan_simd},
            {"plain", "four loads of 16 bytes per invocation and block", plan_plain},
        },
    .validate = validate,
    .reference_bytes = reference_bytes,
    .reference = reference,
    .check = check,
    .work = work,
    .unit = "B",
};
