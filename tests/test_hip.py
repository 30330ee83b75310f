"""The hip backend without an AMD card: against AMD's headers, with the real hiprtc, and through the
stand-in of tests/hip."""

import json
import os
import struct
import subprocess
from pathlib import Path

import pytest

from driver import ROOT, by_backend, conda_prefix, load
from test_kernel_subset import CASES, write_case

# The number of each in a code object's header, and the lanes of its wavefronts.
CHIPS = {"gfx90a": (0x3F, 64), "gfx942": (0x4C, 64), "gfx1100": (0x41, 32)}
COMPILE = ("--backend", "hip", "--format", "hsaco", "--output", "objects")
RUN = ("--backend", "hip", "--size", "tiny", "--budget", "0", "--output", "result.json")


def library(path, *words):
    path.parent.mkdir(parents=True, exist_ok=True)
    subprocess.run(["cc", "-shared", "-fPIC", "-Itests", "-Iharness", "-Ibackends", *words, "-o",
                    path], cwd=ROOT, check=True)


def stand_in(folder, driver, *flags, **variables):
    subprocess.run([ROOT / "tests/hip/build", folder, f"-L{driver}", *flags], check=True,
                   env={**os.environ, **variables})


@pytest.fixture(scope="module")
def runtime(tmp_path_factory):
    """A folder with a HIP device that runs nothing, and no hiprtc."""
    folder = tmp_path_factory.mktemp("hip")
    library(folder / "libcuda.so.1", "tests/stubs/cuda.c", "tests/stubs/cuda_rest.c")
    stand_in(folder, folder, CUDA_PATH="/nonexistent")
    return folder


def only(*folders, **variables):
    return {"LD_LIBRARY_PATH": ":".join(map(str, folders)), "ROCM_PATH": "/nonexistent",
            **variables}


def card(runtime, chip):
    """The environment in which that device is this chip, with the real hiprtc."""
    return only(runtime, conda_prefix("hip") / "lib", STAND_IN_ARCHITECTURE=f"{chip}:xnack-")


@pytest.fixture(scope="module")
def on_nvrtc(tmp_path_factory, stub_cuda):
    """The environment with the whole stand-in, over a CUDA device that runs nothing."""
    folder = tmp_path_factory.mktemp("stand-in")
    stand_in(folder, stub_cuda["LD_LIBRARY_PATH"].split(":")[0])
    return only(folder, stub_cuda["LD_LIBRARY_PATH"])


def compile_for(gpuvet, runtime, chip, *words):
    """Returns how many programs the words mean. Each must become a code object for the chip."""
    paths = gpuvet("emit", *words, *COMPILE, env=card(runtime, chip)).stdout.splitlines()
    for path in paths:
        code = (gpuvet.folder / path).read_bytes()
        amdgpu, flags = 224, 48
        assert code[:4] == b"\x7fELF" and struct.unpack_from("<H", code, 18) == (amdgpu,)
        assert code[flags] == CHIPS[chip][0]
        assert b".wavefront_size" + bytes([CHIPS[chip][1]]) in code
    return len(paths)


@pytest.mark.full
def test_the_declarations_agree_with_the_headers():
    folders = [Path(os.environ.get("ROCM_PATH", "/opt/rocm")) / "include", Path("/usr/include")]
    found = [folder for folder in folders if (folder / "hip/hiprtc.h").exists()]
    if not found:
        pytest.skip("HIP's headers are not installed (libamdhip64-dev)")
    subprocess.run(["g++", "-std=c++17", "-fsyntax-only", "-fpermissive", "-w", "-Iharness",
                    "-Ibackends", f"-I{found[0]}", "tests/hip/declarations.cpp"],
                   cwd=ROOT, check=True)


def advice_on_hip(gpuvet, env):
    advice = json.loads(gpuvet("doctor", "--format", "json", env=env).stdout)["advice"]
    [item] = [item for item in advice if item["cause"].startswith("hip: ")]
    return item


@pytest.mark.full
def test_the_real_runtime_has_every_call(gpuvet):
    if os.path.exists("/dev/kfd"):
        pytest.skip("this machine may have an AMD card")
    item = advice_on_hip(gpuvet, {"ROCM_PATH": str(conda_prefix("hip"))})
    assert "hipGetDeviceCount: hipErrorNoDevice" in item["cause"] and "/dev/kfd" in item["remedy"]


def section(number, job):
    case, _, params = job["name"].rstrip("]").partition("[")
    return f"[case {case} job{number}]\n" + params.replace(",", "\n") + "\n"


@pytest.mark.full
@pytest.mark.parametrize("chip", CHIPS)
def test_hiprtc_compiles_every_benchmark(gpuvet, runtime, chip):
    planning = ("run", "--backend", "hip", "--size", "tiny", "--variant", "all", "--dry-run",
                "--format", "json")
    jobs = []
    for words in (("--suite", "all"), ("mandelbox", "saxpy", "stream", "--set", "precision=f64"),
                  ("reduce", "--set", "type=u32")):
        plan = json.loads(gpuvet(*planning, *words, env=card(runtime, chip)).stdout)["planned"]
        jobs += [job for job in plan if "source_hash" in job and "skip" not in job]
    (gpuvet.folder / "each.ini").write_text("".join(section(*pair) for pair in enumerate(jobs)))
    assert compile_for(gpuvet, runtime, chip, "--suite", "each.ini", "--size", "tiny") > 70
    # The MI300 has no images.
    assert any(job["variant"] == "image" for job in jobs) == (chip != "gfx942")


# Those of `stress`, `health` and --flush-cache.
HARNESS_KERNELS = """
local function run(name, keys)
    keys.source = '#include "' .. name .. '.kernel"'
    pass(keys)
end
local words, sums = buffer("words", "uint", 64, 0), buffer("sums", "uint", 64, 0)
local block = buffer("block", "uvec4", 64, 0)
local one = uint(1)
run("digest", { kind = "group", group = 64, update = { words, sums },
    constants = { WORDS_EACH = 16, BINS = 32 }, values = { start = 0, count = 0, salt = one,
    poisons = 0, poison_low = one, poison_high = one, flip = one } })
run("memory_test", { kind = "group", group = 64, update = { block = block, findings = sums },
    constants = { VECTORS_EACH = 4 }, values = { place = 0, checks = 0, old_salt = one,
    old_inversion = one, writes = 0, salt = one, inversion = one } })
run("flush", { read = { part = block }, write = { sums = buffer("flushed", "uvec4", 8) },
    constants = { TERMS = 8, SUMS = 8 } })
"""


@pytest.mark.full
@pytest.mark.parametrize("chip", CHIPS)
def test_hiprtc_compiles_the_harness_and_the_subset(gpuvet, runtime, chip):
    names = [name for name in CASES if chip != "gfx942" or name not in ("loads", "stores")]
    scripts = [write_case(gpuvet, name) for name in names]
    scripts.append(write_case(gpuvet, "harness", HARNESS_KERNELS))
    assert compile_for(gpuvet, runtime, chip, *scripts) >= len(names) + 3


# A compilation takes 0.4 s, so these stand for the rest: one for each file of kernels/conformance
# that HIP reaches, and for each family whose code depends on the chip.
CONFORMANCE = ["integer/bit-count", "integer/i64-from-float", "integer/divide-8-bit", "math/pow",
               "control/goto-into-loop", "control/arguments-are-copies",
               "compiler/struct-argument-is-a-copy", "group/tiles-up-to-group-count",
               "group/subgroup-ballot", "group/subgroup-exclusive-add",
               "atomic/shared-compare-swap"]


@pytest.mark.full
@pytest.mark.parametrize("chip", CHIPS)
def test_hiprtc_compiles_conformance_tests(gpuvet, runtime, chip):
    assert compile_for(gpuvet, runtime, chip, *CONFORMANCE) == len(CONFORMANCE)


def test_emit_goes_on_after_a_test_that_does_not_apply(gpuvet, on_nvrtc):
    ran = gpuvet("emit", "dispatch/widest-texture", "timer/advances", "--backend", "hip",
                 "--output", "sources", env=on_nvrtc)
    assert "widest-texture on" in ran.stderr and "timer_advances" in ran.stdout


@pytest.mark.full
def test_a_kernel_that_is_dispatched_twice_is_one_code_object(gpuvet, runtime):
    """hiprtc makes other bytes each time."""
    script = write_case(gpuvet, "twice", """local y = buffer("y", "int", 4, 0)
        for _ = 1, 2 do
            pass { update = y, source = "KERNEL { y_put(y_at(global_x) + 1); }" }
        end""")
    assert compile_for(gpuvet, runtime, "gfx90a", script) == 1


@pytest.mark.full
def test_math_modes_and_print_reach_hiprtc(gpuvet, runtime):
    objects = set()
    for words in ((), ("--math", "strict"), ("--math", "fast")):
        [path] = gpuvet("emit", "mandelbox", "--variant", "plain", *words, *COMPILE,
                        env=card(runtime, "gfx90a")).stdout.splitlines()
        objects.add(subprocess.check_output(["readelf", "-x", ".text", gpuvet.folder / path]))
    assert len(objects) == 3
    script = write_case(gpuvet, "prints", """pass { write = buffer("y", "float", 4),
        source = "KERNEL { print(vec2(1.0f, 2.0f)); y_put(0.0f); }" }""")
    assert compile_for(gpuvet, runtime, "gfx90a", script, "--debug") == 1


@pytest.mark.full
@pytest.mark.parametrize("chip, status", [("gfx90a", "unchecked"), ("gfx1100", "skip")])
def test_a_kernel_may_require_64_lanes(gpuvet, runtime, chip, status):
    script = write_case(gpuvet, "wide", """pass { update = buffer("y", "int", 64, 1), group = 64,
        subgroups = true, subgroup_size = 64,
        source = "KERNEL { static_assert(subgroup_size == 64); y_put(subgroupAdd(1)); }" }""")
    gpuvet("run", script, *RUN, env=card(runtime, chip), status=None)
    [result] = load(gpuvet.folder / "result.json")["results"]
    assert result["status"] == status, result["reason"]
    assert status != "skip" or "the target's have 32" in result["reason"]


@pytest.mark.full
def test_the_subgroup_functions_are_right_for_64_lanes(tmp_path):
    subprocess.run(["c++", "-std=c++20", "-pthread", "-w", "-Ikernels", "tests/hip/wavefront.cpp",
                    "-o", tmp_path / "wavefront"], cwd=ROOT, check=True)
    subprocess.run([tmp_path / "wavefront"], check=True, timeout=120)


OWN_FILE = """#include <hip/hip_runtime.h>
#include <hip/hip_fp16.h>
#include <cstdint>
template <int N>
__global__ void scale(const float4 *__restrict__ x, __half *y, uint64_t n, hipTextureObject_t p) {
    int64_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] = __float2half(N * GIVEN * x[i].y + tex2D<float4>(p, 0.0f, 0.0f).x);
}
"""
OWN_CASE = """local y = buffer("y", "float16", 64)
local p = sampled(image("p", "rgba8", { 4, 4 }, 0), "nearest")
pass { file = "own.hip", entry = "scale<2>", group = 64, options = "-DGIVEN=3", write = y,
       read = { x = buffer("x", "vec4", 64, 1), p = p }, values = { n = 64 } }
check(y, function() return 6 end, { ulp = 0 })
"""


@pytest.mark.full
@pytest.mark.parametrize("old, new, status, words", [
    ("", "", "wrong", "64 of 64 elements differ"),  # as the device runs nothing
    ("uint64_t n", "uint64_t n, int m", "error", "argument m is missing"),
    ("x[i].y", "nonsense", "error", "own.hip:7"),
    ("template", "void start() { hipLaunchKernelGGL(0); }\ntemplate", "error", "__HIPCC_RTC__"),
])
def test_a_hip_file_as_it_stands(gpuvet, runtime, old, new, status, words):
    (gpuvet.folder / "own.hip").write_text(OWN_FILE.replace(old, new))
    gpuvet("run", write_case(gpuvet, "own", OWN_CASE), *RUN, env=card(runtime, "gfx1100"), status=1)
    [result] = load(gpuvet.folder / "result.json")["results"]
    assert result["status"] == status and words in result["reason"]


def test_other_backends_skip_a_hip_file(gpuvet):
    (gpuvet.folder / "own.hip").write_text(OWN_FILE)
    document = gpuvet.run(write_case(gpuvet, "own", OWN_CASE), "--backend", "opencl", status=None)
    assert "only hip runs" in by_backend(document)["opencl"]["reason"]


def test_a_result_through_the_stand_in_says_so(gpuvet, on_nvrtc):
    printed = gpuvet("run", "saxpy", *RUN, env=on_nvrtc, status=1).stdout
    document = load(gpuvet.folder / "result.json")
    [result] = document["results"]
    assert result["status"] == "wrong" and result["target"].endswith("/hip/stand-in")
    [target] = [target for target in document["targets"] if target["backend"] == "hip"]
    gpuvet("report", "result.json", "--output", "report.html")
    for text in (target["caveat"], printed, (gpuvet.folder / "report.html").read_text()):
        assert "this is a stand-in for HIP" in text
    assert "  hip/stand-in " in printed


def test_it_runs_only_on_request(gpuvet, on_nvrtc):
    def planned(*words):
        plan = gpuvet("run", "saxpy", "--dry-run", "--format", "json", *words, env=on_nvrtc)
        return {job["target"].split("/")[1] for job in json.loads(plan.stdout)["planned"]}
    assert "hip" not in planned() and planned("--target", "*/hip/*") == {"hip"}


@pytest.mark.full
def test_a_target_of_rocm_says_that_the_backend_is_untried(gpuvet, runtime):
    stand_in(gpuvet.folder, runtime, "-Dvet_stand_in=unmarked", CUDA_PATH="/nonexistent")
    env = card(f"{gpuvet.folder}:{runtime}", "gfx90a")
    [target] = json.loads(gpuvet("devices", "--backend", "hip", "--format", "json",
                                 env=env).stdout)["targets"]
    assert target["id"].endswith("/hip/rocm") and target["architecture"] == 0x90A
    assert "not been run on AMD hardware" in target["caveat"]


@pytest.fixture
def no_other_hip():
    known = subprocess.run(["/sbin/ldconfig", "-p"], capture_output=True, text=True).stdout
    if "libamdhip64.so.6" in known or "libamdhip64.so.7" in known:
        pytest.skip("ROCm is on the loader's path")


@pytest.mark.parametrize("fault, cause, remedy", [
    ("absent", "libamdhip64.so.6 or .so.7 is not installed", "install ROCm"),
    pytest.param("damaged", "cannot load", "install ROCm again", marks=pytest.mark.full),
    pytest.param("no compiler", "libhiprtc.so.6 is not installed", "the hiprtc of the same",
                 marks=pytest.mark.full),
])
def test_doctor_says_what_is_missing(gpuvet, runtime, no_other_hip, fault, cause, remedy):
    if fault == "damaged":
        (gpuvet.folder / "libamdhip64.so.7").write_text("no library")
    item = advice_on_hip(gpuvet, only(runtime if fault == "no compiler" else gpuvet.folder))
    assert cause in item["cause"] and remedy in item["remedy"]


@pytest.mark.parametrize("name, way, status", [
    ("libamdhip64.so.7", "crash", "crash"),
    pytest.param("libamdhip64.so.7", "hang", "timeout", marks=pytest.mark.full),
    pytest.param("libhiprtc.so.6", "crash", "crash", marks=pytest.mark.full),
])
def test_a_broken_library_costs_only_its_own_results(gpuvet, runtime, name, way, status):
    library(gpuvet.folder / name, "tests/stubs/driver.c")
    document = gpuvet.run("saxpy", "--backend", "cpu,hip", "--timeout", "10", status=1,
                          env=only(gpuvet.folder, runtime, STUB_DOES=way))
    statuses = {result["backend"]: result["status"] for result in document["results"]}
    assert statuses == {"cpu": "pass", "hip": status}
