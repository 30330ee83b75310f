"""Files of format version 1 open, whole, in every command that reads them."""

import csv
import hashlib
import html
import io
import json
import shutil
from xml.etree import ElementTree

import pytest

from driver import ROOT, load

V1 = ROOT / "tests" / "fixtures" / "v1"
STATUSES = {"benchmark.json": {"pass", "unchecked", "wrong", "skip"},
            "conformance.json": {"pass", "wrong", "skip"}, "incomplete.json": {"pass"}}

each_result_file = pytest.mark.parametrize("name", STATUSES)


@pytest.fixture
def gpuvet(gpuvet):
    shutil.copytree(V1, gpuvet.folder, dirs_exist_ok=True)
    return gpuvet


def as_json(gpuvet, *words, **options):
    return json.loads(gpuvet(*words, "--format", "json", **options).stdout)


def keys(results):
    return {(result["name"], result["target"]) for result in results}


def timed(document):
    return [result for result in document["results"] if "compute_s" in result]


def test_they_have_not_been_edited():
    files = sorted(path for path in V1.iterdir() if path.name != "README.md")
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()
    assert digest[:16] == "47ae0977a9d26872", "add new files in a new folder, and mend the reader"


@each_result_file
def test_export(gpuvet, name):
    stored = load(V1 / name)
    results = stored["results"]
    assert {result["status"] for result in results} == STATUSES[name]
    assert bool(stored.get("pending")) == (name == "incomplete.json")

    def exported(format):
        return gpuvet("export", name, "--format", format).stdout

    assert json.loads(exported("json")) == stored
    assert keys(csv.DictReader(io.StringIO(exported("csv")))) == keys(results)
    assert exported("markdown").count("llvmpipe") >= len(results)
    tests = ElementTree.fromstring(exported("junit")).iter("testcase")
    assert keys(results) <= {(test.get("name"), test.get("classname")) for test in tests}
    for format in ("gbench", "github", "bencher") if timed(stored) else ():
        text = exported(format)
        assert all(f"{result['name']}/{result['target']}" in text for result in timed(stored))


@each_result_file
def test_compare_history_and_outliers(gpuvet, name):
    stored = load(V1 / name)
    compared = as_json(gpuvet, "compare", name, name, status=4 if timed(stored) else 0)
    assert keys(stored["results"]) <= keys(compared["results"])
    history = as_json(gpuvet, "history", name, "--points")
    assert sorted(value for series in history["series"] for value in series["values"]) == (
        pytest.approx(sorted(result["compute_s"] for result in timed(stored))))
    wrong = "wrong" in STATUSES[name]
    fleet = as_json(gpuvet, "outliers", name, status=int(wrong))
    assert [finding["kind"] for finding in fleet["outliers"]] == ["wrong"] * wrong
    assert [machine["complete"] for machine in fleet["machines"]] == [stored["complete"]]


@each_result_file
def test_chart_and_report(gpuvet, name):
    stored = load(V1 / name)
    gpuvet("chart", name, "--output", "charts")
    plotted = "".join(path.read_text() for path in (gpuvet.folder / "charts").glob("*.csv"))
    assert all(result["target"] in plotted for result in timed(stored) or stored["results"])
    page = gpuvet("report", name, "--output", "/dev/stdout").stdout
    for result in stored["results"] + stored.get("pending", []):
        assert html.escape(result["name"]) in page


def test_resume_reads_the_incomplete_file(gpuvet):
    """It goes on only where nothing has changed, so elsewhere it must say what has."""
    stored = load(V1 / "incomplete.json")
    ran = gpuvet("run", "saxpy", "waves", "--size", "tiny", "--backend", "gl", "--budget", "0",
                 "--runs", "5", "--machine", "fixture", "--set", "precision=f32,f64", "--resume",
                 "--output", "incomplete.json", status=None)
    after = load(gpuvet.folder / "incomplete.json")
    if ran.returncode == 0:
        runs = [run for result in after["results"] for run in result["runs"]]
        assert all(run in runs for each in stored["pending"] for run in each["runs"])
    else:
        assert "cannot resume" in ran.stderr and after == stored


def test_the_suite(gpuvet):
    suite = ("--suite", "suite.ini", "--device", "cpu", "--machine")
    gpuvet("run", *suite, "fixture", "--output", "new.json", status=1)
    new, stored = load(gpuvet.folder / "new.json"), load(V1 / "benchmark.json")

    def outline(document):
        return document["seed"], {
            (each["name"], each["target"], each["status"], each["threshold_percent"],
             len(each.get("runs", []))) for each in document["results"]}

    assert outline(new) == outline(stored)
    planned = gpuvet("run", *suite, "laptop", "--dry-run").stdout
    assert "precision=f64" in planned and "scale.lua" not in planned


@pytest.mark.parametrize("words, status", [
    ("list", 0), ("emit --device cpu --backend gl --output sources", 0), ("fleet --dry-run", 0),
    ("selftest scale.lua --backend gl --device cpu", 0),
    ("ab scale.lua --backend gl --device cpu --runs 1", 4),
    ("tune scale.lua --backend gl --device cpu --set group=64,128", 0)])
def test_other_commands_take_the_suite_and_its_scripts(gpuvet, words, status):
    gpuvet(*words.split(), "--suite", "suite.ini", status=status)


def test_stress_takes_a_script(gpuvet):
    gpuvet("stress", "scale.lua", "--target", "cpu/gl/*", "--for", "0.1", "--memory", "0")


def test_the_expectations(gpuvet):
    tests = ("control/long-loop", "integer/divide", "--device", "cpu", "--backend", "gl,gles")
    gpuvet("conform", *tests, "--expect", "expectations.txt", "--output", "new.json", status=None)
    new = load(gpuvet.folder / "new.json")
    results = {(each["name"], each["backend"]): each for each in new["results"]}
    assert results["integer/divide", "gles"]["reason"].endswith("left out")
    version = {each["id"]: each["driver_version"] for each in new["targets"]}["cpu/gl/llvmpipe"]
    assert results["control/long-loop", "gl"]["expected"] == ("22.3." in version)
    flaky = gpuvet.run("waves", "--backend", "gles", "--inject", "flip", "--expect",
                       "expectations.txt")
    assert [(each["status"], each["expected"]) for each in flaky["results"]] == [("wrong", True)]
