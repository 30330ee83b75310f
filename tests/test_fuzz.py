"""`gpuvet fuzz` catches, reduces and keeps what a sabotaged compiler gets wrong."""

import json
import re
import signal
import time
from fnmatch import fnmatch
from xml.etree import ElementTree

import pytest

from driver import BACKENDS, ROOT, compiler, load, matrix

# Small kernels compile fast, and the host runs no group kernel.
PLAIN = "groups,traps,calls,switch,while,do,vectors,structs,arrays,floats,signed"
HOST = ("--backend", "cpu", "--without", PLAIN)
# Its answer changes if `continue` acts as `break`.
WRONG_SEED = 4


def sabotaged(gpuvet, script):
    """A compiler that runs a script on the source, and does not optimise."""
    environment = compiler(gpuvet, script)
    path = gpuvet.folder / "compiler"
    path.write_text(path.read_text().replace('c++ "$@"', 'c++ "$@" -O0'))
    return environment


def confused(gpuvet):
    return sabotaged(gpuvet, "sed -i 's/continue;/break;/' $source")


def seeds_with(gpuvet, word, count=30):
    listing = gpuvet("fuzz", "--dry-run", "--count", count, "--format", "json", *HOST).stdout
    return [each["seed"] for each in json.loads(listing)["programs"] if word in each["case"]]


def fuzz(gpuvet, *words, **options):
    gpuvet.last = gpuvet("fuzz", "--output", "fuzz.json", "--keep", "kept", *words, **options)
    return load(gpuvet.folder / "fuzz.json")


def findings(document):
    return [result for result in document["results"] if "finding" in result]


def kept(gpuvet):
    return sorted(f"kept/{path.name}" for path in (gpuvet.folder / "kept").iterdir())


@pytest.mark.parametrize("backend", matrix(["gl", *(each for each in BACKENDS if each != "gl")]))
def test_sound_programs_pass(gpuvet, backend):
    document = fuzz(gpuvet, "--device", "cpu", "--backend", backend, "--exclude", "*rusticl",
                    "--count", 6, "--jobs", 2, "--timeout", 120, "--junit", "fuzz.xml")
    [counts] = document["fuzz"]
    assert counts["passed"] + counts.get("skipped", 0) == 6
    assert ("skipped" in counts) == (backend == "cpu" or "fragment" in backend)
    [result] = document["results"]
    assert (result["name"], result["status"]) == ("programs", "pass")
    assert document["complete"] and kept(gpuvet) == [] and "no program failed" in gpuvet.last.stdout
    assert ElementTree.parse(gpuvet.folder / "fuzz.xml").find("testsuite").get("tests") == "1"


def test_a_wrong_answer_is_reduced_and_kept(gpuvet):
    environment = confused(gpuvet)
    document = fuzz(gpuvet, "--device", "cpu", "--backend", "cpu,gl", "--without", PLAIN,
                    "--seed", WRONG_SEED, "--count", 1, "--write-expect", "known.txt",
                    env=environment, status=1)
    [result] = findings(document)
    finding = result["finding"]
    assert result["status"] == "wrong" and re.match(r"fuzz/wrong-loop-.*continue", result["name"])
    assert "continue;" in result["kernel"] and finding["lines"] < 20
    assert finding["seeds"] == [WRONG_SEED] and kept(gpuvet) == [finding["file"]]
    assert finding["other_targets"] == {"cpu/gl/llvmpipe": "pass"}
    assert "continue;" in gpuvet.last.stdout and finding["file"] in gpuvet.last.stdout
    assert result["name"] in (gpuvet.folder / "known.txt").read_text()

    # The case stands by itself.
    run = ("run", finding["file"], "--backend", "cpu", "--budget", 0, "--output", "run.json")
    gpuvet(*run, env=environment, status=1)
    assert load(gpuvet.folder / "run.json")["results"][0]["status"] == "wrong"
    gpuvet(*run)


def test_failures_of_one_shape_are_shown_once_and_can_be_expected(gpuvet):
    environment = sabotaged(gpuvet, "echo error: no kernels >&2; exit 1")
    words = (*HOST, "--count", 5, "--jobs", 2)
    [result] = findings(fuzz(gpuvet, *words, env=environment, status=1))
    assert (result["name"], result["phase"]) == ("fuzz/error", "compile")
    assert result["finding"]["count"] == 5 and sorted(result["finding"]["seeds"]) == [1, 2, 3, 4, 5]
    assert len(kept(gpuvet)) == 1 and gpuvet.last.stdout.count("KERNEL") == 1

    (gpuvet.folder / "known.txt").write_text("fail cpu/cpu/* fuzz/error* # it is broken\n")
    [result] = findings(fuzz(gpuvet, *words, "--expect", "known.txt", env=environment))
    assert result["expected"] and "1 of them as expected" in gpuvet.last.stdout


@pytest.mark.parametrize("status, how", [("crash", "kill -SEGV $PPID"), ("timeout", "sleep 60")])
def test_a_crash_or_a_hang_costs_one_program(gpuvet, status, how):
    doomed = seeds_with(gpuvet, "continue;", count=4)
    assert 0 < len(doomed) < 4
    environment = sabotaged(gpuvet, f"if grep -q 'continue;' $source; then {how}; fi")
    document = fuzz(gpuvet, *HOST, "--count", 4, "--reduce-for", 0, "--timeout", 4, "--jobs", 2,
                    env=environment, status=1)
    assert {result["status"] for result in findings(document)} == {status}
    seeds = [seed for each in findings(document) for seed in each["finding"]["seeds"]]
    assert sorted(seeds) == doomed
    assert document["fuzz"][0]["passed"] == 4 - len(doomed)


def test_a_failure_that_does_not_come_again_is_flaky(gpuvet):
    environment = sabotaged(gpuvet, f"if mkdir {gpuvet.folder}/once; then exit 1; fi")
    [result] = findings(fuzz(gpuvet, *HOST, "--count", 1, env=environment, status=1))
    assert result["flaky"] and result["name"].startswith("fuzz/flaky-error")


def test_a_stall_beside_other_workers_is_no_failure(gpuvet):
    environment = sabotaged(gpuvet, f"if mkdir {gpuvet.folder}/once; then sleep 60; fi")
    document = fuzz(gpuvet, *HOST, "--count", 2, "--jobs", 2, "--timeout", 4, env=environment)
    assert document["fuzz"][0]["passed"] == 2 and findings(document) == kept(gpuvet) == []


def test_programs_share_a_worker(gpuvet):
    environment = sabotaged(gpuvet, f"echo $PPID >> {gpuvet.folder}/workers")
    fuzz(gpuvet, *HOST, "--count", 3, env=environment)
    workers = (gpuvet.folder / "workers").read_text().split()
    assert len(workers) == 3 and len(set(workers)) == 1


@pytest.mark.parametrize("number", matrix([signal.SIGKILL, signal.SIGINT]))
def test_a_kill_loses_no_finding(gpuvet, number):
    """The compiler refuses the first program, and then waits until the run is resumed."""
    stage = gpuvet.folder / "stage"
    environment = sabotaged(gpuvet, f"[ -d {stage} ] && [ ! -e {stage}/go ] && touch {stage}/waits "
                                    f"&& sleep 20; mkdir -p {stage}; echo error: no >&2; exit 1")
    words = ("fuzz", "--output", "fuzz.json", "--keep", "kept", *HOST, "--count", 2)
    with gpuvet.start(*words, env=environment) as process:
        while not (stage / "waits").exists():
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(number)
    [draft] = findings(load(gpuvet.folder / "fuzz.json"))
    assert draft["name"] == "fuzz/seed-1" and draft["unconfirmed"]
    assert kept(gpuvet) == [draft["finding"]["file"]]

    (stage / "go").touch()
    refusal = gpuvet(*words, "--resume", "--without", "for", env=environment, status=2).stderr
    assert "without was" in refusal
    gpuvet(*words, "--resume", env=environment, status=1)
    document = load(gpuvet.folder / "fuzz.json")
    [result] = findings(document)
    assert document["complete"] and result["finding"]["seeds"] == [1, 2]
    assert kept(gpuvet) == [result["finding"]["file"]]


@pytest.mark.full
def test_a_hang_is_reduced(gpuvet):
    environment = sabotaged(gpuvet, "sed -i 's/continue;/for (;;) {}/' $source")
    document = fuzz(gpuvet, *HOST, "--seed", WRONG_SEED, "--count", 1, "--timeout", 10,
                    "--reduce-for", 600, env=environment, status=1)
    [result] = findings(document)
    assert result["name"].startswith("fuzz/timeout-loop") and result["finding"]["lines"] < 20
    assert not result["flaky"] and "--timeout 10" in result["command"]


def test_a_target_that_cannot_be_opened_is_no_fault_of_a_program(gpuvet, stub_icd):
    environment = {**stub_icd, "STUB_SPARES": str(gpuvet.folder / "loaded")}
    document = fuzz(gpuvet, "--device", "cpu", "--backend", "opencl", env=environment, status=1)
    [result] = document["results"]
    assert (result["name"], result["status"], result["phase"]) == ("programs", "crash", "context")
    assert kept(gpuvet) == [] and "last words" in gpuvet.last.stdout


def test_a_search_ends_in_time_and_a_rule_skips_a_target(gpuvet):
    (gpuvet.folder / "known.txt").write_text("skip */gles/* programs # it resets the card\n")
    document = fuzz(gpuvet, "--device", "cpu", "--backend", "gl,gles", "--for", 0.2,
                    "--expect", "known.txt")
    assert [result["status"] for result in document["results"]] == ["pass", "skip"]
    assert document["complete"] and "it resets the card" in gpuvet.last.stdout


@pytest.mark.parametrize("words, status, message", [
    ("--for 1 --count 1", 2, "do not go together"),
    ("--without swich", 2, "unknown feature 'swich'; the nearest is 'switch'"),
    ("--without loops", 2, "(of for, while, do, strides, traps, break, continue, switch,"),
    ("--dry-run --count 10001", 2, "at most 10000"),
    ("--backend gl --keep /dev/null/kept", 3, "--keep"),
])
def test_refusals(gpuvet, words, status, message):
    assert message in gpuvet("fuzz", *words.split(), status=status).stderr


def test_the_manual_lists_each_fault_with_its_kernel_and_its_drivers(gpuvet):
    page = (ROOT / "docs/driver-faults.md").read_text()
    rules = "".join(path.read_text() for path in (ROOT / "results/expectations").iterdir())
    globs = re.findall(r"^(?:fail|crash) \S+ (compiler/\S+) version=", rules, re.M)
    tests = json.loads(gpuvet("list", "compiler/*", "--format", "json").stdout)["tests"]
    assert len(tests) == page.count("\n### ") > 5
    for test in tests:
        section = page.partition(f"### {test['name'].partition('/')[2]}\n")[2].split("\n#")[0]
        assert test["kernel"] in section
        assert any(fnmatch(test["name"], glob) for glob in globs)
