"""Matrix products, matrix units, the curves of latency and bandwidth, and atomics."""

import json
import re

import pytest

from driver import COMPUTE_BACKENDS, changed_kernel, load, matrix
from fabricate import CPU, CUDA, benchmark, document, save

EVERYWHERE = ",".join(["cpu", *COMPUTE_BACKENDS, "gl-fragment", "gles-fragment"])


def run(gpuvet, case, backends, assignments, *words, **options):
    flags = [f"--set={assignment}" for assignment in assignments.split()]
    return gpuvet.run(case, "--backend", backends, *flags, *words, **options)["results"]


def statuses(results):
    return {result["status"] for result in results}


@pytest.mark.parametrize("variant, backends, assignments", matrix([
    ("simd", "cpu", "m=300 n=513 k=161 type=f32,f64"),
    ("tiled", "vulkan", "m=257 n=1 k=33 type=f32"),
    ("tiled", "opencl,gl", "m=1 n=300 k=70 type=f32,f64"),
    ("tiled", "gles", "type=f32 tile_rows=4 tile_columns=4,8 tile_depth=4 group=16 group_y=32"),
    ("plain", EVERYWHERE, "m=1 n=1 k=1 type=f32,f16,bf16,int8"),
    ("plain", "cpu", "m=3 n=2 k=32768"),
    ("simd", "cpu", "m=300 n=140 k=8192 type=f32 factors=real"),
    ("tiled", "opencl,vulkan,gl", "m=132 n=300 k=1,2,700 type=f32 factors=real"),
], quick=2))
def test_products_of_any_shape(gpuvet, variant, backends, assignments):
    results = run(gpuvet, "gemm", backends, assignments, "--variant", variant)
    assert statuses(results) == {"pass"}
    for result in results:
        work = 2 * result["params"]["m"] * result["params"]["n"] * result["params"]["k"]
        assert result["rate"]["value"] == pytest.approx(work / result["compute_s"])


def test_one_wrong_element_of_a_product_is_named(gpuvet):
    flags = changed_kernel(gpuvet, "matrix/gemm_plain.kernel", "c_put(sum);",
                           "c_put(sum + c_type(global_x == 101 && global_y == 77));")
    for result in run(gpuvet, "gemm", "cpu", "type=f64,int8", "--variant=plain", *flags, status=1):
        first = result["check"]["first"]
        assert first["at"] == [101, 77] and first["got"] == first["expected"] + 1


@pytest.mark.parametrize("case, assignments, file, right, wrong", matrix([
    ("latency", "working_set=16k", "peak/latency.kernel", "done = 0", "done = 1"),
    ("gemm", "type=f32", "matrix/gemm_plain.kernel", "k = 0; k < K;", "k = 1; k < K;"),
    ("gemm", "type=f32", "matrix/gemm_plain.kernel", "c_put(sum);", "c_put(sum + 0.25f);"),
    ("gemm", "type=f32 factors=real m=9 n=9 k=8192", "matrix/gemm_plain.kernel", "k = 0; k < K;",
     "k = 1; k < K;"),
    ("gemm", "type=f16", "matrix/gemm_plain.kernel", "0x7fff0000u", "0x7ffc0000u"),
    ("cache", "working_set=64k", "peak/cache.kernel", "state = next_state(state);", ""),
    ("cache", "working_set=16k", "peak/cache.kernel", "at + 768", "at + 512"),
    ("atomics", "", "peak/atomics.kernel", "addend++;", ""),
    ("stream", "op=read", "peak/read.kernel", "PART, COUNT);", "PART, COUNT - 1);"),
]))
def test_a_slip_in_a_kernel_is_wrong(gpuvet, case, assignments, file, right, wrong):
    flags = changed_kernel(gpuvet, file, right, wrong)
    assert statuses(run(gpuvet, case, "vulkan", assignments, *flags, status=1)) == {"wrong"}


def test_a_target_without_matrix_units_says_what_it_lacks(gpuvet):
    [result] = run(gpuvet, "matrix", "gl", "type=f16", status=3)
    assert result["status"] == "skip" and "needs matrix units" in result["reason"]


def test_cooperative_matrices_pass_and_show_a_lost_round(gpuvet, inventory):
    if not any("matrix_units" in target and target["device"] == "cpu"
               for target in inventory["targets"]):
        pytest.skip("it needs a lavapipe with cooperative matrices, and a glslang for them")
    assert statuses(run(gpuvet, "matrix", "vulkan", "type=f16")) == {"pass"}
    product = run(gpuvet, "gemm", "vulkan", "type=f16 m=300 k=200", "--variant=subgroup")
    assert statuses(product) == {"pass"}
    flags = changed_kernel(gpuvet, "matrix/peak_subgroup.kernel", "done = 0", "done = 1")
    assert statuses(run(gpuvet, "matrix", "vulkan", "type=f16", *flags, status=1)) == {"wrong"}


def test_gray_scott_shuffles_where_a_workgroup_is_one_subgroup(gpuvet, inventory):
    [size] = {target["limits"]["subgroup_size"] for target in inventory["targets"]
              if target["device"] == "cpu" and target["backend"] == "vulkan"}
    words = ("gray-scott", "--backend=vulkan", "--variant=tiled", f"--set=group={size}",
             "--set=fuse=3")
    assert "#define VET_SUBGROUPS 1" in gpuvet("emit", *words, "--device=cpu").stdout
    assert statuses(gpuvet.run(*words)["results"]) == {"pass"}


@pytest.mark.parametrize("case, variant, types", [
    ("matrix", "warpgroup", "f16,bf16,tf32,fp8,int8"),
    ("matrix", "subgroup", "f16,bf16,tf32,f64,int8"),
    ("gemm", "warpgroup", "f16,int8"),
    ("gemm", "subgroup", "bf16,int8"),
])
def test_nvrtc_compiles_the_matrix_instructions(gpuvet, stub_cuda, case, variant, types):
    gpuvet("emit", case, "--backend=cuda", "--size=tiny", "--format=ptx", "--variant", variant,
           f"--set=type={types}", "--output=ptx", env=stub_cuda)
    programs = [path.read_text() for path in gpuvet.folder.glob("ptx/*")]
    instruction = "wgmma.mma_async" if variant == "warpgroup" else "mma.sync"
    assert len(programs) == len(types.split(","))
    assert all(instruction in program for program in programs)


def test_copies_in_both_directions_and_on_the_device(gpuvet):
    results = run(gpuvet, "transfer", "opencl,vulkan,gl", "direction=both,device memory=pinned")
    assert len(results) == 6 and statuses(results) == {"pass"}
    for result in results:
        assert result["rate"]["value"] == pytest.approx(2 * 100004 / result["compute_s"])


def planned(gpuvet, *words):
    listing = gpuvet("run", *words, "--backend=cpu", "--dry-run", "--format=json")
    return [job["name"] for job in json.loads(listing.stdout)["planned"]], listing.stderr


def test_a_curve_doubles_its_working_set_unless_it_is_set(gpuvet):
    names, _ = planned(gpuvet, "latency")
    assert names == [f"latency[chains=1,working_set={2 ** power}]" for power in range(14, 28)]
    assert len(planned(gpuvet, "latency", "--set=working_set=1M")[0]) == 1
    assert "doubles from 16384" in " ".join(gpuvet("list", "latency").stdout.split())


def test_a_setting_for_the_older_cases_of_a_suite_leaves_the_products_alone(gpuvet):
    names, notices = planned(gpuvet, "--suite=peak", "--set=type=i32", "--set=n=1M",
                             "--set=rounds=2000")
    assert "flops[n=1048576,rounds=2000,type=i32]" in names
    assert "gemm[k=512,m=512,n=512,type=f32]" in names
    assert "gemm cannot take type=i32" in notices
    assert "i32" in gpuvet("run", "gemm", "--set=type=i32", status=2).stderr


def test_the_points_of_a_curve_share_a_worker_on_a_gpu(gpuvet, layer):
    gpuvet("run", "cache", "stream", "--set=op=read", "--size=tiny", "--budget=0", "--runs=2",
           "--target=*/opencl/pocl", "--shader-cache", "--output=result.json",
           env={"OPENCL_LAYERS": str(layer), "LAYER_GPU": "1"})
    *points, read = load(gpuvet.folder / "result.json")["results"]
    opened = [[run["context_s"] for run in point["runs"]] for point in points]
    assert statuses([*points, read]) == {"pass"}
    assert opened[0] == opened[1] and len(set(opened[0])) == 2


def curve(target, nanoseconds):
    return [benchmark("latency", {"working_set": 2 ** (14 + step)}, target, time * 1e-9, work=1,
                      unit="load/s", metrics={"unit_s": time * 1e-9})
            for step, time in enumerate(nanoseconds)]


def test_a_chart_names_the_levels_beside_their_stated_sizes(gpuvet):
    content = document(
        curve(CPU, [1, 1, 3, 3, 3, 3.5, 6, 11, 11, 100, 101, 102, 103, 104])
        + curve(CUDA, [20, 20, 20, 21, 90, 148, 148, 148, 148, 149, 150, 200, 300, 330, 340, 345]))
    content["machine"]["caches"] = [{"level": level, "bytes": 2 ** power, "count": 1}
                                    for level, power in [(1, 15), (2, 20), (3, 25)]]
    content["devices"][1]["cache_bytes"] = 50 * 2 ** 20
    gpuvet("chart", save(gpuvet.folder / "curves.json", content), "--output=charts")
    script = (gpuvet.folder / "charts/levels-latency.gp").read_text()
    words = "".join(re.findall(r'^set label "(.*?)"', script, re.M)).replace(" ", "")
    for level in ["L1 1.00 ns/load up to 32", "L2 3.00 ns/load up to 512", "L3 11.0 ns/load",
                  "memory 104 ns/load",
                  "L1 20.0 ns/load up to 128", "L2 148 ns/load up to 16 MiB (stated size 50 MiB)",
                  "memory 345 ns/load"]:
        assert level.replace(" ", "") in words
