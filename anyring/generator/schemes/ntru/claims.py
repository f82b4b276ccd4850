"""NTRU's products, as each multiply.c calls the kernels."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from anyring.generator.core.bounds import require
from anyring.generator.core.check import Proof
from anyring.generator.core.words import Field
from anyring.generator.product import Product, Ring
from anyring.generator.prove.machine import Array, Machine
from anyring.generator.prove.products import Claim, prepared_claim
from anyring.generator.schemes.ntru.avx2 import DIGIT
from anyring.generator.schemes.ntru.m4 import NTT_IS_FASTEST, product
from anyring.generator.schemes.ntru.vector import precisions
from anyring.schemes import Ntru


def _named(proofs: Sequence[Proof]) -> dict[str, Proof]:
    return {proof.kernel.name: proof for proof in proofs}


def m4(scheme: Ntru, proofs: Sequence[Proof]) -> Iterator[Claim]:
    named = _named(proofs)
    for prefix in ("any", "small") if scheme.n in NTT_IS_FASTEST else ("any",):
        wanted = product(scheme, small=prefix == "small")
        yield prepared_claim(wanted, named[f"{prefix}_prepare"], named[f"{prefix}_multiply"])
    for modulus in (3, 4):
        yield Claim(Product(Ring(scheme.n, 1), modulus), proofs, partial(_of_digits, modulus))


def neon(scheme: Ntru, proofs: Sequence[Proof], omitted: str = "") -> Iterator[Claim]:
    for suffix, bits in precisions(scheme).items():
        if suffix != omitted:
            calls = partial(_by_diagonals, _named(proofs)[f"toeplitz_modulo_{suffix}"])
            yield Claim(Product(Ring(scheme.n, 1), 1 << bits), proofs, calls)


def avx2(scheme: Ntru, proofs: Sequence[Proof]) -> Iterator[Claim]:
    yield from neon(scheme, proofs, omitted="3")
    exact = _named(proofs)["ntt_of_digits"]
    (prime,), worst = exact.kernel.reducers, scheme.n * DIGIT.magnitude**2
    require(worst + exact.output("out").magnitude < prime, "the residue may not be the integer")
    wanted = Product(Ring(scheme.n, 1), prime)
    yield Claim(wanted, proofs, lambda machine, a, b: machine.call("ntt_of_digits", a, a, b))


def _of_digits(modulus: int, machine: Machine, a: Array, b: Array) -> Array:
    if modulus == 3:  # the contract asks for trits
        a, b = ([Field(x, 2, is_signed=False) for x in operand] for operand in (a, b))
    return machine.call(f"multiply_digits_{modulus}", a, a, b)


def _by_diagonals(proof: Proof, machine: Machine, a: Array, b: Array) -> Array:
    zeros = [0] * proof.kernel.arguments[1].buffer.count
    return machine.call(proof.kernel.name, a[::-1] + zeros, b[1:] + b + zeros)[: len(a)]
