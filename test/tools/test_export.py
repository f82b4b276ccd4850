"""export.py. CI has no pqm4 or SUPERCOP tree, so small stand-ins play their parts."""

import os
import re
import signal
import subprocess
from pathlib import Path

import pytest
from checkers import firmware, signer
from checkers import supercop as checksums
from matrix import SAMPLED, instruction_set_of, scheme_of, targets
from scripts import anyring, executable, run

from anyring import tools, workspace
from anyring.commands.export import HOSTS
from anyring.errors import Failure
from anyring.runners import library, transaction
from anyring.runners.export import supercop
from anyring.runners.implementations import find
from anyring.runners.transaction import Transaction
from anyring.runners.vectors import checks
from anyring.schemes import SCHEMES


def snapshot(folder):
    return {p.relative_to(folder): p.is_file() and p.read_bytes() for p in folder.rglob("*")}


def test_pqm4_gets_ref_and_m4_with_no_links(tmp_path):
    (tmp_path / "crypto_kem").mkdir()
    run("export.py", "pqm4", tmp_path, "saber")
    assert sorted(path.name for path in tmp_path.glob("crypto_kem/*/*")) == ["m4", "m4stack", "ref"]
    assert not any(path.is_symlink() for path in tmp_path.rglob("*"))
    for source in find("saber/m4").directory.iterdir():
        exported = (tmp_path / "crypto_kem/saber/m4" / source.name).read_text()
        added = exported.removesuffix(source.read_text())
        assert re.fullmatch(r'(/\*.*\*/\n){1,2}(#include "anyring_facts.h"\n)?', added)
    assert not list(tmp_path.rglob("fips202*"))
    assert "0 files changed" in run("export.py", "pqm4", tmp_path, "saber")


@pytest.mark.parametrize(
    ("host", "flags", "facts"),
    [
        ("pqm4", [], {"EXCLUSIVE_BUFFERS", "UNCACHED_SRAM"}),
        ("pqm4", ["-DANYRING_CACHED_SRAM", "-DANYRING_EXCLUSIVE_BUFFERS"], {"EXCLUSIVE_BUFFERS"}),
        ("supercop", [], {"EXCLUSIVE_BUFFERS"}),
        ("plain", [], set()),
    ],
)
def test_each_source_file_knows_the_facts_of_its_host(tmp_path, host, flags, facts):
    chosen = find("lac-128-v3a/m4" if host == "pqm4" else "lac-128-v3a/ref")
    Transaction(tmp_path, HOSTS[host].files([chosen]), False).commit()
    compiler = [tools.CROSS_COMPILER, "-mcpu=cortex-m4", "-Werror", f"-I{workspace.root()}/common"]
    paths = list(tmp_path.rglob("*.[cS]"))
    assert paths
    for path in paths:
        macros = subprocess.check_output([*compiler, *flags, "-E", "-dM", path], text=True)
        assert set(re.findall(r"define ANYRING_(EXCLUSIVE_BUFFERS|UNCACHED_SRAM)", macros)) == facts


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["pqm4", "saber"], "is not a pqm4 tree"),
        (["pqm4", "saber/avx2"], "pqm4 takes ref and m4"),
        (["supercop", "sabre"], 'no scheme "sabre"'),
        (["plain", "saber"], "takes one SCHEME/IMPLEMENTATION"),
        (["plain", "saber/m4"], "README.md"),
    ],
)
def test_a_refused_export_changes_nothing(tmp_path, arguments, message):
    (tmp_path / "README.md").write_text("mine")
    assert message in run("export.py", arguments[0], tmp_path, arguments[1], succeeds=False)
    assert snapshot(tmp_path) == {Path("README.md"): b"mine"}


def test_only_what_an_export_wrote_is_replaced_or_removed(tmp_path):
    Transaction(tmp_path, {"a/old.c": "1", "a/kept.c": "1", "b/other.c": "1"}, False).commit()
    (tmp_path / "a/theirs.c").write_text("theirs")
    Transaction(tmp_path, {"a/kept.c": "2"}, False).commit()
    assert sorted(p.name for p in tmp_path.glob("*/*")) == ["kept.c", "other.c", "theirs.c"]
    (tmp_path / "a/kept.c").write_text("edited")
    (tmp_path / "a/link.c").symlink_to("theirs.c")
    for name in ("a/kept.c", "a/theirs.c", "a/link.c"):
        with pytest.raises(Failure, match=f"(?s)--force.*{name}"):
            Transaction(tmp_path, {name: "3"}, False)
    Transaction(tmp_path, {"a/link.c": "3"}, True).commit()
    assert [(tmp_path / f"a/{n}.c").read_text() for n in ("link", "theirs")] == ["3", "theirs"]


@pytest.mark.parametrize("error", [OSError("the disk is full"), KeyboardInterrupt()])
def test_an_export_that_fails_halfway_is_undone(tmp_path, monkeypatch, error):
    Transaction(tmp_path, {"a/one.c": "1", "a/old.c": "1"}, False).commit()
    before, replace = snapshot(tmp_path), transaction._replace

    def fail_last(path, *arguments):
        replace(path, *arguments)
        if path.name == transaction.MANIFEST:
            raise error

    monkeypatch.setattr(transaction, "_replace", fail_last)
    with pytest.raises((Failure, KeyboardInterrupt)):
        Transaction(tmp_path, {"a/one.c": "2", "new/deep/two.c": "2"}, False).commit()
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interrupt_waits_until_the_folder_is_whole(tmp_path, monkeypatch, number):
    Transaction(tmp_path, {"one.c": "1", "two.c": "1"}, False).commit()
    move = transaction.shutil.move

    def interrupted(*paths):
        move(*paths)
        os.kill(os.getpid(), number)

    monkeypatch.setattr(transaction.shutil, "move", interrupted)
    usual = signal.signal(number, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            Transaction(tmp_path, {"one.c": "2", "two.c": "2"}, False).commit()
    finally:
        signal.signal(number, usual)
    assert [path.read_text() for path in tmp_path.rglob("*.c")] == ["2", "2"]
    assert len(snapshot(tmp_path)) == 3


def test_a_folder_that_cannot_be_put_back_is_not_said_to_be(tmp_path, monkeypatch):
    Transaction(tmp_path, {"one.c": "old"}, False).commit()
    move = transaction.shutil.move

    def only_once(*paths):
        move(*paths)
        monkeypatch.setattr(transaction.shutil, "move", lambda *_: (tmp_path / "none").stat())

    monkeypatch.setattr(transaction.shutil, "move", only_once)
    with pytest.raises(Failure, match="half written"):
        Transaction(tmp_path, {"one.c": "new"}, False).commit()
    assert [path.read_text() for path in tmp_path.glob(".anyring-*/*one.c")] == ["old"]


def test_an_edit_while_the_files_are_written_is_kept(tmp_path, monkeypatch):
    Transaction(tmp_path, {"one.c": "1", "two.c": "1"}, False).commit()
    replace = transaction._replace

    def while_editing(path, *arguments):
        replace(path, *arguments)
        if path.name == "one.c":
            (tmp_path / "two.c").write_text("mine")

    monkeypatch.setattr(transaction, "_replace", while_editing)
    with pytest.raises(Failure, match=r"two\.c just changed"):
        Transaction(tmp_path, {"one.c": "2", "two.c": "2"}, False).commit()
    assert [(tmp_path / name).read_text() for name in ("one.c", "two.c")] == ["1", "mine"]


def test_an_edit_during_a_check_is_kept(tmp_path):
    mine = tmp_path / "crypto_kem/saber/ref/kem.c"
    mine.parent.mkdir(parents=True)
    for name in ("test.py", "testvectors.py", "mupq/mupq.py"):
        executable(tmp_path / name, f"open({str(mine)!r}, 'w').write('mine')\n{MASTER}")
    (tmp_path / "Makefile").write_text("bin/%:\n\ttrue\n")
    assert str(mine) in run("export.py", "pqm4", tmp_path, "saber/ref", "--check", succeeds=False)
    assert [path.read_text() for path in mine.parent.iterdir()] == ["mine"]


def test_a_command_leaves_what_another_wrote(tmp_path):
    """The record has nothing but names and digests, as it always had."""
    generate = ("generate", "--ring", "x^16+1", "--modulus", 97, "-o", tmp_path)
    anyring(*generate)
    kernel = snapshot(tmp_path)
    del kernel[Path(transaction.MANIFEST)]
    for flags in ([], ["--force"]):
        assert "removed" not in run("export.py", "plain", tmp_path, "saber/ref", *flags)
    before = snapshot(tmp_path)
    assert kernel.items() <= before.items()
    assert "not written by this command" in anyring(*generate, "--name", "coins", succeeds=False)
    assert snapshot(tmp_path) == before
    anyring(*generate, "--name", "coins", "--target", "m4", "--force")
    assert (tmp_path / "coins.c").read_bytes() == before[Path("coins.c")]


MASTER = "for i in 'm4', 'm4stack', 'ref': print(f'saber - {i} SUCCESSFUL')"
ROUND3 = (
    "for i in 'm4', 'm4stack', 'ref': print(f'Running QEMU: bin/crypto_kem_saber_{i}_' + "
    "__file__.split('/')[-1][:-3] + '.bin\\nINFO:%s')"
)


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (MASTER, None),
        (ROUND3 % "Success", None),
        (ROUND3 % "Failed!", "did not pass saber/ref"),
        ("", "did not pass saber/ref"),
        ("print('saber - ref SUCCESSFUL')", "did not pass saber/m4"),
        ("import time; time.sleep(99)", "did not end in 2 s"),
    ],
)
def test_a_check_looks_for_success_by_name(tmp_path, script, message):
    for name in ("test.py", "testvectors.py", "mupq/mupq.py"):
        executable(tmp_path / name, script)
    (tmp_path / "Makefile").write_text("bin/%:\n\ttest -f $(IMPLEMENTATION_PATH)/api.h\n")
    before = snapshot(tmp_path)
    arguments = ("pqm4", tmp_path, "saber", "--check", "--timeout", 2)
    assert (message or "Exported 3") in run("export.py", *arguments, succeeds=not message)
    assert (snapshot(tmp_path) == before) == bool(message)


@pytest.mark.parametrize(
    ("verdict", "passes"), [("ok", True), ("unknown", False), ("fails", False)]
)
def test_a_supercop_check_reads_its_data(tmp_path, verdict, passes):
    folder = "crypto_kem/saber2/anyring/ref"
    data = f"1 host amd64 1 crypto_kem saber2/constbranchindex try a/b {verdict} 1 1 1 {folder} gcc"
    lines = ["#!/bin/sh", f"echo === amd64 {folder} constbranchindex gcc", "mkdir -p bench/host"]
    executable(tmp_path / "do-part", "\n".join([*lines, f"echo {data} > bench/host/data\n"]))
    run("export.py", "supercop", tmp_path, "saber/ref", "--check", succeeds=passes)
    assert (tmp_path / folder).exists() == passes
    assert not (tmp_path / "bench").exists()


SUPERCOP_NAMES = {
    "crypto_kem": {f"crypto_kem_{name}": name for name in ("keypair", "enc", "dec")},
    "crypto_sign": {
        "crypto_sign_keypair": "keypair",
        "crypto_sign": "sign",
        "crypto_sign_open": "open",
    },
}
SUPERCOP_HEADERS = {
    f"{primitive}.h": "".join(
        f"#define {a} CRYPTO_NAMESPACE({b})\nint {a}();\n" for a, b in names.items()
    )
    for primitive, names in SUPERCOP_NAMES.items()
} | {
    "randombytes.h": "void randombytes(unsigned char *, unsigned long long);\n",
    "crypto_declassify.h": "#define crypto_declassify(pointer, length) ((void)(pointer))\n",
}


@targets("ref", "avx2", "neon", quick=f"{SAMPLED}ref|^saber|44/avx2")
def test_supercop_directories_follow_its_conventions_and_give_its_checksum(tmp_path, target):
    implementation = find(target)
    Transaction(tmp_path, supercop.files([implementation]) | SUPERCOP_HEADERS, False).commit()
    folder = tmp_path / supercop.folder(implementation)
    assert {"goal-constbranch", "goal-constindex"} <= {path.name for path in folder.iterdir()}
    assert re.fullmatch(r"(/\*.*\*/\n|#define \w+ \d+\n)+", (folder / "api.h").read_text())
    flags = ["-O1", "-fPIC", "-Wall", "-Werror", "-DSUPERCOP", "-DCRYPTO_NAMESPACE(n)=theirs_##n"]
    flags += [*implementation.instruction_set.flags, f"-I{tmp_path}"]
    compiler = tools.AARCH64_COMPILER if instruction_set_of(target) == "neon" else "gcc"
    subprocess.run([compiler, *flags, "-c", *folder.glob("*.[cS]")], cwd=folder, check=True)
    objects = list(folder.glob("*.o"))
    symbols = subprocess.check_output(["nm", "-gj", "--defined-only", *objects], text=True).split()
    assert [name for name in symbols if not name.startswith("theirs_")] == []

    names = SUPERCOP_NAMES[implementation.primitive]
    aliases = [f"-Wl,--defsym,{ours}=theirs_{theirs}" for ours, theirs in names.items()]
    source, path = workspace.root() / "mupq/random_caller.c", tmp_path / "image"
    kind = ["-shared", "-fPIC"] if compiler == "gcc" else ["-static", "-Wl,--defsym,main=0"]
    linking = [compiler, *kind, f"-I{workspace.root()}/common", *aliases, "-o", path]
    subprocess.run([*linking, source, *objects], check=True)
    loaded = (
        library.Native(path, [""]) if compiler == "gcc" else library.Simulated(path, [""], False)
    )
    scheme = signer.wrap(loaded, SCHEMES[scheme_of(target)], offset=1)
    assert checksums.checksum(scheme, "checksumsmall") + "\n" == (
        (folder.parent.parent / "checksumsmall").read_text()
    )


@pytest.mark.parametrize(
    "name", ["checksumsmall", pytest.param("checksumbig", marks=pytest.mark.full)]
)
@targets("ref", "avx2", quick=f"/ref|{SAMPLED}")
def test_supercops_checksums(load_kem, target, name):
    assert checksums.checksum(load_kem(target), name) == checks.digests(scheme_of(target))[name]


@pytest.mark.parametrize("target", ["lightsaber/ref", "lac-128-v3a/m4"])
def test_a_plain_export_passes_the_known_answers(tmp_path, target):
    assert "100 known answers" in run("export.py", "plain", tmp_path / "new", target, "--check")


@targets(quick=f"{SAMPLED}m4$|^saber")
def test_a_plain_export_builds_as_its_readme_says(tmp_path, target):
    firmware.export(tmp_path, [target])
    command = (tmp_path / "README.md").read_text().split("\n\n")[2].replace("-O3", "-O1")

    def build(command):
        return subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, text=True)

    assert build(command).stderr == ""
    if instruction_set_of(target) == "m4":
        for abi in ("softfp", "soft"):  # unoptimised, which is quickest and leaves fewest registers
            assert build(command.replace("=hard", f"={abi}").replace("-O1", "-O0")).stderr == ""
        on_m3 = command.replace("=hard", "=soft").replace("cortex-m4", "cortex-m3")
        on_m3 += " -E -Wfatal-errors >/dev/null"
        assert "needs a Cortex-M4, M7 or M33" in build(on_m3).stderr


def test_a_text_may_hold_a_path_in_latin_1(tmp_path):
    workspace.write_atomically(tmp_path / "latest.txt", os.fsdecode(b"caf\xe9"))
    assert (tmp_path / "latest.txt").read_bytes() == b"caf\xe9"
