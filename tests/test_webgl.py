"""The webgl backend: a real Chromium, and browsers that are missing, broken or hang."""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest

import scripts
from driver import CORE, PROGRAM, Gpuvet, by_backend, load
from test_survival import wait_for

TARGET = "cpu/webgl/llvmpipe"


def with_chromium(test):
    installed = pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
    return pytest.mark.full(installed(test))


@pytest.fixture
def temporary(gpuvet, monkeypatch):
    """The program's temporary folder, whose path is too long for that of a socket."""
    folder = gpuvet.folder / ("temporary" * 12)
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.delenv("XDG_RUNTIME_DIR", raising=False)
    return folder


def processes_in(folder):
    """The command lines, by id, of those that work in the folder or have it as their TMPDIR."""
    found = {}
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if (str(folder) in os.readlink(process / "cwd")
                    or bytes(folder) + b"/" in (process / "environ").read_bytes()):
                found[process.name] = (process / "cmdline").read_text()
        except OSError:
            pass
    return found


def is_cleared(folder):
    return not processes_in(folder) and not list(folder.iterdir())


def browser_of(folder, script):
    path = folder / "browser"
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return {"GPUVET_BROWSER": str(path)}


def advice(gpuvet, env):
    report = json.loads(gpuvet("doctor", "--format", "json", env=env).stdout)
    item, = [item for item in report["advice"] if item["cause"].startswith("webgl:")]
    return item


def test_without_a_browser_doctor_tells_how_to_get_one(gpuvet):
    env = {"GPUVET_BROWSER": "no-such-browser"}
    item = advice(gpuvet, env)
    assert "no-such-browser" in item["cause"] and "install chromium" in item["remedy"]
    assert "no-such-browser" in gpuvet("run", "--backend", "webgl", env=env, status=3).stderr


def test_the_browser_is_started_only_when_it_is_named(gpuvet):
    started = gpuvet.folder / "started"
    env = browser_of(gpuvet.folder, f"touch '{started}'")
    assert "devices --backend webgl" in advice(gpuvet, env)["remedy"]
    gpuvet("run", "saxpy", "--dry-run", "--size", "tiny", "--target", "cpu/*", env=env)
    assert not started.exists()
    gpuvet("run", "saxpy", "--dry-run", "--target", "*/webgl/*", env=env, status=3)
    assert started.exists()


@pytest.mark.parametrize("script, words", [
    ("echo 'last words' >&2; exit 1", "ended before it answered\nlast words"),
    (r"printf 'nonsense\0' >&4; sleep 600", "does not speak DevTools"),
    (r"""printf '{"id":1,"error":{"message":"never"}}\0' >&4; sleep 600""",
     "refused Target.createTarget: never"),
], ids=["ends", "babbles", "refuses"])
def test_a_broken_browser_is_explained_and_cleared_away(gpuvet, temporary, script, words):
    listing = gpuvet("devices", "--backend", "webgl,cpu", "--format", "json", status=3,
                     env=browser_of(gpuvet.folder, script))
    inventory = json.loads(listing.stdout)
    assert words in inventory["missing"][0]["reason"]
    assert [target["backend"] for target in inventory["targets"]] == ["cpu"]
    assert is_cleared(temporary)


# Like Chromium's crash handler, one of its processes leaves the family.
HANGS = "mkdir $XDG_RUNTIME_DIR/dconf profile; (setsid sleep 600 &); sleep 600"


@pytest.mark.full
def test_a_browser_that_hangs_costs_only_its_own_results(gpuvet, temporary):
    results = by_backend(gpuvet.run("saxpy", "--backend", "webgl,gl", "--timeout", "10", status=1,
                                    env=browser_of(gpuvet.folder, HANGS)))
    assert (results["webgl"]["status"], results["gl"]["status"]) == ("timeout", "pass")
    wait_for(lambda: is_cleared(temporary))


def kill_when_running(gpuvet, temporary, words, env):
    with gpuvet.start("devices", "--backend", "webgl", env=env) as supervisor:
        wait_for(lambda: any(words in line for line in processes_in(temporary).values()))
        assert list(temporary.glob("*/*/profile"))
        supervisor.kill()
    wait_for(lambda: is_cleared(temporary))


def test_nothing_of_a_hanging_browser_outlives_kill_9(gpuvet, temporary):
    kill_when_running(gpuvet, temporary, "sleep", browser_of(gpuvet.folder, HANGS))


@with_chromium
def test_nothing_of_chromium_outlives_kill_9(gpuvet, temporary):
    kill_when_running(gpuvet, temporary, "--type=gpu-process", {})


def flags_given(user):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o777)
        env = browser_of(folder, f'printf "%s\\n" "$@" >"{folder}/flags"')
        Gpuvet(folder, shutil.copy(PROGRAM, folder))(
            "devices", "--backend", "webgl", env={**env, "TMPDIR": name}, user=user, status=3)
        return (folder / "flags").read_text().splitlines()


def test_the_sandbox_is_off_only_for_root():
    nobody = 65534
    is_root = os.geteuid() == 0
    assert ("--no-sandbox" in flags_given(None)) == is_root
    assert "--no-sandbox" not in flags_given(nobody if is_root else None)


def test_the_browser_can_make_no_socket_for_the_internet(gpuvet):
    tries = [f"{sys.executable} -c 'import socket; socket.socket(socket.{family})' 2>/dev/null "
             f"&& echo {family}" for family in ("AF_INET", "AF_UNIX", "AF_INET6")]
    listing = gpuvet("devices", "--backend", "webgl", "--format", "json", status=3,
                     env=browser_of(gpuvet.folder, "\n".join(tries)))
    assert json.loads(listing.stdout)["missing"][0]["reason"].splitlines()[1:] == ["AF_UNIX"]


@with_chromium
def test_the_core_suite_passes_and_leaves_nothing(gpuvet, temporary):
    document = gpuvet.run("--suite", "core", "--target", TARGET)
    assert is_cleared(temporary)
    assert [(r["case"], r["status"]) for r in document["results"]] == [(c, "pass") for c in CORE]
    models = {t["id"]: t["model"] for t in document["targets"] if t["backend"] == "webgl"}
    assert set(models) == {TARGET, "cpu/webgl/swiftshader"}
    assert "llvmpipe" in models[TARGET] and "SwiftShader" in models["cpu/webgl/swiftshader"]


@with_chromium
def test_a_browser_that_changes_its_renderer_gives_no_result(gpuvet):
    # It obeys while the targets are listed, and then takes SwiftShader whatever it is told.
    starts = gpuvet.folder / "starts"
    env = browser_of(gpuvet.folder, f"""echo >>'{starts}'
        [ "$(wc -l <'{starts}')" -le 2 ] || set -- "$@" --use-angle=swiftshader
        exec chromium "$@" """)
    result, = gpuvet.run("saxpy", "--target", TARGET, env=env, status=1)["results"]
    assert result["status"] == "error" and "now draws with" in result["reason"]


@with_chromium
def test_a_browser_that_always_falls_back_has_one_target(gpuvet):
    env = browser_of(gpuvet.folder, 'exec chromium "$@" --use-angle=swiftshader')
    listing = gpuvet("devices", "--backend", "webgl", "--format", "json", env=env)
    targets = json.loads(listing.stdout)["targets"]
    assert [target["id"] for target in targets] == ["cpu/webgl/swiftshader"]


@with_chromium
def test_its_sources_are_those_of_gles_fragment_and_a_refusal_has_the_log(gpuvet):
    case = scripts.write(gpuvet, scripts.DOUBLE.replace("2.0f", "`${missing}` *"))
    emitted = [gpuvet("emit", case, "--target", target).stdout
               for target in (TARGET, "cpu/gles-fragment/llvmpipe")]
    assert emitted[0] == emitted[1]
    result, = gpuvet.run(case, "--target", TARGET, status=1)["results"]
    assert result["status"] == "error" and "compileShader failed\nERROR" in result["reason"]


@with_chromium
def test_every_failure_of_conform_is_a_known_one(gpuvet):
    """These topics use the backend's own code. The others' shaders are tried on gles-fragment."""
    ran = gpuvet("conform", "memory/*", "dispatch/*", "image/*", "limits/*", "--target", TARGET,
                 "--expect", "builtin", "--output", "result.json", status=None)
    document = load(gpuvet.folder / "result.json")
    assert sum(result["status"] == "pass" for result in document["results"]) > 35
    version = next(t["driver_version"] for t in document["targets"] if t["id"] == TARGET)
    assert ran.returncode in ((0,) if version.startswith("22.3.") else (0, 1)), ran.stdout


@with_chromium
def test_its_checks_can_fail(gpuvet):
    gpuvet("selftest", "--conformance", "integer/add-wraps", "image/*copy*", "--target", TARGET)
