"""What leaves the project says which release it is, and its licence, and stands on its own."""

import re
import shutil
from pathlib import PurePosixPath

import pytest
from hatchling.metadata.core import ProjectMetadata
from hatchling.plugin.manager import PluginManager
from scripts import anyring, output_of

from anyring import version, workspace
from anyring.commands.export import HOSTS
from anyring.runners.export import plain
from anyring.runners.implementations import find, own

ROOT = workspace.root()
FILE_NAME = re.compile(
    r"\w[\w./-]*(?<=\w)\.(?:[chS]|md|py|mk|csv|ld|json|rsp|cmake)\b|LICENSE-[A-Z]+"
)
CODE = re.compile(r'/\*.*?\*/|//[^\n]*|#\s*include "[^"]*"', re.DOTALL)
# What a host supplies.
THEIRS = {
    "pqm4": {"fips202.h", "sha2.h", "aes.h", "aes-publicinputs.h", "randombytes.h"},
    "supercop": {"randombytes.h"},
}
# Included under a condition that holds only inside a host, or on another instruction set.
UNDER_AN_IF = {
    "invert_carryless.h",
    "crypto_declassify.h",
    "crypto_kem.h",
    "crypto_sign.h",
    "hal.h",
}
# SUPERCOP's files of data, which can hold no comment.
DATA = re.compile(r"implementors|architectures|goal-\w+|checksum\w+")


def test_every_place_gives_the_one_version():
    number = version.VERSION
    assert anyring("--version").startswith(f"anyring {number}, commit ")
    assert ProjectMetadata(str(ROOT), PluginManager()).version == number
    made = output_of("make", "-s", "--eval=print: ; @echo $(VERSION)", "print", cwd=ROOT)
    assert made.strip() == number
    headers = [ROOT / "lib/anyring.h", *(each.directory / "api.h" for each in own())]
    exported = plain.files([find("saber/m4")])["anyring_saber.h"]
    for text in (exported, *(path.read_text() for path in headers)):
        whole, *parts = re.findall(r"#define ANYRING_VERSION\w* (.*)", text)
        assert whole == f'"{number}"' and ".".join(parts) == number


def test_a_version_names_its_commit_and_no_other_projects(tmp_path):
    assert version.of_checkout(tmp_path) == f"anyring {version.VERSION}, commit unknown"
    if (ROOT / ".git").exists() and shutil.which("git"):
        assert output_of("git", "rev-parse", "HEAD", cwd=ROOT)[:12] in version.description()


def flaws(files, theirs=frozenset()):
    known = {PurePosixPath(name).name for name in files} | theirs | UNDER_AN_IF
    for name, text in files.items():
        path = PurePosixPath(name)
        if DATA.fullmatch(path.name):
            continue
        start = "".join(text.splitlines()[:5])
        if start.count("SPDX-License-Identifier: MIT-0 OR Apache-2.0") != 1:
            yield f"{name} lacks its one SPDX line"
        if f"anyring {version.VERSION}" not in start:
            yield f"{name} lacks the version"
        words = "\n".join(CODE.findall(text)) if path.suffix in (".c", ".h", ".S") else text
        for other in sorted(set(FILE_NAME.findall(words)) - known):
            yield f"{name} names {other}"


@pytest.mark.parametrize("name", ["plain", "pqm4", "supercop"])
def test_an_export_is_labelled_and_names_no_file_that_it_lacks(name):
    host = HOSTS[name]
    for each in own():
        if each.instruction_set in host.INSTRUCTION_SETS:
            assert list(flaws(host.files([each]), THEIRS.get(name, set()))) == []


def test_so_is_an_export_whose_files_are_renamed():
    names = ("saber/m4", "ntruhrss701/m4", "lac-128-v3a/ref", "ml-kem-512/m4", "ml-dsa-44/m4stack")
    assert list(flaws(plain.files([find(name) for name in names]))) == []


def test_each_flaw_is_caught():
    found = list(flaws({"a.c": "/* See ref/a.c and b.h. */ int x = state.c;", "b.h": ""}))
    assert found[:3] == [
        "a.c lacks its one SPDX line",
        "a.c lacks the version",
        "a.c names ref/a.c",
    ]
    assert len(found) == 5
