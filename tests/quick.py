"""Stands in for gpuvet in the manual's scripts: the real one, with little work and on the CPU."""

import os
import re
import subprocess
import sys

SMALL = {"--size": "tiny", "--budget": "0", "--runs": "1", "--for": "0.1", "--memory": "0",
         "--require-gpus": "0", "--width": "64", "--height": "64", "--device": "cpu"}
# Of `conform`. What is left passes on the software drivers.
SLOW_OR_FAILING = ["math/[!l]*", "math/log", "math/le*", *(f"{topic}/*" for topic in (
    "float convert control memory group atomic ordering compiler dispatch image timer".split()))]


def shrunk(words, usage):
    def takes(flag):
        of_a_test = len(words) > 1 and re.fullmatch(r"\w+/[\w-]+", words[1])
        return f"\n  {flag} " in usage and not (flag == "--size" and of_a_test)

    kept = []
    for before, word in zip(["", *words], words):
        if word in SMALL or before in SMALL or word == "--exhaustive":
            continue
        kept.append(re.sub(r"(?<=\d)[MG]\b", "k", word) if before == "--set" else word)
    kept += [f"{flag}={value}" for flag, value in SMALL.items() if takes(flag)]
    chosen = any(word in ("--backend", "--target") or word.endswith(".ini") for word in words)
    if takes("--target") and not chosen:
        kept.append("--backend=gl")
    if words[0] == "tune":
        kept += ["--variant=plain", "--set=group=64,128"]
    if words[0] == "conform" and "compiler" not in words:
        kept += [f"--exclude={tests}" for tests in SLOW_OR_FAILING]
        kept += ["--quick"] if len(words) == 1 or words[1].startswith("-") else []
    return kept


def main(program, *words):
    usage = subprocess.run([program, words[0], "--help"], stdout=subprocess.PIPE, text=True).stdout
    status = subprocess.run([program, *shrunk(list(words), usage)]).returncode
    # One run a side is too few to judge by.
    if status != 0 and not (status == 4 and words[0] in ("compare", "ab")):
        with open(os.environ["FAILURES"], "a") as failures:
            print(f"gpuvet {' '.join(words)}: exit status {status}", file=failures)


if __name__ == "__main__":
    main(*sys.argv[1:])
