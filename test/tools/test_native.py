"""`export.py native`. CI has neither library, so our portable code stands in for them."""

import argparse
import csv
import hashlib
import os
from pathlib import Path

import pytest
from matrix import only_in_full
from scripts import output_of, run
from unicorn import arm_const

from anyring import backends, workspace
from anyring.commands import export
from anyring.errors import Failure
from anyring.runners import implementations, library
from anyring.runners.build import Build
from anyring.runners.export import native, native_trial
from anyring.runners.transaction import Transaction
from anyring.schemes import SCHEMES

# Checkouts of mlkem-native, mldsa-native or AWS-LC, with colons between them.
NATIVE = [Path(each) for each in os.environ.get("NATIVE", "").split(":") if each]
FPU = range(arm_const.UC_ARM_REG_S0, arm_const.UC_ARM_REG_S0 + 16)
ONE = "void {0}(uint8_t *out, const uint8_t *in, size_t n) {{ {1}; }}\n"
FOUR_IN, FOUR_OUT = "in, in + 1, in + 2, in + 3", "out, out + 336, out + 672, out + 1008"


def in_pieces(name):
    return (
        f"{name}ctx c; {name}_init(&c); {name}_absorb(&c, in, 5); {name}_absorb(&c, in + 5, n - 5);"
        f"{name}_finalize(&c); {name}_squeeze(out, 7, &c); {name}_squeeze(out + 7, 329, &c);"
        f"{name}_release(&c)"
    )


def at_once(name, inputs, outputs):
    return (
        f"{name}ctx c; {name}_init(&c); {name}_absorb_once(&c, {inputs}, n);"
        f"{name}_squeezeblocks({outputs}, 2, &c); {name}_release(&c)"
    )


# Every name that either library calls: the hash, the bytes that it gives, how many ways, the C.
USES = [
    ("sha3_256", 32, 1, "mlk_sha3_256(out, in, n)"),
    ("sha3_512", 64, 1, "mlk_sha3_512(out, in, n)"),
    ("shake_256", 336, 1, "mlk_shake256(out, 336, in, n)"),
    ("shake_256", 336, 4, f"mlk_shake256x4({FOUR_OUT}, 336, {FOUR_IN}, n)"),
    ("shake_128", 336, 1, at_once("mlk_shake128", "in", "out")),
    ("shake_128", 336, 4, at_once("mlk_shake128x4", FOUR_IN, FOUR_OUT)),
    ("shake_256", 336, 1, "mld_shake256(out, 336, in, n)"),
    ("shake_128", 336, 1, in_pieces("mld_shake128")),
    ("shake_256", 336, 1, in_pieces("mld_shake256")),
    ("shake_128", 336, 4, at_once("mld_shake128x4", FOUR_IN, FOUR_OUT)),
    ("shake_256", 272, 4, at_once("mld_shake256x4", FOUR_IN, FOUR_OUT)),
]


def load_uses(folder, build, edit=("", "")):
    files = {name: text.replace(*edit) for name, text in native.files().items()}
    functions = (ONE.format(f"use{i}", use[-1]) for i, use in enumerate(USES))
    files[f"{native.FOLDER}/uses.c"] = f'#include "{native.HEADER}"\n' + "".join(functions)
    Transaction(folder, files, False).commit()
    sources = implementations.loose(sorted(folder.glob("*/*.[cS]")))
    return library.load(sources, build, roots=[f"use{i}" for i in range(len(USES))])


def leftovers(code, index):
    """Of the stack and the FPU, after each of two secrets."""
    for fill in (1, 2):
        result = code.call(f"use{index}", bytearray(4 * 336), bytes([fill]) * 300, 297)
        yield result.leftover, [code.caller.core.engine.reg_read(each) for each in FPU]


BUILDS = [
    Build(opt="size"),
    Build(lto=True),
    Build(flags=("-mfloat-abi=soft",)),
    Build(opt="debug"),
]


@pytest.mark.parametrize("build", [Build(), *map(only_in_full, BUILDS)], ids=lambda b: b.variant)
def test_each_name_hashes_rightly_and_leaves_nothing(tmp_path, build):
    code, data = load_uses(tmp_path, build), bytes(range(256)) * 2
    for index, (name, size, ways, _) in enumerate(USES):
        for length in (34, 136, 168, 300):
            out = bytearray(4 * 336)
            code.call(f"use{index}", out, data, length, offset=1)
            for way in range(ways):
                model = hashlib.new(name, data[way : way + length])
                expected = model.digest(size) if "shake" in name else model.digest()
                assert out[336 * way :][:size] == expected, USES[index]
        first, second = leftovers(code, index)
        assert first == second, USES[index]


@pytest.mark.parametrize(
    "edit", [("FRAME_BYTES 384", "FRAME_BYTES 64"), ("memset(context, 0, bytes)", "(void)bytes")]
)
def test_a_state_that_is_left_is_caught(tmp_path, edit):
    first, second = leftovers(load_uses(tmp_path, Build(), edit), len(USES) - 1)
    assert first != second


def test_a_build_for_size_keeps_the_fast_permutation(tmp_path):
    Transaction(tmp_path, native.files(), False).commit()
    command = [*backends.CORTEX_M4.by_hand.split(), "-E", *tmp_path.glob("*/*.S")]
    assert output_of(*command, "-Os") == output_of(*command, "-O3")


# Each calls our portable code, and hashes the public key into the secret one for itself.
STAND_INS = {
    "ml-kem-512": (
        "mlkem/mlkem_native.c",
        """#include MLK_CONFIG_FIPS202_CUSTOM_HEADER
        #define OURS(name) anyring_mlkem512_ref_crypto_kem_##name
        int OURS(keypair)(), OURS(enc)(), OURS(dec)();
        #define theirs_keypair(p, s) OURS(keypair)(p, s) || (mlk_sha3_256(s + 1568, p, 800), 0)
        #define theirs_enc OURS(enc)
        #define theirs_dec OURS(dec)
        """,
    ),
    "ml-dsa-44": (
        "aws-lc/crypto/fipsmodule/ml_dsa/mldsa/mldsa_native_bcm.c",
        """#include MLD_CONFIG_FIPS202_CUSTOM_HEADER
        #define OURS(name) anyring_mldsa44_ref_crypto_sign_##name
        int OURS(keypair)(), OURS(signature_ctx)(), OURS(verify_ctx)();
        #define theirs_keypair(p, s) OURS(keypair)(p, s) || (mld_shake256(s + 64, 64, p, 1312), 0)
        #define theirs_signature(sig, ...) OURS(signature_ctx)(sig, siglen, __VA_ARGS__)
        #define theirs_verify(sig, ...) OURS(verify_ctx)(sig, siglen, __VA_ARGS__)
        """,
    ),
}


def check_stand_in(tree, monkeypatch, name, edit=("", "")):
    path, text = STAND_INS[name]
    (tree / path).parent.mkdir(parents=True)
    (tree / path).write_text(text.replace(*edit))
    portable = implementations.find(f"{name}/ref")
    archives = (Build().archive(portable), Build().symmetric_archive)
    Build().make(archives, portable)
    monkeypatch.setattr(native_trial, "Build", lambda: Build(libraries=archives))
    monkeypatch.setattr(native_trial, "SCHEMES", {name: SCHEMES[name]})
    parser = argparse.ArgumentParser()
    export.add_arguments(parser)
    export.run(parser.parse_args(["native", str(tree), "--check"]))


@pytest.mark.parametrize("name", ["ml-kem-512", only_in_full("ml-dsa-44")])
def test_a_check_runs_the_library_on_the_export(tmp_path, monkeypatch, capsys, name):
    check_stand_in(tmp_path / "a checkout", monkeypatch, name)
    assert f"ok      {name}: the right answers" in capsys.readouterr().out
    assert (tmp_path / "a checkout" / native.FOLDER / native.HEADER).exists()


def test_a_wrong_answer_fails_the_check(tmp_path, monkeypatch):
    with pytest.raises(Failure, match="keypair gave a wrong answer"):
        check_stand_in(tmp_path, monkeypatch, "ml-kem-512", ("mlk_sha3_256", "mlk_sha3_512"))
    assert not (tmp_path / native.FOLDER).exists()


def test_refusals_and_a_second_export(tmp_path):
    assert "needs a checkout" in run("export.py", "native", tmp_path, "--check", succeeds=False)
    assert "takes no scheme" in run("export.py", "native", tmp_path, "saber", succeeds=False)
    assert not list(tmp_path.iterdir())
    run("export.py", "native", tmp_path)
    assert "0 files changed" in run("export.py", "native", tmp_path)
    folder = tmp_path / native.FOLDER
    command = (folder / "README.md").read_text().split("\n\n")[2]
    output_of("sh", "-c", f"{command} -Wall -Wextra -Werror -std=c99", cwd=folder)
    (folder / native.HEADER).write_text("mine")
    assert "--force" in run("export.py", "native", tmp_path, succeeds=False)


def recorded_cycles(scheme):
    """Their key generation, where the tree lacks their hashing. Each run takes about as long."""
    with (workspace.root() / "benchmarks/records.csv").open() as stream:
        rows = [row for row in csv.DictReader(stream) if row["source"].endswith("-native")]
    return next(int(r["keypair"]) for r in rows if (r["processor"], r["scheme"]) == ("m4", scheme))


@pytest.mark.full
@pytest.mark.skipif(not NATIVE, reason="set NATIVE to a checkout of mlkem-native or mldsa-native")
@pytest.mark.parametrize("is_serial", [True, False])
def test_the_real_libraries_take_at_most_three_quarters(tmp_path, monkeypatch, is_serial):
    if not is_serial:
        settings = native.settings
        monkeypatch.setattr(native, "settings", lambda p: settings(p).replace("SERIAL", "NO"))
    for number, tree in enumerate(NATIVE):
        scratch = tmp_path / str(number)
        Transaction(scratch, native.files(), False).commit()
        for each in native_trial.outcomes(tree, scratch, 600):
            print(each)
            theirs = each.own_cycles or [recorded_cycles(each.scheme.name)]
            assert all(a <= 0.75 * b for a, b in zip(each.cycles, theirs, strict=False)), each
