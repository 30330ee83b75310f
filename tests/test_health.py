"""health, and stress on a GPU: PoCL poses as an NVIDIA card, beside a stand-in for NVML."""

import base64
import json
import os
import re
import signal
import subprocess
import time

import pytest

from driver import PROGRAM, ROOT, Gpuvet, load, matrix
from test_nvidia import build
from test_turns import children_of

MEMORY_BYTES = 64 << 20
TARGET = ("--target", "gpu0/opencl/*")
QUICK = (*TARGET, "--size", "tiny", "--memory", "10")
# The answer is just large enough to be checked on the device.
WIDE = (*TARGET, "--memory", "0", "--set", "m=1024", "--set", "n=1024", "--set", "k=1")


@pytest.fixture(scope="module")
def card(tmp_path_factory, layer):
    folder = tmp_path_factory.mktemp("nvml")
    subprocess.run(["cc", "-shared", "-fPIC", ROOT / "tests/stubs/nvml_card.c", "-o",
                    folder / "libnvidia-ml.so.1"], check=True)
    return {"OPENCL_LAYERS": str(layer), "LAYER_GPU": "1", "LAYER_VENDOR": str(0x10de),
            "LAYER_MEMORY": str(MEMORY_BYTES), "LD_LIBRARY_PATH": str(folder),
            "OCL_ICD_VENDORS": "/etc/OpenCL/vendors/pocl.icd"}


def health(gpuvet, env, *words, status=1, seconds=0.2):
    gpuvet.last = gpuvet("health", *QUICK, "--shader-cache", "--for", seconds, "--output",
                         "health.json", *words, env=env, status=status)
    return load(gpuvet.folder / "health.json")


def checks(document, status):
    [judged] = document["health"]
    return {check["name"]: check["measured"] for check in judged["checks"]
            if check["status"] == status}


def stress(gpuvet, env, *words, status=0):
    printed = gpuvet("stress", "--shader-cache", "--format", "json", *words, env=env, status=status)
    [device] = json.loads(printed.stdout)["devices"]
    return device


def headline(gpuvet, path):
    gpuvet("report", path, "--output", "report.html")
    page = (gpuvet.folder / "report.html").read_text()
    return re.search(r"id=verdict class=(\w+).*?<h1>(.*?)</h1>", page).groups(), page


def chart(page, reading):
    """The text of a chart of the burn."""
    image = re.search(f'<img[^>]*alt="Under load: {reading} [^>]*>', page)[0]
    return base64.b64decode(re.search('base64,([^"]*)', image)[1]).decode()


def altered(gpuvet, document, name, *changes):
    """Writes a copy of a result file, with each pair of texts replaced."""
    text = json.dumps(document)
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    (gpuvet.folder / name).write_text(text)
    return name


@pytest.fixture(scope="module")
def sound(tmp_path_factory, card):
    gpuvet = Gpuvet(tmp_path_factory.mktemp("sound"))
    return gpuvet, health(gpuvet, card, status=0)


def test_a_sound_card_at_its_power_limit_is_healthy(sound):
    gpuvet, document = sound
    assert re.match(r"gpu0 \(.*\): healthy; 2 checks could not be made\n", gpuvet.last.stdout)
    assert set(checks(document, "unchecked")) == {"bandwidth", "arithmetic"}
    passed = checks(document, "pass")
    assert len(passed) == 10 and passed["conformance"] == "6 passed"
    assert "299 W of 300" in passed["burn"] and "memory 70 C" in passed["heat"]
    [burn] = document["stress"]
    assert 0.9 < burn["covered_bytes"] / (0.1 * MEMORY_BYTES) <= 1
    verdict, page = headline(gpuvet, "health.json")
    assert verdict == ("good", "The device is healthy")
    for reading in ("power", "temperature", "clock", "speed"):
        assert f'alt="Under load: {reading} (' in page
    assert "limit of 300 W" in chart(page, "power") and "A ring" not in chart(page, "clock")
    assert "healthy; 2 checks could not be made</span>" in page


def test_each_fault_that_the_card_tells_of_fails_its_own_check(gpuvet, card):
    faults = {**card, "CARD_HAS": "ecc x4 heat xid"}
    failed = checks(health(gpuvet, faults, "--machine", 'a"\\b'), "fail")
    assert set(failed) == {"ecc", "link", "heat", "xid"}
    assert "x4" in failed["link"] and "92 C" in failed["heat"] and "Xid 48" in failed["xid"]
    assert "not healthy: heat, link, ecc, xid" in gpuvet.last.stdout
    verdict, page = headline(gpuvet, "health.json")
    assert verdict == ("bad", "The device is not healthy") and "A ring" in chart(page, "clock")
    assert re.findall(r'<td>(\w+)<td class="status bad">failed', page) == list(failed)
    assert "not healthy" in gpuvet("health", "--like", "health.json", status=2).stderr
    assert "health/heat" in gpuvet("outliers", "health.json", status=1).stdout
    metrics = gpuvet("export", "health.json", "--format", "prometheus").stdout.splitlines()
    labels = r'machine="a\"\\b",device="gpu0"'
    assert f'gpuvet_health_check_passed{{{labels},check="link"}} 0' in metrics
    assert f'gpuvet_health_check_passed{{{labels},check="memory"}} 1' in metrics
    assert [line[-1] for line in metrics if line.startswith("gpuvet_healthy{")] == ["0"]
    assert not [line for line in metrics if "bandwidth" in line]


@pytest.mark.full
@pytest.mark.parametrize("fault, check", [
    ("ecc", "ecc"), ("x4", "link"), ("heat", "heat"), ("slow-link", "link"), ("replays", "replays"),
    ("pending", "repairs"), ("brake", "heat"), ("lost", "device")])
def test_one_fault_fails_one_check(gpuvet, card, fault, check):
    assert set(checks(health(gpuvet, {**card, "CARD_HAS": fault}), "fail")) == {check}


@pytest.mark.full
def test_what_cannot_be_read_is_not_fine(gpuvet, card):
    document = health(gpuvet, {**card, "CARD_HAS": "no-counters"}, status=0)
    assert {"ecc", "repairs", "replays", "xid"} < set(checks(document, "unchecked"))


@pytest.mark.full
def test_counters_that_were_not_read_after_a_crash_are_not_fine(gpuvet, card):
    """A worker that dies leaves the counters as they were at the last line."""
    words = ("health", *QUICK, "--for", "40s", "--shader-cache", "--output", "health.json")
    path = gpuvet.folder / "health.json"
    with gpuvet.start(*words, env=card) as supervisor:
        while supervisor.poll() is None and not (path.exists() and "elapsed_s" in path.read_text()):
            time.sleep(0.1)
        for worker in children_of(supervisor):
            os.kill(int(worker), signal.SIGKILL)
        supervisor.communicate()
    assert set(checks(load(path), "fail")) == {"device"}
    assert {"ecc", "repairs", "replays", "xid"} < set(checks(load(path), "unchecked"))


@pytest.mark.full
def test_half_the_bandwidth(gpuvet, card):
    """A stand-in for CUDA states a limit at which the read takes 37 ms. The layer doubles that."""
    folder = gpuvet.folder
    build(folder / "libcuda.so.1", "tests/stubs/cuda.c", "tests/stubs/cuda_rest.c")
    build(folder / "lib64/libnvrtc.so.13", "-DMAJOR=13", "-DOLDEST=75", "tests/stubs/nvrtc.c",
          "tests/stubs/nvrtc_rest.c")
    build(folder / "lib64/libnvrtc-builtins.so.13.3", "-xc", "/dev/null")
    stated = {**card, "LD_LIBRARY_PATH": f"{card['LD_LIBRARY_PATH']}:{folder}",
              "CUDA_PATH": str(folder), "STUB_INTEGRATED": "0", "STUB_MEMORY_KHZ": "4"}
    assert "bandwidth" in checks(health(gpuvet, stated, status=0), "pass")
    halved = {**stated, "LAYER_SLOW_SOURCE": "ADD_PART", "LAYER_SLOW_MS": "73"}
    failed = checks(health(gpuvet, halved), "fail")
    assert set(failed) == {"bandwidth"} and "not healthy: bandwidth\n" in gpuvet.last.stdout
    assert int(re.search(r"\((\d+)%\)", failed["bandwidth"])[1]) <= 50


@pytest.mark.parametrize("fault", matrix(["memory-bit", "memory-fade"]))
def test_a_flipped_bit_is_found_at_its_address(gpuvet, card, fault):
    document = health(gpuvet, card, "--inject", fault)
    test = document["stress"][0]["memory_test"]
    address = test["bytes"] // 2 if fault == "memory-bit" else 0x40
    assert (test["first_address"], test["last_address"], test["wrong_bits"]) == (
        address, address, 1 << 5)
    failed = checks(document, "fail")
    assert set(failed) == {"memory"} and f"at {address:#x}, in bit 5" in failed["memory"]
    # Only the block that is written once keeps its fault from pass to pass.
    assert (test["wrong_words"] > 1) == (fault == "memory-fade")


@pytest.mark.full
def test_one_dropped_launch_in_a_thousand(gpuvet, card):
    drops = {**card, "LAYER_DROPS_EVERY": "1000", "LAYER_DROPS_FROM": "200"}
    failed = checks(health(gpuvet, drops, seconds=2), "fail")
    # The peaks' worker may get as far as that launch too. The memory is not to blame.
    assert set(failed) - {"bandwidth", "arithmetic"} == {"burn"}


@pytest.mark.full
def test_a_memory_test_that_did_not_run_has_no_pass_and_no_rate(gpuvet, card):
    document = health(gpuvet, {**card, "LAYER_DROPS_EVERY": "1"})
    assert "memory" in checks(document, "unchecked") and "burn" in checks(document, "fail")
    assert "bytes_per_s" not in document["stress"][0]["memory_test"]


@pytest.mark.full
def test_a_card_that_vanishes_in_mid_run(gpuvet, card):
    document = health(gpuvet, {**card, "LAYER_FAILS_FROM": "200"}, seconds=60)
    failed = checks(document, "fail")
    assert set(failed) - {"bandwidth", "arithmetic"} == {"device"}
    assert "CL_OUT_OF_RESOURCES" in failed["device"] and document["stress"][0]["samples"] > 0


@pytest.mark.full
def test_a_good_cards_file_says_what_to_expect(gpuvet, card, sound):
    good = json.loads(json.dumps(sound[1]))
    for result in good["results"]:
        if "rate" in result:
            result["rate"]["value"] *= 1000 if result["case"] == "stream" else 0.001
    good["stress"][0]["intervals"][0]["conditions"]["link_width"] = 4
    (gpuvet.folder / "good.json").write_text(json.dumps(good))
    document = health(gpuvet, {**card, "CARD_HAS": "x4"}, "--like", "good.json")
    assert set(checks(document, "fail")) == {"bandwidth"} and not checks(document, "unchecked")


def test_health_with_nothing_to_run_on_or_a_file_to_lose(gpuvet):
    gpuvet("health", "--device", "no-such-card", status=3)
    (gpuvet.folder / "good.json").write_text("{}")
    refusal = gpuvet("health", "--like", "good.json", "--output", "good.json", status=2)
    assert "would overwrite" in refusal.stderr


def test_a_file_without_rates_says_nothing_to_expect(gpuvet, sound):
    name = altered(gpuvet, {**sound[1], "results": []}, "burn.json")
    assert "has no rates" in gpuvet("health", "--like", name, status=2).stderr


# hwloc takes this in place of the machine: one processor, and a card for which there is no driver.
SETS = " ".join(f'{kind}set="0x1" complete_{kind}set="0x1"' for kind in ("cpu", "node"))
DEAD_CARD = f"""<topology version="2.0">
<object type="Machine" os_index="0" {SETS} allowed_cpuset="0x1" allowed_nodeset="0x1">
<object type="NUMANode" os_index="0" {SETS} local_memory="1000000000"/>
<object type="PU" os_index="0" {SETS}/>
<object type="PCIDev" pci_busid="0000:41:00.0" pci_type="0302 [1002:740f] [0000:0000] 00"/>
</object></topology>"""


def test_the_cpu_does_not_answer_for_a_card_that_no_driver_reaches(gpuvet):
    targets = json.loads(gpuvet("devices", "--format", "json").stdout)["targets"]
    if any(target["kind"] == "gpu" for target in targets):
        pytest.skip("a driver reaches a real card here")
    (gpuvet.folder / "machine.xml").write_text(DEAD_CARD)
    env = {"HWLOC_XMLFILE": "machine.xml"}
    printed = gpuvet("health", "--size", "tiny", "--for", 0.1, "--memory", 0, env=env, status=3)
    assert "no driver reaches it" in printed.stderr and not printed.stdout


@pytest.mark.full
def test_a_card_that_cannot_run_the_burn_is_not_passed_over(gpuvet, card):
    printed = gpuvet("health", *TARGET, "--target", "cpu/vulkan/*", "--size", "tiny", "--memory", 0,
                     "--for", 0.1, "--shader-cache", env={**card, "LAYER_MEMORY": "4096"}, status=3)
    assert re.search("gpu0 .* is not examined", printed.stderr) and ": healthy" in printed.stdout


@pytest.mark.full
def test_devices_divide_the_hosts_memory_among_them(gpuvet, card):
    env = {**card, "LAYER_MEMORY": "0", "POCL_DEVICES": "pthread pthread"}
    printed = gpuvet("stress", "--backend", "opencl", "--size", "tiny", "--memory", 1, "--for", 0.1,
                     "--shader-cache", "--format", "json", env=env)
    first, second = (device["covered_bytes"] for device in json.loads(printed.stdout)["devices"])
    one = stress(gpuvet, env, *TARGET, "--size", "tiny", "--memory", 1, "--for", 0.1)
    assert first + second < 1.5 * one["covered_bytes"]


def test_the_program_names_no_call_that_changes_a_card():
    calls = set(re.findall(rb"\0(nvml[A-Z]\w+)(?=\0)", PROGRAM.read_bytes()))
    reading = rb"nvml(DeviceGet|EventSet|Init|DeviceRegisterEvents)"
    assert calls and not [call for call in calls if not re.match(reading, call)]


@pytest.mark.parametrize("backend", matrix(["vulkan", "gl", "gles"], quick=0))
def test_health_of_the_cpu(gpuvet, backend):
    printed = gpuvet("health", "--device", "cpu", "--backend", backend, "--size", "tiny", "--for",
                     0.2, "--memory", 0.2, "--inject", "memory-bit", "--format", "json", status=1)
    assert set(checks(json.loads(printed.stdout), "fail")) == {"memory"}


def test_a_burn_is_checked_on_the_device(gpuvet, card):
    device = stress(gpuvet, {**card, "CARD_HAS": "heat x4"}, *WIDE, "--for", 0.5, "--output",
                    "burn.json")
    assert (device["status"], device["checked_on"]) == ("pass", "device")
    assert set(device["intervals"][0]["compute_s"]) == {"gemm"}
    assert load(gpuvet.folder / "burn.json")["stress"] == [device]
    (tone, _), page = headline(gpuvet, "burn.json")
    assert tone == "doubtful" and "throttled by heat" in page and "narrow PCIe link" in page


def test_a_burn_tells_of_counters_that_rise(gpuvet, card):
    printed = gpuvet("stress", *QUICK, "--shader-cache", "--for", 0.1, "--output", "burn.json",
                     env={**card, "CARD_HAS": "ecc"})
    assert re.search(r"throttled: power\n.*\n  ecc: \d+ corrected", printed.stdout, re.DOTALL)
    (tone, _), page = headline(gpuvet, "burn.json")
    assert tone == "doubtful" and "fails the ecc check" in page


# One of three launches in a row is the product, and the others reset and check its answer.
@pytest.mark.parametrize("launch", matrix([100, 101, 102]))
def test_a_burn_stops_at_a_launch_that_was_left_out(gpuvet, card, launch):
    drops = {**card, "LAYER_DROPS_EVERY": "1000000", "LAYER_DROPS_FROM": str(launch)}
    device = stress(gpuvet, drops, *WIDE, "--for", "1h", "--stop-on-error", status=1)
    assert (device["status"], device["wrong"]) == ("wrong", 1)


def test_the_tolerance_excuses_no_bit_that_changes_in_a_burn(gpuvet, card):
    device = stress(gpuvet, {**card, "LAYER_NUDGES_FROM": "50"}, *TARGET, "--memory", 0, "--set",
                    "m=256", "--set", "n=256", "--set", "k=8", "--for", 20, "--stop-on-error",
                    status=1)
    assert "within the tolerance" in device["first_wrong"]


@pytest.mark.full
def test_the_device_finds_one_wrong_element(gpuvet, card):
    device = stress(gpuvet, card, *WIDE, "--for", "1h", "--stop-on-error", "--inject",
                    "late-element", status=1)
    assert device["first_wrong"].startswith("gemm, sample 2:") and device["checked_on"] == "device"


@pytest.mark.full
def test_a_swinging_load_is_idle_for_a_part_of_the_time(gpuvet, card):
    """Swings follow the monotonic clock, so a long period can put a whole run into either half."""
    def samples(half):
        now_s = time.monotonic()
        period_s = next(s for s in range(3600, 60, -1) if 0 < now_s % s - half * s / 2 < s / 2 - 30)
        return stress(gpuvet, card, *TARGET, "--size", "tiny", "--memory", 0, "--for", 0.5,
                      "--swing", period_s)["samples"]

    assert samples(half=1) <= 3 < samples(half=0)


@pytest.mark.full
def test_a_kill_leaves_a_file_that_report_opens(gpuvet, card):
    path = gpuvet.folder / "burn.json"
    words = ("stress", *QUICK, "--for", "40s", "--output", path)
    with gpuvet.start(*words, env=card) as supervisor:
        while supervisor.poll() is None and not (path.exists() and "elapsed_s" in path.read_text()):
            time.sleep(0.1)
        supervisor.kill()
    assert not load(path)["complete"]
    verdict, page = headline(gpuvet, path)
    assert verdict == ("doubtful", "The run is not complete") and "Under load: power" in page
    assert "--resume" not in gpuvet(*words, env=card, status=2).stderr


def test_merged_shards_keep_every_verdict(gpuvet, sound):
    text = (sound[0].folder / "health.json").read_text()
    (gpuvet.folder / "0.json").write_text(text)
    other = text.replace("gpu0", "gpu1").replace('"healthy"', '"not healthy"')
    (gpuvet.folder / "1.json").write_text(other)
    merged = json.loads(gpuvet("export", "0.json", "1.json").stdout)
    assert [card["verdict"] for card in merged["health"]] == ["healthy", "not healthy"]
    assert len(merged["stress"]) == 2


def test_a_later_verdict_takes_the_place_of_an_earlier_one(gpuvet, sound):
    earlier = (sound[1]["started"], "2020-01-01T00:00:00Z")
    (gpuvet.folder / "runs").mkdir()
    # The earlier run has a result that the later one lacks.
    altered(gpuvet, sound[1], "runs/0.json", earlier, ("integer/divide", "integer/remainder"))
    altered(gpuvet, sound[1], "runs/1.json")
    assert headline(gpuvet, "runs")[0] == ("good", "The device is healthy")
    altered(gpuvet, sound[1], "runs/1.json", ('"healthy"', '"not checked"'))
    assert "gpuvet_healthy" not in gpuvet("export", "runs", "--format", "prometheus").stdout


@pytest.mark.parametrize("fault, warning", matrix([
    ("heat", "throttled by heat"), ("brake", "throttled by the power brake"),
    ("x4", "narrow PCIe link"), ("", None)], quick=0))
def test_a_benchmarks_report_warns_of_heat_and_of_the_link(gpuvet, card, fault, warning):
    gpuvet("run", "saxpy", *TARGET, "--size", "tiny", "--budget", 0, "--shader-cache", "--output",
           "run.json", env={**card, "CARD_HAS": fault})
    (tone, _), page = headline(gpuvet, "run.json")
    assert tone == ("doubtful" if warning else "good") and (not warning or warning in page)


def test_fleet_runs_health(gpuvet):
    script = gpuvet("fleet", "--health", "--for", "10s", "--require-gpus", 8, "--dry-run").stdout
    assert re.search(r" health --machine=.* --for=10 --require-gpus=8\n", script)
    assert "--suite" in gpuvet("fleet", "--health", "--suite=ci", "--dry-run", status=2).stderr
    assert "--health" in gpuvet("fleet", "--for", "10s", "--dry-run", status=2).stderr
