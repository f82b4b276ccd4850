"""What leaves the project says which release it is, and its licence, and stands on its own."""

import re
import shutil

import pytest
from checkers.labels import flaws
from hatchling.metadata.core import ProjectMetadata
from hatchling.plugin.manager import PluginManager
from scripts import anyring, output_of

from anyring import version, workspace
from anyring.commands.export import HOSTS
from anyring.runners.export import native, plain
from anyring.runners.implementations import find, own

ROOT = workspace.root()
# What a host supplies.
THEIRS = {
    "pqm4": {"fips202.h", "sha2.h", "aes.h", "aes-publicinputs.h", "randombytes.h"},
    "supercop": {"randombytes.h"},
}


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


@pytest.mark.parametrize("name", ["plain", "pqm4", "supercop"])
def test_an_export_is_labelled_and_names_no_file_that_it_lacks(name):
    host = HOSTS[name]
    for each in own():
        if each.instruction_set in host.INSTRUCTION_SETS:
            assert list(flaws(host.files([each]), THEIRS.get(name, set()))) == []


def test_so_is_an_export_whose_files_are_renamed():
    names = ("saber/m4", "ntruhrss701/m4", "lac-128-v3a/ref", "ml-kem-512/m4", "ml-dsa-44/m4stack")
    assert list(flaws(plain.files([find(name) for name in names]))) == []


def test_so_is_the_hashing_alone():
    assert list(flaws(native.files())) == []


def test_each_flaw_is_caught():
    found = list(flaws({"a.c": "/* See ref/a.c and b.h. */ int x = state.c;", "b.h": ""}))
    assert found[:3] == [
        "a.c lacks its one SPDX line",
        "a.c lacks the version",
        "a.c names ref/a.c",
    ]
    assert len(found) == 5
