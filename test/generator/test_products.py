"""The proof that a multiplier gives the product: on every scheme, and on planted faults."""

import re
from copy import deepcopy
from dataclasses import replace
from functools import partial

import pytest
from matrix import only_in_full, scheme_of, targets

from anyring import generator
from anyring.commands.bounds import implementation_report
from anyring.generator.core import rules, scalar
from anyring.generator.core.bounds import BoundError
from anyring.generator.core.check import Proof, check
from anyring.generator.core.ir import (
    S8,
    S16,
    S32,
    U8,
    U16,
    Compute,
    Constant,
    Load,
    Loop,
    Store,
    walk,
)
from anyring.generator.core.polynomials import Residues
from anyring.generator.kernels import lower
from anyring.generator.lower.word_multiplier import WordTransforms
from anyring.generator.plan.splitting import Splitting
from anyring.generator.plan.transform import Shape
from anyring.generator.product import Product, Ring
from anyring.generator.prove.products import prove_whole
from anyring.generator.targets.m4 import simd
from anyring.runners.implementations import find
from anyring.schemes import SCHEMES

ONE_OF_EACH_FAMILY = (
    "^saber/(m4$|avx2)",
    "ml-kem-512",
    "ml-dsa-44/m4stack",
    "lac-128-v3a/m4",
    "509/avx2",
)
MULTIPLIERS = "ntt_|multiply|prepare|toeplitz"
SHAPE = Shape(32, True, ((2, 2), (2, 2)), unroll=4)
OWN_PRIME = Product(Ring(32, -1), 3329), WordTransforms(SHAPE, (3329,))
ONE_PRIME = Product(Ring(32, -1), 8192, small=4), WordTransforms(SHAPE, (8380417,))
TWO_PRIMES = Product(Ring(32, -1), 65535), WordTransforms(SHAPE, (8380417, 8383489))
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


def claims_of(target):
    return generator.kernel_claims(SCHEMES[scheme_of(target)], find(target).name)


@pytest.mark.verify("bounds")
@targets("m4", "avx2", "neon", quick="|".join(ONE_OF_EACH_FAMILY))
def test_each_schemes_kernels_give_the_product(target):
    claims = claims_of(target)
    for claim in claims:
        claim.prove()
    proofs = generator.kernel_proofs(SCHEMES[scheme_of(target)], find(target).name)
    multipliers = {p.kernel.name for p in proofs if re.search(MULTIPLIERS, p.kernel.name)}
    assert multipliers and multipliers <= {name for claim in claims for name in claim.called}


def test_a_family_that_claims_nothing_still_has_its_report(monkeypatch):
    monkeypatch.setattr(generator, "find_spec", lambda _: None)
    assert not claims_of("ml-kem-512/neon")
    assert "## ntt_forward" in implementation_report(SCHEMES["ml-kem-512"], "neon")


def with_fault(claim, name, plant):
    """Leaves the scheme's own kernels as they are."""
    kernel = claim.called[name].kernel
    operations = {id(s.operation): s.operation for s in steps_of(claim.called[name], Compute)}
    kinds = {id(x): x for x in (S8, U8, S16, U16, S32)}
    faulty = Proof(deepcopy(kernel, operations | kinds))
    plant(faulty)
    return replace(claim, proofs=[*claim.proofs, faulty])


def change_twiddles(proof):
    """In the upper bits, where a fraction keeps its twiddle."""
    table = proof.kernel.tables[0]
    table.words[-16:] = [word ^ 1 << 8 * table.kind.size - 3 for word in table.words[-16:]]


def swap_loads(proof):
    loads = [s for s in steps_of(proof, Load) if s.pointer.buffer.words is None]
    first = loads[0]
    second = next(s for s in loads if s.pointer is first.pointer and s.offset != first.offset)
    first.offset, second.offset = second.offset, first.offset


def change_prime(old, new, proof):
    next(s for s in steps_of(proof, Constant) if s.word == old).word = new


@pytest.mark.parametrize(
    ("target", "name", "plant"),
    [
        ("ml-kem-512/m4", "ntt_forward", change_twiddles),
        ("ml-kem-512/m4", "ntt_inverse", partial(change_prime, 3329, 7681)),
        ("ml-kem-512/m4stack", "ntt_multiply_add", swap_loads),
        ("ml-kem-512/neon", "ntt_forward", change_twiddles),
        ("ml-kem-512/neon", "ntt_inner_product", swap_loads),
        ("saber/avx2", "ntt_forward", change_twiddles),
        ("saber/avx2", "ntt_multiply", partial(change_prime, 7681, 3329)),
        only_in_full("saber/m4", "unpack_matrix", swap_loads),
        only_in_full("ml-dsa-44/m4stack", "load_poly", swap_loads),
        only_in_full("lac-128-v3a/m4", "ntt_inverse_add", partial(change_prime, 251, 241)),
        only_in_full("ntruhps2048509/neon", "toeplitz_modulo_q", change_twiddles),
        only_in_full("ntruhps2048509/m4", "multiply_digits_3", swap_loads),
    ],
)
def test_a_fault_in_a_schemes_kernel_is_refused(target, name, plant):
    claim = next(each for each in claims_of(target) if name in each.called)
    with pytest.raises(BoundError, match=r"product|primes disagree"):
        with_fault(claim, name, plant).prove()


def test_a_copy_without_a_fault_passes():
    with_fault(claims_of("ml-kem-512/m4stack")[0], "ntt_multiply_add", lambda _: None).prove()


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
    step.operation = simd.clear_bits
    assert_refused(OWN_PRIME, proof, "clear_bits has no meaning")


def test_a_term_of_degree_four_is_refused_though_it_cancels():
    """Random points say little of a high degree, so the proof must not go by them alone."""
    proof = checked(OWN_PRIME)
    store = steps_of(proof, Store)[-1]
    bodies = [proof.kernel.body, *(loop.body for loop in steps_of(proof, Loop))]
    body = next(each for each in bodies if store in each)
    value = store.value
    body[body.index(store) : body.index(store)] = [
        Compute(scalar.long_product, (square := replace(value),), (value, value)),
        Compute(scalar.subtract, (zero := replace(value),), (square, square)),
        Compute(scalar.add, (value,), (value, zero)),
    ]
    assert_refused(OWN_PRIME, proof)


@pytest.mark.parametrize(("modulus", "miss"), [(2, 6 / 7), (3329, 2 / 3329), (65536, 6 / 7)])
def test_there_are_points_enough(modulus, miss):
    assert 4096 * miss ** Residues(modulus).count < 2**-128
