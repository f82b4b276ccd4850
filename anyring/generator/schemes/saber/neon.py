"""Saber with Neon: one transform down to degree 4, modulo a prime above twice the worst product."""

from __future__ import annotations

from functools import cache

from anyring.generator.core import rules
from anyring.generator.core.check import Proof
from anyring.generator.core.ir import Pointer, Value
from anyring.generator.lower.vector_product import VectorProduct
from anyring.generator.plan.transform import halving
from anyring.generator.schemes.saber import worst_product
from anyring.generator.schemes.saber.vector import vector_proofs
from anyring.generator.targets.neon.operations import LANES_32
from anyring.generator.targets.vector.builder import VectorBuilder
from anyring.generator.targets.vector.printer import vector_files
from anyring.schemes import Saber

# 6400^2 + 1 is large enough that half the outputs need no centring, and small enough that the
# inverse's sums need no reduction.
PRODUCT = VectorProduct(LANES_32, halving(Saber.n, 3, 3), 6400**2 + 1)


def files(scheme: Saber) -> dict[str, str]:
    return vector_files(f"{scheme.name}: {PRODUCT}.", all_proofs(scheme))


@cache
def all_proofs(scheme: Saber) -> list[Proof]:
    def inverse(code: VectorBuilder, out: Pointer, total: Pointer) -> None:
        def write(index: int, product: Value) -> None:
            code.store_vector(out, index, code.compute(rules.as_halves, product))

        PRODUCT.inverse(code, total, worst_product(scheme), write, [out])

    return vector_proofs(scheme, PRODUCT, inverse)
