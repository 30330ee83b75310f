"""`compare` on files whose truth is known."""

import json
import re

import pytest

from made import document, result, save

CPU = "cpu/vulkan/llvmpipe"


@pytest.fixture
def compare(gpuvet, tmp_path):
    def run(base, new, *words, status, form="json"):
        paths = save(tmp_path / "base.json", base), save(tmp_path / "new.json", new)
        output = gpuvet("compare", *paths, "--format", form, *words, status=status).stdout
        return json.loads(output) if form == "json" else output
    return run


def gating(answer):
    return [entry for entry in answer["results"] if entry["gates"]]


def verdicts(answer):
    return [entry["verdict"] for entry in gating(answer)]


@pytest.mark.parametrize("ratio, words, verdict, status", [
    (1, [], "same", 0), (1.1, [], "slower", 1), (0.9, [], "faster", 0), (1.03, [], "same", 0),
    (1.03, ["--threshold", "1"], "slower", 1), (1.1, ["--threshold", "20%"], "same", 0)])
def test_verdict_and_ratio(compare, ratio, words, verdict, status):
    new = document(result(time=1e-3 * ratio, seed=1))
    [entry] = gating(compare(document(result()), new, *words, status=status))
    assert entry["verdict"] == verdict
    assert entry["ratio_low"] < ratio < entry["ratio_high"] < entry["ratio_low"] * 1.02


def test_the_made_files_follow_the_schema(gpuvet, tmp_path):
    path = save(tmp_path / "a.json", document(result()), check=True)
    assert "No regression: 1 same" in gpuvet("compare", path, path).stdout


def test_a_result_brings_its_threshold_and_the_flag_overrides_it(compare):
    base, new = document(result()), document(result(time=1.1e-3, threshold_percent=30))
    assert verdicts(compare(base, new, status=0)) == ["same"]
    assert verdicts(compare(base, new, "--threshold", "5", status=1)) == ["slower"]


def test_samples_are_no_evidence_and_the_runs_asked_for_suffice(compare):
    def files(runs):
        return [document(*(result(f"c{i}", time, runs=runs, each_run={"samples_s": [time] * 200})
                           for i in range(28))) for time in (1e-3, 2e-3)]
    answer = compare(*files(1), status=4)
    assert answer["runs_needed"] == 7 and "--runs 7" in answer["advice"][0]
    compare(*files(6), status=4)
    assert verdicts(compare(*files(7), status=1)) == ["slower"] * 28


def test_noise_is_not_called_same(compare):
    answer = compare(document(result(noise=0.1)), document(result(noise=0.1, seed=1)), status=4)
    assert gating(answer)[0]["cause"] == "noise" and answer["runs_needed"] > 10


def test_one_wild_run_neither_raises_nor_hides_an_alarm(compare):
    wild = result(seed=1)
    wild["runs"][3]["samples_s"] = [1.0]
    assert verdicts(compare(document(result()), document(wild), status=0)) == ["same"]
    assert verdicts(compare(document(wild), document(result(time=1.2e-3)), status=1)) == ["slower"]


@pytest.mark.parametrize("phase, key", [("setup", "compile_s"), ("readback", "readback_s")])
def test_other_phases_gate_when_asked(compare, phase, key):
    base, new = document(result()), document(result(each_run={key: 0.5}))
    assert "slower (no gate)" in compare(base, new, status=0, form="table")
    answer = compare(base, new, "--gate", f"compute,{phase}", status=1)
    assert [(each["phase"], each["verdict"]) for each in gating(answer)] == [
        ("compute", "same"), (phase, "slower")]


@pytest.mark.parametrize("was, now, verdict, status", [
    ({}, {"status": "wrong"}, "broken", 1),
    ({}, {"status": "crash"}, "broken", 1),
    ({}, {"status": "skip"}, "vanished", 1),
    ({}, {"status": "wrong", "expected": True}, "failing", 0),
    ({"status": "wrong"}, {"status": "wrong"}, "failing", 0),
    ({"status": "wrong"}, {}, "fixed", 0),
    ({"status": "skip"}, {}, "added", 0)])
def test_changes_of_status(compare, was, now, verdict, status):
    answer = compare(document(result("other"), result(**was)),
                     document(result("other"), result(**now)), status=status)
    assert verdicts(answer) == ["same", verdict]


def test_a_missing_result_is_a_finding_only_if_it_was_selected(compare):
    base = document(result(), result("other"))
    assert verdicts(compare(base, document(result()), status=0)) == ["same", "removed"]
    lost = {**base, "results": base["results"][:1]}
    assert verdicts(compare(base, lost, status=1)) == ["same", "vanished"]
    assert gating(compare(base, {**lost, "complete": False}, status=4))[1]["cause"] == "unfinished"


@pytest.mark.parametrize("selection, status", [
    ({}, 1), ({"device": ["card"]}, 1), ({"backend": ["cuda"]}, 0), ({"exclude": ["vulkan"]}, 0),
    ({"target": ["*/cuda/*"]}, 0), ({"device": ["gpu1"]}, 0)])
def test_a_target_that_is_gone(compare, selection, status):
    base = document(result(), result(target="gpu0/vulkan/nvidia"))
    answer = compare(base, document(result(), selection=selection), status=status)
    assert verdicts(answer)[1] == ("vanished" if status else "removed")


@pytest.mark.parametrize("members, cause", [
    ({"timer": "host"}, "timer"), ({"case_version": 2}, "work"), ({"params": {"n": 2}}, "work")])
def test_unlike_things_get_no_ratio(compare, members, cause):
    [entry] = gating(compare(document(result()), document(result(time=1, **members)), status=4))
    assert entry["cause"] == cause and "ratio" not in entry


def test_a_timer_that_failed_on_one_side_leaves_the_host_clock(compare):
    base = document(result(each_run={"host_samples_s": [2e-3]}))
    new = document(result(time=2e-3, timer="host", timer_reason="it read zero"))
    for files in ((base, new), (new, base)):
        assert "both by the host clock" in compare(*files, status=0, form="table")


def test_what_else_differs_is_listed(compare):
    base = document(result(each_run={"conditions": {"temperature_c": 40}}))
    new = document(result(source_hash="def", each_run={"conditions": {"temperature_c": 80}}),
                   driver="2.0", machine="attic")
    assert {(d["topic"], d["what"], d["base"], d["new"])
            for d in compare(base, new, status=0)["differences"]} == {
        ("machine", "name", "lab", "attic"), ("driver", "driver_version", "1.0", "2.0"),
        ("kernel", "source_hash", "abc", "def"), ("conditions", "temperature_c", "40", "80")}


def test_matching_across_machines(compare):
    base = document(result())
    moved = result(time=2e-3, target="gpu3/cuda/nvidia")
    elsewhere = document(moved, selection={"device": ["gpu3"]})
    assert "--match" in compare(base, elsewhere, status=4)["advice"][0]
    assert verdicts(compare(base, elsewhere, "--match", "model", status=1)) == ["slower"]
    other_card = document(result(time=2e-3), model="Another")
    assert gating(compare(base, other_card, status=4))[0]["cause"] == "device"
    compare(base, other_card, "--match", "model", status=4)
    assert verdicts(compare(base, other_card, "--match", "case", status=1)) == ["slower"]


@pytest.mark.parametrize("target, group, key, was, now, ratio, status", [
    (CPU, "calibration", "memory_s", 1, 1.15, 1.2, 4),
    (CPU, "calibration", "memory_s", 1, 1.02, 1.2, 1),
    (CPU, "calibration", "memory_s", 1, 1.15, 3, 1),
    (CPU, "conditions", "other_cpu_share", 0, 0.5, 1.8, 4),
    ("gpu0/cuda/nvidia", "calibration", "memory_s", 1, 2, 1.2, 1),
    ("gpu0/cuda/nvidia", "conditions", "clock_hz", 1.8e9, 1.5e9, 1.2, 4),
    ("gpu0/cuda/nvidia", "conditions", "clock_hz", 1.5e9, 1.8e9, 1.2, 1),
    ("gpu0/cuda/nvidia", "conditions", "other_processes", 0, 1, 3, 4)])
def test_drift_that_explains_a_change(compare, target, group, key, was, now, ratio, status):
    answer = compare(document(result(target=target, each_run={group: {key: was}})),
                     document(result(time=1e-3 * ratio, target=target,
                                     each_run={group: {key: now}})), status=status)
    assert ("gpuvet ab" in "".join(answer["advice"])) == (status == 4)


def test_markdown_fits_a_comment_and_keeps_text_as_text(compare):
    names = [f"case{i}|<b>@team" for i in range(1500)]
    base = document(*(result(name) for name in names), label="[x](y)\n# big")
    new = document(*(result(name, 2e-3 if i % 2 else 1e-3) for i, name in enumerate(names)))
    text = compare(base, new, status=1, form="markdown")
    assert len(text) < 65536 and text.startswith("### gpuvet: Regression: 750 slower, 750 same")
    assert not any(raw in text for raw in ("<b>", "@team", "[x](y)", "\n# big"))
    rows = [line for line in text.splitlines() if line.startswith("|")]
    assert {row.replace("\\|", "").count("|") for row in rows} == {8}


GOOD = json.dumps(document(result()), indent=1)


@pytest.mark.parametrize("text, message", [
    ("", "is empty"),
    (GOOD[:900], "not valid JSON"),
    ("[1]", "not a gpuvet result file"),
    (GOOD.replace('"version": 1', '"version": 2'), "use a newer gpuvet"),
    (GOOD.replace('"samples_s": [', '"samples_s": [1, -1,'), "results[0]: runs[0]: 'samples_s'"),
    (GOOD.replace('"samples_s": [', '"samples_s": [1, 0,'), "results[0]: runs[0]: 'samples_s'"),
    (GOOD.replace('"samples_s": [', '"samples_s": [1, "2",'), "results[0]: runs[0]: 'samples_s'"),
    (GOOD.replace('"pass"', '"wrong"'), "results[0]: it has times"),
    (GOOD.replace("2026-01-01T00:00:00Z", "Friday"), "'started' must be a time"),
    (json.dumps(document(result(), result())), "is there twice"),
    (json.dumps(document(result(runs=1001))), "limit of 1000"),
    ("\n" + "[" * 100000, ":2: nested deeper than the limit of 64"),
], ids=range(12))
def test_a_damaged_file_is_named_with_place_and_cause(gpuvet, tmp_path, text, message):
    (tmp_path / "good.json").write_text(GOOD)
    (tmp_path / "bad.json").write_text(text)
    for words in (["compare", "good.json"], ["export", "--format", "csv"]):
        said = gpuvet(*words, "bad.json", status=2).stderr
        assert "bad.json" in said and message in said


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(gpuvet, tmp_path, encoding):
    (tmp_path / "a.json").write_bytes(GOOD.replace("\n", "\r\n").encode(encoding))
    assert "1 same" in gpuvet("compare", "a.json", "a.json").stdout


@pytest.mark.parametrize("words, message", [
    (["a.json"], "two result files"), (["a", "b", "--gate", "setpu"], "nearest is 'setup'"),
    (["a", "b", "--threshold", "2,5"], "decimal point"), (["a", "b"], "cannot read a")])
def test_bad_usage(gpuvet, words, message):
    assert message in gpuvet("compare", *words, status=2).stderr


@pytest.mark.parametrize("was, now, verdict, status", [
    ("timeout", "wrong", "broken", 1), ("crash", "timeout", "failing", 0)])
def test_a_wrong_answer_is_news_after_another_failure(compare, was, now, verdict, status):
    answer = compare(document(result("other"), result(status=was)),
                     document(result("other"), result(status=now)), status=status)
    assert verdicts(answer) == ["same", verdict]


def test_a_baseline_that_was_cut_short_vouches_for_nothing_more(compare):
    base = document(result("other"), complete=False)
    answer = compare(base, document(result("other"), result(time=1)), status=4)
    assert gating(answer)[1]["cause"] == "unfinished"


def test_a_case_that_changed_its_size_is_not_passed(compare):
    answer = compare(document(result("other"), result()),
                     document(result("other"), result("saxpy[n=2]", time=1)), status=4)
    assert gating(answer)[1]["cause"] == "work" and "saxpy[n=2]" in gating(answer)[1]["reason"]
    compare(document(result()), document(result(), result("saxpy[n=2]")), status=0)


@pytest.mark.parametrize("match", ["model", "case"])
def test_losses_are_found_across_machines(compare, match):
    moved = result(target="gpu3/cuda/nvidia")
    base = document(result(), result(target="gpu0/vulkan/nvidia"))
    assert verdicts(compare(base, document(moved), "--match", match, status=1))[1] == "vanished"
    compare(base, document(moved, selection={"backend": ["cuda"]}), "--match", match, status=0)
    compare(base, document(moved, model="Another"), "--match", "case", status=0)
    two_cards = document(result(), result(target="gpu1/cuda/nvidia"))
    compare(two_cards, document(moved), "--match", match, status=0)
    cut_short = document(moved, complete=False)
    compare(document(result(), result("other")), cut_short, "--match", match, status=4)


def test_an_answer_that_is_no_longer_checked_is_told(compare):
    new = document({**result(), "status": "unchecked"})
    assert "status was pass, is unchecked" in compare(document(result()), new, status=0,
                                                      form="table")


@pytest.mark.parametrize("words", [
    ["compare", "large.json"], ["report", "--output", "a.html"], ["chart", "--output", "out"]])
def test_an_oversized_file_is_refused_by_its_size(gpuvet, tmp_path, words):
    with open(tmp_path / "large.json", "wb") as file:
        file.truncate(300 << 20)
    # Only a look at the file's size can tell it: a reader stops at the limit.
    said = gpuvet(*words, "large.json", status=2).stderr
    assert f"larger than the limit of {256 << 20} bytes: it has {300 << 20}" in said


def busy(processor, fastest, usual=None, *, seed=0, shared=True, loop=1, wall_loop=1, target=CPU):
    """A file whose runs' medians scatter widely, and whose least disturbed samples do not."""
    made = result(target=target, seed=seed, shared=shared)
    for index, run in enumerate(made["runs"]):
        time = run["samples_s"][1]
        disturbed = time * (usual or fastest) * (2 + index)
        run["samples_s"] = [time * fastest, disturbed, disturbed]
        run["calibration"] = {"memory_s": wall_loop, "scalar_processor_s": 1,
                              "memory_processor_s": loop, "parallel_processor_s": 1}
        if processor:
            run["processor_samples_s"] = [time * processor, time * (2 + index), time * 20]
    return document(made)


@pytest.mark.parametrize("new, verdict, status", [
    (busy(1, 1, seed=1), "same", 0),
    (busy(1.2, 1.2), "slower", 1),
    (busy(0.8, 0.8), "faster", 0),
    (busy(1, 1, 4, wall_loop=3), "same", 0),  # more load explains the medians
    (busy(1.2, 1.2, 4, wall_loop=3), "slower", 1)])
def test_processor_time_decides_on_a_busy_machine(compare, new, verdict, status):
    [entry] = gating(compare(busy(1, 1), new, status=status))
    assert (entry["verdict"], entry["evidence"]) == (verdict, "processor_time")
    assert entry["processor_ratio_low"] < entry["processor_ratio"] < entry["processor_ratio_high"]
    assert "cause" not in entry
    for form in ("table", "markdown"):
        assert "by processor time" in compare(busy(1, 1), new, status=status, form=form)


@pytest.mark.parametrize("base, new", [
    pytest.param(busy(1, 1), busy(1, 1.2, 1), id="it sleeps, or has lost threads"),
    pytest.param(busy(1, 1), busy(1, 1, 1.3), id="it stalls in most samples"),
    pytest.param(busy(1, 1), busy(1.5, 1), id="it spins while it waits"),
    pytest.param(busy(1, 1), busy(0.7, 1.2, 1), id="fewer threads use less in all"),
    pytest.param(busy(1, 1), busy(1.2, 1.2, loop=1.15), id="the processor itself slowed"),
    pytest.param(busy(None, 1), busy(1, 1), id="an older baseline"),
    pytest.param(busy(1, 1, shared=False), busy(1, 1, shared=False), id="the noise is its own"),
    pytest.param(*[busy(1, 1, target="gpu0/cuda/nvidia")] * 2, id="a GPU")])
def test_processor_time_does_not_vouch_for_what_it_cannot_see(compare, base, new):
    [entry] = gating(compare(base, new, status=4))
    assert (entry["verdict"], entry["evidence"]) == ("undecided", "elapsed_time")


@pytest.mark.parametrize("base, new, remark", [
    (busy(1, 1), busy(1.2, 1.2), "by processor time"),
    (document(result(each_run={"host_samples_s": [9e-3, 2e-3, 1e-3]})),
     document(result(time=3e-3, noise=0, timer="host", timer_reason="it read zero")),
     r"\+50\.0%.*Both by the host clock")])
def test_a_report_has_the_evidence_that_compare_has(gpuvet, base, new, remark):
    paths = [save(gpuvet.folder / name, made) for name, made in (("a.json", base), ("b.json", new))]
    gpuvet("report", *paths, "--output", "page.html")
    [row] = [line for line in (gpuvet.folder / "page.html").read_text().splitlines()
             if '<td class="status bad">slower' in line]
    assert re.search(remark, row)


def test_processor_time_never_overrules_elapsed_time(compare):
    [entry] = gating(compare(busy(1, 1), busy(1, 1, 20), status=1))
    assert (entry["verdict"], entry["evidence"]) == ("slower", "elapsed_time")
