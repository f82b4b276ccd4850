"""Arithmetic modulo a small prime on two signed 16-bit lanes of a word.

A twiddle ζ multiplies by Plantard's method, in the form that Huang et al. gave it for this
core ("Improved Plantard Arithmetic for Lattice-based Cryptography"). Its *fraction* is ζ 2^32 / q,
rounded. A lane times that, kept to the 16 bits after the point, is the centred product over q.
"""

from __future__ import annotations

from collections.abc import Callable

from anyring.generator.core import words
from anyring.generator.core.bounds import (
    ANY_WORD,
    INT16,
    Bound,
    Interval,
    Lanes,
    centre,
    centred,
    halves,
    require,
)
from anyring.generator.core.operation import Operation, of_words, operation
from anyring.generator.core.polynomials import Residues
from anyring.generator.core.words import Pair, Word, in_each_half
from anyring.generator.targets.m4.simd import MASKED, sums_of_products

NUDGE = 2  # added to those 16 bits, so that cutting off the others never rounds the product down
NOT_NEGATIVE = Interval(0, INT16.high)
_QUOTIENTS = (
    "smlawb {low_part}, {fraction}, {b}, {nudge}",
    "smlawt {high_part}, {fraction}, {b}, {nudge}",
)


def _centred_product(b: Bound, fraction: Interval, nudge: Interval, modulus: Interval) -> Interval:
    """In units of 2^-32, the result is off by between `least` and `most` before it is cut."""
    q = modulus.value
    error = max(lane.magnitude for lane in halves(b)) * abs(centre(fraction.value * q, 1 << 32))
    least, most = (((nudge.value - 1) * q) << 16) - error, ((nudge.value * q) << 16) + error
    require(q % 2 == 1 and least >= 0 and most < 1 << 31, "the fraction is too coarse")
    return centred(q)


def _lanewise(combine: Callable[[Interval, Interval], Interval], a: Bound, b: Bound) -> Lanes:
    pairs = zip(halves(a), halves(b), strict=True)
    return Lanes(tuple(combine(x, y).within(INT16) for x, y in pairs))


@operation("uadd16 {out}, {a}, {b}", residues="keeps", meaning=in_each_half(lambda _, a, b: a + b))
def paired_add(a: Bound, b: Bound) -> Lanes:
    """a + b in each of two lanes."""
    return _lanewise(Interval.__add__, a, b)


@operation("usub16 {out}, {a}, {b}", residues="keeps", meaning=in_each_half(lambda _, a, b: a - b))
def paired_subtract(a: Bound, b: Bound) -> Lanes:
    """a - b in each of two lanes."""
    return _lanewise(Interval.__sub__, a, b)


def _twiddled(ring: Residues, b: Word, fraction: int, nudge: int, modulus: int) -> Pair:
    return Pair(*(ring.plantard(lane, fraction, modulus) for lane in words.halves(ring, b)))


@operation(
    *_QUOTIENTS,
    "smulwb {low}, {modulus}, {low_part}",
    "smulwb {high}, {modulus}, {high_part}",
    "pkhbt {out}, {low}, {high}, lsl #16",
    residues="keeps",
    meaning=of_words(_twiddled),
)
def paired_multiply(b: Bound, fraction: Interval, nudge: Interval, modulus: Interval) -> Lanes:
    """ζb, centred, in each of two lanes. The fraction is ζ 2^32 / modulus, rounded."""
    return Lanes((_centred_product(b, fraction, nudge, modulus),) * 2)


def _butterflies(ring: Residues, a: Word, b: Word, *constants: int) -> list[Pair]:
    (low, high), product = words.halves(ring, a), _twiddled(ring, b, *constants)
    plus = Pair(low + product.low, high + product.high)
    return [plus, Pair(low - product.low, high - product.high)]


@operation(
    *_QUOTIENTS,
    "smlawb {partial}, {modulus}, {low_part}, {a}",
    "smulwb {high}, {modulus}, {high_part}",
    "add {plus}, {partial}, {high}, lsl #16",
    "rsb {minus}, {plus}, {a}, lsl #1",
    results="plus minus",
    residues="keeps",
    meaning=of_words(_butterflies),
)
def paired_butterfly(
    a: Bound, b: Bound, fraction: Interval, nudge: Interval, modulus: Interval
) -> tuple[Lanes, Lanes]:
    """a ± ζb in each of two lanes. The fraction is ζ 2^32 / modulus, rounded.

    It takes six instructions, and not seven, by adding whole words. The lower lane would borrow
    from the upper if it were negative, so it never may be.
    """
    product, (low, high) = _centred_product(b, fraction, nudge, modulus), halves(a)
    both = Lanes(((low + product).within(NOT_NEGATIVE), (high + product).within(INT16)))
    return both, both


@operation(
    "uadd16 {raised}, {a}, {moduli}",
    "sel {out}, {raised}, {a}",
    residues="lifts",
    meaning=in_each_half(lambda ring, a, q: ring.only_if_divides(q, a)),
)
def paired_canonical(a: Bound, moduli: Interval) -> Lanes:
    """Two lanes, from (-q, q) to [0, q). Adding q carries out of just a negative lane."""
    q, again = (lane.value for lane in halves(moduli))
    require(q == again > 0, "the modulus must be in both lanes")
    for lane in halves(a):
        lane.within(Interval.around_zero(q - 1))
    return Lanes((Interval(0, q - 1),) * 2)


_UNCHANGED = of_words(lambda ring, a, _: words.halves(ring, a))


@operation(results="a", residues="keeps", meaning=_UNCHANGED)
def pair_at_most(a: Bound, limit: int) -> Lanes:
    """Like `at_most`, for both lanes."""
    return Lanes(tuple(lane.within(Interval.around_zero(limit)) for lane in halves(a)))


@operation(results="a", residues="lifts", meaning=_UNCHANGED)
def already_centred_pair(a: Bound, modulus: int) -> Lanes:
    """Like `already_centred`, for both lanes."""
    return Lanes(tuple(lane.within(centred(modulus)) for lane in halves(a)))


@operation(
    "pkhbt {out}, {low}, {high}, lsl #16",
    residues="keeps",
    meaning=of_words(lambda _, *lanes: Pair(*map(words.number, lanes))),
)
def pair_up(low: Interval, high: Interval) -> Lanes:
    """Two numbers, as the lanes of one word."""
    return Lanes((low.within(INT16), high.within(INT16)))


LOW_BY_LOW = sums_of_products("low_by_low", wraps=False)
HIGH_BY_HIGH = sums_of_products("high_by_high", wraps=False)
CROSSWISE = sums_of_products("crosswise", wraps=False)
DOT = sums_of_products("dot", wraps=False)
LOW_BY_HIGH = sums_of_products("low_by_high", wraps=False)


def _compression(half: str, lane: int) -> Operation:
    @operation(
        f"smlaw{half}" + " {out}, {reciprocal}, {a}, {rounding}",
        residues="lifts",
        name=f"compress_lane_{lane}",
    )
    def compress(a: Bound, reciprocal: Interval, rounding: Interval, modulus: int) -> Interval:
        """With a rounding of 2^k, bits k + 1 to 25 hold the lane times 2^(25 - k) / q,
        rounded. The reciprocal is 2^42 / q.

        A true quotient is never nearer to a tie than 1 / 2q, which the error must stay below.
        """
        error = halves(a)[lane].magnitude * abs(reciprocal.value * modulus - (1 << 42))
        require(error + (modulus << 16) < rounding.value << 16, "the reciprocal is too coarse")
        return ANY_WORD

    return compress


COMPRESS = (_compression("b", 0), _compression("t", 1))


@operation(
    "smlabb {low}, {a}, {q}, {half}", "smlatb {high}, {a}, {q}, {half}",
    "pkhtb {out}, {high}, {low}, asr #16",
)  # fmt: skip
def decompress(a: Bound, q: Interval, half: Interval) -> Lanes:
    """Each lane times q / 2^16, rounded."""
    require(half.value == 1 << 15, "wrong rounding")
    scaled = (lane * q.within(INT16) + half for lane in halves(a))
    return Lanes(tuple(Interval(lane.low >> 16, lane.high >> 16) for lane in scaled))


@operation("and {out}, {a}, {mask}", meaning=MASKED)
def keep_low_fields(a: Bound, mask: Interval) -> Lanes:
    """The low bits of each of two lanes."""
    return Lanes(tuple(Interval(0, lane.within(NOT_NEGATIVE).value) for lane in halves(mask)))


@operation("usub16 {spare}, {limits}, {a}", "orr {signs}, {signs}, {spare}", results="signs")
def note_excess(signs: Bound, a: Bound, limits: Interval) -> Interval:
    """Sets the top bit of each lane of `signs` in which a is above its limit."""
    _lanewise(Interval.__sub__, limits, a)
    return ANY_WORD


@operation(
    "and {odd_bits}, {fives}, {a}, lsr #1",
    "sub {counts}, {a}, {odd_bits}",
    *(f"and {{c{k}}}, {{threes}}, {{counts}}" + (f", lsr #{2 * k}" if k else "") for k in range(4)),
    "ssub8 {even}, {c0}, {c1}",
    "ssub8 {odd}, {c2}, {c3}",
    "pkhbt {first}, {even}, {odd}, lsl #16",
    "pkhtb {second}, {odd}, {even}, asr #16",
    results="first second",
)
def binomial_bytes(a: Bound, fives: Interval, threes: Interval) -> tuple[Interval, Interval]:
    """Eight samples of η = 2 as signed bytes: samples 0, 2, 1 and 3, and then 4, 6, 5 and 7."""
    require((fives.value, threes.value) == (0x55555555, 0x03030303), "wrong masks")
    return ANY_WORD, ANY_WORD


@operation("sxtb16 {out}, {samples}, ror #{rotation}")
def widen_bytes(samples: Bound, rotation: int) -> Lanes:
    """Two lanes: the signed bytes 0 and 2, after the rotation."""
    return Lanes((Interval.signed(8),) * 2)


@operation("sxtab16 {out}, {a}, {samples}, ror #{rotation}", residues="keeps")
def add_widened_bytes(a: Bound, samples: Bound, rotation: int) -> Lanes:
    """Adds to two lanes the signed bytes 0 and 2, after the rotation."""
    return _lanewise(Interval.__add__, a, Lanes((Interval.signed(8),) * 2))
