"""ML-KEM on Neon."""

from __future__ import annotations

from functools import cache

from anyring.generator.core.check import Proof
from anyring.generator.core.header import c_array, c_header
from anyring.generator.schemes.ml_kem.vector import vector_proofs
from anyring.generator.targets.neon.operations import LANES_16
from anyring.generator.targets.neon.schedule import scheduled
from anyring.generator.targets.vector.printer import vector_files
from anyring.schemes import MlKem


@cache
def all_proofs(scheme: MlKem) -> list[Proof]:
    return vector_proofs(scheme, LANES_16)


def files(scheme: MlKem) -> dict[str, str]:
    kernels = vector_files(f"{scheme.name}: FIPS 203's NTT.", [*map(scheduled, all_proofs(scheme))])
    return kernels | {"compaction.h": _compaction()}


def _compaction() -> str:
    """The tables with which rejection sampling moves the accepted lanes together."""
    count = LANES_16.count
    kept = [[lane for lane in range(count) if mask >> lane & 1] for mask in range(1 << count)]
    rows = (", ".join(f"{2 * k}, {2 * k + 1}" for k in lanes) or "0" for lanes in kept)
    lines = [
        "#include <stdint.h>",
        "",
        "/* By a mask of lanes: their bytes, and how many they are. */",
    ]
    lines += [
        "static const uint8_t compaction[256][16] = {",
        *(f"    {{{x}}}," for x in rows),
        "};",
    ]
    lines += [c_array("uint8_t compaction_count[256]", map(len, kept))]
    return c_header("compaction.h", lines)
