"""Sanitizers, the stack, the calling convention and failing randomness, with planted faults."""

from dataclasses import replace

import pytest
import toy
from checkers import host, memory, secrets
from checkers.kem import Kem
from matrix import KEM, SAMPLED, SIGNATURE, only_in_full, scheme_of, targets

from anyring.errors import Failure
from anyring.runners import library
from anyring.runners.build import Build
from anyring.runners.implementations import find
from anyring.runners.platforms import Target
from anyring.schemes import SCHEMES


@pytest.fixture
def calls(make_calls):
    return make_calls(2)


@pytest.mark.verify("sanitizers")
@targets("ref", "avx2", "neon", quick=f"{SAMPLED}ref|^saber|(512|44)/avx2")
def test_sanitizers_are_clean(target):
    host.sanitizers(find(target), library.home_platform(find(target).name))


def run_with_traps(implementation, scheme, calls):
    kem = Kem(library.load(implementation, host.TRAPPING, checked=False), scheme, offset=1)
    for call in (call for group in calls.values() for call in group):
        call.run(kem)


@pytest.mark.verify("sanitizers")
@targets("m4", quick=SAMPLED, kind=KEM)
def test_the_m4s_c_has_no_undefined_behaviour(target, calls):
    run_with_traps(find(target), SCHEMES[scheme_of(target)], calls)


@pytest.mark.verify("sanitizers")
@targets("m4", quick=SAMPLED, kind=SIGNATURE)
def test_nor_has_a_signers_on_valid_or_hostile_bytes(target):
    roomy = replace(host.TRAPPING, ram_kib=640)
    assert "OK KEYS" in Target(find(target), roomy).run("exercise").lines


@pytest.mark.verify("stack")
@pytest.mark.parametrize(
    "build",
    [
        pytest.param(Build("host"), id="O3"),
        only_in_full(Build("host", opt="size"), id="Os"),
        only_in_full(Build("host", compiler="clang"), id="clang"),
        only_in_full(Build("host", flags=("-Og",)), id="Og"),
        only_in_full(Build("host", opt="debug", compiler="clang"), id="clang-O0"),
    ],
)
@targets("ref", "avx2", quick=SAMPLED)
def test_the_host_stack_neither_matters_nor_keeps_secrets(target, build, calls):
    memory.host_stack(find(target), SCHEMES[scheme_of(target)], calls, build)


@pytest.mark.verify("stack")
@targets("ref", "avx2", quick=SAMPLED)
def test_an_unoptimised_build_wipes_its_larger_frames(target, calls):
    memory.host_stack(find(target), SCHEMES[scheme_of(target)], calls, Build("host", opt="debug"))


@pytest.mark.full
@pytest.mark.verify("stack")
@targets("neon")
def test_unoptimised_neon_code_wipes_its_larger_frames(load_kem, target, calls):
    kem = load_kem(target, flags=["-O0"], checked=False)
    for operation, group in calls.items():
        leftovers = {(call.run(kem), kem.last.leftover)[1] for call in group[:2]}
        assert len(leftovers) == 1, operation


@pytest.mark.verify("stack")
@targets("m4", "neon", quick=SAMPLED)
def test_the_simulated_stack_does_not_matter(load_kem, target, calls):
    memory.simulated_stack(load_kem(target, checked=False), calls)


@pytest.mark.verify("calling convention")
@targets("m4", "neon", quick=SAMPLED)
def test_assembly_keeps_the_convention_and_its_results(load_kem, target, calls):
    """The checked core overwrites scratch registers, and faults below the stack pointer."""
    for call in (group[0] for group in calls.values()):
        assert call.run(load_kem(target)) == call.run(load_kem(f"{scheme_of(target)}/ref"))


@pytest.mark.verify("failing RNG")
@targets(quick=SAMPLED)
def test_a_failing_random_source_fails_the_operation(load_kem, target):
    memory.failing_randomness(load_kem(target))


@pytest.mark.verify("failing RNG")
@targets("ref", quick=SAMPLED, kind=KEM)
def test_the_random_sources_own_code_is_not_passed_on(load, target):
    source = """#include "api.h"
        extern int (*randombytes_source)(uint8_t *out, size_t length);
        static int left;
        static int fail(uint8_t *out, size_t n) { while (n) out[--n] = 1; return left-- ? 0 : 7; }
        int keypair_failing_after(int requests) {
            static uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES];
            left = requests, randombytes_source = fail;
            return crypto_kem_keypair(pk, sk);
        }"""
    code = load(target, sources={"failing.c": source})
    assert {code.call("keypair_failing_after", count).value for count in range(4)} == {-1, 0}


def toy_kem(implementation, platform):
    return Kem(library.load(implementation, Build(platform)), toy.SCHEME)


@pytest.mark.parametrize(
    ("fault", "finding"),
    [
        ("sink = ct[16];", "heap-buffer-overflow"),
        ("volatile uint16_t a = sk[0] * 257; sink = a * a > 0;", "signed integer overflow"),
        ("sink = *(const uint32_t *)ct;", "misaligned address"),
    ],
)
@pytest.mark.parametrize("platform", ["host", "aarch64"])
def test_sanitizers_catch(tmp_path, fault, finding, platform):
    with pytest.raises(Failure, match=finding):
        host.sanitizers(toy.write(tmp_path, fault), platform)


def test_the_m4s_traps_catch_an_index_from_a_corrupt_key(tmp_path):
    sound = toy.write(tmp_path / "sound")
    calls = secrets.calls(toy_kem(sound, "host"), 2)
    run_with_traps(sound, toy.SCHEME, calls)
    faulty = toy.write(tmp_path, "volatile uint8_t table[255] = {0}; sink = table[sk[0]];")
    with pytest.raises(Failure, match="in planted"):
        run_with_traps(faulty, toy.SCHEME, calls)


STALE_READ = "volatile uint8_t stale[64]; ss[0] ^= stale[sink];"


@pytest.mark.parametrize(
    ("fault", "finding"),
    [
        (STALE_READ, "depends on what was"),
        ("volatile uint8_t copy[99] = {sk[0]};", "left different"),
    ],
)
def test_the_host_stack_check_catches(tmp_path, fault, finding):
    sound = toy.write(tmp_path / "sound")
    calls = secrets.calls(toy_kem(sound, "host"), 2)
    memory.host_stack(sound, toy.SCHEME, calls)
    with pytest.raises(Failure, match=f"dec: .*{finding}"):
        memory.host_stack(toy.write(tmp_path, fault), toy.SCHEME, calls)


def test_the_m4_stack_check_catches_a_stale_read(tmp_path):
    kem = toy_kem(toy.write(tmp_path, STALE_READ), "sim")
    with pytest.raises(Failure, match="dec: the output depends"):
        memory.simulated_stack(kem, secrets.calls(kem, 2))


@pytest.mark.parametrize(
    ("on_failure", "finding"), [("return 0;", "succeeds although"), ("return 1;", "does not zero")]
)
def test_the_check_of_failing_randomness_catches(tmp_path, on_failure, finding):
    with pytest.raises(Failure, match=finding):
        memory.failing_randomness(toy_kem(toy.write(tmp_path, on_failure=on_failure), "host"))


@pytest.mark.parametrize(
    ("body", "finding"),
    [
        ("movs r7, #0; bx lr", "routine does not preserve r7"),
        ("vmov s20, r0; bx lr", "routine does not preserve s20"),
        ("sub sp, #8; bx lr", "routine does not preserve sp"),
        ("str r0, [sp, #-4]; bx lr", "below the stack pointer .* in routine"),
        ("push {r0}; mov r1, sp; add sp, #4; ldr r0, [r1]; bx lr", "below the stack pointer"),
    ],
)
def test_the_core_catches_a_broken_convention(load, body, finding):
    with pytest.raises(Failure, match=finding):
        load("m4", sources={"routine.S": toy.assembly(body)}).call("routine")


@pytest.mark.parametrize(
    ("keep", "fetch"), [("mov r12, r0", "mov r0, r12"), ("vmov s3, r0", "vmov r0, s3")]
)
def test_a_value_kept_in_a_scratch_register_is_lost_across_a_call(load, keep, fetch):
    sources = {
        "routine.S": toy.assembly(f"push {{r4, lr}}; {keep}; bl callee; {fetch}; pop {{r4, pc}}"),
        "callee.c": "void callee(void) {}",
    }
    assert load("m4", sources=sources, checked=False).call("routine", 7).value == 7
    assert load("m4", sources=sources).call("routine", 7).value != 7


@pytest.mark.parametrize(
    ("body", "finding"),
    [
        ("mov x29, x0; ret", "routine does not preserve x29"),
        ("movi v9.16b, #0; ret", "routine does not preserve d9"),
        ("str x0, [sp, #-16]; ret", "below the stack pointer .* in routine"),
    ],
)
def test_the_aarch64_core_catches_a_broken_convention(load, body, finding):
    source = f".global routine\n.type routine, %function\nroutine:\n{body}\n"
    with pytest.raises(Failure, match=finding):
        load("neon", sources={"routine.S": source}).call("routine")
