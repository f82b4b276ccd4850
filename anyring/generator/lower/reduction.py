"""The last step of a product: from an integer to its centred residue, for any modulus to 2^32."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from math import prod
from typing import Any

from anyring.generator.core.bounds import INT32, Interval, centre, centred, hull, require
from anyring.generator.core.ir import Builder, Operation, Value, operation
from anyring.generator.targets import scalar as op


@operation(results="residue")
def already_centred(residue: Interval, modulus: int) -> Interval:
    return residue.within(centred(modulus))


@operation("sbfx {out}, {a}, #0, #{bits}")
def keep_low_bits(a: Interval, bits: int) -> Interval:
    return Interval.signed(bits)


@cache
def lift_digits(count: int) -> Operation:
    """Like `lift`, for d₀ + p₀ d₁ + p₀ p₁ d₂ + …. The primes follow the digits."""

    def lift_digits(modulus: int, worst: int, *operands: Any) -> Interval:
        digits, primes = operands[:count], operands[count:]
        require(modulus == prod(primes) > 2 * worst, f"{primes} are too small for ±{worst}")
        value = sum(digit.magnitude * prod(primes[:k]) for k, digit in enumerate(digits))
        require(value + worst < modulus, "the digits do not determine the integer")
        return hull(digits[:1])

    names = (f"{letter}{k}" for letter in "dp" for k in range(count))
    return Operation(lift_digits, (), ("modulus", "worst", *names), ("d0",), wide=False)


@cache
def remainder(count: int) -> Operation:
    """Σ digit × weight, centred modulo any unsigned word.

    Each weight comes with its fraction, weight 2^32 / modulus, and these give the quotient to
    within one. The remainder is formed in 64 bits, and corrected once in each direction. `half`
    and `rest` are the modulus negated, in two parts that each fit in a signed word.
    """
    terms = range(count)
    lines = [
        "mov {unused}, #0x80000000",
        "mov {quotient}, #0",
        *(f"smlal {{unused}}, {{quotient}}, {{d{k}}}, {{fraction{k}}}" for k in terms),
        "smull {low}, {high}, {quotient}, {half}",
        "smlal {low}, {high}, {quotient}, {rest}",
        *(f"smlal {{low}}, {{high}}, {{d{k}}}, {{weight{k}}}" for k in terms),
        "subs {shifted}, {low}, {half}",
        "sbc {below}, {high}, {half}, asr #31",
        "add {negated}, {half}, {rest}",
        "adds {shifted}, {shifted}, {negated}",
        "sbc {within}, {below}, #0",
        "and {step}, {negated}, {below}, asr #31",
        "sub {out}, {low}, {step}",
        "bic {step}, {negated}, {within}, asr #31",
        "add {out}, {out}, {step}",
    ]

    def remainder(half: Interval, rest: Interval, *operands: Interval) -> Interval:
        modulus, digits = -half.value - rest.value, operands[::3]
        require(half.value == -(modulus // 2) and 2 < modulus < op.WORD, "wrong modulus")
        Interval.around_zero(sum(digit.magnitude for digit in digits)).within(INT32)
        error = sum(
            digit.magnitude * abs(weight.value * op.WORD - fraction.value * modulus)
            for digit, weight, fraction in zip(digits, operands[1::3], operands[2::3], strict=True)
        )
        require(error < modulus << 32, "the quotient may be off by more than one")
        return centred(modulus)

    names = (f"{name}{k}" for k in terms for name in ("d", "weight", "fraction"))
    return Operation(remainder, tuple(lines), ("half", "rest", *names), ("out",), wide=False)


@operation("mul {term}, {digit}, {weight}", "add {out}, {total}, {term}")
def add_wrapping(total: Interval, digit: Interval, weight: Interval) -> Interval:
    return INT32


def reduce_digits(
    code: Builder, digits: Sequence[Value], primes: Sequence[int], worst: int, modulus: int
) -> Value:
    """The centred residue of d₀ + p₀ d₁ + p₀ p₁ d₂ + …, which is within ±worst."""
    if len(digits) == 1:
        total = code.compute(op.lift, digits[0], primes[0], worst)
    else:
        total = code.compute(lift_digits(len(digits)), prod(primes), worst, *digits, *primes)
    code.reducer = None  # from here on these are integers, not residues
    weights = [centre(prod(primes[:k]), modulus) for k in range(len(digits))]

    if modulus & (modulus - 1) == 0:
        for digit, weight in zip(digits[1:], weights[1:], strict=True):
            total = code.compute(add_wrapping, total, digit, code.constant(weight))
        bits = modulus.bit_length() - 1
        return code.compute(keep_low_bits, total, bits) if bits < 32 else total

    if len(digits) == 1 and modulus % 2 and modulus < 1 << 31:
        short = (op.WORD + modulus // 2) // modulus
        if worst * abs(short * modulus - op.WORD) < 1 << 31:
            constants = map(code.constant, (short, modulus))
            return code.compute(op.small_plantard_multiply, total, *constants)
        fraction = ((1 << 64) + modulus // 2) // modulus
        words = (fraction - centre(fraction, op.WORD)) >> 32, fraction, modulus
        return code.compute(op.plantard_multiply, total, *map(code.constant, words))

    operands: list[Value] = []
    for digit, weight in zip([total, *digits[1:]], weights, strict=True):
        fraction = min((weight * op.WORD + modulus // 2) // modulus, INT32.high)
        operands += [digit, code.constant(weight), code.constant(fraction)]
    halves = code.constant(-(modulus // 2)), code.constant(modulus // 2 - modulus)
    return code.compute(remainder(len(digits)), *halves, *operands)
