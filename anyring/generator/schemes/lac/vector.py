"""LAC's kernels, for any instruction set with vectors."""

from __future__ import annotations

from collections.abc import Callable

from anyring.generator.core.bounds import Interval
from anyring.generator.core.check import Proof, check
from anyring.generator.core.ir import S8, U8, Pointer
from anyring.generator.lower.vector_product import VectorProduct
from anyring.generator.targets.vector.builder import VectorBuilder
from anyring.schemes import Lac

Inverse = Callable[[VectorBuilder, Pointer, Pointer, Pointer], None]


def vector_proofs(scheme: Lac, product: VectorProduct, inverse: Inverse) -> list[Proof]:
    """`inverse` writes the last kernel's body, given its output, the product and the noise."""
    short = product.forward("ntt_short", S8, Interval(-1, 1))
    public = product.forward("ntt_bytes", U8, U8.range)
    expand = product.expand(short)
    multiply = product.multiply(public, expand)
    about = f"Gives product + e modulo {scheme.q}, and overwrites the product. `out` may be `e`."
    code = VectorBuilder("ntt_inverse_add", about, product.target)
    out, work = code.argument("out", U8, scheme.n), product.argument(code, "product", multiply)
    inverse(code, out, work, code.argument("e", S8, scheme.n, S8.range))
    return [short, public, expand, multiply, check(code.kernel)]
