"""The short forms of the results: one table for a terminal, and one for the README."""

from __future__ import annotations

import re
import textwrap

from anyring import table
from anyring.runners.benchmark.entries import Entry, figures
from anyring.runners.benchmark.results import Results, scheme_of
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


def for_readme(results: Results, on_their_hashing: Results) -> str:
    rows = []
    for scheme in README_SCHEMES:
        for name, entry in results.rows("speed"):
            best = results.yardstick(name)
            if best and scheme_of(name) == scheme and name.partition("/")[2] in ("m4", "m4stack"):
                ours = [_thousands(figures(entry)), _ratios(results, name, entry)]
                ours += [_ratios(results, name, on_their_hashing.entries.get(name, {}))]
                by_default = max(entry.get("default_stack", {}).values(), default=None)
                rows.append([name, *ours, _stack(entry), best.stack, by_default])
    headers = ["code", "cycles", "ratio to the record", "inside pqm4", "stack", "record's stack"]
    return table.markdown([*headers, "stack by default"], rows)


def in_readme(text: str, results: Results, on_their_hashing: Results) -> str:
    return README_TABLE.sub(
        lambda found: f"{found[1]}{for_readme(results, on_their_hashing)}\n", text
    )
