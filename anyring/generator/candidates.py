"""Lists the ways to compute a product, each with a rough cost from a formula.

`forwards` is how many forward transforms a product takes.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement, islice
from math import gcd, prod

from sympy import integer_nthroot, isprime

from anyring.generator.core.integers import ceil_div, round_up
from anyring.generator.core.lanes import LaneArithmetic
from anyring.generator.kernels import Plan
from anyring.generator.lower.arithmetic import Arithmetic
from anyring.generator.lower.vector_multiplier import VectorTransforms, can_fold, can_reduce_to
from anyring.generator.lower.word_multiplier import WordTransforms
from anyring.generator.plan import costs
from anyring.generator.plan.lanes import PRIME_LIMIT, lane_primes, vector_passes, vector_radices
from anyring.generator.plan.splitting import LANE_BITS, Splitting
from anyring.generator.plan.transform import Shape, grouped, primes, primes_with_short_root
from anyring.generator.product import Product, Ring
from anyring.generator.targets.m4.paired_multiplier import PairedTransforms

_EASY_PRIME_BITS = 26  # up to here, hardly any reduction is needed
_MOST_PRIME_BITS = 29
_MOST_OWN_PRIME_BITS = 30
_MOST_PRIMES = 4
_MOST_DEGREE = 16
_LEAVES = range(4, 34, 2)


@dataclass(frozen=True)
class Candidate:
    plan: Plan
    rough_cost: int
    cost: int | None = None  # of a finalist


def own_transforms(product: Product, forwards: int) -> Iterator[Candidate]:
    """On words, modulo the product's own modulus."""
    q = product.modulus
    for shape, cost in _shapes(product, 1, forwards, padded=False, small=q < Arithmetic.SMALL):
        if _has_roots(q, shape, 1 << _MOST_OWN_PRIME_BITS):
            yield Candidate(WordTransforms(shape, (q,)), round(cost))


def lifted_transforms(product: Product, forwards: int) -> Iterator[Candidate]:
    """On words. Also the modulus itself as the prime of a padded transform, if it has the roots."""
    q = product.modulus
    for padded in (False, True):
        for shape, cost in _shapes(product, 1, forwards, padded, small=False):
            if padded and _has_roots(q, shape, 1 << _EASY_PRIME_BITS):
                yield Candidate(WordTransforms(shape, (q,)), round(cost))
            for moduli in _word_prime_sets(shape, product.worst):
                hard_bits = max(0, moduli[-1].bit_length() - _EASY_PRIME_BITS)
                extra = costs.lifting_cost(shape.length, product.ring.n, len(moduli), hard_bits)
                plan = WordTransforms(replace(shape, unroll=32 // len(moduli)), moduli)
                yield Candidate(plan, round(len(moduli) * (cost + extra)))


def paired_transforms(product: Product, forwards: int) -> Iterator[Candidate]:
    """On two 16-bit lanes to a word."""
    sizes = product.ring.n, product.terms, forwards
    for padded in (False, True) if product.kind.size == 2 else ():
        for shape, _ in _shapes(product, 2, forwards, padded, small=True):
            for moduli in _prime_sets(product, shape, lane_bits=16):
                plan = PairedTransforms(replace(shape, unroll=16 // len(moduli)), moduli)
                yield Candidate(plan, round(costs.paired_cost(shape, moduli, *sizes)))


def vector_transforms(
    product: Product, forwards: int, lanes: LaneArithmetic
) -> Iterator[Candidate]:
    sizes = product.ring.n, product.terms, forwards, lanes.count, lanes.bits
    if can_reduce_to(product.modulus, lanes.bits):
        for shape in _vector_shapes(product.ring, lanes):
            for moduli in _prime_sets(product, shape, lanes.bits):
                cost = costs.vector_cost(shape, moduli, *sizes)
                yield Candidate(VectorTransforms(shape, moduli, lanes), round(cost))


def splittings(product: Product) -> Iterator[Candidate]:
    """Toeplitz and Toom-Cook."""
    bits, n = product.modulus_bits, product.ring.n
    if bits is None or bits > LANE_BITS or product.ring.middle_sign or product.terms > 1:
        return
    for levels in range(2, 6):
        for ways in combinations_with_replacement((4, 3, 2), levels):
            leaf = round_up(ceil_div(n, prod(ways)), 2)
            plan = Splitting(ways, leaf, toeplitz=True)
            if leaf in _LEAVES and ways[-1] < 4 and plan.loss <= LANE_BITS - bits:
                for each in (plan, replace(plan, toeplitz=False)):
                    yield Candidate(each, round(costs.splitting_cost(each, n)))


def _has_own_shape(ring: Ring) -> bool:
    """Whether the ring's polynomial itself can split: x^n ± 1, or x^n ± x^(n/2) + 1."""
    return not ring.middle_sign or (2 * ring.middle == ring.n and ring.sign < 0)


def _radices(width: int, length: int) -> Iterator[tuple[tuple[int, ...], int]]:
    """Each way to split at least this length: the radices, and the degree that is left."""
    for threes in range(3):
        for twos in range(length.bit_length() + 1):
            leaves = 2**twos * 3**threes
            degree = round_up(ceil_div(length, leaves), width)
            if leaves > 1 and degree <= _MOST_DEGREE and leaves * degree < 2 * length:
                yield (2,) * twos + (3,) * threes, degree


def _shapes(
    product: Product, width: int, forwards: int, padded: bool, small: bool
) -> Iterator[tuple[Shape, float]]:
    """For words of `width` coefficients. Each has its rough cost for one prime."""
    ring = product.ring
    if not padded and not _has_own_shape(ring):
        return
    middle_sign = 0 if padded else ring.middle_sign
    negacyclic = ring.sign < 0 and not (padded or middle_sign)
    is_cyclic = not (negacyclic or middle_sign)
    for radices, degree in _radices(width, 2 * ring.n - 1 if padded else ring.n):
        length = prod(radices) * degree
        if not padded and (length != ring.n or (middle_sign and radices[0] != 2)):
            continue
        suits_good = degree in (3, 5) and gcd(degree, prod(radices)) == 1 and is_cyclic
        for good in (False, True) if suits_good and ring.middle <= 1 else (False,):
            forward, sizes = costs.best_passes(
                radices, degree, small=small, ones=is_cyclic, padded=padded and not good
            )
            # The inverse starts at the factors, where its twiddles are mostly 1.
            inverse, back = costs.best_passes(
                radices[::-1], None, small=small, ones=True, padded=False
            )
            passes = grouped(radices, sizes)
            shape = Shape(length, negacyclic, passes, good, back[::-1], 32, middle_sign)
            counts = product.terms, forwards, ring.n if padded else 0
            yield shape, costs.transform_cost(shape, forward, inverse, *counts)


def _vector_shapes(ring: Ring, lanes: LaneArithmetic) -> Iterator[Shape]:
    width = lanes.count
    if _has_own_shape(ring):
        for length, radices in vector_radices(ring.n, width, lanes.degrees):
            if length == ring.n and (radices[0] == 2 or not ring.middle_sign):
                passes = vector_passes(length, radices, width)
                negacyclic = ring.sign < 0 and not ring.middle_sign
                yield Shape(length, negacyclic, passes, middle_sign=ring.middle_sign)
    if can_fold(ring, width):
        for length, radices in vector_radices(2 * ring.n, width, lanes.degrees):
            passes = vector_passes(length, radices, width)
            if radices[0] == 2 or len(passes) == 1:  # only radix 2 skips the padding's zeros
                yield Shape(length, False, passes)


def _has_roots(q: int, shape: Shape, limit: int) -> bool:
    return 2 < q < limit and q % shape.root_order == 1 and isprime(q)


def _prime_sets(product: Product, shape: Shape, lane_bits: int) -> Iterator[tuple[int, ...]]:
    """A small prime of the product's own is always best. A large one may fail the check."""
    q = product.modulus
    is_own = _has_roots(q, shape, PRIME_LIMIT if lane_bits == 16 else 1 << _MOST_OWN_PRIME_BITS)
    if is_own:
        yield (q,)
    if lane_bits == 32 and (not is_own or q.bit_length() > _EASY_PRIME_BITS):
        yield from _word_prime_sets(shape, product.worst)
    elif not is_own and (moduli := lane_primes(shape, product.worst, avoided=q)):
        yield moduli


def _word_prime_sets(shape: Shape, worst: int) -> Iterator[tuple[int, ...]]:
    """The fewest primes that hold the product, and one more if that makes them easy."""
    for count in range(1, _MOST_PRIMES + 1):
        needed = 2 * worst if count == 1 else 8 * worst  # digits are not quite centred
        least = max(int(integer_nthroot(needed, count)[0]) + 1, 1 << 16)
        moduli = tuple(islice(primes(shape, least), count))
        if count == 1 and least.bit_length() <= _EASY_PRIME_BITS - 2 and shape.root_order % 4 == 0:
            short = next(primes_with_short_root(shape, least))
            moduli = (short,) if short.bit_length() <= _EASY_PRIME_BITS - 2 else moduli
        if moduli[-1].bit_length() <= _MOST_PRIME_BITS:
            yield moduli
        if moduli[-1].bit_length() <= _EASY_PRIME_BITS:
            return
