"""The workloads beyond the core, and the peak cases, on every software driver."""

import json

import numpy
import pytest
from PIL import Image

from driver import BACKENDS, COMPUTE_BACKENDS, ROOT, changed_kernel, matrix

WORKLOADS = ["fluid", "diffusion3d", "reduce", "waves", "mandelbrot", "base64", "sha256"]
PEAKS = ["stream", "flops", "local-memory", "transfer", "launch", "gemm", "latency", "cache",
         "atomics"]


def statuses(document):
    return {result["status"] for result in document["results"]}


def settings(assignments):
    return [f"--set={assignment}" for assignment in assignments.split()]


def test_the_suite_of_all_passes_on_one_driver(gpuvet):
    results = gpuvet.run("--suite", "all", "--backend", "gl")["results"]
    assert {r["case"] for r in results if r["status"] == "pass"} >= {*WORKLOADS, *PEAKS}


@pytest.mark.full
def test_the_suite_of_all_passes_everywhere(gpuvet):
    results = gpuvet.run("--suite", "all")["results"]
    passed = {(r["case"], r["backend"]) for r in results if r["status"] == "pass"}
    assert {(case, backend) for case in WORKLOADS for backend in BACKENDS} <= passed
    assert {(case, backend) for case in PEAKS for backend in COMPUTE_BACKENDS} <= passed
    for result in results:
        if result["status"] != "pass":
            assert result["status"] == "skip" and result["case"] in ("flops", "gemm", "matrix")
            lacking = "matrix units" if result["case"] == "matrix" else "capability {type}"
            assert lacking.format(**result["params"]) in result["reason"]
    assert max(map(len, gpuvet.last.stdout.splitlines())) <= 100

    waves = next(result for result in results if result["case"] == "waves")
    assert waves["metrics"]["unit_s"] == pytest.approx(waves["compute_s"] / (67 * 41))
    assert "s/pixel" in gpuvet.last.stdout and "s/pass" in gpuvet.last.stdout


@pytest.mark.full
def test_the_variants_that_are_not_chosen_pass_too(gpuvet):
    for words in (["diffusion3d", "base64", "--variant", "plain"],
                  ["flops", "--variant", "plain", "--backend", "cpu", "--set", "type=f32,i32"],
                  ["reduce", "--variant", "tree", "--backend", ",".join(COMPUTE_BACKENDS)]):
        assert statuses(gpuvet.run(*words)) == {"pass"}


@pytest.mark.parametrize("case, assignments, backends", matrix([
    ("fluid", "width=8,131 height=8 iterations=1,7 steps=3", "gles-fragment"),
    ("diffusion3d", "width=1,4 height=1,301 depth=67", "gl-fragment"),
    ("diffusion3d", "width=2,4 height=1,301 depth=1", "gl-fragment"),
    ("waves", "width=1,17011 height=2 rings=1,1000", "gles"),
    ("mandelbrot", "width=1,131 iterations=1,2000 span=0.01,8", "gles"),
    ("base64", "bytes=1,2,3,11,12,14", "gl"),
    ("sha256", "n=1 length=1,2,3,4,52", "gl"),
    ("stream", "n=1,18433 op=triad,dot precision=f32,f64", "gl"),
    ("stream", "n=2,4 op=copy,triad precision=f32,f64", "gl"),
    ("local-memory", "n=1,700 group=7 rounds=3", "vulkan"),
    ("transfer", "bytes=4", "opencl,gles,gles-fragment"),
]))
def test_settings_at_their_edges(gpuvet, case, assignments, backends):
    assert statuses(gpuvet.run(case, "--backend", backends, *settings(assignments))) == {"pass"}


@pytest.mark.full
def test_reductions_of_ragged_lengths(gpuvet):
    document = gpuvet.run("reduce", "--variant", "all", "--backend", "gl",
                          *settings("n=1,3,4097 type=u32,f32 group=3"))
    assert len(document["results"]) == 12 and statuses(document) == {"pass"}


@pytest.mark.parametrize("case, assignments", matrix([
    ("fluid", "width=8 height=8 steps=30 confinement=2 viscosity=1e-6"),
    ("fluid", "width=8 height=8 steps=30 force=0 viscosity=1000"),
    ("diffusion3d", "width=8 height=8 depth=8 steps=2000"),
    ("diffusion3d", "width=1 height=1 depth=1"),
    ("mandelbrot", "x=-0.7436 y=0.1318 span=0.0001 iterations=5000"),
]))
def test_what_rounding_decides_is_skipped_and_not_blamed(gpuvet, case, assignments):
    [result] = gpuvet.run(case, "--backend", "gl", *settings(assignments), status=3)["results"]
    assert result["status"] == "skip" and "no answer can be checked" in result["reason"]


@pytest.mark.parametrize("case, assignments, file, right, wrong", matrix([
    ("flops", "type=f32,i32", "peak/flops.kernel", "done < rounds", "done < 0"),
    ("flops", "type=f32,f16", "peak/flops.kernel", "STEP STEP STEP STEP\n", "STEP STEP\n"),
    ("local-memory", "", "peak/local_memory.kernel", "done = 0", "done = 1"),
    ("local-memory", "", "peak/local_memory.kernel", "(at + stride)", "at"),
    ("stream", "op=dot", "peak/stream.kernel", "i < COUNT", "i < COUNT - 1"),
    ("stream", "n=4 op=copy", "peak/stream.kernel", "c_put(a_at(global_x));",
     "c_put(vec4(a_at(global_x).x, 0.0f, 0.0f, 0.0f));"),
    ("reduce", "", "reduce.kernel", "< count - kept", "< count - kept - 1"),
    ("fluid", "", "fluid.kernel", "inner.y : -inner.y", "inner.y : inner.y"),
    ("fluid", "", "fluid.kernel", "= confinement *", "= 0.99f * confinement *"),
    ("fluid", "", "fluid.kernel", "(own * source_at", "(1.001f * own * source_at"),
    ("diffusion3d", "", "diffusion3d.kernel", "DEPTH - 1", "DEPTH - 2"),
    ("mandelbrot", "", "mandelbrot.kernel", "<= 4.0f", "<= 4.1f"),
    ("waves", "", "waves.kernel", "6.28318531f", "6.28f"),
    ("base64", "", "base64.kernel", "0x3d3d0000u", "0x3d000000u"),
    ("sha256", "", "sha256.kernel", "0xc67178f2u", "0xc67178f3u"),
]))
def test_a_slip_in_a_kernel_is_wrong_and_has_no_time(gpuvet, case, assignments, file, right, wrong):
    flags = changed_kernel(gpuvet, file, right, wrong)
    document = gpuvet.run(case, "--backend", "vulkan", *flags, *settings(assignments), status=1)
    assert statuses(document) == {"wrong"}
    assert not any("rate" in result for result in document["results"])


def test_a_projection_that_adds_divergence_is_named(gpuvet):
    text = (ROOT / "kernels" / "fluid.kernel").read_text()
    (gpuvet.folder / "fluid.kernel").write_text(text.replace("- gradient", "+ gradient"))
    [result] = gpuvet.run("fluid", "--backend", "gl", "--kernels", ".", status=1)["results"]
    assert "projection must lower" in result["reason"]


@pytest.mark.parametrize("case, backend", matrix([
    ("fluid", "gles-fragment"), ("gray-scott", "vulkan"), ("diffusion3d", "cpu")]))
def test_frames_show_what_shorter_runs_end_in(gpuvet, case, backend):
    def pixels(path):
        return numpy.asarray(Image.open(gpuvet.folder / path))

    def picture(steps, *words):
        [result] = gpuvet.run(case, "--backend", backend, f"--set=steps={steps}", *words)["results"]
        return pixels(result["image"])

    picture(10, "--images", "film", "--frames", "3")
    frames = sorted(gpuvet.folder.glob("film/*-step*.png"))
    assert [path.stem[-6:] for path in frames] == ["000003", "000006", "000009"]
    assert (pixels(frames[2]) == picture(9, "--images", "still")).all()
    assert (pixels(frames[2]) != pixels(frames[1])).any()


@pytest.mark.parametrize("words, message", [
    (["fluid", "--frames", "2"], "--images"),
    (["transfer", "--set", "bytes=6"], "multiple of 4"),
    (["flops", "--set", "rounds=100"], "halves stay exact"),
    (["fluid", "--set", "steps=1000"], "dispatches"),
    (["diffusion3d", *settings("width=64k height=64k")], "cells"),
])
def test_refusals(gpuvet, words, message):
    assert message in gpuvet("run", "--backend", "cpu", *words, status=2).stderr


def test_the_peak_suite_leaves_fragment_shaders_out(gpuvet):
    for suite in ("peak", "all"):
        listing = gpuvet("run", "--suite", suite, "--device=cpu", "--dry-run", "--format=json")
        planned = [job for job in json.loads(listing.stdout)["planned"]
                   if job["name"].split("[")[0] in PEAKS]
        assert {job["name"].split("[")[0] for job in planned} == set(PEAKS)
        assert not any("fragment" in job["target"] for job in planned)
