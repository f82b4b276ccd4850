"""LAC with AVX2: transforms of raw bytes modulo two small primes, joined modulo 251."""

from __future__ import annotations

from functools import cache

from anyring.generator.core.bounds import centre
from anyring.generator.core.check import Proof
from anyring.generator.core.ir import Pointer, Value
from anyring.generator.lower.vector_product import VectorProduct
from anyring.generator.plan.transform import halving
from anyring.generator.schemes.lac import bch, worst_product
from anyring.generator.schemes.lac.vector import vector_proofs
from anyring.generator.targets.avx2.operations import LANES_16, centred
from anyring.generator.targets.vector.builder import VectorBuilder
from anyring.generator.targets.vector.printer import vector_files
from anyring.schemes import Lac

PRIMES = (769, 3329)
PRODUCTS = {
    512: VectorProduct(LANES_16, halving(512, 2, 5), *PRIMES),
    1024: VectorProduct(LANES_16, halving(1024, 3, 4), *PRIMES),
}


def files(scheme: Lac) -> dict[str, str]:
    product = PRODUCTS[scheme.n]
    macros = {"EXPANDED_LANES": product.expanded_length}
    kernels = vector_files(f"{scheme.name}: {product}.", all_proofs(scheme), macros)
    return kernels | {"bch_tables.h": bch.vector_tables(scheme)}


@cache
def all_proofs(scheme: Lac) -> list[Proof]:
    product, q = PRODUCTS[scheme.n], scheme.q

    def inverse(code: VectorBuilder, out: Pointer, work: Pointer, e: Pointer) -> None:
        def write(index: int, low: Value, high: Value) -> None:
            total = code.compute(LANES_16.multiply, high, code.constant(centre(PRIMES[0], q)))
            for term in (low, code.load_vector(e, index)):
                total = code.compute(LANES_16.add, total, term)
            total = code.compute(LANES_16.make_positive, centred(code, total, q), code.constant(q))
            code.store_vector(out, index, total)

        product.inverse_to_digits(code, work, worst_product(scheme), write, [out, e])

    return vector_proofs(scheme, product, inverse)
