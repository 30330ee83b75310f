"""What a script may not do, and how it is told."""

import re

import numpy as np
import pytest
from PIL import Image

from scripts import DOUBLE, HEAD, PASS, run, write

KERNEL = 'source = "KERNEL {}"'
MISTAKES = [
    ("local = 3", "<name> expected"),
    ('bufer("z", "float", 1)', "the nearest is 'buffer'"),
    (f"pass {{ {KERNEL}, wirte = y }}", "the nearest is 'write'"),
    (f"pass {{ {KERNEL}, y }}", "without a key"),
    (f"pass {{ {KERNEL}, read = x }}", "writes nothing"),
    (f'pass {{ {KERNEL}, write = "y" }}', "must be a buffer or a table"),
    (f"pass {{ {KERNEL}, read = y, write = y }}", "under update"),
    (f"pass {{ {KERNEL}, update = y }}", "give it a fill"),
    (f"pass {{ {KERNEL}, write = y, values = {{ 2 }} }}", "name = value"),
    (f'pass {{ {KERNEL}, write = y, values = {{ a = "2" }} }}', "a must be a number"),
    (f"pass {{ {KERNEL}, write = y, values = {{ a = 1 << 40 }} }}", "to 2147483647"),
    (f"pass {{ {KERNEL}, write = y, values = {{ y = 1 }} }}", "rename one"),
    (f'pass {{ {KERNEL}, write = y, shared = {{ s = "float" }} }}', "group = 64"),
    (f"pass {{ {KERNEL}, write = y, over = 2000 }}", "outside the outputs"),
    ('pass { source = "__kernel void k() {}", write = y }', "ends in .cl"),
    ('pass { file = "gone.cl", write = y }', "cannot read gone.cl"),
    ("pass { write = y }", "source ="),
    ('buffer("z", "flaot", 1)', "the nearest is 'float'"),
    ('buffer("z", "float", 2.5)', "whole number"),
    ('buffer("z", "float", 4, 4, 0)', "buffer(NAME, TYPE, SHAPE, FILL)"),
    ('buffer("z", "float", { 1 << 20, 1 << 20 })', "1 to 2000000000"),
    ('buffer("x", "float", 1)', "another name"),
    ('buffer("a b", "float", 1)', "letters, digits"),
    ('buffer("z", "uint", 1, random(-1, 1))', "does not fit"),
    ('buffer("z", "float", 3, { 1, 2 })', "takes 3"),
    ('buffer("z", "float", "complex.npy")', "holds <c8, and no plain real"),
    ('buffer("z", "float", "records.npy")', "holds records"),
    ('buffer("z", "float", "empty.npy")', "is empty"),
    ('buffer("z", "float", "both.npz")', "convert it to .npy"),
    ('buffer("z", "float", 2, { [0] = 1, 2, 3 })', "counts from 1"),
    (f"pass {{ {KERNEL}, write = y, constants = {{ w = 1 }} }}", "in capitals"),
    ('param("way", { "up", "UP" })', "rename one"),
    ('buffer("z", "double", { 2, 3 }, "doubles.npy")', "3 by 2 elements, and buffer z has 2 by 3"),
    ('buffer("z", "dvec4", "doubles.npy")', "last axis"),
    ('buffer("z", "double", "short.npy")', "not as long"),
    ('buffer("z", "float", "text.npy")', "numpy.save"),
    ('buffer("z", "float", "text.png")', "as a PNG"),
    ('buffer("z", "float", "text.raw")', "15 bytes"),
    ('buffer("z", "float", "/dev/zero")', "no plain file"),
    ('swap(x, buffer("z", "int", n))', "one type"),
    ("local w = x.widht", "the nearest is 'width'"),
    ("local w = x(1000)", "from 0 to 999"),
    ("local w = x(1, 2)", "read as x(x)"),
    ("local w = y(0)", "has no fill"),
    ("check(y, 1)", "{ ulp = 2 }"),
    ("check(y, 1, { ulps = 1 })", "the nearest is 'ulp'"),
    ("check(y, 1, { rtol = 1 })", "unknown key 'rtol'; write 'relative'"),
    (f"pass {{ {KERNEL}, write = y, uniforms = {{}} }}", "write 'values'"),
    (f"dispatch {{ {KERNEL}, write = y }}", "unknown name 'dispatch'; write 'pass'"),
    ("check(y, 1, { uniforms = 1 })", "the nearest is"),
    ("check(y, 1, 0.01)", "key = value"),
    ("check(x, 1, { ulp = 1 })", "no pass writes buffer x"),
    ('check(y, target("vulcan"), { ulp = 1 })', "the nearest is 'vulkan'"),
    ('check(y, target("gl", "plane"), { ulp = 1 })', "the nearest is 'plain'"),
    ('param("N", 1)', "lower case"),
    ('param("n", 1)', "twice"),
    ('param("a", 0, { min = 1 })', "not between"),
    ('assert(n < 10, "n is too large")', "n is too large"),
    ('save(y, "y.png")', "two dimensions"),
    ('save(y, "case.lua")', "ends in .npy"),
    ('save(y, "../y.npy")', "beside the script"),
    ('save(buffer("z", "double", "doubles.npy"), "doubles.npy")', "another name"),
    ("for i = 1, 20000 do swap(x, y) end", "with loop"),
    ("local t = string.rep('x', 1 << 30)", "512 MiB"),
    ("setmetatable({}, { __gc = print })", "no __gc"),
    ("string.dump(print)", "nil value"),
    *((f"local f = {name}", f"has no {name}")
      for name in "io os require package load loadfile dofile debug pcall coroutine".split()),
]


@pytest.mark.parametrize("line, remedy", MISTAKES)
def test_a_mistake_names_file_line_and_remedy(gpuvet, line, remedy):
    np.save(gpuvet.folder / "doubles.npy", np.zeros((2, 3)))
    np.save(gpuvet.folder / "complex.npy", np.zeros(2, "complex64"))
    np.save(gpuvet.folder / "records.npy", np.zeros(2, "f4,f4"))
    np.save(gpuvet.folder / "empty.npy", np.zeros((2, 0)))
    np.savez(gpuvet.folder / "both.npz", np.zeros(2))
    (gpuvet.folder / "short.npy").write_bytes((gpuvet.folder / "doubles.npy").read_bytes()[:-1])
    for extension in ("npy", "png", "raw"):
        write(gpuvet, "this is no data", f"text.{extension}")
    message = gpuvet("run", write(gpuvet, f"{HEAD}{line}\n{PASS}"), status=2).stderr
    assert message.startswith("gpuvet: case.lua:4: ") and remedy in message


@pytest.mark.parametrize("line, remedy", [
    ("check(y, function(i) return x(i + 1) end, { ulp = 1 })", "from 0 to 999, not 1000"),
    ("check(y, function(i) return x(i + 1) end, { ulp = 1, parallel = true })", "not 1000"),
    ("check(y, function(i) end, { ulp = 1 })", "element 0 of y is missing"),
    ("check(y, function() while true do end end, { ulp = 1 })", "raise --timeout"),
    ('check(y, function() return param("a", 1) end, { ulp = 1 })', "out of its function"),
    ('buffer("z", "int", 4, function(i) return i / 2 end)', "0.5 does not fit"),
    ('local z; z = buffer("z", "int", 4, function() return z(0) end)', "reads z itself"),
    ('buffer("z", "float", "cut.png")', "ends early"),
    ('buffer("z", "uint", "signed.npy")', "holds -1, which does not fit"),
    ('image("z", "rgba8", "signed.npy")', "holds -1, which does not fit"),
    ("check(y, function(i) return math.sqrt(-x(i)) end, { ulp = 1 })", "NaN or infinite"),
])
def test_a_mistake_that_a_worker_finds_ends_the_run(gpuvet, line, remedy):
    Image.effect_noise((64, 64), 50).save(gpuvet.folder / "cut.png")
    (gpuvet.folder / "cut.png").write_bytes((gpuvet.folder / "cut.png").read_bytes()[:500])
    np.save(gpuvet.folder / "signed.npy", [[[1, 2, 3, -1]]])
    limit = ("--timeout", 4) if "while" in line else ()
    assert run(gpuvet, f"{HEAD}{PASS}{line}", *limit, backend="gl,gles", status=2) == []
    assert "case.lua:5: " in gpuvet.last.stderr and remedy in gpuvet.last.stderr


def test_endless_scripts_are_stopped(gpuvet):
    in_lua = write(gpuvet, "\nwhile true do end", "loop.lua")
    in_library = write(gpuvet, 'string.rep("a", 500):find(string.rep(".-", 20) .. "b")', "find.lua")
    with gpuvet.start("list", in_lua) as first, gpuvet.start("list", in_library) as second:
        assert "loop.lua:2: the script takes more than 5 s" in first.communicate()[1]
        assert "find.lua: the script takes more than 5 s" in second.communicate()[1]
    assert first.returncode == second.returncode == 2


def test_bytecode_is_refused(gpuvet):
    assert "binary chunk" in gpuvet("list", write(gpuvet, "\x1bLuaT"), status=2).stderr


def test_a_script_has_the_same_outline_whatever_its_settings(gpuvet):
    for line, remedy in (('if n == 5 then param("a", 1) end', "the same ones"),
                         ('work(1, n == 5 and "B" or "op")', "the same always"),
                         ('buffer("z", "int", param("k", 1, { tuning = true }), 0)',
                          "without tuning")):
        setting = "k=5" if "tuning" in line else "n=5"
        assert remedy in gpuvet("list", write(gpuvet, DOUBLE + line), "--set", setting,
                                status=2).stderr


def test_a_compiler_counts_the_lines_of_the_script(gpuvet):
    script = HEAD + "pass { write = y, source = [[\nKERNEL {\n  y_put(unbound);\n}]] }"
    [result] = run(gpuvet, script, backend="vulkan", status=1)
    assert result["status"] == "error" and ":6: 'unbound'" in result["reason"]
    pieced = script.replace("[[", "([[").replace("]]", ']]):format(1)').replace("(unb", "(%d + unb")
    [result] = run(gpuvet, pieced, backend="vulkan", status=1)
    assert ":6: 'unbound'" in result["reason"]


def test_no_parameter_is_hidden_by_a_key_that_every_case_has(gpuvet):
    suite = write(gpuvet, f"[case {write(gpuvet, DOUBLE)}]\nq = 1", "suite.ini")
    listed = re.search(r"\(of (.*)\)", gpuvet("list", "--suite", suite, status=2).stderr)[1]
    keys = set(listed.split(", ")) - {"n", "group", "group_y"}
    assert {"on", "size", "math", "cache"} <= keys
    for key in keys:
        script = write(gpuvet, DOUBLE + f'param("{key}", 1)')
        assert f"cannot be called {key}" in gpuvet("list", script, status=2).stderr
    write(gpuvet, DOUBLE + 'param("seed", 1)')
    write(gpuvet, "[case case.lua]\nseed = 5", suite)
    assert "case.lua[seed=5]" in gpuvet("list", "--suite", suite, "--device", "cpu").stdout


def test_a_file_that_is_no_case_says_how_to_make_one(gpuvet):
    write(gpuvet, DOUBLE)
    assert "write case.lua" in gpuvet("run", "case", status=2).stderr
    assert 'file = "a.cl"' in gpuvet("run", write(gpuvet, "", "a.cl"), status=2).stderr
