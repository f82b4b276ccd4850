"""The generated cores of common/."""

from __future__ import annotations

from anyring.generator.core.header import origin, signed
from anyring.generator.symmetric import aes, keccak, keccak_arm64, keccak_lanes, keccak_x86, sha256

_CHECK = "It is tested, and not proved: `make test` compares it with other implementations."


def files() -> dict[str, str]:
    """The text of each file, by its path from the top of the tree."""
    by_module = {
        keccak: keccak.listing().files("keccak_permute"),
        keccak_lanes: keccak_lanes.listing().files("keccak_lanes"),
        aes: aes.listing().files("aes_table"),
        sha256: sha256.listing().files("sha2_core"),
        keccak_x86: {"keccak_permute.S": keccak_x86.text()},
        keccak_arm64: {"keccak_permute.S": keccak_arm64.text()},
    }
    folders = {keccak_x86: "avx2", keccak_arm64: "neon"}
    found: dict[str, str] = {}
    for module, texts in by_module.items():
        folder, notice = folders.get(module, "m4"), f"{origin(module.__name__)} {_CHECK}"
        found |= {f"common/{folder}/{name}": signed(text, notice) for name, text in texts.items()}
    return found
