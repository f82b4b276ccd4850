"""Results as Markdown tables, for the terminal and for the results page."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from statistics import median_low

from anyring.runners import table
from anyring.runners.benchmark.measure import OPERATIONS, Entry
from anyring.runners.benchmark.results import Results, best_known, records
from anyring.schemes import SCHEMES

METHODS = {
    "sim": "Cycles are **modelled**: the firmware ran on the simulated board, and no physical "
    "board was involved. They exclude `randombytes`, which is listed apart. The model errs by "
    "about 1.2%, so a lead of under 3% is not a lead.",
    "host": "Ticks are those of the time-stamp counter. The contenders took turns on one core, "
    "with the same cheap `randombytes`. Only ratios within one run mean anything.",
    "mps2-an386": "Ticks are QEMU's. They follow the number of instructions, and say nothing of "
    "the time that a chip would take. This board has no RNG, so its keys come from a fixed stream.",
}
BOARD_METHOD = "Cycles were measured on the attached board, and include `randombytes`."
RECORDS_NOTE = (
    '"Best known" is the fastest public code for each operation, rebuilt with GCC 12.2 at `-O3` '
    "on the Keccak of today's pqm4, and modelled by the same rules. Published figures come from "
    "their authors' STM32F407, with `randombytes` and the slower Keccak of their day. Stack is the "
    "deepest of the three operations. Flash is all that they link in, hashing included."
)
Row = list[object]


def medians(entry: Entry, part: str = "speed") -> list[int | None]:
    return [median_low(entry[part][name]) if part in entry else None for name in OPERATIONS]


def page(results: Results, chart: str = "") -> str:
    """`chart` is the path of an image to show."""
    setup = "; ".join(f"{name}: `{value}`" for name, value in results.setup.items())
    blocks = [
        f"# Results on `{results.platform}`",
        f"{METHODS.get(results.platform, BOARD_METHOD)}",
        f"Written by `benchmarks.py -p {results.platform}`; {setup}.",
        *[f"![Our time as a share of the best known]({chart})"] * bool(chart),
    ]
    for title, headers, rows, labels, note in _sections(results):
        if rows:
            blocks += [f"## {title}", table.markdown(headers, rows, labels), *[note] * bool(note)]
    return "\n\n".join(blocks) + "\n"


def _sections(results: Results) -> Iterator[tuple[str, list[str], list[Row], int, str]]:
    unit, names = results.unit, list(OPERATIONS)
    compared = "cycles" in unit
    headers = ["scheme", "code", *names, "stack", "flash", *["of best known"] * compared]
    rows = [row[: len(headers)] for row in _overview(results, compared)]
    yield f"Speed in {unit}, and memory in bytes", headers, rows, 2, RECORDS_NOTE * compared
    headers = ["code", "operation", "measured", "modelled", "error of the model"]
    note = "Both include `randombytes`. The model is always that of the STM32F407."
    yield "Measured beside modelled cycles", headers, list(_model_errors(results)), 2, note
    for family, headers, rows in _kernels(results):
        yield f"Kernels of {family}, in {unit}", headers, rows, 1, ""
    headers = ["code", *(f"{what} {n}" for what in ("stack", "hashing %") for n in names)]
    headers += ["randombytes keypair", "randombytes enc", "static RAM"]
    yield "Details", headers, list(_details(results)), 1, ""


def _scheme_of(row: tuple[str, Entry]) -> str:
    return row[0].partition("/")[0]


def _overview(results: Results, compared: bool) -> Iterator[Row]:
    for scheme, rows in groupby(results.rows(), _scheme_of):
        best = best_known(scheme)
        for name, entry in rows:
            times, stack = medians(entry), max(entry.get("stack", {}).values(), default=None)
            pairs = zip(times, best.cycles.values(), strict=True) if best else ()
            shares = " / ".join(f"{ours / theirs:.2f}" for ours, theirs in pairs if ours)
            yield [*name.split("/"), *times, stack, entry.get("flash"), shares]
        for record in records(scheme) if compared else ():
            source = f"*{record.source}, {record.method}*"
            yield ["", source, *record.cycles.values(), record.stack, record.flash, ""]


def _model_errors(results: Results) -> Iterator[Row]:
    for name, entry in results.rows("modelled"):
        for operation in OPERATIONS:
            measured = median_low(entry["speed"][operation])
            modelled = sum(median_low(entry[part][operation]) for part in ("modelled", "random"))
            yield [name, operation, measured, modelled, f"{modelled / max(measured, 1) - 1:+.1%}"]


def _kernels(results: Results) -> Iterator[tuple[str, list[str], list[Row]]]:
    for family, group in groupby(results.rows("kernels"), lambda r: SCHEMES[_scheme_of(r)].family):
        columns = {name: entry["kernels"] for name, entry in group}
        kernels = dict.fromkeys(kernel for column in columns.values() for kernel in column)
        rows: list[Row] = [
            [kernel, *(median_low(c[kernel]) if kernel in c else None for c in columns.values())]
            for kernel in kernels
        ]
        yield FAMILY_NAMES[family], ["kernel", *columns], rows


FAMILY_NAMES = {"saber": "Saber", "ntru": "NTRU", "lac": "LAC"}


def _details(results: Results) -> Iterator[Row]:
    for name, entry in results.rows():
        parts = (entry.get(part, {}).get(n) for part in ("stack", "hashing") for n in OPERATIONS)
        yield [name, *parts, *medians(entry, "random")[:2], entry.get("static_ram")]
