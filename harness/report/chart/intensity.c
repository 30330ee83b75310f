// Counts each workload's operations and bytes from its kernel. A multiply-add is two operations.
#include "report/chart/intensity.h"

static double bytes_of(const char *type) {
    return vet_same(type, "f64") ? sizeof(double) : sizeof(float);
}

// The unit is a byte. An element is two loads, a multiply-add and a store.
static vet_intensity of_saxpy(const json_t *params) {
    const char *type = vet_json_is(params, "precision", "f64") ? "f64" : "f32";
    return (vet_intensity){type, .operations = 2 / (3 * bytes_of(type)), .bytes = 1};
}

// The unit is one step of a cell, which reads and writes two floats. The tiled variant does that
// once for `fuse` steps. Where it chose their number itself, it took at most MOST_FUSED.
static vet_intensity of_gray_scott(const json_t *result, const json_t *params) {
    enum { OPERATIONS = 19, BYTES = 16, MOST_FUSED = 8 };
    double fused = vet_json_real(params, "fuse");
    if (!vet_json_is(result, "variant", "tiled"))
        fused = 1;
    else if (fused < 1)
        fused = MOST_FUSED;
    return (vet_intensity){"f32", OPERATIONS, BYTES / fused};
}

// The unit is an operation. Each of the three matrices is moved once.
static vet_intensity of_gemm(const json_t *params) {
    const char *type = vet_json_text(params, "type");
    double m = vet_json_real(params, "m");
    double n = vet_json_real(params, "n");
    double k = vet_json_real(params, "k");
    double bytes = bytes_of(type) * (m * k + k * n + m * n);
    return (vet_intensity){type, .operations = 1, .bytes = bytes / (2 * m * n * k)};
}

vet_intensity vet_intensity_of(const json_t *result) {
    const json_t *params = json_object_get(result, "params");
    if (vet_json_is(result, "case", "saxpy"))
        return of_saxpy(params);
    if (vet_json_is(result, "case", "gray-scott"))
        return of_gray_scott(result, params);
    if (vet_json_is(result, "case", "gemm"))
        return of_gemm(params);
    // A step adds to a position, which it reads and writes, and writes a colour.
    if (vet_json_is(result, "case", "particles"))
        return (vet_intensity){"f32", .operations = 1, .bytes = 48};
    // A step sums six neighbours, weighs that and the cell, and reads and writes a float.
    if (vet_json_is(result, "case", "diffusion3d"))
        return (vet_intensity){"f32", .operations = 8, .bytes = 8};
    return (vet_intensity){0};
}
