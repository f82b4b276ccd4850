"""Compares a run with stored results."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from anyring import table
from anyring.errors import Failure
from anyring.runners.benchmark.entries import Entry, signing, statistic
from anyring.runners.benchmark.results import Results


@dataclass(frozen=True)
class Change:
    code: str
    figure: str
    basis: str  # the statistic, and the number of runs
    before: int
    after: int

    @property
    def text(self) -> str:
        return f"{self.after / self.before - 1:+.2%}" if self.before else "from zero"

    def exceeds(self, percent: Fraction) -> bool:
        return 100 * (self.after - self.before) > percent * self.before


def changes(baseline: Results, fresh: Results) -> list[Change]:
    """One for each figure that both have, even if it is the same."""
    baseline.take_names_of(fresh)
    return [
        change
        for name, entry in fresh.rows()
        if name in baseline.entries
        for change in _changes_of(name, baseline.entries[name], entry, fresh.unit)
    ]


def _changes_of(name: str, old: Entry, new: Entry, unit: str) -> Iterator[Change]:
    for operation in _shared(old, new, "speed"):
        before, after, kind = old["speed"][operation], new["speed"][operation], statistic(new)
        runs = " and ".join(dict.fromkeys(f"{each['runs']:,}" for each in (before, after)))
        basis = f"{kind} of {runs} {'run' if runs == '1' else 'runs'}"
        times = before[kind], after[kind]
        if operation == "sign" and (old_line := signing(old)) and (new_line := signing(new)):
            basis = f"expected attempts, from {runs} runs"
            times = old_line["expected"], new_line["expected"]
        yield Change(name, f"{operation}, {unit}", basis, *times)
    for operation in _shared(old, new, "stack"):
        sizes = old["stack"][operation], new["stack"][operation]
        yield Change(name, f"{operation}, bytes of stack", "1 run", *sizes)
    if "flash" in old and "flash" in new:
        yield Change(name, "bytes of flash", "as linked", old["flash"], new["flash"])


def _shared(old: Entry, new: Entry, part: str) -> list[str]:
    return [operation for operation in new.get(part, {}) if operation in old.get(part, {})]


def page(baseline: Results, fresh: Results) -> str:
    compared = changes(baseline, fresh)
    rows = [
        (each.code, each.figure, each.basis, each.before, each.after, each.text)
        for each in compared
        if each.before != each.after
    ]
    blocks = [f"## Against the baseline: {len(rows)} of {len(compared)} figures changed"]
    if rows:
        headers = ["code", "figure", "basis", "baseline", "now", "change"]
        blocks.append(table.markdown(headers, rows, labels=3))
    if absent := [name for name in fresh.entries if name not in baseline.entries]:
        blocks.append(f"Not in the baseline: {', '.join(absent)}.")
    for name, value in fresh.setup.items():
        if baseline.setup.get(name) != value:
            blocks.append(
                f"The set-up differs in {name}: `{baseline.setup.get(name)}`, now `{value}`."
            )
    return "\n\n".join(blocks) + "\n"


def enforce(baseline: Results, fresh: Results, percent: Fraction) -> None:
    compared = changes(baseline, fresh)
    if not compared:
        held = ", ".join(baseline.entries) or "nothing"
        raise Failure(f"this run shares no figure with the baseline, which holds: {held}")
    if grown := [each for each in compared if each.exceeds(percent)]:
        listing = "".join(f"\n  {each.code}: {each.figure}: {each.text}" for each in grown)
        raise Failure(f"{len(grown)} figure(s) grew by more than {float(percent):g}%:{listing}")
    print(f"No figure grew by more than {float(percent):g}%.")
