"""Operations on 32-bit integers, each with its Thumb-2 instructions and its C.

In Thumb-2 a 64-bit x is {x_lo} and {x_hi}. The C calls the functions of targets/c/primitives.py.
"""

from __future__ import annotations

from functools import cache

from anyring.generator.core import rules
from anyring.generator.core.bounds import (
    INT16,
    INT32,
    INT64,
    Interval,
    barrett,
    centred,
    montgomery,
    plantard,
    require,
)
from anyring.generator.core.integers import WORD
from anyring.generator.core.operation import Operation, of_numbers, operation
from anyring.generator.core.polynomials import Residues, Scalar
from anyring.generator.core.words import Field

_PLUS_AND_MINUS = "{plus} = add({a}, {term})", "{minus} = subtract({a}, {term})"


def _plus_and_minus(a: Scalar, term: Scalar) -> list[Scalar]:
    return [a + term, a - term]


add = rules.add.spelled("add {out}, {a}, {b}", c=["{out} = add({a}, {b})"])
subtract = rules.subtract.spelled("sub {out}, {a}, {b}", c=["{out} = subtract({a}, {b})"])
sum_and_difference = rules.sum_and_difference.spelled(
    "add {plus}, {a}, {b}",
    "sub {minus}, {a}, {b}",
    c=["{plus} = add({a}, {b})", "{minus} = subtract({a}, {b})"],
)


@operation(
    "smlabb {plus}, {b}, {factor}, {a}",
    "rsb {minus}, {plus}, {a}, lsl #1",
    c=["{term} = low({b}, {factor})", *_PLUS_AND_MINUS],
    results="plus minus",
    residues="keeps",
    meaning=of_numbers(lambda _, a, b, factor: _plus_and_minus(a, b * factor)),
)
def short_butterfly(a: Interval, b: Interval, factor: Interval) -> tuple[Interval, Interval]:
    """a ± factor b, with no reduction."""
    require(b <= INT16 and factor <= INT16, "both factors must fit in 16 bits")
    return (a + b * factor).within(INT32), (a - b * factor).within(INT32)


@operation(
    "smull {total_lo}, {total_hi}, {a}, {b}",
    c=["{total} = product({a}, {b})"],
    results="total",
    wide=True,
    residues="keeps",
    meaning=of_numbers(lambda _, a, b: a * b),
)
def long_product(a: Interval, b: Interval) -> Interval:
    """a b, in 64 bits."""
    return a * b


@operation(
    "smlal {total_lo}, {total_hi}, {a}, {b}",
    c=["{total} = accumulate({total}, {a}, {b})"],
    results="total",
    wide=True,
    residues="keeps",
    meaning=of_numbers(lambda _, total, a, b: total + a * b),
)
def long_accumulate(total: Interval, a: Interval, b: Interval) -> Interval:
    """total + a b, in 64 bits."""
    return (total + a * b).within(INT64)


@operation(
    "mul {multiple}, {total_lo}, {negated_inverse}",
    "smlal {total_lo}, {total_hi}, {multiple}, {modulus}",
    c=[
        "{multiple} = low(lower({total}), {negated_inverse})",
        "{total_hi} = upper(accumulate({total}, {multiple}, {modulus}))",
    ],
    results="total_hi",
    residues="keeps",
    meaning=of_numbers(lambda ring, total, _, modulus: ring.montgomery(total, modulus, 32)),
)
def montgomery_reduce(total: Interval, negated_inverse: Interval, modulus: Interval) -> Interval:
    """total / 2^32 modulo the modulus. negated_inverse is -1 / modulus, modulo 2^32."""
    require((negated_inverse.value * modulus.value + 1) % WORD == 0, "not -1 / modulus")
    return montgomery(total, modulus.value, 32).within(INT32)


@operation(
    "smmulr {quotient}, {a}, {reciprocal}",
    "mls {out}, {quotient}, {modulus}, {a}",
    c=["{quotient} = high({a}, {reciprocal})", "{out} = subtract({a}, low({quotient}, {modulus}))"],
    residues="keeps",
    meaning=rules.REDUCED,
)
def barrett_reduce(a: Interval, reciprocal: Interval, modulus: Interval) -> Interval:
    """A small residue of a. The reciprocal is 2^32 / modulus, rounded."""
    return barrett(a, reciprocal.value, modulus.value, 32).within(INT32)


def _long_plantard(ring: Residues, b: Scalar, upper: int, lower: int, modulus: int) -> Scalar:
    return ring.plantard(b, (upper << 32) + lower, modulus, bits=64)


@operation(
    "mul {part}, {b}, {upper}",
    "smmlar {part}, {b}, {lower}, {part}",
    "smmulr {out}, {part}, {modulus}",
    c=["{out} = high(fraction({b}, {upper}, {lower}), {modulus})"],
    residues="keeps",
    meaning=of_numbers(_long_plantard),
)
def plantard_multiply(b: Interval, upper: Interval, lower: Interval, modulus: Interval) -> Interval:
    """ζ b, centred. upper and lower are the signed words of ζ 2^64 / modulus, rounded."""
    return plantard(b, (upper.value << 32) + lower.value, modulus.value, 64)


@operation(
    "mul {part}, {b}, {upper}",
    "smmlar {part}, {b}, {lower}, {part}",
    "smmlar {plus}, {part}, {modulus}, {a}",
    "rsb {minus}, {plus}, {a}, lsl #1",
    c=["{term} = high(fraction({b}, {upper}, {lower}), {modulus})", *_PLUS_AND_MINUS],
    results="plus minus",
    residues="keeps",
    meaning=of_numbers(lambda ring, a, *rest: _plus_and_minus(a, _long_plantard(ring, *rest))),
)
def plantard_butterfly(
    a: Interval, b: Interval, upper: Interval, lower: Interval, modulus: Interval
) -> tuple[Interval, Interval]:
    """a ± ζ b. upper and lower are the signed words of ζ 2^64 / modulus, rounded."""
    both = a + plantard(b, (upper.value << 32) + lower.value, modulus.value, 64)
    return both.within(INT32), both


def _centred_plantard(ring: Residues, b: Scalar, fraction: int, modulus: int) -> Field:
    return Field(ring.plantard(b, fraction, modulus), modulus.bit_length())


@operation(
    "mul {part}, {b}, {fraction}",
    "smmulr {out}, {part}, {modulus}",
    c=["{out} = high(low({b}, {fraction}), {modulus})"],
    residues="keeps",
    meaning=of_numbers(_centred_plantard),
)
def small_plantard_multiply(b: Interval, fraction: Interval, modulus: Interval) -> Interval:
    """ζ b, centred. The fraction is ζ 2^32 / modulus, rounded."""
    return plantard(b, fraction.value, modulus.value, 32)


@operation(
    "mul {part}, {b}, {fraction}",
    "smmlar {plus}, {part}, {modulus}, {a}",
    "rsb {minus}, {plus}, {a}, lsl #1",
    c=["{term} = high(low({b}, {fraction}), {modulus})", *_PLUS_AND_MINUS],
    results="plus minus",
    residues="keeps",
    meaning=of_numbers(lambda ring, a, *rest: _plus_and_minus(a, ring.plantard(*rest))),
)
def small_plantard_butterfly(
    a: Interval, b: Interval, fraction: Interval, modulus: Interval
) -> tuple[Interval, Interval]:
    """a ± ζ b. The fraction is ζ 2^32 / modulus, rounded."""
    both = a + plantard(b, fraction.value, modulus.value, 32)
    return both.within(INT32), both


@operation(
    "sbfx {out}, {a}, #0, #{bits}",
    c=["{out} = sign_extend({a}, {bits})"],
    meaning=of_numbers(lambda ring, a, bits: ring.only_if_divides(1 << bits, a)),
)
def keep_low_bits(a: Interval, bits: int) -> Interval:
    """a modulo 2^bits, centred."""
    return Interval.signed(bits)


@operation(
    "mul {term}, {digit}, {weight}",
    "add {out}, {total}, {term}",
    c=["{out} = add({total}, low({digit}, {weight}))"],
    meaning=of_numbers(lambda ring, total, a, b: ring.only_if_divides(WORD, total + a * b)),
)
def add_weighted(total: Interval, digit: Interval, weight: Interval) -> Interval:
    """total + digit × weight, modulo 2^32."""
    return INT32


def _remainder(ring: Residues, half: int, rest: int, *operands: Scalar) -> Scalar:
    terms = zip(operands[::3], operands[1::3], strict=True)
    return ring.only_if_divides(-half - rest, sum(digit * weight for digit, weight in terms))


@cache
def remainder(count: int) -> Operation:
    """The fractions give the quotient nearly. The remainder is formed in 64 bits, and corrected."""
    terms = range(count)
    names = [f"{name}{k}" for k in terms for name in ("digit", "weight", "fraction")]
    array = "(const int32_t[]){{" + ", ".join(f"{{{name}}}" for name in names) + "}}"

    @operation(
        "mov {unused}, #0x80000000",
        "mov {quotient}, #0",
        *(f"smlal {{unused}}, {{quotient}}, {{digit{k}}}, {{fraction{k}}}" for k in terms),
        "smull {low}, {high}, {quotient}, {half}",
        "smlal {low}, {high}, {quotient}, {rest}",
        *(f"smlal {{low}}, {{high}}, {{digit{k}}}, {{weight{k}}}" for k in terms),
        "subs {shifted}, {low}, {half}",
        "sbc {below}, {high}, {half}, asr #31",
        "add {negated}, {half}, {rest}",
        "adds {shifted}, {shifted}, {negated}",
        "sbc {within}, {below}, #0",
        "and {step}, {negated}, {below}, asr #31",
        "sub {out}, {low}, {step}",
        "bic {step}, {negated}, {within}, asr #31",
        "add {out}, {out}, {step}",
        c=[f"{{out}} = remainder({{half}}, {{rest}}, {array}, {count})"],
        parameters=["half", "rest", *names],
        meaning=of_numbers(_remainder),
    )
    def remainder(half: Interval, rest: Interval, *operands: Interval) -> Interval:
        """The sum of each digit × weight, centred modulo q = -half - rest, any unsigned word.
        Each fraction is its weight × 2^32 / q, rounded."""
        modulus, digits = -half.value - rest.value, operands[::3]
        require(half.value == -(modulus // 2) and 2 < modulus < WORD, "wrong modulus")
        for factors in (operands[1::3], operands[2::3]):
            products = (d.magnitude * f.magnitude for d, f in zip(digits, factors, strict=True))
            Interval.around_zero(sum(products)).within(Interval.signed(63))
        error = sum(
            digit.magnitude * abs(weight.value * WORD - fraction.value * modulus)
            for digit, weight, fraction in zip(digits, operands[1::3], operands[2::3], strict=True)
        )
        require(error < modulus << 31, "the quotient may be off by a half or more")
        return centred(modulus)

    return remainder
