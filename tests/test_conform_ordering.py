"""The litmus tests of the memory model, and conformance tests that some drivers cannot run."""

import json
import re

import pytest

from driver import changed_kernel, matrix
from test_conform import RUSTICL, conform, conform_as_known
from test_other_machines import SWIFTSHADER

INSTANCES = 32768


@pytest.mark.parametrize("backend", matrix(["vulkan", "gl", "opencl"]))
def test_a_twin_is_counted_and_reported(gpuvet, backend):
    passing, adding = conform_as_known(gpuvet, "ordering/message-passing-device",
                                       "ordering/atomic-add-device", "--backend", backend)
    assert passing["status"] == adding["status"] == "pass"
    assert set(passing["metrics"]) == {"twin_instances", "twin_reordered"}
    assert set(adding["metrics"]) == {"twin_instances", "twin_interleaved"}
    assert passing["metrics"]["twin_instances"] == adding["metrics"]["twin_instances"] == INSTANCES
    reordered = passing["metrics"]["twin_reordered"]
    assert f"without fences, {reordered} of {INSTANCES} instances" in gpuvet.last.stdout


def test_stale_loads_fail_a_test_and_count_in_its_twin(gpuvet):
    load = "atomic_load_explicit(OBJECT(place), memory_order_relaxed, SCOPE)"
    stale = changed_kernel(gpuvet, "conformance/ordering.kernel", load, "0u")
    [result] = conform(gpuvet, "ordering/store-buffering-shared", "--backend", "opencl", *stale,
                       status=1)
    assert f"r0 = 0, r1 = 0, r2 = 0, A = 1, B = 1: got {INSTANCES:#010x}" in result["reason"]
    assert result["metrics"]["twin_reordered"] == INSTANCES


@pytest.mark.full
def test_a_test_that_may_hang_has_a_short_timeout(gpuvet):
    size = "#define LOCAL_ID get_local_id(0)"
    endless = changed_kernel(gpuvet, "conformance/sizes.kernel", size, "#undef barrier\n"
                             "#define barrier() while (atomicOr(y_at(0), 1u) | 1u) {}")
    [result] = conform(gpuvet, "group/untaken-endless-loop", "--backend", "opencl", *endless,
                       status=1)
    assert (result["status"], result["phase"]) == ("timeout", "compute")
    assert float(re.search(r"within ([\d.]+) s", result["reason"])[1]) < 60


@pytest.mark.full
def test_the_test_that_hangs_pocl_can_pass_and_fail_on_rusticl(gpuvet):
    report = gpuvet("selftest", "--conformance", "group/untaken-endless-loop", "--target",
                    "cpu/opencl/rusticl", "--format", "json", env=RUSTICL)
    assert [trial["verdict"] for trial in json.loads(report.stdout)["trials"]] == [
        "clean", "caught", "caught"]


@pytest.mark.full
@pytest.mark.skipif(not SWIFTSHADER.exists(), reason="Chromium's SwiftShader is not installed")
def test_a_device_without_narrow_integers_skips_their_tests(gpuvet):
    swiftshader = {"VK_ICD_FILENAMES": str(SWIFTSHADER)}
    results = conform(gpuvet, "integer/add-*-bit", "integer/abs", "--backend", "vulkan",
                      env=swiftshader)
    assert [result["status"] for result in results] == ["pass", "skip", "skip"]
    assert "Int8" in results[1]["reason"] and "Int16" in results[2]["reason"]
