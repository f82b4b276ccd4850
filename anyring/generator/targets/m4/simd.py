"""Operations on bits and on pairs of 16-bit lanes. Arithmetic here wraps by design."""

from __future__ import annotations

import re
from functools import cache, partial

from anyring.generator.core import words
from anyring.generator.core.bounds import (
    ANY_PAIR,
    ANY_WORD,
    INT32,
    Bound,
    Interval,
    Lanes,
    halves,
    require,
)
from anyring.generator.core.ir import Builder, Value
from anyring.generator.core.operation import Meaning, Operation, of_words, operation
from anyring.generator.core.polynomials import UNKNOWN, Residues, Scalar
from anyring.generator.core.words import (
    Bit,
    Bits,
    Field,
    Pair,
    Word,
    bits_of,
    in_each_half,
    of_pairs,
    top_bits,
)


def pair(low: int, high: int) -> int:
    return (low & 0xFFFF) | ((high & 0xFFFF) << 16)


def in_both_lanes(code: Builder, lane: int, about: str) -> Value:
    return code.constant(pair(lane, lane), f"in both lanes: {lane}, {about}")


def _unbounded(
    name: str, about: str, template: str, meaning: Meaning | None, result: Bound = ANY_WORD
) -> Operation:
    """An instruction that needs nothing and promises nothing."""
    parameters = re.findall(r"\{(\w+)\}", template)[1:]
    define = operation(template, name=name, about=about, parameters=parameters, meaning=meaning)
    return define(lambda *_: result)


def _shifted_left(word: Word, shift: int) -> Bits:
    return Bits.padded([*[0] * shift, *bits_of(word)])


def _either(x: Bit, y: Bit) -> Bit:
    if x == 0:
        return y
    return x if y == 0 else None


def _masked(ring: Residues, a: Word, mask: int) -> Bits:
    return Bits(bit if mask & (1 << k) else 0 for k, bit in enumerate(bits_of(a)))


MASKED = of_words(_masked)

shift_left = _unbounded(
    "shift_left",
    "a, shifted up.",
    "lsl {out}, {a}, #{shift}",
    of_words(lambda _, a, shift: _shifted_left(a, shift)),
)
shift_right = _unbounded(
    "shift_right",
    "a, shifted down, with zeros above.",
    "lsr {out}, {a}, #{shift}",
    of_words(lambda _, a, shift: Bits.padded(bits_of(a)[shift:])),
)
clear_bits = _unbounded("clear_bits", "a, less the mask's bits.", "bic {out}, {a}, #{mask}", None)
or_left = _unbounded(
    "or_left",
    "The bits of a, and those of the shifted b.",
    "orr {out}, {a}, {b}, lsl #{shift}",
    of_words(lambda _, a, b, shift: Bits(map(_either, bits_of(a), _shifted_left(b, shift)))),
)
add_pairs = _unbounded(
    "add_pairs",
    "In each of two lanes, a + b modulo 2^16.",
    "uadd16 {out}, {a}, {b}",
    in_each_half(lambda ring, a, b: ring.wrapped(a + b)),
    ANY_PAIR,
)
subtract_pairs = _unbounded(
    "subtract_pairs",
    "In each of two lanes, a - b modulo 2^16.",
    "usub16 {out}, {a}, {b}",
    in_each_half(lambda ring, a, b: ring.wrapped(a - b)),
    ANY_PAIR,
)
join_halves = _unbounded(
    "join_halves",
    "Two lanes: the lower half of a, and the upper half of the shifted b.",
    "pkhbt {out}, {a}, {b}, lsl #{shift}",
    of_words(lambda _, a, b, shift: Bits(bits_of(a)[:16] + _shifted_left(b, shift)[16:])),
)


def _unsigned_field(ring: Residues, a: Word, position: int, width: int) -> Word:
    if position == 0 and isinstance(a, Scalar):
        return Field(ring.only_if_divides(1 << width, a), width, is_signed=False)
    return Bits.padded(bits_of(a)[position : position + width])


@operation("ubfx {out}, {a}, #{position}, #{width}", meaning=of_words(_unsigned_field))
def unsigned_field(a: Bound, position: int, width: int) -> Interval:
    """Some bits of a, as an unsigned number."""
    return Interval.unsigned(width)


@operation(results="a")
def fits_field(a: Interval, width: int) -> Interval:
    """a needs no mask."""
    return a.within(Interval.unsigned(width))


def _signed_field(ring: Residues, a: Word, position: int, width: int) -> Word:
    if isinstance(a, Bits | Field):
        field = bits_of(a)[position : position + width]
        return Bits.padded(field, field[-1])
    if position + width == 16:
        return top_bits(ring, words.halves(ring, a).low, position)
    return UNKNOWN


@operation(
    "sbfx {out}, {a}, #{position}, #{width}", meaning=of_words(_signed_field, takes_top_bits=True)
)
def signed_field(a: Bound, position: int, width: int) -> Interval:
    """Some bits of a, as a signed number."""
    return Interval.signed(width)


@operation("and {out}, {a}, {mask}", meaning=MASKED)
def keep_top_bits(a: Bound, mask: Interval) -> Lanes:
    """Clears the same low bits of both lanes."""
    low, high = (lane.value for lane in halves(mask))
    require(low == high < 0 and low.bit_count() == 1, "not a mask of top bits")
    return Lanes((Interval(-(1 << 15), (1 << 15) + low),) * 2)


@operation("sbfx {low}, {a}, #{position}, #{width}", "sbfx {high}, {b}, #{position}, #{width}",
           "pkhbt {out}, {low}, {high}, lsl #16")  # fmt: skip
def signed_fields(a: Bound, b: Bound, position: int, width: int) -> Lanes:
    """Two lanes: a signed field of a, and the same field of b."""
    return Lanes((Interval.signed(width),) * 2)


@cache
def count_difference(half: int) -> Operation:
    lines = ["and {counts}, {ones}, {a}"]
    for k in range(1, half):
        lines += [f"and {{bit}}, {{ones}}, {{a}}, lsr #{k}", "add {counts}, {counts}, {bit}"]
    lines += ["and {plus}, {mask}, {counts}", f"and {{minus}}, {{mask}}, {{counts}}, lsr #{half}"]

    ones_at, field = 1 + (1 << half), (1 << half) - 1

    @operation(*lines, "ssub16 {out}, {plus}, {minus}")
    def difference_of_counts(a: Bound, ones: Interval, mask: Interval) -> Lanes:
        """In each of two lanes: the ones in its lowest field, less those in the next."""
        require(ones.value == pair(ones_at, ones_at), "wrong constant")
        require(mask.value == pair(field, field), "wrong mask")
        return Lanes((Interval.around_zero(half),) * 2)

    return difference_of_counts


def binomial_masks(code: Builder, half: int) -> tuple[Value, Value]:
    """The constants of `count_difference`."""
    ones = in_both_lanes(code, 1 + (1 << half), "the lowest bit of each count")
    return ones, in_both_lanes(code, (1 << half) - 1, "the mask of one count")


def _pair_butterfly(ring: Residues, ab: Pair, weights: Pair) -> list[Scalar]:
    first, second = ab.low * weights.low, ab.high * weights.high
    return [first + second, first - second]


@operation(
    "smuad {plus}, {ab}, {weights}",
    "smusd {minus}, {ab}, {weights}",
    results="plus minus",
    meaning=of_pairs(_pair_butterfly),
)
def pair_butterfly(ab: Bound, weights: Interval) -> tuple[Interval, Interval]:
    """u a ± v b, for lanes (a, b) and (u, v), with no reduction."""
    (a, b), (u, v) = halves(ab), halves(weights)
    return (a * u + b * v).within(INT32), (a * u - b * v).within(INT32)


@operation(
    "pkhbt {out}, {a}, {b}", residues="keeps", meaning=of_pairs(lambda _, a, b: Pair(a.low, b.high))
)
def lower_and_upper(a: Bound, b: Bound) -> Lanes:
    """Two lanes: the lower of a, and the upper of b."""
    return Lanes((halves(a)[0], halves(b)[1]))


def _scale_and_pair(ring: Residues, a: Pair, b: Pair, scale: Pair) -> Pair:
    return Pair(ring.wrapped(a.low * scale.low), ring.wrapped(b.low * scale.low))


@operation(
    "mul {low}, {a}, {scale}",
    "mul {high}, {b}, {scale}",
    "pkhbt {out}, {low}, {high}, lsl #16",
    meaning=of_pairs(_scale_and_pair),
)
def scale_and_pair(a: Bound, b: Bound, scale: Interval) -> Lanes:
    """Two lanes: a and b, each times the scale, modulo 2^16."""
    return ANY_PAIR


def _divided(ring: Residues, a: Word, shift: int, bits: int) -> Pair:
    return Pair(*(top_bits(ring, lane, shift) for lane in words.halves(ring, a)))


@operation(
    "sbfx {low}, {a}, #{shift}, #{bits}",
    "asr {high}, {a}, #{shift}",
    "pkhbt {out}, {low}, {high}",
    meaning=of_words(_divided, takes_top_bits=True),
)
def divide_pair_exactly(a: Bound, shift: int, bits: int) -> Lanes:
    """Each lane is 2^shift times a residue modulo 2^bits. Gives the centred residues."""
    require(shift + bits == 16, f"dividing by 2^{shift} leaves {16 - shift} bits, not {bits}")
    return Lanes((Interval.signed(bits),) * 2)


_ZERO = Interval.exactly(0)
# By the name of a sum of products: its instructions, and for each term a lane of a and one of b.
_PRODUCTS = {
    "low_by_low": ("smulbb", "smlabb", [(0, 0)]),
    "low_by_high": ("smulbt", "smlabt", [(0, 1)]),
    "high_by_high": ("smultt", "smlatt", [(1, 1)]),
    "dot": ("smuad", "smlad", [(0, 0), (1, 1)]),
    "crosswise": ("smuadx", "smladx", [(0, 1), (1, 0)]),
}


def sums_of_products(name: str, wraps: bool) -> tuple[Operation, Operation]:
    """The operation that starts a sum, and the one that adds to it."""
    first, further, terms = _PRODUCTS[name]

    def rule(a: Bound, b: Bound, total: Interval = _ZERO) -> Interval:
        if wraps:
            return ANY_WORD
        return sum((halves(a)[i] * halves(b)[j] for i, j in terms), total).within(INT32)

    def meaning(ring: Residues, a: Word, b: Word, total: Word = 0) -> Scalar:
        x, y = words.halves(ring, a), words.halves(ring, b)
        term: Scalar = sum(x[i] * y[j] for i, j in terms)
        if wraps:
            return ring.wrapped(term + words.halves(ring, total).low)
        return term + words.number(total)

    about = " + ".join(f"a{i} b{j}" for i, j in terms) + ", of the lanes (a0, a1) and (b0, b1)."
    if wraps:
        name, about = f"{name}_wrapping", f"{about} Only 16 bits count."
    define = partial(operation, residues="refuses" if wraps else "keeps", meaning=of_words(meaning))
    starts = define(first + " {out}, {a}, {b}", name=name, about=about, parameters=("a", "b"))
    adds = define(
        further + " {out}, {a}, {b}, {total}", name=f"add_{name}", about=f"total + {about}"
    )
    return starts(rule), adds(rule)


DOT = sums_of_products("dot", wraps=True)
CROSSED_DOT = sums_of_products("crosswise", wraps=True)
LOWER_PRODUCT = sums_of_products("low_by_low", wraps=True)
UPPER_PRODUCT = sums_of_products("high_by_high", wraps=True)
