"""Operations on 32-bit integers: each rule, beside the code that it stands for."""

from __future__ import annotations

from anyring.generator.core.bounds import (
    INT16,
    INT32,
    INT64,
    Interval,
    barrett,
    montgomery,
    plantard,
    require,
)
from anyring.generator.core.ir import operation

WORD = 1 << 32


@operation("add {out}, {a}, {b}")
def add(a: Interval, b: Interval) -> Interval:
    return (a + b).within(INT32)


@operation("sub {out}, {a}, {b}")
def subtract(a: Interval, b: Interval) -> Interval:
    return (a - b).within(INT32)


@operation("mul {out}, {a}, {b}")
def multiply(a: Interval, b: Interval) -> Interval:
    return (a * b).within(INT32)


@operation("add {plus}, {a}, {b}", "sub {minus}, {a}, {b}", results="plus minus")
def sum_and_difference(a: Interval, b: Interval) -> tuple[Interval, Interval]:
    return (a + b).within(INT32), (a - b).within(INT32)


@operation(
    "smlabb {plus}, {b}, {factor}, {a}", "rsb {minus}, {plus}, {a}, lsl #1", results="plus minus"
)
def short_butterfly(a: Interval, b: Interval, factor: Interval) -> tuple[Interval, Interval]:
    """a ± factor b, with no reduction."""
    require(b <= INT16 and factor <= INT16, "both factors must fit in 16 bits")
    return (a + b * factor).within(INT32), (a - b * factor).within(INT32)


@operation("smull {out_lo}, {out_hi}, {a}, {b}", wide=True)
def wide_product(a: Interval, b: Interval) -> Interval:
    return a * b


@operation("smlal {total_lo}, {total_hi}, {a}, {b}", results="total", wide=True)
def wide_accumulate(total: Interval, a: Interval, b: Interval) -> Interval:
    return (total + a * b).within(INT64)


@operation(
    "mul {multiple}, {total_lo}, {negated_inverse}",
    "smlal {total_lo}, {total_hi}, {multiple}, {modulus}",
    results="total_hi",
)
def montgomery_reduce(total: Interval, negated_inverse: Interval, modulus: Interval) -> Interval:
    """total / 2^32."""
    require((negated_inverse.value * modulus.value + 1) % WORD == 0, "not -1 / modulus")
    return montgomery(total, modulus.value, 32).within(INT32)


@operation("smmulr {quotient}, {a}, {reciprocal}", "mls {out}, {quotient}, {modulus}, {a}")
def barrett_reduce(a: Interval, reciprocal: Interval, modulus: Interval) -> Interval:
    return barrett(a, reciprocal.value, modulus.value, 32).within(INT32)


@operation(
    "mul {part}, {b}, {upper}",
    "smmlar {part}, {b}, {lower}, {part}",
    "smmulr {out}, {part}, {modulus}",
)
def plantard_multiply(b: Interval, upper: Interval, lower: Interval, modulus: Interval) -> Interval:
    return plantard(b, (upper.value << 32) + lower.value, modulus.value, 64)


@operation(
    "mul {part}, {b}, {upper}",
    "smmlar {part}, {b}, {lower}, {part}",
    "smmlar {plus}, {part}, {modulus}, {a}",
    "rsb {minus}, {plus}, {a}, lsl #1",
    results="plus minus",
)
def plantard_butterfly(
    a: Interval, b: Interval, upper: Interval, lower: Interval, modulus: Interval
) -> tuple[Interval, Interval]:
    both = a + plantard(b, (upper.value << 32) + lower.value, modulus.value, 64)
    return both.within(INT32), both


@operation("mul {part}, {b}, {fraction}", "smmulr {out}, {part}, {modulus}")
def small_plantard_multiply(b: Interval, fraction: Interval, modulus: Interval) -> Interval:
    return plantard(b, fraction.value, modulus.value, 32)


@operation(
    "mul {part}, {b}, {fraction}",
    "smmlar {plus}, {part}, {modulus}, {a}",
    "rsb {minus}, {plus}, {a}, lsl #1",
    results="plus minus",
)
def small_plantard_butterfly(
    a: Interval, b: Interval, fraction: Interval, modulus: Interval
) -> tuple[Interval, Interval]:
    both = a + plantard(b, fraction.value, modulus.value, 32)
    return both.within(INT32), both


@operation(results="residue")
def lift(residue: Interval, modulus: int, worst: int) -> Interval:
    """An integer within ±worst equals its residue, if the two differ by less than the modulus."""
    require(2 * worst < modulus, f"the modulus {modulus} is too small for products of ±{worst}")
    residue.within(Interval.around_zero(modulus - worst - 1))
    return Interval.around_zero(worst)
