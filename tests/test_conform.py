"""The conformance tests on the software drivers, and expectations files."""

import json
import re
import shlex
import signal
import subprocess
import time
import xml.etree.ElementTree as xml

import pytest

from driver import BACKENDS, PROGRAM, ROOT, compiler, load

KNOWN = [f"--expect={path}" for path in sorted((ROOT / "results/expectations").glob("*.txt"))]
TOPICS = ("math float integer convert control memory group atomic ordering compiler dispatch image "
          "opencl glsl limits timer")
# The versions whose failures those files have. Another one may fail tests of its own accord.
TRACED = {"llvmpipe": r"Mesa (22\.3|25\.0|26\.2)\.", "rusticl": r"(22\.3|25\.0)\.",
          "pocl": r"3\.1|6\.0|7\.1", "host": ""}
RUSTICL = {"RUSTICL_ENABLE": "llvmpipe"}


def conform(gpuvet, *words, **options):
    gpuvet.last = gpuvet("conform", "--device", "cpu", "--output", "result.json", *words, **options)
    return load(gpuvet.folder / "result.json")["results"]


def conform_as_known(gpuvet, *words, **options):
    """The same, and every failure must be a known one if the drivers' failures are known."""
    results = conform(gpuvet, *KNOWN, *words, status=None, **options)
    ran = {result["target"] for result in results}
    targets = load(gpuvet.folder / "result.json")["targets"]
    traced = all(re.match(TRACED.get(target["driver"], "(?!)"), target["driver_version"])
                 for target in targets if target["id"] in ran)
    assert gpuvet.last.returncode in ((0,) if traced else (0, 1)), gpuvet.last.stdout
    return results


def rules(gpuvet, text):
    (gpuvet.folder / "known.txt").write_bytes(text if isinstance(text, bytes) else text.encode())
    return "--expect", "known.txt"


@pytest.mark.full
def test_every_failure_of_the_software_drivers_is_a_known_one(gpuvet):
    results = conform_as_known(gpuvet, "--jobs", "2", "--junit", "report.xml", env=RUSTICL)
    names = {result["name"] for result in results}
    assert len(names) >= 250 and {name.split("/")[0] for name in names} == set(TOPICS.split())
    assert {result["backend"] for result in results} == set(BACKENDS)
    assert all(result["clause"] for result in results)
    assert all(result["reason"] for result in results if result["status"] != "pass")
    assert sum(result["status"] == "pass" for result in results) > 1700
    # The matrix, which comes first, is as wide as its eight targets make it.
    below_matrix = gpuvet.last.stdout.partition("\n\n")[2]
    assert max(map(len, below_matrix.splitlines())) <= 100
    assert len(xml.parse(gpuvet.folder / "report.xml").findall(".//testcase")) == len(results)

    by_name = {(result["name"], result["target"]): result for result in results}
    assert by_name["control/long-loop", "cpu/opencl/pocl"]["status"] == "pass"
    bounded, unbounded = (by_name["math/sin", f"cpu/{target}"]
                          for target in ("opencl/pocl", "gl/llvmpipe"))
    assert 0 < bounded["metrics"]["worst_ulp"] <= 4 and bounded["check"]["bounded"] == 8192
    assert bounded["check"]["worst_input"].startswith("sin(")
    assert unbounded["check"]["bounded"] == 0 and unbounded["metrics"]["worst_ulp"] > 0


def test_each_topic_runs_on_one_driver(gpuvet):
    results = conform_as_known(gpuvet, "--quick", "--backend", "gl", "--exclude", "math/[!s]*")
    passed = {result["name"].split("/")[0] for result in results if result["status"] == "pass"}
    assert passed >= set(TOPICS.split()) - {"ordering", "opencl", "glsl"} - {"timer"}  # dead here


def test_selftest_takes_a_conformance_test(gpuvet):
    report = json.loads(gpuvet("selftest", "--conformance", "integer/abs", "--device", "cpu",
                               "--backend", "gl", "--format", "json").stdout)
    assert {trial["fault"]: trial["verdict"] for trial in report["trials"]} == {
        "none": "clean", "nothing": "caught", "past-bound": "caught"}


@pytest.mark.full
def test_no_test_passes_without_its_kernel_or_past_its_bound(gpuvet):
    hang_pocl = "group/untaken-endless-loop", "opencl/remainders-of-long-vectors"
    report = json.loads(gpuvet("selftest", "--conformance", "--device", "cpu", "--backend",
                               "opencl,vulkan,gl-fragment", "--format", "json",
                               *(f"--exclude={name}" for name in hang_pocl)).stdout)
    assert report["missed"] == 0
    tried = {trial["name"] for trial in report["trials"] if trial["verdict"] == "clean"}
    # The only driver here that can run one of these fails it by itself.
    failing = {"group/subgroup-short-ids", *(f"opencl/{name}" for name in (
        "atanpi cos fract ldexp lgamma_r sin sincos sizes-past-last-axis tan".split()))}
    assert {trial["name"] for trial in report["trials"]} - tried <= failing
    for fault in ("nothing", "past-bound"):
        assert tried == {trial["name"] for trial in report["trials"]
                         if trial["fault"] == fault and trial["verdict"] == "caught"}


@pytest.mark.full
def test_the_apis_own_checks_say_nothing(gpuvet):
    conform_as_known(gpuvet, "--debug", "--backend", "vulkan,gles,gles-fragment", "--exclude",
                     "math", "--exclude", "timer")
    assert [line for line in gpuvet.last.stderr.splitlines() if "gpuvet: " not in line] == []


def test_a_failure_shows_input_value_clause_and_command(gpuvet):
    [result] = conform(gpuvet, "math/exp2", "--backend", "vulkan", "--inject", "past-bound",
                       "--seed", "5", status=1)
    assert result["status"] == "wrong" and not result["flaky"] and result["check"]["wrong"] == 1
    assert "exp2(" in result["reason"] and "ULP off" in result["reason"]
    assert "Precision of Individual Operations" in gpuvet.last.stdout
    again = subprocess.run([*shlex.split(result["command"]), "--format", "json"],
                           cwd=gpuvet.folder, capture_output=True, text=True)
    assert json.loads(again.stdout)["results"][0]["reason"] == result["reason"]


@pytest.mark.full
def test_exhaustive_goes_on_to_every_float(gpuvet):
    [result] = conform(gpuvet, "math/abs", "--backend", "cpu", "--exhaustive")
    assert result["status"] == "pass" and result["check"]["bounded"] == 2**32


@pytest.mark.parametrize("deed, status", [("exit 1", "error"), ("kill -SEGV $PPID", "crash")])
def test_a_test_that_breaks_the_compiler_takes_no_other_with_it(gpuvet, deed, status):
    env = compiler(gpuvet, f'if grep -q "// rotate" "$source"; then {deed}; fi')
    results = conform(gpuvet, "integer/shift-r*", "integer/rotate", "integer/abs", "--quick",
                      "--backend", "cpu", env=env, status=1)
    assert {result["name"]: result["status"] for result in results} == {
        "integer/shift-right": "pass", "integer/shift-right-signed": "pass",
        "integer/rotate": status, "integer/abs": "pass"}
    assert not any(result["flaky"] for result in results)


@pytest.mark.full
def test_a_shared_program_that_outlasts_the_timeout_fails_no_test(gpuvet):
    """As where a driver emulates doubles, and takes a minute over all their functions."""
    env = compiler(gpuvet, 'if grep -q "// rotate" "$source" && grep -q "// abs" "$source"; then '
                   "touch shared; sleep 60; fi")
    results = conform(gpuvet, "integer/rotate", "integer/abs", "--backend", "cpu", "--timeout", "8",
                      env=env)
    assert [result["status"] for result in results] == ["pass", "pass"]
    assert (gpuvet.folder / "shared").exists()


def test_a_failure_that_does_not_repeat_is_flaky(gpuvet):
    env = compiler(gpuvet, f'mkdir {gpuvet.folder}/once && sed -i "s/r = a + b;/r = a;/" "$source"')
    [result] = conform(gpuvet, "integer/add-wraps", "--backend", "cpu", "--write-expect",
                       "draft.txt", env=env, status=1)
    assert (result["status"], result["flaky"]) == ("wrong", True)
    assert "\nflake cpu/cpu/host integer/add-wraps" in (gpuvet.folder / "draft.txt").read_text()


def test_an_interrupted_run_keeps_its_failure_and_resume_runs_it_again(gpuvet):
    stall = gpuvet.folder / "stall"
    env = compiler(gpuvet, f'if grep -q "// if-else" "$source"; then mkdir {stall} && sleep 30; '
                   f'elif [ ! -e {stall} ]; then sed -i "s/r = a + b;/r = a;/" "$source"; fi')
    words = ("integer/add-wraps", "control/if-else", "--backend", "cpu")
    with gpuvet.start("conform", "--device", "cpu", "--output", "result.json", *words,
                      env=env) as process:
        while not stall.exists() and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert "integer/add-wraps" in process.communicate()[0]
    document = load(gpuvet.folder / "result.json")
    [result] = document["results"]
    assert result["status"] == "wrong" and result["unconfirmed"] and not document["complete"]
    first, second = conform(gpuvet, *words, "--resume", env=env, status=1)
    assert (first["status"], first["flaky"], second["status"]) == ("wrong", True, "pass")
    assert "unconfirmed" not in first and "first" not in first


def test_the_program_carries_every_shipped_file_of_expectations(gpuvet):
    program = PROGRAM.read_bytes()
    for path in (ROOT / "results/expectations").iterdir():
        assert path.read_bytes() in program, f"results/meson.build must list {path.name}"
    words = ("timer/agrees-with-host", "--backend", "gl", "--inject", "nothing")
    [by_path] = conform(gpuvet, *words, *KNOWN, status=None)
    [builtin] = conform(gpuvet, *words, "--expect", "builtin", status=None)
    assert builtin.get("expectation") == by_path.get("expectation")
    (gpuvet.folder / "builtin").write_text("fail * * # my own")
    assert conform(gpuvet, *words, "--expect", "builtin")[0]["expectation"] == "my own"


def test_a_topic_in_a_rule_stands_for_its_tests(gpuvet):
    results = conform(gpuvet, "integer/abs", "control/break", "--backend", "gl",
                      *rules(gpuvet, "skip * integer"))
    assert [result["status"] for result in results] == ["skip", "pass"]


def test_a_draft_covers_its_failures_and_a_stale_rule_is_a_finding(gpuvet):
    words = ("integer/abs", "control/break", "--backend", "gl")
    conform(gpuvet, *words, "--inject", "nothing", "--write-expect", "known.txt", status=1)
    results = conform(gpuvet, *words, "--inject", "nothing", "--expect", "known.txt")
    assert all(result["expected"] and result["status"] == "wrong" for result in results)
    results = conform(gpuvet, *words, "--expect", "known.txt", status=1)
    assert all(result["unexpected_pass"] for result in results)
    assert "remove the rule" in gpuvet.last.stdout
    refusal = gpuvet("conform", "--expect", "known.txt", "--write-expect", "./known.txt", status=2)
    assert "would be overwritten" in refusal.stderr


@pytest.mark.parametrize("text, fault, status", [
    ("fail * saxpy", "element", 0),
    ("\ufeffFAIL\t*/gl/*  saxpy[n=100003] version=Mesa* # why\r\n", "element", 0),
    ("fail * saxpy version=0.1", "element", 1),
    ("fail * saxpy", "crash", 1),
    ("crash * saxpy", "crash", 0),
    ("flake * *", "none", 0),
    ("flake * *\nfail * saxpy", "none", 1),
    ("skip * saxpy # slow", "element", 3),
])
def test_rules_apply_to_benchmarks_too(gpuvet, text, fault, status):
    gpuvet.run("saxpy", "--backend", "gl", "--inject", fault, *rules(gpuvet, text), status=status)


@pytest.mark.parametrize("text, message", [
    ("\nfial * *", "known.txt:2: unknown kind of rule 'fial'; the nearest is 'fail'"),
    ("fail *", "known.txt:1: a rule is"),
    ("fail * * because", "known.txt:1: a rule is"),
    ("fail vulkan *", "try */vulkan/*"),
    ("skip gpu0/vulkan *", "try gpu0/vulkan/*"),
    ("skip * 'math/*'", "without quotes"),
    ("skip * integer/abz", "known.txt:1: unknown test 'integer/abz'; the nearest is 'integer/abs'"),
    ("skip * maths/*", "unknown test 'maths/*'"),
    (b"fail \0 *", "not text"),
])
def test_a_bad_rule_is_refused_with_its_line(gpuvet, text, message):
    assert message in gpuvet("conform", *rules(gpuvet, text), status=2).stderr


def test_a_rule_for_an_unknown_case_gets_a_warning(gpuvet):
    right = ["saxpy[n=5]", "math", "*f64*", "math/[sc]in", "*/sin", "enumerate", "[s]axpy"]
    gpuvet.run("saxpy", "--backend", "gl",
               *rules(gpuvet, "".join(f"flake * {name}\n" for name in ["saxpi[n=5]", *right])))
    [warning] = [line for line in gpuvet.last.stderr.splitlines() if "known.txt" in line]
    assert "known.txt:1: " in warning and "'saxpi'; the nearest is 'saxpy'" in warning


def test_an_unknown_test_is_refused_with_the_nearest(gpuvet):
    assert "the nearest is 'math/sin'" in gpuvet("conform", "math/sine", status=2).stderr


def test_resume_keeps_what_is_there(gpuvet):
    words = ("integer/abs", "control/break", "--backend", "gl")
    conform(gpuvet, *words)
    document = load(gpuvet.folder / "result.json")
    kept = {**document["results"][0], "reason": "from before"}
    (gpuvet.folder / "result.json").write_text(
        json.dumps({**document, "complete": False, "results": [kept]}))
    assert conform(gpuvet, *words, "--resume") == [kept, document["results"][1]]
