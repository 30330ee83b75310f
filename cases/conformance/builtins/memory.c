// OpenCL C's vector loads and stores, its shuffles and its asynchronous copies.
#include "builtin.h"

// Where a call's vector starts in its array. An unaligned one is given the array's second scalar.
static unsigned start_of(const builtin_call *call) {
    unsigned n = call->overload->n;
    unsigned offset = (unsigned)call->j;
    if (call->overload->flags & ALIGNED)
        return offset * (n == 3 ? 4 : n);
    return 1 + offset * n;
}

static void choose_offset(builtin_call *call, uint64_t random) {
    call->b = random % 2;
}

static whole loaded(const builtin_call *call) {
    return vet_call_whole(call, 0, start_of(call) + call->lane);
}

static vet_allowed loaded_half(const builtin_call *call) {
    return vet_allow_widened_half(call, (uint64_t)loaded(call));
}

static bool is_stored(const builtin_call *call) {
    return call->lane >= start_of(call) && call->lane < start_of(call) + call->overload->n;
}

static whole untouched(void) {
    return UINT64_MAX / UINT8_MAX * UNTOUCHED;
}

static whole stored(const builtin_call *call) {
    return is_stored(call) ? vet_call_whole(call, 0, call->lane - start_of(call)) : untouched();
}

static vet_allowed stored_half(const builtin_call *call) {
    bool is_padding = (call->overload->flags & ALIGNED) && call->overload->n == 3 &&
                      call->lane == start_of(call) + 3;
    if (is_padding)
        return vet_allow_anything();
    if (!is_stored(call))
        return vet_call_allow_whole(call, untouched());
    builtin_call own = *call;
    own.a = vet_call_real(call, 0, call->lane - start_of(call));
    return vet_call_is_defined(&own) ? vet_allow_half(call, own.a) : vet_allow_anything();
}

static void choose_half(builtin_call *call, uint64_t random) {
    vet_adjust_to_ties(call, random);
    choose_offset(call, random >> 32);
}

#define LOAD(text, sizes)                                                                          \
    {                                                                                              \
        "vloadn", "Tn = T[] uint", NUMBERS, {.whole = loaded}, .code = (text), .widths = (sizes),  \
                                                               .flags = MOVES_BITS | MIXES_LANES,  \
                                                               .adjust = choose_offset             \
    }
#define STORE(text, sizes)                                                                         \
    {                                                                                              \
        "vstoren", "T[] = Tn uint", NUMBERS, {.whole = stored}, .code = (text), .widths = (sizes), \
                                                                .flags = MOVES_BITS | MIXES_LANES, \
                                                                .adjust = choose_offset            \
    }
#define LOAD_HALF(name, text, sizes, alignment)                                                    \
    {                                                                                              \
        name, "Tn = half[] uint", FLOATS, {.allow = loaded_half},                                  \
            .code = (text), .widths = (sizes), .flags = MIXES_LANES | (alignment),                 \
            .adjust = choose_offset                                                                \
    }
#define STORE_HALF(name, text, sizes, alignment, mode)                                             \
    {                                                                                              \
        name, "half[] = Tn uint", REALS, {.allow = stored_half},                                   \
            .code = (text), .widths = (sizes), .flags = MIXES_LANES | (alignment),                 \
            .rounding = (mode), .adjust = choose_half                                              \
    }
#define STORE_HALVES(suffix, mode)                                                                 \
    STORE_HALF("vstore_half" suffix, "vstore_half" suffix "(a, b, r + 1);", ONLY(1), 0, mode),     \
        STORE_HALF("vstore_halfn" suffix, "vstore_half$n" suffix "(a, b, r + 1);", VECTORS, 0,     \
                   mode),                                                                          \
        STORE_HALF("vstorea_halfn" suffix, "vstorea_half$n" suffix "(a, b, r);", VECTORS, ALIGNED, \
                   mode)

// An invocation's own part of local memory, and an array in private memory.
#define IN_LOCAL "local $T *p = (local $T *)(tile + 48 * l);\n"
#define IN_PRIVATE "$T p[3 * $N];\n"
#define LOAD_FROM_P                                                                                \
    "for (int i = 0; i < 3 * $N; i++)\n"                                                           \
    "    p[i] = a[i];\n"                                                                           \
    "r = vload$n(b, p + 1);"
#define STORE_TO_P                                                                                 \
    "for (int i = 0; i < 3 * $N; i++)\n"                                                           \
    "    p[i] = r[i];\n"                                                                           \
    "vstore$n(a, b, p + 1);\n"                                                                     \
    "for (int i = 0; i < 3 * $N; i++)\n"                                                           \
    "    r[i] = p[i];"

const builtin vet_opencl_loads[] = {
    LOAD("r = vload$n(b, a + 1);", VECTORS),
    LOAD(IN_LOCAL LOAD_FROM_P, VECTORS & ~ONLY(16)),
    LOAD(IN_PRIVATE LOAD_FROM_P, VECTORS),
    STORE("vstore$n(a, b, r + 1);", VECTORS),
    STORE(IN_LOCAL STORE_TO_P, VECTORS & ~ONLY(16)),
    STORE(IN_PRIVATE STORE_TO_P, VECTORS),
    LOAD_HALF("vload_half", "r = vload_half(b, a + 1);", ONLY(1), 0),
    LOAD_HALF("vload_halfn", "r = vload_half$n(b, a + 1);", VECTORS, 0),
    LOAD_HALF("vloada_halfn", "r = vloada_half$n(b, a);", VECTORS, ALIGNED),
    STORE_HALVES("", USUAL_ROUNDING),
    STORE_HALVES("_rte", TO_NEAREST),
    STORE_HALVES("_rtz", TO_ZERO),
    STORE_HALVES("_rtp", UPWARD),
    STORE_HALVES("_rtn", DOWNWARD),
    {0},
};

// The mask is the last argument, and its high bits are ignored.
static whole shuffled(const builtin_call *call) {
    size_t sources = call->overload->argument_count - 1;
    unsigned m = call->overload->m;
    unsigned index = (unsigned)(call->w[sources] % (sources * m));
    return vet_call_whole(call, index / m, index % m);
}

static whole step_of(const builtin_call *call) {
    return call->overload->n == 3 ? 4 : call->overload->n;
}

#define SHUFFLE .widths = VECTORS & ~ONLY(3), .flags = MOVES_BITS | MIXES_LANES

const builtin vet_opencl_shuffles[] = {
    {"shuffle", "Tn = Tm Un", NUMBERS, {.whole = shuffled}, SHUFFLE},
    {"shuffle2", "Tn = Tm Tm Un", NUMBERS, {.whole = shuffled}, SHUFFLE},
    {"vec_step", "int = Tn", NUMBERS, {.whole = step_of}, .flags = MOVES_BITS},
    {0},
};

// The first argument of another invocation of the workgroup.
static whole argument_at(const builtin_call *call, size_t local) {
    builtin_call other = *call;
    other.number = call->number - call->number % CALL_GROUP + local;
    return vet_call_whole(&other, 0, call->lane);
}

static whole mirrored(const builtin_call *call) {
    return argument_at(call, CALL_GROUP - 1 - call->number % CALL_GROUP);
}

static whole copied_but_last(const builtin_call *call) {
    return call->number % CALL_GROUP < CALL_GROUP - 1 ? call->i : untouched();
}

// Twenty elements are gathered at a stride of 3, and scattered at a stride of 2.
enum { STRIDED = 20 };

static whole gathered(const builtin_call *call) {
    return argument_at(call, 3 * (call->number % CALL_GROUP % STRIDED));
}

static whole scattered(const builtin_call *call) {
    size_t local = call->number % CALL_GROUP;
    return local % 2 == 0 && local / 2 < STRIDED ? argument_at(call, 3 * (local / 2)) : untouched();
}

#define COPIED (ONLY(VET_UINT8) | ONLY(VET_INT16) | FLOATS | ONLY(VET_UINT64))
#define WITH_TILE "local $T$n *p = (local $T$n *)tile;\n"

// A workgroup's part of an array starts at `a - l`. The last barrier frees the tile.
const builtin vet_opencl_copies[] = {
    {"async_work_group_copy",
     "Tn* Tn* = Tn*",
     COPIED,
     {.whole = mirrored},
     {.whole = copied_but_last},
     WITH_TILE "event_t e = $F(p, a - l, 64, 0);\n"
               "wait_group_events(1, &e);\n"
               "*r = p[63 - l];\n"
               "e = $F(s - l, p, 63, 0);\n"
               "wait_group_events(1, &e);\n"
               "barrier(CLK_LOCAL_MEM_FENCE);",
     .flags = ALONE | MOVES_BITS},
    {"async_work_group_strided_copy",
     "Tn* Tn* = Tn*",
     COPIED,
     {.whole = gathered},
     {.whole = scattered},
     WITH_TILE "event_t e = $F(p, a - l, 20, 3, 0);\n"
               "wait_group_events(1, &e);\n"
               "*r = p[l % 20];\n"
               "e = $F(s - l, p, 20, 2, 0);\n"
               "wait_group_events(1, &e);\n"
               "barrier(CLK_LOCAL_MEM_FENCE);",
     .flags = ALONE | MOVES_BITS},
    {"wait_group_events",
     "T = T*",
     UINTS,
     {.whole = mirrored},
     .code = "event_t e[2];\n"
             "e[0] = async_work_group_copy(tile, a - l, 16, 0);\n"
             "e[0] = async_work_group_copy(tile + 16, a - l + 16, 16, e[0]);\n"
             "e[1] = async_work_group_copy(tile + 32, a - l + 32, 32, 0);\n"
             "$F(2, e);\n"
             "r = tile[63 - l];",
     .flags = ALONE},
    {"prefetch",
     "Tn = Tn*",
     COPIED,
     {.whole = vet_call_first},
     .code = "$F(a, 1);\n"
             "r = *a;",
     .flags = MOVES_BITS},
    {0},
};

#define ACROSS(barrier)                                                                            \
    "T = T", UINTS, {.whole = mirrored}, .code = "tile[l] = a;\n" barrier "\nr = tile[63u - l];",  \
                                         .flags = ALONE

// What a fence orders is the matter of the topic `ordering`. Here it must compile and harm nothing.
#define FENCE(call)                                                                                \
    "T = T", UINTS, {.whole = vet_call_first}, .code = "tile[l] = a;\n" call "\nr = tile[l];"

const builtin vet_opencl_barriers[] = {
    {"barrier", ACROSS("$F(CLK_LOCAL_MEM_FENCE);")},
    {"mem_fence", FENCE("$F(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);")},
    {"read_mem_fence", FENCE("$F(CLK_LOCAL_MEM_FENCE);")},
    {"write_mem_fence", FENCE("$F(CLK_LOCAL_MEM_FENCE);")},
    {0},
};

// Older versions, and those of OpenGL ES, do not say that barrier() orders shared memory.
const builtin vet_glsl_barriers[] = {
    {"barrier", ACROSS("#if __VERSION__ < 450\nmemoryBarrierShared();\n#endif\n$F();")},
    {"memoryBarrier", FENCE("$F();")},
    {"memoryBarrierBuffer", FENCE("$F();")},
    {"memoryBarrierShared", FENCE("$F();")},
    {"memoryBarrierImage", FENCE("$F();")},
    {"groupMemoryBarrier", FENCE("$F();")},
    {0},
};
