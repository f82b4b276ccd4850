"""AVX2's arithmetic on sixteen 16-bit lanes and on eight 32-bit lanes.

Intrinsics are written less their `_mm256_`, and `#` stands for the bits of a lane. Twiddles
multiply by Montgomery's method. A wide sum has the even lanes first, and then the odd ones.
"""

import re

from anyring.generator.core import rules as plain
from anyring.generator.core.ir import S8, S16, S32, U8, Vector
from anyring.generator.targets.avx2.factors import PAIR_PRODUCTS
from anyring.generator.targets.vector import rules
from anyring.generator.targets.vector.lanes import InstructionSet
from anyring.generator.targets.vector.shuffles import transposed, undone, zipped

AVX2 = InstructionSet(
    bits=256, registers=16, in_full=lambda line, _: re.sub(r"\b(?=\w+_\w+\()", "_mm256_", line)
)

_AS_FLOATS = "castps_si256(shuffle_ps(castsi256_ps({a}), castsi256_ps({b}), %s))"
_HALVES = "permute2x128_si256({a}, {b}, %s)"
_SHUFFLES = {
    transposed(256, 128): (_HALVES % "0x20", _HALVES % "0x31"),
    transposed(256, 64): ("unpacklo_epi64({a}, {b})", "unpackhi_epi64({a}, {b})"),
    undone(zipped(256, 32)): (_AS_FLOATS % "0x88", _AS_FLOATS % "0xDD"),
    zipped(256, 32): ("unpacklo_epi32({a}, {b})", "unpackhi_epi32({a}, {b})"),
}
_LOWER_HALVES = "blend_epi16({a}, slli_epi32({b}, 16), 0xAA)"
_UPPER_HALVES = "blend_epi16(srli_epi32({a}, 16), {b}, 0xAA)"

_BOTH_WIDTHS = {
    plain.add: "{out} = add_epi#({a}, {b})",
    plain.subtract: "{out} = sub_epi#({a}, {b})",
    plain.multiply: "{out} = mullo_epi#({a}, {b})",
    plain.sum_and_difference: "{plus} = add_epi#({a}, {b}); {minus} = sub_epi#({a}, {b})",
    rules.make_positive: "{out} = min_epu#({a}, add_epi#({a}, {modulus}))",
}

# `madd` adds the products of two adjacent lanes, so one of each pair is made zero.
_PRODUCTS_16 = """{even} = madd_epi16({a}, blend_epi16({b}, setzero_si256(), 0xAA));
    {odd} = madd_epi16({a}, blend_epi16({b}, setzero_si256(), 0x55));"""
_CODE_16 = {
    rules.montgomery_multiply: """{multiple} = mullo_epi16({a}, {companion});
        {out} = sub_epi16(mulhi_epi16({a}, {factor}), mulhi_epi16({multiple}, {modulus}))""",
    rules.barrett_reduce: """{quotient} = mulhrs_epi16({a}, {reciprocal});
        {out} = sub_epi16({a}, mullo_epi16({quotient}, {modulus}))""",
    rules.barrett_centre: """{quotient} = mulhrs_epi16(mulhi_epi16({a}, {reciprocal}), {rounding});
        {out} = sub_epi16({a}, mullo_epi16({quotient}, {modulus}))""",
    rules.wide_product: _PRODUCTS_16 + "{first} = {even}; {second} = {odd}",
    rules.wide_accumulate: _PRODUCTS_16
    + "{first} = add_epi32({first}, {even}); {second} = add_epi32({second}, {odd})",
    rules.montgomery_narrow: """{low} = blend_epi16({first}, slli_epi32({second}, 16), 0xAA);
        {high} = blend_epi16(srli_epi32({first}, 16), {second}, 0xAA);
        {out} = sub_epi16({high}, mulhi_epi16(mullo_epi16({low}, {inverse}), {modulus}))""",
}

# `mul_epi32` multiplies the even lanes into 64 bits. Shuffle 0xF5 moves the odd ones down.
_PRODUCTS_32 = """{even} = mul_epi32({a}, {b});
    {odd} = mul_epi32(shuffle_epi32({a}, 0xF5), shuffle_epi32({b}, 0xF5));"""
_CODE_32 = {
    rules.montgomery_multiply: """{down} = shuffle_epi32({a}, 0xF5);
        {even} = mul_epi32(mul_epi32({a}, {companion}), {modulus});
        {even} = sub_epi64(mul_epi32({a}, {factor}), {even});
        {odd} = mul_epi32(mul_epi32({down}, shuffle_epi32({companion}, 0xF5)), {modulus});
        {odd} = sub_epi64(mul_epi32({down}, shuffle_epi32({factor}, 0xF5)), {odd});
        {out} = blend_epi32(shuffle_epi32({even}, 0xF5), {odd}, 0xAA)""",
    rules.barrett_reduce: """{half} = set1_epi64x(1 << 30);
        {even} = add_epi64(mul_epi32({a}, {reciprocal}), {half});
        {odd} = add_epi64(mul_epi32(shuffle_epi32({a}, 0xF5), {reciprocal}), {half});
        {quotient} = blend_epi32(srli_epi64({even}, 31), slli_epi64({odd}, 1), 0xAA);
        {out} = sub_epi32({a}, mullo_epi32({quotient}, {modulus}))""",
    rules.wide_product: _PRODUCTS_32 + "{first} = {even}; {second} = {odd}",
    rules.wide_accumulate: _PRODUCTS_32
    + "{first} = add_epi64({first}, {even}); {second} = add_epi64({second}, {odd})",
    rules.montgomery_narrow: """
        {even} = sub_epi64({first}, mul_epi32(mul_epi32({first}, {inverse}), {modulus}));
        {odd} = sub_epi64({second}, mul_epi32(mul_epi32({second}, {inverse}), {modulus}));
        {out} = blend_epi32(shuffle_epi32({even}, 0xF5), {odd}, 0xAA)""",
}

_PACK = "store_half({address}, _mm_packus_epi16(low_half({value}), high_half({value})))"
_BYTES = [
    Vector.of(U8, 16, "_mm256_cvtepu8_epi16(load_half({address}))", _PACK),
    Vector.of(S8, 16, "_mm256_cvtepi8_epi16(load_half({address}))"),
]
_SHUFFLES_16 = _SHUFFLES | {transposed(256, 16): (_LOWER_HALVES, _UPPER_HALVES)}

LANES_16 = AVX2.lanes(S16, _BOTH_WIDTHS | _CODE_16, _SHUFFLES_16, _BYTES, PAIR_PRODUCTS)
LANES_32 = AVX2.lanes(S32, _BOTH_WIDTHS | _CODE_32, _SHUFFLES)
