"""Operations on vectors: each rule, beside the intrinsics that it stands for.

A vector of data has one interval for all its lanes. A vector of constants is known lane by lane.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass

from anyring.generator.core.bounds import (
    INT16,
    INT32,
    Bound,
    Interval,
    Lanes,
    barrett,
    halves,
    montgomery,
    require,
)
from anyring.generator.core.ir import S8, U8, Kind, Operation

LANES = 16
HALFWORD = 1 << 16

VECTOR = Kind("int16_t", 2 * LANES, INT16)
REPEATED_HALF = Kind("int16_t", LANES, INT16)  # eight lanes, twice
WIDENED_U8 = Kind("uint8_t", LANES, U8.range)  # a byte for each lane
WIDENED_S8 = Kind("int8_t", LANES, S8.range)

Rule = Callable[..., Bound | tuple[Bound, ...]]


@dataclass(frozen=True)
class Intrinsic(Operation):
    """Each line assigns one name. Functions are those of immintrin.h, less their `_mm256_`."""

    lines: tuple[str, ...]


def intrinsic(*lines: str, results: str = "out") -> Callable[[Rule], Intrinsic]:
    def define(rule: Rule) -> Intrinsic:
        parameters = tuple(inspect.signature(rule).parameters)
        return Intrinsic(rule, (), parameters, tuple(results.split()), False, lines)

    return define


def known(constant: Bound) -> list[int]:
    """The lanes of a constant. One word stands for a vector of its copies."""
    words = constant.lanes if isinstance(constant, Lanes) else (constant,)
    return [half.value for word in words for half in halves(word)]


def uniform(constant: Bound) -> int:
    first, *others = known(constant)
    require(all(other == first for other in others), "the lanes must be equal")
    return first


@intrinsic("{out} = add_epi16({a}, {b})")
def add(a: Interval, b: Interval) -> Interval:
    return (a + b).within(INT16)


@intrinsic("{out} = sub_epi16({a}, {b})")
def subtract(a: Interval, b: Interval) -> Interval:
    return (a - b).within(INT16)


@intrinsic("{plus} = add_epi16({a}, {b})", "{minus} = sub_epi16({a}, {b})", results="plus minus")
def sum_and_difference(a: Interval, b: Interval) -> tuple[Interval, Interval]:
    return (a + b).within(INT16), (a - b).within(INT16)


@intrinsic("{out} = mullo_epi16({a}, {factor})")
def multiply(a: Interval, factor: Bound) -> Interval:
    return (a * Interval(min(known(factor)), max(known(factor)))).within(INT16)


@intrinsic("{out} = add_epi16({a}, mullo_epi16({b}, {factor}))")
def multiply_add_wrapping(a: Interval, b: Interval, factor: Bound) -> Interval:
    """a + factor b modulo 2^16."""
    return INT16


@intrinsic(
    "{multiple} = mullo_epi16({a}, {companion})",
    "{out} = sub_epi16(mulhi_epi16({a}, {factor}), mulhi_epi16({multiple}, {modulus}))",
)
def montgomery_multiply(a: Interval, factor: Bound, companion: Bound, modulus: Bound) -> Interval:
    """a factor / 2^16."""
    q, factors = uniform(modulus), known(factor)
    pairs = zip(known(companion), factors, strict=True)
    require(all((c * q - f) % HALFWORD == 0 for c, f in pairs), "wrong companion")
    return montgomery(a * Interval(min(factors), max(factors)), q, 16).within(INT16)


@intrinsic("{out} = sub_epi16({a}, mullo_epi16(mulhrs_epi16({a}, {reciprocal}), {modulus}))")
def barrett_reduce(a: Interval, reciprocal: Bound, modulus: Bound) -> Interval:
    require(uniform(reciprocal) > 0, "the reciprocal must be positive")
    return barrett(a, uniform(reciprocal), uniform(modulus), 15).within(INT16)


@intrinsic(
    "{quotient} = mulhrs_epi16(mulhi_epi16({a}, {reciprocal}), {rounding})",
    "{out} = sub_epi16({a}, mullo_epi16({quotient}, {modulus}))",
)
def barrett_centre(a: Interval, reciprocal: Bound, rounding: Bound, modulus: Bound) -> Interval:
    """The same with a finer reciprocal. Truncating by 16 bits does not change the rounding."""
    bits = uniform(rounding).bit_length() - 1
    require(uniform(rounding) == 1 << bits, "rounding must be by a power of two")
    return barrett(a, uniform(reciprocal), uniform(modulus), 31 - bits).within(INT16)


@intrinsic("{out} = min_epu16({a}, add_epi16({a}, {modulus}))")
def make_positive(a: Interval, modulus: Bound) -> Interval:
    """Adds the modulus where a is negative."""
    a.within(Interval.around_zero(uniform(modulus) - 1))
    return Interval(0, uniform(modulus) - 1)


@intrinsic("{out} = madd_epi16({a}, {b})")
def pair_products(a: Interval, b: Interval) -> Interval:
    """In 32-bit lanes."""
    return (a * b + a * b).within(INT32)


@intrinsic("{out} = add_epi32({total}, madd_epi16({a}, {b}))")
def add_pair_products(total: Interval, a: Interval, b: Interval) -> Interval:
    return (total + a * b + a * b).within(INT32)


@intrinsic(
    "{low} = blend_epi16({even}, slli_epi32({odd}, 16), 0xAA)",
    "{high} = blend_epi16(srli_epi32({even}, 16), {odd}, 0xAA)",
    "{out} = sub_epi16({high}, mulhi_epi16(mullo_epi16({low}, {inverse}), {modulus}))",
)
def montgomery_narrow(even: Interval, odd: Interval, inverse: Bound, modulus: Bound) -> Interval:
    """Two vectors of 32-bit lanes, divided by 2^16 and interleaved."""
    require(uniform(inverse) * uniform(modulus) % HALFWORD == 1, "not 1 / modulus")
    return montgomery(even | odd, uniform(modulus), 16).within(INT16)


@intrinsic("{out} = {high}")
def lift_digit(low: Interval, high: Interval, first: int, modulus: int, worst: int) -> Interval:
    """low + first high is the integer within ±worst, if it is so modulo both primes."""
    require(2 * worst < modulus, f"the modulus {modulus} is too small for products of ±{worst}")
    (low + high * Interval.exactly(first)).within(Interval.around_zero(modulus - worst - 1))
    return Interval.around_zero(min(high.magnitude, (worst + low.magnitude) // first))


# These only move lanes.


def _two_way(x: str, y: str) -> Intrinsic:
    def shuffle(a: Interval, b: Interval) -> tuple[Interval, Interval]:
        return a | b, a | b

    return intrinsic("{x} = " + x, "{y} = " + y, results="x y")(shuffle)


exchange_halves = _two_way(*(f"permute2x128_si256({{a}}, {{b}}, {c})" for c in ("0x20", "0x31")))
exchange_quarters = _two_way("unpacklo_epi64({a}, {b})", "unpackhi_epi64({a}, {b})")
interleave_pairs = _two_way("unpacklo_epi32({a}, {b})", "unpackhi_epi32({a}, {b})")
separate_pairs = _two_way(
    *(
        f"castps_si256(shuffle_ps(castsi256_ps({{a}}), castsi256_ps({{b}}), {control}))"
        for control in ("0x88", "0xDD")
    )
)


@intrinsic("{out} = shuffle_epi32({a}, {control})")
def permute_pairs(a: Interval, control: int) -> Interval:
    return a


@intrinsic("{out} = shuffle_epi8({a}, {pattern})")
def permute_lanes(a: Interval, pattern: Bound) -> Interval:
    whole = {0x0100 + 0x0202 * lane for lane in range(LANES // 2)}
    require(set(known(pattern)) <= whole, "the pattern must move whole lanes")
    return a


@intrinsic("{out} = blend_epi16({a}, {b}, {mask})")
def blend(a: Interval, b: Interval, mask: int) -> Interval:
    return a | b
