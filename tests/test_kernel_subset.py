"""Every name in docs/kernels.md gives the right answer, and compiles under NVRTC."""

import math
import re

import pytest

from driver import BACKENDS, COMPUTE_BACKENDS, ROOT, by_backend

# The operands are given at run time, so that no compiler folds an expression away.
H, B, N = 0.375, 2.5, -7
OPERANDS = f"h = {H}, b = {B}, n = {N}"
FUNCTIONS = """
#define TWICE(x) (2 * (x))
#include "part.kernel"
VET_OVERLOAD int which(int x) { return 1; }
VET_OVERLOAD int which(float x) { return 2; }
int sum(int first) { int s = 0; UNROLL for (int i = 0; i < 4; i++) s += first + i; return s; }
#if defined(ENTRY_name) && 1 == defined(VET_CPU) + defined(VET_CUDA) + defined(VET_OPENCL) + \\
    defined(VET_VULKAN) + defined(VET_GL) + defined(VET_GLES) + defined(VET_HIP) + \\
    defined(VET_SYCL) + defined(VET_WEBGPU)
#define CHOSEN 1
#endif
#ifdef VET_FRAGMENT
#define DRAWN 1
#else
#define DRAWN 0
#endif
"""


def each_width(kind, four):
    return {f"{kind}2(1, 2).y + {kind}3(1, 2, 3).z * {kind}4(1, 2, 3, {four}).w": 2 + 3 * 4}


SCALARS = {
    **{f"{name}(h)": getattr(math, name)(H) for name in
       "sin cos tan asin acos atan sinh cosh tanh asinh atanh exp sqrt".split()},
    **{f"{name}(b)": getattr(math, name)(B) for name in "acosh log log2".split()},
    **{f"{name}(-b)": getattr(math, name)(-B) for name in "floor ceil trunc".split()},
    "exp2(h)": 2**H, "pow(b, h)": B**H, "inversesqrt(b)": B**-0.5,
    "atan2(h, -b)": math.atan2(H, -B),
    "abs(-b)": B, "abs(n)": 7, "sign(-h)": -1, "roundEven(b)": 2, "fract(-h)": 1 - H,
    "mod(-h, b)": B - H, "min(h, b)": H, "max(n, 3)": 3, "clamp(b, 0.0f, h)": H,
    "mix(b, 4.0f, h)": B + (4 - B) * H, "step(h, b)": 1, "step(b, h)": 0,
    "smoothstep(0.0f, 1.0f, h)": H * H * (3 - 2 * H), "saturate(b)": 1, "saturate(-b)": 0,
    "fast_reciprocal(b)": 1 / B, "fast_sqrt(b)": B**0.5,
    "isnan(uintBitsToFloat(0x7fc00007u + uint(n))) && !isnan(b) ? 1 : 0": 1,
    "isinf(intBitsToFloat(0x7f800007 + n)) && !isinf(b) ? 1 : 0": 1,
    "floatBitsToInt(-b) >> 28": -4, "floatBitsToUint(-b) >> 28u": 12,
    "dot(vec3(h, b, 1), vec3(b, 2, 3))": H * B + 2 * B + 3, "length(vec2(h, b))": math.hypot(H, B),
    "distance(vec2(h, 1), vec2(b, 3))": math.hypot(B - H, 2),
    "normalize(vec2(h, b)).x": H / math.hypot(H, B),
    "cross(vec3(h, b, 0), vec3(1, 2, 0)).z": 2 * H - B,
    "(-vec4(1, 2, 3, h) * b + vec4(1, 1, 1, 1)).w": 1 - H * B, "floor(vec2(h, b)).y": 2,
    "((ivec2(1, -n) << 2) ^ ivec2(0, 5)).y % 7": 4, "int(-b)": -2, "uint(b) + 1u": 3,
    **each_width("vec", "b + 1.5f"), **each_width("ivec", "n + 11"), **each_width("uvec", "n + 11"),
    **each_width("real", "b + 1.5f"), "real(n) / real(REAL_BITS)": N / 32,
    "which(n) + 10 * which(h)": 21, "sum(n)": -22, "TWICE(n) + included()": -9, "CHOSEN": 1,
    "clamp(vec2(h, b), 0.0f, 1.0f).y + min(vec2(h, b), 1.0f).y": 2,
    "mix(vec2(0, 0), vec2(h, b), h).y": B * H,
    "smoothstep(vec2(0, 0), vec2(1, 1), vec2(h, b)).y + mod(vec2(h, b), vec2(1, 2)).y": 1.5,
    "pow(vec3(h, b, b), vec3(1, 1, 2)).z + sin(vec4(0, 0, 0, h)).w": B * B + math.sin(H),
    "clamp(abs(ivec2(n, 1)), 0, 5).x + int(min(uvec2(-n, 1), 3u).x)": 8,
    "truth ? K : 0": 6, "NAME_type(n) * NAME_at(1)": N * 20, "global_y + global_z": 0,
}
# What one language or another has only by its prelude.
OPERATORS = """
int stepped(ivec3 v) { ivec3 first = v++; ++v; ivec3 later = v--; return (--v + later - first).z; }
float indexed(vec4 v, int i) { v[i] = 9.0f; v[0] += v[i + 1]; return v.x + 10.0f * v.z; }
int chained(ivec2 v) { ivec2 w = (v += 1); w <<= 1u; return w.y; }
"""
AGREED = {
    "stepped(ivec3(0, 0, n))": N + 2, "indexed(vec4(1, 2, 3, b), n + 9)": 1 + B + 90,
    "chained(ivec2(0, -n))": 16, "(+vec2(h, b)).y": B, "uvec3(4, 5, 6)[n + 8]": 5,
    "(ivec2(1, -n) << 2u).y": 28, "(ivec4(0, 0, 0, n) >> uvec4(0, 0, 0, 1)).w": -4,
    "(uvec2(1, -n) << 2).y": 28, "(uvec3(0, 0, -n) >> ivec3(0, 0, 1)).z": 3,
    "sign(n) * 7 / 2": -3, "sign(n + 7)": 0, "sign(ivec3(0, n, -n)).z": 1,
    "sign(h) + sign(vec2(0, -h)).y / 4.0f": 0.75, "mod(vec2(h, b), 2.0f).y": 0.5,
    "step(1.0f, vec2(h, b)).y - step(1.0f, vec2(h, b)).x": 1,
    "smoothstep(0.0f, 1.0f, vec2(b, h)).y": H * H * (3 - 2 * H),
    "dot(h, b)": H * B, "length(-b)": B, "distance(h, b)": B - H, "normalize(-h)": -1,
    "bool(n) && bool(h) && !bool(n + 7) ? 1 : 0": 1,
}
STRUCTS = """
#include "part.kernel"
struct inner { ivec2 at; float weights[2]; };
struct outer
{
    inner parts[2];
    span range;
};
outer made(int n) {
    outer it;
    for (int i = 0; i < 2; i++) {
        it.parts[i].at = ivec2(i, n);
        it.parts[i].weights[0] = it.parts[i].weights[1] = 0.5f;
    }
    it.range.low = n;
    return it;
}
int changed(outer copy) { copy.range.low++; return copy.range.low; }
int by_value(int n) { outer a = made(n), b = a; b.range.low = 1; return changed(a) + a.range.low; }
int nested(int n) { struct own { int k; }; own it; it.k = n; return it.k; }
"""
MEMBERS = {"made(n).parts[1].at.x": 1, "by_value(n)": 2 * N + 1, "nested(n)": N}
# What kernels wrote for themselves while the preludes lacked it.
OWN = """
VET_OVERLOAD int sign(int x) { return 5; }
#ifdef VET_OPENCL
typedef struct named { int k; } named;
typedef struct later later;
#else
struct named { int k; };
float dot(float x, float y) { return 6.0f; }
#endif
struct later { int k; };
struct tag { int k; };
int tag(int n) { struct tag a; named b; later c; a.k = b.k = c.k = n; return a.k + b.k + c.k; }
"""
OWN_NAMES = {"sign(n)": 5, "tag(n)": 3 * N}
DOUBLES = {
    "sign(double(-h)) + length(double(b))": B - 1,
    "(sqrt(double(b)) - double(1.5f)) * double(1000)": (B**0.5 - 1.5) * 1000,
    "(double(1) + double(h) / double(1 << 30) - double(1)) * double(1 << 30)": H,
    "unpackDouble2x32(double(b)).y >> 16u": 0x4004, "REAL_BITS": 64,
    **each_width("dvec", "b + 1.5f"),
}
FUSED = {"fma(h, b, 1.0f)": H * B + 1}
HALVES = {"to_vec2(pair(h, b) * pair(b, b) + pair(h, h) - pair(h, 1.0f)).y": B * B + H - 1}
PAIR = "f16vec2 pair(float x, float y) { return to_f16vec2(vec2(x, y)); }"


def expressions(table, before="", keys="", real="float"):
    lines = "".join(f"if (global_x == {i}) r = float({text});\n" for i, text in enumerate(table))
    return f"""
local given, y = buffer("NAME", "float", 2, {{ 10, 20 }}), buffer("y", "float", {len(table)})
local precision = buffer("precision_of_real", "{real}", 1, 0)
pass {{ read = given, write = y, values = {{ {OPERANDS} }},
  constants = {{ K = 6 }}, {keys}
  entry = "name", source = [[{before}
KERNEL {{ float r = -99.0f; bool truth = n < 0; print(r);\n{lines} y_put(r); }}]] }}
check(y, {{ {", ".join(map(repr, table.values()))} }}, {{ absolute = 0.002 }})
"""


PLACES = """
local y = buffer("NAME", "ivec4", { 4, 6, 4 })
pass { kind = "group", group = { 2, 3, 2 }, shared = { tile = "int" }, write = y,
       source = [[KERNEL {
    int own = local_x + GROUP_X * (local_y + GROUP_Y * local_z);
    tile[GROUP_X * GROUP_Y * GROUP_Z - 1 - own] = own;
    barrier();
    NAME_put(ivec4(global_x + 10 * global_y + 100 * global_z,
                   group_x + 10 * group_y + 100 * group_z, own, tile[own]));
}]] }
check(y, function(x, y, z)
  local own = x % 2 + 2 * (y % 3 + 3 * (z % 2))
  return x + 10 * y + 100 * z, x // 2 + 10 * (y // 3) + 100 * (z // 2), own, 11 - own
end)
"""
ATOMICS = """
local y = buffer("y", "int", 8, { 0, 99, 0, 0xfff, 0, 1, 0, 5 })
pass { kind = "group", group = 4, over = 8, update = y, source = [[KERNEL {
    int bit = 1 << global_x;
    atomicAdd(y_at(0), global_x); atomicMin(y_at(1), global_x - 2); atomicMax(y_at(2), global_x);
    atomicAnd(y_at(3), ~bit); atomicOr(y_at(4), bit); atomicXor(y_at(5), bit);
    atomicExchange(y_at(6), 3); atomicCompSwap(y_at(7), 5, 6); atomicCompSwap(y_at(7), 4, 0);
}]] }
check(y, { 28, -2, 7, 0xf00, 0xff, 0xfe, 3, 6 })
"""
IMAGES = """
local bytes = image("bytes", "rgba8", { 4, 2 }, function(x, y) return x / 3, y, 0, 1 end)
local one, four = image("one", "r32f", { 4, 2 }), image("four", "rgba32f", { 4, 2 })
pass { read = { NAME = sampled(bytes, "nearest", "repeat") }, write = one, source = [[KERNEL {
    one_put(3.0f * NAME_sample((float(global_x) + 1.5f) / 4.0f, 0.25f).x);
}]] }
pass { read = one, write = { NAME = four }, kind = KIND, group = { 2, 2 }, source = [[KERNEL {
    STORE;
}]] }
check(four, function(x, y) return (4 - x) % 4, y, 0, 1 end, { absolute = 0.001 })
"""
LOADS = IMAGES.replace("KIND", '"map"').replace(
    "STORE", "NAME_put(vec4(one_at(3 - global_x, 0), global_y, 0, 1))")
STORES = IMAGES.replace("KIND", '"group"').replace(
    "STORE", "NAME_store(3 - global_x, global_y, vec4(one_at(global_x, 0), global_y, 0, 1))")

# Each holds whatever the size of a subgroup, if it divides the group.
SUBGROUP_FACTS = [
    "subgroup_count * subgroup_size == GROUP_X", "subgroup_id < subgroup_count",
    "subgroupAll(lane >= 0) && !subgroupAll(lane == 0)",
    "subgroupAny(lane == 1) && !subgroupAny(lane < 0)",
    "subgroupBallot(lane == 1).x == 2u", "subgroupBroadcastFirst(lane + 5) == 5",
    "subgroupShuffle(3 * lane, 1u) == 3", "subgroupShuffleXor(lane, 1u) == (lane ^ 1)",
    "subgroupAdd(2) == 2 * subgroup_size", "subgroupMin(lane + 4) == 4",
    "subgroupMax(lane) == subgroup_size - 1", "subgroupInclusiveAdd(2) == 2 * lane + 2",
    "subgroupExclusiveAdd(2) == 2 * lane",
]
SUBGROUPS = """
local y = buffer("y", "int", 128)
pass { subgroups = true, group = 128, write = y, source = [[KERNEL {
    int lane = subgroup_lane, held = 0;
    %s
    y_put(held);
}]] }
check(y, %d)
""" % ("".join(f"held += {fact} ? {1 << i} : 0;\n" for i, fact in enumerate(SUBGROUP_FACTS)),
       2**len(SUBGROUP_FACTS) - 1)

# A script, and the backends that must run it. The others may lack a capability.
CASES = {
    "scalars": (expressions(SCALARS, FUNCTIONS), BACKENDS),
    "agreed": (expressions(AGREED, OPERATORS), BACKENDS),
    "structs": (expressions(MEMBERS, STRUCTS), BACKENDS),
    "own": (expressions(OWN_NAMES, OWN), ["cpu", "opencl"]),
    "doubles": (expressions(DOUBLES, real="double"), ["cpu", "opencl", "vulkan", "gl"]),
    "halves": (expressions(HALVES, PAIR, "halves = true,"), ["vulkan"]),
    "fused": (expressions(FUSED), ["cpu", "opencl", "vulkan", "gl"]),
    "places": (PLACES, COMPUTE_BACKENDS),
    "atomics": (ATOMICS, COMPUTE_BACKENDS),
    "loads": (LOADS, BACKENDS[1:]),
    "stores": (STORES, COMPUTE_BACKENDS),
    "subgroups": (SUBGROUPS, ["vulkan"]),
}


def write_case(gpuvet, name, script=None):
    (gpuvet.folder / "part.kernel").write_text(
        "struct span { int low; };\nint included() { return 5; }\n")
    (gpuvet.folder / f"{name}.lua").write_text(script or CASES[name][0])
    return f"{name}.lua"


@pytest.mark.parametrize("name", CASES)
def test_names_give_the_right_answers(gpuvet, name):
    needed = CASES[name][1]
    document = gpuvet.run(write_case(gpuvet, name), "--backend", ",".join(needed), status=None)
    outcomes = {(r["backend"], r["status"], r["reason"]) for r in document["results"]}
    assert outcomes == {(backend, "pass", "") for backend in needed}


def test_only_fragment_backends_say_that_they_draw(gpuvet):
    script = write_case(gpuvet, "drawn", expressions({"DRAWN": 1}, FUNCTIONS))
    results = by_backend(gpuvet.run(script, "--backend", "gl,gl-fragment", status=1))
    assert (results["gl"]["status"], results["gl-fragment"]["status"]) == ("wrong", "pass")


def test_names_compile_under_nvrtc(gpuvet, stub_cuda):
    scripts = [write_case(gpuvet, name) for name in CASES]
    paths = gpuvet("emit", *scripts, "--backend", "cuda", "--format", "ptx", "--output", "ptx",
                   env=stub_cuda).stdout.split()
    assert len(paths) == len(CASES) + 2
    assert all(".entry vet_main" in (gpuvet.folder / path).read_text() for path in paths)


def test_every_name_on_the_page_is_used():
    page = re.sub(r"```.*?```", "", (ROOT / "docs" / "kernels.md").read_text(), flags=re.S)
    # The tables of backends name the APIs' own functions.
    tables = [text for text in page.split("\n\n") if re.match(r"\| (?!backend |kind )", text)]
    spans = re.findall(r"`([^`]+)`", "".join(tables))
    capabilities_and_others = {"f16", "f64", "filter-f32", "--debug", "goto", "kernels/"}
    names = {name for span in spans if span not in capabilities_and_others
             for name in re.findall(r"\b[A-Za-z]\w*", re.sub(r'\(.*\)|".*"', "", span))}
    used = set(re.findall(r"\w+", "".join(script for script, _ in CASES.values())))
    assert len(names) > 120 and not names - used
