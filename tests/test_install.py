"""gpuvet as it is installed, and as users other than its builder run it."""

import fcntl
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

import manual
from driver import PROGRAM, ROOT, Gpuvet, load

QUICK = ("run", "saxpy", "--size", "tiny", "--budget", "0", "--device", "cpu")


def output(*words, **options):
    return subprocess.run(list(map(str, words)), check=True, stdout=subprocess.PIPE, text=True,
                          **options).stdout


def passed(path):
    return {result["backend"] for result in load(path)["results"] if result["status"] == "pass"}


def check_installed_manual(gpuvet, folder):
    pages = manual.pages(folder)
    assert [page.name for page in pages] == [page.name for page in manual.PAGES]
    for page in [*pages, folder / manual.PUBLISHED]:
        assert list(manual.broken_links(page)) == [], page
        for script in manual.scripts(page):
            for words in manual.commands(script):
                gpuvet(*words, "--help")
    shutil.copytree(folder / "docs/examples", gpuvet.folder / "examples")
    scripts = sorted((gpuvet.folder / "examples").glob("*.lua"))
    gpuvet("run", *scripts, "--size", "tiny", "--budget", "0", "--backend", "gl")
    gpuvet("report", folder / "results/published", "--output", "published.html")


def flags_by_command(gpuvet):
    commands = re.findall(r"^  (\w+) ", gpuvet("--help").stdout, re.M)
    assert {"run", "fleet", "outliers"} <= set(commands)
    return {command: set(re.findall(r"^  (--[\w-]+)", gpuvet(command, "--help").stdout, re.M))
            for command in commands}


@pytest.mark.full
@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="the source is no git checkout")
def test_from_git_with_clang_and_one_api_off_and_the_source_gone(tmp_path):
    source, prefix = tmp_path / "the source", tmp_path / "prefix"
    output("git", "clone", "--quiet", ROOT.as_uri(), source)
    commit = output("git", "rev-parse", "--short=12", "HEAD", cwd=source).strip()
    output("meson", "setup", "build", "--prefix", prefix, "--buildtype=plain", "-Dwerror=true",
           "-Dvulkan=disabled", cwd=source, env={**os.environ, "CC": "clang"})
    output("meson", "install", "-C", "build", cwd=source)
    shutil.rmtree(source)
    gpuvet = Gpuvet(tmp_path, prefix / "bin/gpuvet")
    assert f"({commit})" in gpuvet("--version").stdout
    gpuvet(*QUICK, "--backend", "cpu,gl,vulkan", "--output", "out.json", status=3)
    assert passed(tmp_path / "out.json") == {"cpu", "gl"}
    gpuvet("report", "out.json", "--output", "out.html")
    for path in ("man/man1/gpuvet.1", "bash-completion/completions/gpuvet.bash",
                 "doc/gpuvet/LICENSE", "doc/gpuvet/docs/install.md"):
        assert (prefix / "share" / path).stat().st_size > 0


@pytest.mark.full
def test_the_deb_runs_and_depends_on_what_it_loads(tmp_path):
    deb = output(ROOT / "scripts/deb", PROGRAM.parent, tmp_path / "a folder").strip()
    output("dpkg-deb", "--extract", deb, tmp_path / "root")
    gpuvet = Gpuvet(tmp_path, tmp_path / "root/usr/bin/gpuvet")
    gpuvet(*QUICK, "--backend", "cpu,opencl,vulkan,gl,gles", "--output", "out.json")
    assert len(passed(tmp_path / "out.json")) == 5
    gpuvet("run", "--size", "tiny", "--budget", "0", "--backend", "gl", "--output", "core.json")
    assert [result["status"] for result in load(tmp_path / "core.json")["results"]] == ["pass"] * 4
    check_installed_manual(gpuvet, tmp_path / "root/usr/share/doc/gpuvet")
    depends = set(re.findall(r"[\w+.-]+", output("dpkg-deb", "--field", deb, "Depends")))
    linked = re.findall(r"NEEDED +(lib\S+)", output("objdump", "-p", gpuvet.program))
    loaders = ["libOpenCL.so.1", "libvulkan.so.1", "libEGL.so.1", "libOpenGL.so.0",
               "libGLESv2.so.2"]
    for library in linked + loaders:
        assert library.encode() in gpuvet.program.read_bytes()
        owners = re.findall(r"^[\w+.-]+", output("dpkg", "--search", f"*/{library}"), re.M)
        assert depends & set(owners), library


@pytest.mark.parametrize("manager, words", [("dnf", "Fedora.*dnf install .* glslang-devel "),
                                            ("pacman", "Arch.*pacman -S .* glslang ")])
def test_other_distributions_are_told_their_packages(tmp_path, manager, words):
    (tmp_path / manager).symlink_to(shutil.which("false"))
    done = subprocess.run(["/bin/sh", "-ec", ". scripts/packages.sh; install_missing glslang-dev"],
                          cwd=ROOT, env={"PATH": str(tmp_path)}, capture_output=True, text=True)
    assert done.returncode == 0 and "has not been tried" in done.stderr
    assert re.search(words, done.stderr, re.S)


def test_a_build_needs_no_file_of_glslangs_and_says_what_it_left_out(tmp_path):
    for folder in output("pkg-config", "--variable=pc_path", "pkg-config").strip().split(":"):
        for path in Path(folder).glob("*.pc"):
            if path.stem not in ("glslang", "epoxy"):
                shutil.copy(path, tmp_path)
    # The compiling is left out, and with it all but the script's own last words.
    script = '. scripts/packages.sh; ninja() { :; }; build_in "$1" -Dopencl=disabled'
    done = subprocess.run(["sh", "-ec", script, "sh", tmp_path / "build"], cwd=ROOT, text=True,
                          env={**os.environ, "PKG_CONFIG_LIBDIR": str(tmp_path)},
                          capture_output=True, check=True)
    [notice] = done.stderr.splitlines()[1:]
    assert "leaves OpenGL out" in notice and "libepoxy-dev" in notice
    assert "#define VET_HAVE_VULKAN 1" in (tmp_path / "build/config.h").read_text()


def test_the_man_page_has_every_command_and_flag(gpuvet):
    page = subprocess.run(["groff", "-man", "-ww", "-Tascii", "-P-cbou"], capture_output=True,
                          input=gpuvet("--man-page").stdout, text=True, check=True)
    assert page.stderr == ""
    parts = dict(re.findall(r"^   gpuvet (\w+)(.*?)(?=^ {0,3}\S)", page.stdout, re.M | re.S))
    for command, flags in flags_by_command(gpuvet).items():
        assert flags <= set(re.findall(r"--[\w-]+", parts[command]))


def test_completion(gpuvet):
    script = gpuvet("--bash-completion").stdout + """
        COMP_WORDS=(gpuvet "$@") COMP_CWORD=$#
        _gpuvet gpuvet "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
        printf '%s\\n' "${COMPREPLY[@]}"
    """

    def offers(*words):
        return set(output("bash", "-c", script, "bash", *words, cwd=gpuvet.folder).splitlines())

    (gpuvet.folder / "old runs").mkdir()
    (gpuvet.folder / "old $(x).json").touch()
    commands = flags_by_command(gpuvet)
    assert offers("") == {"help", *commands}
    for command, flags in commands.items():
        assert offers(command, "--") == {"--help", *flags}
    assert offers("run", "sax") == {"saxpy"}
    assert offers("run", "--size", "") == {"tiny", "small", "medium", "large"}
    assert offers("run", "--suite", "=", "pe") == {"peak"}
    assert offers("run", "--backend", "cpu,v") == {"cpu,vulkan"}
    assert offers("compare", "old") == {"old runs", "old $(x).json"}
    assert offers("outliers", "old") == {"old runs"}


def test_a_plain_user_in_a_read_only_folder_beside_another_users_lock(monkeypatch):
    for name in ("GPUVET_LOCK_DIR", "CXX", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name)
    user = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory(dir="/tmp") as place:
        folder = Path(place)
        gpuvet = Gpuvet(folder, shutil.copy(PROGRAM, folder))
        gpuvet(*QUICK, "--backend", "cpu", "--output", "/dev/null", umask=0o077)
        (folder / "out").mkdir()
        (folder / "out").chmod(0o777)
        folder.chmod(0o555)
        options = {"env": {"HOME": place, "TMPDIR": "/tmp"}, **user}
        assert "--output" in gpuvet(*QUICK, status=3, **options).stderr
        with open("/tmp/gpuvet-cpu.lock") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            run = gpuvet.start(*QUICK, "--backend", "cpu,opencl,vulkan,gl", "--output",
                               "out/run.json", **options)
            said = run.stderr.readline()
        run.communicate()
        assert "waiting for another gpuvet" in said and run.returncode == 0
        assert len(passed(folder / "out/run.json")) == 4


def test_a_locale_with_a_decimal_comma(gpuvet):
    output("localedef", "-i", "de_DE", "-f", "UTF-8", gpuvet.folder / "de_DE.UTF-8")
    german = {"LOCPATH": str(gpuvet.folder), "LC_ALL": "de_DE.UTF-8"}
    assert output("locale", "decimal_point", env={**os.environ, **german}) == ",\n"
    document = gpuvet.run("mandelbox", "--set", "saturation=0.5", "--backend",
                          "cpu,opencl,vulkan,gl", env={**german, "CXX": ""}, cached=False)
    assert [(result["status"], result["params"]["saturation"])
            for result in document["results"]] == [("pass", 0.5)] * 4
    for words in ("export result.json --format csv", "report result.json --output /dev/stdout"):
        assert gpuvet(*words.split(), env=german).stdout == gpuvet(*words.split()).stdout
