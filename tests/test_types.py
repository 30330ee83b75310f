"""Element types of 8, 16 and 64 bits and vectors of three, through kernels, checks and files."""

import numpy as np
import pytest

from driver import COMPUTE_BACKENDS, matrix
from scripts import EXAMPLES, run, statuses, write

BACKENDS = ["vulkan,gles", "cpu,opencl,gl"]
VECTORS = {"float16": "f16vec", "bfloat16": "bf16vec", "int8": "i8vec", "uint8": "u8vec",
           "int16": "i16vec", "uint16": "u16vec", "int64": "i64vec", "uint64": "u64vec"}


def only(results, *wanted):
    assert results and set(statuses(results)) == set(wanted), [r["reason"] for r in results]


def to_bfloat16(singles):
    """Floats rounded to their upper 16 bits, with ties to even."""
    bits = singles.astype("f4").view("u4").astype("u8")
    return ((bits + 0x7fff + (bits >> 16 & 1)) >> 16 << 16).astype("u4").view("f4")


@pytest.mark.parametrize("backend", matrix(BACKENDS))
def test_every_type_is_loaded_and_stored(gpuvet, backend):
    """Buffers of 53 elements end within a word."""
    rng = np.random.default_rng(1)
    script, expected = "", {}
    for index, (scalar, vector) in enumerate(VECTORS.items()):
        if "64" in scalar and "gles" in backend:
            continue
        names, body = [], ""
        for lanes in (1, 2, 3, 4):
            kind, name = f"{vector}{lanes}" if lanes > 1 else scalar, f"t{index}_{lanes}"
            shape = (53, lanes) if lanes > 1 else (53,)
            if "float" in scalar:
                given = rng.integers(-120, 120, shape).astype("f4") / 4
                expected[name] = (given + given).astype("f2" if scalar == "float16" else "f4")
            else:
                limits = np.iinfo(scalar)
                given = rng.integers(limits.min, limits.max, shape, scalar, endpoint=True)
                expected[name] = given // 2
            np.save(gpuvet.folder / f"{name}.npy", given)
            script += f"""{name} = buffer("{name}", "{kind}", "{name}.npy")
                {name}_out = buffer("{name}_out", "{kind}", 53)
                save({name}_out, "{name}_out.npy")\n"""
            np.save(gpuvet.folder / f"{name}_expected.npy", expected[name])
            script += f'check({name}_out, "{name}_expected.npy", {{ ulp = 0 }})\n'
            one = "1u" if scalar[0] == "u" else "1"
            element = f"{name}_at(global_x)"
            result = f"{element} + {element}" if "float" in scalar else f"{element} >> {one}"
            body += f"{name}_out_put({result}); "
            names.append(name)
        script += f"""pass {{ source = "KERNEL {{ {body} }}", read = {{ {", ".join(names)} }},
                              write = {{ {"_out, ".join(names)}_out }} }}\n"""
    only(run(gpuvet, script, backend=backend), "pass")
    for name, array in expected.items():
        saved = np.load(gpuvet.folder / f"{name}_out.npy")
        assert saved.dtype == array.dtype and np.array_equal(saved, array), name


@pytest.mark.parametrize("backend", matrix(["cpu", "opencl"]))
def test_host_and_kernels_round_to_16_bits_as_numpy_does(gpuvet, backend):
    """Every float16, and the floats on and beside each tie between two."""
    halves = np.arange(1 << 16, dtype="u2").view("f2")
    ordered = np.sort(halves[np.isfinite(halves)].astype("f4"))
    ties = np.append((ordered[1:] + ordered[:-1]) / 2, [65520, 1e9, np.inf, np.nan]).astype("f4")
    singles = np.concatenate([ties, np.nextafter(ties, ties + 99), np.nextafter(ties, ties - 99)])
    np.save(gpuvet.folder / "halves.npy", halves)
    np.save(gpuvet.folder / "singles.npy", singles)
    script = """local halves = buffer("halves", "float16", "halves.npy")
    local singles = buffer("singles", "float", "singles.npy")
    local wide = buffer("wide", "float", halves.shape)
    local h, b = buffer("h", "float16", singles.shape), buffer("b", "bfloat16", singles.shape)
    pass { source = "KERNEL { wide_put(halves_at(global_x)); }", read = halves, write = wide }
    pass { source = "KERNEL { h_put(singles_at(global_x)); b_put(singles_at(global_x)); }",
           read = singles, write = { h, b } }
    check(wide, "halves.npy", { ulp = 0 })
    check(h, "singles.npy", { ulp = 0 })
    check(b, "singles.npy", { ulp = 0 })
    save(wide, "wide.npy") save(h, "h.npy") save(b, "b.npy")"""
    only(run(gpuvet, script, backend=backend), "pass")
    with np.errstate(over="ignore"):
        expected = {"wide": halves, "h": singles.astype("f2"), "b": to_bfloat16(singles)}
    for name, array in expected.items():
        assert np.array_equal(np.load(gpuvet.folder / f"{name}.npy"), array, equal_nan=True), name


def test_64_bit_integers_are_exact(gpuvet):
    given = np.array([2**64 - 1, 2**63 + 1, 2**53 + 1], "u8")
    np.save(gpuvet.folder / "x.npy", given)
    script = """local x = buffer("x", "uint64", "x.npy")
    local r = buffer("r", "i64vec2", 3, random(math.mininteger, math.maxinteger))
    local y, z = buffer("y", "uint64", 3), buffer("z", "i64vec2", 3)
    pass { source = [[ KERNEL { y_put(x_at(global_x) - a);
                                z_put(i64vec2(r_at(global_x).y, max(B, C) + int64(1))); } ]],
           read = { x, r }, write = { y, z }, values = { a = uint64((1 << 53) + 1) },
           constants = { B = int64((1 << 60) + 1), C = int64(math.mininteger) } }
    check(y, function(i) return x(i) - (1 << 53) - param_off end)
    check(z, function(i) return select(2, r(i)), (1 << 60) + 2 end)
    assert(r(0) % 1024 ~= 0 or r(1) % 1024 ~= 0)
    save(y, "y.npy")"""
    results = run(gpuvet, script.replace("param_off", "1"), backend="cpu,opencl,vulkan,gl,gles")
    assert statuses(results) == ["pass"] * (len(results) - 1) + ["skip"]
    assert "capability i64" in results[-1]["reason"]
    assert np.array_equal(np.load(gpuvet.folder / "y.npy"), given - np.uint64(2**53 + 1))
    [result] = run(gpuvet, script.replace("param_off", "2"), status=1)
    right = 2**64 - 2**53 - 2
    assert f"got {right}, expected {right - 1}" in result["reason"]


def test_kernels_keep_the_names_of_the_new_types(gpuvet):
    script = """local y = buffer("y", "int", 1)
    pass { source = [[ KERNEL { int int64 = 1, uint64 = 2, bfloat16 = 3, y_store = 4;
                                y_put(int64 + uint64 + bfloat16 + y_store); } ]], write = y }
    check(y, 10)"""
    only(run(gpuvet, script, backend="vulkan,gles"), "pass")


@pytest.mark.parametrize("kind, poison", matrix([("uint8", 0xad), ("int16", 0x7fed)]))
def test_an_unwritten_integer_that_equals_the_poison_is_noticed(gpuvet, kind, poison):
    script = f"""local y = buffer("y", "{kind}", 99)
    pass {{ source = "KERNEL {{ if (global_x != SKIPPED) y_put(y_type({poison})); }}", write = y,
           constants = {{ SKIPPED = param("skipped", -1) }} }}
    """
    results = run(gpuvet, script + f"check(y, {poison})", "--set", "skipped=-1,77", status=1)
    assert statuses(results) == ["pass", "wrong"] and results[1]["check"]["first"]["at"] == [77]
    results = run(gpuvet, script + 'check(y, target("gles"))', "--set", "skipped=-1,77", status=1)
    assert statuses(results) == ["pass", "error"]
    assert "leaves element 77 of y unwritten" in results[1]["reason"]


@pytest.mark.parametrize("kind", matrix(["uint8", "bfloat16", "float16", "int16", "uint64"]))
def test_selftest_catches_every_fault(gpuvet, kind):
    script = f"""local x = buffer("x", "{kind}", 1001, random(1, 100))
    local y = buffer("y", "{kind}", 1001)
    pass {{ source = "KERNEL {{ y_put(x_at(global_x)); }}", read = x, write = y }}
    check(y, function(i) return x(i) end, {{ ulp = {int("float" in kind)} }})"""
    gpuvet("selftest", write(gpuvet, script), "--backend", "gl", "--device", "cpu")


def test_ulps_are_the_type_s_own_even_when_a_kernel_packs_words(gpuvet):
    write(gpuvet, """#version 430
    layout(local_size_x = 1) in;
    layout(binding = 0) buffer Y { uint y[]; };
    uniform uint bits;
    void main() { y[0] = bits; }""", "pack.comp")
    script = """local y = buffer("y", "float16", 2)
    local words = { 0x3c003c01, 0x3c003c02, 0x00003c00, 0x00000000 }
    local which = param("which", 1)
    pass { file = "pack.comp", write = y, over = 1, values = { bits = words[which] } }
    check(y, which < 4 and 1 or 2 ^ -20, { ulp = 1 })"""
    results = run(gpuvet, script, "--set", "which=1..4", status=1)
    assert statuses(results) == ["pass", "wrong", "wrong", "wrong"]
    assert [result["check"]["error_ulp"] for result in results] == [1, 2, 1024, 16]


def test_vectors_of_three_have_padding_that_is_not_checked(gpuvet):
    points = np.arange(15, dtype="f4").reshape(5, 3)
    np.save(gpuvet.folder / "x.npy", points)
    script = """local x = buffer("x", "vec3", "x.npy")
    local y = buffer("y", "vec3", 5)
    pass { source = "KERNEL { y_put(x_at(4 - global_x) + 1.0f); }", read = x, write = y }
    check(y, function(i) local a, b, c = x(4 - i) return a + 1, b + 1, c + 1 end, { ulp = 0 })
    save(y, "y.npy")"""
    only(run(gpuvet, script, backend="cpu,vulkan,gles-fragment"), "pass")
    assert np.array_equal(np.load(gpuvet.folder / "y.npy"), points[::-1] + 1)


def test_files_of_any_length_and_any_axes(gpuvet):
    (gpuvet.folder / "odd.raw").write_bytes(bytes(range(54)))
    tensor = np.arange(2 * 3 * 4 * 5 * 6, dtype="f2").reshape(2, 3, 4, 5, 6)
    np.save(gpuvet.folder / "tensor.npy", tensor)
    np.save(gpuvet.folder / "brain.npy", np.array([0x3f80, 0xc049], "u2").view("V2"))
    script = """local odd = buffer("odd", "uint8", "odd.raw")
    local x = buffer("x", "float16", "tensor.npy")
    local brain = buffer("brain", "bfloat16", "brain.npy")
    assert(x.depth == 24 and #x.shape == 5 and x(5, 4, 3, 2, 1) == 719 and brain(1) == -3.140625)
    local copied, y = buffer("copied", "uint8", 54), buffer("y", "float16", x.shape)
    copy(odd, copied)
    pass { source = "KERNEL { y_put(-x_at(global_x, global_y, global_z)); }", read = x, write = y }
    check(y, function(...) return -x(...) end, { ulp = 0 })
    save(copied, "copied.raw") save(y, "y.npy")"""
    only(run(gpuvet, script), "pass")
    assert (gpuvet.folder / "copied.raw").read_bytes() == bytes(range(54))
    assert np.array_equal(np.load(gpuvet.folder / "y.npy"), -tensor)
    [result] = run(gpuvet, script, backend="gl-fragment", status=3)
    assert "keeps in no texture" in result["reason"]


@pytest.mark.parametrize("declaration, words", [
    ('buffer("x", "bfloat16", "bits.npy")', ".view('V2')"),
    ('buffer("x", "uint", "bytes.raw")', "a buffer of uint8 takes any length"),
    ('buffer("x", "int8", 1, 128)', "128 does not fit"),
    ('buffer("x", "int64", 1, 2 ^ 63)', "does not fit"),
    ('buffer("x", "uint8", { 2, 2, 2, 3 }, "four.npy")', "make them agree"),
    ('buffer("x", "half", 1)', "write 'float16'"),
    ('buffer("x", "uint8", { 1, 1, 65536, 65536 })', "more than the 2000000000 elements"),
    ("float16(1e5)", "too large for a float16"),
    ("uint8(256)", "from 0 to 255"),
    ('check(buffer("x", "int", 1), 0, { nmse = 1 })', "unwritten"),
])
def test_mistakes(gpuvet, declaration, words):
    np.save(gpuvet.folder / "bits.npy", np.zeros(3, "u2"))
    np.save(gpuvet.folder / "four.npy", np.zeros((2, 3, 2, 2), "u1"))
    (gpuvet.folder / "bytes.raw").write_bytes(b"12345")
    assert words in gpuvet("list", write(gpuvet, declaration), status=2).stderr


@pytest.mark.parametrize("backend", matrix(["gl,cpu", ",".join(COMPUTE_BACKENDS)]))
def test_values_may_be_narrow_infinite_or_nan(gpuvet, backend):
    script = """local y = buffer("y", "vec4", 2)
    pass { source = "KERNEL { y_put(global_x == 0 ? vec4(a, b, c, d) : vec4(A, B, C, D)); }",
           write = y, values = { a = -math.huge, b = 0 / 0, c = float16(0.1), d = int8(-128) },
           constants = { A = -math.huge, B = 0 / 0, C = bfloat16(0.1), D = uint16(65535) } }
    check(y, { -math.huge, 0 / 0, 0x1.998p-4, -128, -math.huge, 0 / 0, 0x1.9ap-4, 65535 },
          { ulp = 0 })"""
    only(run(gpuvet, script, backend=backend), "pass")


def test_aggregates_have_their_edge_and_still_notice_an_unwritten_element(gpuvet):
    """One element of 100 is 5 where all should be 4: an NMSE of 1/1600, and an RMSE of 0.1."""
    script = """local y = buffer("y", "float", 100)
    local which = param("which", 1)
    local tolerances = { { nmse = 1 / 1599 }, { nmse = 1 / 1601 }, { rmse = 0.101 },
                         { rmse = 0.099 }, { rmse = 1, absolute = 0.5 }, { nmse = 1e9 } }
    pass { source = "KERNEL { y_put(global_x == 42 ? 5.0f : 4.0f); }", write = y,
           over = which == 6 and 99 or 100 }
    check(y, 4, tolerances[which])"""
    results = run(gpuvet, script, "--set", "which=1..6", status=1)
    assert statuses(results) == ["pass", "wrong", "pass", "wrong", "wrong", "wrong"]
    assert all(result["check"]["aggregate"] for result in results)
    assert results[0]["check"]["error_nmse"] == pytest.approx(1 / 1600)
    assert results[2]["check"]["error_rmse"] == pytest.approx(0.1)
    assert "the RMSE is 0.1, over its tolerance of 0.099" in results[3]["reason"]
    assert [results[i]["check"]["first"]["element"] for i in (3, 4, 5)] == [42, 42, 99]
    assert "0.1 rmse" in gpuvet.last.stdout


def test_a_wrong_output_can_be_saved(gpuvet):
    script = """local y = buffer("y", "int8", 3)
    pass { source = "KERNEL { y_put(a); }", write = y, values = { a = param("a", 1) } }
    check(y, 2)
    save(y, "right.npy") save(y, "wrong.npy", "wrong") save(y, "first.npy", "always")"""
    results = run(gpuvet, script, "--set", "a=1,2,3", status=1)
    assert [result.get("saved") for result in results] == [
        ["wrong.npy", "first.npy"], ["right.npy"], None]
    assert [np.load(gpuvet.folder / f"{name}.npy")[0] for name in ("right", "wrong", "first")] == [
        2, 1, 1]


def test_the_int8_dot_product_passes_and_fails_once_spoilt(gpuvet):
    text = (EXAMPLES / "dot-int8.lua").read_text()
    only(run(gpuvet, text, backend="opencl,vulkan,gl"), "pass")
    spoilt = text.replace("y_at(group_x) = partial[0]",
                          "y_at(group_x) = partial[0] + int(group_x == 3)")
    [result] = run(gpuvet, spoilt, status=1)
    assert result["check"]["wrong"] == 1 and result["check"]["first"]["at"] == [3]


def test_nvrtc_compiles_the_conversions(gpuvet, stub_cuda):
    kinds = ["float16", "bf16vec4", "i8vec3", "uint16", "u64vec2", "vec3"]
    script = "".join(f"""local x = buffer("x{i}", "{kind}", 9, 1)
        pass {{ source = "KERNEL {{ x_put(x_at(global_x)); }}", update = {{ x = x }} }}\n"""
                     for i, kind in enumerate(kinds))
    gpuvet("emit", write(gpuvet, script), "--backend", "cuda", "--format", "ptx", "--output", "ptx",
           env=stub_cuda)
    assert any("cvt.rn.f16.f32" in path.read_text() for path in gpuvet.folder.rglob("*.ptx"))
