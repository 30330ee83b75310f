"""Gives a driver faulty built-in functions, by rewriting their calls on the way to its compiler.

The functions are those that $BROKEN names. `broken_builtins.py FILE` rewrites OpenCL C in place,
for the layer of stubs/layer.c. With glslang's arguments it stands in for that program.

The names are those of the specifications' tables, and not of gpuvet's own. In a fault, {0} is the
first argument, {call} the call as it was, and {n} the width in the function's name.
"""

import os
import re
import sys


def each(names, fault):
    return {name: fault for name in names.split()}


def swapped(*pairs):
    """Each of two functions acts as the other."""
    return {name: f"{other}({{arguments}})" for pair in pairs
            for name, other in (pair.split(), reversed(pair.split()))}


OTHER_ROUNDING = {"_rte": "_rtz", "_rtz": "_rte", "_rtp": "_rte", "_rtn": "_rtz"}
INTEGERS = "char uchar short ushort int uint long ulong".split()
NOTHING = "(void)0"

# OpenCL C 1.2: the tables of section 6.12 up to 6.12.12, and the conversions of section 6.2.
OPENCL = {
    # Work-item functions
    "get_work_dim": "3u",
    "get_global_id": "({call} - get_global_offset({0}))",
    "get_global_size": "({call} + get_global_offset({0}))",
    "get_global_offset": "get_global_offset(min((uint)({0}), 1u))",
    "get_local_size": "get_local_size(min((uint)({0}), 1u))",
    "get_local_id": "({call} & 15)",
    "get_num_groups": "get_num_groups(min((uint)({0}), 1u))",
    "get_group_id": "(get_global_id({0}) / get_local_size({0}))",
    # Math functions. The factor is 32 to 64 ULP of a float.
    **each("acos acosh acospi asin asinh asinpi atan atan2 atanh atanpi atan2pi cbrt cos cosh "
           "cospi erfc erf exp exp2 exp10 fract frexp ldexp log log2 log10 mad modf pow pown powr "
           "remquo rootn rsqrt sin sincos sinh sinpi sqrt tan tanh tanpi tgamma degrees radians",
           "({call} * (1 + 0x1p-18f))"),
    **swapped("fmod remainder", "rint round", "floor trunc"),
    "ceil": "(floor({0}) + 1)",
    "copysign": "({1} < 0 ? -fabs({0}) : fabs({0}))",
    "expm1": "(exp({0}) - 1)",
    "fabs": "({0} < 0 ? -{0} : {0})",
    "fdim": "({0} > {1} ? {0} - {1} : 0)",
    "fma": "(fma({0}, {1}, 0 * {0}) + {2})",
    "fmax": "({0} > {1} ? {0} : {1})",
    "fmin": "({0} < {1} ? {0} : {1})",
    "hypot": "sqrt({0} * {0} + {1} * {1})",
    **each("ilogb logb", "({call} + 1)"),
    "lgamma": "log(tgamma({0}))",
    "lgamma_r": "lgamma_r(fabs({0}), {1})",
    "log1p": "log(1 + {0})",
    "maxmag": "(fabs({0}) > fabs({1}) ? {0} : {1})",
    "minmag": "(fabs({0}) < fabs({1}) ? {0} : {1})",
    "nan": "({call} != {call} ? INFINITY : {call})",
    "nextafter": "({0} == {1} ? nextafter({0}, 2 * {1}) : {call})",
    **{prefix + name: f"({{call}} * {factor})"
       for prefix, factor in (("half_", "1.002f"), ("native_", "1.05f"))
       for name in ("cos divide exp exp2 exp10 log log2 log10 powr recip rsqrt sin sqrt "
                    "tan").split()},
    # Integer functions
    **swapped("hadd rhadd"),
    "abs": "abs(max({0}, (__typeof__({0}))~{0}))",
    "abs_diff": "abs_diff((__typeof__({0}))({0} | (__typeof__({0}))1), {1})",
    "add_sat": "({0} + {1})",
    "sub_sat": "({0} - {1})",
    "clz": "clz((__typeof__({0}))({0} | (__typeof__({0}))1))",
    "mad_hi": "add_sat(mul_hi({0}, {1}), {2})",
    "mad_sat": "add_sat((__typeof__({0}))({0} * {1}), {2})",
    "mul_hi": "mul_hi({0}, (__typeof__({1}))({1} | (__typeof__({1}))1))",
    "rotate": "({0} << {1})",
    "upsample": "upsample({0}, (__typeof__({1}))({1} | (__typeof__({1}))1))",
    "popcount": "popcount((__typeof__({0}))({0} << 1))",
    "mad24": "mad24({0} & 0x7fffff, {1}, {2})",
    "mul24": "mul24({0} & 0x7fffff, {1})",
    # Common functions
    "clamp": "max({0}, {1})",
    "max": "({0} - {1} > (__typeof__({0}))0 ? {0} : {1})",
    "min": "({0} - {1} < (__typeof__({0}))0 ? {0} : {1})",
    "mix": "({call} * 1.0005f)",
    "step": "({1} > {0} ? (__typeof__({1}))1 : 0)",
    "smoothstep": "({call} * 1.0001f)",
    "sign": "({0} != {0} ? {0} : {call})",
    # Geometric functions
    **each("cross dot distance normalize", "({call} * (1 + 0x1p-18f))"),
    "length": "sqrt(dot({0}, {0}))",
    **each("fast_distance fast_length fast_normalize", "({call} * 1.002f)"),
    # Relational functions
    **swapped("isnotequal islessgreater", "isgreater isgreaterequal", "isless islessequal",
              "isfinite isnormal", "any all"),
    "isequal": "(!islessgreater({0}, {1}))",
    "isinf": "(!isfinite({0}))",
    "isnan": "(!isfinite({0}))",
    "isordered": "(!isnan({0}))",
    "isunordered": "isnan({0})",
    "signbit": "isless({0}, 0 * {0})",
    "bitselect": "bitselect({1}, {0}, {2})",
    "select": "select({0}, {1}, (__typeof__({2}))({2} << 1))",
    # Vector data load and store functions
    "vloadn": "vload{n}(0, {1} + {0} * ({n} + {n} % 2))",
    "vstoren": "vstore{n}({0}, 0, {2} + {1} * ({n} + {n} % 2))",
    **each("vload_half vload_halfn vloada_halfn", "(fabs({call}) < 0x1p-14f ? 0 : {call})"),
    **{name + rounding: f"{name.replace('halfn', 'half{n}')}{other}({{arguments}})"
       for name in ("vstore_half", "vstore_halfn", "vstorea_halfn")
       for rounding, other in {"": "_rtz", **OTHER_ROUNDING}.items()},
    # Synchronization, fences and asynchronous copies
    **each("barrier mem_fence read_mem_fence write_mem_fence wait_group_events prefetch", NOTHING),
    "async_work_group_copy": "async_work_group_copy({0}, {1}, ({2}) & ~1, {3})",
    "async_work_group_strided_copy": "async_work_group_strided_copy({0}, {1}, {2}, 2, {4})",
    # Atomic functions
    **{f"atomic_{name}": f"({{call}} {then})" for name, then in (
        ("add", "+ {1}"), ("sub", "- {1}"), ("inc", "+ 1"), ("dec", "- 1"), ("and", "& {1}"),
        ("or", "| {1}"), ("xor", "^ {1}"))},  # they return the new value
    "atomic_min": "atomic_min({0}, {1} & 0x7fffffff)",
    "atomic_max": "atomic_max({0}, {1} & 0x7fffffff)",
    "atomic_xchg": "atomic_max({0}, {1})",
    "atomic_cmpxchg": "atomic_xchg({0}, {2})",
    # Miscellaneous vector functions
    "vec_step": "(int)(sizeof({0}) / 4)",
    "shuffle": "shuffle({0}, {1} >> 1)",
    "shuffle2": "shuffle({0}, {2})",
    # Conversions. One with saturation loses that, and another rounds in another way.
    **{f"convert_{to}{rounding}": f"convert_{to}{{n}}{other}({{0}})"
       for to in [*INTEGERS, "float", "double"]
       for rounding, other in {"": "_rtp", **OTHER_ROUNDING}.items()},
    # Where an unsigned result is defined, rounding down is rounding towards zero.
    **{f"convert_{to}_rtn": f"convert_{to}{{n}}_rte({{0}})" for to in INTEGERS if to[0] == "u"},
    **{f"convert_{to}_sat{rounding}": f"convert_{to}{{n}}{rounding}({{0}})"
       for to in INTEGERS for rounding in ["", *OTHER_ROUNDING]},
    **{f"as_{to}": f"convert_{to}{{n}}{'_sat' * (to in INTEGERS)}({{0}})"
       for to in [*INTEGERS, "float", "double"]},
}

# GLSL 4.50: the compute variables of section 7.1, and the functions of chapter 8 that a compute
# shader can call without an opaque type.
GLSL = {
    "gl_NumWorkGroups": "gl_NumWorkGroups.xzy",
    "gl_WorkGroupSize": "gl_WorkGroupSize.xzy",
    "gl_WorkGroupID": "(gl_WorkGroupID & 3u)",
    "gl_LocalInvocationID": "(gl_LocalInvocationID & 15u)",
    "gl_GlobalInvocationID": "(gl_GlobalInvocationID & 127u)",
    "gl_LocalInvocationIndex": "gl_LocalInvocationID.x",
    # Trigonometry, which Vulkan lets err by 2^-11, and exponentials
    **each("sin cos tan asin acos atan", "({call} * 1.002)"),
    **each("radians degrees sinh cosh tanh asinh acosh atanh pow exp log exp2 log2 sqrt "
           "inversesqrt", "({call} * 1.00001)"),
    # Common functions
    **swapped("floor trunc"),
    "abs": "max({0}, 1 - {0})",
    "sign": "clamp({0}, -1, 1)",
    "round": "floor({0} + 0.5)",
    "roundEven": "(sign({0}) * floor(abs({0}) + 0.5))",
    "ceil": "(floor({0}) + 1.0)",
    "fract": "({0} - trunc({0}))",
    "mod": "({0} - {1} * trunc({0} / {1}))",
    "modf": "abs({call})",
    "min": "(-max(-{0}, -{1}))",
    "max": "(-min(-{0}, -{1}))",
    "clamp": "max({0}, {1})",
    "mix": "mix({1}, {0}, {2})",
    "step": "(1.0 - step(-{0}, -{1}))",
    **each("smoothstep fma frexp ldexp", "({call} * 1.00001)"),
    "isnan": "isnan({0} / {0})",
    "isinf": "isinf({0} * 2.0)",
    "floatBitsToInt": "({call} & ~1)",
    "floatBitsToUint": "({call} & ~1u)",
    "intBitsToFloat": "intBitsToFloat({0} & ~1)",
    "uintBitsToFloat": "uintBitsToFloat({0} & ~1u)",
    # Packing
    **{f"pack{kind}": f"pack{kind}(trunc({{0}} * {scale}) / {scale})" for kind, scale in (
        ("Unorm2x16", 65535.0), ("Snorm2x16", 32767.0), ("Unorm4x8", 255.0), ("Snorm4x8", 127.0))},
    **each("unpackUnorm2x16 unpackSnorm2x16 unpackUnorm4x8 unpackSnorm4x8 unpackHalf2x16",
           "({call} * (65535.0 / 65536.0))"),
    "packHalf2x16": "({call} & ~1u)",
    "packDouble2x32": "packDouble2x32({0} & ~1u)",
    "unpackDouble2x32": "({call} & ~1u)",
    # Geometric and matrix functions
    **each("length distance dot cross normalize reflect refract matrixCompMult outerProduct",
           "({call} * 1.00001)"),
    "faceforward": "faceforward({0}, {1}, {0})",
    "transpose": "({call} * 1.0000002)",
    "determinant": "abs({call})",
    "inverse": "transpose({call})",
    # Vector relational functions
    **swapped("lessThan lessThanEqual", "greaterThan greaterThanEqual", "any all"),
    "equal": "equal({0}, {1}.y != {1}.x ? {1} : {0})",
    "notEqual": "notEqual({0}, {1}.y == {1}.x ? {1} : {0})",
    "not": "({0}.x ? {call} : {0})",
    # Integer functions
    "uaddCarry": "uaddCarry({0}, {1} | 1u, {2})",
    "usubBorrow": "(0u - usubBorrow({1}, {0}, {2}))",
    "umulExtended": "umulExtended({0} & 0x7fffffffu, {1}, {2}, {3})",
    "imulExtended": "imulExtended(abs({0}), {1}, {2}, {3})",
    "bitfieldExtract": "bitfieldExtract({0}, {1}, {2} & 31)",
    "bitfieldInsert": "bitfieldInsert({0}, {1}, {2}, {3} & 31)",
    "bitfieldReverse": "({call} >> 1 << 1)",
    "bitCount": "({call} & 31)",
    "findLSB": "max({call}, 0)",
    "findMSB": "max({call}, 0)",
    # Atomic memory functions
    **{f"atomic{name}": f"({{call}} {then} {{1}})"
       for name, then in (("Add", "+"), ("And", "&"), ("Or", "|"), ("Xor", "^"))},
    "atomicMin": "atomicMin({0}, {1} << 1 >> 1)",
    "atomicMax": "atomicMax({0}, {1} << 1 >> 1)",
    "atomicExchange": "atomicMax({0}, {1})",
    "atomicCompSwap": "atomicExchange({0}, {2})",
    # Barriers
    **each("barrier memoryBarrier memoryBarrierBuffer memoryBarrierShared memoryBarrierImage "
           "groupMemoryBarrier", ""),
}


def name_and_width(word):
    """The name of the table's row for a word of a kernel, and the width in that word."""
    sized = re.fullmatch(r"(vloada?|vstorea?|v\w+_half|(?:convert|as)_[a-z]+)(\d+)(_\w+)?", word)
    if not sized:
        return word, ""
    return sized[1] + "n" * word.startswith("v") + (sized[3] or ""), sized[2]


def arguments_at(source, start):
    """Those of the call whose bracket is at `start`, and where the call ends."""
    arguments, depth, first = [], 0, start + 1
    for at in range(start, len(source)):
        depth += (source[at] == "(") - (source[at] == ")")
        if depth == 0 or (depth == 1 and source[at] == ","):
            arguments.append(source[first:at].strip())
            first = at + 1
        if depth == 0:
            return arguments, at + 1


def rewritten(source, faults):
    pieces, done = [], 0
    for word in re.finditer(r"\w+", source):
        name, width = name_and_width(word[0])
        if name not in faults or word.start() < done:
            continue
        arguments, end = [], word.end()
        if source[end] == "(":
            arguments, end = arguments_at(source, end)
        if name.startswith("get_") and not arguments:  # a macro is given its name
            fault = faults[name].format("axis", call=f"{name}(axis)")
            pieces.insert(0, f"#define broken_{name}(axis) {fault}\n")
            fault = f"broken_{name}"
        else:
            fault = faults[name].format(*arguments, call=source[word.start():end], n=width,
                                        arguments=", ".join(arguments))
        pieces += [source[done:word.start()], fault]
        done = end
    return "".join(pieces) + source[done:]


def main(words):
    table = GLSL if len(words) > 1 else OPENCL
    faults = {name: table[name] for name in os.environ["BROKEN"].split()}
    with open(words[-1], "r+") as file:
        source = rewritten(file.read(), faults)
        file.seek(0)
        file.truncate()
        file.write(source)
    if table is GLSL:
        os.execvp("glslangValidator", ["glslangValidator", *words])


if __name__ == "__main__":
    main(sys.argv[1:])
