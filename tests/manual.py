"""The manual's pages, taken apart into blocks, commands and links."""

import re
import shlex

from driver import ROOT

FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)


def pages(root):
    return [root / "README.md", *sorted((root / "docs").glob("*.md"))]


PAGES = pages(ROOT)
PUBLISHED = "results/published/README.md"


def prose(page):
    return FENCE.sub("", page.read_text())


def scripts(page):
    """The shell of each block. In a `console` block that is the lines after a prompt."""
    for language, text in FENCE.findall(page.read_text()):
        if language == "console":
            yield "".join(re.findall(r"^\$ (.*\n)", text, re.M))
        elif language == "sh":
            yield text
        else:
            assert not re.search(r"^(\$ |build/)?gpuvet ", text, re.M), f"{page}: mark it as sh"


def commands(script):
    """The words after each `gpuvet` of a script, up to the end of that command."""
    script = re.sub(r"(^|\s)# .*", "", script.replace("\\\n", " "))
    word = r"""(?:'[^'\n]*'|"[^"\n]*"|[^\s'"&|;<>])+"""
    return [shlex.split(words) for words in re.findall(
        rf"(?:^|\s|build/)gpuvet((?: +{word})+)", script)]


def spans(page):
    return [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", prose(page))]


def links(page):
    return re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]+`", "", prose(page)))


def anchors(page):
    """As GitHub makes them."""
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
            for title in re.findall(r"^#+ (.*)", prose(page), re.M)}


def broken_links(page):
    for link in links(page):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        found = target.exists() and (not anchor or anchor in anchors(target))
        if not found and not link.startswith("https://"):
            yield link
