"""--math, and what emit shows of it."""

import shlex
import subprocess

import pytest

from driver import BACKENDS, by_backend

# Exactly 0, unless the product is fused with the difference or the sum is reordered.
ROUNDING = """
local v = buffer("v", "vec4", 64, function() return 1 + 2^-12, 1 + 2^-11, 2^26, 1 end)
local y = buffer("y", "vec2", 64)
pass { read = v, write = y, source = [[
float square(float x) { return x * x; }
KERNEL { vec4 o = v_at(global_x); y_put(vec2(square(o.x) - o.y, (o.z + o.w) - o.z)); }]] }
check(y, 0, { absolute = 0 })
"""
STRICT = ["cpu", "opencl", "vulkan"]


@pytest.fixture
def rounding(gpuvet):
    (gpuvet.folder / "rounding.lua").write_text(ROUNDING)
    return "rounding.lua"


def test_strict_rounds_each_operation_or_is_a_skip(gpuvet, rounding):
    results = by_backend(gpuvet.run(rounding, "--math", "strict"))
    for backend in BACKENDS:
        result = results[backend]
        assert (result["name"], result["math"]) == ("rounding.lua[math=strict]", "strict")
        assert result["status"] == ("pass" if backend in STRICT else "skip")
        assert backend in STRICT or "strict-math" in result["reason"]


def test_fast_reaches_the_compilers_and_loosens_no_check(gpuvet, rounding):
    document = gpuvet.run(rounding, "--math", "fast", "--backend", ",".join(STRICT), status=1)
    assert {result["status"] for result in document["results"]} == {"wrong"}
    again = gpuvet(*shlex.split(document["results"][0]["command"])[1:], "--output", "again.json",
                   status=1)
    assert "rounding.lua[math=fast]" in again.stdout


def test_a_compiler_that_ignores_strict_is_found_out(gpuvet, rounding):
    compiler = gpuvet.folder / "careless"
    compiler.write_text('#!/bin/sh\nexec c++ "$@" -fassociative-math -fno-signed-zeros\n')
    compiler.chmod(0o755)
    result, = gpuvet.run(rounding, "--math", "strict", "--backend", "cpu", status=None,
                         env={"CXX": "./careless"})["results"]
    assert result["status"] == "skip" and "although it was told not to" in result["reason"]


@pytest.mark.parametrize("suite, flags, modes", [
    ("", "", ["default"]),
    ("math = Fast", "", ["fast"]),
    ("math = fast\n[case saxpy]\nmath = strict", "", ["strict"]),
    ("[case saxpy]\nmath = strict", "--math default", ["default"]),
    ("", "--set math=strict,fast", ["strict", "fast"]),
])
def test_suites_and_flags_choose_the_mode(gpuvet, suite, flags, modes):
    (gpuvet.folder / "s.ini").write_text(f"[suite]\ncases = saxpy\n{suite}\n")
    results = gpuvet.run("--suite", "s.ini", "--backend", "vulkan", *flags.split())["results"]
    assert [(r["math"], "math" in r["name"]) for r in results] == [
        (m, m != "default") for m in modes]


def test_emit_gives_valid_spirv(gpuvet):
    for mode, decorations in ("default", 0), ("strict", 2):
        path, = gpuvet("emit", "saxpy", "--variant", "plain", "--backend", "vulkan",
                       "--device", "cpu", "--format", "spirv", "--math", mode,
                       "--output", mode).stdout.split()
        subprocess.run(["spirv-val", "--target-env", "vulkan1.1", gpuvet.folder / path], check=True)
        text = subprocess.check_output(["spirv-dis", gpuvet.folder / path], text=True)
        assert path.endswith(".spv") and text.count("NoContraction") == decorations
    refusal = gpuvet("emit", "saxpy", "--backend", "gl", "--device", "cpu", "--format", "ptx",
                     status=2)
    assert "add --backend cuda" in refusal.stderr


@pytest.mark.parametrize("mode, instruction", [
    ("strict", "mul.rn.f32"), ("default", "fma.rn.f32"), ("fast", "fma.rn.ftz.f32")])
def test_emit_gives_the_ptx_of_each_mode(gpuvet, stub_cuda, mode, instruction):
    ptx = gpuvet("emit", "saxpy", "--variant", "plain", "--size", "tiny", "--backend", "cuda",
                 "--format", "ptx", "--math", mode, env=stub_cuda).stdout
    assert ".target sm_90" in ptx and instruction in ptx and ("fma" in ptx) == (mode != "strict")
