"""What a kernel in an API's own language can be given: options, structures, views and launches."""

import os
import subprocess

import numpy as np
import pytest

from driver import ROOT, matrix
from scripts import run, statuses, write

ONE = "#version 450\nlayout(local_size_x = 1) in;\n"
INTS = "layout(binding = 0) buffer Y { int y[]; };\n"
SHADERS = "vulkan,gl"


@pytest.fixture
def kernel(gpuvet):
    """Runs a script beside a kernel's file, and returns the results."""
    def call(name, text, script, backend, *words, **options):
        write(gpuvet, text, name)
        if name.endswith(".cl"):
            options["env"] = {"OCL_ICD_VENDORS": "/etc/OpenCL/vendors/pocl.icd"}
        return run(gpuvet, script, *words, backend=backend, **options)
    return call


def passes(results):
    assert set(statuses(results)) == {"pass"}, [result["reason"] for result in results]


def test_opencl_options_dimensions_and_offset(kernel):
    source = """kernel void probe(global int *y) {
        if (get_global_id(0) != 6) return;
        y[0] = __OPENCL_C_VERSION__; y[1] = GIVEN; y[2] = get_work_dim();
        y[3] = get_global_offset(0); y[4] = get_global_offset(1);
    }"""
    passes(kernel("k.cl", source, """local y = buffer("y", "int", 5)
    pass { file = "k.cl", options = "-cl-std=CL1.1 -cl-opt-disable -DGIVEN=7", write = y,
           over = { 4, 1, 1 }, offset = { 5, 2 } }
    check(y, { 110, 7, 3, 5, 2 })""", "opencl"))


def test_opencl_takes_32_buffers_many_values_and_structures(kernel):
    buffers = "".join(f"global const char *b{i}, " for i in range(31))
    values = "".join(f"ulong v{i}, " for i in range(60))
    source = f"""typedef struct {{ char tag; float2 pair; short s[2]; }} inner;
    typedef struct {{ int n; inner in; }} outer;
    kernel void all({buffers}{values}outer o, int8 wide, global long *y) {{
        y[0] = {"+".join(f"*b{i}" for i in range(31))};
        y[1] = {"+".join(f"v{i}" for i in range(60))};
        y[2] = o.n + o.in.tag + (int)o.in.pair.y + o.in.s[1] + wide.s7;
    }}"""
    script = """local all, values = {}, { wide = { 0, 0, 0, 0, 0, 0, 0, 10000 } }
    for i = 0, 30 do all[i + 1] = buffer("b" .. i, "int8", 1, -i) end
    for i = 0, 59 do values["v" .. i] = (1 << 55) + i end
    values.o = struct { 1, struct { int8(20), vec2(0, 300), string.pack("<i2i2", 0, 4000) } }
    if param("short", 0) == 1 then values.o = struct { 1 } end
    local y = buffer("y", "int64", 3)
    pass { file = "k.cl", read = all, write = y, values = values, over = 1 }
    check(y, { -465, (60 << 55) + 1770, 14321 })"""
    results = kernel("k.cl", source, script, "opencl", "--set", "short=0,1", status=1)
    passes(results[:1])
    assert "argument o has 32 bytes, and was given a struct of 4" in results[1]["reason"]


def test_a_mismatch_that_is_allowed_gets_a_note_beside_a_wrong(gpuvet, kernel):
    np.save(gpuvet.folder / "x.npy", np.array([1, -2, 3], "i1"))
    source = """kernel void widen(global const char *x, global int *y) {
        y[get_global_id(0)] = x[get_global_id(0)];
    }"""
    script = """local x = buffer("x", param("x", { "int8", "int" }), "x.npy")
    local y = buffer("y", "int", 3)
    pass { file = "k.cl", read = x, write = y }
    check(y, { 1, -2, 3 })"""
    right, wrong = kernel("k.cl", source, script, "opencl", "--set", "x=int8,int", status=1)
    passes([right])
    assert "x.npy holds int8, which was converted to the int" in wrong["reason"]
    assert "argument x has elements of int8" in wrong["reason"]


def test_the_padding_of_a_kernel_s_vectors_of_three_is_not_checked(kernel):
    source = "kernel void k(global float3 *y) { *(global float4 *)y = (float4)(1, 2, 3, 99); }"
    script = """local y = buffer("y", param("y", { "vec3", "vec4" }), 1)
    local z = param("z", 3)
    pass { file = "k.cl", write = y }
    check(y, function() return 1, 2, z, 0 end, { ulp = 0 })"""
    results = kernel("k.cl", source, script, "opencl", "--set", "y=vec3,vec4", "--set", "z=3,4",
                     status=1)
    assert {(result["params"]["z"], result["status"]) for result in results} == {
        (3, "pass"), (4, "wrong")}


def test_a_kernel_may_cast_its_pointer_to_halves(kernel):
    source = "kernel void k(global float *y) { vstore_half(1.5f, 0, (global half *)y); }"
    passes(kernel("k.cl", source, """local y = buffer("y", "float16", 1)
    pass { file = "k.cl", write = y }
    check(y, 1.5, { ulp = 0 })""", "opencl"))


def test_windows_and_aliased_bindings(kernel):
    source = ONE + """layout(binding = 0) readonly buffer From { int from[]; };
    layout(binding = 1) buffer To { int to[]; };
    void main() { to[gl_GlobalInvocationID.x] = from[gl_GlobalInvocationID.x] + to.length(); }"""
    script = """local x = buffer("x", "int", { 1024, 1 }, function(i) return i end)
    pass { file = "k.comp", read = { from = window(x, 512) },
           update = { to = window(x, param("first", 256), 4) } }
    check(x, function(i) return i // 4 == 64 and i + 256 + 4 or i end)"""
    results = kernel("k.comp", source, script, SHADERS, "--set", "first=256,1")
    assert statuses(results) == ["pass", "pass", "skip", "skip"]
    assert "window to is not aligned" in results[2]["reason"]


def test_a_name_for_an_unused_view_serves_the_binding(kernel):
    source = ONE + INTS + """layout(binding = 1) readonly buffer Bytes { uint words[]; };
    layout(binding = 1) readonly buffer Pairs { ivec2 pairs[]; };
    void main() { y[0] = pairs[1].y; }"""
    passes(kernel("k.comp", source, """local y = buffer("y", "int", 1)
    pass { file = "k.comp", read = buffer("words", "uint", 4, { 1, 2, 3, 4 }), write = y }
    check(y, 4)""", SHADERS))


TABLE = ONE + """layout(binding = 0) buffer Y { float y[]; };
layout(std140, binding = 1) uniform Table {
    float steps[3]; mat2x3 tall; layout(row_major) mat2 turned[2];
} table;
void main() { y[0] = table.steps[2]; y[1] = table.tall[1].z; y[2] = table.turned[1][0].y; }"""


def test_uniform_blocks_take_lists_or_a_buffer(kernel):
    script = """local y = buffer("y", "float", 3)
    local how = param("how", 1)
    local values = { steps = { 1, 2, 3 }, tall = { 0, 0, 0, 0, 0, 6.5 },
                     turned = { 0, 0, 0, 0, 0, 7, 0, 0 } }
    if how == 3 then values.steps = { 1, 2 } end
    local words = { [8] = 3, [18] = 6.5, [32] = 7 }
    local whole = buffer("whole", "float", how == 4 and 9 or 36, function(i)
      return words[i] or 0
    end)
    pass { file = "k.comp", write = y, over = 1, values = how % 2 == 1 and values or nil,
           read = how % 2 == 0 and { table = whole } or nil }
    check(y, { 3, 6.5, 7 }, { ulp = 0 })"""
    results = kernel("k.comp", TABLE, script, SHADERS, "--set", "how=1..4", "--debug", status=1)
    passes(results[:4])
    assert all("takes a list of 3 numbers, and was given 2" in r["reason"] for r in results[4:6])
    assert all("bytes, and was given 36" in result["reason"] for result in results[6:])


def test_arrays_and_matrices_outside_a_block(kernel):
    source = ONE + INTS + """uniform ivec3 triples[3]; uniform mat3x2 wide;
    void main() { y[0] = triples[1].z; y[1] = int(wide[2].x); }"""
    passes(kernel("k.comp", source, """local y = buffer("y", "int", 2)
    pass { file = "k.comp", write = y, over = 1,
           values = { triples = { 1, 2, 3, 4, 5, 6, 7, 8, 9 }, wide = { 1, 2, 3, 4, 5, 6 } } }
    check(y, { 6, 5 })""", SHADERS))


def test_push_constants_go_up_to_the_device_s_limit(kernel):
    members = "".join(f"int v{i}; " for i in range(29))
    source = ONE + INTS + f"""layout(push_constant) uniform P {{ {members} int more[MORE]; }};
    void main() {{ y[0] = {"+".join(f"v{i}" for i in range(29))} + more[MORE - 1]; }}"""
    script = """local y, values = buffer("y", "int", 1), { more = {} }
    for i = 0, 28 do values["v" .. i] = i end
    for i = 1, param("more", 3) do values.more[i] = i end
    pass { file = "k.comp", write = y, values = values, defines = { MORE = #values.more } }
    check(y, 409)"""
    results = kernel("k.comp", source, script, "vulkan", "--set", "more=3,5000")
    assert statuses(results) == ["pass", "skip"] and "maxPushConstantsSize" in results[1]["reason"]


def test_texel_buffers(kernel):
    source = ONE + """layout(binding = 0) uniform samplerBuffer halves;
    layout(binding = 1, rgba8ui) uniform writeonly uimageBuffer bytes;
    void main() {
        int i = int(gl_GlobalInvocationID.x);
        imageStore(bytes, i, uvec4(texelFetch(halves, i)));
    }"""
    script = """local halves = buffer("halves", "f16vec2", 3, { 1, 2, 3, 4, 5, 6 })
    local bytes = buffer("bytes", param("kind", { "u8vec4", "uvec4" }), 3)
    pass { file = "k.comp", read = halves, write = bytes }
    check(bytes, { 1, 2, 0, 1, 3, 4, 0, 1, 5, 6, 0, 1 })"""
    results = kernel("k.comp", source, script, SHADERS, "--set", "kind=u8vec4,uvec4", "--debug",
                     status=1)
    passes(results[:2])
    assert all("has texels of rgba8ui" in result["reason"] for result in results[2:])


def test_indirect_dispatch(gpuvet, kernel):
    source = ONE + INTS + "void main() { atomicAdd(y[0], 1); }"
    script = """local y, counts = buffer("y", "int", 1, 0), buffer("counts", "uint", 3, 0)
    pass { source = "KERNEL { counts_put(uint(global_x + 2)); }", write = counts }
    pass { file = "k.comp", update = y, indirect = counts }
    check(y, 24)"""
    passes(kernel("k.comp", source, script, SHADERS, "--debug"))
    unfilled = write(gpuvet, script.replace("3, 0)", "3)"))
    assert "needs a fill" in gpuvet("list", unfilled, status=2).stderr


def test_an_offset_is_of_whole_groups_on_vulkan_and_a_skip_on_gl(kernel):
    source = ONE.replace("= 1", "= 2") + INTS + "void main() { y[gl_GlobalInvocationID.x] = 1; }"
    script = """local y = buffer("y", "int", 8, 0)
    pass { file = "k.comp", update = y, over = 2, offset = param("offset", 4) }
    check(y, { 0, 0, 0, 0, 1, 1, 0, 0 })"""
    results = kernel("k.comp", source, script, SHADERS, "--set", "offset=4,3", "--debug")
    assert statuses(results) == ["pass", "skip", "skip", "skip"]
    assert "global offset" in results[1]["reason"]
    assert "whole workgroups" in results[2]["reason"]


def test_a_required_subgroup_size_is_kept_or_skipped(gpuvet):
    script = """local y = buffer("y", "int", 128)
    local size = param("lanes", 1)
    pass { source = "KERNEL { y_put(subgroupAdd(1)); }", write = y, group = 128, subgroups = true,
           subgroup_size = size }
    check(y, size)"""
    results = run(gpuvet, script, "--set", "lanes=2..32:x2", "--debug", backend="vulkan")
    assert set(statuses(results)) == {"pass", "skip"}
    assert "needs subgroups of 2" in results[0]["reason"]


def test_vulkan_enables_what_a_module_needs_and_names_what_it_lacks(kernel):
    source = """#version 450
    #extension GL_KHR_memory_scope_semantics : require
    #extension GL_EXT_scalar_block_layout : require
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    #pragma use_vulkan_memory_model
    #if CASE == 2
    #extension GL_EXT_buffer_reference : require
    layout(buffer_reference) buffer Far { int far; };
    #endif
    layout(local_size_x = 1) in;
    layout(scalar, binding = 0) buffer X { vec3 x[]; };
    layout(binding = 1) buffer Y { float16_t y[]; };
    layout(push_constant) uniform P { float16_t h; int8_t b; uint64_t big; };
    void main() {
        controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, 0, 0);
        y[0] = float16_t(x[1].x + float(b) + float(big >> 60)) * h;
    #if CASE == 2
        Far(big).far = 1;
    #endif
    }"""
    script = """local which = param("which", 1)
    local x = buffer("x", which == 3 and "vec3" or "float", { 3, 2 }, 5)
    local y = buffer("y", "float16", 1)
    pass { file = "k.comp", read = x, write = y, options = "--target-env vulkan1.2",
           values = { h = 0.5, b = -2, big = uint64(-1) }, defines = { CASE = which } }
    check(y, 9, { ulp = 0 })"""
    results = kernel("k.comp", source, script, "vulkan", "--set", "which=1..3", "--debug", status=1)
    passes(results[:1])
    assert "capability PhysicalStorageBufferAddresses" in results[1]["reason"]
    assert "without padding" in results[2]["reason"]


def test_a_capability_that_is_newer_than_the_validator_is_no_mistake(gpuvet):
    write(gpuvet, ONE + INTS + "void main() { y[0] = 1; }", "k.comp")
    subprocess.run(["glslangValidator", "-V", "k.comp", "-o", "k.spv"], cwd=gpuvet.folder,
                   check=True)
    words = np.fromfile(gpuvet.folder / "k.spv", "u4")
    script = 'pass { file = "k.spv", write = buffer("y", "int", 1) }'
    for capability, name in ((4213, "Float8CooperativeMatrixEXT, which the device lacks"),
                             (9999, "9999, which is newer than gpuvet")):
        np.insert(words, 5, [2 << 16 | 17, capability]).tofile(gpuvet.folder / "k.spv")
        [result] = run(gpuvet, script, backend="vulkan", status=3)
        assert result["status"] == "skip" and name in result["reason"]


MATRICES = """#version 450
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const int SIDE = 1;
layout(binding = 0) buffer X { float16_t x[]; };
layout(binding = 1) buffer Y { float y[]; };
void main() {
    coopmat<float16_t, gl_ScopeSubgroup, SIDE, SIDE, gl_MatrixUseA> a;
    coopmat<float16_t, gl_ScopeSubgroup, SIDE, SIDE, gl_MatrixUseB> b;
    coopMatLoad(a, x, 0, SIDE, gl_CooperativeMatrixLayoutRowMajor);
    coopMatLoad(b, x, 0, SIDE, gl_CooperativeMatrixLayoutRowMajor);
    #define SUMS coopmat<float, gl_ScopeSubgroup, SIDE, SIDE, gl_MatrixUseAccumulator>
    coopMatStore(coopMatMulAdd(a, b, SUMS(0)), y, 0, SIDE, gl_CooperativeMatrixLayoutRowMajor);
}"""
PRODUCT = """local side = param("side", 8)
local x = buffer("x", "float16", { side, side }, function(i, j) return i - 2 * j end)
local y = buffer("y", "float", x.shape)
pass { file = "k.comp", read = x, write = y, constants = { SIDE = side }, group = 8, over = 8 }
check(y, function(i, j)
  local sum = 0
  for k = 0, side - 1 do sum = sum + x(k, j) * x(i, k) end
  return sum
end, { ulp = 0 })"""


@pytest.mark.skipif("GPUVET_GLSLANG" not in os.environ, reason="it needs a newer glslang")
def test_cooperative_matrices_run_in_the_sizes_that_the_device_has(kernel):
    results = kernel("k.comp", MATRICES, PRODUCT, "vulkan", "--set", "side=8,12", status=None)
    if "CooperativeMatrixKHR, which the device lacks" not in results[0]["reason"]:
        passes(results[:1])
        assert "of 12x12x12" in results[1]["reason"] and "8x8x8" in results[1]["reason"]


def test_another_glslang_can_be_named(gpuvet, kernel):
    program = gpuvet.folder / "newer glslang"
    program.write_text('#!/bin/sh\nexec glslangValidator -DNEWER "$@"\n')
    program.chmod(0o755)
    source = ONE + "#ifndef NEWER\n#extension GL_EXT_of_tomorrow : require\n#endif\n" + INTS
    source += "uniform int a;\nvoid main() { y[0] = WORD; }"
    script = """local y = buffer("y", "int", 1)
    pass { file = "k.comp", write = y, values = { a = 3 },
           defines = { WORD = param("word", { "a", "b" }) } }
    check(y, 3)"""
    for name, words in (("", "set GPUVET_GLSLANG"), ("true", "must name a glslang program")):
        named = {"GPUVET_GLSLANG": name}
        [result] = kernel("k.comp", source, script, "vulkan", env=named, status=1)
        assert words in result["reason"]
    results = kernel("k.comp", source, script, "vulkan", "--set", "word=a,b", status=1,
                     env={"GPUVET_GLSLANG": str(program)})
    passes(results[:1])
    assert "k.comp:8: 'b'" in results[1]["reason"]


def test_spirv_for_opencl(gpuvet):
    subprocess.run(["spirv-as", "--target-env", "spv1.0", ROOT / "tests/standalone/add.spvasm",
                    "-o", gpuvet.folder / "add.spv"], check=True)
    script = """local y = buffer("y", "int16", 1, 5)
    pass { file = "add.spv", update = y, values = { arg1 = -7 } }
    check(y, -2)"""
    for result in run(gpuvet, script, backend="opencl,vulkan", status=None):
        assert result["status"] == "pass" or "capability opencl-spirv" in result["reason"]
        assert result["status"] == "skip" or result["backend"] == "opencl"


CUDA = """#include <cuda_fp16.h>
struct pair { char tag; double value; };
__global__ void k(__half *y, pair p, __half h) {
#if __cplusplus >= 202002 && GIVEN == 7 && defined(__CUDA_ARCH_FEAT_SM90_ALL)
    *y = __float2half(p.value) + h;
#else
#error the options are missing
#endif
}"""


def test_cuda_options(gpuvet, stub_cuda):
    write(gpuvet, CUDA, "k.cu")
    script = """pass { file = "k.cu", write = buffer("y", "float16", 1), group = 1,
        options = "sm_90a -std=c++20 -DGIVEN=7" }"""
    emitted = gpuvet("emit", write(gpuvet, script), "--backend", "cuda", "--format", "ptx",
                     env=stub_cuda)
    assert ".target sm_90a" in emitted.stdout


@pytest.mark.parametrize("old, new, words", matrix([
    ("sm_90a", "sm_900", "needs sm_900, and the device has compute capability"),
    ("double(2)", "2.0", "argument p has 16 bytes, and was given a struct of 8"),
    ('"float16"', '"bfloat16"', "has elements of float16, and was given bfloat16"),
]))
def test_cuda_refusals(gpuvet, stub_cuda, old, new, words):
    write(gpuvet, CUDA.replace("&& defined(__CUDA_ARCH_FEAT_SM90_ALL)", ""), "k.cu")
    script = """pass { file = "k.cu", write = buffer("y", "float16", 1), group = 1,
        options = "sm_90a -std=c++20 -DGIVEN=7",
        values = { p = struct { int8(1), double(2) }, h = 1.5 } }""".replace(old, new)
    gpuvet("run", write(gpuvet, script.replace("sm_90a", "")), "--backend", "cuda", "--output",
           "out.json", env=stub_cuda, status=None)
    assert words in (gpuvet.folder / "out.json").read_text()
