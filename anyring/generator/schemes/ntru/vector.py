"""The products that vector/multiply.c needs, for any instruction set with vectors."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from anyring.generator.core.bounds import require
from anyring.generator.core.check import Proof
from anyring.generator.core.lanes import LaneArithmetic
from anyring.generator.lower.toeplitz import LeafWriter, Toeplitz
from anyring.generator.targets.intrinsics import vector_files
from anyring.schemes import Ntru

Plans = Sequence[Sequence[Sequence[int]]]  # modulo q, 3 and 512


# For each product, the splits of each pass, down to 16 lanes: the fastest of those that were
# timed with AVX2. A product that needs fewer bits can afford more of the wide splits.
_768 = ((4,), (2,), (3, 2))
_864 = ((3,), (3,), (3, 2))
PLANS: dict[int, Plans] = {
    509: (((4,), (2, 2, 2)), ((4,), (2, 2, 2)), ((4,), (4, 2))),
    677: (_768, _768, ((4,), (4,), (3,))),
    701: (_864, _768, ((4,), (4,), (3,))),
    821: (_864, _864, _864),
}


def precisions(scheme: Ntru) -> dict[str, int]:
    """In bits. Modulo 3 the product is the exact one of signed trits, which lies within ±n."""
    return {"q": scheme.q_bits, "3": scheme.n.bit_length() + 1, "512": 9}


@cache
def toeplitz_proofs(
    target: LaneArithmetic, leaf: LeafWriter, scheme: Ntru, omitted: str = ""
) -> list[Proof]:
    products = [Toeplitz(target, leaf, passes) for passes in PLANS[scheme.n]]
    require(all(each.plan.length >= scheme.n for each in products), "a plan is too short")
    return [
        each.product(f"toeplitz_modulo_{name}", bits)
        for each, (name, bits) in zip(products, precisions(scheme).items(), strict=True)
        if name != omitted
    ]


def files(title: str, proofs: Sequence[Proof]) -> dict[str, str]:
    kernels = [proof.kernel for proof in proofs]
    macros = {
        "TOEPLITZ_LENGTH": max(kernel.arguments[0].buffer.count for kernel in kernels),
        "TOEPLITZ_STACK_BYTES": max(sum(2 * b.count for b in k.scratch) for k in kernels),
    }
    return vector_files(title, proofs, macros)
