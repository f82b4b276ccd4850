"""Saber's kernels, for any instruction set with vectors."""

from functools import cache

from anyring.generator.core import rules as plain
from anyring.generator.core import vector as rules
from anyring.generator.core.bounds import Interval
from anyring.generator.core.check import Proof, check
from anyring.generator.core.ir import S16, Value
from anyring.generator.schemes.saber import worst_product
from anyring.generator.schemes.vector_kernels import VectorKernels
from anyring.generator.targets.intrinsics import vector_files
from anyring.schemes import Saber


def files(product: VectorKernels, scheme: Saber) -> dict[str, str]:
    return vector_files(f"{scheme.name}: {product}.", all_proofs(product, scheme))


@cache
def all_proofs(product: VectorKernels, scheme: Saber) -> list[Proof]:
    forward = product.forward("ntt_forward", S16, Interval.signed(scheme.q_bits))
    expand = product.expand(forward)
    multiply = product.multiply(forward, expand, scheme.rank)
    about = "Gives a sum of products modulo 2^16, and overwrites the sum."
    inverse = product.start("ntt_inverse", about)
    code = inverse.code
    out, total = code.argument("out", S16, scheme.n), product.argument(inverse, "sum", multiply)

    def write(index: int, digits: list[Value]) -> None:
        if len(digits) == 1:
            code.store(out, index, code.compute(plain.as_halves, digits[0]))
            return
        weight = code.constant(product.primes[0], "the first prime: the second digit's weight")
        high = code.compute(rules.multiply_wrapping, digits[1], weight)
        code.store(out, index, code.compute(rules.add_wrapping, digits[0], high))

    inverse.integers(total, worst_product(scheme), write, out)
    return [forward, expand, multiply, check(code.kernel)]
