"""AVX2's arithmetic on sixteen 16-bit lanes and on eight 32-bit lanes.

Twiddles multiply by Montgomery's method. A wide sum holds the even lanes in its first vector
and the odd lanes in its second.
"""

from __future__ import annotations

import re

from anyring.generator.core import rules as plain
from anyring.generator.core.bounds import INT16, Interval, barrett, centre, require
from anyring.generator.core.ir import S8, S16, S32, U8, Builder, Kind, Value, Vector
from anyring.generator.core.operation import Operation, operation
from anyring.generator.targets.avx2.factors import PairProducts
from anyring.generator.targets.vector import rules
from anyring.generator.targets.vector.builder import LaneArithmetic
from anyring.generator.targets.vector.shuffles import Shuffle, transposed, undone, zipped

BITS = 256


def _spell(rule: Operation, bits: int, **lines: str) -> Operation:
    """Intrinsics are written less their `_mm256_`, and `#` stands for the bits of a lane."""
    code = (f"{{{name}}} = {line}".replace("#", str(bits)) for name, line in lines.items())
    return rule.spelled(*(re.sub(r"\b(?=\w+_\w+\()", "_mm256_", x) for x in code), lane_bits=bits)


def _shuffle(order: tuple[int, ...], x: str, y: str) -> Shuffle:
    return Shuffle(_spell(rules.shuffle, 16, x=x, y=y), order)


def _as_floats(control: str) -> str:
    return f"castps_si256(shuffle_ps(castsi256_ps({{a}}), castsi256_ps({{b}}), {control}))"


_WORD_SHUFFLES = (
    _shuffle(
        transposed(BITS, 128),
        "permute2x128_si256({a}, {b}, 0x20)",
        "permute2x128_si256({a}, {b}, 0x31)",
    ),
    _shuffle(transposed(BITS, 64), "unpacklo_epi64({a}, {b})", "unpackhi_epi64({a}, {b})"),
    _shuffle(undone(zipped(BITS, 32)), _as_floats("0x88"), _as_floats("0xDD")),
    _shuffle(zipped(BITS, 32), "unpacklo_epi32({a}, {b})", "unpackhi_epi32({a}, {b})"),
)
_TRANSPOSE_HALFWORDS = _shuffle(
    transposed(BITS, 16),
    "blend_epi16({a}, slli_epi32({b}, 16), 0xAA)",
    "blend_epi16(srli_epi32({a}, 16), {b}, 0xAA)",
)


def _montgomery_constants(residue: int, modulus: int, bits: int) -> tuple[int, int]:
    factor = centre(residue << bits, modulus)
    return factor, factor * pow(modulus, -1, 1 << bits)


def _whole(lane: Kind) -> Vector:
    return Vector(
        lane.c_type, BITS // 8, lane.range, "load({address})", "store({address}, {value})"
    )


def _broadcast(lane: Kind) -> Vector:
    return Vector(lane.c_type, 4, lane.range, "splat_word({address})")


_ADD, _SUBTRACT, _LOW = "add_epi#({a}, {b})", "sub_epi#({a}, {b})", "mullo_epi#({a}, {b})"
_MAKE_POSITIVE = "min_epu#({a}, add_epi#({a}, {modulus}))"

# 16 bits. `madd` adds the products of two adjacent lanes, so one of each pair is made zero.
_EVEN_16 = "madd_epi16({a}, blend_epi16({b}, setzero_si256(), 0xAA))"
_ODD_16 = "madd_epi16({a}, blend_epi16({b}, setzero_si256(), 0x55))"
_UNSIGNED_BYTES = Vector(
    U8.c_type,
    16,
    U8.range,
    "_mm256_cvtepu8_epi16(load_half({address}))",
    "store_half({address}, _mm_packus_epi16(low_half({value}), high_half({value})))",
)
_SIGNED_BYTES = Vector(S8.c_type, 16, S8.range, "_mm256_cvtepi8_epi16(load_half({address}))")

LANES_16 = LaneArithmetic(
    lane=S16,
    registers=16,
    vectors={S16: _whole(S16), U8: _UNSIGNED_BYTES, S8: _SIGNED_BYTES},
    broadcast=_broadcast(S16),
    add=_spell(plain.add, 16, out=_ADD),
    subtract=_spell(plain.subtract, 16, out=_SUBTRACT),
    multiply=_spell(plain.multiply, 16, out=_LOW),
    sum_and_difference=_spell(plain.sum_and_difference, 16, plus=_ADD, minus=_SUBTRACT),
    multiply_twiddle=_spell(
        rules.montgomery_multiply,
        16,
        multiple="mullo_epi16({a}, {companion})",
        out="sub_epi16(mulhi_epi16({a}, {factor}), mulhi_epi16({multiple}, {modulus}))",
    ),
    twiddle_constants=_montgomery_constants,
    reduce=_spell(
        rules.barrett_reduce,
        16,
        out="sub_epi16({a}, mullo_epi16(mulhrs_epi16({a}, {reciprocal}), {modulus}))",
    ),
    make_positive=_spell(rules.make_positive, 16, out=_MAKE_POSITIVE),
    wide_product=_spell(rules.wide_product, 16, first=_EVEN_16, second=_ODD_16),
    wide_accumulate=_spell(
        rules.wide_accumulate,
        16,
        first=f"add_epi32({{first}}, {_EVEN_16})",
        second=f"add_epi32({{second}}, {_ODD_16})",
    ),
    narrow=_spell(
        rules.montgomery_narrow,
        16,
        low="blend_epi16({first}, slli_epi32({second}, 16), 0xAA)",
        high="blend_epi16(srli_epi32({first}, 16), {second}, 0xAA)",
        out="sub_epi16({high}, mulhi_epi16(mullo_epi16({low}, {inverse}), {modulus}))",
    ),
    shuffles=(*_WORD_SHUFFLES, _TRANSPOSE_HALFWORDS),
    factor_products=PairProducts(),
)

# 32 bits. `mul_epi32` multiplies the even lanes into 64 bits, so the odd ones are moved down.
_EVEN_32 = "mul_epi32({a}, {b})"
_ODD_32 = "mul_epi32(shuffle_epi32({a}, 0xF5), shuffle_epi32({b}, 0xF5))"
_UPPER_HALVES = "blend_epi32(shuffle_epi32({even}, 0xF5), {odd}, 0xAA)"


def _less_multiple(total: str, a: str, b: str) -> str:
    """Montgomery's step in 64-bit lanes, where the low half of a b is the multiple."""
    return f"sub_epi64({total}, mul_epi32(mul_epi32({a}, {b}), {{modulus}}))"


def _doubled_and_rounded(a: str) -> str:
    return f"slli_epi64(add_epi64(mul_epi32({a}, {{reciprocal}}), set1_epi64x(1 << 30)), 1)"


LANES_32 = LaneArithmetic(
    lane=S32,
    registers=16,
    vectors={S32: _whole(S32)},
    broadcast=_broadcast(S32),
    add=_spell(plain.add, 32, out=_ADD),
    subtract=_spell(plain.subtract, 32, out=_SUBTRACT),
    multiply=_spell(plain.multiply, 32, out=_LOW),
    sum_and_difference=_spell(plain.sum_and_difference, 32, plus=_ADD, minus=_SUBTRACT),
    multiply_twiddle=_spell(
        rules.montgomery_multiply,
        32,
        down="shuffle_epi32({a}, 0xF5)",
        product="mul_epi32({down}, shuffle_epi32({factor}, 0xF5))",
        even=_less_multiple("mul_epi32({a}, {factor})", "{a}", "{companion}"),
        odd=_less_multiple("{product}", "{down}", "shuffle_epi32({companion}, 0xF5)"),
        out=_UPPER_HALVES,
    ),
    twiddle_constants=_montgomery_constants,
    reduce=_spell(
        rules.barrett_reduce,
        32,
        even=_doubled_and_rounded("{a}"),
        odd=_doubled_and_rounded("shuffle_epi32({a}, 0xF5)"),
        out=f"sub_epi32({{a}}, mullo_epi32({_UPPER_HALVES}, {{modulus}}))",
    ),
    make_positive=_spell(rules.make_positive, 32, out=_MAKE_POSITIVE),
    wide_product=_spell(rules.wide_product, 32, first=_EVEN_32, second=_ODD_32),
    wide_accumulate=_spell(
        rules.wide_accumulate,
        32,
        first=f"add_epi64({{first}}, {_EVEN_32})",
        second=f"add_epi64({{second}}, {_ODD_32})",
    ),
    narrow=_spell(
        rules.montgomery_narrow,
        32,
        even=_less_multiple("{first}", "{first}", "{inverse}"),
        odd=_less_multiple("{second}", "{second}", "{inverse}"),
        out=_UPPER_HALVES,
    ),
    shuffles=_WORD_SHUFFLES,
)


@operation(
    "{estimate} = _mm256_mulhi_epi16({a}, {reciprocal})",
    "{quotient} = _mm256_mulhrs_epi16({estimate}, {rounding})",
    "{out} = _mm256_sub_epi16({a}, _mm256_mullo_epi16({quotient}, {modulus}))",
    residues="keeps",
)
def barrett_centre(
    a: Interval, reciprocal: Interval, rounding: Interval, modulus: Interval
) -> Interval:
    """Barrett with a finer reciprocal. Truncating by 16 bits does not change the rounding."""
    bits = rounding.value.bit_length() - 1
    require(rounding.value == 1 << bits, "rounding must be by a power of two")
    return barrett(a, reciprocal.value, modulus.value, 31 - bits).within(INT16)


def centred(code: Builder, a: Value, modulus: int) -> Value:
    """In 16-bit lanes, the residue of least magnitude, or nearly: the rule gives the bound."""
    bits = modulus.bit_length() - 2
    reciprocal = ((1 << 16 + bits) + modulus // 2) // modulus
    constants = map(code.constant, (reciprocal, 1 << 15 - bits, modulus))
    return code.compute(barrett_centre, a, *constants)


# Modulo 2^16, for Toeplitz products.
add_wrapping = _spell(rules.wrapping, 16, out=_ADD)
subtract_wrapping = _spell(rules.wrapping, 16, out=_SUBTRACT)
multiply_wrapping = _spell(rules.wrapping, 16, out=_LOW)
divide_exactly = _spell(rules.divide_exactly, 16, out="srai_epi16({a}, {shift})")
