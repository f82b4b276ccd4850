"""The proof that a multiplier gives the product: on NTRU's kernels, and on planted faults."""

from dataclasses import replace

import pytest

from anyring.generator.algebra.polynomials import Residues
from anyring.generator.algebra.products import prove_prepared, prove_whole
from anyring.generator.core import rules
from anyring.generator.core.bounds import BoundError
from anyring.generator.core.check import check
from anyring.generator.core.ir import Compute, Constant, Load, Loop, Store, walk
from anyring.generator.kernels import lower
from anyring.generator.lower.multiplier import Transforms
from anyring.generator.plan.splitting import Splitting
from anyring.generator.plan.transform import Shape
from anyring.generator.product import Product, Ring
from anyring.generator.schemes.ntru import m4 as ntru
from anyring.generator.targets import scalar
from anyring.generator.targets.m4 import simd
from anyring.schemes import SCHEMES

SHAPE = Shape(32, True, ((2, 2), (2, 2)), unroll=4)
OWN_PRIME = Product(Ring(32, -1), 3329), Transforms(SHAPE, (3329,))
ONE_PRIME = Product(Ring(32, -1), 8192, small=4), Transforms(SHAPE, (8380417,))
TWO_PRIMES = Product(Ring(32, -1), 65535), Transforms(SHAPE, (8380417, 8383489))
TOEPLITZ = Product(Ring(22, 1), 2048), Splitting((2, 2), 6, toeplitz=True)
CASES = pytest.mark.parametrize(
    "case", [OWN_PRIME, ONE_PRIME, TWO_PRIMES, TOEPLITZ], ids=lambda case: str(case[1])
)


def checked(case):
    return check(lower("poly_mul", *case))


def steps_of(proof, kind):
    return [step for step in walk(proof.kernel.body) if isinstance(step, kind)]


def assert_refused(case, proof, cause="product|primes disagree"):
    with pytest.raises(BoundError, match=cause):
        prove_whole(case[0], proof)


@pytest.mark.verify("bounds", row="NTRU's Cortex-M4 kernels give the product")
@pytest.mark.full
@pytest.mark.parametrize("name", [name for name in SCHEMES if name.startswith("ntru")])
def test_ntrus_kernels_give_the_product(name):
    proofs = {proof.kernel.name: proof for proof in ntru.all_proofs(SCHEMES[name])}
    for prefix in ["any", "small"] if "small_prepare" in proofs else ["any"]:
        product = ntru.product(SCHEMES[name], small=prefix == "small")
        prove_prepared(product, proofs[f"{prefix}_prepare"], proofs[f"{prefix}_multiply"])


@CASES
def test_a_right_kernel_passes_and_not_for_another_ring(case):
    product, proof = case[0], checked(case)
    prove_whole(product, proof)
    other = replace(product, ring=replace(product.ring, sign=-product.ring.sign))
    assert_refused((other,), proof)


@CASES
def test_a_wrong_twiddle_is_refused(case):
    proof = checked(case)
    proof.kernel.tables[0].words[0] += 32 if case is TOEPLITZ else 1 << 24
    assert_refused(case, proof)


@CASES
@pytest.mark.parametrize("kind", [Load, Store])
def test_a_wrong_index_is_refused(case, kind):
    proof = checked(case)
    *_, first, second = (s for s in steps_of(proof, kind) if s.pointer.buffer.words is None)
    first.pointer, second.pointer = second.pointer, first.pointer
    first.offset, second.offset = second.offset, first.offset
    assert_refused(case, proof)


def test_a_reduction_by_the_wrong_prime_is_refused():
    proof = checked(TWO_PRIMES)
    next(s for s in steps_of(proof, Constant) if s.word == 8383489).word = 8380417
    assert_refused(TWO_PRIMES, proof, "modulo 8383489")


def test_a_wrong_last_remainder_is_refused():
    proof = checked(TWO_PRIMES)
    weight = next(s for s in steps_of(proof, Compute) if s.operation.name == "remainder").operands[
        6
    ]
    next(s for s in steps_of(proof, Constant) if s.result is weight).word += 1
    assert_refused(TWO_PRIMES, proof, "modulo 65535")


def test_a_prime_that_is_too_small_for_the_operands_is_refused():
    assert_refused((replace(ONE_PRIME[0], small=5),), checked(ONE_PRIME), "may be beyond")


def test_a_result_that_is_not_centred_is_refused():
    assert_refused((replace(ONE_PRIME[0], modulus=4096),), checked(ONE_PRIME), "not be centred")


def test_an_operation_without_a_meaning_is_refused():
    proof = checked(OWN_PRIME)
    step = next(s for s in steps_of(proof, Compute) if s.operation is rules.as_residue)
    step.operation = simd.shift_left
    assert_refused(OWN_PRIME, proof, "lsl has no meaning")


def test_a_term_of_degree_four_is_refused_though_it_cancels():
    """Random points say little of a high degree, so the proof must not go by them alone."""
    proof = checked(OWN_PRIME)
    store = steps_of(proof, Store)[-1]
    bodies = [proof.kernel.body, *(loop.body for loop in steps_of(proof, Loop))]
    body = next(each for each in bodies if store in each)
    value = store.value
    body[body.index(store) : body.index(store)] = [
        Compute(scalar.wide_product, (square := replace(value),), (value, value)),
        Compute(scalar.subtract, (zero := replace(value),), (square, square)),
        Compute(scalar.add, (value,), (value, zero)),
    ]
    assert_refused(OWN_PRIME, proof)


@pytest.mark.parametrize(("modulus", "miss"), [(2, 6 / 7), (3329, 2 / 3329), (65536, 6 / 7)])
def test_there_are_points_enough(modulus, miss):
    assert 4096 * miss ** Residues(modulus).count < 2**-128
