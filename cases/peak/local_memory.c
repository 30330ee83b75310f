// Sums of a tile that a workgroup holds: the bandwidth of shared memory.
#include "../words.h"

enum { N, ROUNDS };

// A round reads READS vectors that lie APART, from one of PLACES, and moves on by STRIDE. The tile
// is under the 16 KiB that every target has.
enum { READS = 16, APART = 32, PLACES = 512, STRIDE = 40, TILE = PLACES + (READS - 1) * APART };

static void plan_plain(const vet_settings *settings, vet_plan *plan) {
    vet_buffer pattern =
        vet_plan_buffer(plan, (vet_buffer_desc){"pattern", VET_UVEC4, VET_SHAPE(TILE),
                                                .fill = vet_fill_random_words});
    vet_buffer sums = vet_plan_buffer(
        plan, (vet_buffer_desc){"sums", VET_UINT, VET_SHAPE((uint32_t)settings->value[N]),
                                .output = true});
    vet_dispatch dispatch = {
        .kernel = {"peak/local_memory.kernel", .kind = VET_GROUP,
                   .group = vet_plan_group(plan, VET_SHAPE(256)),
                   .constants = {{"COUNT", VET_INT, {settings->value[N]}},
                                 {"TILE", VET_INT, {TILE}},
                                 {"PLACES", VET_INT, {PLACES}},
                                 {"APART", VET_INT, {APART}}},
                   .shared = {{"tile", VET_UVEC4, TILE}}},
        .buffers = {{"pattern", pattern, VET_READ}, {"sums", sums, VET_WRITE}},
        .values = {{"rounds", VET_INT, {settings->value[ROUNDS]}}, {"stride", VET_INT, {STRIDE}}},
    };
    vet_plan_dispatch(plan, &dispatch);
}

static size_t reference_bytes(const vet_settings *settings) {
    return PLACES * sizeof(uint32_t);
}

// The sum for each first place.
static bool reference(const vet_settings *settings, void *table, vet_error *error) {
    uint32_t of_round[PLACES] = {0};
    for (size_t place = 0; place < PLACES; place++)
        for (size_t word = 0; word < (size_t)4 * READS; word++)
            of_round[place] += vet_word_at(settings, 4 * (place + word / 4 * APART) + word % 4);
    uint32_t *sums = table;
    for (size_t place = 0; place < PLACES; place++) {
        sums[place] = 0;
        for (size_t round = 0; round < (size_t)settings->value[ROUNDS]; round++)
            sums[place] += of_round[(place + round * STRIDE) % PLACES];
    }
    return true;
}

static void check(const vet_answer *answer, size_t first, size_t end, vet_tally *tally) {
    const uint32_t *sums = answer->reference;
    const uint32_t *got = answer->outputs[0].data;
    for (size_t i = first; i < end; i++)
        vet_expect_equal(tally, i, "the sum", got[i], (uint32_t)(sums[i % PLACES] + i));
}

static double work(const vet_settings *settings) {
    return settings->value[N] * settings->value[ROUNDS] * READS * 16;
}

static vet_peak peak(const vet_settings *settings) {
    return VET_PEAK_SHARED;
}

const vet_case vet_local_memory = {
    .name = "local-memory",
    .summary = "the bandwidth of shared (local) memory",
    .version = 1,
    .params =
        {
            [N] = {"n", "invocations", VET_WHOLE, 1, VET_MAX_ELEMENTS,
                   .sizes = {1031, 1 << 14, 1 << 19, 1 << 22}},
            [ROUNDS] = {"rounds", "of 256 bytes in an invocation", VET_WHOLE, 1, 16384, 250},
        },
    .variants = {{"plain", "reads of 16 bytes without bank conflicts", plan_plain}},
    .reference_bytes = reference_bytes,
    .reference = reference,
    .check = check,
    .work = work,
    .unit = "B",
    .peak = peak,
};
