"""Result files with known times, for the commands that only read them."""

import json
import random
import statistics

from driver import validate

TARGET = "gpu0/cuda/nvidia"


def result(name="saxpy[n=1]", time=1e-3, *, runs=10, noise=0.005, seed=0, target=TARGET,
           status="pass", each_run=None, **members):
    device, backend, _ = target.split("/")
    made = {"name": name, "kind": "benchmark", "case": name.split("[")[0], "case_version": 1,
            "variant": "plain", "source_hash": "abc", "params": {"n": 1}, "backend": backend,
            "target": target, "device": device, "status": status, "reason": "", "expected": False,
            "flaky": False}
    if status == "pass":
        source = random.Random(f"{seed} {name} {target}")
        times = [time * (1 + noise * source.gauss(0, 1)) for _ in range(runs)]
        median = statistics.median(times)
        made.update(timer="device", setup_s=0.4, compute_s=median, readback_s=0.01,
                    rate={"value": 1e6 / median, "unit": "B/s"}, metrics={},
                    runs=[{"context_s": 0.1, "compile_s": 0.1, "allocate_s": 0.1, "upload_s": 0.1,
                           "samples_s": [each * 1.001, each, each * 0.999], "readback_s": 0.01,
                           **(each_run or {})} for each in times])
    return {**made, **members}


def document(*results, model="Card", driver="1.0", machine="lab", selection=None, **members):
    targets = sorted({each["target"] for each in results})
    devices = sorted({each["device"] for each in results})
    planned = [{"name": each["name"], "target": each["target"]} for each in results]
    return {
        "format": "gpuvet-result", "version": 1, "started": "2026-01-01T00:00:00Z", "label": "",
        "complete": True, "seed": 1, "tool": {"name": "gpuvet"}, "machine": {"name": machine},
        "selection": {"cases": sorted({each["case"] for each in results}), "planned": planned,
                      **(selection or {})},
        "devices": [{"id": each, "model": model, "kind": each[:3]} for each in devices],
        "targets": [{"id": each, "device": each.split("/")[0], "backend": each.split("/")[1],
                     "driver_name": each.split("/")[2], "driver_version": driver}
                    for each in targets],
        "results": list(results), **members}


def node(name, gpus=1, slow=1.0, noise=0.01, cases=4, backends=("cuda", "opencl"),
         model="Card", processor="Chip", **members):
    """`slow` is a factor for every time, or one for each GPU."""
    factors = slow if isinstance(slow, list) else [slow] * gpus
    made = document(*(result(f"case{case}[n=1]", 1e-3 * (1 + case) * factor, runs=1, noise=noise,
                             seed=name, target=f"gpu{gpu}/{backend}/vendor")
                      for gpu, factor in enumerate(factors) for case in range(cases)
                      for backend in backends), machine=name, model=model, **members)
    made["machine"]["cpu_model"] = processor
    for device in made["devices"]:
        device["link_width"] = 16
    return made


def nodes(count, prefix="n", **members):
    return [node(f"{prefix}{index}", **members) for index in range(count)]


def save(path, made, check=False):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(validate(made) if check else made, indent=1))
    return path
