"""NTRU with AVX2: every product is a Toeplitz matrix-vector product modulo 2^16."""

from __future__ import annotations

from functools import cache

from anyring.generator.avx2.operations import LANES, REPEATED_HALF, VECTOR, intrinsic, permute_pairs
from anyring.generator.avx2.printer import source
from anyring.generator.avx2.toeplitz import Target
from anyring.generator.bounds import INT16, Bound, Interval
from anyring.generator.check import Proof
from anyring.generator.ir import Builder, Operation, Pointer, Value
from anyring.generator.ntru.vector import Plans, toeplitz_header, toeplitz_proofs
from anyring.schemes import Ntru

# For each product, the splits of each pass, down to one vector: the fastest of those that were
# timed. A product that needs fewer bits can afford more of the wide splits.
_768 = ((4,), (2,), (3, 2))
_864 = ((3,), (3,), (3, 2))
PLANS: dict[int, Plans] = {
    509: (((4,), (2, 2, 2)), ((4,), (2, 2, 2)), ((4,), (4, 2))),
    677: (_768, _768, ((4,), (4,), (3,))),
    701: (_864, _768, ((4,), (4,), (3,))),
    821: (_864, _864, _864),
}


def _wrapping(line: str) -> Operation:
    return intrinsic("{out} = " + line)(lambda a, b: INT16)


_pair_products = _wrapping("madd_epi16({a}, {b})")
_multiply = _wrapping("mullo_epi16({a}, {b})")
_add_wide = _wrapping("settled(add_epi32({a}, {b}))")
_interleave_low_halves = _wrapping("blend_epi16({a}, slli_epi32({b}, 16), 0xAA)")


@intrinsic("{out} = srai_epi16({a}, {bits})")
def shift_right(a: Bound, bits: int) -> Interval:
    return Interval.signed(16 - bits)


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
    _wrapping("add_epi16({a}, {b})"),
    _wrapping("sub_epi16({a}, {b})"),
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
    return toeplitz_proofs(scheme, TARGET, PLANS[scheme.n])
