"""Folders that earlier releases wrote open whole. test/released/ has real ones, by commit:

anyring generate --ring x^16+1 --modulus 97 -o generate
anyring benchmark lightsaber/m4 --nohashing --nostack --output output
"""

import json
import shutil

import pytest
from scripts import anyring

from anyring import workspace
from anyring.runners.benchmark.results import Results
from anyring.runners.benchmark.storing import Files
from anyring.runners.transaction import REPLACED

UNRECORDED, RECORDED = "2a85a21", "8b5882c"  # the first kept no list of what it wrote
GENERATE = ("generate", "--ring", "x^16+1", "--modulus", 97, "--target", "m4", "-o")


def released(commit, name, tmp_path):
    return shutil.copytree(workspace.root() / "test/released" / commit / name, tmp_path / name)


def edit(path):
    path.write_text(path.read_text() + "My remarks.\n")
    return path.read_text()


@pytest.mark.parametrize("commit", [UNRECORDED, RECORDED])
def test_a_kernel_is_written_again_for_another_target(tmp_path, commit):
    folder = released(commit, "generate", tmp_path)
    assert (REPLACED in anyring(*GENERATE, folder)) == (commit == UNRECORDED)
    assert not (folder / "poly_mul.c").exists() and (folder / "poly_mul.S").exists()
    assert REPLACED not in anyring(*GENERATE, folder)


def test_an_edited_kernel_is_never_lost(tmp_path):
    folder = released(UNRECORDED, "generate", tmp_path / "older")
    edited = edit(folder / "poly_mul.c")
    anyring(*GENERATE, folder)
    assert [copy.read_text() for copy in (folder / REPLACED).glob("*-poly_mul.c")] == [edited]
    folder = released(RECORDED, "generate", tmp_path)
    edited = edit(folder / "poly_mul.c")
    assert "--force" in anyring(*GENERATE, folder, succeeds=False)
    assert (folder / "poly_mul.c").read_text() == edited


@pytest.mark.parametrize("commit", [UNRECORDED, RECORDED])
def test_results_keep_every_figure_when_more_are_added(tmp_path, commit):
    files = Files.inside(released(commit, "output", tmp_path), is_users_folder=True)
    before = json.loads(files.results.read_text())
    edited = edit(files.page) if commit == UNRECORDED else None
    added = {"mine/m4": {"primitive": "crypto_kem", "flash": 5}}
    files.require_room()
    files.update(Results("sim", before["setup"], added))
    assert json.loads(files.results.read_text())["entries"] == before["entries"] | added
    assert "| mine " in files.page.read_text()
    copies = [path.read_text() for path in files.page.parent.glob(f"{REPLACED}/*-results.md")]
    assert copies == ([edited] if edited else [])
