"""ML-DSA with AVX2."""

from functools import cache

from anyring.generator.core.check import Proof
from anyring.generator.schemes.ml_common.vector import compaction
from anyring.generator.schemes.ml_dsa.vector import vector_proofs
from anyring.generator.targets.avx2.operations import LANES_32
from anyring.generator.targets.intrinsics import vector_files
from anyring.schemes import MlDsa


@cache
def all_proofs(scheme: MlDsa) -> list[Proof]:
    return vector_proofs(scheme, LANES_32)


def files(scheme: MlDsa) -> dict[str, str]:
    kernels = vector_files(f"{scheme.name}: FIPS 204's NTT.", all_proofs(scheme))
    return kernels | {"compaction.h": compaction()}
