"""LAC's product, as each multiply.c composes it from the kernels."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from anyring.generator.core.check import Proof
from anyring.generator.core.words import number
from anyring.generator.product import Product, Ring
from anyring.generator.prove.machine import Array, Machine
from anyring.generator.prove.products import Claim
from anyring.generator.schemes.lac import worst_product
from anyring.schemes import Lac


def _claims(arrays: int, scheme: Lac, proofs: Sequence[Proof]) -> list[Claim]:
    """`arrays` is how many ntt_multiply takes before the expanded operand."""

    def calls(machine: Machine, a: Array, b: Array) -> Array:
        """The last kernel adds an error, which is taken off again."""
        expanded = machine.call("ntt_expand", [], machine.call("ntt_short", [], b))
        work = machine.call("ntt_bytes", [], a)
        work = machine.call("ntt_multiply", *[work] * arrays, expanded)
        error: Array = [machine.residues.variable() for _ in a]
        total = machine.call("ntt_inverse_add", error, work, error)
        return [number(x) - e for x, e in zip(total, error, strict=True)]

    product = Product(Ring(scheme.n, -1), scheme.q, small=1, weight=2 * scheme.half_weight)
    return [Claim(product, proofs, calls, worst_product(scheme))]


m4 = partial(_claims, 1)
avx2 = neon = partial(_claims, 2)
