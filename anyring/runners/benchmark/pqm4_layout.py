"""Results in the layout of pqm4's benchmarks.csv and benchmarks.md."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator

from anyring.runners import table
from anyring.runners.benchmark.measure import OPERATIONS, Entry
from anyring.runners.benchmark.results import Results

COLUMNS = 11
PARTS = {"speed": "Speed", "stack": "Memory", "hashing": "Hashing", "size": "Size"}
KINDS = {
    "Key Encapsulation Schemes": ("Key Generation", "Encapsulation", "Decapsulation"),
    "Signature Schemes": ("Key Generation", "Sign", "Verify"),
}
NOTES = {
    "sim": "Cycles are modelled on the simulated board and exclude randombytes",
    "host": "Ticks are those of the host's time-stamp counter",
    "mps2-an386": "Ticks are QEMU's and follow only the number of instructions",
}


def as_csv(results: Results) -> str:
    rows: list[list[object]] = []
    for part, title in PARTS.items():
        rows.append([f"{title} Evaluation"])
        for index, (kind, operations) in enumerate(KINDS.items()):
            rows += [[kind], [*_header(results, part, operations)]]
            rows += _rows(results, part) if index == 0 else []
    if results.platform in NOTES:
        rows.append([NOTES[results.platform]])
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        row + [""] * (COLUMNS - len(row)) for row in rows
    )
    return text.getvalue()


def as_markdown(results: Results) -> str:
    kind, operations = next(iter(KINDS.items()))
    blocks = [f"{NOTES[results.platform]}."] if results.platform in NOTES else []
    for part, title in PARTS.items():
        grid = table.markdown(_header(results, part, operations), list(_rows(results, part)), 2)
        blocks += [f"# {title} Evaluation", f"## {kind}", grid]
    return "\n\n".join(blocks) + "\n"


def _header(results: Results, part: str, operations: tuple[str, ...]) -> list[str]:
    unit = results.unit.split()[-1]
    columns = {
        "speed": [f"{o} [{unit}] ({kind})" for o in operations for kind in ("mean", "min", "max")],
        "stack": [f"{operation} [bytes]" for operation in operations],
        "hashing": [f"{operation} [%]" for operation in operations],
        "size": [f"{section} [bytes]" for section in (".text", ".data", ".bss", "Total")],
    }
    return ["Scheme", "Implementation", *columns[part]]


def _rows(results: Results, part: str) -> Iterator[list[object]]:
    for name, entry in sorted(results.rows(part), key=lambda row: row[0].split("/")):
        scheme, implementation = name.split("/")
        if part == "speed":
            scheme += f" ({len(entry[part]['keypair'])} executions)"
        yield [scheme, implementation, *_values(entry, part)]


def _values(entry: Entry, part: str) -> list[object]:
    if part == "size":
        return [*entry[part].values(), sum(entry[part].values())]
    values = [entry[part][name] for name in OPERATIONS]
    if part == "speed":
        return [n for runs in values for n in (sum(runs) // len(runs), min(runs), max(runs))]
    return values
