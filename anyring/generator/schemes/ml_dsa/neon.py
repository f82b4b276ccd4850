"""ML-DSA on Neon."""

from __future__ import annotations

from functools import cache

from anyring.generator.core.check import Proof
from anyring.generator.schemes.ml_dsa.vector import vector_proofs
from anyring.generator.targets.intrinsics import vector_files
from anyring.generator.targets.neon.operations import LANES_32
from anyring.generator.targets.neon.schedule import scheduled
from anyring.schemes import MlDsa


@cache
def all_proofs(scheme: MlDsa) -> list[Proof]:
    return vector_proofs(scheme, LANES_32)


def files(scheme: MlDsa) -> dict[str, str]:
    return vector_files(f"{scheme.name}: FIPS 204's NTT.", [*map(scheduled, all_proofs(scheme))])
