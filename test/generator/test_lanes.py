"""Multipliers in 16-bit lanes: each form of ring, prime and modulus, and the planner's choice."""

from array import array

import pytest
from matrix import only_in_full

from anyring.backends import AVX2
from anyring.generator import planner
from anyring.generator.algebra.products import prepared_claim, prove_steps, prove_whole
from anyring.generator.core.bounds import BoundError
from anyring.generator.core.check import check
from anyring.generator.kernels import lower, prepare_and_multiply
from anyring.generator.lower.steps import checked_steps
from anyring.generator.product import Product, Ring
from anyring.generator.standalone import kernel_files
from anyring.runners import host, multiplier
from anyring.runners.equivalence import prove_binary

NO_AVX2 = pytest.mark.skipif(bool(host.lacking(AVX2)), reason="needs AVX2")
TARGETS = ["m4", pytest.param("avx2", marks=NO_AVX2), "neon"]
FORMS = {
    "own prime, with reductions": Product(Ring(64, -1), 12289, terms=3),
    "cyclic, with radix 3": Product(Ring(96, 1), 3457),
    "a trinomial's own": Product(Ring(192, -1, 96, 1), 3457, terms=2),
    "the other trinomial, lifted": Product(Ring(64, -1, 32, -1), 2048, small=1),
    "one lifted prime": Product(Ring(47, 1), 3),
    "an odd length, folded": Product(Ring(37, 1, 1, 1), 4591, small=1, terms=2),
    "a high middle term": Product(Ring(70, -1, 53, 1), 251),
    "a low middle term": Product(Ring(33, 1, 7, -1), 2, terms=16),
    "the widest modulus": Product(Ring(32, -1), 65536),
    "the widest odd modulus": Product(Ring(32, 1), 16383),
}


def plan_in_lanes(product, target):
    return planner.lane_candidates(product, target, 2 * product.terms)[0].plan


def assert_right(product, target):
    plan, width = plan_in_lanes(product, target), planner.width_of(target)
    proof = check(lower("load", product, plan, width))  # a name that the schemes' vector.h has
    steps = checked_steps("load", product, plan, width)
    code = multiplier.load(target, kernel_files(proof, target, steps))
    multiplier.compare(code, "load", product)
    multiplier.compare_steps(code, steps, product)
    prove_whole(product, proof)
    prove_steps(product, steps)
    for each in (proof, *steps) if target == "m4" else ():
        prove_binary(each, code.image, each.kernel.name)

    *_, (a, b) = multiplier.operands(product)
    in_place = array("h", a)
    code.call("load", in_place, in_place, array("h", b), offset=2 * (target != "m4"))
    assert list(in_place[: product.ring.n]) == multiplier.exact_product(product, a, b)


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


@pytest.mark.parametrize("target", ["m4", "neon"])
def test_a_product_in_two_halves(target):
    product = Product(Ring(16, -1), 97)
    halves = prepare_and_multiply("k", product, plan_in_lanes(product, target))
    prepared_claim(product, *halves).prove()


def test_primes_that_are_too_small_are_refused():
    plan = plan_in_lanes(Product(Ring(32, -1), 8192, small=1), "neon")
    with pytest.raises(BoundError, match="too small"):
        check(lower("k", Product(Ring(32, -1), 8192, small=4), plan))
