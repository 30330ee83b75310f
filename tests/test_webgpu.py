"""The webgpu backend: wgpu-native on lavapipe, and libraries that are not what it needs."""

import json
import re
import subprocess
from pathlib import Path

import pytest

import scripts
from driver import CORE, ROOT, by_backend, conda_prefix, load

TARGET = "cpu/webgpu/llvmpipe"
FOLDER = ROOT / "backends/webgpu"


@pytest.fixture
def wgpu(monkeypatch):
    prefix = conda_prefix("wgpu")
    monkeypatch.setenv("GPUVET_WGPU", str(prefix / "lib/libwgpu_native.so"))
    return prefix


def compile_c(folder, name, text, *flags):
    (folder / f"{name}.c").write_text(text)
    subprocess.run(["cc", "-Werror", f"{name}.c", "-o", name, *flags], cwd=folder, check=True)
    return folder / name


def library(gpuvet, text):
    return {"GPUVET_WGPU": str(compile_c(gpuvet.folder, "wgpu", text, "-shared", "-fPIC"))}


def advice(gpuvet, env, status=0):
    report = json.loads(gpuvet("doctor", "--format", "json", env=env, status=status).stdout)
    return [item for item in report["advice"] if item["cause"].startswith("webgpu:")]


def test_without_the_library_doctor_tells_how_to_get_it(gpuvet):
    env = {"GPUVET_WGPU": str(gpuvet.folder / "absent.so")}
    item, = advice(gpuvet, env)
    assert "absent.so is not installed" in item["cause"] and "wgpu-native 27" in item["remedy"]
    assert "absent.so" in gpuvet("run", "--backend", "webgpu", env=env, status=3).stderr


@pytest.mark.parametrize("text, words", [
    ("unsigned wgpuGetVersion(void) { return 0x1d000102; }", "wgpu-native 29.0.1.2"),
    ("unsigned wgpuGetVersion(void) { return 0x1b000400; }", "it lacks wgpuSetLogCallback"),
    ("int other;", "is not wgpu-native"),
], ids=["unknown-version", "incomplete", "another"])
def test_another_library_is_refused_by_name(gpuvet, text, words):
    listing = gpuvet("devices", "--backend", "webgpu", "--format", "json", status=3,
                     env=library(gpuvet, text))
    missing, = json.loads(listing.stdout)["missing"]
    assert words in missing["reason"]


@pytest.mark.parametrize("body, status", [
    ("abort();", "crash"), pytest.param("pause();", "timeout", marks=pytest.mark.full)])
def test_a_broken_library_costs_only_its_own_results(gpuvet, body, status):
    env = library(gpuvet, "#include <stdlib.h>\n#include <unistd.h>\n"
                          f"unsigned wgpuGetVersion(void) {{ {body} return 0; }}")
    # With one driver, the loader's drivers are not then asked one by one.
    manifest, = Path("/usr/share/vulkan/icd.d").glob("lvp_icd*.json")
    env["VK_DRIVER_FILES"] = env["VK_ICD_FILENAMES"] = str(manifest)
    results = by_backend(gpuvet.run("saxpy", "--backend", "webgpu,vulkan", "--timeout", "10",
                                    env=env, status=1))
    assert (results["webgpu"]["status"], results["vulkan"]["status"]) == (status, "pass")


def probe_of_types():
    """A program that prints each constant, size and offset that types.h declares."""
    text = re.sub(r"//.*", "", (FOLDER / "types.h").read_text())
    facts = re.findall(r"(WGPU\w+) = ", text) + re.findall(r"#define (WGPU_\w+)", text)
    for body, name in re.findall(r"typedef struct \{(.*?)\} (\w+);", text, re.S):
        facts.append(f"sizeof({name})")
        body = re.sub(r"\(\*(\w+)\)\(.*?\)|\[\d+\]", lambda found: found[1] or "", body)
        for member in re.findall(r"(\w+)[,;]", body):
            facts += [f"offsetof({name}, {member})", f"sizeof((({name} *)0)->{member})"]
    lines = [f'printf("{fact} %llu\\n", (unsigned long long){fact});' for fact in facts]
    return "#include <stdio.h>\nint main(void) {\n" + "\n".join(lines) + "\n}\n"


def test_the_declarations_are_those_of_the_real_headers(tmp_path, wgpu):
    signatures = """#include "functions.h"
        #define SAME(result, name, parameters) \\
            _Static_assert(__builtin_types_compatible_p(typeof(name), result parameters), #name);
        WEBGPU_FUNCTIONS(SAME)
    """
    ours = compile_c(tmp_path, "ours", '#include "types.h"\n' + probe_of_types(), "-I", FOLDER)
    real = compile_c(tmp_path, "real", "#include <wgpu.h>\n" + signatures + probe_of_types(),
                     "-I", FOLDER, "-I", wgpu / "include")
    facts = subprocess.check_output([ours], text=True).splitlines()
    assert len(facts) > 400
    assert facts == subprocess.check_output([real], text=True).splitlines()


def test_it_runs_by_default_and_once_on_its_device(gpuvet, wgpu):
    document = gpuvet.run("saxpy", "--exclude", "cpu/cpu/*", "--exclude", "*/opencl/*",
                          "--exclude", "*/gl*/*")
    assert [(r["target"], r["status"]) for r in document["results"]] == [
        ("cpu/vulkan/llvmpipe", "pass"), (TARGET, "pass")]
    target, = [target for target in document["targets"] if target["backend"] == "webgpu"]
    assert "wgpu-native 27." in target["driver_version"] and "timer" in target["capabilities"]


@pytest.mark.full
def test_every_case_passes_and_every_check_can_fail(gpuvet, wgpu):
    results = gpuvet.run("--suite", "all", "--backend", "webgpu")["results"]
    assert {result["case"] for result in results if result["status"] == "pass"} >= {
        *CORE, "fluid", "reduce", "gemm", "transfer", "atomics"}
    gpuvet("selftest", "saxpy", "gray-scott", "--backend", "webgpu", "--device", "cpu")


@pytest.mark.full
def test_every_failure_of_conform_is_a_known_one(gpuvet, wgpu):
    ran = gpuvet("conform", "--target", TARGET, "--expect", "builtin", "--output", "result.json",
                 status=None)
    document = load(gpuvet.folder / "result.json")
    results = document["results"]
    assert sum(result["status"] == "pass" for result in results) > 250
    assert not [result["name"] for result in results
                if re.search("names no clause|does not say whether|no bound is", result["reason"])]
    version = next(t["driver_version"] for t in document["targets"] if t["id"] == TARGET)
    assert ran.returncode in ((0,) if "Mesa 22.3." in version else (0, 1)), ran.stdout


@pytest.mark.full
def test_a_short_search_passes_without_what_is_known_to_fail(gpuvet, wgpu):
    gpuvet("fuzz", "--target", TARGET, "--count", "12", "--without", "fall-through",
           "--output", "result.json")
    assert load(gpuvet.folder / "result.json")["fuzz"][0]["passed"] == 12


BYTES = """
local x = buffer("x", "uint8", 1003, function(i) return i % 251 end)
local y = buffer("y", "uint8", 1003)
local z = buffer("z", "uint", 1003)
copy(x, y)
pass { source = "KERNEL { z_put(y_at(global_x)); }", read = y, write = z }
check(y, function(i) return i % 251 end)
check(z, function(i) return i % 251 end)
"""


def test_copies_of_bytes_that_are_no_whole_words(gpuvet, wgpu):
    assert scripts.statuses(scripts.run(gpuvet, BYTES, backend="webgpu")) == ["pass"]


SCALE = """/* a /* nested */ comment with var<uniform> ghost: f32; */
alias Real = f32;
const HALF = 16u;
override WIDTH: u32 = 1;
@id(7) override bias = 0.0;
struct Inner { @size(32) turn: mat2x2<Real>, steps: array<vec4i, 2> }
struct Settings {
    n: u32,
    shift: vec3f,
    padding: f32,
    @align(64) inner: Inner,
    gain: Real,
}
struct Output { values: array<f32> }
@group(0) @binding(0) var<storage> x: array<vec4<f32>>;
@group(2) @binding(5) var<storage, read_write> y: Output;
@group(0) @binding(1) var<uniform> settings: Settings;
@group(0) @binding(2) var<uniform> a: f32;
@group(1) @binding(0) var<storage, read_write> other: array<u32>;

fn scaled(i: u32) -> f32 {
    let inner = settings.inner;
    return a * x[i].x + settings.shift.z + inner.turn[1].x + f32(inner.steps[1].y) + settings.gain;
}

@compute @workgroup_size((HALF << 1) * WIDTH, 1)
fn scale(@builtin(global_invocation_id) id: vec3u) {
    if id.x < settings.n { y.values[id.x] = scaled(id.x) + bias; }
}

@compute @workgroup_size(1) fn unrelated() { other[0] = 1; }
"""
SCALE_CASE = """
local x = buffer("x", "vec4", 100, function(i) return i, 1, 2, 3 end)
local y = buffer("y", "float", 100)
pass { file = "k.wgsl", entry = "scale", read = x, write = y, constants = { WIDTH = 2, bias = 0.5 },
       values = { n = 100, a = 2.0, shift = vec3(1, 2, 1000), turn = { 1, 2, 20000, 4 },
                  steps = { 1, 2, 3, 4, 5, 300000, 7, 8 }, gain = 0.25 } }
check(y, function(i) return 2 * i + 321000.75 end, { ulp = 0 })
"""


def run_wgsl(gpuvet, shader, case, **options):
    scripts.write(gpuvet, shader, "k.wgsl")
    return scripts.run(gpuvet, case, **{"backend": "webgpu", **options})


def test_a_wgsl_file_runs_as_it_stands(gpuvet, wgpu):
    other, own = run_wgsl(gpuvet, SCALE, SCALE_CASE, backend="vulkan,webgpu")
    assert (own["status"], own["reason"]) == ("pass", "")
    assert other["status"] == "skip" and "only webgpu runs" in other["reason"]
    assert gpuvet("emit", "case.lua", "--target", TARGET).stdout == SCALE


@pytest.mark.full
@pytest.mark.parametrize("old, new, words", [
    ("a * x[i].x", "a * x[i].q", "invalid field accessor `q`"),
    (", gain = 0.25", "", "argument gain is missing"),
    ('"vec4", 100', '"uvec4", 100', "argument x has elements of vec4"),
    ('entry = "scale", ', "", "several kernels; name one as the entry: scale, unrelated"),
    ("WIDTH = 2", "WIDTH = 2.5", "argument WIDTH is of type uint"),
    ("read = x,", "read = x, group = 32,", "it declares workgroups of 64 x 1 x 1"),
    ("HALF << 1", "max(HALF, 32)", "cannot work out `max`"),
    ("read = x,", 'read = x, options = "-O",', "takes no options"),
    ("@group(0) @binding(2) var<uniform>", "var<push_constant>", "make it a var<uniform>"),
])
def test_a_mistake_with_wgsl_is_named(gpuvet, wgpu, old, new, words):
    result, = run_wgsl(gpuvet, SCALE.replace(old, new), SCALE_CASE.replace(old, new), status=None)
    assert result["status"] == "error" and words in result["reason"]


DOUBLE = """
@group(0) @binding(0) var<storage> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;
@group(0) @binding(2) var<storage> other: array<f32>;
%s
@compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) { %s }
"""
DOUBLE_CASE = """
local y = buffer("y", "float", 4)
pass { file = "k.wgsl", read = buffer("x", "float", 4, function(i) return i end), write = y }
check(y, function(i) return 2 * i end, { ulp = 0 })
"""


def test_a_local_name_hides_a_variable_only_in_its_scope(gpuvet, wgpu):
    shader = DOUBLE % ("fn twice(other: f32) -> f32 { return 2 * other; }", """
        for (var y = 0; y < 1; y++) { let other = y; }
        { let y = 1; }
        let x = x[i];
        var other: f32 = twice(x);
        if i < 4 { y[i] = other; }""")
    assert scripts.statuses(run_wgsl(gpuvet, shader, DOUBLE_CASE)) == ["pass"]


@pytest.mark.parametrize("count, status", [(2048, "pass"), (2049, "skip")])
def test_more_workgroup_memory_than_the_limit_is_a_skip(gpuvet, wgpu, count, status):
    shader = DOUBLE % (f"var<workgroup> kept: array<vec3f, {count}>; var<workgroup> unused: f32;",
                       "kept[i].x = x[i]; y[i] = 2 * kept[i].x;")
    assert scripts.statuses(run_wgsl(gpuvet, shader, DOUBLE_CASE, status=None)) == [status]


def test_a_comment_need_not_be_utf_8(gpuvet, wgpu):
    shader = "// caf\u00e9" + DOUBLE % ("", "y[i] = 2 * x[i];")
    (gpuvet.folder / "k.wgsl").write_bytes(shader.encode("latin-1"))
    assert scripts.statuses(scripts.run(gpuvet, DOUBLE_CASE, backend="webgpu")) == ["pass"]


def test_wgsl_takes_no_defines(gpuvet):
    scripts.write(gpuvet, SCALE, "k.wgsl")
    case = scripts.write(gpuvet, SCALE_CASE.replace("read = x,", "read = x, defines = { A = 1 },"))
    assert "WGSL has no macros" in gpuvet("run", case, "--backend", "cpu", status=2).stderr


IMAGES = """
@group(0) @binding(0) var x: texture_2d<f32>;
@group(0) @binding(1) var how: sampler;
@group(0) @binding(2) var y: texture_storage_2d<r32float, write>;
@group(0) @binding(3) var<uniform> added: array<vec4f, 2>;

@compute @workgroup_size(5, 3)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let beyond = (vec2f(id.xy) + 0.5) / vec2f(10, 6) + 1;
    textureStore(y, id.xy, textureSampleLevel(x, how, beyond, 0) + added[1].z);
}
"""
IMAGES_CASE = """
local x = image("x", "r32f", { 10, 6 }, function(i, j) return i + 100 * j end)
local y = image("y", "r32f", { 10, 6 })
local added = buffer("added", "float", 8, function(i) return 1000 * i end)
local counts = buffer("counts", "uint", 3, function(i) return i < 2 and 2 or 1 end)
pass { file = "k.wgsl", read = { sampled(x, "nearest", "repeat"), added }, write = y,
       indirect = counts }
check(y, function(i, j) return i + 100 * j + 6000 end, { ulp = 0 })
"""


def test_wgsl_with_textures_a_uniform_buffer_and_an_indirect_dispatch(gpuvet, wgpu):
    result, = run_wgsl(gpuvet, IMAGES, IMAGES_CASE)
    assert (result["status"], result["reason"]) == ("pass", "")
