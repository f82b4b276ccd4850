"""LAC with Neon: one transform of raw bytes down to degree 4."""

from __future__ import annotations

from functools import cache

from anyring.generator.core.check import Proof
from anyring.generator.core.ir import Pointer, Value
from anyring.generator.lower.vector_arithmetic import reciprocal
from anyring.generator.lower.vector_product import VectorProduct
from anyring.generator.plan.transform import halving
from anyring.generator.schemes.lac import MODULUS, bch, worst_product
from anyring.generator.schemes.lac.vector import vector_proofs
from anyring.generator.targets.neon.operations import LANES_32
from anyring.generator.targets.vector.builder import VectorBuilder
from anyring.generator.targets.vector.printer import vector_files
from anyring.schemes import Lac

PRODUCTS = {
    512: VectorProduct(LANES_32, halving(512, 2, 2, 3), MODULUS),
    1024: VectorProduct(LANES_32, halving(1024, 3, 3, 2), MODULUS),
}


def files(scheme: Lac) -> dict[str, str]:
    kernels = vector_files(f"{scheme.name}: {PRODUCTS[scheme.n]}.", all_proofs(scheme))
    return kernels | {"bch_tables.h": bch.sliced_tables(scheme)}


@cache
def all_proofs(scheme: Lac) -> list[Proof]:
    def inverse(code: VectorBuilder, out: Pointer, work: Pointer, e: Pointer) -> None:
        def write(index: int, product: Value) -> None:
            total = code.compute(LANES_32.add, product, code.load_vector(e, index))
            fraction, q = code.constant(reciprocal(scheme.q, 32)), code.constant(scheme.q)
            total = code.compute(LANES_32.reduce, total, fraction, q)
            code.store_vector(out, index, code.compute(LANES_32.make_positive, total, q))

        PRODUCTS[scheme.n].inverse(code, work, worst_product(scheme), write, [out, e])

    return vector_proofs(scheme, PRODUCTS[scheme.n], inverse)
