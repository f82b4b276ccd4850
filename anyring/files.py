"""Reads the files that users name, up to a limit."""

from __future__ import annotations

import gzip
import zlib
from pathlib import Path

import webencodings

from anyring.errors import Failure

MIB = 1 << 20


def read_limited(path: Path, limit: int, *, gzipped: bool = False) -> bytes:
    """The limit is in bytes. For a gzipped file it counts what that unpacks to."""
    try:
        with gzip.open(path) if gzipped else path.open("rb") as stream:
            data = stream.read(limit + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise Failure(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None
    if len(data) > limit:
        size = "unpacks to more than" if gzipped else "is larger than"
        raise Failure(f"{path} {size} {limit // MIB} MiB, which is the limit for such a file")
    return data


def read_text(path: Path, limit: int, *, gzipped: bool = False) -> str:
    return decoded(read_limited(path, limit, gzipped=gzipped))


def decoded(data: bytes) -> str:
    """UTF-8, unless a byte order mark says UTF-16. A byte that is neither becomes U+FFFD."""
    return str(webencodings.decode(data, "utf-8")[0])
