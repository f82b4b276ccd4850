"""The short forms of the results: one table for a terminal, and one for the README."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Sequence

from anyring import table
from anyring.backends import CORTEX_M4, LEAST_STACK
from anyring.runners.benchmark.entries import Entry, figures
from anyring.runners.benchmark.results import Results, Rival
from anyring.runners.benchmark.section import Row, Section

README_SCHEMES = ("ml-kem-768", "ml-dsa-65", "saber", "ntruhps2048677", "lac-192-v3a")
README_TABLE = re.compile(r"(<!-- `make benchmark` writes this table\. -->\n)(?:\|.*\n)*")
TERMINAL_COLUMNS = 100
NAME_COLUMNS = 24  # a longer name is cut, so that a line fits


def _thousands(cycles: list[int]) -> str:
    return " / ".join(f"{round(each / 1000):,}" for each in cycles)


def _ratios(results: Results, name: str, entry: Entry) -> str:
    yardstick = results.yardstick(name)
    pairs = zip(figures(entry), yardstick.cycles, strict=False) if yardstick else ()
    return " / ".join(f"{ours / theirs:.2f}" for ours, theirs in pairs)


def _stack(entry: Entry) -> int | None:
    return max(entry.get("stack", {}).values(), default=None)


def for_terminal(results: Results) -> str:
    rows, runs = list[Row](), set()
    for name, entry in results.rows():
        times: Row = [f"{each / 1000:,.0f}k" for each in figures(entry)] or [None] * 3
        ratios = _ratios(results, name, entry).replace(" / ", " ")
        rows.append(
            [name[:NAME_COLUMNS], *times, ratios or None, _stack(entry), entry.get("flash")]
        )
        runs |= {summary["runs"] for summary in entry.get("speed", {}).values()}
    headers = ["code", "keypair", "enc/sign", "dec/verify", "ratios", "stack", "flash"]
    if not (shown := Section("", headers, rows).trimmed()):
        return ""
    header, _, *lines = (
        line.replace("| ", "").removesuffix("|").rstrip()
        for line in table.markdown(shown.headers, shown.rows).splitlines()
    )
    rival = (
        "the best public code" if results.has_m4_cycles else "a peer in this run, or else to ref"
    )
    counts = " or ".join(f"{count:,}" for count in sorted(runs))
    basis = "the median, or a signature's mean"
    notes = {
        f"Times are in {results.unit}, over {counts} run(s): {basis}.": runs,
        "ML-DSA's signing is for the expected number of attempts.": results.rows("signing"),
        f"Ratios are to {rival}.": "ratios" in shown.headers,
        "Ours is built with ANYRING_EXCLUSIVE_BUFFERS.": results.rows("default_stack"),
        "Memory is in bytes.": {"stack", "flash"} & set(shown.headers),
    }
    said = " ".join(note for note, applies in notes.items() if applies)
    return "\n".join([header, *lines, "", *textwrap.wrap(said, TERMINAL_COLUMNS)])


def _shares(ours: Sequence[int], theirs: Sequence[int | None]) -> str:
    """In bold where ours is the greater."""
    ratios = [round(a / b, 2) for a, b in zip(ours, theirs, strict=False) if b]
    return " / ".join(f"**{each:.2f}**" if each > 1 else f"{each:.2f}" for each in ratios)


def _readme_rows(name: str, entry: Entry, best: Rival, inside_pqm4: Entry) -> list[Row]:
    """One with default settings, and a second if stating the fact about SRAM matters."""
    stated = figures(entry)
    added = entry.get("default_extra_cycles", dict.fromkeys(entry["speed"], 0)).values()
    by_default = [a + b for a, b in zip(stated, added, strict=True)]
    memory = max(entry.get("default_stack", {}).values(), default=None), entry.get("flash")
    on_their_terms = [
        _shares(figures(inside_pqm4), best.cycles),
        _shares([_stack(entry) or 0], [best.stack]),
        _shares([entry.get("flash", 0)], [best.flash]),
    ]
    row: Row = [name, _thousands(by_default), *memory, _shares(by_default, best.cycles)]
    if sum(by_default) < 1.1 * sum(stated):
        return [[*row, *on_their_terms]]
    faster: Row = ["… uncached SRAM", _thousands(stated), None, None, _shares(stated, best.cycles)]
    return [[*row, None, None, None], [*faster, *on_their_terms]]


def for_readme(results: Results, on_their_hashing: Results) -> str:
    rows = []
    for scheme in README_SCHEMES:
        for name in (f"{scheme}/{backend}" for backend in (CORTEX_M4.name, LEAST_STACK)):
            entry, best = results.entries.get(name, {}), results.yardstick(name)
            if best and "speed" in entry:
                rows += _readme_rows(name, entry, best, on_their_hashing.entries.get(name, {}))
    headers = ["code", "cycles", "stack", "flash", "time ÷ record", "inside pqm4"]
    return table.markdown([*headers, "stack ÷ record", "flash ÷ record"], rows)


def in_readme(text: str, results: Results, on_their_hashing: Results) -> str:
    return README_TABLE.sub(
        lambda found: f"{found[1]}{for_readme(results, on_their_hashing)}\n", text
    )
