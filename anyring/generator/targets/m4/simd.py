"""Operations on bits and on pairs of 16-bit lanes. Arithmetic here wraps by design."""

from __future__ import annotations

from functools import cache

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
from anyring.generator.core.operation import Operation, operation


def pair(low: int, high: int) -> int:
    return (low & 0xFFFF) | (high & 0xFFFF) << 16


def _unbounded(template: str, parameters: str = "a b", result: Bound = ANY_WORD) -> Operation:
    """An instruction that needs nothing and promises nothing."""
    name = template.split()[0]
    return Operation(name, lambda *_: result, (template,), tuple(parameters.split()), ("out",))


shift_left = _unbounded("lsl {out}, {a}, #{b}")
shift_right = _unbounded("lsr {out}, {a}, #{b}")
clear_bits = _unbounded("bic {out}, {a}, #{b}")
or_left = _unbounded("orr {out}, {a}, {b}, lsl #{shift}", "a b shift")
add_pairs = _unbounded("uadd16 {out}, {a}, {b}", result=ANY_PAIR)
subtract_pairs = _unbounded("usub16 {out}, {a}, {b}", result=ANY_PAIR)
# The lower half of a, and the upper half of the shifted b.
join_halves = _unbounded("pkhbt {out}, {a}, {b}, lsl #{shift}", "a b shift")


@operation("ubfx {out}, {a}, #{position}, #{width}")
def unsigned_field(a: Bound, position: int, width: int) -> Interval:
    return Interval.unsigned(width)


@operation(results="a")
def fits_field(a: Interval, width: int) -> Interval:
    return a.within(Interval.unsigned(width))


@operation("sbfx {out}, {a}, #{position}, #{width}")
def signed_field(a: Bound, position: int, width: int) -> Interval:
    return Interval.signed(width)


@operation("and {out}, {a}, {mask}")
def keep_top_bits(a: Bound, mask: Interval) -> Lanes:
    """Clears the same low bits of both lanes."""
    low, high = (lane.value for lane in halves(mask))
    require(low == high < 0 and -low & (-low - 1) == 0, "not a mask of top bits")
    return Lanes((Interval(-(1 << 15), (1 << 15) + low),) * 2)


@operation("sbfx {low}, {a}, #{position}, #{width}", "sbfx {high}, {b}, #{position}, #{width}",
           "pkhbt {out}, {low}, {high}, lsl #16")  # fmt: skip
def signed_fields(a: Bound, b: Bound, position: int, width: int) -> Lanes:
    return Lanes((Interval.signed(width),) * 2)


@cache
def count_difference(half: int) -> Operation:
    """In each lane: the ones among the lowest `half` bits, less those among the next `half`."""
    lines = ["and {counts}, {ones}, {a}"]
    for k in range(1, half):
        lines += [f"and {{bit}}, {{ones}}, {{a}}, lsr #{k}", "add {counts}, {counts}, {bit}"]
    lines += ["and {plus}, {mask}, {counts}", f"and {{minus}}, {{mask}}, {{counts}}, lsr #{half}"]

    @operation(*lines, "ssub16 {out}, {plus}, {minus}")
    def difference_of_counts(a: Bound, ones: Interval, mask: Interval) -> Lanes:
        require(ones.value == pair(*[1 | 1 << half] * 2), "wrong constant")
        require(mask.value == pair(*[(1 << half) - 1] * 2), "wrong mask")
        return Lanes((Interval.around_zero(half),) * 2)

    return difference_of_counts


@operation("smuad {plus}, {ab}, {weights}", "smusd {minus}, {ab}, {weights}", results="plus minus")
def pair_butterfly(ab: Bound, weights: Interval) -> tuple[Interval, Interval]:
    """u a ± v b, for lanes (a, b) and (u, v), with no reduction."""
    (a, b), (u, v) = halves(ab), halves(weights)
    return (a * u + b * v).within(INT32), (a * u - b * v).within(INT32)


@operation("pkhbt {out}, {a}, {b}", residues="keeps")
def lower_and_upper(a: Bound, b: Bound) -> Lanes:
    return Lanes((halves(a)[0], halves(b)[1]))


@operation(
    "mul {low}, {a}, {scale}", "mul {high}, {b}, {scale}", "pkhbt {out}, {low}, {high}, lsl #16"
)
def scale_and_pair(a: Bound, b: Bound, scale: Interval) -> Lanes:
    return ANY_PAIR


@operation(
    "sbfx {low}, {a}, #{shift}, #{bits}", "asr {high}, {a}, #{shift}", "pkhbt {out}, {low}, {high}"
)
def divide_exactly(a: Bound, shift: int, bits: int) -> Lanes:
    """Each lane is 2^shift times a residue modulo 2^bits. Gives the centred residues."""
    require(shift + bits == 16, f"dividing by 2^{shift} leaves {16 - shift} bits, not {bits}")
    return Lanes((Interval.signed(bits),) * 2)


def _products(first: str, further: str) -> tuple[Operation, Operation]:
    """A sum of products of lanes. Only its low 16 bits will be used, so it may wrap."""
    start = _unbounded(first + " {out}, {a}, {b}")
    return start, _unbounded(further + " {out}, {a}, {b}, {total}", "a b total")


DOT = _products("smuad", "smlad")
CROSSED_DOT = _products("smuadx", "smladx")
LOWER_PRODUCT = _products("smulbb", "smlabb")
UPPER_PRODUCT = _products("smultt", "smlatt")
