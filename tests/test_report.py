"""gpuvet report: what the page says, and how a browser shows it."""

import base64
import html
import io
import json
import re
import shutil
import subprocess

import pytest
from PIL import Image

from driver import PROGRAM, ROOT
from fabricate import (AWKWARD, CPU, CUDA, GL, OPENCL, TWENTY, VULKAN, benchmark, conformance,
                       document, everything, peaks, save)
from made import node, nodes

DESKTOP, PHONE, SMALL_PHONE = 1280, 390, 360
BY_CSS = "css selector"

# The texts of an SVG that leave it, cross another or are small.
FIND_CLASHES = """
const frame = document.createElement("div");
frame.innerHTML = arguments[0].slice(arguments[0].indexOf("<svg"));
document.body.append(frame);
const edge = frame.firstChild.getBoundingClientRect(), faults = [];
const boxes = [...frame.querySelectorAll("text")].filter(text => text.textContent.trim())
    .map(text => [text.textContent, text.getBoundingClientRect()]);
boxes.forEach(([text, a], i) => {
  if (a.left < edge.left || a.right > edge.right || a.top < edge.top || a.bottom > edge.bottom ||
      a.height < 13) faults.push(text);
  for (const [other, b] of boxes.slice(0, i))
    if (a.left < b.right && b.left < a.right && a.top + 1 < b.bottom && b.top + 1 < a.bottom)
      faults.push(text + " over " + other);
});
frame.remove();
return boxes.length > 3 ? faults : ["no text"];
"""

# Unfolds all, and gives the cells that leave the screen or whose text leaves them.
FIND_CUT_CELLS = """
document.querySelectorAll("details").forEach(fold => fold.open = true);
return [...document.querySelectorAll("th, td, .peaks p")].filter(cell =>
    cell.getBoundingClientRect().right > arguments[0] || cell.scrollWidth > cell.clientWidth + 1
).map(cell => cell.textContent);
"""


@pytest.fixture(scope="module")
def browser():
    # Only the full tier installs Selenium.
    from selenium import webdriver
    from selenium.webdriver.chrome.service import Service

    options = webdriver.ChromeOptions()
    # The sandbox does not start as root, or in most containers. No name resolves.
    for flag in ("--headless", "--no-sandbox", "--disable-dev-shm-usage", "--disable-gpu",
                 "--host-resolver-rules=MAP * ~NOTFOUND"):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as chrome:
        yield chrome


def visit(browser, path, width=DESKTOP, scripts=True):
    """Open a page, which must log nothing and ask for nothing but itself."""
    browser.get("about:blank")
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
        "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": width < DESKTOP})
    browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": not scripts})
    browser.get_log("performance")
    browser.get(path.as_uri())
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    asked = {event["params"]["request"]["url"] for event in events
             if event["method"] == "Network.requestWillBeSent"}
    assert {url for url in asked if not url.startswith("data:")} == {path.as_uri()}
    assert browser.get_log("browser") == []


def shown(browser, selector):
    return [element.text for element in browser.find_elements(BY_CSS, selector)]


def report(gpuvet, *inputs, **options):
    files = [save(gpuvet.folder / f"{n}.json", each) if isinstance(each, dict) else each
             for n, each in enumerate(inputs)]
    gpuvet.last = gpuvet("report", *files, "--output", "page.html", **options)
    return gpuvet.folder / "page.html"


def words(path, pattern):
    """The text of each part of the page that the pattern's group matches."""
    return [" ".join(html.unescape(re.sub("<[^>]*>", "", re.sub("<(td|dd|p)\\b", r" \g<0>", part)))
                     .split()) for part in re.findall(pattern, path.read_text(), re.DOTALL)]


def findings(path):
    return words(path, r"<li>(.*?)(?=<li|</ul>)")


def evidence(path):
    [box] = re.findall(r"<div id=verdict.*?</dl>", path.read_text(), re.DOTALL)
    part = path.with_name("verdict.html")
    part.write_text(box)
    return words(part, r"<dt>(.*?)(?=<dt>|</dl>)")


def embedded(path, kind):
    return [base64.b64decode(data)
            for data in re.findall(f'data:image/{kind}[+a-z]*;base64,([^"]*)', path.read_text())]


def saxpy(target, time_s=1e-3, status="pass", **more):
    return benchmark("saxpy", {"n": 1024}, target, time_s, status, **more)


@pytest.mark.parametrize("targets, names", [
    ([CUDA], {}), (TWENTY, {}),
    ([CPU, CUDA], {"label": " ".join(AWKWARD), "machine": "W" * 90, "model": AWKWARD[3]}),
], ids=["one", "twenty", "awkward"])
def test_the_page_fits_a_desk_and_a_phone(gpuvet, browser, targets, names):
    page = report(gpuvet, everything(gpuvet.folder / "runs", targets, **names))
    for width, chart_width in ((SMALL_PHONE, 360), (PHONE, 360), (DESKTOP, 560)):
        visit(browser, page, width)
        assert browser.execute_script(FIND_CUT_CELLS, width) == []
        assert browser.execute_script("return document.documentElement.scrollWidth") <= width
        sizes = browser.execute_script("""return [...document.images].filter(
            image => image.offsetParent).map(image => [image.naturalWidth, image.width])""")
        assert len(sizes) > 3 and {tuple(size) for size in sizes} == {(chart_width,) * 2}
    assert shown(browser, "h2") == ["Failures", "Comparison", "History", "Rooflines and sweeps",
                                    "Benchmarks", "Conformance", "Machines and devices", "Files"]
    assert browser.execute_script("""return [...document.links].filter(
        link => !document.getElementById(link.hash.slice(1))).length""") == 0
    assert len(shown(browser, "script")) == 1
    browser.get("about:blank")
    for svg in embedded(page, "svg"):
        assert browser.execute_script(FIND_CLASHES, svg.decode()) == []


def test_the_published_page_is_short_and_answers_on_its_first_screen(gpuvet, browser):
    page = report(gpuvet, ROOT / "results" / "published")
    assert page.stat().st_size < 4 << 20
    visit(browser, page)
    assert browser.execute_script("return document.documentElement.scrollHeight") < 8000
    assert len(shown(browser, ".workloads h3")) == 4 and shown(browser, ".peaks .value")
    assert browser.execute_script(
        "return document.getElementById('overview').getBoundingClientRect().bottom") <= 800
    visit(browser, page, PHONE)
    assert browser.execute_script(FIND_CUT_CELLS, PHONE) == []
    assert browser.execute_script("return document.documentElement.scrollWidth") <= PHONE


def test_peaks_and_the_lead_over_the_cpu(gpuvet):
    """The CPU has a smaller size, so that only rates compare. Nothing wrong or unchecked leads."""
    on_cpu = [benchmark("saxpy", {"n": 8}, CPU, 1e-3, work=2e7),
              benchmark("saxpy", {"n": 8, "precision": "f64"}, CPU, 1e-3, work=9e7)]
    on_gpu = [saxpy(CUDA), saxpy(OPENCL, 4e-3), saxpy(GL, 1e-6, "unchecked"),
              saxpy(VULKAN, 0, "wrong")]
    page = report(gpuvet, document(on_cpu), document(on_gpu + peaks([CUDA])))
    assert words(page, r"<p class=subject>(.*?)</p>") == ["Model 9000"]
    assert words(page, r"<div><h3>(.*?)</div>\n")[0] == (
        "Memory bandwidth 3.33 TB/s 83% of 4.00 TB/s stream triad on cuda")
    assert words(page, r"<h3 title=.*?>(.*?)</h3>") == ["saxpy 50× the CPU"]
    assert words(page, r"<th scope=row>(.*?)(?=<tr>|</table>)") == [
        "cuda 1.00 TB/s", "opencl 250 GB/s", "gl unchecked", "vulkan wrong", "CPU 20.0 GB/s"]


@pytest.mark.parametrize("mark", ["", "~"])
def test_the_first_screen_marks_the_rates_of_a_shared_device(gpuvet, mark):
    results = [{**result, "shared": bool(mark)} for result in [saxpy(CUDA), *peaks([CUDA])]]
    page = report(gpuvet, document(results))
    assert words(page, r"<p class=value>(.*?)</p>")[0] == f"{mark}3.33 TB/s"
    assert words(page, r"<th scope=row>(.*?)</table>") == [f"cuda {mark}1.00 TB/s"]
    assert ("this rate may be far too low" in page.read_text()) == bool(mark)
    assert (b"Other processes" in embedded(page, "svg")[0]) == bool(mark)


@pytest.mark.parametrize("variant", ["plain", "vector"])
def test_workloads_say_if_the_kernels_differ(gpuvet, variant):
    page = report(gpuvet, document([saxpy(CUDA, variant=variant), saxpy(GL)]))
    assert ("not all with the same kernel" in page.read_text()) == (variant != "plain")


@pytest.mark.parametrize("shared, caveat", [(False, ""), (True, "; no speed was compared")])
def test_a_fleet_says_if_no_speed_was_compared(gpuvet, shared, caveat):
    page = report(gpuvet, *(document([saxpy(GL, shared=shared)], name) for name in "abc"))
    assert evidence(page)[-1] == f"Fleet 0 of 3 machines stand out{caveat}"


def test_a_machine_is_shown_once_unless_its_driver_changed(gpuvet):
    runs = [document([result], day=day) for day, result in enumerate(
        [saxpy(CUDA), conformance("a/b", GL, "wrong"), conformance("a/c", GL)])]
    assert report(gpuvet, *runs).read_text().count("<dt>name<dd>rig") == 1
    runs[2]["targets"][0]["driver_version"] = "2.0"
    page = report(gpuvet, *runs)
    assert page.read_text().count("<dt>name<dd>rig") == 2
    assert words(page, r"<h4>(wrong on .*?)</h4>") == [f"wrong on {GL} Model 9000, Vendor 1.0"]


@pytest.mark.parametrize("base, new, claim", [
    ([conformance("a/b", GL)], [conformance("a/b", GL)],
     "No time was compared. Statuses: 1 the same"),
    ([saxpy(GL, runs=1)], [saxpy(GL, 1, runs=1)], "Compute times: 1 could not be judged"),
    ([saxpy(GL, runs=9), saxpy(CUDA, runs=9)], [saxpy(GL, runs=9), saxpy(CUDA, 1e-4, runs=9)],
     "Compute times: 1 faster, 1 the same"),
])
def test_a_comparison_says_what_it_compared(gpuvet, base, new, claim):
    assert evidence(report(gpuvet, document(base), document(new)))[-1] == f"Baseline {claim}"


def test_files_of_different_work_have_no_baseline_unless_something_broke(gpuvet):
    tests = [conformance(f"a/{n}", GL) for n in range(5)]
    runs = [document([saxpy(GL)]), document(tests, day=1)]
    one = {"selection": {"planned": [{"name": "a/0", "target": GL}]}}
    page = report(gpuvet, *runs, {**document(tests[:1], day=2), **one})
    assert "Baseline" not in page.read_text()
    page = report(gpuvet, *runs, {**document([conformance("a/0", GL, "wrong")], day=2), **one})
    assert evidence(page)[-1] == "Baseline No time was compared. Statuses: 1 newly failing"


def test_a_failure_hides_no_other_finding(gpuvet):
    base = document([saxpy(GL, runs=9), saxpy(CUDA, runs=9), saxpy(CPU, runs=9)])
    new = document([saxpy(GL, 1.5e-3, runs=9), saxpy(CUDA, 3e-3, runs=9), saxpy(CPU, runs=9),
                    conformance("a/b", GL, "wrong"), conformance("a/b", CUDA, "crash"),
                    conformance("a/c", GL, unexpected_pass=True, expectation="bug 12"),
                    conformance("a/d", GL, "wrong", expected=True), conformance("a/e", GL, "skip")])
    new["missing"] = [{"backend": "cuda", "reason": "", "status": "crash"}]
    page = report(gpuvet, base, new)
    assert findings(page) == [
        "a/b: wrong on gpu0/gl; crash on gpu0/cuda", "a/c: unexpected pass on gpu0/gl",
        "saxpy: 200% slower on gpu0/cuda [n=1024]", "saxpy: 50% slower on gpu0/gl [n=1024]",
        "1 driver failed to start", "Known faults made 1 test fail on some target, as expected"]
    assert evidence(page)[1] == ("Conformance 1 passed, 2 failed, 1 failed as expected, "
                                 "1 expected to fail but passed, 1 skipped, on 2 targets")
    assert "<dd>bug 12" in page.read_text()


def test_a_lasting_slowdown_is_a_finding(gpuvet):
    page = report(gpuvet, everything(gpuvet.folder / "runs", [CUDA]), env={"PATH": "/nowhere"})
    assert re.fullmatch(rf"mandelbox: became (49|50|51)% slower on {CUDA}, "
                        r"with the run of 2025-01-07 \[width=1820\]", findings(page)[-1])


def test_a_fault_shows_its_kernel_and_known_ones_stand_apart(gpuvet):
    known = {"expected": True, "expectation": "the loop is dropped", "kernel": "r = a < b;"}
    page = report(gpuvet, document([
        conformance("a/b", GL, "wrong", **known), conformance("a/b", CUDA, "wrong", **known),
        conformance("fuzz/wrong-loop", GL, "wrong", kernel="KERNEL { gl }"),
        conformance("fuzz/wrong-loop", CUDA, "wrong", kernel="KERNEL { cuda }")]))
    assert words(page, "<h1>(.*?)</h1>") == ["Generated programs failed in 2 ways"]
    assert words(page, "<pre class=kernel>(.*?)</pre>") == [
        "KERNEL { gl }", "KERNEL { cuda }", "r = a < b;"]
    assert words(page, "<section id=known>.*?<summary>(.*?)</summary>") == [
        "a/b wrong on gpu0/gl and gpu0/cuda: the loop is dropped"]


def test_a_link_unfolds_its_failure(gpuvet, browser):
    visit(browser, report(gpuvet, document([conformance(f"a/{n}", GL, "wrong", kernel=f"r = {n};")
                                            for n in range(4)])))
    assert shown(browser, ".kernel") == ["r = 0;", "r = 1;", "", ""]
    browser.find_elements(BY_CSS, "#verdict li a")[3].click()
    assert shown(browser, ".kernel") == ["r = 0;", "r = 1;", "", "r = 3;"]


def test_tables_sort_by_value_and_stand_without_scripts(gpuvet, browser):
    page = report(gpuvet, document([saxpy(VULKAN, 0, "wrong"), saxpy(CPU, 2), saxpy(CUDA, 9e-4),
                                    saxpy(GL, 0.03)]))
    visit(browser, page)
    times = "#benchmarks td:nth-child(3)"
    for expected in (["900 µs", "30.0 ms", "2.00 s", ""], ["2.00 s", "30.0 ms", "900 µs", ""]):
        browser.find_element(BY_CSS, "#benchmarks th:nth-child(3) button").click()
        assert shown(browser, times) == expected
    visit(browser, page, scripts=False)
    assert shown(browser, "button") == []
    assert shown(browser, times) == ["", "2.00 s", "900 µs", "30.0 ms"]
    assert shown(browser, "h1") == ["1 of 4 results failed"]


def test_failures_are_shown_literally_with_their_commands(gpuvet, browser):
    results = [{**conformance(f"topic/{n}", CUDA, "wrong"), "reason": text, "command": text,
                "kernel": text, "expectation": text}
               for n, text in enumerate(AWKWARD)] + [conformance("topic/0", GL)]
    visit(browser, report(gpuvet, document(results, label=AWKWARD[3])))
    for selector in (".reason", ".command", ".kernel"):
        assert [element.get_attribute("textContent")
                for element in browser.find_elements(BY_CSS, selector)] == AWKWARD
    assert browser.execute_script(FIND_CUT_CELLS, DESKTOP) == []
    assert shown(browser, ".matrix tbody td")[:4] == ["wrong", "pass", "wrong", ""]
    assert browser.title == f"gpuvet: rig, {AWKWARD[3]}"


@pytest.mark.parametrize("documents, tone, headline", [
    ([document([saxpy(CPU), saxpy(GL)])], "good", "All 2 checked results passed"),
    ([document([saxpy(CPU), saxpy(GL), saxpy(CUDA, 0, "skip")])],
     "good", "All 2 checked results passed"),
    ([document([saxpy(CPU), saxpy(GL, 0, "wrong"), saxpy(CUDA, 0, "skip")])],
     "bad", "1 of 2 results failed"),
    ([document([conformance("programs", GL)])], "good", "No generated program failed"),
    ([document([saxpy(CPU), saxpy(GL, 0, "crash", expected=True)])],
     "good", "No unexpected failure"),
    ([document([saxpy(CPU, status="unchecked"), saxpy(GL, 0, "skip")])],
     "doubtful", "No answer was checked"),
    ([document([saxpy(CPU, unexpected_pass=True)])], "bad", "1 expected failure passed"),
    ([document([])], "doubtful", "No answer was checked"),
    ([{**document([saxpy(CPU)]), "complete": False}], "doubtful", "The run is not complete"),
    ([{**document([saxpy(CPU)]), "missing": [{"backend": "gl", "reason": "", "status": "crash"}]}],
     "bad", "1 driver failed to start"),
    ([document([saxpy(GL, 1, runs=9)]), document([saxpy(GL, 2, runs=9)])],
     "bad", "1 result got slower"),
    ([document([saxpy(GL, 1, runs=1)]), document([saxpy(GL, 1000, runs=1)])],
     "doubtful", "Can't tell whether 1 result got slower"),
    ([document([saxpy(GL, 1 + (day >= 6), runs=9)], day=day) for day in range(12)],
     "doubtful", "The one checked result passed"),
    ([document([saxpy(GL, 1, runs=9)]), document([saxpy(GL, 2, runs=9)], "slow machine")],
     "good", "All 2 checked results passed"),
    ([document([saxpy(GL, 0, "wrong")]), document([saxpy(GL)])],
     "good", "The one checked result passed"),
    ([document([saxpy(GL, 0, "wrong")]), document([saxpy(GL)], model="Another")],
     "bad", "1 of 2 results failed"),
    ([document([conformance("a/b", GL, "wrong")]), document([saxpy(GL)])],
     "bad", "1 of 2 results failed"),
])
def test_verdict(gpuvet, documents, tone, headline):
    page = report(gpuvet, *documents).read_text()
    assert re.search(r"<div id=verdict class=(\w+).*?<h1>(.*?)<", page).groups() == (
        tone, headline)


def test_a_long_matrix_keeps_its_targets_in_view(gpuvet, browser):
    results = [conformance(f"a/{n}", GL, "wrong" if n == 250 else "pass") for n in range(300)]
    page = report(gpuvet, document(results))
    for width in (PHONE, DESKTOP):
        visit(browser, page, width)
        assert browser.execute_script(FIND_CUT_CELLS, width) == []
        assert shown(browser, ".matrix tbody tr:nth-child(-n+2) th") == ["a/250", "a/0"]
        assert browser.execute_script("""
            document.querySelector(".matrix tbody tr:nth-child(200)").scrollIntoView(false);
            return document.querySelector(".matrix thead").getBoundingClientRect().top""") >= 0


def test_pictures_travel_with_their_result_file(gpuvet):
    [result] = gpuvet.run("mandelbox", "--backend", "gl", "--images", "pictures")["results"]
    with Image.open(gpuvet.folder / result["image"]) as picture:
        pixels = picture.tobytes()
    (gpuvet.folder / "sent").mkdir()
    for name in ("pictures", "result.json"):
        (gpuvet.folder / name).rename(gpuvet.folder / "sent" / name)
    [png] = embedded(report(gpuvet, "sent"), "png")
    assert Image.open(io.BytesIO(png)).tobytes() == pixels


def test_one_wrong_pixel_survives_shrinking(gpuvet):
    name = "saxpy_n=1024_-gpu0_gl_vendor-difference.png"
    picture = Image.new("RGB", (2000, 1000))
    picture.putpixel((1001, 7), (255, 0, 0))
    picture.save(gpuvet.folder / name)
    page = report(gpuvet, document([saxpy(GL, 0, "wrong", difference_image=name)]))
    small = Image.open(io.BytesIO(*embedded(page, "png")))
    assert small.size == (500, 250) and small.getpixel((250, 1)) == (255, 0, 0)


def test_a_result_file_cannot_pull_in_other_files(gpuvet):
    private = gpuvet.folder / "holiday-a_b_c.png"
    Image.new("RGB", (4, 4)).save(private)
    (gpuvet.folder / "saxpy_n=1_-gpu0_gl_vendor.png").symlink_to(private)
    (gpuvet.folder / "saxpy_n=2_-gpu0_gl_vendor.png").write_text("a private note")
    results = [benchmark("saxpy", {"n": n}, GL, 1, image=f"saxpy_n={n}_-gpu0_gl_vendor.png")
               for n in (1, 2, 3)]
    results += [saxpy(GL, image=str(private)),
                {**saxpy("a/b/c", image=private.name), "name": "holiday"}]
    page = report(gpuvet, document(results))
    assert embedded(page, "png") == []
    assert page.read_text().count("Not shown") == 5


def test_without_gnuplot_the_tables_stay(gpuvet):
    page = report(gpuvet, document([saxpy(CUDA), *peaks([CUDA])]),
                  env={"PATH": "/nowhere"}).read_text()
    assert "apt-get install gnuplot-nox" in gpuvet.last.stderr
    assert "gnuplot-nox" in page and "1.00 TB/s" in page and "<img" not in page


def test_a_bad_file_in_a_folder_is_named(gpuvet):
    save(gpuvet.folder / "runs" / "good.json", document([saxpy(CUDA)]))
    (gpuvet.folder / "runs" / "bad.json").write_text("")
    page = report(gpuvet, "runs").read_text()
    assert "Passed over: runs/bad.json is empty" in page and "id=verdict class=doubtful" in page


def test_refusals_lose_nothing(gpuvet):
    page = report(gpuvet, document([saxpy(CUDA)]))
    shutil.copy(gpuvet.folder / "0.json", gpuvet.folder / "copy")
    before = {path: path.read_bytes() for path in gpuvet.folder.iterdir()}
    for words, status, message in [
            (["0.json"], 2, "--output FILE.html"),
            (["--output", "0.json", "copy"], 2, "names results"),
            (["--output", "./copy", "copy"], 2, "names results"),
            (["--output", page, page.with_name("gone")], 2, "gone"),
            (["--output", "copy/page.html", "0.json"], 3, "cannot write")]:
        assert message in gpuvet("report", *words, status=status).stderr
    assert {path: path.read_bytes() for path in gpuvet.folder.iterdir()} == before


def test_too_many_files_are_refused(gpuvet):
    for number in range(1001):
        (gpuvet.folder / f"{number}.json").touch()
    assert "limit of 1000" in gpuvet("report", ".", "--output", "page.html", status=2).stderr


@pytest.mark.parametrize("flags, status, pages", [
    ([], 0, 1), (["--output", "my run.json", "--inject", "nan"], 1, 1), (["--dry-run"], 0, 0)])
def test_quickstart_ends_with_the_report(tmp_path, flags, status, pages):
    """Its own steps, in a tree where installing and building are done."""
    for folder in ("scripts", "build"):
        (tmp_path / folder).mkdir()
    shutil.copy(ROOT / "scripts" / "quickstart", tmp_path / "scripts")
    (tmp_path / "scripts" / "packages.sh").write_text(
        (ROOT / "scripts" / "packages.sh").read_text()
        + "install_missing() { :; }\nbuild_in() { :; }\n")
    (tmp_path / "build" / "gpuvet").symlink_to(PROGRAM)
    done = subprocess.run(
        [tmp_path / "scripts" / "quickstart", "saxpy", "--device", "cpu", "--backend", "gl",
         "--size", "tiny", "--budget", "0", *flags], capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    written = list(tmp_path.rglob("*.html"))
    assert len(written) == pages
    for page in written:
        assert done.stderr.endswith(f"the report is in {page}\n")


def test_a_fleet(gpuvet, browser):
    fleet = nodes(40, gpus=2) + [node(AWKWARD[3], slow=[1, 1.2]), node("z", gpus=1)]
    page = report(gpuvet, *fleet)
    for width in (PHONE, DESKTOP):
        visit(browser, page, width)
        assert browser.execute_script("return document.documentElement.scrollWidth") <= width
    assert shown(browser, "h1") == ["2 of 42 machines stand out"]
    assert shown(browser, "#fleet > table td:first-child") == [AWKWARD[3], "z"]
    assert [len(browser.find_elements(BY_CSS, f"#fleet {part}"))
            for part in ("circle", "circle.bad", "details tbody tr")] == [83, 1, 42]
    in_full = shown(browser, "#benchmarks h3")
    assert len(in_full) == 6 and {AWKWARD[3], "z"} <= set(in_full)
    visit(browser, report(gpuvet, *fleet[:3]))
    assert shown(browser, "h1") == ["All 48 checked results passed"]
