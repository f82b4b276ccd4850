"""Results in the layout of pqm4's benchmarks.csv and benchmarks.md."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator

from anyring import table
from anyring.platforms import AARCH64, HOST, QEMU_BOARD, SIM
from anyring.runners.benchmark.entries import Entry, hashing_shares, signing
from anyring.runners.benchmark.results import Results

COLUMNS = 11
STATISTICS = ("mean", "min", "max")
PARTS = {"speed": "Speed", "stack": "Memory", "hashing": "Hashing", "size": "Size"}
KINDS = {
    "crypto_kem": (
        "Key Encapsulation Schemes",
        ("Key Generation", "Encapsulation", "Decapsulation"),
    ),
    "crypto_sign": ("Signature Schemes", ("Key Generation", "Sign", "Verify")),
}
NOTES = {
    SIM.name: "Cycles are modelled on the simulated board and exclude randombytes",
    AARCH64.name: "Cycles are modelled by llvm-mca for the Cortex-A72 and exclude randombytes",
    HOST.name: "Ticks are those of the host's own counter",
    QEMU_BOARD.name: "Ticks are QEMU's and follow only the number of instructions",
}


def as_csv(results: Results) -> str:
    rows: list[list[object]] = []
    for part, title in PARTS.items():
        rows.append([f"{title} Evaluation"])
        for primitive, (kind, operations) in KINDS.items():
            rows += [
                [kind],
                [*_header(results, part, operations)],
                *_rows(results, part, primitive),
            ]
    if note := _note(results):
        rows.append([note])
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        row + [""] * (COLUMNS - len(row)) for row in rows
    )
    return text.getvalue()


def as_markdown(results: Results) -> str:
    blocks = [f"{note}."] if (note := _note(results)) else []
    for part, title in PARTS.items():
        blocks.append(f"# {title} Evaluation")
        for primitive, (kind, operations) in KINDS.items():
            if rows := list(_rows(results, part, primitive)):
                blocks += [
                    f"## {kind}",
                    table.markdown(_header(results, part, operations), rows, 2),
                ]
    return "\n\n".join(blocks) + "\n"


def _note(results: Results) -> str:
    notes = [NOTES.get(results.platform)]
    if results.rows("signing"):
        notes.append("ML-DSA's mean of signing is for the expected number of attempts")
    return ". ".join(filter(None, notes))


def _header(results: Results, part: str, operations: tuple[str, ...]) -> list[str]:
    unit = results.unit.split()[-1]
    columns = {
        "speed": [f"{o} [{unit}] ({kind})" for o in operations for kind in STATISTICS],
        "stack": [f"{operation} [bytes]" for operation in operations],
        "hashing": [f"{operation} [%]" for operation in operations],
        "size": [f"{section} [bytes]" for section in (".text", ".data", ".bss", "Total")],
    }
    return ["Scheme", "Implementation", *columns[part]]


def _rows(results: Results, part: str, primitive: str) -> Iterator[list[object]]:
    for name, entry in sorted(results.rows(part, primitive), key=lambda row: row[0].split("/")):
        scheme, implementation = name.split("/")
        if part == "speed":
            scheme += f" ({entry[part]['keypair']['runs']} executions)"
        if values := _values(entry, part):
            yield [scheme, implementation, *values]


def _values(entry: Entry, part: str) -> list[object]:
    if part == "size":
        return [*entry[part].values(), sum(entry[part].values())]
    if part == "speed":
        speed = dict(entry[part])
        if "sign" in speed and (line := signing(entry)):
            speed["sign"] = speed["sign"] | {"mean": line["expected"]}
        return [runs[kind] for runs in speed.values() for kind in STATISTICS]
    if part == "hashing":
        return [*hashing_shares(entry)]
    return list(entry[part].values())
