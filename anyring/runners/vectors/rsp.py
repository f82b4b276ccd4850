"""Reads .rsp files of known answers: NIST's, and those with the fields of FIPS 203 and 204."""

from __future__ import annotations

import io
import re
from dataclasses import dataclass, field
from pathlib import Path

from anyring.errors import Failure
from anyring.files import MIB, read_text
from anyring.runners.vectors.kat import MESSAGE_ROOM
from anyring.runners.vectors.nist import SEED_BYTES
from anyring.schemes import Scheme

FILE_LIMIT = 128 * MIB  # 10,000 records of ML-KEM-768 take about 100
FIELDS = {
    "crypto_kem": ("seed", "pk", "sk", "ct", "ss"),
    "crypto_sign": ("seed", "msg", "pk", "sk", "sm"),
}
# A record with any of these, or with another spelling, is read as the standard names things.
STANDARD_FIELDS = {
    "ml-kem": ("d", "z", "m", "ct_n", "ss_n", "refused"),
    "ml-dsa": ("xi", "ctx", "rnd", "sig", "refused"),
}
OTHER_SPELLINGS = {
    "ml-kem": {"ek": "pk", "dk": "sk", "c": "ct", "k": "ss", "msg": "m"},
    "ml-dsa": {"rng": "rnd"},
}
SIZES = {
    "pk": "public_key_bytes",
    "sk": "secret_key_bytes",
    "ct": "ciphertext_bytes",
    "ct_n": "ciphertext_bytes",
    "ss": "shared_secret_bytes",
    "ss_n": "shared_secret_bytes",
}
FIXED_SIZES = {"seed": SEED_BYTES, "refused": 1} | dict.fromkeys(("d", "z", "m", "xi", "rnd"), 32)
LENGTH_FIELDS = {"msg": "mlen", "sm": "smlen"}  # these repeat what the digits say
DRAFT_KEYS = "its keys are made from d as in the draft of FIPS 203, which the standard changed"
ROUND_3_NAMES = {"ml-kem": "Kyber", "ml-dsa": "Dilithium"}


@dataclass
class Record:
    """Which fields it has says what it tests: docs/security.md lists the cases."""

    count: int
    values: dict[str, bytes] = field(default_factory=dict)
    line: int = 0
    spellings: dict[str, str] = field(default_factory=dict)  # as in the file, by our name
    is_standard: bool = False

    def missing(self, primitive: str) -> list[str]:
        seeded = "seed" in self.values
        if primitive == "crypto_sign":
            needed = ["msg", "pk", "sm", "sk"] if seeded else ["msg", "pk", "sm"]
        else:
            needed = ["pk" if seeded else "sk", "ct", "ss"]
        return [name for name in needed if name not in self.values]

    def __str__(self) -> str:
        """As NIST's program writes it."""
        lines = [f"count = {self.count}"]
        for name in FIELDS["crypto_sign" if "sm" in self.values else "crypto_kem"]:
            value = self.values[name]
            lines += [f"{LENGTH_FIELDS[name]} = {len(value)}"] if name in LENGTH_FIELDS else []
            lines.append(f"{name} = {value.hex().upper()}")
        return "\n".join(lines) + "\n\n"


def round_3_hint(scheme: Scheme | None) -> str:
    """To follow an error that a file of the scheme's forerunner would cause."""
    if not scheme or scheme.family not in ROUND_3_NAMES:
        return ""
    forerunner = ROUND_3_NAMES[scheme.family]
    difference = f"That is not the standard, {scheme.family.upper()}, and their answers differ"
    return f". Is this a file of round-3 {forerunner}? {difference}"


def read(path: Path, scheme: Scheme | None = None, primitive: str = "crypto_kem") -> list[Record]:
    """With a scheme, the lengths of the fields are checked too."""
    reader = _Reader(path, scheme, primitive)
    for number, line in enumerate(_lines_of(path), 1):
        # Files that were joined together have a byte order mark in the middle.
        if content := line.replace("\ufeff", "").partition("#")[0].strip():
            try:
                reader.add_line(content, number)
            except ValueError as error:
                raise Failure(f"{path}, line {number}: {error}") from None
    for record in reader.records:
        if not record.is_standard and (missing := record.missing(primitive)):
            lacks = f"record {record.count} has no {' and no '.join(missing)}"
            raise Failure(f"{path}, line {record.line}: {lacks}")
    if not reader.records:
        raise Failure(f"{path}, line 1: the file holds no records")
    return reader.records


def _lines_of(path: Path) -> io.StringIO:
    """A file that was converted twice has several carriage returns before each line feed."""
    text = read_text(path, FILE_LIMIT, gzipped=path.suffix == ".gz")
    return io.StringIO(re.sub(r"(?<!\r)\r+\n", "\n", text), newline=None)


class _Reader:
    def __init__(self, path: Path, scheme: Scheme | None, primitive: str) -> None:
        family = scheme.family if scheme else ""
        self.path, self.scheme, self.nist_fields = path, scheme, FIELDS[primitive]
        self.spellings = OTHER_SPELLINGS.get(family, {})
        self.fields = (*self.nist_fields, *self.spellings, *STANDARD_FIELDS.get(family, ()))
        self.records: list[Record] = []
        self.uncounted = ""  # the first field, if no count came before it

    def add_line(self, line: str, number: int) -> None:
        written, separator, value = (part.strip() for part in line.partition("="))
        name, value = written.lower(), value.lower()
        if problem := _other_format(name, has_value=bool(separator)):
            raise ValueError(problem)
        if not separator:
            raise ValueError(f'expected "name = value", found {line[:40]!r}')
        if name == "count":
            self._start_record(value, number)
        elif name in self.fields:
            self._add_field(written, value, number)
        elif name not in LENGTH_FIELDS.values() or "sm" not in self.fields:
            known = ", ".join(self.fields)
            raise ValueError(f"unknown field {name[:40]!r}; a record has count, {known}")

    def _start_record(self, count: str, number: int) -> None:
        if self.uncounted:
            place = f"{self.path}, line {self.records[0].line}"
            raise Failure(f'{place}: {self.uncounted} comes before any "count = " line')
        if not re.fullmatch(r"[0-9]{1,18}", count):
            raise ValueError(f"count is {count[:40]!r}, which is not a number")
        self.records.append(Record(int(count), line=number))

    def _add_field(self, written: str, digits: str, number: int) -> None:
        if not self.records:  # a file of one record needs no count
            self.records.append(Record(0, line=number))
            self.uncounted = written
        record, name = self.records[-1], self.spellings.get(written.lower(), written.lower())
        if name in record.values:
            raise ValueError(f'record {record.count} has a second {written}; is a "count" missing?')
        record.is_standard |= written.lower() not in self.nist_fields
        record.spellings[name] = written
        record.values[name] = _bytes_of(written, digits, may_be_empty=name in ("msg", "ctx", "sig"))
        self._check_length(name, written, len(record.values[name]))

    def _check_length(self, name: str, written: str, length: int) -> None:
        scheme = self.scheme
        if name == "msg" and length > MESSAGE_ROOM:
            raise ValueError(f"msg has {length} bytes, and at most {MESSAGE_ROOM} can be replayed")
        if scheme and name in SIZES and length != (expected := getattr(scheme, SIZES[name])):
            # Dilithium's public keys have the standard's size, and its secret keys do not.
            hint = round_3_hint(scheme) if name == "sk" else ""
            raise ValueError(
                f"{written} has {length} bytes, but {scheme.name} needs {expected}{hint}"
            )
        if length != FIXED_SIZES.get(name, length):
            raise ValueError(f"{written} has {length} bytes, not {FIXED_SIZES[name]}")


def _other_format(name: str, has_value: bool) -> str:
    if has_value and name == "\N{GREEK SMALL LETTER RHO}":
        return (
            "this is a file of CCTV's intermediate values. The functions do not show those, and "
            f"{DRAFT_KEYS}"
        )
    if not has_value and re.fullmatch(r"[0-9a-f]{1600,}", name):
        return (
            "this is a list of bare keys, as in CCTV's modulus files, and not of records. "
            "Wycheproof has such cases: see --wycheproof"
        )
    return ""


def _bytes_of(name: str, digits: str, may_be_empty: bool) -> bytes:
    if not digits and not may_be_empty:
        raise ValueError(f"{name} is empty; is this a .req file, which holds no answers?")
    if stray := re.search(r"[^0-9a-f]", digits):
        raise ValueError(f"digit {stray.start() + 1} of {name}, {stray[0]!r}, is not hexadecimal")
    if len(digits) % 2:
        raise ValueError(f"{name} has an odd number of hexadecimal digits")
    return bytes.fromhex(digits)
