"""Reads NIST's .rsp files of known answers."""

from __future__ import annotations

import codecs
import re
from dataclasses import dataclass, field
from pathlib import Path

from anyring.errors import Failure
from anyring.runners.nist import SEED_BYTES
from anyring.schemes import Scheme

FIELDS = {
    "crypto_kem": ("seed", "pk", "sk", "ct", "ss"),
    "crypto_sign": ("seed", "msg", "pk", "sk", "sm"),
}
SIZES = {
    "pk": "public_key_bytes",
    "sk": "secret_key_bytes",
    "ct": "ciphertext_bytes",
    "ss": "shared_secret_bytes",
}
LENGTH_FIELDS = {"msg": "mlen", "sm": "smlen"}  # these repeat what the digits say
MESSAGE_ROOM = 4096  # bytes, in the kat program


@dataclass
class Record:
    """Which fields it has says what it tests: docs/runners.md lists the cases."""

    count: int
    values: dict[str, bytes] = field(default_factory=dict)
    line: int = 0

    def missing(self, primitive: str) -> list[str]:
        seeded = "seed" in self.values
        if primitive == "crypto_sign":
            needed = ("msg", "pk", "sm", *["sk"] * seeded)
        else:
            needed = ("pk" if seeded else "sk", "ct", "ss")
        return [name for name in needed if name not in self.values]

    def __str__(self) -> str:
        """As NIST's program writes it."""
        lines = [f"count = {self.count}"]
        for name in FIELDS["crypto_sign" if "sm" in self.values else "crypto_kem"]:
            value = self.values[name]
            lines += [f"{LENGTH_FIELDS[name]} = {len(value)}"] if name in LENGTH_FIELDS else []
            lines.append(f"{name} = {value.hex().upper()}")
        return "\n".join(lines) + "\n\n"


def read(path: Path, scheme: Scheme | None = None, primitive: str = "crypto_kem") -> list[Record]:
    """With a scheme, the lengths of the fields are checked too."""
    records: list[Record] = []
    for number, line in enumerate(re.split(r"\r*\n|\r", _text_of(path)), 1):
        # Files that were joined together have a byte order mark in the middle.
        content = line.replace("\ufeff", "").partition("#")[0].strip()
        try:
            if content:
                _add_line(records, content, number, scheme, FIELDS[primitive])
        except ValueError as error:
            raise Failure(f"{path}, line {number}: {error}") from None
    for record in records:
        if missing := record.missing(primitive):
            lacks = f"record {record.count} has no {' and no '.join(missing)}"
            raise Failure(f"{path}, line {record.line}: {lacks}")
    if not records:
        raise Failure(f"{path}, line 1: the file holds no records")
    return records


def _text_of(path: Path) -> str:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise Failure(f"cannot read {path}: {error.strerror}") from None
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16" if wide else "utf-8", errors="replace")


def _add_line(
    records: list[Record], line: str, number: int, scheme: Scheme | None, fields: tuple[str, ...]
) -> None:
    name, separator, value = (part.strip() for part in line.lower().partition("="))
    if not separator:
        raise ValueError(f'expected "name = value", found {line[:40]!r}')
    if name == "count":
        if not re.fullmatch(r"[0-9]{1,18}", value):
            raise ValueError(f"count is {value[:40]!r}, which is not a number")
        records.append(Record(int(value), line=number))
    elif name in LENGTH_FIELDS.values() and "sm" in fields:
        return
    elif name not in fields:
        raise ValueError(f"unknown field {name[:40]!r}; a record has count, {', '.join(fields)}")
    elif not records:
        raise ValueError(f'{name} comes before any "count = " line')
    elif name in records[-1].values:
        raise ValueError(f'record {records[-1].count} has a second {name}; is a "count" missing?')
    else:
        records[-1].values[name] = _bytes_of(name, value, scheme)


def _bytes_of(name: str, digits: str, scheme: Scheme | None) -> bytes:
    if not digits and name != "msg":
        raise ValueError(f"{name} is empty; is this a .req file, which holds no answers?")
    if stray := re.search(r"[^0-9a-f]", digits):
        raise ValueError(f"digit {stray.start() + 1} of {name}, {stray[0]!r}, is not hexadecimal")
    if len(digits) % 2:
        raise ValueError(f"{name} has an odd number of hexadecimal digits")
    length = len(digits) // 2
    if name == "msg" and length > MESSAGE_ROOM:
        raise ValueError(f"msg has {length} bytes, and at most {MESSAGE_ROOM} can be replayed")
    if scheme and name in SIZES and length != (expected := getattr(scheme, SIZES[name])):
        raise ValueError(f"{name} has {length} bytes, but {scheme.name} needs {expected}")
    if name == "seed" and length != SEED_BYTES:
        raise ValueError(f"seed has {length} bytes, not {SEED_BYTES}")
    return bytes.fromhex(digits)
