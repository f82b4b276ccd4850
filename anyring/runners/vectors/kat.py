"""Talks to the kat program, whose requests docs/building.md lists."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from anyring.errors import Failure
from anyring.runners.platforms import Target

MESSAGE_ROOM, CONTEXT_ROOM = 8192, 512  # bytes, in that program


@dataclass(frozen=True)
class Reply:
    values: list[bytes]
    refused: bool
    unknown: bool  # the implementation has no such function


@lru_cache(maxsize=16)  # so that the cases of a group share one copy of its key
def loading(buffer: str, value: bytes) -> str:
    """The request that fills one of its buffers."""
    return f"{buffer} {value.hex()}"


def ask(target: Target, requests: Sequence[str]) -> list[Reply]:
    sent = [f"{request}\n".encode() for request in (*requests, "end")]
    replies: list[Reply] = []
    said: list[str] = []
    for line in target.run("kat", sent).lines:
        if line != "+":
            said.append(line)
            continue
        values = [from_hex(each) for each in said if each not in ("refused", "unknown")]
        replies.append(Reply(values, "refused" in said, "unknown" in said))
        said = []
    if len(replies) != len(requests):
        raise Failure(f"the kat program gave {len(replies)} replies to {len(requests)} requests")
    return replies


def from_hex(line: str) -> bytes:
    try:
        return bytes.fromhex(line)
    except ValueError:
        raise Failure(f"expected hexadecimal, but the program printed {line[:60]!r}") from None


def difference(got: bytes, expected: bytes) -> str:
    if len(got) != len(expected):
        return f"has {len(got)} bytes, expected {len(expected)}"
    for index, (ours, theirs) in enumerate(zip(got, expected, strict=True)):
        if ours != theirs:
            return f"differs at byte {index} (got {ours:02X}, expected {theirs:02X})"
    return ""
