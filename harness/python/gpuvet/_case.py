"""Writes a kernel and its arrays into a folder, as a Lua case."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Mapping

import numpy as np

from . import _lua, _types
from ._program import UsageError
from ._types import Array

SCRIPT = "case.lua"
SUMMARY = "-- A kernel and its arrays, from Python"

# A language's file extension, and what gives away a text in it. The first that matches counts.
LANGUAGES = {
    "portable": ("kernel", r"\bKERNEL\s*\{"),
    "glsl": ("comp", r"^\s*#\s*version\b"),
    "wgsl": ("wgsl", r"@\s*compute\b"),
    "hip": ("hip", r"\A\s*#\s*include\s*[<\"]hip/"),
    "cuda": ("cu", r"\b__global__\b"),
    "opencl": ("cl", r"\b(__kernel|kernel)\b"),
}
STANDALONE_EXTENSIONS = (
    ".spv", *(f".{extension}" for name, (extension, _) in LANGUAGES.items() if name != "portable"))
COMMENTS = re.compile(r"//[^\n]*|/\*.*?\*/", re.S)
# By this package's names.
TOLERANCES = {"ulp": "ulp", "rtol": "relative", "atol": "absolute", "nmse": "nmse", "rmse": "rmse"}


@dataclass
class Case:
    """What `run` was given. `launch` has the other keys of a Lua pass."""

    kernel: str | os.PathLike[str]
    language: str | None
    arguments: Mapping[str, Any]
    expect: Mapping[str, Any]
    outputs: Mapping[str, Any]
    types: Mapping[str, Any]
    tolerances: Mapping[str, Any]
    constants: Mapping[str, Any]
    work: tuple[float, str] | None
    launch: Mapping[str, Any]


@dataclass
class Buffer:
    name: str
    type: _types.ElementType
    shape: tuple[int, ...]  # as NumPy has it, with any vector's components last
    number: int
    fill: Array | None
    expected: Array | None
    written: bool
    tolerance: dict[str, float] = field(default_factory=dict)

    @property
    def code(self) -> _lua.Code:
        return _lua.Code(f"buffer{self.number}")

    @property
    def output_file(self) -> str:
        return f"output{self.number}.npy"

    @property
    def element_shape(self) -> tuple[int, ...]:
        return self.shape[:-1] if self.type.lanes > 1 else self.shape


def place_kernel(case: Case, folder: Path) -> Path:
    """The kernel's file. A string is its text if it has a line break or a brace."""
    if case.language is not None and case.language not in LANGUAGES:
        raise UsageError(f"language is one of {', '.join(LANGUAGES)}, and not {case.language!r}")
    if not isinstance(case.kernel, str) or not re.search(r"[\n{]", case.kernel):
        if not os.path.isfile(case.kernel):
            raise UsageError(f"there is no kernel file {os.fspath(case.kernel)}")
        if case.language is not None:
            raise UsageError("language is for a kernel's text, and a file goes by its extension; "
                             "give the file's text, and its folder as include")
        return Path(case.kernel).absolute()
    code = COMMENTS.sub(" ", case.kernel)
    matching = (name for name, (_, sign) in LANGUAGES.items() if re.search(sign, code, re.M))
    language = case.language or [*matching, "portable"][0]
    name = f"kernel.{LANGUAGES[language][0]}"
    (folder / name).write_text(case.kernel, encoding="utf-8")
    return Path(name)  # relative, so that a kept folder can be moved


def make_buffer(case: Case, name: str, number: int) -> Buffer:
    """The first of its fill, its example and its expected array gives the shape and the type."""
    sources = (case.arguments, case.outputs, case.expect)
    fill, example, expected = (_types.as_array(name, source[name]) if name in source else None
                               for source in sources)
    first = next(array for array in (fill, example, expected) if array is not None)
    element = _types.element_type(name, case.types.get(name, first.dtype))
    if element.lanes > 1 and first.shape[-1] != element.lanes:
        raise UsageError(f"{name} has the shape {first.shape}, and its last axis must hold the "
                         f"{element.lanes} components of a {element.name}")
    if expected is not None and np.ndim(case.expect[name]) == 0:
        expected = np.broadcast_to(expected.reshape(()), first.shape)
    for other in (example, expected):
        if other is not None and other.shape != first.shape:
            raise UsageError(f"{name} has the shape {first.shape}, and also {other.shape}")
    written = example is not None or expected is not None
    return Buffer(name, element, first.shape, number, fill, expected, written)


def make_buffers(case: Case) -> list[Buffer]:
    filled = [name for name, given in case.arguments.items() if _types.is_buffer(name, given)]
    written = [*case.expect, *case.outputs]
    if not written:
        raise UsageError("the kernel has no output; name an array under expect or outputs")
    for name in written:
        if name in case.arguments and name not in filled:
            raise UsageError(f"{name} is an output, so as an argument it must be an array")
    for name in case.types:
        if name not in (*case.arguments, *written, *case.constants):
            raise UsageError(f"types names {name}, which is no argument, output or constant")
    names = dict.fromkeys(written + filled)
    return [make_buffer(case, name, number) for number, name in enumerate(names, 1)]


def set_tolerances(case: Case, checked: list[Buffer]) -> None:
    """One number is for all outputs, but leaves integers exact if there are floats beside them."""
    only_whole = all(buffer.type.is_whole for buffer in checked)
    for kind, given in case.tolerances.items():
        if given is None:
            continue
        if not checked:
            raise UsageError(f"{kind} needs arrays under expect")
        if not isinstance(given, Mapping):
            given = {buffer.name: given for buffer in checked
                     if only_whole or not buffer.type.is_whole}
        for name in given:
            if name not in case.expect:
                raise UsageError(f"{kind} names {name}, which is not under expect")
        for buffer in checked:
            if buffer.name in given:
                buffer.tolerance[TOLERANCES[kind]] = given[buffer.name]
    for buffer in checked:
        if not buffer.tolerance and not buffer.type.is_whole:
            raise UsageError(f"{buffer.name} holds floats, so it needs rtol, atol or ulp; "
                             "ulp=0 asks for equal values")


def save_array(folder: Path, name: str, array: Array) -> str:
    """A bfloat16 of another package goes as two plain bytes."""
    plain = array.view("V2") if array.dtype.name == "bfloat16" else array
    np.save(folder / name, plain, allow_pickle=False)
    return name


def declaration(buffer: Buffer, folder: Path) -> str:
    axes = buffer.element_shape[::-1] or (1,)
    words: list[object] = [buffer.name, buffer.type.name, axes]
    if buffer.fill is not None:
        words.append(save_array(folder, f"input{buffer.number}.npy", buffer.fill))
    return f"local {buffer.code.text} = {_lua.call('buffer', *words).text}"


def launch(case: Case, buffers: list[Buffer], kernel: Path) -> str:
    standalone = kernel.suffix.lower() in STANDALONE_EXTENSIONS
    names = {buffer.name for buffer in buffers}
    keys = {key: given for key, given in case.launch.items() if given is not None}
    for key, given in (("values", case.arguments), ("constants", case.constants)):
        keys[key] = {name: _types.value(name, each, case.types.get(name), standalone)
                     for name, each in given.items() if name not in names}
    keys["file"] = kernel
    keys["read"] = [each.code for each in buffers if not each.written]
    keys["write"] = [each.code for each in buffers if each.written and each.fill is None]
    keys["update"] = [each.code for each in buffers if each.written and each.fill is not None]
    lines = (f"  {key} = {_lua.literal(given)},\n" for key, given in keys.items()
             if not isinstance(given, (list, dict)) or given)
    return "pass {\n" + "".join(lines) + "}"


def name_arrays(message: str, folder: Path) -> str:
    """The user gave arrays, and knows nothing of the files in which they travel."""
    file = re.escape(f"{folder}/") + r"(input|expected)\d+\.npy: it"
    return re.sub(file, r"an \1 array", message).replace("save it with", "convert it with")


def is_own(folder: Path) -> bool:
    """Whether it holds a case that this package wrote."""
    script = folder / SCRIPT
    return script.is_file() and script.read_bytes().startswith(SUMMARY.encode())


def write(case: Case, folder: Path) -> list[Buffer]:
    """Returns the buffers that the kernel writes."""
    buffers = make_buffers(case)
    set_tolerances(case, [buffer for buffer in buffers if buffer.expected is not None])
    dispatch = launch(case, buffers, place_kernel(case, folder))
    lines = [SUMMARY]
    lines += [declaration(buffer, folder) for buffer in buffers]
    lines.append(dispatch)
    written = [buffer for buffer in buffers if buffer.written]
    for buffer in written:
        if buffer.expected is not None:
            file = save_array(folder, f"expected{buffer.number}.npy", buffer.expected)
            tolerance = [buffer.tolerance] if buffer.tolerance else []
            lines.append(_lua.call("check", buffer.code, file, *tolerance).text)
        lines.append(_lua.call("save", buffer.code, buffer.output_file, "always").text)
    if case.work is not None:
        lines.append(_lua.call("work", *case.work).text)
    (folder / SCRIPT).write_text("\n".join(lines) + "\n", encoding="ascii")
    return written
