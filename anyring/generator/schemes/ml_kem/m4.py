"""ML-KEM on the Cortex-M4: two coefficients to a word, each word being one factor's residue.

The standard's NTT stops at factors x^2 - ζ, so it is a complete transform of 128 words that takes
both lanes through the same butterflies. A product of transforms lacks a factor -2^32, which the
inverse transform, or the encoding of t, puts back.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import cache, partial

from anyring.generator.core.bounds import Interval, Lanes, centre, centred, hull
from anyring.generator.core.check import Proof, check
from anyring.generator.core.header import c_header, kernel_header
from anyring.generator.core.ir import S32, U8, Builder, Pointer, Value
from anyring.generator.core.operation import Operation
from anyring.generator.lower.ntt import Ntt, array_source
from anyring.generator.plan.transform import Shape, Transform
from anyring.generator.schemes.ml_kem import m4_coding as coding
from anyring.generator.schemes.ml_kem.m4_coding import PAIRS, Q, both_lanes
from anyring.generator.targets.m4 import pairs, simd
from anyring.generator.targets.m4.bitstream import Reader
from anyring.generator.targets.m4.paired_arithmetic import (
    LOST,
    PairedArithmetic,
    add_products,
    biased,
    reduce_products,
)
from anyring.generator.targets.m4.printer import assembly
from anyring.schemes import MlKem

SHAPE = Shape(PAIRS, True, ((2, 2), (2, 2), (2, 2, 2)), unroll=16)
FAST = Transform(SHAPE, Q, MlKem.root)
COMPACT = Transform(replace(SHAPE, unroll=8), Q, MlKem.root)
BIAS = 4 * Q  # of the lower lanes in the forward transform, whose values stay within ±4q
CHUNK_PAIRS = 16  # that `packed_vectors` multiplies at a time


def files(scheme: MlKem, packed_vectors: bool = False) -> dict[str, str]:
    """With `packed_vectors`, products take a chunk of one operand, and the other in 12 bits."""
    proofs = all_proofs(scheme, packed_vectors)
    macros = {"CHUNK_PAIRS": CHUNK_PAIRS} if packed_vectors else {}
    rows = [f"    {', '.join(map(str, twists()[i : i + 4]))}," for i in range(0, PAIRS // 2, 4)]
    table = [
        "#include <stdint.h>",
        "",
        "/* For each two factors x^2 -+ zeta, in two 16-bit lanes: zeta and -zeta, times -2^32. */",
    ]
    table += ["static const int32_t twists[] = {", *rows, "};"]
    return {
        **assembly(f"{scheme.name}: two coefficients to a word.", proofs),
        "kernels.h": kernel_header("kernels.h", proofs, macros),
        "twists.h": c_header("twists.h", table),
    }


@cache
def all_proofs(scheme: MlKem, packed_vectors: bool = False) -> list[Proof]:
    """Each kernel is checked on the bounds that those before it give."""
    compact = packed_vectors  # whoever saves RAM saves flash too
    plan = COMPACT if compact else FAST
    sources = [
        coding.noise(scheme.eta1, compact),
        coding.decompress("decompress_u", scheme.du, compact),
    ]
    forward = _forward(plan, hull(proof.output("poly") for proof in sources))
    transformed = forward.output("poly")
    decode = coding.decode(CHUNK_PAIRS if packed_vectors else PAIRS * scheme.k, compact)
    if packed_vectors:
        product = _multiply_add(decode.output("pairs"))
    else:
        product = _inner_product(decode.output("pairs"), transformed, scheme.k)
    inverse = _inverse(plan, product.output("sum"))
    add_noise = coding.add_noise(inverse.output("poly"), compact)
    add_message = coding.decompress("add_message", 1, compact, add_noise.output("poly"))
    subtract = coding.decompress(
        "subtract_from_v", scheme.dv, compact, inverse.output("poly"), True
    )
    return [
        *sources,
        forward,
        decode,
        product,
        inverse,
        add_noise,
        add_message,
        subtract,
        coding.encode(transformed, compact),
        coding.encode_sum(product.output("sum"), LOST, transformed, compact),
        coding.compress("compress_u", scheme.du, add_noise.output("poly"), compact),
        coding.compress("compress_v", scheme.dv, add_message.output("poly"), compact),
        coding.compress("compress_message", 1, subtract.output("poly"), compact),
    ]


def _forward(plan: Transform, coefficients: Interval) -> Proof:
    code = Builder("ntt_forward", "NTT (FIPS 203, algorithm 9), in place.")
    poly = code.argument("poly", S32, PAIRS, both_lanes(coefficients))
    ntt = Ntt(code, plan, arithmetic=PairedArithmetic(code, Q, biased=True))
    ntt.forward(poly, biased(code, array_source(code, poly, PAIRS), BIAS))
    return check(code.kernel)


def _inverse(plan: Transform, sums: Interval) -> Proof:
    code = Builder("ntt_inverse", "The inverse NTT (algorithm 10) of a sum of products, in place.")
    poly = code.argument("poly", S32, PAIRS, both_lanes(sums))
    Ntt(code, plan, gain=-1, arithmetic=PairedArithmetic(code, Q)).inverse(poly)
    return check(code.kernel)


def twists() -> list[int]:
    zetas = [centre(FAST.power(exponent) * LOST, Q) for exponent in FAST.exponents[-1]]
    return [centre(simd.pair(*zetas[i : i + 2]), 1 << 32) for i in range(0, PAIRS, 2)]


def _twists_argument(code: Builder, factors: int) -> Pointer:
    return code.argument("twists", S32, factors // 2, Lanes((Interval.around_zero(Q // 2),) * 2))


def _factor_product(
    code: Builder,
    terms: Iterable[tuple[Value, Value]],
    twists: Value,
    lane: int,
    earlier: Value | None = None,
) -> Value:
    """BaseCaseMultiply (algorithm 12), summed: the products of the upper lanes wrap round as ζ.

    An `earlier` result joins the sums before they are reduced, so that it stays centred.
    """
    sums: dict[tuple[Operation, Operation], Value] = {}

    def accumulate(kind: tuple[Operation, Operation], a: Value, b: Value) -> None:
        sums[kind] = add_products(code, kind, a, b, sums.get(kind))

    if earlier:
        for kind in (pairs.LOW_BY_LOW, pairs.CROSSWISE):
            accumulate(
                kind,
                earlier,
                code.constant(simd.pair(centre(LOST, Q), 0), "two lanes: -2^32 modulo q, and 0"),
            )
    for a, b in terms:
        for kind in (pairs.LOW_BY_LOW, pairs.HIGH_BY_HIGH, pairs.CROSSWISE):
            accumulate(kind, a, b)
    reduce = partial(reduce_products, code, modulus=Q)
    _, twist = pairs.LOW_BY_HIGH if lane else pairs.LOW_BY_LOW
    constant = code.compute(twist, reduce(sums[pairs.HIGH_BY_HIGH]), twists, sums[pairs.LOW_BY_LOW])
    return code.compute(pairs.pair_up, reduce(constant), reduce(sums[pairs.CROSSWISE]))


def _inner_product(public: Interval, secret: Interval, terms: int) -> Proof:
    code = Builder("ntt_inner_product", "The inner product of two transformed vectors.")
    total = code.argument("sum", S32, PAIRS)
    a = code.argument("a", S32, terms * PAIRS, both_lanes(public))
    b = code.argument("b", S32, terms * PAIRS, both_lanes(secret))
    twists = _twists_argument(code, PAIRS)
    for first in code.each(range(0, PAIRS, 2), {total: 2, a: 2, b: 2, twists: 1}, unroll=2):
        zetas = code.load(twists, first // 2)
        for lane in range(2):
            indices = range(first + lane, terms * PAIRS, PAIRS)
            operands = ((code.load(a, i), code.load(b, i)) for i in indices)
            product = _factor_product(code, operands, zetas, lane)
            code.mark("products", product)
            code.store(total, first + lane, product)
    return check(code.kernel)


def _multiply_add(public: Interval) -> Proof:
    code = Builder("ntt_multiply_add", "Adds the product of two chunks of transforms.")
    total = code.argument("sum", S32, CHUNK_PAIRS, both_lanes(centred(Q)))
    a = code.argument("a", S32, CHUNK_PAIRS, both_lanes(public))
    packed = code.argument("packed", U8, 3 * CHUNK_PAIRS, U8.range)
    twists = _twists_argument(code, CHUNK_PAIRS)
    with code.loop(CHUNK_PAIRS // 8, {total: 8, a: 8, packed: 24, twists: 4}):
        reader = Reader(code, packed, 12)
        for i in range(8):
            if i % 2 == 0:
                zetas = code.load(twists, i // 2)
            earlier, own = code.load(total, i), code.load(a, i)
            terms = [(own, coding.read_pair(code, reader, i))]
            new_sum = _factor_product(code, terms, zetas, i % 2, earlier)
            code.mark("products", new_sum)
            code.store(total, i, new_sum)
    return check(code.kernel)
