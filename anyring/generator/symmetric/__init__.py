"""The generated cores of common/."""

from __future__ import annotations

from anyring.generator.symmetric import keccak, keccak_lanes


def files() -> dict[str, str]:
    """The text of each file, by its path from the top of the tree."""
    return {
        "common/m4/keccak_permute.S": keccak.listing().text(),
        "common/m4/keccak_lanes.S": keccak_lanes.listing().text(),
    }
