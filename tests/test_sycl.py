"""The sycl backend. Its failures are tried with a false compiler, and its kernels where a real one
is found: SYCLCXX, or icpx on PATH. Each kernel takes seconds to compile."""

import json
import os
import shutil

import pytest

from driver import CORE, ROOT, by_backend
from test_kernel_subset import CASES, write_case
from test_survival import wait_for

SYCL = ("--backend", "sycl", "--timeout", "900")

# Stands for what the compiler makes of the host's side: one device, whose kernels do nothing.
RUNTIME = ROOT / "tests/stubs/sycl.c"


def false_compiler(gpuvet, runtime="", kernel=""):
    """One that first runs a script, for the host's side or for a kernel, and logs what it built."""
    path = gpuvet.folder / "compiler"
    path.write_text(f"""#!/bin/sh
[ "$1" != --version ] || exec echo False 1.0
for word; do case $word in *.cpp) source=$word;; *.so) module=$word;; esac; done
if grep -q VET_EXPORTS "$source"; then
    echo kernel >> built; {kernel}
else
    echo runtime >> built; {runtime}
fi
exec cc -shared -fPIC -I"{ROOT}/backends" "{RUNTIME}" -o "$module"
""")
    path.chmod(0o755)
    return {"SYCLCXX": str(path), "XDG_CACHE_HOME": str(gpuvet.folder / "cache")}


def built(gpuvet):
    """What the false compiler has built since the last call."""
    log = gpuvet.folder / "built"
    words = log.read_text().split() if log.exists() else []
    log.unlink(missing_ok=True)
    return words


def test_it_runs_only_on_request(gpuvet):
    env = false_compiler(gpuvet)
    plan = gpuvet("run", "saxpy", "--dry-run", "--format", "json", env=env).stdout
    assert "/sycl/" not in plan and built(gpuvet) == []
    assert "cpu/sycl/level-zero" in gpuvet("run", "saxpy", "--dry-run", *SYCL, env=env).stdout


def test_the_host_side_is_kept_always_and_kernels_on_request(gpuvet):
    env = false_compiler(gpuvet)

    def run(cached):
        [result] = gpuvet.run("saxpy", *SYCL, cached=cached, env=env, status=1)["results"]
        assert result["status"] == "wrong"
        return set(built(gpuvet))
    assert run(cached=False) == {"runtime", "kernel"}
    assert run(cached=True) == {"kernel"}
    assert run(cached=True) == set()
    assert run(cached=False) == {"kernel"}
    for path in (gpuvet.folder / "cache/gpuvet/sycl").iterdir():
        path.write_text("damaged")
    assert run(cached=True) == {"runtime", "kernel"}


@pytest.mark.parametrize("script, cause, remedy", [
    (None, "cannot run /nonexistent", "SYCLCXX"),
    pytest.param("echo no sycl.hpp; exit 1", "no sycl.hpp", "working DPC++",
                 marks=pytest.mark.full),
    pytest.param('exec cp "$source" "$module"', "dlopen", "LD_LIBRARY_PATH",
                 marks=pytest.mark.full),
    pytest.param('exec cc -shared -xc /dev/null -o "$module"', "lacks vet_sycl_runtime", "DPC++",
                 marks=pytest.mark.full),
])
def test_doctor_says_what_is_wrong_with_the_compiler(gpuvet, script, cause, remedy):
    env = false_compiler(gpuvet, script) if script else {"SYCLCXX": "/nonexistent"}
    advice = json.loads(gpuvet("doctor", "--format", "json", env=env).stdout)["advice"]
    [item] = [item for item in advice if item["cause"].startswith("sycl: ")]
    assert cause in item["cause"] and remedy in item["remedy"]


def test_a_machine_without_a_compiler_is_told_so(gpuvet):
    listing = gpuvet("devices", "--backend", "sycl", "--format", "json", status=None,
                     env={"SYCLCXX": "", "PATH": "/nonexistent"})
    [missing] = json.loads(listing.stdout)["missing"]
    assert missing["reason"] == "no SYCL compiler is installed (icpx)"


HANG = "echo $$ > pid; exec sleep 600"


def is_gone(gpuvet):
    try:
        with open(f"/proc/{(gpuvet.folder / 'pid').read_text().strip()}/stat") as status:
            return status.read().split()[2] == "Z"
    except FileNotFoundError:
        return True


@pytest.mark.parametrize("script, variables, status, words", [
    ("echo no such type; exit 1", {}, "error", "no such type"),
    pytest.param(HANG, {}, "timeout", "", marks=pytest.mark.full),
    pytest.param("", {"STUB_THROWS": "build"}, "error", "get_kernel_bundle: thrown",
                 marks=pytest.mark.full),
    pytest.param("", {"STUB_THROWS": "finish"}, "error", "queue::wait_and_throw: thrown",
                 marks=pytest.mark.full),
])
def test_a_kernel_that_fails_costs_only_its_own_result(gpuvet, script, variables, status, words):
    env = {**false_compiler(gpuvet, kernel=script), **variables}
    results = by_backend(gpuvet.run("saxpy", "--backend", "cpu,sycl", "--timeout", "10", env=env,
                                    status=1))
    assert (results["cpu"]["status"], results["sycl"]["status"]) == ("pass", status)
    assert words in results["sycl"]["reason"]
    assert script != HANG or is_gone(gpuvet)


@pytest.mark.full
def test_a_compiler_that_hangs_at_once_costs_only_its_own_results(gpuvet):
    document = gpuvet.run("saxpy", "--backend", "cpu,sycl", "--timeout", "10", status=1,
                          env=false_compiler(gpuvet, runtime=HANG))
    statuses = {result["backend"]: result["status"] for result in document["results"]}
    assert statuses == {"cpu": "pass", "sycl": "timeout"}
    assert is_gone(gpuvet)


def test_no_process_of_a_hanging_compiler_outlives_kill_9(gpuvet):
    env = false_compiler(gpuvet, runtime="sleep 600 & echo $! > started; mv started pid; wait")
    with gpuvet.start("devices", "--backend", "sycl", env=env) as supervisor:
        wait_for((gpuvet.folder / "pid").exists)
        supervisor.kill()
    wait_for(lambda: is_gone(gpuvet))


def needs_compiler(test):
    found = os.environ.get("SYCLCXX") or shutil.which("icpx")
    absent = pytest.mark.skipif(not found, reason="no SYCL compiler: set SYCLCXX, or install icpx")
    return pytest.mark.full(absent(test))


@needs_compiler
def test_the_core_suite_passes(gpuvet):
    results = gpuvet.run("--suite", "core", *SYCL)["results"]
    assert {(r["case"], r["status"]) for r in results} == {(case, "pass") for case in CORE}


@needs_compiler
def test_injected_faults_are_caught(gpuvet):
    report = gpuvet("selftest", "saxpy", "--device", "cpu", *SYCL, "--format", "json")
    verdicts = {trial["verdict"] for trial in json.loads(report.stdout)["trials"]}
    assert verdicts == {"clean", "caught"}


@needs_compiler
def test_the_names_of_the_subset_give_the_right_answers(gpuvet):
    scripts = [write_case(gpuvet, name) for name in CASES if name not in ("loads", "stores")]
    results = gpuvet.run(*scripts, *SYCL, status=None)["results"]
    assert {(r["case"], r["status"], r["reason"]) for r in results} == \
        {(script, "pass", "") for script in scripts}
