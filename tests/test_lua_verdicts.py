"""Where a wrong answer could pass, or a right one fail."""

import pytest

from scripts import run, statuses, write


def test_a_group_size_of_the_script_may_change_the_answer(gpuvet):
    script = """local group = param("group", 8)
    local y = buffer("y", "int", 64)
    pass { source = "KERNEL { y_put(local_x); }", write = y, kind = "group", group = group }
    check(y, function(i) return i % group end)"""
    assert statuses(run(gpuvet, script, "--set", "group=4,8")) == ["pass"] * 2


def test_an_answer_in_doubles_gets_numbers_unrounded(gpuvet):
    write(gpuvet, "__kernel void k(__global double *z, double a) { z[0] = a; }", "k.cl")
    script = """local y, z = buffer("y", "dvec2", 1), buffer("z", "double", 1)
    pass { source = "KERNEL { y_put(dvec2(a, B)); }", write = y, values = { a = 0.1 },
           constants = { B = 0.1 } }
    pass { file = "k.cl", write = z, values = { a = 0.1 } }
    check(y, 0.1, { ulp = 0 })
    check(z, 0.1, { ulp = 0 })"""
    assert statuses(run(gpuvet, script, backend="opencl")) == ["pass"]


def test_an_element_that_a_kernel_leaves_out_is_kept_or_missed(gpuvet):
    script = """local kept = buffer("kept", "int", { 4, 2 }, 7)
    local filled = buffer("filled", "float", 4, 7)
    local a, b = buffer("a", "float", 4), buffer("b", "float", 4)
    pass { source = "KERNEL { if (global_x < t) kept_put(v); }", update = kept,
           constants = { t = 2, v = 1, i = 0, id = 0, at = 0 } }
    pass { source = "KERNEL { if (global_x < 2) filled_put(1.0f); }", write = filled }
    pass { source = "KERNEL { a_put(1.0f); if (global_x < n) b_put(1.0f); }", write = { a, b },
           values = { n = param("n", 4) } }
    check(kept, function(x) return x < 2 and 1 or 7 end)
    check(filled, { 1, 1, 7, 7 }, { ulp = 0 })
    check(b, 1, { ulp = 0 })"""
    results = run(gpuvet, script, "--set", "n=4,3", backend="gl,gles-fragment", status=1)
    assert statuses(results) == ["pass", "pass", "wrong", "wrong"]
    assert [result["check"]["error_ulp"] for result in results] == [0, 0, "inf", "inf"]


def test_a_nan_is_right_only_where_it_was_computed(gpuvet):
    script = """local x = buffer("x", "float", 4, { 0 / 0, 1 / 0, 1e-40, 0 / 0 })
    local y = buffer("y", "float", 4)
    pass { source = "KERNEL { y_put(global_x == 2 ? 0.0f : x_at(global_x)); }", read = x,
           write = y, over = param("n", 4) }
    check(y, function(i) return x(i) end, { ulp = 0 })"""
    results = run(gpuvet, script, "--set", "n=4,3", status=1)
    assert statuses(results) == ["pass", "wrong"] and results[1]["check"]["first"]["at"] == [3]


def test_zeros_and_infinities_have_no_leeway_but_an_absolute_one(gpuvet):
    script = """local got, expected, tolerance = table.unpack(({
      { 1e-9, 0, { relative = 1 } }, { 1e-9, 0, { relative = 1, absolute = 1e-8 } },
      { 1 / 0, 3e38, { relative = 1e300 } }, { -1 / 0, 1 / 0, { ulp = 9 } },
      { 3e38, 1 / 0, { relative = 1 } }, { 0, 0 / 0, { absolute = 1 } },
      { 0 / 0, 0 / 0, { ulp = 0 } },
    })[param("which", 1)])
    local y = buffer("y", "float", 1)
    copy(buffer("x", "float", 1, got), y)
    check(y, expected, tolerance)"""
    results = run(gpuvet, script, "--set", "which=1..7", status=1)
    assert statuses(results) == ["wrong", "pass", "wrong", "wrong", "wrong", "wrong", "pass"]
    assert [result["check"]["error_relative"] for result in results[:2]] == ["inf", 0]


@pytest.mark.parametrize("kind, body, reason", [
    ("int", "if (global_x < 5) y_put(1);", "leaves element 5 of y unwritten"),
    ("double", "if (global_x != 3) y_put(real(1));", "leaves element 3 of y unwritten"),
    ("float", "if (global_x != 3) y_put(1.0f);", "leaves element 3 of y unwritten"),
    ("float", "y_put(uintBitsToFloat(0x7fc00000u));", "NaN or infinite"),
])
def test_a_target_that_gives_no_answer_is_no_reference(gpuvet, kind, body, reason):
    script = f"""local y = buffer("y", "{kind}", 8)
    pass {{ source = "KERNEL {{ {body} }}", write = y }}
    check(y, target("vulkan"), {{ ulp = 0 }})"""
    [result] = run(gpuvet, script, status=1)
    assert result["status"] == "error" and reason in result["reason"]


DOUBLES = """local x = buffer("x", "float", 64, random(-1, 1))
local y = buffer("y", "float", 64)
pass { source = [[%s]], read = x, write = y, %s }
check(y, function(i) return x(i) end, { ulp = 2 })"""
WIDEN = "float same(float v) { return float(dvec2(v, v).y); }\n"
CALL = "KERNEL { y_put(same(x_at(global_x))); }"


@pytest.mark.parametrize("source, keys", [
    ("KERNEL { acc[local_x] = x_at(global_x); barrier(); y_put(float(acc[local_x])); }",
     'group = 64, shared = { acc = "double" }'),
    ("KERNEL { y_put(float(ONE.x) * x_at(global_x)); }", "constants = { ONE = dvec2(1, 1) }"),
    ("KERNEL { y_put(float(one.x) * x_at(global_x)); }", "values = { one = dvec2(1, 1) }"),
    (WIDEN + CALL, ""),
    ('#include "widen.kernel"\n' + CALL, ""),
    ("KERNEL { y_put(float(WIDE(x_at(global_x), 0.0f).x)); }", 'defines = { WIDE = "dvec2" }'),
], ids=["shared", "constant", "value", "text", "include", "define"])
def test_doubles_are_noticed_wherever_they_stand(gpuvet, source, keys):
    write(gpuvet, WIDEN, "widen.kernel")
    opencl, gles = run(gpuvet, DOUBLES % (source, keys), backend="opencl,gles")
    assert statuses([opencl, gles]) == ["pass", "skip"] and "needs doubles" in gles["reason"]


def test_doubles_that_a_target_never_sees_are_not_needed(gpuvet):
    source = ("// no double here\n#ifdef VET_GLES\nfloat same(float doubled) { return doubled; }\n"
              f"#else\n{WIDEN}#endif\n{CALL}")
    results = run(gpuvet, DOUBLES % (source, ""), backend="opencl,gles,gl-fragment")
    assert statuses(results) == ["pass"] * 3


@pytest.mark.parametrize("body, prints", [
    ("y_put(footprint(x_at(global_x))); // print(y)", False),
    ("print\t(global_x); y_put(x_at(global_x));", True),
])
def test_only_a_call_of_print_is_taken_for_one(gpuvet, body, prints):
    source = "float footprint(float v) { return v; }\nKERNEL {\n%s\n#error\n}" % body
    run(gpuvet, DOUBLES % (source, ""), "--debug", status=1)
    assert ("vet_buffer_print" in gpuvet.last.stderr) == prints


def test_a_name_that_holds_group_does_not_follow_the_group_size(gpuvet):
    source = "KERNEL { acc[local_x] = x_at(global_x); y_put(acc[local_x % MY_GROUP_SIZE]); }"
    keys = 'group = 32, shared = { acc = "float" }, constants = { MY_GROUP_SIZE = 32 }'
    [result] = run(gpuvet, DOUBLES % (source, keys), "--set", "group=64", status=3)
    assert result["status"] == "skip" and "one workgroup size" in result["reason"]
