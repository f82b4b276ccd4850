"""The gates leave no case out, resume only on the same code, and find what a change touches."""

import shutil
import sys

import pytest
from gates.inputs import Sources
from scripts import output_of

from anyring import workspace


def test_no_case_is_left_out_of_both():
    collect = [sys.executable, "-m", "pytest", "--collect-only", "-q", "--full"]
    printed = output_of(*collect, "-m", "full and not verify", succeeds=False, cwd=workspace.root())
    assert "no tests collected" in printed and "error" not in printed


@pytest.mark.parametrize(
    ("test_file", "needed", "unneeded"),
    [
        ("schemes/test_kem.py", "crypto_kem/saber/m4/kernels.S", "crypto_kem/firesaber/m4/api.h"),
        ("schemes/test_kem.py", "anyring/simulator/probe.c", "anyring/generator/core/ir.py"),
        ("schemes/test_kem.py", "test/models/saber.py", "README.md"),
        ("generator/test_checker.py", "anyring/generator/schemes/lac/m4.py", "docs/security.md"),
        ("tools/test_commands.py", "anyring/commands/test.py", "docs/security.md"),
        ("tools/test_docs.py", "docs/security.md", "test/models/saber.py"),
    ],
)
def test_what_a_case_depends_on(test_file, needed, unneeded):
    sources = Sources(workspace.root())
    inputs = sources.inputs(f"test/{test_file}", "saber")
    assert needed in inputs and unneeded in sources.names - inputs


@pytest.fixture
def project(tmp_path):
    """Our conftest round two small tests, each with a module of its own. Gives a way to run it."""
    (tmp_path / "test/tools").mkdir(parents=True)
    shutil.copy(workspace.root() / "test/conftest.py", tmp_path / "test")
    shutil.copy(workspace.root() / "pyproject.toml", tmp_path)
    for name in ("one", "two"):
        (tmp_path / f"test/{name}.py").write_text("VALUE = 1\n")
        test = f"import {name}\ndef test_{name}():\n    assert {name}.VALUE == 1\n"
        (tmp_path / f"test/tools/test_{name}.py").write_text(test)
    (tmp_path / ".gitignore").write_text("build\n")
    git = ["git", "-c", "user.name=a", "-c", "user.email=a@example.org", "-C", tmp_path]
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        output_of(*git, *arguments)

    def run(*flags, succeeds=True):
        root = workspace.root()
        settings = {"PYTHONPATH": f"{root}:{root}/test", "BUILD_DIR": str(tmp_path / "build")}
        command = [sys.executable, "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider", *flags]
        return output_of(*command, cwd=tmp_path, succeeds=succeeds, **settings)

    return run


def test_a_run_resumes_only_for_code_that_has_not_changed(project, tmp_path):
    assert "2 passed in" in project("--resume")
    (tmp_path / "test/two.py").write_text("VALUE = 2\n")
    for _ in range(2):
        assert "1 failed, 1 passed earlier" in project("--resume", succeeds=False)


def test_quick_takes_what_changed_and_says_what_it_left(project, tmp_path):
    (tmp_path / "test/two.py").write_text("VALUE = 2\n")
    assert "\n1 failed in" in project("--quick=60", succeeds=False)
    (tmp_path / "test/tools/test_one.py").write_text("def test_endless():\n    while True: pass\n")
    assert "Time ran out with 1 cases left" in project("--quick=2", "-k", "endless")


@pytest.mark.full
def test_a_case_that_takes_too_much_memory_fails(project, tmp_path):
    (tmp_path / "test/tools/test_one.py").write_text(
        "import mmap\n"
        "def test_addresses():\n    mmap.mmap(-1, 6 * 10**9)\n"
        "def test_memory():\n    assert b'x' * 2 * 10**9\n"
    )
    printed = project(succeeds=False)
    assert "Cannot allocate memory" in printed and "takes too much memory" in printed
