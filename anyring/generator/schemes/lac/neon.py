"""LAC with Neon: one transform of raw bytes down to degree 4."""

from __future__ import annotations

from anyring.generator.core.check import Proof
from anyring.generator.plan.transform import halving
from anyring.generator.schemes.lac import MODULUS, bch
from anyring.generator.schemes.lac.vector import proofs
from anyring.generator.schemes.vector_kernels import VectorKernels
from anyring.generator.targets.intrinsics import vector_files
from anyring.generator.targets.neon.operations import LANES_32
from anyring.schemes import Lac

PRODUCTS = {
    512: VectorKernels(LANES_32, halving(512, 2, 2, 3), MODULUS),
    1024: VectorKernels(LANES_32, halving(1024, 3, 3, 2), MODULUS),
}


def files(scheme: Lac) -> dict[str, str]:
    kernels = vector_files(f"{scheme.name}: {PRODUCTS[scheme.n]}.", all_proofs(scheme))
    return kernels | {"bch_tables.h": bch.sliced_tables(scheme)}


def all_proofs(scheme: Lac) -> list[Proof]:
    return proofs(PRODUCTS[scheme.n], scheme)
