"""Searches the ways to compute a product, and ranks them by cost.

A formula gives each candidate a rough cost. The best few are then lowered, and priced from their
own operations: in estimated cycles for the Cortex-M4, and in operations executed for C. A plan for
16-bit lanes is priced with its reductions, which are many. On vectors it is weighed against the
best 32-bit plan by the target's instructions, and its cost is that share of the other's.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations_with_replacement, islice
from math import gcd, prod

from sympy import integer_nthroot, isprime

from anyring.generator.core.bounds import BoundError
from anyring.generator.core.check import Proof, check
from anyring.generator.core.ir import Kernel
from anyring.generator.kernels import Plan, lower
from anyring.generator.lower.arithmetic import Arithmetic
from anyring.generator.lower.multiplier import Transforms
from anyring.generator.lower.paired_multiplier import PairedTransforms
from anyring.generator.lower.steps import Steps, checked_steps, unchecked_steps
from anyring.generator.lower.vector_multiplier import (
    VectorTransforms,
    can_reduce_to,
    least_padded_length,
)
from anyring.generator.plan import costs
from anyring.generator.plan.lanes import PRIME_LIMIT, lane_primes, vector_passes, vector_radices
from anyring.generator.plan.splitting import LANE_BITS, Splitting
from anyring.generator.plan.transform import Shape, grouped, primes, primes_with_short_root
from anyring.generator.product import Product
from anyring.generator.targets.table import TARGETS
from anyring.generator.targets.vector.lanes import LaneArithmetic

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
    best, proofs = candidates[0], dict[Plan, Proof]()
    weight = TARGETS[target].weight
    rival = weight(lower(name, product, best.plan, width)) if weight else best.cost or 1

    def price(plan: Transforms) -> int:
        proofs[plan] = check(lower(name, product, plan, width))
        return (weight or TARGETS[target].price)(proofs[plan].kernel) * (best.cost or 1) // rival

    short = _in_lanes(product, target, 2 * product.terms, rival, price)
    ahead = sum(each.cost is not None and each.cost < (best.cost or 0) for each in short)
    candidates = [*short[:ahead], *candidates, *short[ahead:]]
    for index, candidate in enumerate(candidates):
        try:
            proof = proofs.get(candidate.plan) or check(lower(name, product, candidate.plan, width))
        except BoundError:
            continue
        reason = _reason(candidates[index:], is_own=0 <= index - ahead < len(own))
        return Choice(candidates[index:], proof, reason)
    raise BoundError(f"no plan for {product} passes the check")


def choose_steps(name: str, product: Product, target: str) -> Steps:
    """The NTT that is cheapest for a square matrix times a vector, in which b is prepared once."""
    width, forwards = width_of(target), product.terms + 1
    candidates = list(_own_transforms(product, width, forwards))
    candidates += _lifted_transforms(product, width, forwards)
    candidates.sort(key=lambda each: each.rough_cost)
    transforms = [each.plan for each in candidates if isinstance(each.plan, Transforms)]
    checked: dict[Plan, Steps] = {}

    @cache
    def price(plan: Transforms, measure: Callable[[Kernel], int]) -> int:
        if plan.lane_bits == 16:
            checked[plan] = checked_steps(name, product, plan, width)
            kernels = [proof.kernel for proof in checked[plan]]
        else:
            kernels = unchecked_steps(product, plan, width)
        prepare, first, add, finish = map(measure, kernels)
        return prepare + first + (product.terms - 1) * add + finish

    own_price = TARGETS[target].price
    count = max(1, _FINALISTS // len(transforms[0].primes))
    transforms[:count] = sorted(transforms[:count], key=lambda plan: price(plan, own_price))

    def weight(plan: Transforms) -> int:
        return price(plan, TARGETS[target].weight or own_price)

    rival = weight(transforms[0])
    short = _in_lanes(product, target, forwards, rival, weight)
    cheaper = [each.plan for each in short if each.cost and each.cost < rival]
    for plan in [each for each in cheaper if isinstance(each, Transforms)] + transforms:
        with suppress(BoundError):
            return checked.get(plan) or checked_steps(name, product, plan, width)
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
        return "NTT" if plan.lane_bits == 32 else "NTT in 16-bit lanes"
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


# Transforms in 16-bit lanes

_LANE_FINALISTS = 3
_PRICED_COEFFICIENTS = 1 << 15  # of all finalists and primes, since checking them takes time


def lane_candidates(product: Product, target: str, forwards: int) -> list[Candidate]:
    """In order of rough cost, with this many forward transforms. They may fail the check."""
    lanes, q, found = TARGETS[target].short_lanes, product.modulus, []
    sizes = product.ring.n, product.terms, forwards
    if lanes and can_reduce_to(q):
        for shape in _vector_shapes(product, lanes):
            for moduli in _lane_prime_sets(product, shape):
                cost = costs.vector_cost(shape, moduli, *sizes, lanes.count)
                cost *= TARGETS[target].mean_weight
                found.append(Candidate(VectorTransforms(shape, moduli, lanes), round(cost)))
    if TARGETS[target].has_lane_pairs and product.kind.size == 2:
        for padded in (False, True):
            for shape, _ in _shapes(product, 2, padded, small=True, forwards=forwards):
                for moduli in _lane_prime_sets(product, shape):
                    plan = PairedTransforms(replace(shape, unroll=16 // len(moduli)), moduli)
                    found.append(Candidate(plan, round(costs.paired_cost(shape, moduli, *sizes))))
    return sorted(found, key=lambda candidate: candidate.rough_cost)


def _in_lanes(
    product: Product, target: str, forwards: int, rival: int, price: Callable[[Transforms], int]
) -> list[Candidate]:
    """The best few are priced, and come first, unless the rival's price is far lower."""
    priced: list[Candidate] = []
    rest, spent = [], 0
    for each in lane_candidates(product, target, forwards):
        assert isinstance(each.plan, Transforms)
        is_close = 8 * each.rough_cost < 9 * (priced[0].rough_cost if priced else rival)
        size = len(each.plan.primes) * each.plan.shape.length * forwards
        is_affordable = not spent or spent + size <= _PRICED_COEFFICIENTS
        if is_close and is_affordable and len(priced) < _LANE_FINALISTS:
            spent += size
            with suppress(BoundError):
                priced.append(replace(each, cost=price(each.plan)))
        else:
            rest.append(each)
    return sorted(priced, key=lambda candidate: candidate.cost or 0) + rest


def _vector_shapes(product: Product, lanes: LaneArithmetic) -> Iterator[Shape]:
    ring, width = product.ring, lanes.count
    degrees = lanes.factor_products.expansion if lanes.factor_products else ()
    if not ring.middle_sign or (2 * ring.middle == ring.n and ring.sign < 0):
        for length, radices in vector_radices(ring.n, width, degrees):
            if length == ring.n and (radices[0] == 2 or not ring.middle_sign):
                passes = vector_passes(length, radices, width)
                negacyclic = ring.sign < 0 and not ring.middle_sign
                yield Shape(length, negacyclic, passes, middle_sign=ring.middle_sign)
    if least := least_padded_length(ring, width):
        for length, radices in vector_radices(least, width, degrees):
            if radices[0] == 2:
                yield Shape(length, False, vector_passes(length, radices, width))


def _lane_prime_sets(product: Product, shape: Shape) -> Iterator[tuple[int, ...]]:
    q = product.modulus
    if 2 < q < PRIME_LIMIT and q % shape.root_order == 1 and isprime(q):
        yield (q,)
    elif moduli := lane_primes(shape, product.worst, avoided=q):
        yield moduli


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
