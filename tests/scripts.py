"""Lua cases that tests share."""

from driver import ROOT

EXAMPLES = ROOT / "docs" / "examples"

HEAD = """local n = param("n", 1000)
local x = buffer("x", "float", n, random(1, 2))
local y = buffer("y", "float", n)
"""
PASS = 'pass { source = "KERNEL { y_put(2.0f * x_at(global_x)); }", read = x, write = y }\n'
CHECK = "check(y, function(i) return 2 * x(i) end, { ulp = 0 })\n"
DOUBLE = HEAD + PASS + CHECK


def write(gpuvet, text, name="case.lua"):
    path = gpuvet.folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return name


def run(gpuvet, text, *words, backend="gl", **options):
    """The results of a script."""
    return gpuvet.run(write(gpuvet, text), "--backend", backend, *words, **options)["results"]


def statuses(results):
    return [result["status"] for result in results]
