"""gpuvet chart: what is drawn is what the file says, and labels stay text."""

import csv
import math
import re
import subprocess
from xml.etree import ElementTree

import pytest
from PIL import Image

from fabricate import (AWKWARD, CPU, CUDA, GL, LIMIT, OPENCL, VULKAN, benchmark, conformance,
                       document, everything, functions, peaks, save, sweep)

SVG = "{http://www.w3.org/2000/svg}"


def chart(gpuvet, *documents, flags=(), **options):
    # Named against their order, which the command must keep.
    files = [save(gpuvet.folder / f"{9 - n}.json", each) for n, each in enumerate(documents)]
    gpuvet.last = gpuvet("chart", *files, "--output", "out", *flags, **options)
    return gpuvet.folder / "out"


def rows(path):
    with open(path.with_suffix(".csv"), newline="") as file:
        return list(csv.DictReader(file))


def column(path, name):
    return [float(row[name]) for row in rows(path)]


def texts(path):
    return ["".join(text.itertext()).strip().replace("\u2060", "")
            for text in ElementTree.parse(path).iter(f"{SVG}text")]


def bar_lengths(path):
    """In pixels, as gnuplot drew them."""
    plot = ElementTree.parse(path).find(".//*[@id='gnuplot_plot_1']")
    corners = [[float(x) for x in re.findall(r"([\d.]+),", bar.get("points"))]
               for bar in plot.iter(f"{SVG}polygon")]
    return [max(xs) - min(xs) for xs in corners]


def saxpy(target, time_s, status="pass", **more):
    return benchmark("saxpy", {"n": 1024}, target, time_s, status, **more)


def test_bars_are_the_rates_of_a_real_run(gpuvet):
    results = gpuvet.run("saxpy", "--backend", "cpu,gl")["results"]
    listing = gpuvet("chart", "result.json", "--output", "out").stdout.split()
    assert listing == ["out/backends-saxpy.svg", "out/phases-saxpy.svg"]
    bars, phases = (gpuvet.folder / path for path in listing)
    assert column(bars, "value") == [result["rate"]["value"] for result in results]
    for phase in ("setup_s", "compute_s", "readback_s"):
        assert column(phases, phase) == [result[phase] for result in results]
    for result in results:
        assert any(f"{result['backend']} ({result['variant']})" in text for text in texts(bars))


def test_bars_start_at_zero_and_have_intervals_and_the_limit(gpuvet):
    path = chart(gpuvet, document([saxpy(CUDA, 5e-4), saxpy(GL, 2e-3)])) / "backends-saxpy.svg"
    long, short = bar_lengths(path)
    assert long / short == pytest.approx(4, rel=0.01)
    assert column(path, "low") == pytest.approx([2e12 / 1.01, 5e11 / 1.01])
    assert column(path, "high") == pytest.approx([2e12 / 0.99, 5e11 / 0.99])
    assert column(path, "limit") == [LIMIT, LIMIT]
    assert {"0", "rate; longer is faster (TB/s)", "2.00 TB/s, 500 µs"} <= set(texts(path))


def test_only_a_pass_gets_a_solid_bar(gpuvet):
    content = document([saxpy(CPU, 1e-3), saxpy(CUDA, 0, "wrong"), saxpy(OPENCL, 0, "skip"),
                        saxpy(VULKAN, 1e-4, "unchecked"), saxpy(GL, 1e-3)])
    planned = [{"name": each["name"], "target": each["target"]} for each in content["results"]]
    content["results"].pop()
    content.update(complete=False, selection={"planned": planned})
    out = chart(gpuvet, content)
    assert len(bar_lengths(out / "backends-saxpy.svg")) == 1
    for path in out.glob("*.svg"):
        assert [row["status"] for row in rows(path)] == [
            "pass", "wrong", "skip", "unchecked", "unfinished"]
        assert {"wrong", "skip", "unfinished"} <= set(texts(path))
        assert any(text.endswith(", unchecked") for text in texts(path))


def test_nothing_but_failures_is_still_drawn(gpuvet):
    failed = document([benchmark("saxpy", {"n": n}, target, 0, "crash")
                       for n in (1, 2) for target in (CPU, CUDA)])
    out = chart(gpuvet, failed, failed, failed)
    assert len(list(out.glob("*.svg"))) == 7
    for path in out.glob("*.svg"):
        assert "crash" in " ".join(texts(path))


def test_a_backend_has_one_colour(gpuvet):
    out = chart(gpuvet, document([*sweep([CUDA, GL]), *peaks([GL, CUDA])]))
    colours = {(row["target"], row["colour"])
               for path in [*out.glob("backends*.csv"), *out.glob("phases*.csv")]
               for row in rows(path)}
    assert len(colours) == len({colour for _, colour in colours}) == 2
    for _, colour in colours:
        assert f"#{int(colour):06x}" in (out / "sweep-saxpy-n.gp").read_text()


def test_two_files_never_share_a_colour(gpuvet):
    out = chart(gpuvet, *(document([saxpy(CUDA, 1), saxpy(GL, 1)], f"m{n}") for n in range(6)))
    colours = {(row["label"].split(":")[0], row["colour"]) for row in rows(out / "machines-saxpy")}
    assert len(colours) == len({colour for _, colour in colours}) == 6


def test_a_line_never_ends_inside_a_quantity(gpuvet):
    for length in range(40):
        label = "i" * (3 * length) + " of 4.36 TB/s in 12 ms" * 8
        out = chart(gpuvet, document([saxpy(CUDA, 1)], label=label), status=3,
                    env={"PATH": "/nowhere"})
        lines = re.findall(r'set label "(.*?)"', (out / "backends-saxpy.gp").read_text())
        assert sum(line.count("4.36 TB/s") + line.count("12 ms") for line in lines) == 16


def test_different_sizes_say_so_and_are_no_sweep(gpuvet):
    out = chart(gpuvet, document([benchmark("saxpy", {"n": 8}, CPU, 1), saxpy(CUDA, 1)]))
    words = texts(out / "phases-saxpy.svg")
    assert {"saxpy[n=8]", "saxpy[n=1024]"} <= set(words)
    assert "differ in size" in " ".join(words)
    assert not list(out.glob("sweep*"))


def test_sweep_and_crossover(gpuvet):
    results = sweep([CPU, CUDA, GL], wrong=(GL, 4**9))
    out = chart(gpuvet, document(results))
    by_place = {(result["target"], result["params"]["n"]): result for result in results}
    for kind in ("sweep", "crossover"):
        drawn = rows(out / f"{kind}-saxpy-n.csv")
        assert len(drawn) == len(results)
        for row in drawn:
            result = by_place[row["target"], int(row["x"])]
            time_s = result.get("compute_s", math.nan)
            rate = 12 * int(row["x"]) / time_s
            if row["target"] != CPU and result["status"] == "pass":
                time_s += result["runs"][0]["upload_s"] + result["readback_s"]
            released = result.get("compute_s", math.nan) if kind == "sweep" else time_s
            assert float(row["y"]) == pytest.approx(released, nan_ok=True)
            expected = {"sweep": [rate, rate / 1.01, rate / 0.99],
                        "crossover": [time_s, math.nan, math.nan]}[kind]
            assert [float(row[key]) for key in ("plotted", "low", "high")] == pytest.approx(
                expected, nan_ok=True)
    assert "yerrorbars" in (out / "sweep-saxpy-n.gp").read_text()
    assert "10 GB/s" in texts(out / "sweep-saxpy-n.svg")
    assert {"Ahead of the CPU from n=256k: gpu0/cuda (plain).",
            "Ahead of the CPU from n=1M: gpu0/gl (plain).",
            "× gpu0/gl (plain): wrong at n=256k."} <= set(texts(out / "crossover-saxpy-n.svg"))


def test_roofline(gpuvet):
    results = peaks([CUDA, GL])
    results[-1] = benchmark("flops", {"type": "f32"}, GL, 0, "wrong")
    path = chart(gpuvet, document(results)) / "roofline-gpu0-f32.svg"
    start, ridge, end = [(float(row["x"]), float(row["y"]))
                         for row in rows(path) if row["target"] == CUDA]
    assert start[1] / start[0] == pytest.approx(results[1]["rate"]["value"])
    assert ridge[1] / ridge[0] == pytest.approx(results[1]["rate"]["value"])
    assert ridge[1] == end[1] == pytest.approx(results[2]["rate"]["value"])
    assert {"measured: 3.33 TB/s, 50.0 Top/s",
            "the device's limit: 4.00 TB/s, 60.0 Top/s"} <= set(texts(path))


def test_the_roofline_has_the_workloads_of_all_of_a_machines_files(gpuvet):
    workloads = [
        saxpy(CUDA, 1e-3), saxpy(GL, 2e-3), saxpy(VULKAN, 1e-5, in_cache=True),
        saxpy(OPENCL, 1e-5, "unchecked"),
        benchmark("gemm", {"m": 60, "n": 60, "k": 60, "type": "f32"}, GL, 1e-4, unit="op/s"),
        benchmark("gemm", {"m": 60, "n": 60, "k": 60, "type": "f16"}, GL, 1e-5, unit="op/s"),
        benchmark("gray-scott", {"fuse": 4}, CUDA, 1e-2, unit="cell/s", variant="tiled")]
    path = chart(gpuvet, document(peaks([CUDA])), document(workloads)) / "roofline-gpu0-f32.svg"
    dots = {row["label"]: [float(row["x"]), float(row["y"])] for row in rows(path) if row["status"]}
    assert dots == {"saxpy": pytest.approx([2 / 12, 1e12 * 2 / 12]),
                    "gemm": pytest.approx([2 * 60**3 / (3 * 4 * 60**2), 1e13]),
                    "gray-scott": pytest.approx([19 * 4 / 16, 19e11])}
    assert set(dots) <= set(texts(path))


def test_ulp(gpuvet):
    results = functions([CUDA, GL])
    path = chart(gpuvet, document(results)) / "ulp.svg"
    assert {(row["name"], row["target"]): float(row["worst_ulp"]) for row in rows(path)} == {
        (result["name"], result["target"]): result["metrics"]["worst_ulp"] for result in results}
    assert {"sin", "1.44", "4096", "× 3e+09"} <= set(texts(path))
    chart(gpuvet, document([*results, conformance("math/tan", GL, "crash")]))
    assert {"tan", "crash"} <= set(texts(path))


def test_ulp_tells_a_large_pass_from_a_failure(gpuvet):
    results = [conformance(f"math/{name}", GL, ulp=ulp)
               for name, ulp in (("log", 6e6), ("sin", 3e10), ("tan", 1e300))]
    for result, bounded in zip(results, (8, 0, 0)):
        result["check"]["bounded"] = bounded
    path = chart(gpuvet, document(results)) / "ulp.svg"
    assert {"6e+06", "(3e+10)", "(∞)", "No test in this chart failed."} <= set(texts(path))
    chart(gpuvet, document([*results, conformance("math/exp", GL, "wrong", 1e300)]))
    assert "× ∞" in texts(path) and "No test" not in " ".join(texts(path))


def test_an_unexpected_pass_is_marked(gpuvet):
    out = chart(gpuvet, document([saxpy(GL, 1e-3, unexpected_pass=True),
                                  conformance("math/sin", GL, ulp=2, unexpected_pass=True)]))
    assert "! 2" in texts(out / "ulp.svg")
    assert "1.00 TB/s, 1.00 ms, unexpected pass" in texts(out / "backends-saxpy.svg")


def test_no_crossover_is_judged_without_a_time_on_the_cpu(gpuvet):
    results = [benchmark("saxpy", {"n": n}, target, time_s, status) for n in (1, 2)
               for target, time_s, status in ((CPU, 0, "crash"), (CUDA, 1e-3, "pass"))]
    words = " ".join(texts(chart(gpuvet, document(results)) / "crossover-saxpy-n.svg"))
    assert "Not compared" in words and "Does not overtake" not in words


def test_history_says_when_the_device_was_another(gpuvet):
    out = chart(gpuvet, *(document([saxpy(CUDA, 1)], day=day, model=model)
                          for day, model in enumerate(["Old", "Old", "New"])))
    assert "Before run 3, gpu0 was Old." in texts(next(out.glob("history*.svg")))


def test_a_baseline_against_a_new_run(gpuvet):
    base = document([saxpy(each, 1e-3, runs=9) for each in (CUDA, GL, VULKAN)], label="old")
    new = document([saxpy(CUDA, 2e-3, runs=9), saxpy(GL, 1e-3, runs=9), saxpy(VULKAN, 0, "wrong")],
                   label="new")
    out = chart(gpuvet, base, new)
    assert column(out / "compare.svg", "value") == pytest.approx([2, 1, math.nan], nan_ok=True)
    assert {"2.00×, slower", "1.00×, same", "broken: wrong"} <= set(texts(out / "compare.svg"))
    sides = {row["label"]: float(row["value"]) for row in rows(out / "machines-saxpy.svg")}
    assert sides["rig, old: gpu0/cuda (plain)"] == pytest.approx(1e12)
    assert sides["rig, new: gpu0/cuda (plain)"] == pytest.approx(5e11)


def test_a_skip_in_a_comparison_says_so_once(gpuvet):
    out = chart(gpuvet, *[document([saxpy(CUDA, 1), saxpy(GL, 0, "skip")])] * 2)
    assert "skipped" in texts(out / "compare.svg")


def test_history_marks_its_change_and_its_failure(gpuvet):
    gpuvet("chart", everything(gpuvet.folder / "runs", [CUDA, GL]), "--output", "out")
    path = gpuvet.folder / "out" / "history-mandelbox_width=1820.svg"
    assert column(path, "y")[:12] == pytest.approx(
        [1e-3, 1e-3, math.nan, 1e-3, 1e-3, 1e-3] + [1.5e-3] * 6, rel=0.011, nan_ok=True)
    [change] = [text for text in texts(path) if text.startswith("○")]
    assert re.fullmatch(r"○ gpu0/cuda: \+(49|50|51)\.\d% from run 7 \(v1\.1\)\.", change)
    assert "× gpu0/cuda: wrong at run 3." in texts(path)


@pytest.mark.parametrize("text", AWKWARD)
def test_awkward_text_comes_out_literally(gpuvet, text):
    results = [{**each, "variant": text} for each in sweep([CPU, CUDA])] + functions([CUDA])
    documents = [document(results + peaks([CUDA]), text, text, day, text) for day in range(3)]
    out = gpuvet.folder / f"out {text}".replace("/", "")
    files = [save(gpuvet.folder / f"{n}.json", each) for n, each in enumerate(documents)]
    gpuvet("chart", *files, "--output", out)
    assert len({path.stem.split("-")[0] for path in out.glob("*.svg")}) == 8
    for path in out.glob("*.svg"):
        assert "".join(text.split()) in "".join("".join(texts(path)).split()), path.name
        assert not list(ElementTree.parse(path).iter(f"{SVG}script"))
    assert not list(gpuvet.folder.rglob("ran"))


def test_png_and_pdf_and_a_script_that_draws_again(gpuvet):
    # No font has a letter of a private plane.
    content = document([saxpy(CUDA, 1e-3)], label="\U0010aaaa")
    out = chart(gpuvet, content, flags=("--format", "svg,png,pdf"))
    assert "no installed font" in gpuvet.last.stderr
    assert (out / "phases-saxpy.pdf").read_bytes().startswith(b"%PDF")
    with Image.open(out / "backends-saxpy.png") as picture:
        counts = {colour: count for count, colour in picture.convert("RGB").getcolors(1 << 20)}
    assert counts[0, 0x9e, 0x73] > 5000
    assert counts[0x55, 0x55, 0x55] < 0.02 * sum(counts.values()), "a giant box for the letter"
    drawn = (out / "backends-saxpy.svg").read_text()
    (out / "backends-saxpy.svg").unlink()
    subprocess.run(["gnuplot", "backends-saxpy.gp"], cwd=out, check=True)
    assert (out / "backends-saxpy.svg").read_text() == drawn


def test_without_gnuplot(gpuvet):
    out = chart(gpuvet, document([saxpy(CUDA, 1)]), status=3, env={"PATH": "/nowhere"})
    assert "apt-get install gnuplot-nox" in gpuvet.last.stderr
    assert {path.suffix for path in out.iterdir()} == {".gp", ".csv"}


@pytest.mark.parametrize("words, status, message", [
    (["good.json"], 2, "--output DIR"),
    (["--output", "out"], 2, "name a result file"),
    (["good.json", "--output", "out", "--format", "jpg"], 2, "unknown format 'jpg'"),
    (["good.json", "bad.json", "--output", "out"], 2, "bad.json:1"),
    (["gone.json", "--output", "out"], 2, "gone.json"),
    (["good.json", "--output", "good.json/out"], 3, "cannot write in good.json/out"),
    (["bare.json", "--output", "out"], 3, "nothing to draw"),
])
def test_refusals(gpuvet, words, status, message):
    save(gpuvet.folder / "good.json", document([saxpy(CUDA, 1)]))
    save(gpuvet.folder / "bare.json", document([conformance("control/loop", CUDA)]))
    (gpuvet.folder / "bad.json").write_text("{")
    assert message in gpuvet("chart", *words, status=status).stderr
    assert not (gpuvet.folder / "out").exists()


@pytest.mark.parametrize("odd", [None, "", 0, -1, 1e308, 1e-300, [], "x" * 5000])
def test_odd_values_in_fields_that_the_reader_does_not_check(gpuvet, odd):
    results = sweep([CPU, CUDA]) + peaks([CUDA]) + functions([CUDA])
    keys = ["case", "variant", "backend", "device", "params", "rate", "metrics", "reason", "image"]
    for result, key in zip(results, keys):
        result[key] = odd
    results[9].update(params={"n": odd}, metrics={"limit_per_s": odd, "share_of_limit": odd})
    results[10]["rate"]["unit"] = results[13]["rate"]["value"] = odd
    results[-1]["metrics"]["worst_ulp"] = odd
    content = document(results, odd, odd, model=odd)
    content["devices"][1]["peak_f32_per_s"] = odd
    files = [save(gpuvet.folder / f"{n}.json", content, check=False) for n in range(3)]
    for name in gpuvet("chart", *files, "--output", "out").stdout.split():
        assert texts(gpuvet.folder / name)
    assert "no charts" not in gpuvet("report", *files, "--output", "page.html").stderr
