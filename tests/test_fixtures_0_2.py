"""The kinds of file that 0.2.0 added open, whole, in every command that reads them."""

import hashlib
import json
import shutil

import pytest

from driver import ROOT, load
from test_install import flags_by_command

FIXTURES = ROOT / "tests" / "fixtures" / "v1-0.2"
GL = ("--target", "cpu/gl/*")


@pytest.fixture
def gpuvet(gpuvet):
    shutil.copytree(FIXTURES, gpuvet.folder, dirs_exist_ok=True)
    return gpuvet


def test_they_have_not_been_edited():
    files = sorted(path for path in FIXTURES.rglob("*.*") if path.name != "README.md")
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()
    assert digest[:16] == "3cddbb49a9a6a7d7", "add new files in a new folder, and mend the reader"


def test_the_released_flags_are_still_there(gpuvet):
    now = flags_by_command(gpuvet)
    for line in (FIXTURES / "flags.txt").read_text().splitlines():
        command, *flags = line.split()
        assert set(flags) <= now[command], command


@pytest.mark.parametrize("name, shown, outliers_status", [
    ("health.json", "not healthy", 1), ("stress.json", "Under load", 0),
    ("fuzz.json", "switch (v1 % 5u)", 1), ("ab/new.json", "waves[height=41,width=67]", 0)])
def test_result_files(gpuvet, name, shown, outliers_status):
    stored = load(FIXTURES / name)
    assert json.loads(gpuvet("export", name).stdout) == stored
    for format in ("csv", "markdown", "junit", "deqp"):
        text = gpuvet("export", name, "--format", format).stdout
        assert text.count(stored["results"][0]["target"]) >= len(stored["results"])
    assert shown in gpuvet("report", name, "--output", "/dev/stdout").stdout
    gpuvet("outliers", name, status=outliers_status)


def test_the_verdict_of_health(gpuvet):
    gauges = gpuvet("export", "health.json", "--format", "prometheus").stdout
    assert 'gpuvet_health_check_passed{machine="fixture",device="gpu0",check="link"} 0' in gauges
    assert "not healthy" in gpuvet("health", "--like", "health.json", status=2).stderr


def test_the_folder_of_ab(gpuvet):
    resumed = gpuvet("ab", "waves", "--backend", "gl", "--size", "tiny", "--budget", "0", "--runs",
                     "2", "--new-env", "LP_NUM_THREADS=1", "--machine", "fixture", "--output", "ab",
                     "--resume", status=4)
    assert "1 can't tell" in resumed.stdout
    assert load(gpuvet.folder / "ab/new.json") == load(FIXTURES / "ab/new.json")


def test_the_kept_cases(gpuvet):
    fault, = (gpuvet.folder / "faults").iterdir()
    gpuvet("run", fault, "python/case.lua", "--backend", "cpu", "--budget", "0", "--output", "new")
    assert [result["status"] for result in load(gpuvet.folder / "new")["results"]] == ["pass"] * 2


def test_deqp_runners_files(gpuvet):
    files = [f"--expect=deqp-{kind}.txt" for kind in ("fails", "flakes", "skips")]
    gpuvet("conform", "control/break", "integer/abs", "integer/divide", *GL, *files, "--inject",
           "nothing", "--output", "new.json")
    results = load(gpuvet.folder / "new.json")["results"]
    assert {each["name"]: (each["status"], each["expected"]) for each in results} == {
        "control/break": ("wrong", True), "integer/abs": ("wrong", True),
        "integer/divide": ("skip", False)}
