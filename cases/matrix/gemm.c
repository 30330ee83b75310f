// A whole matrix product, C = A B, of any shape.
//
// Each type is stored in the order that its hardware reads fastest. In f32 and f64, A lies by
// columns and B by rows; in the narrow types, A lies by rows and B by columns. C lies by rows.
#include "gemm.h"

#include "units.h"

enum { FACTOR_A, FACTOR_B };
enum { WHOLE_FACTORS, REAL_FACTORS };
enum { VECTOR_BYTES = 16 };

// In the order of the parameter's choices.
static const int formats[] = {VET_FORMAT_F32, VET_MATRIX_F64, VET_MATRIX_F16, VET_MATRIX_BF16,
                              VET_MATRIX_INT8};

static int format_of(const vet_settings *settings) {
    return formats[(int)settings->value[TYPE]];
}

static bool is_narrow(const vet_format_info *format) {
    return vet_format_bytes(format) < sizeof(float);
}

vet_product vet_product_of(const vet_settings *settings) {
    const double *value = settings->value;
    vet_product product = {&vet_formats[format_of(settings)], settings->seed, (size_t)value[M],
                           (size_t)value[N], (size_t)value[K]};
    product.stored_m = vet_round_up(product.m, BLOCK);
    product.stored_n = vet_round_up(product.n, BLOCK);
    product.stored_k =
        vet_round_up(product.k, BLOCK_DEPTH_BYTES / vet_format_bytes(product.format));
    product.limit = vet_format_factor_limit(product.format, value[K], 0);
    product.real = value[FACTORS] == REAL_FACTORS;
    return product;
}

static void store_factor(const vet_product *product, vet_span span, size_t index, size_t line,
                         size_t k) {
    bool of_a = span.tag == FACTOR_A;
    if (product->real) {
        float *reals = span.data;
        reals[index] =
            of_a ? vet_product_real_a(product, line, k) : vet_product_real_b(product, line, k);
    } else {
        int64_t whole = of_a ? vet_product_a(product, line, k) : vet_product_b(product, line, k);
        vet_format_store(product->format, span.data, index, whole);
    }
}

static void fill(const vet_settings *settings, vet_span span) {
    vet_product product = vet_product_of(settings);
    bool along_k = is_narrow(product.format);
    size_t lines = span.tag == FACTOR_A ? product.stored_m : product.stored_n;
    size_t width = along_k ? product.stored_k : lines;
    size_t lanes = vet_type_bytes(span.type) / vet_format_bytes(product.format);
    size_t x = span.first * lanes % width;
    size_t y = span.first * lanes / width;
    for (size_t i = 0; i < span.count * lanes; i++) {
        size_t line = along_k ? y : x;
        size_t k = along_k ? x : y;
        store_factor(&product, span, i, line, k);
        if (++x == width) {
            x = 0;
            y++;
        }
    }
}

static vet_buffer add_factor(vet_plan *plan, const vet_product *product, unsigned tag,
                             vet_type type) {
    uint32_t lines = (uint32_t)(tag == FACTOR_A ? product->stored_m : product->stored_n);
    uint32_t depth = (uint32_t)product->stored_k;
    uint32_t lanes = (uint32_t)(vet_type_bytes(type) / vet_format_bytes(product->format));
    vet_shape shape = is_narrow(product->format) ? VET_SHAPE(depth / lanes, lines)
                                                 : VET_SHAPE(lines / lanes, depth);
    const char *name = tag == FACTOR_A ? "a" : "b";
    return vet_plan_buffer(plan, (vet_buffer_desc){name, type, shape, .fill = fill, .tag = tag});
}

// Declares the matrices, and returns a dispatch of the kernel on them. An element of C has `lanes`
// numbers, and so has one of A and B, except in the narrow types, where it is 16 bytes.
static vet_dispatch begin(const vet_product *product, vet_plan *plan, vet_kernel kernel,
                          unsigned lanes) {
    if (product->real && product->format != &vet_formats[VET_FORMAT_F32])
        vet_plan_decline(plan, "real factors are for f32");
    vet_type sum = product->format->sum;
    vet_type c_type = vet_type_vector(sum, lanes);
    vet_type factor_type = is_narrow(product->format) ? VET_UVEC4 : c_type;
    plan->real = sum == VET_DOUBLE ? VET_DOUBLE : VET_FLOAT;
    plan->checked = VET_SHAPE((uint32_t)product->stored_n, (uint32_t)product->stored_m);
    vet_shape c_shape = VET_SHAPE(plan->checked.along[0] / lanes, plan->checked.along[1]);
    vet_buffer a = add_factor(plan, product, FACTOR_A, factor_type);
    vet_buffer b = add_factor(plan, product, FACTOR_B, factor_type);
    vet_buffer c = vet_plan_buffer(plan, (vet_buffer_desc){"c", c_type, c_shape, .output = true});

    size_t k_vectors = product->stored_k * vet_format_bytes(product->format) / VECTOR_BYTES;
    vet_kernel_add_int(&kernel, "M", product->stored_m);
    vet_kernel_add_int(&kernel, "N", product->stored_n);
    vet_kernel_add_int(&kernel, "K", product->stored_k);
    vet_kernel_add_int(&kernel, "K_VECTORS", k_vectors);
    kernel.defines[0] = product->format->define;
    return (vet_dispatch){kernel, {{"a", a, VET_READ}, {"b", b, VET_READ}, {"c", c, VET_WRITE}}};
}

// A workgroup computes one tile of C. The workgroups are numbered along one axis.
static void dispatch_tiles(const vet_product *product, vet_plan *plan, vet_kernel kernel,
                           size_t tile_m, size_t tile_n, unsigned lanes) {
    vet_kernel_add_int(&kernel, "TILE_M", tile_m);
    vet_kernel_add_int(&kernel, "TILE_N", tile_n);
    vet_dispatch dispatch = begin(product, plan, kernel, lanes);
    size_t tiles = product->stored_m / tile_m * (product->stored_n / tile_n);
    dispatch.region = kernel.group;
    dispatch.region.along[0] *= (uint32_t)tiles;
    vet_plan_dispatch(plan, &dispatch);
}

// The number that a tuning parameter's choice names; 0 for "auto".
static size_t tuned(const vet_settings *settings, size_t param) {
    const char *choice = settings->of->params[param].choices[(int)settings->value[param]];
    return strtoul(choice, NULL, 10);
}

static void plan_warpgroup(const vet_settings *settings, vet_plan *plan) {
    enum { WARPGROUPS = 2, TILE_M = 128, TILE_N = 256, STAGES = 4 };
    vet_product product = vet_product_of(settings);
    if (!is_narrow(product.format)) {
        vet_plan_decline(plan, "variant warpgroup is for f16, bf16 and int8");
        return;
    }
    vet_kernel kernel =
        vet_warpgroup_kernel(plan, "matrix/gemm_warpgroup.kernel", format_of(settings), WARPGROUPS);
    vet_kernel_add_int(&kernel, "STAGES", STAGES);
    kernel.dynamic_shared_bytes = STAGES * (TILE_M + TILE_N) * BLOCK_DEPTH_BYTES;
    dispatch_tiles(&product, plan, kernel, TILE_M, TILE_N, 2);
}

// Lines in shared memory have a vector of padding, which spreads them over the banks.
static void plan_subgroup(const vet_settings *settings, vet_plan *plan) {
    enum { TILE = 128, DEEP = BLOCK_DEPTH_BYTES / VECTOR_BYTES };
    vet_product product = vet_product_of(settings);
    if (!is_narrow(product.format)) {
        vet_plan_decline(plan, "variant subgroup is for f16, bf16 and int8");
        return;
    }
    vet_kernel kernel =
        vet_subgroup_kernel(plan, "matrix/gemm_subgroup.kernel", format_of(settings),
                            (unsigned)tuned(settings, SUBGROUPS));
    bool roomy = plan->caps.limits.shared_bytes >= (size_t)2 * TILE * (DEEP + 1) * VECTOR_BYTES;
    uint32_t depth_vectors = roomy ? DEEP : DEEP / 2;
    if (kernel.group.along[0] > TILE * depth_vectors)
        vet_plan_decline(plan, "needs fewer subgroups, which are large on this target");
    vet_kernel_add_int(&kernel, "DEPTH_VECTORS", depth_vectors);
    kernel.shared[0] = (vet_shared){"lines", VET_UVEC4, 2 * TILE * (depth_vectors + 1)};
    dispatch_tiles(&product, plan, kernel, TILE, TILE, 1);
}

static void plan_tiled(const vet_settings *settings, vet_plan *plan) {
    enum { LANES = 4, PATCH_X = 8, PATCH_Y = 4, MOST_SUM_BYTES = 512 };
    vet_product product = vet_product_of(settings);
    if (is_narrow(product.format)) {
        vet_plan_decline(plan, "variant tiled is for f32 and f64");
        return;
    }
    size_t bytes = vet_format_bytes(product.format);
    size_t columns = tuned(settings, COLUMNS);
    size_t rows = VET_MIN(tuned(settings, ROWS), MOST_SUM_BYTES / bytes / columns);
    size_t depth = tuned(settings, DEPTH);
    if (depth == 0) // only OpenCL's compilers were seen to gain from a longer step
        depth = (plan->caps.can & VET_CAN_OPENCL_C) && bytes == sizeof(float) ? 16 : 8;
    vet_shape group = vet_plan_group(plan, VET_SHAPE(16, 8));
    size_t tile_m = group.along[1] * rows;
    size_t tile_n = group.along[0] * columns;
    if (group.along[0] % PATCH_X || group.along[1] % PATCH_Y || BLOCK % tile_m || BLOCK % tile_n) {
        vet_plan_decline(plan, "variant tiled needs a workgroup of at least 8 by 4 whose tile "
                               "divides 256 by 256");
        return;
    }
    vet_type vector = vet_type_vector(product.format->sum, LANES);
    vet_kernel kernel = {"matrix/gemm_tiled.kernel", .kind = VET_GROUP, .group = group};
    vet_kernel_add_int(&kernel, "ROWS", rows);
    vet_kernel_add_int(&kernel, "COLUMNS", columns);
    vet_kernel_add_int(&kernel, "DEPTH", depth);
    kernel.shared[0] = (vet_shared){"tile_a", vector, (uint32_t)(2 * depth * tile_m / LANES)};
    kernel.shared[1] = (vet_shared){"tile_b", vector, (uint32_t)(2 * depth * tile_n / LANES)};
    dispatch_tiles(&product, plan, kernel, tile_m, tile_n, LANES);
}

// The kernel takes each place of its region for a block of C.
static void plan_simd(const vet_settings *settings, vet_plan *plan) {
    vet_product product = vet_product_of(settings);
    if (is_narrow(product.format))
        vet_plan_decline(plan, "variant simd is for f32 and f64");
    vet_kernel kernel = {"matrix/gemm_simd.cpp", .language = VET_NATIVE_CPP,
                         .group = VET_SHAPE(1, 1)};
    vet_dispatch dispatch = begin(&product, plan, kernel, 1);
    dispatch.region =
        VET_SHAPE((uint32_t)product.stored_n / BLOCK, (uint32_t)product.stored_m / BLOCK);
    vet_plan_dispatch(plan, &dispatch);
}

static void plan_plain(const vet_settings *settings, vet_plan *plan) {
    vet_product product = vet_product_of(settings);
    vet_dispatch dispatch = begin(&product, plan, (vet_kernel){"matrix/gemm_plain.kernel"}, 1);
    vet_plan_dispatch(plan, &dispatch);
}

// A multiply-add is two operations. The padding is not counted.
static double work(const vet_settings *settings) {
    return 2 * settings->value[M] * settings->value[N] * settings->value[K];
}

static vet_peak peak(const vet_settings *settings) {
    switch (format_of(settings)) {
    case VET_FORMAT_F32: return VET_PEAK_F32;
    case VET_MATRIX_F64: return VET_PEAK_F64;
    default: return VET_PEAK_UNSTATED;
    }
}

enum { LONGEST = 1 << 15 };

const vet_case vet_gemm =
    {
        .name = "gemm",
        .summary = "a whole matrix product in f32, f64, f16, bf16 and int8",
        .version = 1,
        .params =
            {
                [M] = {"m", "rows of A and C", VET_WHOLE, 1, LONGEST,
                       .sizes = {150, 512, 2048, 8192}},
                [N] = {"n", "columns of B and C", VET_WHOLE, 1, LONGEST,
                       .sizes = {230, 512, 2048, 8192}, .defers = true},
                [K] = {"k", "terms of each sum", VET_WHOLE, 1, LONGEST,
                       .sizes = {29, 512, 2048, 8192}},
                [TYPE] = {"type", "of the factors", VET_CHOICE,
                          .choices = {"f32", "f64", "f16", "bf16", "int8"}, .each = true,
                          .defers = true},
                [FACTORS] = {"factors",
                             "real ones, for f32, draw more power; whole ones sum exactly",
                             VET_CHOICE, .choices = {"whole", "real"}},
                [ROWS] = {"tile_rows",
                          "that an invocation of variant tiled computes, if 512 bytes hold them",
                          VET_CHOICE, .value = 2, .choices = {"4", "8", "16"}, .tuning = true},
                [COLUMNS] = {"tile_columns", "that it computes", VET_CHOICE, .value = 1,
                             .choices = {"4", "8", "16"}, .tuning = true},
                [DEPTH] = {"tile_depth", "terms that variant tiled holds in shared memory",
                           VET_CHOICE, .choices = {"auto", "4", "8", "16"}, .tuning = true},
                [SUBGROUPS] = {"subgroups", "of a workgroup of variant subgroup", VET_CHOICE,
                               .value = 1, .choices = {"4", "8", "16"}, .tuning = true},
            },
        .variants =
            {
                {"warpgroup", "Hopper's wgmma, fed by asynchronous copies", plan_warpgroup},
                {"subgroup", "mma.sync or cooperative matrices", plan_subgroup, VET_SUITS_GPU},
                {"tiled", "tiles in shared memory and in registers", plan_tiled, VET_SUITS_GPU},
                {"simd", "C++ that packs blocks and keeps a tile in SIMD registers", plan_simd},
                {"plain", "one sum an invocation", plan_plain},
            },
        .reference_bytes = vet_gemm_reference_bytes,
        .reference = vet_gemm_reference,
        .check = vet_gemm_check,
        .work = work,
        .unit = "op",
        .peak = peak,
};
