"""Lua cases in each command, the examples, `new` and `pixel`."""

import json
import re
import shlex
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from driver import BACKENDS, COMPUTE_BACKENDS, ROOT, by_backend, load, matrix
from scripts import DOUBLE, EXAMPLES, HEAD, PASS, run, statuses, write


def verdicts(document):
    return {backend: result["status"] for backend, result in by_backend(document).items()}


def test_the_scaffold_passes_until_its_kernel_changes(gpuvet):
    assert "run 'my ü/first try.lua'" in gpuvet("new", "my ü/first try").stdout
    path = gpuvet.folder / "my ü" / "first try.lua"
    assert verdicts(gpuvet.run(path)) == dict.fromkeys(BACKENDS, "pass")

    changed = path.read_text().replace("+ b)", "- b)")
    path.write_bytes(changed.replace("\n", "\r\n").encode("utf-8-sig"))
    [result] = gpuvet.run(path, "--backend", "gl", "--set", "n=99", "--images", "pictures",
                          status=1)["results"]
    assert (result["name"], result["status"]) == ("first try.lua[n=99]", "wrong")
    assert "compute_s" not in result
    assert Image.open(gpuvet.folder / result["difference_image"]).getpixel((0, 0)) == (255, 0, 0)
    again = subprocess.run(shlex.split(result["command"]), cwd=gpuvet.folder, capture_output=True)
    assert again.returncode == 1 and b"99 of 99 elements differ" in again.stdout

    assert "there already" in gpuvet("new", path, status=2).stderr
    assert "- b)" in path.read_text()
    gpuvet("new", status=2)


def test_multiply_is_short_and_is_the_guide_s(gpuvet):
    text = (EXAMPLES / "multiply.lua").read_text()
    assert len(text.splitlines()) < 20
    assert text in (ROOT / "docs" / "test-your-kernel.md").read_text()
    results = run(gpuvet, text, "--set", "n=1k..16k:x4", "--set", "factor=0.1")
    assert statuses(results) == ["pass"] * 3
    gpuvet("chart", "result.json", "--output", "charts")
    assert list((gpuvet.folder / "charts").glob("sweep-case.lua-n.svg"))


def test_blur_is_scipy_s(gpuvet):
    for name in ("blur.lua", "rings.png"):
        shutil.copy(EXAMPLES / name, gpuvet.folder)
    document = gpuvet.run("blur.lua", "--backend", "vulkan,gles-fragment")
    assert statuses(document["results"]) == ["pass"] * 2
    photo = np.asarray(Image.open(EXAMPLES / "rings.png").convert("RGBA"), float)
    expected = ndimage.gaussian_filter(photo, (3, 3, 0), mode="nearest", truncate=2)
    assert np.abs(np.asarray(Image.open(gpuvet.folder / "blurred.png")) - expected).max() < 0.51


def test_matmul_is_tiled_on_every_compute_backend(gpuvet):
    results = by_backend(gpuvet.run(EXAMPLES / "matmul.lua"))
    assert statuses(results.values()) == ["pass"] * len(BACKENDS)
    assert [name for name in results if results[name]["variant"] == "tiled"] == COMPUTE_BACKENDS


def test_group_sweep(gpuvet):
    results = gpuvet.run(EXAMPLES / "group-sweep.lua", "--backend", "vulkan", "--set", "rows=50",
                         "--set", "group=32,64,256")["results"]
    assert statuses(results) == ["pass"] * 3
    assert len({result["source_hash"] for result in results}) == 3
    source = gpuvet("emit", write(gpuvet, DOUBLE), "--backend", "gl", "--device", "cpu", "--set",
                    "group=24").stdout
    assert "local_size_x = 24," in source and "y_put(2.0f * x_at(global_x))" in source


def test_a_port_is_held_to_the_original(gpuvet):
    port = shutil.copytree(EXAMPLES / "port", gpuvet.folder / "port")
    flags = (port / "port.lua", "--set", "n=1001", "--backend")
    assert verdicts(gpuvet.run(*flags, "opencl,vulkan,gl")) == {
        "opencl": "unchecked", "vulkan": "pass", "gl": "pass"}
    (port / "smooth.comp").write_text((port / "smooth.comp").read_text().replace("n - 1", "n - 2"))
    [result] = gpuvet.run(*flags, "gl", status=1)["results"]
    assert result["check"]["wrong"] == 2


def pixel(gpuvet, snippet, *flags, **options):
    return json.loads(gpuvet("pixel", snippet, "--device", "cpu", "--budget", 0, "--format", "json",
                             "--width", 64, "--height", 32, *flags, **options).stdout)


@pytest.mark.parametrize("name, drawn", matrix([("gradient", 5), ("rings", 3), ("julia", 5)]))
def test_pixel_snippets(gpuvet, name, drawn):
    report = pixel(gpuvet, (EXAMPLES / "pixel" / f"{name}.glsl").read_text(), "--output", "a/b.png")
    timed = [entry for entry in report["results"] if entry.get("pixel_s", 0) > 0]
    assert report["agree"] and statuses(timed) == ["unchecked"] * drawn
    for entry in report["results"]:
        assert entry in timed or (entry["status"] == "skip" and "0:1(" in entry["reason"])
    picture = np.asarray(Image.open(gpuvet.folder / "a" / "b.png"))
    assert picture.shape == (32, 64, 3) and len(np.unique(picture)) > 30
    if name == "gradient":
        assert picture[0, 0].tolist() == [2, 251, 0] and picture[-1, -1].tolist() == [253, 4, 0]


def test_pixel_tells_of_disagreement_and_refusal(gpuvet):
    snippet = """gl_FragColor = vec4(0.0); // ]] "\\
    .
    #ifdef GL_ES
    gl_FragColor.g = gl_FragCoord.y < 1.0 ? 0.2 : 0.0;
    #endif"""
    report = pixel(gpuvet, snippet, "--backend", "gl,gles")
    assert report["agree"] is False
    assert [report["results"][1][key] for key in ("differing_pixels", "largest_difference")] == [
        64, 51]
    (gpuvet.folder / "pixel.png").unlink()
    shown = gpuvet("pixel", "gl_FragColor = nothing;", "--backend", "gl", status=2).stdout
    assert "`nothing' undeclared" in shown or '"nothing"' in shown
    assert not (gpuvet.folder / "pixel.png").exists()
    assert "gl_FragColor" in gpuvet("pixel", "shader.glsl", status=2).stderr


@pytest.mark.parametrize("snippet, corners", matrix([
    ("// no void main() here /*\nfloat local_x = 1.0; /* uniform // */\n"
     "if (local_x < 0.0) { } else if (texcoords.x < 0.5) { discard; }\n"
     "gl_FragColor = vec4(local_x);", [0, 255]),
    ("\ufeff#define K \\\r\n0.2\r\nfloat fifth(vec2 texcoords) { return K; }\n"
     "gl_FragColor = vec4(fifth(texcoords));", [51, 51]),
    ("#version 100\n#extension GL_OES_standard_derivatives : enable\nprecision mediump float;\n"
     "varying highp vec2 texcoords;\n#define RIGHT step(0.5, texcoords.x)\n"
     "void main(void)\n{ gl_FragColor = vec4(RIGHT); }", [0, 255]),
]))
def test_pixel_takes_snippets_as_lectures_have_them(gpuvet, snippet, corners):
    report = pixel(gpuvet, snippet, "--backend", "vulkan,gles,gl-fragment")
    assert report["agree"] and statuses(report["results"]) == ["unchecked"] * 3
    assert np.asarray(Image.open(gpuvet.folder / "pixel.png"))[0, [0, -1], 0].tolist() == corners


def test_pixel_draws_nothing_that_the_snippet_does_not_mean(gpuvet):
    pixel(gpuvet, "gl_FragColor = vec4(dFdy(gl_FragCoord.y));", "--backend", "gl-fragment")
    assert np.asarray(Image.open(gpuvet.folder / "pixel.png")).min() == 255
    for head, remedy in (("uniform vec2 p;", "make it a const"),
                         ("vec2 p = texcoords;", "move that into main")):
        message = gpuvet("pixel", head + "void main() { gl_FragColor = p.xyxy; }", status=2).stderr
        assert remedy in message and "pixel.lua" not in message
    refused = pixel(gpuvet, "/*\n*/ void f() {\n}\ngl_FragColor = nothing;", "--backend", "vulkan",
                    status=2)
    assert ":4: 'nothing'" in refused["results"][0]["reason"]


def test_a_suite_finds_scripts_beside_itself(gpuvet):
    write(gpuvet, DOUBLE + 'param("own", 1)', "team/My Kernels/Twice.lua")
    write(gpuvet, DOUBLE, "team/other.lua")
    suite = write(gpuvet, """[suite]
        set = own=2
        other.lua.n = 7
        cases = SAXPY, other.lua
        [case My Kernels/Twice.lua long]
        n = 5, 6
        """, "team/suite.ini")

    def planned(*words):
        listing = gpuvet("list", "--suite", suite, "--target", "cpu/gl/*", "--size", "tiny",
                         "--format", "json", *words)
        return [entry["name"] for entry in json.loads(listing.stdout)["planned"]]

    assert planned() == ["saxpy[n=100003]", "other.lua[n=7]", "Twice.lua[n=5,own=2]",
                         "Twice.lua[n=6,own=2]"]
    assert planned("other.lua") == planned("team/other.lua") == ["other.lua[n=7]"]
    document = gpuvet.run("--suite", suite, "Twice.lua", "--backend", "gl")
    assert statuses(document["results"]) == ["pass"] * 2
    assert "rename one" in gpuvet("run", "team/other.lua", write(gpuvet, DOUBLE, "other.lua"),
                                  status=2).stderr
    write(gpuvet, "\nerror('no')", "team/other.lua")
    assert re.search(r"suite.ini:4: .*team/other.lua:2: no",
                     gpuvet("run", "--suite", suite, status=2).stderr)


def test_selftest_stress_and_ab_take_a_script(gpuvet):
    flags = (write(gpuvet, DOUBLE), "--backend", "gl", "--device", "cpu", "--format", "json")
    report = json.loads(gpuvet("selftest", *flags).stdout)
    assert report["caught"] >= 8 and report["missed"] == 0
    burn = ("stress", *flags, "--for", 0.2, "--memory", 0)
    assert json.loads(gpuvet(*burn).stdout)["devices"][0]["samples"] > 1
    gpuvet(*burn, "--inject", "element", status=1)
    [entry, *_] = json.loads(gpuvet("ab", *flags, "--runs", 2, "--budget", 0, status=4).stdout)[
        "results"]
    assert (entry["name"], entry["new_runs"]) == ("case.lua", 2)
    write(gpuvet, HEAD + PASS)
    assert "unchecked" in gpuvet("selftest", *flags, status=3).stderr
    gpuvet(*burn, status=3)
    write(gpuvet, DOUBLE.replace("x(i)", "x(-1)"))
    gpuvet("selftest", *flags, status=2)
    gpuvet(*burn, status=2)
    assert "the case itself" in gpuvet("run", "case.lua", "--junit", "case.lua", status=2).stderr


def test_tune_writes_a_suite_that_finds_the_script(gpuvet):
    script = DOUBLE.replace("read =", 'group = param("group", 8, { min = 8, max = 8 }), read =')
    flags = ("--backend", "gl-fragment", "--device", "cpu", "--budget", 0, "--output")
    gpuvet("tune", write(gpuvet, script, "a b/case.lua"), *flags, "elsewhere/tuned.ini")
    assert statuses(gpuvet.run("--suite", "elsewhere/tuned.ini")["results"]) == ["pass"]
    shown = gpuvet("tune", write(gpuvet, HEAD + PASS), *flags, "none.ini", status=3).stdout
    assert "no reference" in shown
    gpuvet("tune", write(gpuvet, DOUBLE.replace("x(i)", "x(-1)")), *flags, "none.ini", status=2)


def test_every_output_says_unchecked(gpuvet):
    [result] = run(gpuvet, HEAD + PASS, "--runs", 2, "--junit", "junit.xml")
    assert result["status"] == "unchecked" and "check" not in result and len(result["runs"]) == 2
    assert "0 of 1 passed, 1 unchecked" in gpuvet.last.stdout
    assert ElementTree.parse(gpuvet.folder / "junit.xml").find(".//skipped").get(
        "type") == "unchecked"
    for form in ("json", "csv", "markdown", "junit", "gbench", "github", "bencher"):
        assert "unchecked" in gpuvet("export", "result.json", "--format", form).stdout, form
    for form in ("table", "json", "markdown"):
        assert "unchecked" in gpuvet("compare", "result.json", "result.json", "--format", form,
                                     status=4).stdout, form
    assert '"unchecked": true' in gpuvet("history", "result.json", "--format", "json").stdout
    unchecked = (gpuvet.folder / "result.json").rename(gpuvet.folder / "unchecked.json")
    run(gpuvet, DOUBLE.replace("2 * x", "3 * x"), status=1)
    assert "no longer checked" in gpuvet("compare", "result.json", unchecked, status=4).stdout
    unchecked.rename(gpuvet.folder / "result.json")
    gpuvet("chart", "result.json", "--output", "charts")
    gpuvet("report", "result.json", "--output", "report.html")
    drawn = list((gpuvet.folder / "charts").glob("*.svg"))
    assert drawn and all("unchecked" in path.read_text()
                         for path in [*drawn, gpuvet.folder / "report.html"])


def test_an_unchecked_kernel_may_not_write_out_of_bounds(gpuvet):
    script = HEAD + 'pass { source = "KERNEL { y_put(1.0f); }", write = y,'
    script += ' kind = "group", group = 64 }'
    [result] = run(gpuvet, script, backend="cpu,opencl", status=1)[1:]
    assert "past the end of buffer y" in result["reason"]


def test_nothing_stale_outlives_a_change(gpuvet):
    script = DOUBLE.replace("random(1, 2)", '"x.npy"')
    np.save(gpuvet.folder / "x.npy", np.ones(1000, "float32"))
    run(gpuvet, script)
    base = (gpuvet.folder / "result.json").rename(gpuvet.folder / "base.json")

    def resume(text, status):
        (gpuvet.folder / "result.json").write_text(json.dumps({**load(base), "complete": False}))
        run(gpuvet, text, "--resume", status=status)
        return gpuvet.last.stderr

    resume(script, 0)
    assert "a script or a file" in resume(script.replace("2 * x(i)", "3 * x(i)"), 2)
    np.save(gpuvet.folder / "x.npy", np.zeros(1000, "float32"))
    assert "a script or a file" in resume(script, 2)

    (gpuvet.folder / "result.json").unlink()
    for text, alike in ((script.replace("2.0f *", "x_at(global_x) +"), True),
                        (script + 'work(1, "B")', False)):
        run(gpuvet, text)
        shown = gpuvet("compare", base, "result.json", status=4).stdout
        assert "script_hash" in shown and ("different work" not in shown) == alike


def test_a_change_during_a_run_ends_it(gpuvet):
    """The second script's input is what the first one saves."""
    np.save(gpuvet.folder / "y.npy", np.ones(1000, "float32"))
    first = write(gpuvet, DOUBLE + 'save(y, "y.npy")', "first.lua")
    second = write(gpuvet, DOUBLE.replace("random(1, 2)", '"y.npy"'), "second.lua")
    assert len(gpuvet.run(first, second, "--backend", "gl", status=2)["results"]) == 1
    assert "changed during the run" in gpuvet.last.stderr


def test_an_argument_of_the_wrong_type_names_its_pass(gpuvet):
    script = shutil.copytree(EXAMPLES / "port", gpuvet.folder / "port") / "port.lua"
    script.write_text(script.read_text().replace("weight = 0.25", "weight = 1"))
    [result] = gpuvet.run(script, "--set", "n=101", "--backend", "opencl", status=1)["results"]
    assert "port.lua:9: " in result["reason"] and "give it as float" in result["reason"]
