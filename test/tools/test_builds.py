"""Builds as users meet them: other flags and compilers, odd checkouts, and interruptions."""

import os
import shutil
import subprocess
import sys

import pytest
import toy
from matrix import targets
from scripts import anyring, executable, run

from anyring import bootstrap, processes, workspace
from anyring.errors import Failure
from anyring.runners.build import Build
from anyring.runners.implementations import find

ROOT = workspace.root()


@pytest.mark.full
@pytest.mark.verify("debug build")
@targets()
def test_everything_builds_without_optimisation(target):
    test_it_builds_without_optimisation(target)


@targets(only="lac-128-v3a/avx2|ml-kem-512/neon")
def test_it_builds_without_optimisation(target):
    each = find(target)
    build = Build(each.instruction_set.home, opt="debug")
    build.make([build.archive(each), build.symmetric_archive], each)
    assert build.archive(each).stat().st_size


def test_clang_with_link_time_optimisation(tmp_path):
    code = ("-l", "-p", "host", "toy", "--extra", toy.write(tmp_path).directory)
    assert "all 1 passed" in run("test.py", *code, CC="clang", BUILD_DIR=str(tmp_path / "build"))
    arguments = (*code, "--nospeed", "--nohashing", "--output", tmp_path / "out")
    assert "| toy " in run(
        "benchmarks.py", *arguments, CC="clang", BUILD_DIR=str(tmp_path / "build")
    )


def make(folder, *arguments, **environment):
    """In a session of its own, so that a tool which kills its group kills only this build."""
    return subprocess.run(
        ["make", "-s", *map(str, arguments)],
        cwd=folder,
        env=processes.environment() | environment,
        capture_output=True,
        text=True,
        start_new_session=True,
    )


# It writes the start of its output, and then the whole build is killed.
DYING_TOOL = """#!/bin/sh
case "$*" in *"$DOOMED"*)
    for word; do case "$word" in *"$DOOMED"*) printf half >"$word"; kill -9 0;; esac; done
esac
exec arm-none-eabi-"${0##*dying-}" "$@"
"""


def test_a_killed_build_is_picked_up_again(tmp_path):
    for name in ("gcc", "gcc-ar", "objcopy"):
        executable(tmp_path / f"dying-{name}", DYING_TOOL)
    goal = tmp_path / "sim/bin/crypto_kem_lightsaber_ref_stack.bin"
    settings = [f"BUILD_DIR={tmp_path}", f"CROSS_PREFIX={tmp_path}/dying-", goal]
    settings.append("IMPLEMENTATION_PATH=crypto_kem/lightsaber/ref")
    for doomed in ("ref/kem.c.o.", "ref.a", "stack.elf", "stack.bin"):
        assert make(ROOT, *settings, DOOMED=doomed).returncode == -9
    assert make(ROOT, *settings, DOOMED="nothing").returncode == 0
    firmware = goal.read_bytes()
    assert len(firmware) > 5000

    for pattern in ("kem.c.o", "lib*ref.a", "*.elf", "*.bin"):  # as a crash may leave them
        for path in tmp_path.rglob(pattern):
            path.write_bytes(b"")
    assert make(ROOT, *settings, DOOMED="nothing").returncode == 0
    assert goal.read_bytes() == firmware


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    folder = tmp_path_factory.mktemp("origin")
    for name in ("anyring", "benchmarks", "common", "hal", "mupq", "src", "crypto_kem/saber"):
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / name, folder / name, symlinks=True, ignore=ignore)
    for name in ("Makefile", "LICENSE", "export.py", "pyproject.toml", ".gitattributes"):
        shutil.copy(ROOT / name, folder)
    identity = "-c user.name=a -c user.email=a@example.org -c commit.gpgsign=false"
    subprocess.run(
        f"git init -q && git add -A && git {identity} commit -qm all",
        shell=True,
        cwd=folder,
        check=True,
    )
    return folder


@pytest.mark.skipif(not shutil.which("git"), reason="needs Git")
def test_a_clone_as_on_windows(repository, tmp_path):
    clone, out = tmp_path / "clone", tmp_path / "out"
    settings = ["-c", "core.symlinks=false", "-c", "core.autocrlf=true"]
    subprocess.run(["git", "clone", "-q", *settings, repository, clone], check=True)
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])  # noqa: PTH120

    def export():
        command = ["./export.py", "plain", out, "saber/ref"]
        environment = os.environ | {"PATH": path, "PYTHONPATH": ""}
        return subprocess.run(command, cwd=clone, env=environment, capture_output=True, text=True)

    for refused in (export(), make(clone, "archives", BUILD_DIR="build", PYTHONPATH="")):
        assert refused.returncode and "holds only a path" in refused.stderr and not out.exists()
    [repair] = [line for line in refused.stderr.splitlines() if "git config" in line]
    subprocess.run(repair, shell=True, cwd=clone, check=True)
    assert export().returncode == 0
    assert (out / "kem.c").read_bytes().endswith((ROOT / "crypto_kem/saber/ref/kem.c").read_bytes())


def test_a_folder_that_cannot_be_written_names_the_remedy(tmp_path, monkeypatch):
    (tmp_path / "file").write_text("")
    blocked = str(tmp_path / "file/build")
    assert "set BUILD_DIR" in make(ROOT, "archives", BUILD_DIR=blocked).stderr
    for command in ("test", "check", "benchmark"):
        assert "set BUILD_DIR" in anyring(command, "saber/m4", BUILD_DIR=blocked, succeeds=False)

    monkeypatch.setattr(os, "access", lambda *_: False)  # root may write anywhere
    monkeypatch.setattr(bootstrap, "ROOT", tmp_path)
    with pytest.raises(Failure, match="is read-only; set BUILD_DIR"):
        bootstrap.interpreter(["rich>=999"])
    with pytest.raises(Failure, match="is read-only; set BUILD_DIR"), workspace.locked(tmp_path):
        pass


def test_only_a_full_run_installs_zig():
    assert not any("zig" in line for line in bootstrap.requirements(develop=True))
    assert any("zig" in line for line in bootstrap.requirements(develop=True, verify=True))
    for goal, is_full in (
        (["test"], False),
        (["verify"], True),
        (["test", "PYTEST_FLAGS=--full"], True),
    ):
        assert ("--verify" in make(ROOT, "-n", *goal, PYTEST_FLAGS="").stdout) == is_full


def test_files_beyond_their_limits_are_refused(tmp_path):
    def sparse(path, start=b""):
        with path.open("wb") as stream:
            stream.write(start)
            stream.truncate(1 << 30)
        return path

    directory = toy.write(tmp_path).directory
    sparse(directory / "api.h")
    assert "larger than 4 MiB" in anyring("test", "toy", "--extra", directory, succeeds=False)
    program = sparse(tmp_path / "program", b"\x7fELF")
    assert "larger than 256 MiB" in anyring("time", program, "-f", "f", succeeds=False)
    source = sparse(tmp_path / "source.c")
    assert "larger than 64 MiB" in anyring("time", source, "-f", "f", succeeds=False)
    sparse(tmp_path / ".anyring-export.json")
    assert "larger than 64 MiB" in anyring("export", "plain", tmp_path, "saber/ref", succeeds=False)
