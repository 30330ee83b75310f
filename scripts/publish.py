#!/usr/bin/env python3
"""Copies result files into results/published, with one result on each line so that diffs are small.

A file with the math tests of several targets also renews the table of errors there.
"""

import argparse
import json
from pathlib import Path
from typing import Any

Result = dict[str, Any]

PUBLISHED = Path(__file__).resolve().parent.parent / "results" / "published"
TABLE_HEADING = "| function |"
DOUBLES = "-f64"
BACKENDS = {"": ["cuda", "opencl", "vulkan", "gl", "gles"],
            DOUBLES: ["cuda", "opencl", "vulkan", "gl"]}
NOT_A_NUMBER = 1e300  # the error of an infinity or a NaN in place of a number


def in_lines(value: Any) -> str:
    """JSON with a line for each member of an object, and for each object of a list."""
    if isinstance(value, dict) and value:
        members = [f"{json.dumps(key)}: {in_lines(member)}" for key, member in value.items()]
        return "{\n" + ",\n".join(members) + "\n}"
    if isinstance(value, list) and value and isinstance(value[0], dict):
        items = [json.dumps(item, separators=(",", ":")) for item in value]
        return "[\n" + ",\n".join(items) + "\n]"
    return json.dumps(value)


def error_cell(result: Result | None) -> str:
    if not result or "worst_ulp" not in result.get("metrics", {}):
        return ""
    ulp = result["metrics"]["worst_ulp"]
    text = "∞" if ulp >= NOT_A_NUMBER else f"{ulp:.3g}".replace("e+0", "e").replace("e+", "e")
    if result["status"] != "pass":
        return f"**{text}**"
    return text if result["check"]["bounded"] else f"({text})"


def error_table(math: list[Result]) -> str:
    found = {(result["name"], result["backend"]): result for result in math}
    columns = [(ending, backend) for ending, backends in BACKENDS.items() for backend in backends]
    titles = [backend + ending.replace("-", " ") for ending, backend in columns]
    lines = [f"{TABLE_HEADING} {' | '.join(titles)} |", "| --- " * (1 + len(columns)) + "|"]
    for name in dict.fromkeys(result["name"].removesuffix(DOUBLES) for result in math):
        cells = [error_cell(found.get((name + ending, backend))) for ending, backend in columns]
        if set(cells) - {"", "0"}:
            lines.append(f"| `{name.removeprefix('math/')}` | {' | '.join(cells)} |")
    return "\n".join(lines) + "\n"


def publish(path: Path) -> None:
    document = json.loads(path.read_text())
    (PUBLISHED / path.name).write_text(in_lines(document) + "\n")
    math = [result for result in document["results"] if result["name"].startswith("math/")]
    if len({result["target"] for result in math}) > 1:
        page = PUBLISHED / "README.md"
        above_table = page.read_text().partition(TABLE_HEADING)[0]
        page.write_text(above_table + error_table(math))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    for file in parser.parse_args().files:
        publish(file)
