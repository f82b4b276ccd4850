"""`anyring check`: our own Cortex-M4 code passes, and each planted fault is found and named."""

import hashlib
import random
import re

import pytest
import scripts
import toy
from matrix import SAMPLED, only_in_full, targets

from anyring.runners import library
from anyring.runners.build import Build
from anyring.runners.implementations import find
from anyring.runners.platforms import Target
from anyring.runners.secrecy import exchange, findings, observer
from anyring.runners.secrecy.allowances import Allowances

BUILDS = [
    pytest.param(Build(), id="O3"),
    only_in_full(Build(opt="size"), id="Os"),
    only_in_full(Build(flags=("-O2",)), id="O2"),
    only_in_full(Build(flags=("-mfloat-abi=soft",)), id="no-fpu"),
    only_in_full(Build(lto=True), id="lto"),
    only_in_full(Build(opt="size", lto=True), id="Os-lto"),
]
CACHED_SRAM = Build(flags=("-DANYRING_CACHED_SRAM",))


def verdict_on(implementation, build):
    return findings.check(Target(implementation, build, timeout=600))


@pytest.mark.verify("M4 secrecy")
@pytest.mark.parametrize("build", BUILDS)
@targets("m4", quick=SAMPLED)
def test_our_code_keeps_its_secrets(target, build):
    verdict = verdict_on(find(target), build)
    assert not verdict.findings, "\n".join(map(str, verdict.findings))
    may_index = target.startswith("lac") and find(target).instruction_set.name == "m4"
    assert bool(verdict.excused) == may_index


@pytest.mark.full
@pytest.mark.verify("M4 secrecy")
@pytest.mark.parametrize("build", BUILDS)
@targets("ref")
def test_the_portable_code_does_too(target, build):
    test_our_code_keeps_its_secrets(target, build)


@pytest.mark.verify("M4 secrecy")
@targets("m4", quick=SAMPLED, only="lac")
def test_the_build_for_cached_sram_indexes_nothing(target):
    verdict = verdict_on(find(target), CACHED_SRAM)
    assert not (verdict.findings or verdict.excused), "\n".join(map(str, verdict.findings))


def test_code_without_marks_is_checked_exactly_as_it_ships():
    builds, roots = (Build(), Build(flags=observer.MARKS)), ["anyring_saber_m4_crypto_kem_dec"]
    shipped, checked = (library.load(find("saber/m4"), each, roots=roots) for each in builds)
    assert shipped.image.stored == checked.image.stored


LENIENT = Allowances(leftovers=True)  # the toy wipes nothing


def report(folder, fault, allowances=LENIENT, edit=("", ""), **options):
    implementation = toy.write(folder, fault, **options)
    source = implementation.directory / "kem.c"
    source.write_text(source.read_text().replace(*edit, 1))
    verdict = findings.check(Target(implementation, most_cycles=10**7), allowances)
    return "\n".join(map(str, verdict.findings))


WHERE = f"\n    in planted (kem.c:{toy.FAULT_LINE})\n    called from crypto_kem_dec (kem.c:"
CONDITIONAL_STORE = '__asm__ volatile("cmp %0, #1; it eq; streq %1, [%1]" :: "r"(*sk), "r"(&sink));'
ONE_KEY_IN_BILLIONS = f"uint32_t word; memcpy(&word, sk, 4); if (word == 0x12345678) {toy.NOPS}"


@pytest.mark.parametrize(
    ("fault", "problem"),
    [
        (toy.BRANCH, "a branch depends on a secret"),
        (ONE_KEY_IN_BILLIONS, "a branch depends on a secret"),
        (f"if (ss[3] > 7) {toy.NOPS}", "a branch depends on a secret"),
        (toy.FLASH_TABLE, "an address in flash depends on a secret"),
        (toy.RAM_TABLE, "an address in RAM depends on a secret"),
        (toy.DIVISION, "an operand of a division depends on a secret"),
        (CONDITIONAL_STORE, "a secret decides whether a slow instruction runs"),
        ("sink = *(const volatile uint64_t *)ct;", observer.UNALIGNED),
    ],
)
def test_a_leak_is_named_with_its_line_and_its_callers(tmp_path, fault, problem):
    assert report(tmp_path, fault).startswith(f"dec: {problem}{WHERE}")


@pytest.mark.parametrize(
    "fault",
    [
        "",
        f"if (ct[0] & 1) {toy.NOPS}",
        "static const uint8_t table[256] = {1, 2}; sink = table[ct[0]] / (ct[1] | 1u);",
        f"static uint8_t bit; bit = sk[0] & 1; crypto_declassify(&bit, 1); if (bit) {toy.NOPS}",
    ],
)
def test_what_is_public_may_steer(tmp_path, fault):
    assert (
        report(tmp_path, fault, edit=("<string.h>", '"crypto_declassify.h"\n#include <string.h>'))
        == ""
    )


def test_randomness_is_secret_and_every_leak_is_reported(tmp_path):
    edit = (
        "randombytes(out, 16)) return 0;",
        f"randombytes(out, 16)) {{ if (*out) {toy.NOPS} return 0; }}",
    )
    text = report(tmp_path, f"{toy.RAM_TABLE} sink = memcmp(ct, sk, sink % 2 + 15);", edit=edit)
    assert "keypair, enc: a branch depends on a secret\n    in draw (kem.c:" in text
    both = "dec: an address in RAM depends on a secret\ndec: a branch depends on a secret"
    assert f"{both}{WHERE}" in text and "that line leaks within memcmp" in text


def test_a_leak_on_the_path_that_rejects_is_found(tmp_path):
    fault = f"""static int calls; static uint8_t last;
        if (calls++ % 2 && last != ct[15]) {{ {toy.BRANCH} }} last = ct[15];"""
    assert "a branch" in report(tmp_path, fault)


def test_only_the_public_parts_of_a_key_are_public():
    pk, secret = (random.Random(seed).randbytes(100) for seed in range(2))
    for public in (pk + hashlib.sha3_256(pk).digest(), pk[:32] + hashlib.shake_256(pk).digest(64)):
        shadow = exchange.secret_bits(secret[:68] + public + secret[68:], pk)
        assert shadow == b"\xff" * 68 + bytes(len(public)) + b"\xff" * 32
    assert exchange.secret_bits(pk, pk) == b"\xff" * 100


DECIDE = (
    "void routine(void);",
    "__attribute__((noipa)) int decide(const uint8_t *sk) { return *sk & 1; }",
)


def test_an_allowance_covers_no_more_than_it_says(tmp_path):
    def allowing(name, fault):
        return report(tmp_path, fault, Allowances((name,), leftovers=True), edit=DECIDE)

    assert allowing("planted", toy.BRANCH) == ""
    assert "a branch" in allowing("crypto_kem_dec", toy.BRANCH)
    assert "a branch" in allowing("crypto_kem_enc", toy.BRANCH)
    assert "a branch" in allowing("draw", f"if (decide(sk)) {toy.NOPS}")
    assert allowing("decide", f"if (decide(sk)) {toy.NOPS}") == ""
    assert "a branch" in allowing("decide", f"if (decide(sk) == (sk[1] & 1)) {toy.NOPS}")


def test_the_exemption_for_indexing_covers_only_addresses_in_ram(tmp_path):
    def named_as_exempt(fault, build=None):
        implementation = toy.write(tmp_path, fault)
        source = implementation.directory / "kem.c"
        source.write_text(source.read_text().replace("planted", "anyring_m4_aes_expand_key"))
        return findings.check(Target(implementation, build or Build()), LENIENT).findings

    assert not named_as_exempt(toy.RAM_TABLE)
    assert named_as_exempt(toy.RAM_TABLE, CACHED_SRAM)
    assert named_as_exempt(toy.FLASH_TABLE) and named_as_exempt(toy.BRANCH)


def test_secrets_left_on_the_stack(tmp_path):
    fault = "volatile uint8_t copy[3]; copy[0] = sk[0]; copy[1] = sk[1]; copy[2] = ct[0];"
    expected = "dec: secrets are left on the stack\n    2 bytes, stored by planted (2)"
    assert expected in report(tmp_path, fault, Allowances())
    assert "stack" not in report(tmp_path, f"{fault} copy[0] = copy[1] = 0;", Allowances())
    assert report(tmp_path, fault) == ""


def test_aligned_buffers_on_request(tmp_path):
    fault = "sink = *(const volatile uint64_t *)ct;"
    assert report(tmp_path, fault, Allowances(leftovers=True, aligned_buffers=True)) == ""


KEEPS_R12 = "push {r4, lr}; mov r12, sp; bl decide; ldr r0, [r12]; pop {r4, pc}"


@pytest.mark.parametrize(
    ("routine", "problem"),
    [
        ("vmov s20, r0; bx lr", "routine does not preserve s20\n    in routine (routine.S:"),
        ("str r1, [sp, #-4]; bx lr", "below the stack pointer\n    in routine (routine.S:"),
        (f"mov r0, sp; {KEEPS_R12}", "the run fails if each call overwrites the scratch registers"),
        ("wfe; bx lr", 'no rule says how secrets pass through "wfe" in routine'),
        ("b .", "an endless loop in routine"),
    ],
)
def test_faults_of_assembly(tmp_path, routine, problem):
    edit = (DECIDE[0], "".join(DECIDE))
    assert problem in report(tmp_path, "routine();", edit=edit, routine=routine)


def test_an_allowed_function_may_have_its_own_convention(tmp_path):
    fault = '__asm__ volatile("bl routine" ::: "lr", "s20");'
    for names, count in (
        ({}, 1),
        ({"functions": ("planted",)}, 1),
        ({"functions": ("routine",)}, 0),
        ({"with_callees": ("planted",)}, 0),
    ):
        allowances = Allowances(leftovers=True, **names)
        text = report(tmp_path, fault, allowances, routine="vmov s20, r0; bx lr")
        assert text.count("does not preserve s20") == count


def test_an_exchange_that_fails_is_no_pass(tmp_path):
    assert "shared secrets differ" in report(tmp_path, "ss[0]++;")
    assert "dec returned 1" in report(tmp_path, "return 1;")


def test_a_leak_planted_in_a_signer_is_found(tmp_path):
    """Without its marks, its rejections are leaks."""
    copy = tmp_path / "ml-dsa-44/mine"
    copy.mkdir(parents=True)
    for path in find("ml-dsa-44/ref").directory.iterdir():
        (copy / path.name).write_text(path.read_text().replace("defined(ANYRING_DECLASSIFY)", "0"))
    output = scripts.anyring("check", "--extra", copy, succeeds=False)
    assert "sign: a branch depends on a secret" in output and "1 of 1 failed" in output
    assert "verify:" not in output


def test_the_command(tmp_path):
    extra = ("--extra", toy.write(tmp_path, toy.BRANCH).directory, "--allow-leftovers")
    output = scripts.anyring("check", *extra, succeeds=False)
    assert re.search(r"toy/plain: 1 finding; \d leftovers? allowed\n  dec: a branch dep", output)
    output = scripts.anyring("check", *extra, "--allow", "planted", "--allow", "planetd")
    assert "1 leak allowed, in planted (1)" in output and "planetd matched no function" in output
