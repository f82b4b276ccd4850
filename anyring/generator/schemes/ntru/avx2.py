"""NTRU with AVX2: every product is a Toeplitz matrix-vector product modulo 2^16."""

from __future__ import annotations

from functools import partial

from anyring.generator.core.bounds import INT16, INT32, Interval
from anyring.generator.core.ir import S16, Pointer, Value, Vector
from anyring.generator.core.operation import operation
from anyring.generator.lower.toeplitz import LEAF
from anyring.generator.schemes.ntru import vector
from anyring.generator.targets.avx2.factors import permute_pairs
from anyring.generator.targets.avx2.operations import LANES_16
from anyring.generator.targets.vector.lanes import VectorBuilder
from anyring.generator.targets.vector.rules import multiply_wrapping

_REPEATED_HALF = Vector.of(S16, 8, "_mm256_broadcastsi128_si256(load_half({address}))")


@operation("{out} = _mm256_madd_epi16({a}, {b})", wide=True)
def pair_products_wrapping(a: Interval, b: Interval) -> Interval:
    return INT32


@operation("{out} = settled(_mm256_add_epi32({a}, {b}))", wide=True)
def add_wide_wrapping(a: Interval, b: Interval) -> Interval:
    return INT32


@operation("{out} = _mm256_blend_epi16({even}, _mm256_slli_epi32({odd}, 16), 0xAA)")
def interleave_low_halves(even: Interval, odd: Interval) -> Interval:
    return INT16


def _leaf(code: VectorBuilder, poly: Pointer, diagonals: Pointer, scale: Value) -> None:
    """Two inputs at a time, in every word. Even and odd outputs have sums of their own."""
    halves = [code.load(poly, start, _REPEATED_HALF) for start in (0, LEAF // 2)]
    sums: dict[int, Value] = {}
    for k in range(0, LEAF, 2):
        pair = code.compute(permute_pairs, halves[k // 8], 0x55 * (k % 8 // 2))
        for odd in (0, 1):
            term = code.compute(pair_products_wrapping, code.load_vector(diagonals, k + odd), pair)
            sums[odd] = code.compute(add_wide_wrapping, sums[odd], term) if k else term
    product = code.compute(interleave_low_halves, sums[0], sums[1])
    code.store_vector(poly, 0, code.compute(multiply_wrapping, product, scale))


files = partial(vector.files, LANES_16, _leaf)
all_proofs = partial(vector.all_proofs, LANES_16, _leaf)
