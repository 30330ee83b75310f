"""The tests drive the real program, on the software drivers."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from driver import ROOT, Gpuvet


@pytest.fixture
def gpuvet(tmp_path):
    """The program, working in an empty folder."""
    return Gpuvet(tmp_path)


@pytest.fixture(scope="session")
def inventory(tmp_path_factory):
    listing = Gpuvet(tmp_path_factory.mktemp("devices"))("devices", "--format", "json")
    return json.loads(listing.stdout)


@pytest.fixture(scope="session")
def stub_cuda(tmp_path_factory):
    """An environment with a CUDA device that runs nothing, in which NVRTC can be tried."""
    toolkit = Path(os.environ.get("CUDA_PATH", "/usr/local/cuda"))
    if not list(toolkit.glob("lib64/libnvrtc.so.*")):
        pytest.skip("NVRTC is not installed")
    folder = tmp_path_factory.mktemp("cuda")
    subprocess.run(["cc", "-shared", "-fPIC", "-Itests", "-Iharness", "-Ibackends",
                    "tests/stubs/cuda.c", "tests/stubs/cuda_rest.c", "-o", folder / "libcuda.so.1"],
                   cwd=ROOT, check=True)
    return {"LD_LIBRARY_PATH": f"{folder}:{toolkit / 'lib64'}"}
