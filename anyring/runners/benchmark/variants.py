"""The tables of a report that set another build, or another form of key, beside the usual one."""

from __future__ import annotations

from anyring.runners.benchmark import peers
from anyring.runners.benchmark.entries import OPERATIONS, Entry, figures, statistic
from anyring.runners.benchmark.results import Results, scheme_of
from anyring.runners.benchmark.section import Row, Section, trio


def sections(results: Results) -> list[Section]:
    expanded = [_expanded(results), _beside_libcrux(results)]
    return [_small(results), _defaults(results), *expanded]


def _small(results: Results) -> Section:
    rows: list[Row] = []
    for name, entry in results.rows("small"):
        *cycles, stack, flash = entry["small"].values()
        usual_stack = max(entry.get("stack", {}).values(), default=None)
        rows.append([name, trio(figures(entry)), trio(cycles), usual_stack, stack])
        rows[-1] += [entry.get("flash"), flash]
    headers = ["code", f"{results.unit}, -O3", "-Os", "stack, -O3", "-Os", "flash, -O3", "-Os"]
    note = "Each is from the same runs as in the first tables."
    return Section("`-Os` beside `-O3`", headers, rows, note=note)


def _defaults(results: Results) -> Section:
    rows: list[Row] = []
    for name, entry in results.rows("default_stack"):
        stated, extra = figures(entry), entry.get("default_extra_cycles", {}).values()
        stacks = (trio(list(entry.get(part, {}).values())) for part in ("stack", "default_stack"))
        unstated = [a + b for a, b in zip(stated, extra, strict=False)]
        rows.append([name, *stacks, trio(stated) if unstated else None, trio(unstated)])
    headers = ["code", "stack, facts stated", "stack by default"]
    headers += [f"{results.unit}, facts stated", f"{results.unit} by default"]
    note = (
        "Every other table is for `ANYRING_EXCLUSIVE_BUFFERS`, since the code that ours is "
        "compared with makes no private copies either, and on a Cortex-M4 for "
        "`ANYRING_UNCACHED_SRAM`. By default neither is stated. What that adds is from 1 run."
    )
    return Section("With default settings", headers, rows, note=note)


def _expanded_times(entry: Entry) -> dict[str, int]:
    return {name: summary[statistic(entry)] for name, summary in entry["expanded"].items()}


def _ratios(ours: list[int], theirs: list[int]) -> str | None:
    return " / ".join(f"{a / max(b, 1):.2f}" for a, b in zip(ours, theirs, strict=False)) or None


def _expanded(results: Results) -> Section:
    rows: list[Row] = []
    for name, entry in results.rows("expanded"):
        times, (_, *operations) = _expanded_times(entry), OPERATIONS[entry["primitive"]]
        using = [times[each] for each in operations if each in times]
        plain = [entry["speed"][each][statistic(entry)] for each in operations if "speed" in entry]
        expanding = [times[each] for each in ("expand_pk", "expand_sk") if each in times]
        rows.append([name, trio(using), _ratios(using, plain), trio(expanding)])
        rows[-1] += [times.get("keypair"), trio(list(entry.get("expanded_bytes", {}).values()))]
    headers = ["code", "enc or sign / dec or verify", "share of plain", "expanding pk / sk"]
    headers += ["new key, expanded", "bytes of pk / sk"]
    note = (
        "Each time is the median of the runs, or a signer's mean over its cases, and so is the "
        "plain one that it is divided by."
    )
    return Section(f"Expanded keys, in {results.unit}", headers, rows, note=note)


def _beside_libcrux(results: Results) -> Section:
    entries, rows = dict(results.rows("speed")), list[Row]()
    for name, ours in entries.items():
        theirs = entries.get(f"{scheme_of(name)}/{peers.LIBCRUX}")
        if theirs and name.partition("/")[2] not in peers.NAMES:
            unpacked = (_handshake(entry) for entry in (ours, theirs))
            rows.append([name, _ratios(figures(ours), figures(theirs)), _ratios(*unpacked)])
    headers = ["code", "plain", "expanded: enc / dec / a new key and dec"]
    note = f"libcrux {peers.LIBCRUX_VERSION}, in the same runs. It makes no check of a key here."
    return Section("Our time as a share of libcrux's", headers, rows, note=note)


def _handshake(entry: Entry) -> list[int]:
    times = _expanded_times(entry) if "expanded" in entry else {}
    if not {"keypair", "enc", "dec"} <= times.keys():
        return []
    return [times["enc"], times["dec"], times["keypair"] + times["dec"]]
