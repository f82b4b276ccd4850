"""Saber with AVX2: transforms down to degree 2 modulo two primes, joined modulo 2^16."""

from __future__ import annotations

from functools import cache

from anyring.generator.core.check import Proof
from anyring.generator.core.ir import Pointer, Value
from anyring.generator.lower.vector_product import VectorProduct
from anyring.generator.plan.transform import halving
from anyring.generator.schemes.saber import worst_product
from anyring.generator.schemes.saber.vector import vector_proofs
from anyring.generator.targets.avx2 import operations as op
from anyring.generator.targets.vector.builder import VectorBuilder
from anyring.generator.targets.vector.printer import vector_files
from anyring.schemes import Saber

# The least pair of primes that holds the worst product. Small primes need few reductions.
PRODUCT = VectorProduct(op.LANES_16, halving(Saber.n, 1, 6), 3329, 7681)


def files(scheme: Saber) -> dict[str, str]:
    return vector_files(f"{scheme.name}: {PRODUCT}.", all_proofs(scheme))


@cache
def all_proofs(scheme: Saber) -> list[Proof]:
    def inverse(code: VectorBuilder, out: Pointer, total: Pointer) -> None:
        def write(index: int, low: Value, high: Value) -> None:
            high = code.compute(op.multiply_wrapping, high, code.constant(PRODUCT.primes[0]))
            code.store_vector(out, index, code.compute(op.add_wrapping, low, high))

        PRODUCT.inverse_to_digits(code, total, worst_product(scheme), write, [out], op.centred)

    return vector_proofs(scheme, PRODUCT, inverse)
