"""Multipliers in lanes: each form of ring, prime and modulus, and the planner's choice."""

from array import array

import pytest
from matrix import only_in_full

from anyring.backends import AVX2
from anyring.generator import candidates, planner
from anyring.generator.core.bounds import BoundError
from anyring.generator.core.check import check
from anyring.generator.kernels import lower, prepare_and_multiply
from anyring.generator.lower.steps import checked_steps
from anyring.generator.product import Product, Ring
from anyring.generator.prove.binary import prove_binary
from anyring.generator.prove.products import prepared_claim, prove_steps, prove_whole
from anyring.generator.standalone import kernel_files
from anyring.generator.targets import table
from anyring.runners import host, multiplier

NO_AVX2 = pytest.mark.skipif(bool(host.lacking(AVX2)), reason="needs AVX2")
TARGETS = ["m4", pytest.param("avx2", marks=NO_AVX2), "neon"]
LETTERS = {1: "b", 2: "h", 4: "i"}
FORMS = {
    "own prime, with reductions": Product(Ring(64, -1), 12289, terms=3),
    "cyclic, with radix 3": Product(Ring(96, 1), 3457),
    "a trinomial's own": Product(Ring(192, -1, 96, 1), 3457, terms=2),
    "the other trinomial, lifted": Product(Ring(64, -1, 32, -1), 2048, small=1),
    "one lifted prime": Product(Ring(47, 1), 3),
    "an odd length, folded": Product(Ring(37, 1, 1, 1), 4591, small=1, terms=2),
    "a high middle term": Product(Ring(70, -1, 53, 1), 251),
    "a low middle term": Product(Ring(33, 1, 7, -1), 2, terms=16),
    "a gap within a vector": Product(Ring(40, -1, 37, 1), 251),
    "the widest modulus": Product(Ring(32, -1), 65536),
    "the widest odd modulus": Product(Ring(32, 1), 16383),
}


# In 32-bit lanes. Each way to end: its own prime, a power of two, an odd modulus, or any other.
WIDE_FORMS = {
    "own prime": Product(Ring(32, -1), 998244353, accumulates=True),
    "a gap of one": Product(Ring(21, 1, 20, -1), 1 << 20, small=1),
    "bytes, and a gap of three": Product(Ring(32, -1, 29, 1), 4591, 2, has_byte_operand=True),
    "an even modulus": Product(Ring(16, -1), 6000, terms=2),
    "the widest": Product(Ring(19, 1, 3, 1), 2**32 - 1, terms=16, is_wide=True, accumulates=True),
    "the widest power of two": Product(Ring(24, 1), 2**32),
    "a trinomial's own": Product(Ring(96, -1, 48, 1), 1038337),
}


def plan_in_lanes(product, target, bits=16):
    forwards, lanes = 2 * product.terms, {each.bits: each for each in table.TARGETS[target].lanes}
    if lanes:
        found = candidates.vector_transforms(product, forwards, lanes[bits])
    else:
        found = candidates.paired_transforms(product, forwards)
    return min(found, key=lambda each: each.rough_cost).plan


def assert_right(product, target, bits=16):
    plan = plan_in_lanes(product, target, bits)
    proof = check(lower("load", product, plan))  # a name that the schemes' vector.h has
    steps = checked_steps("load", product, plan)
    code = multiplier.load(target, kernel_files(proof, target, steps))
    multiplier.compare(code, "load", product)
    multiplier.compare_steps(code, steps, product)
    prove_whole(product, proof)
    prove_steps(product, steps)
    for each in (proof, *steps) if target == "m4" else ():
        prove_binary(each, code.image, each.kernel.name)

    *_, (a, b) = multiplier.operands(product)
    in_place, second = (
        array(LETTERS[product.kind.size], a),
        array(LETTERS[product.second_kind.size], b),
    )
    code.call("load", in_place, in_place, second, offset=0 if target == "m4" else product.kind.size)
    addend = a[: product.ring.n] if product.accumulates else ()
    assert list(in_place[: product.ring.n]) == multiplier.exact_product(product, a, b, addend)


@pytest.mark.verify("bounds", row="32-bit lanes give the product")
@pytest.mark.parametrize("target", TARGETS[1:])
@pytest.mark.parametrize(
    "form", ["a gap of one", *map(only_in_full, sorted(WIDE_FORMS.keys() - {"a gap of one"}))]
)
def test_each_form_in_32_bits(form, target):
    assert_right(WIDE_FORMS[form], target, bits=32)


@pytest.mark.verify("bounds", row="16-bit lanes give the product")
@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("form", [*map(only_in_full, FORMS)])
def test_each_form(form, target):
    assert_right(FORMS[form], target)


@pytest.mark.parametrize(
    ("target", "product"),
    [
        ("m4", Product(Ring(16, -1), 97, terms=2)),
        pytest.param("avx2", Product(Ring(37, 1, 1, 1), 4591, small=1), marks=NO_AVX2),
    ],
    ids=str,
)
def test_a_small_ring(target, product):
    assert_right(product, target)


@pytest.mark.parametrize(
    ("target", "product", "bits"),
    [
        ("avx2", Product(Ring(256, -1), 8192, small=4), 16),
        ("neon", Product(Ring(256, -1), 8192, small=4), 32),  # two primes are dearer than one
        ("neon", Product(Ring(256, -1), 3329), 16),
        ("avx2", Product(Ring(32, -1), 6000), 32),  # lanes cannot reduce modulo this
        ("c", Product(Ring(32, -1), 3329), 32),
    ],
    ids=str,
)
def test_each_target_has_its_own_prices(target, product, bits):
    assert planner.choose("poly_mul", product, target).candidates[0].plan.lane_bits == bits


@pytest.mark.full
def test_the_modelled_cycles_of_ml_kems_ring():
    product = Product(Ring(256, -1), 3329)
    files = kernel_files(planner.choose("poly_mul", product, "m4").proof, "m4")
    assert multiplier.compare(multiplier.load("m4", files), "poly_mul", product) <= 14_500


def test_a_product_in_two_halves():
    product = Product(Ring(16, -1), 97)
    halves = prepare_and_multiply("k", product, plan_in_lanes(product, "m4"))
    prepared_claim(product, *halves).prove()


def test_primes_that_are_too_small_are_refused():
    plan = plan_in_lanes(Product(Ring(32, -1), 8192, small=1), "neon")
    with pytest.raises(BoundError, match="too small"):
        check(lower("k", Product(Ring(32, -1), 8192, small=4), plan))
