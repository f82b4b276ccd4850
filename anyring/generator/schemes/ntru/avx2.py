"""NTRU with AVX2: every product is a Toeplitz matrix-vector product modulo 2^16."""

from __future__ import annotations

from functools import cache

from anyring.generator.core.bounds import Bound, Interval
from anyring.generator.core.check import Proof
from anyring.generator.core.ir import Builder, Pointer, Value
from anyring.generator.lower.toeplitz import Target, wrapping
from anyring.generator.schemes.ntru.vector import toeplitz_header, toeplitz_proofs
from anyring.generator.targets.avx2.operations import (
    LANES,
    REPEATED_HALF,
    VECTOR,
    intrinsic,
    permute_pairs,
)
from anyring.generator.targets.avx2.printer import source
from anyring.schemes import Ntru

_pair_products = wrapping("madd_epi16({a}, {b})")
_multiply = wrapping("mullo_epi16({a}, {b})")
_add_wide = wrapping("settled(add_epi32({a}, {b}))")
_interleave_low_halves = wrapping("blend_epi16({a}, slli_epi32({b}, 16), 0xAA)")


@intrinsic("{out} = srai_epi16({a}, {shift})")
def shift_right(a: Bound, shift: int, bits: int) -> Interval:
    return Interval.signed(16 - shift).within(Interval.signed(bits))


def _leaf(code: Builder, poly: Pointer, diagonals: Pointer, scale: Value) -> None:
    """Two inputs at a time, in every word. Even and odd outputs have sums of their own."""
    halves = [code.load(poly, start, REPEATED_HALF) for start in (0, LANES // 2)]
    sums: dict[int, Value] = {}
    for k in range(0, LANES, 2):
        pair = code.compute(permute_pairs, halves[k // 8], 0x55 * (k % 8 // 2))
        for odd in (0, 1):
            term = code.compute(_pair_products, code.load(diagonals, k + odd, VECTOR), pair)
            sums[odd] = code.compute(_add_wide, sums[odd], term) if k else term
    product = code.compute(_interleave_low_halves, sums[0], sums[1])
    code.store(poly, 0, code.compute(_multiply, product, scale), VECTOR)


TARGET = Target(
    VECTOR,
    wrapping("add_epi16({a}, {b})"),
    wrapping("sub_epi16({a}, {b})"),
    shift_right,
    _leaf,
)


def files(scheme: Ntru) -> dict[str, str]:
    proofs = all_proofs(scheme)
    return {
        "kernels.c": source(f"{scheme.name}: Toeplitz products.", proofs),
        "kernels.h": toeplitz_header(proofs),
    }


@cache
def all_proofs(scheme: Ntru) -> list[Proof]:
    return toeplitz_proofs(scheme, TARGET)
