"""How the tests run gpuvet and read what it wrote."""

import json
import os
import subprocess
from pathlib import Path

import jsonschema
import pytest

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = Path(os.environ.get("GPUVET", ROOT / "build" / "gpuvet")).resolve()

CORE = ["mandelbox", "saxpy", "particles", "gray-scott"]
COMPUTE_BACKENDS = ["opencl", "vulkan", "gl", "gles"]
BACKENDS = ["cpu", *COMPUTE_BACKENDS, "gl-fragment", "gles-fragment"]

SCHEMA = json.loads((ROOT / "docs" / "result.schema.json").read_text())
VALIDATOR = jsonschema.validators.validator_for(SCHEMA)(SCHEMA)
VALIDATOR.check_schema(SCHEMA)


def conda_prefix(name):
    """Where scripts/test --full put `wgpu` or `hip`. Without it, the calling test is skipped.

    No search path has these prefixes, so gpuvet finds their libraries only where a test says so.
    """
    prefix = Path(os.environ.get("TEST_PREFIXES") or ROOT / "build-conda").resolve() / name
    if not (prefix / "lib").is_dir():
        pytest.skip(f"{prefix} is missing; scripts/test --full installs it with micromamba")
    return prefix


def matrix(rows, quick=1):
    """A test's parameters, of which all but the first `quick` rows are left to the full tier."""
    rest = [row if isinstance(row, tuple) else (row,) for row in rows[quick:]]
    return [*rows[:quick], *(pytest.param(*row, marks=pytest.mark.full) for row in rest)]


def validate(document):
    VALIDATOR.validate(document)
    return document


def load(path):
    return validate(json.loads(Path(path).read_text()))


def by_backend(document):
    return {result["backend"]: result for result in document["results"]}


def changed_kernel(gpuvet, name, old, new):
    """Flags that run a built-in kernel with one change."""
    text = (ROOT / "kernels" / name).read_text()
    assert old in text
    path = gpuvet.folder / "kernels" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text.replace(old, new))
    return "--kernels", "kernels"


def compiler(gpuvet, script):
    """A C++ compiler that first runs a script, with the kernel's source as $source."""
    path = gpuvet.folder / "compiler"
    path.write_text('#!/bin/sh\nfor word; do case $word in *.cpp) source=$word;; esac; done\n'
                    f'if [ -n "$source" ]; then {script}\nfi\nexec c++ "$@"\n')
    path.chmod(0o755)
    return {"CXX": str(path)}


class Gpuvet:
    def __init__(self, folder, program=PROGRAM):
        self.folder = folder
        self.program = program

    def start(self, *words, env=None, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        return subprocess.Popen(
            [self.program, *map(str, words)], cwd=self.folder, env={**os.environ, **(env or {})},
            text=True, errors="replace", **options)

    def __call__(self, *words, status=0, env=None, **options):
        """Run to the end, and require this exit status unless it is None."""
        with self.start(*words, env=env, **options) as process:
            try:
                stdout, stderr = process.communicate(timeout=1200)
            finally:
                process.kill()
        assert status in (None, process.returncode), f"{process.returncode}\n{stdout}\n{stderr}"
        return subprocess.CompletedProcess(words, process.returncode, stdout, stderr)

    def run(self, *words, cached=True, **options):
        """A quick `run` on the CPU, even beside a GPU. Returns the validated result file.

        Drivers reuse what other tests compiled, except under --debug, where their remarks count.
        """
        output = self.folder / "result.json"
        quick = ["--device", "cpu", "--size", "tiny", "--budget", "0", "--output", output]
        if cached and "--debug" not in words:
            quick.append("--shader-cache")
        self.last = self("run", *quick, *words, **options)
        return load(output)
