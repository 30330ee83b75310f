"""The tests of each API's own built-ins: what they catch, and whose tests they are."""

import json
import os
import random
import shutil
import sys

import pytest

from broken_builtins import GLSL, OPENCL
from driver import ROOT, load

POCL, LAVAPIPE = "cpu/opencl/pocl", "cpu/vulkan/llvmpipe"
# Other tests' kernels call these too, so each is broken by itself.
SHARED = {
    "opencl": "get_global_id get_global_size get_global_offset get_local_id get_local_size "
              "get_group_id get_num_groups barrier async_work_group_copy wait_group_events".split(),
    "glsl": "gl_GlobalInvocationID gl_WorkGroupID gl_WorkGroupSize gl_LocalInvocationID barrier "
            "floatBitsToUint uintBitsToFloat packDouble2x32 unpackDouble2x32".split(),
}
# Leaving out a fence, a prefetch or the wait for a copy changes no result on a processor.
# native_log10 has no error bound, and is so small near 1 that an error of 5% passes.
UNSEEN = {
    "opencl": {"mem_fence", "read_mem_fence", "write_mem_fence", "prefetch", "wait_group_events",
               "native_log10"},
    "glsl": {"memoryBarrier", "memoryBarrierBuffer", "memoryBarrierShared", "memoryBarrierImage",
             "groupMemoryBarrier"},
}
TABLES = {"opencl": OPENCL, "glsl": GLSL}


@pytest.fixture
def broken(gpuvet, layer):
    """Runs some tests of a topic while some functions are broken, and gives each one's result."""
    program = gpuvet.folder / "rewrite"
    program.write_text(f'#!/bin/sh\nexec {sys.executable} {ROOT}/tests/broken_builtins.py "$@"\n')
    program.chmod(0o755)

    def run(topic, tests, functions):
        if topic == "glsl" and not shutil.which("glslangValidator"):
            pytest.skip("glslangValidator is not installed")
        env = {"OPENCL_LAYERS": str(layer), "LAYER_REWRITES_WITH": str(program),
               "GPUVET_GLSLANG": str(program), "BROKEN": " ".join(functions)}
        gpuvet("conform", *(f"{topic}/{name}" for name in tests), "--expect", "builtin",
               "--target", POCL if topic == "opencl" else LAVAPIPE, "--shader-cache",
               "--output", "result.json", env=env, status=None)
        return {result["name"].split("/")[1]: result
                for result in load(gpuvet.folder / "result.json")["results"]}
    return run


def is_caught(faulty, sound):
    """A test that the driver fails by itself must find more wrong values."""
    return faulty["status"] == "wrong" and faulty["check"]["wrong"] > sound["check"]["wrong"]


def caught_in_halves(broken, topic, names):
    """Each half is broken in turn, which also shows that no fault reaches another's test."""
    halves = names[::2], names[1::2]
    runs = [broken(topic, names, half) for half in halves]
    caught = set()
    for half, faulty, sound in zip(halves, runs, reversed(runs)):
        assert [name for name in half if faulty[name]["status"] == "error"] == []
        assert [name for name in half
                if sound[name]["status"] != "pass" and not sound[name].get("expected")] == []
        caught |= {name for name in half if is_caught(faulty[name], sound[name])}
    return caught


@pytest.mark.full
@pytest.mark.parametrize("topic", TABLES)
def test_a_broken_function_is_caught_by_the_test_of_its_name(broken, topic):
    table, shared = TABLES[topic], SHARED[topic]
    caught = caught_in_halves(broken, topic, [name for name in table if name not in shared])
    sound = broken(topic, shared, [])
    caught |= {name for name in shared
               if is_caught(broken(topic, [name], [name])[name], sound[name])}
    print(f"{topic}: {len(caught)} of {len(table)} caught; not {sorted(set(table) - caught)}")
    assert set(table) - caught <= UNSEEN[topic]
    assert len(caught) >= 0.95 * len(table)


@pytest.mark.parametrize("topic", TABLES)
def test_a_sample_of_broken_functions_is_caught(broken, topic):
    names = sorted(set(TABLES[topic]) - set(SHARED[topic]) - UNSEEN[topic])
    sample = random.Random(1).sample(names, 2)
    assert caught_in_halves(broken, topic, sample) == set(sample)


def test_a_failure_names_the_type_and_the_arguments(broken):
    results = broken("opencl", ["rotate", "get_global_id"], ["rotate", "get_global_id"])
    assert "int r = rotate(int a = " in results["rotate"]["reason"]
    assert "r = rotate(a, b);" in results["rotate"]["kernel"]
    assert results["rotate"]["clause"] == "OpenCL C 3.0: Integer Functions"
    assert "in a launch of 1 dimension: got 0x00000000, expected 0x000003e8" in (
        results["get_global_id"]["reason"])


def test_a_target_has_only_the_tests_of_its_own_language(gpuvet):
    tests = "opencl/sin", "glsl/sin", "cuda/__sinf"
    plan = json.loads(gpuvet("conform", *tests, "--device", "cpu", "--dry-run", "--format",
                             "json").stdout)["planned"]
    assert {(entry["name"], entry["target"].split("/")[1]) for entry in plan} == {
        ("opencl/sin", "opencl"), ("glsl/sin", "vulkan"), ("glsl/sin", "gl"), ("glsl/sin", "gles")}
    listing = json.loads(gpuvet("list", *tests, "--format", "json").stdout)["tests"]
    assert [sorted(test["clauses"]) for test in listing] == [
        ["opencl"], ["gl", "gles", "vulkan"], ["cuda"]]
    assert "nothing to run" in gpuvet("conform", "opencl/sin", "--device", "cpu", "--backend", "gl",
                                      status=3).stderr


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="one core gets one worker")
def test_a_device_that_admits_one_process_fails_no_test(gpuvet, layer):
    refusals = gpuvet.folder / "refusals"
    env = {"OPENCL_LAYERS": str(layer), "LAYER_EXCLUSIVE": str(refusals)}
    gpuvet("conform", "opencl/get_work_dim", "opencl/barrier", "--target", POCL, "--output",
           "result.json", env=env)
    results = load(gpuvet.folder / "result.json")["results"]
    assert [result["status"] for result in results] == ["pass", "pass"]
    assert "refused" in refusals.read_text()


def test_exhaustive_tries_every_width(gpuvet):
    def elements(*flags):
        gpuvet("conform", "glsl/transpose", "--target", LAVAPIPE, "--output", "result.json", *flags)
        return load(gpuvet.folder / "result.json")["results"][0]["check"]["bounded"]
    components_of_all_nine_sizes = (2 + 3 + 4) ** 2
    assert elements() < elements("--exhaustive") == 2 * 64 * components_of_all_nine_sizes


@pytest.mark.full
def test_the_cuda_tests_compile_and_fail_on_a_device_that_runs_nothing(gpuvet, stub_cuda):
    gpuvet("conform", "cuda", "--backend", "cuda", "--output", "result.json", env=stub_cuda,
           status=1)
    results = load(gpuvet.folder / "result.json")["results"]
    assert len(results) > 200 and {result["status"] for result in results} == {"wrong"}
