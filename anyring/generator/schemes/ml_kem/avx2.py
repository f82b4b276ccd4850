"""ML-KEM with AVX2."""

from functools import cache

from anyring.generator.core.check import Proof
from anyring.generator.schemes.ml_common.vector import compaction
from anyring.generator.schemes.ml_kem.vector import vector_proofs
from anyring.generator.targets.avx2.operations import LANES_16
from anyring.generator.targets.intrinsics import vector_files
from anyring.schemes import MlKem


@cache
def all_proofs(scheme: MlKem) -> list[Proof]:
    return vector_proofs(scheme, LANES_16)


def files(scheme: MlKem) -> dict[str, str]:
    kernels = vector_files(f"{scheme.name}: FIPS 203's NTT.", all_proofs(scheme))
    return kernels | {"compaction.h": compaction()}
