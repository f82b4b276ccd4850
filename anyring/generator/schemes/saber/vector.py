"""Saber's kernels, for any instruction set with vectors."""

from functools import cache

from anyring.generator.core import rules as plain
from anyring.generator.core.bounds import Interval
from anyring.generator.core.check import Proof, check
from anyring.generator.core.ir import S16, Value
from anyring.generator.lower.vector_product import VectorProduct
from anyring.generator.schemes.saber import worst_product
from anyring.generator.targets.vector import rules
from anyring.generator.targets.vector.lanes import VectorBuilder
from anyring.generator.targets.vector.printer import vector_files
from anyring.schemes import Saber


def files(product: VectorProduct, scheme: Saber) -> dict[str, str]:
    return vector_files(f"{scheme.name}: {product}.", all_proofs(product, scheme))


@cache
def all_proofs(product: VectorProduct, scheme: Saber) -> list[Proof]:
    forward = product.forward("ntt_forward", S16, Interval.signed(scheme.q_bits))
    expand = product.expand(forward)
    multiply = product.multiply(forward, expand, scheme.rank)
    about = "Gives a sum of products modulo 2^16, and overwrites the sum."
    code = VectorBuilder("ntt_inverse", about, product.target)
    out, total = code.argument("out", S16, scheme.n), product.argument(code, "sum", multiply)

    def write(index: int, low: Value, high: Value | None) -> None:
        if high:
            high = code.compute(rules.multiply_wrapping, high, code.constant(product.primes[0]))
            code.store_vector(out, index, code.compute(rules.add_wrapping, low, high))
        else:
            code.store_vector(out, index, code.compute(plain.as_halves, low))

    product.inverse(code, total, worst_product(scheme), write, [out], centre_high=True)
    return [forward, expand, multiply, check(code.kernel)]
