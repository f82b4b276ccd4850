"""The manual agrees with the code."""

import re

import pytest
from checkers import traces
from scripts import output_of, run

from anyring import tools, workspace
from anyring.runners.secrecy import findings

ROOT = workspace.root()
MANUAL = sorted((ROOT / "docs").glob("*.md"))
AT_THE_TOP = ("README.md", "CHANGELOG.md", "CONTRIBUTING.md", "SECURITY.md")
PAGES = [*MANUAL, *(ROOT / name for name in AT_THE_TOP)]


def prose_of(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.S)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    for link in re.findall(r"\]\((?!https:)([^)\s]+)\)", prose_of(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            yield link


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    assert list(broken_links(page)) == []


def test_a_broken_link_is_seen(tmp_path):
    (tmp_path / "a.md").write_text("# The `top`\n[a](#the-top) [b](a.md#end) [c](b.md)\n")
    assert list(broken_links(tmp_path / "a.md")) == ["a.md#end", "b.md"]


def test_the_readme_lists_the_whole_manual_and_that_is_short():
    listed = re.findall(r"\| \[.*?\]\((docs/.*?)\)", (ROOT / "README.md").read_text())
    assert sorted(ROOT / name for name in listed) == MANUAL and len(MANUAL) <= 14


def test_the_readmes_firmware_links(tmp_path):
    readme = (ROOT / "README.md").read_text()
    [target] = re.findall(r"^./export.py plain \S+ (\S+)$", readme, re.M)
    run("export.py", "plain", tmp_path, target)
    board = "int my_chips_rng(uint8_t *out, size_t length) { return !out || length; }"
    (tmp_path / "mine.c").write_text(re.search(r"```c\n(.*?)```", readme, re.S)[1] + board)
    flags = ["-mcpu=cortex-m4", "-Wall", "-Wextra", "-Werror", "-nostartfiles", "-Wl,-e,agree"]
    output_of(tools.CROSS_COMPILER, *flags, *tmp_path.glob("*.[cS]"), cwd=tmp_path)


def test_the_security_page_lists_every_exemption():
    page = (ROOT / "docs/security.md").read_text()
    of_traces = traces.PUBLIC_SAMPLING + traces.DECISIONS
    names = (*of_traces, *findings.AES_INDEXING, *findings.LAC_INDEXING)
    assert [name for name in names if f"`{name}`" not in page] == []
