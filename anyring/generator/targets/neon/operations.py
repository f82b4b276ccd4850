"""Neon's arithmetic on eight 16-bit lanes and on four 32-bit lanes.

`#` stands for the bits of a lane, and (s), (u) and (w) cast to signed, unsigned and wide lanes.
Twiddles multiply by Barrett's method (Becker, Hwang, Kannwischer, Yang and Yang). A wide sum has
the lower half of the lanes in its first vector, and the upper half in its second.

The costs were fitted to llvm-mca's Cortex-A72, whose one multiplier is slowest on whole vectors.
Such a multiplication counts 8, and a widening one 2. Any other instruction counts 1.
"""

from anyring.generator.core import rules, scalar, vector
from anyring.generator.core.ir import S8, S16, S32, U8, Vector
from anyring.generator.core.lanes import Spelling, VectorUnit, remainders
from anyring.generator.core.shuffles import transposed, undone, zipped


def _with_casts(line: str, bits: int) -> str:
    lanes, wide = f"int{bits}x{128 // bits}_t", f"int{2 * bits}x{64 // bits}_t"
    line = line.replace("(s)", f"({lanes})").replace("(u)", f"(u{lanes})")
    return line.replace("(w)", f"({wide})").replace(" = ", " = (vector)")


def _both_halves(name: str, bits: int) -> Spelling:
    operands = f"q_s{bits}((int{bits}x{128 // bits}_t){{a}}, (int{bits}x{128 // bits}_t){{b}})"
    return 2, f"{{left}} = v{name}1{operands}; {{right}} = v{name}2{operands}"


def _add_product(total: str, a: str, b: str) -> str:
    """To the wide sum in total0 and total1."""
    return (
        f"{{{total}0}} = vmlal_s32((w){{{total}0}}, vget_low_s32({{{a}}}), vget_low_s32({{{b}}}));"
        f"{{{total}1}} = vmlal_high_s32((w){{{total}1}}, {{{a}}}, {{{b}}});"
    )


def _remainder(count: int) -> Spelling:
    """The quotient is rounded down. The modulus is added if the remainder is then below half."""
    text = """{estimate0} = vdupq_n_s64(0); {estimate1} = {estimate0};
        {total0} = vmovl_high_s32({rest}); {total1} = {total0};"""
    for k in range(count):
        text += _add_product("estimate", f"digit{k}", f"fraction{k}")
        text += _add_product("total", f"digit{k}", f"weight{k}")
    text += "{quotient} = vuzp2q_s32({estimate0}, {estimate1});"
    text += _add_product("total", "quotient", "half") + _add_product("total", "quotient", "rest")
    text += """{below} = vshrq_n_s32(vuzp2q_s32({total0}, {total1}), 31);
        {low} = vaddq_u32((u)vuzp1q_s32({total0}, {total1}), (u){half});
        {out} = vsubq_u32((u){low}, vandq_u32((u){below}, vaddq_u32((u){half}, (u){rest})))"""
    return 17 + 8 * count, text


def _high(a: str, b: str) -> str:
    """Of the product, rounded."""
    first = f"vrshrn_n_s64(vmull_s32(vget_low_s32({a}), vget_low_s32({b})), 32)"
    return f"vrshrn_high_n_s64({first}, vmull_high_s32({a}, {b}), 32)"


NEON = VectorUnit(bits=128, registers=32, in_full=_with_casts, wide_order=range)

# A product that may wrap is unsigned: in GCC the signed one is C's, whose overflow is undefined.
# fmt: off
_CODE = {
    rules.add: (1, "{out} = vaddq_s#((s){a}, (s){b})"),
    rules.subtract: (1, "{out} = vsubq_s#((s){a}, (s){b})"),
    rules.multiply: (8, "{out} = vmulq_s#((s){a}, (s){b})"),
    rules.sum_and_difference: (2, """{minus} = vsubq_s#((s){a}, (s){b});
        {plus} = vaddq_s#((s){a}, (s){b})"""),
    vector.make_positive: (2, "{out} = vminq_u#((u){a}, (u)vaddq_s#((s){a}, (s){modulus}))"),
    vector.barrett_multiply: (24, """{quotient} = vqrdmulhq_s#((s){a}, (s){companion});
        {low} = vmulq_u#((u){a}, (u){factor});
        {out} = vmlsq_s#((s){low}, (s){quotient}, (s){modulus})"""),
    vector.barrett_shrink: (16, """{quotient} = vqrdmulhq_s#((s){a}, (s){reciprocal});
        {out} = vmlsq_s#((s){a}, (s){quotient}, (s){modulus})"""),
    vector.wide_product: (4, """{first} = vmull_s#(vget_low_s#((s){a}), vget_low_s#((s){b}));
        {second} = vmull_high_s#((s){a}, (s){b})"""),
    vector.wide_accumulate: (4, """
        {first} = vmlal_s#((w){first}, vget_low_s#((s){a}), vget_low_s#((s){b}));
        {second} = vmlal_high_s#((w){second}, (s){a}, (s){b})"""),
    vector.montgomery_narrow: (14, """
        {multiple} = vmulq_u#((u)vuzp1q_s#((s){first}, (s){second}), (u){inverse});
        {lower} = vmlsl_s#((w){first}, vget_low_s#((s){multiple}), vget_low_s#((s){modulus}));
        {upper} = vmlsl_high_s#((w){second}, (s){multiple}, (s){modulus});
        {out} = vuzp2q_s#((s){lower}, (s){upper})"""),
    vector.lane_product: (4, """
        {first} = vmull_laneq_s#(vget_low_s#((s){column}), (s){a}, {lane});
        {second} = vmull_high_laneq_s#((s){column}, (s){a}, {lane})"""),
    vector.lane_accumulate: (4, """
        {first} = vmlal_laneq_s#((w){first}, vget_low_s#((s){column}), (s){a}, {lane});
        {second} = vmlal_high_laneq_s#((w){second}, (s){column}, (s){a}, {lane})"""),
}
_CODE_16 = _CODE | {
    vector.barrett_centre: (25, """{high} = vshrq_n_s16(vqdmulhq_s16((s){a}, (s){reciprocal}), 1);
        {out} = vmlsq_s16((s){a}, vqrdmulhq_s16((s){high}, (s){rounding}), (s){modulus})"""),
}
_TIMES_MODULUS = "; {out} = " + _high("{part}", "{modulus}")
_CODE_32 = _CODE | remainders(_remainder) | {  # the last step of a product
    scalar.add: _CODE[rules.add],
    scalar.add_weighted: (8, "{out} = vmlaq_u32((u){total}, (u){digit}, (u){weight})"),
    scalar.keep_low_bits: (2, """{top} = vshlq_n_u32((u){a}, 32 - {bits});
        {out} = vshrq_n_s32({top}, 32 - {bits})"""),
    scalar.small_plantard_multiply: (14,
        "{part} = vmulq_u32((u){b}, (u){fraction})" + _TIMES_MODULUS),
    scalar.plantard_multiply: (20, "{part} = " + _high("{b}", "{lower}") + """;
        {part} = vmlaq_u32((u){part}, (u){b}, (u){upper})""" + _TIMES_MODULUS),
}
# fmt: on
_SHUFFLES = {
    transposed(128, 64): _both_halves("trn", 64),
    transposed(128, 32): _both_halves("trn", 32),
    zipped(128, 32): _both_halves("zip", 32),
    undone(zipped(128, 32)): _both_halves("uzp", 32),
}
_SHUFFLES_16 = _SHUFFLES | {transposed(128, 16): _both_halves("trn", 16)}

_WIDEN_U8 = "(vector)vmovl_u16(vget_low_u16(vmovl_u8(load_four_bytes({address}))))"
_NARROWER_32 = [
    Vector.of(S16, 4, "vmovl_s16(vld1_s16({address}))", "vst1_s16({address}, vmovn_s32({value}))"),
    Vector.of(U8, 4, _WIDEN_U8, "store_four_bytes({address}, {value})"),
    Vector.of(S8, 4, "vmovl_s16(vget_low_s16(vmovl_s8((int8x8_t)load_four_bytes({address}))))"),
]
_NARROWER_16 = [Vector.of(S8, 8, "(vector)vmovl_s8(vld1_s8({address}))")]

LANES_16 = NEON.lanes(S16, _CODE_16, _SHUFFLES_16, _NARROWER_16)
LANES_32 = NEON.lanes(S32, _CODE_32, _SHUFFLES, _NARROWER_32)

# For a file that stands alone, in place of the schemes' vector.h.
PREAMBLE = """\
#if !defined(__aarch64__) || !defined(__ARM_NEON) || defined(__ARM_BIG_ENDIAN)
#error "this code needs little-endian AArch64, with Neon"
#endif
#include <arm_neon.h>"""
MACROS = {
    "vector": "int32x4_t",
    "load(p)": "(int32x4_t)vld1q_u8((const uint8_t *)(p))",
    "load_four_bytes(p)": "(uint8x8_t)vdup_n_s32(anyring_word(p))",
    "store(p, a)": "vst1q_u8((uint8_t *)(p), (uint8x16_t)(a))",
    "splat16(a)": "(int32x4_t)vdupq_n_s16(a)",
    "splat32(a)": "vdupq_n_s32(a)",
    "splat_word(p)": "vdupq_n_s32(anyring_word(p))",
    "add16(a, b)": "(int32x4_t)vaddq_u16((uint16x8_t)(a), (uint16x8_t)(b))",
    "multiply16(a, b)": "(int32x4_t)vmulq_u16((uint16x8_t)(a), (uint16x8_t)(b))",
    "shift_signed16(a, bits)": "(int32x4_t)vshlq_s16((int16x8_t)(a), vdupq_n_s16(-(bits)))",
}
