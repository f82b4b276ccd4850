"""ML-KEM's inner product, as the C composes it from the kernels."""

from __future__ import annotations

from collections.abc import Sequence

from anyring.generator.core.check import Proof
from anyring.generator.core.words import packed, paired, unpaired
from anyring.generator.product import Product, Ring
from anyring.generator.prove.machine import Array, Machine
from anyring.generator.prove.products import Claim, terms_of
from anyring.generator.schemes.ml_kem.m4 import CHUNK_PAIRS, twists
from anyring.generator.schemes.ml_kem.m4_coding import PAIRS, Q_BITS
from anyring.schemes import MlKem

N = MlKem.n


def m4(scheme: MlKem, proofs: Sequence[Proof], packed_vectors: bool = False) -> list[Claim]:
    calls = _in_chunks if packed_vectors else _in_pairs
    return [Claim(Product(Ring(N, -1), scheme.q, terms=scheme.k), proofs, calls)]


def avx2(scheme: MlKem, proofs: Sequence[Proof]) -> list[Claim]:
    return [Claim(Product(Ring(N, -1), scheme.q, terms=scheme.k), proofs, _on_vectors)]


neon = avx2


def _on_vectors(machine: Machine, a: Array, b: Array) -> Array:
    row, prepared = [], []
    for public, secret in zip(terms_of(a, N), terms_of(b, N), strict=True):
        row += machine.call("ntt_forward", public)
        prepared += machine.call("ntt_prepare", [], machine.call("ntt_forward", secret))
    return machine.call("ntt_inverse", machine.call("ntt_inner_product", [], row, prepared))


def _transformed(machine: Machine, vector: Array) -> Array:
    return [x for poly in terms_of(vector, N) for x in machine.call("ntt_forward", paired(poly))]


def _in_pairs(machine: Machine, a: Array, b: Array) -> Array:
    operands = _transformed(machine, a), _transformed(machine, b)
    total = machine.call("ntt_inner_product", [], *operands, twists())
    return unpaired(machine.residues, machine.call("ntt_inverse", total))


def _in_chunks(machine: Machine, a: Array, b: Array) -> Array:
    chunks = (terms_of(_transformed(machine, vector), CHUNK_PAIRS) for vector in (a, b))
    total: Array = [0] * PAIRS
    for index, (public, secret) in enumerate(zip(*chunks, strict=True)):
        first = index * CHUNK_PAIRS % PAIRS
        stored = packed(unpaired(machine.residues, secret), Q_BITS, is_signed=False)
        total[first : first + CHUNK_PAIRS] = machine.call(
            "ntt_multiply_add", total[first:], public, stored, twists()[first // 2 :]
        )
    return unpaired(machine.residues, machine.call("ntt_inverse", total))
