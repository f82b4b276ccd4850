"""The last step of a product: from an integer to its centred residue, for any modulus to 2^32."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from math import prod

from anyring.generator import operations as op
from anyring.generator.bounds import INT32, Interval, centre, centred, require
from anyring.generator.ir import Builder, Operation, Value, operation


@operation(results="residue")
def already_centred(residue: Interval, modulus: int) -> Interval:
    return residue.within(centred(modulus))


@operation("sbfx {out}, {a}, #0, #{bits}")
def keep_low_bits(a: Interval, bits: int) -> Interval:
    return Interval.signed(bits)


def _variadic(
    rule: Callable[..., Interval], names: Sequence[str], m4: Sequence[str], results: str = "out"
) -> Operation:
    return Operation(rule, tuple(m4), tuple(names), (results,), wide=False)


def _lift_digits(primes: Sequence[int], worst: int) -> Operation:
    def lift_digits(*digits: Interval) -> Interval:
        """Congruent integers are equal if they differ by less than the product of the primes."""
        whole = prod(primes)
        require(2 * worst < whole, f"the primes {primes} are too small for products of ±{worst}")
        value = sum(digit.magnitude * prod(primes[:k]) for k, digit in enumerate(digits))
        require(value + worst < whole, "the digits do not determine the integer")
        return digits[0]

    return _variadic(lift_digits, [f"d{k}" for k in range(len(primes))], (), "d0")


@cache
def rough_remainder(count: int, modulus: int) -> Operation:
    """Σ digit × weight, less about the nearest multiple of the modulus, as 64 bits.

    Each weight comes with its fraction, weight 2^32 / modulus. The modulus comes negated and in
    two halves, since it may not fit in a signed word.
    """
    names = [f"{name}{k}" for k in range(count) for name in ("d", "weight", "fraction")]
    lines = [
        "mov {unused}, #0x80000000",
        "mov {quotient}, #0",
        "smull {out_lo}, {out_hi}, {d0}, {weight0}",
    ]
    lines += [f"smlal {{out_lo}}, {{out_hi}}, {{d{k}}}, {{weight{k}}}" for k in range(1, count)]
    lines += [f"smlal {{unused}}, {{quotient}}, {{d{k}}}, {{fraction{k}}}" for k in range(count)]
    lines += [
        f"smlal {{out_lo}}, {{out_hi}}, {{quotient}}, {{{half}}}" for half in ("half", "rest")
    ]

    def rough_remainder(*operands: Interval) -> Interval:
        *terms, half, rest = operands
        require(half.value + rest.value == -modulus, "wrong modulus")
        digits, error = terms[::3], 0
        Interval.around_zero(sum(digit.magnitude for digit in digits)).within(INT32)
        for digit, weight, fraction in zip(digits, terms[1::3], terms[2::3], strict=True):
            error += digit.magnitude * abs(weight.value * op.WORD - fraction.value * modulus)
        return Interval.around_zero((error + (modulus << 31)) >> 32)

    return Operation(rough_remainder, tuple(lines), (*names, "half", "rest"), ("out",), wide=True)


@operation(
    "adds {low}, {value_lo}, {half}",
    "adc {sign}, {value_hi}, #0",
    "and {step}, {modulus}, {sign}",
    "add {out}, {value_lo}, {step}",
    "subs {low}, {low}, {modulus}",
    "sbc {sign}, {sign}, #0",
    "bic {step}, {modulus}, {sign}, asr #31",
    "sub {out}, {out}, {step}",
)
def correct_once(value: Interval, half: Interval, modulus: Interval) -> Interval:
    """Add or subtract the modulus, an unsigned word, if the 64-bit value is out of range."""
    unsigned = modulus.value % op.WORD
    require(half.value == unsigned // 2, "not half the modulus")
    value.within(Interval.around_zero(unsigned))
    return centred(unsigned)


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
        total = code.compute(_lift_digits(primes, worst), *digits)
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
    rough = code.compute(rough_remainder(len(digits), modulus), *operands, *halves)
    return code.compute(correct_once, rough, code.constant(modulus // 2), code.constant(modulus))
