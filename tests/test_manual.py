"""The manual's commands run, its flags exist, and its links lead somewhere."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

import manual
from driver import PROGRAM, ROOT, matrix
from made import document, nodes, result, save

# Lines that are not run, by how they begin. Their flags are still checked against the program's.
LINES_LEFT_OUT = {
    "gpuvet fleet": "it needs Slurm; test_fleet.py runs it",
    "gpuvet ab --suite ci --backend vulkan": "it needs a build of a driver",
    "gpuvet run square": "it needs the case built in",
    "gpuvet selftest square": "it needs the case built in",
    "gpuvet conform integer/average": "it needs the test built in",
    "gpuvet selftest --conformance integer/average": "it needs the test built in",
    "scripts/quickstart": "it installs packages",
    "scripts/test": "it runs these tests",
    "scripts/deb": "test_install.py runs it",
    "pytest": "test_python_plugin.py runs it",
    "pip install": "test_python_install.py runs it",
    "sudo": "it changes the system",
    "meson": "it builds; test_install.py runs it",
    "ninja": "it builds",
}
# The same for whole blocks.
BLOCKS_LEFT_OUT = {
    "micromamba create": "it installs packages; test_webgpu.py runs the backend",
    "gpuvet devices --backend webgl": "it needs a browser; test_webgl.py runs where one is found",
    "gpuvet run --backend hip": "it needs an AMD card; test_hip.py has stand-ins",
    "tests/hip/build": "it needs an NVIDIA card",
    ". /opt/intel": "it needs a SYCL compiler; test_sycl.py runs where one is found",
    "git bisect run": "it needs a driver's repository",
    "mkdir -p fleet": "it needs other machines; test_fleet.py runs it with a stand-in for ssh",
}

PAGES_WITH_COMMANDS = [page for page in manual.PAGES if list(manual.scripts(page))]
each_page = pytest.mark.parametrize("page", manual.PAGES, ids=lambda page: page.name)


def runnable(script):
    if script.startswith(tuple(BLOCKS_LEFT_OUT)):
        return ""
    return "".join(line + "\n" for line in script.replace("\\\n", " ").splitlines()
                   if not line.removeprefix("build/").startswith(tuple(LINES_LEFT_OUT)))


def furnish(folder):
    """With what the manual's examples take for granted."""
    for name in ("build", "old", "cases", "kernels"):
        (folder / name).mkdir()
    shutil.copytree(ROOT / "docs/examples", folder / "docs/examples")
    shutil.copy(ROOT / "docs/examples/multiply.lua", folder)
    quick = shlex.join(map(str, [sys.executable, ROOT / "tests/quick.py", PROGRAM]))
    (folder / "build/gpuvet").write_text(f'#!/bin/sh\nexec {quick} "$@"\n')
    (folder / "build/gpuvet").chmod(0o755)
    (folder / "old/gpuvet").symlink_to(PROGRAM)
    (folder / "known.txt").write_text("fail */none/* control/long-loop\n")
    for name in ("base", "new", "run", "result", "FILE", "ci/baseline", "results/one", "shard-1"):
        save(folder / f"{name}.json", document(result()))
    save(folder / "shard-2.json", document(result(target="gpu0/opencl/nvidia")))
    for name in ("nodes", "runs/today"):
        for index, made in enumerate(nodes(3)):
            save(folder / name / f"{index}.json", made)


@pytest.mark.parametrize("page", matrix(PAGES_WITH_COMMANDS), ids=lambda page: page.name)
def test_the_commands_run(tmp_path, page):
    """A page's blocks run one after another in one folder, as for a reader."""
    furnish(tmp_path)
    failures = tmp_path / "failures"
    failures.touch()
    environment = {**os.environ, "PATH": f"{tmp_path}/build:{os.environ['PATH']}",
                   "FAILURES": str(failures), "COMMIT": "4f2a9c1"}
    for script in manual.scripts(page):
        subprocess.run(["bash", "-ec", runnable(script)], cwd=tmp_path, env=environment, check=True)
        assert failures.read_text() == ""


@each_page
def test_the_commands_are_well_formed(gpuvet, page):
    """The program reads every flag and its value before it comes to --help."""
    for script in manual.scripts(page):
        commands = manual.commands(script)
        assert len(commands) >= len(re.findall(r"^\s*(?:build/)?gpuvet ", script, re.M))
        for words in commands:
            assert "usage: gpuvet" in gpuvet(*words, "--help").stdout


def test_the_flags_in_the_text_exist(gpuvet):
    names = re.findall(r"^  (\w+) ", gpuvet("--help").stdout, re.M)
    flags = {name: set(re.findall(r"^  (--[\w-]+)", gpuvet(name, "--help").stdout, re.M))
             for name in names}
    own = {"--help", "--version", "--man-page", "--bash-completion"}
    for page in manual.PAGES:
        for span in manual.spans(page):
            words = re.sub(r"^(build/)?gpuvet ", "", span).split()
            used = {word.split("=")[0] for word in words if word.startswith("--")} - own
            if span.startswith("gpuvet ") and words[0].isalpha() and words[0].islower():
                assert words[0] in flags, f"{page.name}: {span}"
            assert used <= flags.get(words[0], used), f"{page.name}: {span}"
        rows = set(re.findall(r"^\| `(--[\w-]+)", manual.prose(page), re.M))
        assert rows <= own.union(*flags.values()), page.name


def test_nothing_is_left_out_that_is_no_longer_there():
    text = "".join(script for page in manual.PAGES for script in manual.scripts(page))
    assert [start for start in {**LINES_LEFT_OUT, **BLOCKS_LEFT_OUT} if start not in text] == []


@pytest.mark.parametrize("page", [*manual.PAGES, ROOT / manual.PUBLISHED],
                         ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    assert list(manual.broken_links(page)) == []


def test_the_readme_lists_every_page():
    readme, *pages = manual.PAGES
    listed = readme.read_text()
    assert [page.name for page in pages if f"(docs/{page.name})" not in listed] == []


def test_the_ranges_of_flags(gpuvet):
    rows = re.findall(r"^\| `(\w+) (--[\w-]+)` \| (\S+) \| (\S+) \|$",
                      (ROOT / "docs/limits.md").read_text(), re.M)
    assert len(rows) > 5
    for command, flag, least, most in rows:
        most = 3600 * int(most[:-1]) if most.endswith("h") else most
        refusal = gpuvet(command, f"{flag}=-1", status=2).stderr
        assert f"it goes from {least} to {most}\n" in refusal


def test_the_example_of_a_case_compiles_as_the_cases_do(tmp_path):
    entry, = (each for each in json.loads((PROGRAM.parent / "compile_commands.json").read_text())
              if each["file"].endswith("cases/saxpy.c"))
    words = shlex.split(entry["command"].partition(" -MD ")[0])
    subprocess.run([*words, "-c", ROOT / "docs/examples/case/square.c", "-o", tmp_path / "case.o"],
                   cwd=entry["directory"], check=True)
