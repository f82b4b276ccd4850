"""Operations on 32-bit words that round, or that test a range without a branch."""

from __future__ import annotations

from anyring.generator.core.bounds import ANY_WORD, INT32, Bound, Interval, require
from anyring.generator.core.operation import operation
from anyring.generator.core.rules import REDUCED


def _times_power(a: Interval, shift: int) -> Interval:
    return a * Interval.exactly(1 << shift)


@operation("add {out}, {a}, {b}, lsl #{shift}")
def add_shifted(a: Interval, b: Interval, shift: int) -> Interval:
    """a + b 2^shift."""
    return (a + _times_power(b, shift)).within(INT32)


@operation("sub {out}, {a}, {b}, lsl #{shift}")
def subtract_shifted(a: Interval, b: Interval, shift: int) -> Interval:
    """a - b 2^shift."""
    return (a - _times_power(b, shift)).within(INT32)


@operation("smmulr {out}, {a}, {fraction}")
def rounded_share(a: Interval, fraction: Interval) -> Interval:
    """a × fraction / 2^32, to the nearest integer."""
    product = a * fraction + Interval.exactly(1 << 31)
    return Interval(product.low >> 32, product.high >> 32)


@operation("mvn {out}, {a}")
def complement(a: Bound) -> Interval:
    """-1 - a."""
    return ANY_WORD


@operation(
    "and {lift}, {modulus}, {a}, asr #31",
    "add {out}, {a}, {lift}",
    residues="lifts",
    meaning=REDUCED,
)
def add_modulus_if_negative(a: Interval, modulus: Interval) -> Interval:
    """From [-q, q) to [0, q)."""
    a.within(Interval(-modulus.value, modulus.value - 1))
    return Interval(0, modulus.value - 1)


@operation(
    "smmul {scaled}, {a}, {reciprocal}",
    "lsr {quotient}, {scaled}, #{shift}",
    "mls {rest}, {quotient}, {step}, {a}",
    results="quotient rest",
)
def divide_from_below(
    a: Interval, reciprocal: Interval, step: Interval, shift: int
) -> tuple[Interval, Interval]:
    """a = quotient × step + rest, with the rest from 1 to step. Zero gives two zeros.
    The reciprocal is 2^(32 + shift) / step, rounded down.

    It is thus a little too small, so that just the multiples of the step round down.
    """
    shortfall = (1 << (32 + shift)) - reciprocal.value * step.value
    require(a.low >= 0 and 0 < shortfall * a.high < 1 << (32 + shift), "wrong reciprocal")
    return Interval(0, (a.high - 1) // step.value), Interval(0, step.value)


@operation("usat {flag}, #1, {a}", "rsb {out}, {flag}, {b}, lsl #1")
def double_less_flag(b: Interval, a: Interval) -> Interval:
    """2b, less 1 if a is positive."""
    return (_times_power(b, 1) - Interval(0, 1)).within(INT32)


_COMPARE = "subs {unused}, {a}, {limit}"  # sets the carry if a is negative, or the limit or more


@operation(_COMPARE, "adc {count}, {count}, {zero}", results="count")
def count_outside(count: Interval, a: Interval, limit: Interval, zero: Interval) -> Interval:
    """Adds 1 unless a lies in [0, limit)."""
    require(limit.value > 0 and zero.value == 0, "wrong constants")
    return (count + Interval(0, 1)).within(INT32)


@operation(_COMPARE, "adc {out}, {bits}, {bits}")
def append_outside(bits: Interval, a: Interval, limit: Interval) -> Interval:
    """Shifts in a bit, which is 1 unless a lies in [0, limit)."""
    require(limit.value > 0, "wrong limit")
    return (bits + bits + Interval(0, 1)).within(INT32)
