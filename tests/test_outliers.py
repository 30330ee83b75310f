"""gpuvet outliers, on simulated fleets."""

import json
import random
import re

import pytest

from made import document, node, nodes, result, save

THREE = ("cuda", "opencl", "vulkan")


def answer(gpuvet, fleet, *words):
    for index, made in enumerate(fleet):
        save(gpuvet.folder / f"rack{index // 40}" / f"{index}.json", made)
    ran = gpuvet("outliers", ".", "--format", "json", *words, status=None)
    found = json.loads(ran.stdout)
    assert ran.returncode == bool(found["outliers"])
    return found


def named(*arguments):
    return sorted((each["machine"], each["kind"], *each["devices"])
                  for each in answer(*arguments)["outliers"])


def test_a_thousand_nodes(gpuvet):
    *slow, lacking = random.Random(1).sample(range(1000), 6)
    fleet = (node(f"n{index}", 1 if index == lacking else 2, 1.08 if index in slow else 1)
             for index in range(1000))
    assert {finding[:2] for finding in named(gpuvet, fleet)} == {
        *((f"n{index}", "slower") for index in slow), (f"n{lacking}", "missing-gpu")}


def test_each_kind_of_finding(gpuvet):
    fleet = nodes(12, gpus=2)
    fleet[0]["results"][-1] = result("x", target="gpu1/cuda/vendor", status="wrong")
    fleet[1]["results"].append(result("x", target="gpu0/cuda/vendor", status="timeout"))
    fleet[2] = node("n2", slow=[1, 1.2])
    fleet[3] = node("n3", gpus=2, driver="0.9")
    fleet[4]["devices"][1]["link_width"] = 4
    fleet[5] = node("n5", gpus=2, backends=["cuda"])
    fleet[6] = node("n6", gpus=0)
    fleet[7] = json.loads(json.dumps(fleet[7]).replace("opencl/vendor", "opencl/other"))
    assert named(gpuvet, fleet) == [
        ("n0", "wrong", "gpu1"), ("n1", "failed", "gpu0"), ("n2", "slower", "gpu1"),
        ("n3", "driver", "gpu0", "gpu1"), ("n4", "link", "gpu1"),
        ("n5", "missing-api", "gpu0", "gpu1"), ("n6", "missing-gpu"),
        ("n7", "driver", "gpu0", "gpu1")]
    assert {each["model"] for each in answer(gpuvet, [])["outliers"]} == {"Card"}
    table = gpuvet("outliers", ".", status=1).stdout
    for words in ("has cuda/vendor 0.9 where its peers have 1.0", "x4 where its peers have x16",
                  "lacks opencl/vendor", "has 0 Card where its peers have 2", "8 of 12 machines"):
        assert words in table


def test_one_slow_gpu_in_one_machine_and_the_threshold(gpuvet):
    fleet = [node("box", slow=[1] * 7 + [1.1], noise=0.005)]
    assert named(gpuvet, fleet) == [("box", "slower", "gpu7")]
    assert named(gpuvet, fleet, "--threshold", "15") == []


def slowed(name, factor, **members):
    """A node with three backends, on which only the results with these members are slow."""
    made, slow = (node(name, slow=each, backends=THREE) for each in (1, factor))
    made["results"] = [late if members.items() <= usual.items() else usual
                       for usual, late in zip(made["results"], slow["results"])]
    return made


def test_slow_on_one_case_or_one_api(gpuvet):
    fleet = nodes(12, backends=THREE) + [
        slowed("clock", 1.5, case="case2"), slowed("api", 2, backend="vulkan"),
        slowed("spike", 9, case="case1", backend="cuda"), slowed("little", 1.07, case="case0")]
    found = answer(gpuvet, fleet)["outliers"]
    parts = {each["machine"]: re.search(r"on (\S+), over", each["reason"])[1] for each in found}
    assert parts == {"api": "vulkan/vendor", "clock": "case2"}
    assert named(gpuvet, changed(fleet, "results", timer="host")) == []


def test_a_device_that_could_not_be_compared_is_told(gpuvet):
    assert named(gpuvet, nodes(4) + changed([node("busy")], "results", shared=True)) == []
    assert re.search("^not compared.*: busy$", gpuvet("outliers", ".").stdout, re.M)


def test_lost_gpus_are_named_even_where_that_is_common(gpuvet):
    dead = nodes(3, "dead", gpus=0)
    for made in dead:
        made["devices"] = [{"id": "gpu0", "kind": "gpu", "model": "PCI device 10de:2335"}]
    fleet = nodes(8) + dead + nodes(8, "full", gpus=4, processor="Big") + nodes(
        2, "short", gpus=3, processor="Big")
    assert named(gpuvet, fleet) == [(name, "missing-gpu") for name in
                                    ("dead0", "dead1", "dead2", "short0", "short1")]


def changed(fleet, part, **members):
    for made in fleet:
        for each in made[part]:
            each.update(members)
    return fleet


def narrow_slot(fleet):
    for made in fleet:
        made["devices"][2]["link_width"] = 8
    return fleet


@pytest.mark.parametrize("fleet", [
    pytest.param(lambda: [node("a"), node("b", slow=2, driver="2.0")], id="two machines"),
    pytest.param(lambda: [node("a", gpus=8), node("b", driver="2.0")], id="one vote a machine"),
    pytest.param(lambda: nodes(4) + nodes(4, "new", driver="2.0"), id="no majority"),
    pytest.param(lambda: nodes(60, noise=0.3), id="noise"),
    pytest.param(lambda: nodes(9) + [node("fast", slow=0.5)], id="faster"),
    pytest.param(lambda: nodes(9) + [node("old", slow=3, model="Old", driver="0")], id="model"),
    pytest.param(lambda: nodes(9) + changed([node("cut", slow=2)], "devices", device_id=7),
                 id="chip"),
    pytest.param(lambda: nodes(9) + [node("login", gpus=0, processor="Small")], id="processor"),
    pytest.param(lambda: nodes(9, gpus=4) + nodes(3, "half", gpus=2) + nodes(3, "cpu", gpus=0),
                 id="built with fewer"),
    pytest.param(lambda: narrow_slot(nodes(5, gpus=3)), id="narrow slot"),
    pytest.param(lambda: nodes(9) + [node("short", cases=1, complete=False)], id="incomplete"),
    pytest.param(lambda: nodes(9) + [node("debug", slow=2, selection={"debug": True})], id="debug"),
    *(pytest.param(lambda members=members: nodes(9) + changed([node("odd", slow=2)], "results",
                                                              **members), id=next(iter(members)))
      for members in ({"variant": "other"}, {"source_hash": "new"}, {"case_version": 2},
                      {"timer": "host"}, {"shared": True})),
    pytest.param(lambda: [document(result(status="wrong", expected=True),
                                   result("b", status="crash", unconfirmed=True),
                                   result("c", status="skip"))], id="no news"),
])
def test_no_false_alarm(gpuvet, fleet):
    assert named(gpuvet, fleet()) == []


def test_only_the_latest_file_counts_and_bad_ones_are_passed_over(gpuvet):
    (gpuvet.folder / "cut.json").write_text('{"format": "gpuvet-result", ')
    earlier = "2026-01-01T01:00:00+02:00"
    fleet = nodes(8) + [node("n1", slow=2, started=earlier), node("n9", started=earlier),
                        node("n9", slow=2, complete=False)]
    found = answer(gpuvet, fleet)
    assert [each["machine"] for each in found["outliers"]] == ["n9"]
    assert [each["file"] for each in found["skipped"]] == ["./cut.json"]
    ran = gpuvet("outliers", ".", status=1)
    assert "passed over: ./cut.json" in ran.stderr and "the run of n9 is not complete" in ran.stdout


def test_devices_and_targets_of_any_shape(gpuvet):
    odd = [{**node(f"odd{index}"), "devices": devices, "targets": [{}, 1, {"device": "gpu0"}]}
           for index, devices in enumerate([[], [None, {}], [{"id": "gpu0", "link_width": "x"}]])]
    assert len(answer(gpuvet, nodes(3) + odd)["machines"]) == 6


@pytest.mark.parametrize("words, message", [
    ((), "needs a folder"), ((".",), "no result file could be read"), (("gone",), "cannot read")])
def test_nothing_to_read(gpuvet, words, message):
    assert message in gpuvet("outliers", *words, status=2).stderr
