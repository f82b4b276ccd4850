"""NTRU with AVX2: Toeplitz matrix-vector products modulo 2^16, and an NTT modulo 3 and 4."""

from __future__ import annotations

from functools import cache

from anyring.generator.core.bounds import INT16, INT32, Interval
from anyring.generator.core.check import Proof, check
from anyring.generator.core.ir import S16, Pointer, Value, Vector
from anyring.generator.core.lanes import VectorBuilder
from anyring.generator.core.operation import of_numbers, of_vectors, operation
from anyring.generator.core.polynomials import Residues
from anyring.generator.core.vector import Each, multiply_wrapping
from anyring.generator.lower.toeplitz import LEAF
from anyring.generator.lower.vector_multiplier import VectorTransforms
from anyring.generator.plan.lanes import vector_passes
from anyring.generator.plan.transform import Shape, primes
from anyring.generator.product import Product, Ring
from anyring.generator.schemes.ntru import vector
from anyring.generator.targets.avx2.factors import adjacent_sums, permute_pairs
from anyring.generator.targets.avx2.operations import LANES_16
from anyring.schemes import Ntru

DIGIT = Interval.around_zero(2)  # a trit, or a centred residue modulo 4
# By n, the NTT's length and radices.
_1536 = 1536, (2, 3, *[2] * 6)
_NTTS = {509: (1024, (2,) * 7), 677: _1536, 701: _1536, 821: (1728, (2, 3, 3, 3, 2, 2, 2))}
_REPEATED_HALF = Vector.of(S16, 8, "_mm256_broadcastsi128_si256(load_half({address}))")


@operation(
    "{out} = _mm256_madd_epi16({a}, {b})",
    wide=True,
    meaning=of_vectors(lambda ring, a, b: [[*map(ring.wrapped, adjacent_sums(a, b))]]),
)
def pair_products_wrapping(a: Interval, b: Interval) -> Interval:
    """In each 32-bit lane, the sum of the products of its two halves. Only 16 bits count."""
    return INT32


@operation(
    "{out} = settled(_mm256_add_epi32({a}, {b}))",
    wide=True,
    meaning=of_numbers(lambda ring, a, b: ring.wrapped(a + b)),
)
def add_wide_wrapping(a: Interval, b: Interval) -> Interval:
    """a + b in 32-bit lanes, of which only 16 bits count."""
    return INT32


def _interleaved(ring: Residues, even: Each, odd: Each) -> list[Each]:
    return [[ring.wrapped(lane) for pair in zip(even, odd, strict=True) for lane in pair]]


@operation(
    "{out} = _mm256_blend_epi16({even}, _mm256_slli_epi32({odd}, 16), 0xAA)",
    meaning=of_vectors(_interleaved),
)
def interleave_low_halves(even: Interval, odd: Interval) -> Interval:
    """The lower halves of two vectors of 32-bit lanes, in turn."""
    return INT16


def _leaf(code: VectorBuilder, poly: Pointer, diagonals: Pointer, scale: Value) -> None:
    """Two inputs at a time, in every word. Even and odd outputs have sums of their own."""
    halves = [code.load(poly, start, _REPEATED_HALF) for start in (0, LEAF // 2)]
    sums: dict[int, Value] = {}
    for k in range(0, LEAF, 2):
        pair = code.compute(permute_pairs, halves[k // 8], 0x55 * (k % 8 // 2))
        for odd in (0, 1):
            term = code.compute(pair_products_wrapping, code.load(diagonals, k + odd), pair)
            sums[odd] = code.compute(add_wide_wrapping, sums[odd], term) if k else term
    product = code.compute(interleave_low_halves, sums[0], sums[1])
    code.store(poly, 0, code.compute(multiply_wrapping, product, scale))


def _ntt_of_digits(n: int) -> Proof:
    """One prime holds the product, so its centred residue is the integer."""
    length, radices = _NTTS[n]
    shape = Shape(length, False, vector_passes(length, radices, LANES_16.count))
    prime = next(primes(shape, 2 * n * DIGIT.magnitude**2 + 1))
    plan = VectorTransforms(shape, (prime,), LANES_16)
    code = VectorBuilder(
        "ntt_of_digits", f"out = a b, exactly. `out` may be an operand. {plan}.", LANES_16
    )
    out, a, b = (
        code.argument(name, S16, n, None if name == "out" else DIGIT) for name in ("out", "a", "b")
    )
    plan.multiplier(code, Product(Ring(n, 1), prime)).write(out, a, b)
    return check(code.kernel)


@cache
def all_proofs(scheme: Ntru) -> list[Proof]:
    return [*vector.toeplitz_proofs(LANES_16, _leaf, scheme, omitted="3"), _ntt_of_digits(scheme.n)]


def files(scheme: Ntru) -> dict[str, str]:
    return vector.files(f"{scheme.name}: Toeplitz products, and an NTT.", all_proofs(scheme))
