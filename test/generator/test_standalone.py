"""What `anyring generate` promises by default, and the faults that --check must find."""

import argparse
import re
from array import array
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scripts import output_of

from anyring.backends import AVX2
from anyring.commands import generate
from anyring.errors import Failure
from anyring.generator import planner, standalone
from anyring.generator.core.bounds import BoundError
from anyring.generator.core.check import check
from anyring.generator.kernels import lower
from anyring.generator.plan.splitting import Splitting
from anyring.generator.product import Product, Ring
from anyring.generator.prove.products import prove_whole
from anyring.generator.prove.worst import largest_coefficient
from anyring.generator.targets.m4 import printer
from anyring.runners import host, multiplier

SMALL = "--ring x^16+1 --modulus 97"
TRINOMIAL = "--ring x^64-x+1 --modulus 4591 --small 4 --weight 24"


def run(folder, arguments):
    """In this process, so that a fault can be planted."""
    parser = argparse.ArgumentParser()
    generate.add_arguments(parser)
    generate.run(parser.parse_args([*arguments.split(), "-o", str(folder)]))


def sources_in(folder):
    return {path.name: path.read_text() for path in folder.glob("*.[chS]")}


def test_by_default_coefficients_may_reach_q(tmp_path):
    run(tmp_path / "wide", "--ring x^32+1 --modulus 8191 --small 1")
    run(tmp_path / "centred", "--ring x^32+1 --modulus 8191 --small 1 --centred")
    a, b, out = array("h", [8190] * 32), array("h", [1] * 32), array("h", [0] * 32)
    for name, verdict in (("centred", -1), ("wide", 0)):
        user = '#include "poly_mul.h"\nint check(void *a, void *b) { return poly_mul_check(a, b); }'
        code = multiplier.load("c", sources_in(tmp_path / name) | {"user.c": user})
        assert code.call("check", a, b).value == verdict
    code.call("poly_mul", out, a, b)
    assert list(out) == multiplier.exact_product(Product(Ring(32, -1), 8191), a, b)


def also_verified(*values):
    return pytest.param(*values, marks=[pytest.mark.full, pytest.mark.verify("bounds")])


@pytest.mark.parametrize(
    ("target", "ring"),
    [
        ("m4", "x^32+1 --modulus 257"),
        ("avx2", "x^40-x-1 --modulus 4591"),
        *(
            also_verified(target, ring)
            for target in ("c", "m4", "avx2", "neon")
            for ring in (
                "x^256+1 --modulus 3329",
                "x^64+1 --modulus 1024",
                "x^23-1 --modulus 2^32-1",
            )
        ),
    ],
)
def test_a_small_operand_in_bytes_and_a_result_that_is_added(tmp_path, target, ring):
    if target == "avx2" and host.lacking(AVX2):
        pytest.skip("needs AVX2")
    run(tmp_path, f"--ring {ring} --small 2 --int8 --accumulate --steps --target {target} --check")
    assert "const int8_t *b);" in (tmp_path / "poly_mul.h").read_text()


@pytest.mark.parametrize("toeplitz", [True, False])
def test_splits_take_bytes_and_add_too(toeplitz):
    product = Product(Ring(21, -1), 2048, 3, is_wide=True, has_byte_operand=True, accumulates=True)
    proof = check(lower("poly_mul", product, Splitting((2, 2), 6, toeplitz)))
    multiplier.compare(
        multiplier.load("m4", standalone.kernel_files(proof, "m4")), "poly_mul", product
    )
    prove_whole(product, proof)
    with pytest.raises(BoundError, match="is not the product's"):
        prove_whole(replace(product, accumulates=False), proof)


def test_the_self_test_follows_the_options(tmp_path):
    run(tmp_path, f"{SMALL} --small 2 --int8 --accumulate")
    output_of("cc", "-Wall", "-Werror", "poly_mul.c", "test/self_test.c", cwd=tmp_path)
    assert output_of(tmp_path / "a.out") == "self-test passed\n"
    with pytest.raises(Failure, match="--int8 needs"):
        run(tmp_path, "--ring x^16+1 --modulus 3329 --int8")


# Runs the kernel on two operands, and counts the bytes below the stack pointer that differ.
LEFTOVERS = """
#include <stdio.h>
#include "poly_mul.h"
#define DEPTH 300000
static int16_t a[64], b[64], out[64];
static unsigned char seen[2][DEPTH];
static volatile int turn;
static __attribute__((noinline)) void look(void) {
    volatile unsigned char area[DEPTH];
    __asm__ volatile("" : : "r"(area) : "memory");
    for (int i = 0; i < DEPTH; i++) seen[turn & 1][i] = area[i], area[i] = 0;
}
static __attribute__((noinline)) void fill(void) {
    for (int i = 0; i < 64; i++) a[i] = b[i] = 31 * i + 7 * turn;
}
int main(void) {
    int count = 0;
    for (turn = 0; turn < 4; turn++) fill(), poly_mul(out, a, b), look();
    for (int i = 0; i < DEPTH; i++) count += seen[0][i] != seen[1][i];
    return printf("%d", count) < 0;
}
"""


@pytest.mark.parametrize(
    ("target", "compiler", "level"),
    [
        ("c", "gcc", "-O2"),
        ("c", "clang", "-O0"),
        *(
            also_verified(target, compiler, level)
            for target in ("c", "avx2")
            for compiler in ("gcc", "clang")
            for level in ("-O0", "-Os", "-O3")
        ),
    ],
)
def test_a_kernel_in_c_leaves_nothing_on_the_stack(tmp_path, target, compiler, level):
    if target == "avx2" and host.lacking(AVX2):
        pytest.skip("needs AVX2")
    (tmp_path / "main.c").write_text(LEFTOVERS)
    flags = [level, "-Wall", "-Wextra", "-Werror", *(["-mavx2"] if target == "avx2" else [])]
    for option, leaves in (("", False), ("--no-wipe", True)):
        run(tmp_path, f"--ring x^64+1 --modulus 3329 --target {target} {option}")
        output_of(compiler, *flags, "poly_mul.c", "main.c", cwd=tmp_path)
        assert (int(output_of(tmp_path / "a.out")) > 0) == leaves


def test_the_check_builds_the_half_for_no_fpu(tmp_path, monkeypatch):
    slots = printer.STACK_SLOTS
    monkeypatch.setattr(printer, "STACK_SLOTS", (slots[0].replace("#0", "#4 "), *slots[1:]))
    with pytest.raises(Failure, match="poly_mul_no_fpu.h|and should be"):
        run(tmp_path, "--ring x^64+1 --modulus 8380417 --target m4 --check")


def test_the_check_has_a_bound_and_worst_operands_of_its_own(tmp_path, monkeypatch):
    most = Ring.most_terms_of_one.fget
    monkeypatch.setattr(Ring, "most_terms_of_one", property(lambda ring: most(ring) // 2))
    with pytest.raises(Failure, match="and should be"):
        run(tmp_path, f"{TRINOMIAL} --centred --check")
    product = Product(Ring(64, -1, 1, 1), 4591, small=4, weight=24)
    with pytest.raises(BoundError, match="may be beyond"):
        prove_whole(product, planner.choose("poly_mul", product, "c").proof)


@settings(max_examples=50)
@given(st.data())
def test_the_planners_bound_is_never_below_the_proofs(data):
    n, sign = data.draw(st.integers(16, 60)), st.sampled_from([1, -1])
    middle = data.draw(st.just(()) | st.tuples(st.integers(1, n - 1), sign))
    product = Product(Ring(n, data.draw(sign), *middle), 97, 2, data.draw(st.integers(1, n)))
    assert largest_coefficient(product) <= product.worst
    if not middle:
        assert largest_coefficient(product) == product.worst


@pytest.mark.parametrize(
    ("pattern", "replacement", "cause"),
    [
        (r"words\[(\d+)\]", r"words[\1 - 8]", "the header gives poly_mul_prepared"),
        (r"UINT32_C\(96\)", "UINT32_C(97)", "check of operands does not return -1"),
        (r"void poly_mul\(int16_t", "void poly_mul(int32_t", "conflicting types"),
    ],
)
def test_the_check_reads_the_header(tmp_path, monkeypatch, pattern, replacement, cause):
    header = standalone.c_header
    monkeypatch.setattr(standalone, "c_header", lambda *x: re.sub(pattern, replacement, header(*x)))
    with pytest.raises(Failure, match=cause):
        run(tmp_path, f"{SMALL} --steps --target m4 --check")
