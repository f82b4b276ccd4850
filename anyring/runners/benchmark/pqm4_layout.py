"""Results in the layout of pqm4's benchmarks.csv and benchmarks.md."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator

from anyring import table
from anyring.runners.benchmark.measure import Entry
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
    "sim": "Cycles are modelled on the simulated board and exclude randombytes",
    "aarch64": "Cycles are modelled by llvm-mca for the Cortex-A72 and exclude randombytes",
    "host": "Ticks are those of the host's own counter",
    "mps2-an386": "Ticks are QEMU's and follow only the number of instructions",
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
    if results.platform in NOTES:
        rows.append([NOTES[results.platform]])
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        row + [""] * (COLUMNS - len(row)) for row in rows
    )
    return text.getvalue()


def as_markdown(results: Results) -> str:
    blocks = [f"{NOTES[results.platform]}."] if results.platform in NOTES else []
    for part, title in PARTS.items():
        blocks.append(f"# {title} Evaluation")
        for primitive, (kind, operations) in KINDS.items():
            if rows := list(_rows(results, part, primitive)):
                blocks += [
                    f"## {kind}",
                    table.markdown(_header(results, part, operations), rows, 2),
                ]
    return "\n\n".join(blocks) + "\n"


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
        yield [scheme, implementation, *_values(entry, part)]


def _values(entry: Entry, part: str) -> list[object]:
    if part == "size":
        return [*entry[part].values(), sum(entry[part].values())]
    if part == "speed":
        return [runs[kind] for runs in entry[part].values() for kind in STATISTICS]
    return list(entry[part].values())
