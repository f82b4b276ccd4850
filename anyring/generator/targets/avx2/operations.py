"""AVX2's arithmetic on sixteen 16-bit lanes and on eight 32-bit lanes.

Intrinsics are written less their `_mm256_`, and `#` stands for the bits of a lane. Twiddles
multiply by Montgomery's method. A wide sum has the even lanes first, and then the odd ones.

The costs were tuned on an AMD EPYC. A multiplication counts 2, since butterflies wait for it, and
`mullo_epi32` 4. Any other instruction counts 1.
"""

import re

from anyring.generator.core import rules, scalar, vector
from anyring.generator.core.ir import S8, S16, S32, U8, Vector
from anyring.generator.core.lanes import Spelling, VectorUnit, remainders
from anyring.generator.core.shuffles import transposed, undone, zipped
from anyring.generator.targets.avx2.factors import PAIR_PRODUCTS

AVX2 = VectorUnit(
    bits=256,
    registers=16,
    in_full=lambda line, _: re.sub(r"\b(?=\w+_\w+\()", "_mm256_", line),
    wide_order=lambda count: [*range(0, count, 2), *range(1, count, 2)],
)


def _shuffle(left: str, right: str, cost: int = 2) -> Spelling:
    return cost, f"{{left}} = {left}; {{right}} = {right}"


_AS_FLOATS = "castps_si256(shuffle_ps(castsi256_ps({a}), castsi256_ps({b}), %s))"
_HALVES = "permute2x128_si256({a}, {b}, %s)"
_SHUFFLES = {
    transposed(256, 128): _shuffle(_HALVES % "0x20", _HALVES % "0x31"),
    transposed(256, 64): _shuffle("unpacklo_epi64({a}, {b})", "unpackhi_epi64({a}, {b})"),
    undone(zipped(256, 32)): _shuffle(_AS_FLOATS % "0x88", _AS_FLOATS % "0xDD"),
    zipped(256, 32): _shuffle("unpacklo_epi32({a}, {b})", "unpackhi_epi32({a}, {b})"),
}
_LOWER_HALVES = "blend_epi16({a}, slli_epi32({b}, 16), 0xAA)"
_UPPER_HALVES = "blend_epi16(srli_epi32({a}, 16), {b}, 0xAA)"
_SHUFFLES_16 = _SHUFFLES | {transposed(256, 16): _shuffle(_LOWER_HALVES, _UPPER_HALVES, cost=4)}

# fmt: off
_BOTH_WIDTHS = {
    rules.add: (1, "{out} = add_epi#({a}, {b})"),
    rules.subtract: (1, "{out} = sub_epi#({a}, {b})"),
    rules.sum_and_difference: (2, "{plus} = add_epi#({a}, {b}); {minus} = sub_epi#({a}, {b})"),
    vector.make_positive: (2, "{out} = min_epu#({a}, add_epi#({a}, {modulus}))"),
}

# `madd` adds the products of two adjacent lanes, so one of each pair is made zero.
_EVEN_16 = "madd_epi16({a}, blend_epi16({b}, setzero_si256(), 0xAA))"
_ODD_16 = "madd_epi16({a}, blend_epi16({b}, setzero_si256(), 0x55))"
_STARTS = "{first} = %s; {second} = %s"
_ADDS = """{even} = %s; {odd} = %s;
    {first} = add_epi%d({first}, {even}); {second} = add_epi%d({second}, {odd})"""
_CODE_16 = _BOTH_WIDTHS | {
    rules.multiply: (2, "{out} = mullo_epi16({a}, {b})"),
    vector.montgomery_multiply: (7, """{multiple} = mullo_epi16({a}, {companion});
        {out} = sub_epi16(mulhi_epi16({a}, {factor}), mulhi_epi16({multiple}, {modulus}))"""),
    vector.barrett_shrink: (5, """{quotient} = mulhrs_epi16({a}, {reciprocal});
        {out} = sub_epi16({a}, mullo_epi16({quotient}, {modulus}))"""),
    vector.barrett_centre: (7, """
        {quotient} = mulhrs_epi16(mulhi_epi16({a}, {reciprocal}), {rounding});
        {out} = sub_epi16({a}, mullo_epi16({quotient}, {modulus}))"""),
    vector.wide_product: (4, _STARTS % (_EVEN_16, _ODD_16)),
    vector.wide_accumulate: (6, _ADDS % (_EVEN_16, _ODD_16, 32, 32)),
    vector.montgomery_narrow: (9, """{low} = blend_epi16({first}, slli_epi32({second}, 16), 0xAA);
        {high} = blend_epi16(srli_epi32({first}, 16), {second}, 0xAA);
        {out} = sub_epi16({high}, mulhi_epi16(mullo_epi16({low}, {inverse}), {modulus}))"""),
}

# `mul_epi32` multiplies the even lanes into 64 bits. Shuffle 0xF5 moves the odd ones down.
_PRODUCTS = "mul_epi32({a}, {b})", "mul_epi32(shuffle_epi32({a}, 0xF5), shuffle_epi32({b}, 0xF5))"
_ONE_LANE = "{factor} = permutevar8x32_epi32({a}, set1_epi32({lane}));"
_BY_ONE_LANE = "mul_epi32({column}, {factor})", "mul_epi32(shuffle_epi32({column}, 0xF5), {factor})"
_UPPER_WORDS = "blend_epi32(shuffle_epi32({even}, 0xF5), {odd}, 0xAA)"
_TIMES_MODULUS = """{even} = add_epi64(mul_epi32({even}, {modulus}), {rounding});
    {odd} = add_epi64(mul_epi32({odd}, {modulus}), {rounding}); {out} = """ + _UPPER_WORDS
_PLANTARD = "{rounding} = set1_epi64x(0x80000000); {down} = shuffle_epi32({b}, 0xF5);"


def _remainder(count: int) -> Spelling:
    """The quotient is rounded down. The modulus is added if the remainder is then below half."""
    lines = []
    for lanes, digit in (("even", "{digit%d}"), ("odd", "shuffle_epi32({digit%d}, 0xF5)")):
        lines += ["{estimate} = setzero_si256()", "{total} = mul_epi32({rest}, set1_epi32(1))"]
        for k in range(count):
            lines += [
                "{digit} = " + digit % k,
                f"{{estimate}} = add_epi64({{estimate}}, mul_epi32({{digit}}, {{fraction{k}}}))",
                f"{{total}} = add_epi64({{total}}, mul_epi32({{digit}}, {{weight{k}}}))",
            ]
        lines += [
            "{quotient} = srli_epi64({estimate}, 32)",
            "{total} = add_epi64({total}, mul_epi32({quotient}, {half}))",
            f"{{{lanes}}} = add_epi64({{total}}, mul_epi32({{quotient}}, {{rest}}))",
        ]
    return 21 + 13 * count, ";".join(lines) + """;
        {low} = blend_epi32({even}, slli_epi64({odd}, 32), 0xAA);
        {below} = srai_epi32(""" + _UPPER_WORDS + """, 31);
        {step} = and_si256({below}, add_epi32({half}, {rest}));
        {out} = sub_epi32(add_epi32({low}, {half}), {step})"""


_CODE_32 = _BOTH_WIDTHS | remainders(_remainder) | {
    rules.multiply: (4, "{out} = mullo_epi32({a}, {b})"),
    vector.montgomery_multiply: (19, """{down} = shuffle_epi32({a}, 0xF5);
        {even} = mul_epi32(mul_epi32({a}, {companion}), {modulus});
        {even} = sub_epi64(mul_epi32({a}, {factor}), {even});
        {odd} = mul_epi32(mul_epi32({down}, shuffle_epi32({companion}, 0xF5)), {modulus});
        {odd} = sub_epi64(mul_epi32({down}, shuffle_epi32({factor}, 0xF5)), {odd});
        {out} = """ + _UPPER_WORDS),
    vector.barrett_shrink: (15, """{half} = set1_epi64x(1 << 30);
        {even} = add_epi64(mul_epi32({a}, {reciprocal}), {half});
        {odd} = add_epi64(mul_epi32(shuffle_epi32({a}, 0xF5), {reciprocal}), {half});
        {quotient} = blend_epi32(srli_epi64({even}, 31), slli_epi64({odd}, 1), 0xAA);
        {out} = sub_epi32({a}, mullo_epi32({quotient}, {modulus}))"""),
    vector.wide_product: (6, _STARTS % _PRODUCTS),
    vector.wide_accumulate: (8, _ADDS % (*_PRODUCTS, 64, 64)),
    vector.lane_product: (4, _ONE_LANE + _STARTS % _BY_ONE_LANE),
    vector.lane_accumulate: (6, _ONE_LANE + _ADDS % (*_BY_ONE_LANE, 64, 64)),
    vector.montgomery_narrow: (12, """
        {even} = sub_epi64({first}, mul_epi32(mul_epi32({first}, {inverse}), {modulus}));
        {odd} = sub_epi64({second}, mul_epi32(mul_epi32({second}, {inverse}), {modulus}));
        {out} = """ + _UPPER_WORDS),
    # The last step of a product.
    scalar.add: _BOTH_WIDTHS[rules.add],
    scalar.add_weighted: (5, "{out} = add_epi32({total}, mullo_epi32({digit}, {weight}))"),
    scalar.keep_low_bits: (2, "{out} = srai_epi32(slli_epi32({a}, 32 - {bits}), 32 - {bits})"),
    scalar.small_plantard_multiply: (13, _PLANTARD + """
        {even} = mul_epi32({b}, {fraction}); {odd} = mul_epi32({down}, {fraction});
        """ + _TIMES_MODULUS),
    scalar.plantard_multiply: (23, _PLANTARD + """
        {even} = srli_epi64(add_epi64(mul_epi32({b}, {lower}), {rounding}), 32);
        {even} = add_epi32({even}, mul_epi32({b}, {upper}));
        {odd} = srli_epi64(add_epi64(mul_epi32({down}, {lower}), {rounding}), 32);
        {odd} = add_epi32({odd}, mul_epi32({down}, {upper}));
        """ + _TIMES_MODULUS),
}
# fmt: on

_PACK = "store_half({address}, _mm_%s(low_half({value}), high_half({value})))"
_NARROWER_16 = [
    Vector.of(U8, 16, "_mm256_cvtepu8_epi16(load_half({address}))", _PACK % "packus_epi16"),
    Vector.of(S8, 16, "_mm256_cvtepi8_epi16(load_half({address}))"),
]
_NARROWER_32 = [
    Vector.of(S16, 8, "_mm256_cvtepi16_epi32(load_half({address}))", _PACK % "packs_epi32"),
    Vector.of(S8, 8, "_mm256_cvtepi8_epi32(_mm_loadl_epi64((const void *){address}))"),
]

LANES_16 = AVX2.lanes(S16, _CODE_16, _SHUFFLES_16, _NARROWER_16, PAIR_PRODUCTS)
LANES_32 = AVX2.lanes(S32, _CODE_32, _SHUFFLES, _NARROWER_32)

# For a file that stands alone, in place of the schemes' vector.h.
PREAMBLE = """\
#ifndef __AVX2__
#error "this code needs AVX2: use -mavx2"
#endif
#include <immintrin.h>"""
MACROS = {
    "vector": "__m256i",
    "load(p)": "_mm256_loadu_si256((const void *)(p))",
    "load_half(p)": "_mm_loadu_si128((const void *)(p))",
    "store(p, a)": "_mm256_storeu_si256((void *)(p), a)",
    "store_half(p, a)": "_mm_storeu_si128((void *)(p), a)",
    "low_half(a)": "_mm256_castsi256_si128(a)",
    "high_half(a)": "_mm256_extracti128_si256(a, 1)",
    "splat16(a)": "_mm256_set1_epi16(a)",
    "splat32(a)": "_mm256_set1_epi32(a)",
    "splat_word(p)": "_mm256_set1_epi32(anyring_word(p))",
    "add16(a, b)": "_mm256_add_epi16(a, b)",
    "multiply16(a, b)": "_mm256_mullo_epi16(a, b)",
    "shift_signed16(a, bits)": "_mm256_srai_epi16(a, bits)",
}
