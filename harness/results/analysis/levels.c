// Cuts a curve into stretches of like rates, and names them after the caches that are stated.
#include "results/analysis/levels.h"

#include "base/text.h"
#include "results/result.h"

#include <math.h>

enum { MOST_CACHES = 4, MEMORY = MOST_CACHES + 1, LEAST_POINTS = 2, MOST_ON_A_SLOPE = 8 };

// The rates of a plateau lie within this factor of each other.
static const double flatness = 1.25;
// Where no size is stated: every first cache holds the one, and few last caches hold the other.
static const double first_cache_bytes = 0x1p16, memory_bytes = 0x1p28;

typedef struct {
    double bytes, rate;
    const json_t *result;
} point;

bool vet_is_curve_point(const json_t *result) {
    return vet_json_is(result, "case", "latency") || vet_json_is(result, "case", "cache");
}

static int by_bytes(const void *a, const void *b) {
    return VET_ORDER(((const point *)a)->bytes, ((const point *)b)->bytes);
}

static int by_rate(const void *a, const void *b) {
    return VET_ORDER(((const point *)a)->rate, ((const point *)b)->rate);
}

// `sizes` is indexed by level. An API states only a GPU's last cache, which is its second.
static void find_stated(const json_t *document, const json_t *device, double *sizes) {
    if (vet_json_is(device, "kind", "gpu")) {
        sizes[2] = vet_json_real(device, "cache_bytes");
        return;
    }
    VET_JSON_EACH (cache, json_object_get(json_object_get(document, "machine"), "caches")) {
        double level = vet_json_real(cache, "level");
        if (level >= 1 && level <= MOST_CACHES)
            sizes[(int)level] = vet_json_real(cache, "bytes");
    }
}

// The first level that holds the plateau's middle, and half of its end. Levels of no stated size
// are counted off.
static int level_of(const vet_level *plateau, int previous, const double *sizes) {
    double middle_bytes = sqrt(plateau->first_bytes * plateau->last_bytes);
    double held_bytes = fmax(middle_bytes, plateau->last_bytes / 2);
    int counted = VET_MAX(previous + 1, plateau->first_bytes <= first_cache_bytes ? 1 : 2);
    bool stated = false;
    for (int level = 1; level <= MOST_CACHES; level++) {
        if (held_bytes <= sizes[level])
            return stated ? level : VET_MIN(level, counted);
        stated |= sizes[level] > 0;
    }
    return stated || plateau->last_bytes >= memory_bytes ? MEMORY : VET_MIN(counted, MEMORY);
}

static size_t plateau_length(const point *points, size_t count) {
    double least = points[0].rate;
    double most = least;
    size_t length = 1;
    for (; length < count; length++) {
        least = fmin(least, points[length].rate);
        most = fmax(most, points[length].rate);
        if (most > flatness * least)
            break;
    }
    return length;
}

vet_levels vet_levels_find(const json_t *document, const json_t *points) {
    vet_scoped VET_LIST(point) curve = {0};
    VET_JSON_EACH (result, points) {
        point measured = {vet_json_real(json_object_get(result, "params"), "working_set"),
                          vet_json_real(json_object_get(result, "rate"), "value"), result};
        if (vet_json_is(result, "status", "pass") && measured.bytes > 0 && measured.rate > 0)
            VET_APPEND(curve, measured);
    }
    vet_levels levels = {0};
    if (!curve.items)
        return levels;
    qsort(curve.items, curve.count, sizeof(point), by_bytes);
    double sizes[MEMORY + 1] = {0};
    find_stated(document, vet_device_of(document, curve.items[0].result), sizes);

    int previous = 0;
    size_t previous_length = 0;
    for (size_t first = 0, length; first < curve.count; first += length) {
        point *plateau = &curve.items[first];
        length = plateau_length(plateau, curve.count - first);
        // The end of a slope may be near enough to a plateau to cut that in two.
        size_t rest = curve.count - first - 1;
        if (length > 1 && length < MOST_ON_A_SLOPE && plateau_length(plateau + 1, rest) > length) {
            length = 1;
            continue;
        }
        vet_level found = {.first_bytes = plateau[0].bytes,
                           .last_bytes = plateau[length - 1].bytes};
        // A single point is on a slope, unless the curve begins or ends with it.
        bool at_end = first == 0 || first + length == curve.count;
        if (length < LEAST_POINTS && !(at_end && curve.count > LEAST_POINTS))
            continue;
        int level = level_of(&found, previous, sizes);
        // The caches still serve a share of any set, and of the largest one the least.
        const json_t *largest = plateau[length - 1].result;
        qsort(plateau, length, sizeof(point), by_rate);
        found.typical = level == MEMORY ? largest : plateau[length / 2].result;
        found.stated_bytes = sizes[level];
        VET_SET(found.name, level == MEMORY ? "memory" : "L%d", level);
        // Of two plateaus in one cache the longer stands for it, and of two in memory the later.
        if (level == previous && level != MEMORY && length <= previous_length)
            continue;
        levels.count -= level == previous;
        VET_APPEND(levels, found);
        previous = level;
        previous_length = length;
    }
    return levels;
}
