"""Neon's arithmetic on eight 16-bit lanes and on four 32-bit lanes.

Twiddles multiply by Barrett's method (Becker, Hwang, Kannwischer, Yang and Yang). A wide sum
holds the lower half of the lanes in its first vector, and the upper half in its second.
"""

from __future__ import annotations

import re

from anyring.generator.core import rules as plain
from anyring.generator.core.bounds import centre
from anyring.generator.core.ir import S8, S16, S32, U8, Kind, Vector
from anyring.generator.core.operation import Operation
from anyring.generator.targets.neon.factors import LaneProducts
from anyring.generator.targets.vector import rules
from anyring.generator.targets.vector.builder import FactorProducts, LaneArithmetic
from anyring.generator.targets.vector.shuffles import Shuffle, transposed, undone, zipped

BITS = 128


def _spell(rule: Operation, bits: int, **lines: str) -> Operation:
    """`#` stands for the bits of a lane. (s), (u) and (w) cast to signed, unsigned or wide ones."""
    types = {
        "s": f"int{bits}x{BITS // bits}_t",
        "u": f"uint{bits}x{BITS // bits}_t",
        "w": f"int{2 * bits}x{BITS // 2 // bits}_t",
    }
    code = (f"{{{name}}} = (vector){line}".replace("#", str(bits)) for name, line in lines.items())
    cast = (re.sub(r"\(([suw])\)", lambda match: f"({types[match[1]]})", line) for line in code)
    return rule.spelled(*cast, lane_bits=bits)


def _shuffle(name: str, bits: int, order: tuple[int, ...]) -> Shuffle:
    x, y = (f"v{name}{half}q_s#((s){{a}}, (s){{b}})" for half in (1, 2))
    return Shuffle(_spell(rules.shuffle, bits, x=x, y=y), order)


def _barrett_constants(residue: int, modulus: int, bits: int) -> tuple[int, int]:
    factor = centre(residue, modulus)
    return factor, ((factor << bits) + modulus) // (2 * modulus)


def _lanes(
    lane: Kind, narrower: dict[Kind, Vector], factors: FactorProducts | None
) -> LaneArithmetic:
    bits = 8 * lane.size
    whole = Vector(
        lane.c_type, BITS // 8, lane.range, "load({address})", "store({address}, {value})"
    )
    add, subtract = "vaddq_s#((s){a}, (s){b})", "vsubq_s#((s){a}, (s){b})"
    shuffles = [_shuffle("trn", n, transposed(BITS, n)) for n in (64, 32, 16) if n >= bits]
    shuffles += [
        _shuffle("zip", 32, zipped(BITS, 32)),
        _shuffle("uzp", 32, undone(zipped(BITS, 32))),
    ]
    # A product that may wrap is unsigned: GCC writes the signed one as C's own, whose overflow is
    # undefined.
    return LaneArithmetic(
        lane=lane,
        registers=32,
        vectors={lane: whole, **narrower},
        broadcast=Vector(lane.c_type, 4, lane.range, "splat_word({address})"),
        add=_spell(plain.add, bits, out=add),
        subtract=_spell(plain.subtract, bits, out=subtract),
        multiply=_spell(plain.multiply, bits, out="vmulq_s#((s){a}, (s){b})"),
        sum_and_difference=_spell(plain.sum_and_difference, bits, minus=subtract, plus=add),
        multiply_twiddle=_spell(
            rules.barrett_multiply,
            bits,
            quotient="vqrdmulhq_s#((s){a}, (s){companion})",
            low="vmulq_u#((u){a}, (u){factor})",
            out="vmlsq_s#((s){low}, (s){quotient}, (s){modulus})",
        ),
        twiddle_constants=_barrett_constants,
        reduce=_spell(
            rules.barrett_reduce,
            bits,
            out="vmlsq_s#((s){a}, vqrdmulhq_s#((s){a}, (s){reciprocal}), (s){modulus})",
        ),
        make_positive=_spell(
            rules.make_positive, bits, out="vminq_u#((u){a}, (u)vaddq_s#((s){a}, (s){modulus}))"
        ),
        wide_product=_spell(
            rules.wide_product,
            bits,
            first="vmull_s#(vget_low_s#((s){a}), vget_low_s#((s){b}))",
            second="vmull_high_s#((s){a}, (s){b})",
        ),
        wide_accumulate=_spell(
            rules.wide_accumulate,
            bits,
            first="vmlal_s#((w){first}, vget_low_s#((s){a}), vget_low_s#((s){b}))",
            second="vmlal_high_s#((w){second}, (s){a}, (s){b})",
        ),
        narrow=_spell(
            rules.montgomery_narrow,
            bits,
            multiple="vmulq_u#((u)vuzp1q_s#((s){first}, (s){second}), (u){inverse})",
            lower="vmlsl_s#((w){first}, vget_low_s#((s){multiple}), vget_low_s#((s){modulus}))",
            upper="vmlsl_high_s#((w){second}, (s){multiple}, (s){modulus})",
            out="vuzp2q_s#((s){lower}, (s){upper})",
        ),
        shuffles=shuffles,
        factor_products=factors,
    )


_WIDENED_TO_32 = {
    S16: Vector(
        S16.c_type,
        8,
        S16.range,
        "vmovl_s16(vld1_s16({address}))",
        "vst1_s16({address}, vmovn_s32({value}))",
    ),
    U8: Vector(
        U8.c_type,
        4,
        U8.range,
        "(vector)vmovl_u16(vget_low_u16(vmovl_u8(load_four_bytes({address}))))",
        "store_four_bytes({address}, {value})",
    ),
    S8: Vector(
        S8.c_type,
        4,
        S8.range,
        "vmovl_s16(vget_low_s16(vmovl_s8((int8x8_t)load_four_bytes({address}))))",
    ),
}
LANES_16, LANES_32 = _lanes(S16, {}, None), _lanes(S32, _WIDENED_TO_32, LaneProducts())

# Modulo 2^16, for Toeplitz products.
add_wrapping = _spell(rules.wrapping, 16, out="add16({a}, {b})")
subtract_wrapping = _spell(rules.wrapping, 16, out="subtract16({a}, {b})")
multiply_wrapping = _spell(rules.wrapping, 16, out="multiply16({a}, {b})")
divide_exactly = _spell(rules.divide_exactly, 16, out="shift_signed16({a}, {shift})")
