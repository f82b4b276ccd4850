"""Saber's kernels, for any instruction set with vectors."""

from __future__ import annotations

from collections.abc import Callable

from anyring.generator.core.bounds import Interval
from anyring.generator.core.check import Proof, check
from anyring.generator.core.ir import S16, Pointer
from anyring.generator.lower.vector_product import VectorProduct
from anyring.generator.targets.vector.builder import VectorBuilder
from anyring.schemes import Saber


def vector_proofs(
    scheme: Saber,
    product: VectorProduct,
    inverse: Callable[[VectorBuilder, Pointer, Pointer], None],
) -> list[Proof]:
    """`inverse` writes the last kernel's body, given its output and the sum."""
    forward = product.forward("ntt_forward", S16, Interval.signed(scheme.q_bits))
    expand = product.expand(forward)
    multiply = product.multiply(forward, expand, scheme.rank)
    about = "Gives a sum of products modulo 2^16, and overwrites the sum."
    code = VectorBuilder("ntt_inverse", about, product.target)
    inverse(code, code.argument("out", S16, scheme.n), product.argument(code, "sum", multiply))
    return [forward, expand, multiply, check(code.kernel)]
