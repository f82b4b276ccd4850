"""An entry is all that was measured of one implementation, by part. shape.py lists the parts."""

from __future__ import annotations

from typing import Any

from anyring import api

# For each kind of scheme, the operations and the labels that the programs give them.
OPERATIONS = {
    primitive: {each.name: each.label for each in operations}
    for primitive, operations in api.OPERATIONS.items()
}
Entry = dict[str, Any]


def statistic(entry: Entry) -> str:
    """A signer tries again until it succeeds, so a few long runs belong in its figure."""
    return "mean" if entry.get("primitive") == "crypto_sign" else "median"


def figures(entry: Entry, part: str = "speed") -> list[int]:
    """Of each operation. Signing is for the expected number of attempts, where that is known."""
    line = signing(entry, part)
    return [
        line["expected"] if line and operation == "sign" else summary[statistic(entry)]
        for operation, summary in entry.get(part, {}).items()
    ]


def signing(entry: Entry, part: str = "speed") -> dict[str, int] | None:
    line: dict[str, int] | None = entry.get("signing", {}).get(part)
    return line


def hashing_shares(entry: Entry) -> list[float]:
    """None at all for a scheme with its own hashing, since only the linked one times itself."""
    shares = list(entry.get("hashing", {}).values())
    return shares if any(shares) and entry.get("borrowed_hashing") != "" else []
