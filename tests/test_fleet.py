"""gpuvet fleet, against a real Slurm."""

import json
import os
import re
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

from cluster import NODES, Cluster, wait_until
from driver import PROGRAM, ROOT, load
from fabricate import AWKWARD

QUICK = ("saxpy", "--backend", "cpu", "--size", "tiny", "--budget", "0")
BOTH = ("fleet", *QUICK, "--partition", "both", "--output", "out")


@pytest.fixture(scope="module")
def cluster():
    # munged wants a short path to its socket, through folders that anyone may enter.
    with tempfile.TemporaryDirectory(dir="/tmp") as folder, Cluster(Path(folder)) as started:
        os.chmod(folder, 0o755)
        started.start()
        yield started


@pytest.fixture
def slurm(cluster):
    yield cluster
    cluster.reset()


def nodes(gpuvet, slurm, *words, **options):
    ran = gpuvet(*words, "--format", "json", env=slurm.env, **options)
    return {node["name"]: node for node in json.loads(ran.stdout)["nodes"]}


def statuses(found):
    return [found[node]["status"] for node in NODES]


def program(gpuvet, script):
    """Flags that put some lines of shell before gpuvet on the nodes."""
    path = gpuvet.folder / "wrapper"
    path.write_text(f"#!/bin/sh\n{script}\nexec '{PROGRAM}' \"$@\"\n")
    path.chmod(0o755)
    return "--program", "./wrapper"


def test_health_names_the_node_with_a_faulty_memory(gpuvet, slurm):
    faulty = program(gpuvet, '[ $SLURMD_NODENAME = n2 ] && set -- "$@" --inject memory-bit')
    found = nodes(gpuvet, slurm, "fleet", "--health", "--device", "cpu", "--backend", "vulkan",
                  "--size", "tiny", "--for", 0.1, "--memory", 0.1, "--partition", "both",
                  "--output", "out", *faulty, status=1)
    assert statuses(found) == ["done", "done"]
    verdicts = [load(gpuvet.folder / found[node]["file"])["health"][0]["verdict"] for node in NODES]
    assert verdicts == ["healthy", "not healthy"]
    printed = gpuvet("outliers", "out", "--format", "json", status=1)
    [outlier] = json.loads(printed.stdout)["outliers"]
    assert outlier["machine"] == "n2" and "health/memory" in outlier["reason"]


def test_both_nodes_are_gathered_and_text_stays_text(gpuvet, slurm):
    gpuvet.folder /= "it's $(touch ran) %j \\ é"
    gpuvet.folder.mkdir()
    label = "\r\n#SBATCH --nodes=9\n".join(AWKWARD)
    folder = "-out `touch ran` %N \"\n"
    found = nodes(gpuvet, slurm, "fleet", *QUICK, "--nodes", "n[1-2]", f"--output={folder}",
                  "--label", label, "--sbatch=--comment=two words")
    assert statuses(found) == ["done", "done"]
    for name, node in found.items():
        document = load(gpuvet.folder / node["file"])
        assert (document["machine"]["name"], document["label"]) == (name, label)
        assert [result["status"] for result in document["results"]] == ["pass"]
    assert os.listdir(gpuvet.folder) == [folder]
    jobs = [slurm("scontrol", "show", "job", found[node]["job"]) for node in NODES]
    assert all("NumCPUs=2" in job and "Comment=two words" in job for job in jobs)
    assert [re.findall(r"TresPerNode=gres.(\S+)", job) for job in jobs] == [["gpu:2"], []]
    assert "0 of 2 machines stand out" in gpuvet("outliers", ".").stdout


def test_a_drained_node_is_named_and_later_runs_alone(gpuvet, slurm):
    slurm.drain("n2", "fan | broken")
    ran = gpuvet(*BOTH, env={**slurm.env, "SQUEUE_STATES": "failed"}, status=3)
    assert re.search(r"n2 +down +drained: fan \| broken\nresults from 1 of 2", ran.stdout)
    assert "2 of 2: n1 done" in ran.stderr
    first = load(gpuvet.folder / "out/n1.json")
    assert first["complete"] and not (gpuvet.folder / "out/n2.json").exists()

    slurm.reset()
    (gpuvet.folder / "out/n2.json").write_text("{cut off")
    found = nodes(gpuvet, slurm, *BOTH, "--timeout", "500")
    assert statuses(found) == ["kept", "done"] and "job" not in found["n1"]
    assert load(gpuvet.folder / "out/n1.json") == first
    assert (gpuvet.folder / "out/n2.json.old").read_text() == "{cut off"
    assert "choose another --output" in gpuvet(*BOTH, "--seed", "2", env=slurm.env, status=2).stderr


def test_results_are_not_kept_for_a_suite_or_a_script_that_has_changed(gpuvet, slurm):
    gpuvet("new", "mine")
    (gpuvet.folder / "my.ini").write_text("[suite]\ncases = mine.lua\nbackend = cpu\nbudget = 0\n")
    words = ("fleet", "--suite", "my.ini", "--nodes", "n1", "--output", "out")
    assert "its run found 0 of Slurm's 2 GPUs" in gpuvet(*words, env=slurm.env).stdout
    for name in ("my.ini", "mine.lua"):
        text = (gpuvet.folder / name).read_text()
        (gpuvet.folder / name).write_text(text + "\n")
        assert "a Lua case changed" in gpuvet(*words, env=slurm.env, status=2).stderr
        (gpuvet.folder / name).write_text(text)
    assert nodes(gpuvet, slurm, *words)["n1"]["status"] == "kept"


def test_a_busy_node_is_late_and_only_its_own_job_is_cancelled(gpuvet, slurm):
    slurm.occupy("n2")
    found = nodes(gpuvet, slurm, "fleet", "--nodes", "n2", "--wait", "1", status=3)
    assert found["n2"]["status"] == "late" and "had not started" in found["n2"]["reason"]
    assert slurm.states() == ["RUNNING"]


def test_a_node_that_goes_down_meanwhile_is_not_waited_for(gpuvet, slurm):
    slurm.occupy("n2")
    with gpuvet.start("fleet", "--nodes", "n2", "--wait", "100", env=slurm.env) as fleet:
        wait_until(lambda: "PENDING" in slurm.states())
        slurm.drain("n2", "hot")
        assert re.search("n2 +down +draining: hot", fleet.communicate()[0])
    assert fleet.returncode == 3 and slurm.states() == ["RUNNING"]


def test_ctrl_c_cancels_the_jobs(gpuvet, slurm):
    stuck = program(gpuvet, "exec sleep 600")
    with gpuvet.start(*BOTH, *stuck, env=slurm.env, start_new_session=True) as fleet:
        wait_until(lambda: slurm.states() == ["RUNNING"] * 2, slurm.log)
        second = gpuvet(*BOTH, env=slurm.env, status=3)
        os.killpg(fleet.pid, signal.SIGINT)
        assert fleet.communicate()[0].count("cancelled") == 2
    assert fleet.returncode == -signal.SIGINT and "another gpuvet fleet" in second.stderr
    wait_until(lambda: not slurm.states(), slurm.log)


def test_a_wrong_node_is_a_finding_and_a_lacking_one_has_failed(gpuvet, slurm):
    faulty = program(gpuvet, 'shift; [ "$SLURMD_NODENAME" = n1 ] && flag=--inject=flip || '
                             'flag=--device=cpu,absent; set -- run $flag "$@"')
    found = nodes(gpuvet, slurm, *BOTH, *faulty, status=1)
    assert statuses(found) == ["done", "failed"] and found["n1"]["failed"] == 1
    assert "--device absent: no target matches" in found["n2"]["reason"]
    found = nodes(gpuvet, slurm, *BOTH, "--program", "/not/there", status=1)
    assert statuses(found) == ["kept", "failed"] and "/not/there" in found["n2"]["reason"]


def test_a_job_that_slurm_refuses_is_named(gpuvet, slurm):
    found = nodes(gpuvet, slurm, *BOTH, "--sbatch=--constraint=none", status=3)
    assert statuses(found) == ["failed"] * 2 and "Invalid feature" in found["n1"]["reason"]


@pytest.mark.parametrize("words, message", [
    ("", "needs --partition NAME or --nodes LIST"), ("--partition gpus", "no node in 'gpus'"),
    ("--nodes n[1-3]", "has no node 'n3'"), ("--nodes n2 --partition first", "has no node 'n2'"),
    ("--nodes n1 saxpi", "saxpy"), ("--nodes n1 --expect none.txt", "none.txt"),
    ("--nodes n1 --sbatch lab", "is no flag"), ("--nodes n1 --sbatch --time=9", "the two with =")])
def test_a_slip_is_refused_before_any_job(gpuvet, cluster, words, message):
    assert message in gpuvet("fleet", *words.split(), env=cluster.env, status=2).stderr
    assert os.listdir(gpuvet.folder) == []


def test_without_slurm_a_dry_run_still_prints_the_script(gpuvet):
    none = {"PATH": str(gpuvet.folder)}
    assert "needs Slurm's commands" in gpuvet(*BOTH, env=none, status=3).stderr
    script = gpuvet("fleet", *QUICK, "--output", "out", "--dry-run", env=none).stdout
    assert os.listdir(gpuvet.folder) == [] and "--exclusive" in script
    (gpuvet.folder / "out").mkdir()
    subprocess.run(["sh", "-c", script], env={**os.environ, "SLURMD_NODENAME": "a b;c"}, check=True)
    assert load(gpuvet.folder / "out/a b;c.json")["machine"]["name"] == "a b;c"


def test_only_sbatchs_harmless_variables_reach_it(gpuvet):
    for name, script in (("sinfo", "echo 'n1|gpu|up|idle|gpu:1|none'"), ("squeue", "true"),
                         ("scancel", "true"), ("sbatch", "env | grep ^SBATCH_ > seen; exit 1")):
        (gpuvet.folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (gpuvet.folder / name).chmod(0o755)
    gpuvet("fleet", "--partition", "gpu", "--output", "out", status=3, env={
        "PATH": f"{gpuvet.folder}:{os.environ['PATH']}", "SBATCH_ACCOUNT": "lab",
        "SBATCH_EXPORT": "NONE", "SBATCH_MEM_PER_CPU": "1", "SBATCH_ARRAY_INX": "1-9",
        "SBATCH_CONSTRAINT": "gpu"})
    seen = (gpuvet.folder / "seen").read_text().split()
    assert sorted(seen) == ["SBATCH_ACCOUNT=lab", "SBATCH_CONSTRAINT=gpu"]


def test_the_recipe_for_ssh(gpuvet):
    """With an ssh that runs the command here, on a small case."""
    text = (ROOT / "docs" / "run-a-fleet.md").read_text()
    recipe = re.search(r"## Without Slurm.*?```sh\n(.*?)```", text, re.S)[1]
    ssh = gpuvet.folder / "ssh"
    ssh.write_text(f'#!/bin/sh\nshift 2\nexec sh -c "$* {" ".join(QUICK)}"\n')
    ssh.chmod(0o755)
    (gpuvet.folder / "gpuvet").symlink_to(PROGRAM)
    (gpuvet.folder / "hosts.txt").write_text("one\ntwo\n")
    ran = subprocess.run(["sh", "-c", recipe], cwd=gpuvet.folder, text=True,
                         env={**os.environ, "PATH": f"{gpuvet.folder}:{os.environ['PATH']}"},
                         stdout=subprocess.PIPE, check=True)
    assert "0 of 2 machines stand out" in ran.stdout
