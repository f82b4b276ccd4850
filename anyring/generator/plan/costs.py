"""Rough costs, which only choose the few plans that the planner lowers and prices properly.

The constants are approximate Cortex-M4 cycles for each coefficient. They are tuning, not
measurements: `anyring plan --target m4` prints the rough cost beside the estimate from the real
instructions, and a constant is right when the two rank alike.
"""

from __future__ import annotations

from functools import cache
from math import prod

from anyring.generator.plan.splitting import Splitting
from anyring.generator.plan.transform import Shape

# One pass of a transform.
_MOST_LAYERS, _MOST_VALUES = 3, 9
_LOAD_AND_STORE = 2.3
_LAYER = {2: 2, 3: 4}  # by radix; a butterfly of radix 2 is four instructions for two coefficients
_SMALL_LAYER = {2: 1.5, 3: 4}  # modulo a small prime it is three
_FREE_VALUES = 4  # each further one may push a twiddle out of the registers
_SPILL, _SPILL_WITH_FEW_WORDS = 0.45, 0.15
_TWIDDLE_LOADS = 2  # shared by the coefficients of a block
_ZERO_HALF_SAVES = 1.5

# Around the transforms.
_POINTWISE, _FACTOR_ROW, _FACTOR_TERM = 6.7, 9.5, 1.93  # a row has `degree` terms
_UNTWIST, _FOLD, _CRT_DIGIT = 4, 8, 4
_REDUCTIONS_FOR_EACH_HARD_BIT = 3

# Pairs of 16-bit lanes on the Cortex-M4, for each word, and its factors for each coefficient.
_PAIRED_PASS, _PAIRED_LAYER, _PAIRED_UNTWIST = 3, {2: 3.5, 3: 8.7}, 5
_PAIRED_ROW, _PAIRED_TERM, _UNPAIR = 8, 0.9, 3

# Vectors, in instructions for each vector.
_VECTOR_PASS, _VECTOR_LAYER, _SHUFFLE = 2, {2: 2.5, 3: 5.3}, 1
_VECTOR_ROW, _VECTOR_TERM, _VECTOR_FOLD, _VECTOR_DIGIT = 16, 3, 8, 5
_REDUCTION = 4  # a layer uses up about one prime of a lane's range, and this restores it

# Splits.
_LEAF_TERM, _LEAF_ROW, _DIAGONALS = 0.78, 2.5, 4
_LEVEL = {2: 14, 3: 32, 4: 100}  # by ways, for each coefficient of one block
_TOOM_COOK_OVER_TOEPLITZ = 1.1


@cache
def best_passes(
    radices: tuple[int, ...], degree: int | None, *, small: bool, ones: bool, padded: bool
) -> tuple[float, tuple[int, ...]]:
    """The cheapest grouping of layers into passes: its cost, and the layers in each.

    With `ones`, many of the first pass's twiddles are 1. With `padded`, half its input is zero.
    An inverse has no `degree`: its twiddles stay in registers for a whole sweep.
    """
    options = []
    for size in range(1, min(_MOST_LAYERS, len(radices)) + 1):
        layers, rest = radices[:size], radices[size:]
        if (values := prod(layers)) > _MOST_VALUES:
            continue
        butterflies = sum((_SMALL_LAYER if small else _LAYER)[radix] for radix in layers)
        spills = max(0, values - _FREE_VALUES) * (
            _SPILL_WITH_FEW_WORDS if small or ones else _SPILL
        )
        twiddles = _TWIDDLE_LOADS / (prod(rest) * degree) if degree else 0
        # All but one of the values meet a twiddle of 1, which saves two multiplications, or one.
        savings = (1 - 1 / values) * (1 if small else 2) if ones else 0
        savings += _ZERO_HALF_SAVES if padded else 0
        later, sizes = (
            best_passes(rest, degree, small=small, ones=False, padded=False) if rest else (0, ())
        )
        cost = _LOAD_AND_STORE + butterflies + spills + twiddles - savings + later
        options.append((cost, (size, *sizes)))
    return min(options)


def transform_cost(
    shape: Shape, forward: float, inverse: float, terms: int, forwards: int, folded: int
) -> float:
    """A product modulo one prime, with `folded` coefficients reduced by the ring at the end.

    Good's trick saves the twists and spends as much on permuting, so it makes no difference here.
    """
    factors = _FACTOR_ROW + _FACTOR_TERM * shape.degree if shape.degree > 1 else _POINTWISE
    each = forwards * forward + terms * factors + inverse + (0 if shape.is_cyclic else _UNTWIST)
    return each * shape.length + _FOLD * folded


def lifting_cost(length: int, n: int, primes: int, hard_bits: int) -> int:
    """What each prime adds to that: reductions if it is large, and its part of the CRT."""
    return _REDUCTIONS_FOR_EACH_HARD_BIT * hard_bits * length + _CRT_DIGIT * primes * n


def paired_cost(shape: Shape, primes: tuple[int, ...], n: int, terms: int, forwards: int) -> float:
    transform = _PAIRED_PASS * len(shape.passes) + sum(_PAIRED_LAYER[r] for r in shape.radices)
    factors = terms * (_PAIRED_ROW + _PAIRED_TERM * shape.degree)
    each = (((forwards + 1) * transform + _PAIRED_UNTWIST) / 2 + factors) * shape.length
    if shape.length > n or primes[1:]:
        each += _UNPAIR * shape.length + (_FOLD + _CRT_DIGIT * len(primes)) * n
    return len(primes) * each


def vector_cost(
    shape: Shape, primes: tuple[int, ...], n: int, terms: int, forwards: int, width: int, bits: int
) -> float:
    shuffles = max(width // shape.degree, 1).bit_length() - 1
    transform = _VECTOR_PASS * len(shape.passes) + _SHUFFLE * shuffles
    transform += (len(shape.radices) * _REDUCTION * max(primes)) >> (bits - 1)
    layers = sum(_VECTOR_LAYER[radix] for radix in shape.radices)
    factors = terms * (_VECTOR_ROW + _VECTOR_TERM * shape.degree)
    each = ((forwards + 1) * (transform + layers) + factors) * shape.length
    folding = _VECTOR_FOLD if shape.length > n else 0
    ends = (folding + _VECTOR_DIGIT * len(primes)) * n
    return len(primes) * (each + ends) / width


def splitting_cost(plan: Splitting, n: int) -> float:
    cost = plan.leaves * (_LEAF_TERM * plan.leaf + _LEAF_ROW) * plan.leaf + _DIAGONALS * n
    for depth, ways in enumerate(plan.ways):
        calls = prod(2 * earlier - 1 for earlier in plan.ways[:depth])
        cost += calls * _LEVEL[ways] * plan.length // prod(plan.ways[: depth + 1])
    return cost if plan.toeplitz else _TOOM_COOK_OVER_TOEPLITZ * cost
