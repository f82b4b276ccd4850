"""Searches the ways to compute a product, and ranks them by cost.

A formula gives each candidate a rough cost. The best few are then lowered, and priced from their
own operations: in estimated cycles for the Cortex-M4, and in operations executed for C.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement, islice
from math import gcd, prod

from sympy import integer_nthroot, isprime

from anyring.generator.core.bounds import BoundError
from anyring.generator.core.check import Proof, check
from anyring.generator.kernels import Plan, lower
from anyring.generator.lower.arithmetic import Arithmetic
from anyring.generator.lower.multiplier import Transforms
from anyring.generator.lower.steps import Steps, checked_steps, unchecked_steps
from anyring.generator.plan import costs
from anyring.generator.plan.splitting import LANE_BITS, Splitting
from anyring.generator.plan.transform import Shape, grouped, primes, primes_with_short_root
from anyring.generator.product import Product
from anyring.generator.targets.table import TARGETS

_EASY_PRIME_BITS = 26  # up to here, hardly any reduction is needed
_MOST_PRIME_BITS = 29
_MOST_OWN_PRIME_BITS = 30
_MOST_PRIMES = 4
_FINALISTS = 4


@dataclass(frozen=True)
class Candidate:
    plan: Plan
    rough_cost: int
    cost: int | None = None  # of a finalist


@dataclass(frozen=True)
class Choice:
    """The candidates, best first, and the checked kernel of the first."""

    candidates: list[Candidate]
    proof: Proof
    reason: str


def width_of(target: str) -> int:
    return TARGETS[target].width


def choose(name: str, product: Product, target: str) -> Choice:
    width = width_of(target)
    own = list(_own_transforms(product, width, 2 * product.terms))
    others = [
        *_lifted_transforms(product, width, 2 * product.terms),
        *(_splittings(product) if TARGETS[target].has_lane_pairs else ()),
    ]
    ranked = [_ranked(name, product, target, own, _FINALISTS)]
    ranked.append(_ranked(name, product, target, others, 1 if own else _FINALISTS))
    candidates = [*ranked[0], *ranked[1]]
    for index, candidate in enumerate(candidates):
        try:
            proof = check(lower(name, product, candidate.plan, width))
        except BoundError:
            continue
        reason = _reason(candidates[index:], is_own=index < len(own))
        return Choice(candidates[index:], proof, reason)
    raise BoundError(f"no plan for {product} passes the check")


def choose_steps(name: str, product: Product, target: str) -> Steps:
    """The NTT that is cheapest for a square matrix times a vector, in which b is prepared once."""
    width, forwards = width_of(target), product.terms + 1
    candidates = list(_own_transforms(product, width, forwards))
    candidates += _lifted_transforms(product, width, forwards)
    plans = [each.plan for each in sorted(candidates, key=lambda each: each.rough_cost)]
    transforms = [plan for plan in plans if isinstance(plan, Transforms)]

    def price(plan: Transforms) -> int:
        prepare, first, add, finish = map(
            TARGETS[target].price, unchecked_steps(product, plan, width)
        )
        return prepare + first + (product.terms - 1) * add + finish

    finalists = max(1, _FINALISTS // len(transforms[0].primes))
    for plan in sorted(transforms[:finalists], key=price) + transforms[finalists:]:
        with suppress(BoundError):
            return checked_steps(name, product, plan, width)
    raise BoundError(f"no plan for the steps of {product} passes the check")


def _ranked(
    name: str, product: Product, target: str, candidates: list[Candidate], finalists: int
) -> list[Candidate]:
    """The best few are priced, and so is the best of each method."""
    candidates = sorted(candidates, key=lambda candidate: candidate.rough_cost)
    leaders = {method(candidate.plan): candidate for candidate in reversed(candidates)}
    priced, rest = [], []
    for index, each in enumerate(candidates):
        size = len(each.plan.primes) if isinstance(each.plan, Transforms) else 1  # takes time
        is_close = 2 * each.rough_cost < 3 * candidates[0].rough_cost
        if is_close and (index * size < finalists or each in leaders.values()):
            kernel = lower(name, product, each.plan, width_of(target))
            priced.append(replace(each, cost=TARGETS[target].price(kernel)))
        else:
            rest.append(each)
    return sorted(priced, key=lambda candidate: candidate.cost or 0) + rest


def method(plan: Plan) -> str:
    if isinstance(plan, Transforms):
        return "NTT"
    return "Toeplitz" if plan.toeplitz else "Toom-Cook"


def _reason(candidates: Sequence[Candidate], is_own: bool) -> str:
    winner, *losers = candidates
    preference = "The modulus has the roots for the ring's own NTT, which is preferred."
    sentences = [preference] if is_own else []
    rivals = {"The next candidate": losers[0]} if losers else {}
    for each in losers:
        if method(each.plan) != method(winner.plan):
            rivals.setdefault(f"The best by {method(each.plan)}", each)
    for label, rival in rivals.items():
        ratio = rival.cost / winner.cost if rival.cost and winner.cost else None
        ratio = ratio or rival.rough_cost / winner.rough_cost
        sentences.append(f"{label} costs {ratio:.2f} times as much.")
    return " ".join(sentences)


# Transforms


def _radices(width: int, length: int) -> Iterator[tuple[tuple[int, ...], int]]:
    """Each way to split at least this length: the radices, and the degree that is left."""
    for threes in range(3):
        for twos in range(length.bit_length() + 1):
            leaves = 2**twos * 3**threes
            degree = -(-length // (leaves * width)) * width
            if leaves > 1 and degree <= max(16, 4 * width) and leaves * degree < 2 * length:
                yield (2,) * twos + (3,) * threes, degree


def _shapes(
    product: Product, width: int, padded: bool, small: bool, forwards: int
) -> Iterator[tuple[Shape, float]]:
    """Each with its rough cost for one prime, with this many forward transforms."""
    ring = product.ring
    middle_sign = 0 if padded else ring.middle_sign
    if middle_sign and (2 * ring.middle != ring.n or ring.sign > 0):
        return
    for radices, degree in _radices(width, 2 * ring.n - 1 if padded else ring.n):
        length, negacyclic = prod(radices) * degree, ring.sign < 0 and not (padded or middle_sign)
        is_cyclic = not (negacyclic or middle_sign)
        if padded or (length == ring.n and not (middle_sign and radices[0] != 2)):
            suits_good = degree in (3, 5) and gcd(degree, prod(radices)) == 1 and is_cyclic
            for good in (False, True) if suits_good and ring.middle <= 1 else (False,):
                forward, sizes = costs.best_passes(
                    radices, degree, small=small, ones=is_cyclic, padded=padded and not good
                )
                # The inverse starts at the factors, where its twiddles are mostly 1.
                inverse, inverse_sizes = costs.best_passes(
                    radices[::-1], None, small=small, ones=True, padded=False
                )
                passes, unroll = grouped(radices, sizes), 32 if width == 1 else 4
                shape = Shape(
                    length, negacyclic, passes, good, inverse_sizes[::-1], unroll, middle_sign
                )
                folded = ring.n if padded else 0
                cost = costs.transform_cost(
                    shape, forward, inverse, product.terms, forwards, folded
                )
                yield shape, cost / width


def _own_transforms(product: Product, width: int, forwards: int) -> Iterator[Candidate]:
    q = product.modulus
    if q > 2 and q.bit_length() <= _MOST_OWN_PRIME_BITS and isprime(q):
        for shape, cost in _shapes(
            product, width, padded=False, small=q < Arithmetic.SMALL, forwards=forwards
        ):
            if q % shape.root_order == 1:
                yield Candidate(Transforms(shape, (q,)), round(cost))


def _lifted_transforms(product: Product, width: int, forwards: int) -> Iterator[Candidate]:
    """Also the modulus itself as the prime of a padded transform, if it has the roots."""
    q = product.modulus
    for padded in (False, True):
        for shape, cost in _shapes(product, width, padded, small=False, forwards=forwards):
            if (
                padded
                and q.bit_length() <= _EASY_PRIME_BITS
                and q % shape.root_order == 1
                and isprime(q)
            ):
                yield Candidate(Transforms(shape, (q,)), round(cost))
            for moduli in _prime_sets(shape, product.worst):
                hard_bits = max(0, moduli[-1].bit_length() - _EASY_PRIME_BITS)
                extra = costs.lifting_cost(shape.length, product.ring.n, len(moduli), hard_bits)
                compact = replace(shape, unroll=min(shape.unroll, 32 // len(moduli)))
                yield Candidate(
                    Transforms(compact, moduli), round(len(moduli) * (cost + extra / width))
                )


def _prime_sets(shape: Shape, worst: int) -> Iterator[tuple[int, ...]]:
    """The fewest primes that hold the product, and one more if that makes them easy."""
    for count in range(1, _MOST_PRIMES + 1):
        # Digits that are not quite centred need two more bits.
        least = max(int(integer_nthroot((2 if count == 1 else 8) * worst, count)[0]) + 1, 1 << 16)
        moduli = tuple(islice(primes(shape, least), count))
        if count == 1 and least.bit_length() <= _EASY_PRIME_BITS - 2 and shape.root_order % 4 == 0:
            short = next(primes_with_short_root(shape, least))
            moduli = (short,) if short.bit_length() <= _EASY_PRIME_BITS - 2 else moduli
        if moduli[-1].bit_length() <= _MOST_PRIME_BITS:
            yield moduli
        if moduli[-1].bit_length() <= _EASY_PRIME_BITS:
            return


# Toeplitz and Toom-Cook

_LEAVES = range(4, 34, 2)


def _splittings(product: Product) -> Iterator[Candidate]:
    bits, n = product.modulus_bits, product.ring.n
    if bits is None or bits > LANE_BITS or product.ring.middle_sign or product.terms > 1:
        return
    for levels in range(2, 6):
        for ways in combinations_with_replacement((4, 3, 2), levels):
            leaf = -(-n // (2 * prod(ways))) * 2
            plan = Splitting(ways, leaf, toeplitz=True)
            if leaf in _LEAVES and ways[-1] < 4 and plan.loss <= LANE_BITS - bits:
                for each in (plan, replace(plan, toeplitz=False)):
                    yield Candidate(each, round(costs.splitting_cost(each, n)))
