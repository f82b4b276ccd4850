"""LAC with AVX2: transforms of raw bytes modulo two small primes, joined modulo 251."""

from __future__ import annotations

from anyring.generator.core.check import Proof
from anyring.generator.plan.transform import halving
from anyring.generator.schemes.lac import bch
from anyring.generator.schemes.lac.vector import proofs
from anyring.generator.schemes.vector_kernels import VectorKernels
from anyring.generator.targets.avx2.operations import LANES_16
from anyring.generator.targets.intrinsics import vector_files
from anyring.schemes import Lac

# At n = 1024, larger primes and factors of degree 4 prepare faster and multiply slower: no gain.
PRODUCTS = {
    512: VectorKernels(LANES_16, halving(512, 2, 5), 769, 3329),
    1024: VectorKernels(LANES_16, halving(1024, 3, 4), 769, 3329),
}


def files(scheme: Lac) -> dict[str, str]:
    product = PRODUCTS[scheme.n]
    macros = {"EXPANDED_LANES": product.expanded_length}
    kernels = vector_files(f"{scheme.name}: {product}.", all_proofs(scheme), macros)
    return kernels | {"bch_tables.h": bch.vector_tables(scheme)}


def all_proofs(scheme: Lac) -> list[Proof]:
    return proofs(PRODUCTS[scheme.n], scheme)
