"""LAC's product, as each multiply.c composes it from the kernels."""

from __future__ import annotations

from collections.abc import Sequence

from anyring.generator.algebra.machine import Array, Machine
from anyring.generator.algebra.products import Claim
from anyring.generator.algebra.words import number
from anyring.generator.core.check import Proof
from anyring.generator.product import Product, Ring
from anyring.generator.schemes.lac import worst_product
from anyring.schemes import Lac


def claims(scheme: Lac, proofs: Sequence[Proof]) -> list[Claim]:
    (multiply,) = (proof.kernel for proof in proofs if proof.kernel.name == "ntt_multiply")

    def calls(machine: Machine, a: Array, b: Array) -> Array:
        """The last kernel adds an error, which is taken off again."""
        expanded = machine.call("ntt_expand", [], machine.call("ntt_short", [], b))
        work = machine.call("ntt_bytes", [], a)
        in_place = [work] * (len(multiply.arguments) - 1)
        work = machine.call("ntt_multiply", *in_place, expanded)
        error: Array = [machine.residues.variable() for _ in a]
        total = machine.call("ntt_inverse_add", error, work, error)
        return [number(x) - e for x, e in zip(total, error, strict=True)]

    product = Product(Ring(scheme.n, -1), scheme.q, small=1, weight=2 * scheme.half_weight)
    return [Claim(product, proofs, calls, worst_product(scheme))]
