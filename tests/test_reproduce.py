"""A reproducer fails where gpuvet finds a fault, and passes where it finds none."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import test_kernel_subset as subset
from driver import COMPUTE_BACKENDS, ROOT, compiler, matrix
from scripts import DOUBLE, HEAD, PASS, write

# Element 7 is one place too high, as from a faulty compiler.
SPOILT = DOUBLE.replace("y_put(2.0f * x_at(global_x));", (
    "y_put(uintBitsToFloat(floatBitsToUint(2.0f * x_at(global_x)) + (global_x == 7 ? 1u : 0u)));"))
STEPS = """
local a = buffer("a", "ivec2", { 5, 3 }, function(x, y) return x, y end)
local b, kept = buffer("b", "ivec2", { 5, 3 }), buffer("kept", "ivec2", { 5, 3 })
copy(a, kept)
loop(3, function()
  pass { read = { from = a }, write = { to = b }, values = { by = ivec2(1, -2) },
         source = "KERNEL { to_put(from_at(global_x, global_y) + by); }" }
  swap(a, b)
end)
pass { update = kept, part = "interior",
       source = "KERNEL { kept_put(-kept_at(global_x, global_y)); }" }
check(a, function(x, y) return x + 3, y - 6 end)
check(kept, function(x, y) local s = (x % 4 > 0 and y == 1) and -1 or 1; return s * x, s * y end)
"""
PIGLIT = next(Path("/usr/lib").glob("*/piglit/bin"), Path("/usr/lib/piglit/bin"))


def reproduce(gpuvet, *words, backend, **options):
    gpuvet.last = gpuvet("reproduce", *words, "--backend", backend, "--device", "cpu", "--output",
                         "the bug", **options)
    return gpuvet.folder / "the bug"


def run(folder, *words, env=None):
    """Builds with every warning as an error, in an environment that has no gpuvet."""
    done = subprocess.run([folder / "run.sh", *words], capture_output=True, text=True,
                          env={**os.environ, "CFLAGS": "-Wall -Werror", **(env or {})})
    return done.returncode, done.stdout + done.stderr


def passes(folder, **options):
    status, said = run(folder, **options)
    assert (status, said.splitlines()[-1]) == (0, "PASS"), said
    assert "Validation" not in said
    return True


def mend(folder, old, new):
    source, = (path for path in folder.glob("kernel1.*") if path.suffix not in (".spv", ".so"))
    assert old in source.read_text()
    source.write_text(source.read_text().replace(old, new))
    if (folder / "kernel1.spv").exists():
        # The line that the program's own comment gives.
        command = re.search(r"glslangValidator .*", (folder / "main.c").read_text())[0]
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)


@pytest.mark.parametrize("backend", matrix(["gl", "vulkan", "cpu", "opencl", "gles-fragment",
                                            "gles", "gl-fragment"], quick=3))
def test_it_fails_until_the_fault_is_mended(gpuvet, backend):
    folder = reproduce(gpuvet, write(gpuvet, SPOILT), backend=backend, env={"MESA_OWN": "1"})
    assert " wrong " in gpuvet.last.stdout
    status, said = run(folder)
    assert status == 1 and "y[7]: got " in said and "FAIL: 1 wrong" in said
    report = (folder / "report.md").read_text()
    assert "wrong answer" in report and "the first is y at (7)" in report
    assert re.search(r"driver +\S+ .*\d", report) and "    MESA_OWN=1\n" in report
    mend(folder, "global_x == 7", "global_x == -1")
    assert passes(folder)


@pytest.mark.parametrize("backend", matrix(["gl-fragment", "vulkan", "opencl", "cpu", "gles"]))
def test_loops_swaps_and_copies(gpuvet, backend):
    assert passes(reproduce(gpuvet, write(gpuvet, STEPS), backend=backend),
                  env={"VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation"})


@pytest.mark.parametrize("name, backend", matrix([("stores", "gl")] + [
    (name, backend) for name, (_, backends) in subset.CASES.items() for backend in backends
    if backend in ("cpu", "opencl", "vulkan")]))
def test_the_prelude_keeps_what_a_kernel_uses(gpuvet, name, backend):
    assert passes(reproduce(gpuvet, subset.write_case(gpuvet, name), backend=backend),
                  env={"VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation"})


def test_the_prelude_loses_what_it_does_not(gpuvet):
    script = write(gpuvet, DOUBLE.replace("2.0f * x_at(global_x)", "2.0f * abs(x_at(global_x))"))
    folder = reproduce(gpuvet, script, backend="cpu,gl")
    sources = sorted(folder.glob("*/kernel1.*"))
    assert len(sources) == 2
    for source in sources:
        text = source.read_text()
        assert not re.search(r"saturate|atomic|subgroup|operator\+|#line|#if", text), source
        assert text.count("\n") < (25 if source.suffix == ".comp" else 90)
    assert "pass      cpu/gl/llvmpipe" in (sources[0].parent / "report.md").read_text()


def test_a_conformance_test_with_its_clause(gpuvet):
    folder = reproduce(gpuvet, "math/exp2", backend="gl")
    assert "clause    GLSL 4.60: " in (folder / "report.md").read_text()
    assert (folder / "kernel1.comp").read_text().count("if (test == ") == 1
    assert passes(folder)
    mend(folder, "exp2(a)", "exp2(a) * 1.001f")
    assert run(folder)[0] == 1


@pytest.mark.parametrize("test, backend", matrix([
    ("image/linear-rgba8", "vulkan"), ("image/linear-rgba8", "opencl"),
    ("image/copy-r32f", "gles"), ("image/copy-rgba8", "opencl"), ("image/copy-rgba32f", "vulkan"),
    ("float/zero-negate", "cpu"), ("math/sqrt-f64", "gl-fragment"),
    ("group/subgroup-ids", "vulkan"), ("atomic/add", "opencl")], quick=0))
def test_other_families(gpuvet, test, backend):
    assert passes(reproduce(gpuvet, test, backend=backend),
                  env={"VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation"})


def test_a_built_in_case(gpuvet):
    folder = reproduce(gpuvet, "saxpy", "--variant", "plain", "--set", "n=20000", backend="gl")
    assert len(list(folder.glob("*.bin"))) == 4 and passes(folder)
    mend(folder, "a * x_at(global_x)", "1.001f * a * x_at(global_x)")
    assert run(folder)[0] == 1


@pytest.mark.full
@pytest.mark.parametrize("case", "gray-scott fluid diffusion3d reduce waves base64 sha256 flops "
                                 "local-memory".split())
def test_every_kind_of_check(gpuvet, case):
    folder = reproduce(gpuvet, case, backend="vulkan")
    scripts = list(folder.glob("**/run.sh"))
    assert scripts and all(passes(script.parent) for script in scripts)


@pytest.mark.full
def test_a_case_with_alternatives_checks_what_was_wrong(gpuvet):
    words = ("particles", "--variant", "plain")
    reproduce(gpuvet, *words, backend="cpu", status=3)
    assert "only a failure" in gpuvet.last.stdout
    faulty = compiler(gpuvet, "sed -i 's/_put(vet_value) (\\(.*\\) = (vet_value))/"
                              "_put(vet_value) (\\1 = (vet_value) * 0.5f)/' $source")
    folder = reproduce(gpuvet, *words, backend="cpu", env=faulty)
    assert passes(folder) and run(folder, env=faulty)[0] == 1


@pytest.mark.full
def test_a_hang_a_crash_and_a_refusal(gpuvet):
    script = write(gpuvet, DOUBLE)
    for change, status, said in (("for (volatile int i = 1; i;);", "timeout", "no answer in 1 "),
                                 ("__builtin_trap();", "crash", "ended with status"),
                                 ("no such thing", "error", "does not compile")):
        faulty = compiler(gpuvet, f"sed -i 's/KERNEL {{/& {change}/' $source")
        folder = reproduce(gpuvet, script, "--timeout", 4, backend="cpu", env=faulty)
        assert f" {status} " in gpuvet.last.stdout and passes(folder, env={"TIMEOUT": "60"})
        shown = run(folder, env={**faulty, "TIMEOUT": "1" if status == "timeout" else "60"})
        assert shown[0] == 1 and said in shown[1]


STANDALONE = """
local x, y = buffer("x", "float", 64, function(i) return i end), buffer("y", "float", 64)
pass { file = "%s", read = x, write = y, values = { n = 64, a = 0.5, turn = { 0, 1, 2, 0 } }, %s }
check(y, function(i) return 63 - i end, { ulp = 0 })
"""
OPENCL = """kernel void other(global int *z) {}
kernel void own(local float *tile, uchar n, global float *y, float a, global const float *x,
                float4 turn) {
    tile[get_local_id(0)] = x[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    y[get_global_id(0)] = turn.z * a * tile[n - 1 - get_local_id(0)];
}"""
GLSL = """#version 310 es
layout(local_size_x = 64) in;
layout(std430, binding = 3) buffer In { float x[]; };
layout(std430, binding = 1) buffer Out { float y[]; };
layout(std140) uniform Block { float a; int n; };
uniform mat2 turn;
void main() {
    int i = int(gl_GlobalInvocationID.x);
    y[i] = turn[1][0] * a * x[n - 1 - i];
}"""


@pytest.mark.parametrize("backend", matrix(COMPUTE_BACKENDS, quick=2))
def test_a_kernel_in_an_apis_own_language(gpuvet, backend):
    name, text, keys = ("k.comp", GLSL, "")
    if backend == "opencl":
        name, text, keys = "k.cl", OPENCL, 'entry = "own", group = 64, shared = { tile = "float" }'
    write(gpuvet, text, name)
    assert passes(reproduce(gpuvet, write(gpuvet, STANDALONE % (name, keys)), backend=backend),
                  env={"VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation"})


@pytest.mark.parametrize("kind, factor", matrix([
    ("float16", "2.0f"), ("bfloat16", "2.0f"), ("int8", "2"), ("uint64", "uint64(2)")]))
def test_other_element_types(gpuvet, kind, factor):
    big = "(1 << 60) + " if kind == "uint64" else ""
    folder = reproduce(gpuvet, write(gpuvet, f"""
local x, y = buffer("x", "{kind}", 7, function(i) return {big}i end), buffer("y", "{kind}", 7)
pass {{ source = "KERNEL {{ y_put({factor} * x_at(global_x)); }}", read = x, write = y }}
check(y, function(i) return 2 * ({big}i) end, {{ ulp = 0 }})"""), backend="gl")
    assert passes(folder)
    mend(folder, f"{factor} * x_at(global_x)", f"{factor} * x_at(global_x) + {factor}")
    assert "FAIL: 7 wrong" in run(folder)[1]


@pytest.mark.full
def test_cuda_builds_and_compiles_its_kernel(gpuvet, stub_cuda):
    toolkit = Path(os.environ.get("CUDA_PATH", "/usr/local/cuda"))
    if not (toolkit / "bin/nvcc").exists():
        pytest.skip("nvcc is not installed")
    gpuvet("reproduce", "image/linear-rgba8", "--backend", "cuda", "--output", "bug",
           env=stub_cuda)
    assert "cuLaunchKernel" in (gpuvet.folder / "bug/main.cu").read_text()
    subprocess.run([toolkit / "bin/nvcc", "-c", "main.cu"], cwd=gpuvet.folder / "bug", check=True)
    # The trimmed source is a whole kernel of CUDA's.
    script = write(gpuvet, HEAD + 'pass { file = "bug/kernel1.cu", write = y, group = 64, '
                                  'entry = "vet::vet_main" }')
    ptx = gpuvet("emit", script, "--backend", "cuda", "--format", "ptx", env=stub_cuda).stdout
    assert ".entry vet_main" in ptx


@pytest.mark.full
@pytest.mark.parametrize("backend, runner", [("gl", "shader_runner"),
                                             ("gles", "shader_runner_gles3")])
@pytest.mark.parametrize("operand, verdict", [(DOUBLE, "pass"), (SPOILT, "fail"),
                                              ("math/exp2", "pass"), ("atomic/add", "pass")],
                         ids=["right", "spoilt", "exp2", "atomic"])
def test_piglit_runs_the_shader_test(gpuvet, backend, runner, operand, verdict):
    operand = write(gpuvet, operand) if "\n" in operand else operand
    test = reproduce(gpuvet, operand, backend=backend) / "reproducer.shader_test"
    said = subprocess.run([PIGLIT / runner, test, "-auto", "-fbo"], capture_output=True, text=True,
                          env={**os.environ, "PIGLIT_PLATFORM": "surfaceless_egl"})
    assert f'"result": "{verdict}"' in said.stdout, said.stdout + said.stderr


def test_what_has_no_reproducer_says_why(gpuvet):
    aggregate = DOUBLE.replace("ulp = 0", "nmse = 1e-9")
    write(gpuvet, GLSL, "k.comp")
    lacking = (STANDALONE % ("k.comp", "")).replace("a = 0.5,", "")
    for operand, why in (("timer/advances", "checks only outputs"),
                         (write(gpuvet, lacking, "lacking.lua"), "the case is at fault"),
                         (write(gpuvet, HEAD + PASS, "unchecked.lua"), "checks no value"),
                         (write(gpuvet, aggregate, "aggregate.lua"), "not the NMSE")):
        assert not list(reproduce(gpuvet, operand, backend="gl", status=3).iterdir())
        assert why in gpuvet.last.stdout
    assert "--output bug" in gpuvet("reproduce", "saxpy", status=2).stderr


def test_other_files_are_spared_and_names_stay_text(gpuvet):
    script = write(gpuvet, DOUBLE, "$(touch x)`'*<b>.lua")
    (gpuvet.folder / "the bug").mkdir()
    (gpuvet.folder / "the bug/main.c").write_text("mine")
    folder = reproduce(gpuvet, script, backend="gl", status=3)
    assert "main.c is in the way" in gpuvet.last.stderr
    assert [path.read_text() for path in folder.iterdir()] == ["mine"]
    shutil.rmtree(folder)
    reproduce(gpuvet, script, backend="gl")
    report = (folder / "report.md").read_text()
    assert all(line.startswith("    ") for line in report.splitlines() if "touch" in line)
    assert str(ROOT) not in (folder / "run.sh").read_text()
    subprocess.run(["shellcheck", folder / "run.sh"], check=True)
    status, said = run(folder, "no such device")
    assert status == 125 and "0: llvmpipe" in said
    assert run(folder, env={"CC": "false"})[0] == 125


def test_an_earlier_reproducer_is_replaced_and_nothing_else(gpuvet):
    folder = reproduce(gpuvet, "saxpy", "--set", "n=20000", backend="vulkan")
    assert (folder / "kernel1.spv").exists() and list(folder.glob("*.bin"))
    own = {"kernel2.comp", "data_mine.bin", "reproducer.shader_test"}
    for name in own:
        (folder / name).write_text("mine")
    (gpuvet.folder / "outside").write_text("mine")
    script = folder / "run.sh"
    script.write_text(script.read_text().rstrip() + " ../outside\n")

    before = {path: path.read_bytes() for path in folder.iterdir()}
    reproduce(gpuvet, "saxpy", "--set", "n=100", backend="gl", status=3)
    assert "reproducer.shader_test is in the way" in gpuvet.last.stderr
    assert {path: path.read_bytes() for path in folder.iterdir()} == before

    reproduce(gpuvet, "saxpy", "--set", "n=100", backend="cpu")
    written = {"run.sh", "report.md", "common.h", "data.h", "main.c", "kernel1.cpp"}
    assert {path.name for path in folder.iterdir()} == written | own
    assert all((folder / name).read_text() == "mine" for name in own)
    assert (gpuvet.folder / "outside").exists()
