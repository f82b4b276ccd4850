"""Ranks the ways to compute a product, and gives the checked kernels of the cheapest.

The best few candidates by rough cost are lowered, and the target prices their operations. A plan
in lanes is priced after the check, since its reductions are many.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from operator import attrgetter

from anyring.generator import candidates
from anyring.generator.candidates import Candidate
from anyring.generator.core.bounds import BoundError
from anyring.generator.core.check import Proof, check
from anyring.generator.kernels import Plan, lower
from anyring.generator.lower.multiplier import Transforms
from anyring.generator.lower.steps import Steps, checked_steps, unchecked_steps
from anyring.generator.lower.vector_multiplier import VectorTransforms
from anyring.generator.product import Product
from anyring.generator.targets.table import TARGETS

__all__ = ["Candidate", "Choice", "Steps", "choose", "choose_steps", "method"]

_FINALISTS, _LANE_FINALISTS = 4, 3
_PRICED_COEFFICIENTS = 1 << 15  # of all finalists in lanes, since checking them takes time

Price = Callable[[Plan], int]


@dataclass(frozen=True)
class Choice:
    """The candidates, best first, and the checked kernel of the first."""

    candidates: list[Candidate]
    proof: Proof
    reason: str


def choose(name: str, product: Product, target: str) -> Choice:
    forwards, own, in_words = 2 * product.terms, list[Candidate](), list[Candidate]()

    @cache
    def checked(plan: Plan) -> Proof:
        return check(lower(name, product, plan))

    def price(plan: Plan) -> int:
        kernel = checked(plan).kernel if _is_in_lanes(plan) else lower(name, product, plan)
        return TARGETS[target].price(kernel)

    if not TARGETS[target].lanes:
        own = _ranked(candidates.own_transforms(product, forwards), price, _FINALISTS)
        others = list(candidates.lifted_transforms(product, forwards))
        if TARGETS[target].has_lane_pairs:
            others += candidates.splittings(product)
        in_words = own + _ranked(others, price, 1 if own else _FINALISTS)
    ranking = _with_lanes(in_words, product, target, forwards, price)
    for index, candidate in enumerate(ranking):
        with suppress(BoundError):
            proof = checked(candidate.plan)
            return Choice(ranking[index:], proof, _reason(ranking[index:], candidate in own))
    raise BoundError(f"no plan for {product} passes the check")


def choose_steps(name: str, product: Product, target: str) -> Steps:
    """The NTT that is cheapest for a square matrix times a vector, in which b is prepared once."""
    forwards, in_words = product.terms + 1, list[Candidate]()

    @cache
    def checked(plan: Transforms) -> Steps:
        return checked_steps(name, product, plan)

    def price(plan: Plan) -> int:
        assert isinstance(plan, Transforms)
        if _is_in_lanes(plan):
            kernels = [proof.kernel for proof in checked(plan)]
        else:
            kernels = unchecked_steps(product, plan)
        prepare, first, add, finish = map(TARGETS[target].price, kernels)
        return prepare + first + (product.terms - 1) * add + finish

    if not TARGETS[target].lanes:
        own = candidates.own_transforms(product, forwards)
        in_words = _by_rough_cost([*own, *candidates.lifted_transforms(product, forwards)])
        count = max(1, _FINALISTS // _primes(in_words[0].plan))
        priced = [replace(each, cost=price(each.plan)) for each in in_words[:count]]
        in_words[:count] = _by_cost(priced)
    for candidate in _with_lanes(in_words, product, target, forwards, price):
        with suppress(BoundError):
            return checked(candidate.plan)
    raise BoundError(f"no plan for the steps of {product} passes the check")


def method(plan: Plan) -> str:
    if isinstance(plan, Transforms):
        return "NTT" if plan.lane_bits == 32 else "NTT in 16-bit lanes"
    return "Toeplitz" if plan.toeplitz else "Toom-Cook"


def _is_in_lanes(plan: Plan) -> bool:
    is_paired = isinstance(plan, Transforms) and plan.lane_bits == 16
    return is_paired or isinstance(plan, VectorTransforms)


def _primes(plan: Plan) -> int:
    return len(plan.primes) if isinstance(plan, Transforms) else 1


def _by_rough_cost(found: Iterable[Candidate]) -> list[Candidate]:
    return sorted(found, key=attrgetter("rough_cost"))


def _by_cost(priced: Iterable[Candidate]) -> list[Candidate]:
    return sorted(priced, key=attrgetter("cost"))


def _ranked(found: Iterable[Candidate], price: Price, finalists: int) -> list[Candidate]:
    """The best few are priced, and so is the best of each method. Several primes take longer."""
    found = _by_rough_cost(found)
    leaders = {method(candidate.plan): candidate for candidate in reversed(found)}
    priced, rest = [], []
    for index, each in enumerate(found):
        is_close = 2 * each.rough_cost < 3 * found[0].rough_cost
        if is_close and (index * _primes(each.plan) < finalists or each in leaders.values()):
            priced.append(replace(each, cost=price(each.plan)))
        else:
            rest.append(each)
    return _by_cost(priced) + rest


def _with_lanes(
    in_words: Sequence[Candidate], product: Product, target: str, forwards: int, price: Price
) -> list[Candidate]:
    """Adds the plans in each kind of lane that the target has. The cheaper ones go first."""
    kinds = [candidates.vector_transforms(product, forwards, x) for x in TARGETS[target].lanes]
    if TARGETS[target].has_lane_pairs:
        kinds.append(candidates.paired_transforms(product, forwards))
    rival = in_words[0].cost if in_words else None
    in_lanes = [each for kind in kinds for each in _lane_finalists(kind, price, forwards, rival)]
    priced = _by_cost(each for each in in_lanes if each.cost)
    ahead = [each for each in priced if not rival or (each.cost or 0) < rival]
    return [*ahead, *in_words, *priced[len(ahead) :], *(x for x in in_lanes if not x.cost)]


def _lane_finalists(
    found: Iterable[Candidate], price: Price, forwards: int, rival: int | None
) -> list[Candidate]:
    """The best few that pass the check are priced, unless the rival's price is far lower."""
    priced: list[Candidate] = []
    rest, spent = [], 0
    for each in _by_rough_cost(found):
        assert isinstance(each.plan, Transforms)
        best = priced[0].rough_cost if priced else rival
        is_close = best is None or 8 * each.rough_cost < 9 * best
        if priced and _primes(each.plan) < min(_primes(other.plan) for other in priced):
            is_close = each.rough_cost < 2 * priced[0].rough_cost  # the formula overrates it
        size = len(each.plan.primes) * each.plan.shape.length * forwards
        is_affordable = not spent or spent + size <= _PRICED_COEFFICIENTS
        if is_close and is_affordable and len(priced) < _LANE_FINALISTS:
            spent += size
            with suppress(BoundError):
                priced.append(replace(each, cost=price(each.plan)))
        else:
            rest.append(each)
    return priced + rest


def _reason(ranking: Sequence[Candidate], is_own: bool) -> str:
    winner, *losers = ranking
    preference = "The modulus has the roots for the ring's own NTT, which is preferred."
    sentences = [preference] if is_own else []
    rivals = {"The next candidate": losers[0]} if losers else {}
    for each in losers:
        if method(each.plan) != method(winner.plan):
            rivals.setdefault(f"The best by {method(each.plan)}", each)
    for label, rival in rivals.items():
        if rival.cost and winner.cost:
            ratio = rival.cost / winner.cost
        else:
            ratio = rival.rough_cost / winner.rough_cost
        sentences.append(f"{label} costs {ratio:.2f} times as much.")
    return " ".join(sentences)
