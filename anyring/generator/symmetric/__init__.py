"""The generated cores of common/."""

from __future__ import annotations

from anyring.generator.symmetric import aes, keccak, keccak_arm64, keccak_lanes, keccak_x86, sha256


def files() -> dict[str, str]:
    """The text of each file, by its path from the top of the tree."""
    return {
        "common/m4/keccak_permute.S": keccak.listing().text(),
        "common/m4/keccak_lanes.S": keccak_lanes.listing().text(),
        "common/m4/aes_table.S": aes.listing().text(),
        "common/m4/sha2_core.S": sha256.listing().text(),
        "common/avx2/keccak_permute.S": keccak_x86.text(),
        "common/neon/keccak_permute.S": keccak_arm64.text(),
    }
