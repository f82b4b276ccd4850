"""NTRU's products, as each multiply.c calls the kernels."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from anyring.generator.algebra.machine import Array, Machine
from anyring.generator.algebra.products import Claim, prepared_claim
from anyring.generator.algebra.words import Field
from anyring.generator.core.bounds import require
from anyring.generator.core.check import Proof
from anyring.generator.product import Product, Ring
from anyring.generator.schemes.ntru.avx2 import DIGIT
from anyring.generator.schemes.ntru.m4 import product
from anyring.generator.schemes.ntru.vector import precisions
from anyring.schemes import Ntru


def claims(scheme: Ntru, proofs: Sequence[Proof]) -> Iterator[Claim]:
    named, ring = {proof.kernel.name: proof for proof in proofs}, Ring(scheme.n, 1)
    for prefix in ("any", "small"):
        if prepare := named.get(f"{prefix}_prepare"):
            wanted = product(scheme, small=prefix == "small")
            yield prepared_claim(wanted, prepare, named[f"{prefix}_multiply"])
    for modulus in (3, 4):
        if (name := f"multiply_digits_{modulus}") in named:
            yield Claim(Product(ring, modulus), proofs, partial(_of_digits, name, modulus))
    for suffix, bits in precisions(scheme).items():
        if proof := named.get(f"toeplitz_modulo_{suffix}"):
            yield Claim(Product(ring, 1 << bits), proofs, partial(_by_diagonals, proof))
    if exact := named.get("ntt_of_digits"):
        (prime,) = exact.kernel.reducers
        worst = scheme.n * DIGIT.magnitude**2
        require(worst + exact.output("out").magnitude < prime, "the residue may not be the integer")
        yield Claim(Product(ring, prime), proofs, lambda m, a, b: m.call("ntt_of_digits", a, a, b))


def _of_digits(name: str, modulus: int, machine: Machine, a: Array, b: Array) -> Array:
    if modulus == 3:  # the contract asks for trits
        a, b = ([Field(x, 2, is_signed=False) for x in operand] for operand in (a, b))
    return machine.call(name, a, a, b)


def _by_diagonals(proof: Proof, machine: Machine, a: Array, b: Array) -> Array:
    zeros = [0] * proof.kernel.arguments[1].buffer.count
    return machine.call(proof.kernel.name, a[::-1] + zeros, b[1:] + b + zeros)[: len(a)]
