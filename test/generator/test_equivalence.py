"""The proof that a Cortex-M4 binary is the checked kernel: on each scheme, and planted faults."""

import re

import pytest
from matrix import only_in_full, targets

from anyring import generator
from anyring.errors import Failure
from anyring.generator import planner
from anyring.generator.product import Product, Ring
from anyring.generator.prove.binary import prove_binary
from anyring.generator.prove.terms import calculation
from anyring.generator.standalone import kernel_files
from anyring.runners import multiplier
from anyring.runners.implementations import find
from anyring.schemes import SCHEMES


@pytest.mark.verify("bounds")
@targets("m4", quick="^saber/m4$|509/m4|lac-128-v3a/m4|(ml-kem-512|ml-dsa-44)/m4stack")
@pytest.mark.parametrize(
    "flags", [pytest.param((), id="fpu"), only_in_full(("-mfloat-abi=soft",), id="no fpu")]
)
def test_each_binary_is_its_checked_kernel(load, target, flags):
    scheme, name = SCHEMES[find(target).scheme], find(target).name
    proofs, image = generator.kernel_proofs(scheme, name), load(target, flags=flags).image
    assert proofs
    for proof in proofs:
        symbol = scheme.symbol_prefix(name) + proof.kernel.name
        prove_binary(proof, image, symbol, has_fpu=not flags)


@pytest.fixture(scope="module")
def kernel():
    proof = planner.choose("poly_mul", Product(Ring(64, -1), 8380417), "m4").proof
    return proof, kernel_files(proof, "m4", wipes=True)


def prove_changed(kernel, pattern, replacement, **options):
    proof, files = kernel
    changed, count = re.subn(pattern, replacement, files["poly_mul.S"], count=1)
    assert count == 1
    image = multiplier.load("m4", files | {"poly_mul.S": changed}).image
    prove_binary(proof, image, "poly_mul", **({"wipes": True} | options))


def test_a_change_that_does_no_harm_passes(kernel):
    prove_changed(kernel, r"(    mul .*\n)", r"\1    mov.w r1, r1\n")
    assert calculation("and", "r0, r1, #0xF0").reads == ("r1", 240)


@pytest.mark.parametrize(
    ("pattern", "replacement", "cause"),
    [
        (r"smlal (\w+), (\w+),", r"smlal \2, \1,", "byte 0 of `out` differs"),
        (r"(ldr.w \w+, \[r\d+), #4\]", r"\1, #8]", "differs"),
        (r"smmlar", "smmla", "differs"),
        (r"\.word -?\d+", ".word 5", "differs"),
        (r"(subs.w \w+, \w+), #1", r"\1, #2", "not the checked kernel"),
        (r"(    push.*\n)", r"\1    str.w r1, [r0, #256]\n", "in no argument or frame"),
        (r"(    push.*\n)", r"\1    str.w r1, [sp, #-4]\n", "in no argument or frame"),
        (r"(    push.*\n)", r"\1    ldr.w r1, [r1]\n", "depends on data"),
        (r"(    push.*\n)", r"    mov.w r4, #0\n\1", "the caller's registers"),
        (r"(    push.*\n)", r"\1    clz r3, r3\n", "reads and writes is not known"),
        (r"(    push.*\n)", r"\1    vmov r12, r1, s0, s1\n", "reads and writes is not known"),
        (r"(    push.*\n)", r"    vldr d15, [r1]\n\1", "d15 is not modelled"),
        (r"(    push.*\n)", r"\1    mov r3, pc\n", "r15 is not modelled"),
        (r"(    push.*\n)", r"\1    add.n r3, r1\n", "reads and writes is not known"),
        (r"(    push.*\n)", r"\1    adds.n r3, #100\n", "reads and writes is not known"),
        (r"(    push.*\n)", r"\1    add r3, r1, r1, rrx\n", "rrx is not modelled"),
        (r"(    push.*\n)", r"\1    vldr s0, [r3]\n", "depends on data"),
        (r"(    push.*\n)", r"\1    add r3, r1, #2\n vldr s0, [r3]\n", "unaligned"),
        (r"(    push.*\n)", r"\1    subw sp, sp, #2\n addw sp, sp, #2\n", "sp is unaligned"),
        (
            r"(    push.*\n)",
            r"\1    push {r1}\n pop {r3}\n subw sp, sp, #4\n pop {r1}\n",
            "on data",
        ),
        (r"    str.w r1, \[r0, #64\]\n", "", "leaves data on the stack"),
        (r"    mov.w r12, r1\n(    mov.w lr)", r"\1", "leaves data in r12"),
    ],
)
def test_a_planted_fault_is_refused(kernel, pattern, replacement, cause):
    with pytest.raises(Failure, match=cause):
        prove_changed(kernel, pattern, replacement)


def test_the_half_for_no_fpu_may_not_use_it(kernel):
    with pytest.raises(Failure, match=r"s\d+ is not modelled"):
        prove_changed(kernel, r"(    push.*\n)", r"\1    vmov s0, r0\n", has_fpu=False)
