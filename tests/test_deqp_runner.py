"""The files of Mesa's deqp-runner: baselines, flakes and skips in, and results.csv out."""

import json

import pytest

from driver import load

TARGET = "cpu/gl/llvmpipe"
TESTS = ("conform", "integer/abs", "control/break", "--target", TARGET, "--output", "result.json")
OTHER_SUITES = "# a comment\ndEQP-VK.api.info.x,Fail\nspec@!opengl 1.0@gl-1.0-edgeflag,Crash\n"


def expect(gpuvet, **files):
    for name, text in files.items():
        (gpuvet.folder / f"llvmpipe-{name}.txt").write_text(text)
    return [f"--expect=llvmpipe-{name}.txt" for name in files]


def exported(gpuvet):
    lines = gpuvet("export", "result.json", "--format", "deqp").stdout.splitlines()
    assert lines == sorted(lines)
    rows = [line.split(",") for line in lines]
    assert all(float(seconds) >= 0 for _, _, seconds in rows)
    return {name.removesuffix(f"@{TARGET}"): status for name, status, _ in rows}


@pytest.mark.parametrize("files, broken, statuses, exit_status", [
    ({"fails": "integer/abs,Fail\r\ncontrol/break,Crash\r\n"}, True, ("ExpectedFail", "Fail"), 1),
    ({"fails": "integer/abs,Fail\ncontrol/break@gpu0/gl/radeonsi,Fail"}, False,
     ("UnexpectedImprovement(Pass)", "Pass"), 1),
    ({"flakes": "^integer/a.s$", "fails": "integer/abs,Fail"}, False, ("Pass", "Pass"), 0),
    ({"flakes": "dEQP-GLES2.*\n/(abs|break)\n"}, True, ("ExpectedFail", "ExpectedFail"), 0),
    ({"skips": "^control/"}, False, ("Pass", "Skip"), 0),
    ({"flakes": "fail * integer/abs # a rule of gpuvet's"}, True, ("ExpectedFail", "Fail"), 1),
])
def test_its_files_are_expectations(gpuvet, files, broken, statuses, exit_status):
    fault = ["--inject", "nothing"] if broken else []
    gpuvet(*TESTS, *fault, *expect(gpuvet, **files), status=exit_status)
    assert exported(gpuvet) == dict(zip(("integer/abs", "control/break"), statuses))


def test_lines_of_other_suites_are_counted_and_skips_stand_apart(gpuvet):
    done = gpuvet(*TESTS, *expect(gpuvet, fails=OTHER_SUITES, skips="break"))
    assert "ignoring 2 lines for tests that gpuvet does not have, from line 2" in done.stderr
    assert "1 of 1 passed; 1 skipped" in done.stdout


def test_exported_results_serve_as_a_baseline(gpuvet):
    words = ("run", "saxpy", "--set", "n=1000", "--set", "group=64", "--target", TARGET,
             "--inject", "element", "--output", "result.json")
    gpuvet(*words, status=1)
    assert "," in load(gpuvet.folder / "result.json")["results"][0]["name"]
    gpuvet("export", "result.json", "--format", "deqp", "--output", "results.csv")
    gpuvet(*words, "--expect", "results.csv")


def test_an_incomplete_run_is_not_green(gpuvet):
    gpuvet(*TESTS)
    path = gpuvet.folder / "result.json"
    path.write_text(json.dumps({**load(path), "complete": False}))
    assert exported(gpuvet)["complete@gpuvet"] == "Missing"


@pytest.mark.parametrize("files, message", [
    ({"flakes": "math/(sin"}, "llvmpipe-flakes.txt:1: this is no POSIX regular expression"),
    ({"fails": "\nmath/sin,Fial"}, "llvmpipe-fails.txt:2: 'math/sin,Fial' is no rule"),
    ({"unstable": "math/.*"}, "`flake` or `skip` in its name"),
])
def test_a_bad_line_is_refused(gpuvet, files, message):
    assert message in gpuvet(*TESTS, *expect(gpuvet, **files), status=2).stderr
