"""Results as tables, for the results page and for a paper."""

from __future__ import annotations

import statistics
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from anyring.backends import NEON
from anyring.platforms import AARCH64, HOST, QEMU_BOARD, SIM
from anyring.runners.benchmark import attempts, peers, variants
from anyring.runners.benchmark.entries import (
    OPERATIONS,
    Entry,
    figures,
    hashing_shares,
    signing,
    statistic,
)
from anyring.runners.benchmark.results import HASHING_SETUP, Results, scheme_of
from anyring.runners.benchmark.section import Row, Section, trio
from anyring.schemes import SCHEMES

METHODS = {
    SIM.name: "Cycles are **modelled**: the firmware ran on the simulated board, and no physical "
    "board was involved. They exclude `randombytes`, which is listed apart. They are for flash "
    "without wait states. Over pqm4's schemes the model errs by 6.2% rms, from −21% to +6%, so a "
    "lead of under 5% is not a lead.",
    HOST.name: "Ticks are those of the time-stamp counter, or nanoseconds where there is none. "
    "Each figure has its quartiles in brackets. The contenders took turns on one core, "
    "with the same cheap `randombytes`. Only ratios within one run mean anything.",
    QEMU_BOARD.name: "Ticks are QEMU's. They follow the number of instructions, and say nothing of "
    "the time that a chip would take. This board has no RNG, so its keys come from a fixed stream.",
    AARCH64.name: "Cycles are **modelled** by `llvm-mca` for the Cortex-A72, over the instructions "
    "that an emulator ran, and no Arm host was involved. The model has no caches and misses no "
    "branch. `randombytes` is free, and the share of hashing is one of instructions.",
}
BOARD_METHOD = "Cycles were measured on the attached board, and include `randombytes`."
RECORDS_NOTE = (
    '"Best known" is the fastest public code for each operation, and "least stack" the smallest. '
    "They were rebuilt with GCC 12.2 at `-O3` "
    "on the Keccak of today's pqm4, and modelled by the same rules. mlkem-native and mldsa-native "
    "are portable C, at `-Os` and on their own Keccak."
)
PUBLISHED_NOTE = (
    "Published figures come from "
    "their authors' STM32F407, with `randombytes` and the slower Keccak of their day."
)
CASES_NOTE = (
    "Every contender has the same keys and messages, from NIST's seeds, and coins of zeros."
)
OVERVIEW_COLUMNS = {
    "stack": "Stack is the deepest of the three operations, in 1 run.",
    "flash": "Flash is all that the three operations link in, hashing included.",
    "paper": "The column `paper` is what Becker et al. measured on a Cortex-A72, for Saber and for "
    "round-3 Kyber and Dilithium. It does not compare with modelled cycles.",
}
DETAIL_COLUMNS = {
    "stack": "Stack is that of 1 run.",
    "% hashing": "Hashing is the mean share over the runs.",
    "static RAM": "Static RAM is as linked, before any run.",
    "takes from the library": "Only what a scheme takes from the library counts as hashing.",
}
MOST_RUNS = 10**6
KINDS = {"crypto_kem": "Key encapsulation", "crypto_sign": "Signatures"}


def page(results: Results, chart: str = "") -> str:
    """`chart` is the path of an image to show."""
    blocks = [
        f"# Results on `{results.platform}`",
        _method(results),
        f"Written by `benchmarks.py -p {results.platform}`; {_setup(results)}.",
        f"![The time of each operation]({chart})" if chart else "",
        *(section.markdown() for section in _sections(results)),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def as_latex(results: Results) -> str:
    method = f"{_method(results)} Built with {_setup(results)}.".strip()
    tables = (section.latex(method) for section in _sections(results))
    return "\n\n".join([r"% These tables need \usepackage{booktabs,graphicx}.", *tables]) + "\n"


def _sections(results: Results) -> list[Section]:
    sections = [
        *(_overview(results, primitive) for primitive in OPERATIONS),
        _attempts(results),
        *variants.sections(results),
        *(_side_by_side(results, primitive) for primitive in OPERATIONS),
        _two_models(results),
        _model_errors(results),
        *_kernels(results),
        _multipliers(results),
        _steps(results),
        _without_fpu(results),
        _origins(results),
        *(_details(results, primitive) for primitive in OPERATIONS),
    ]
    return [shown for section in sections if (shown := section.trimmed())]


def _method(results: Results) -> str:
    has_times = results.rows("speed") or results.rows("hashing")
    return METHODS.get(results.platform, BOARD_METHOD) if has_times else ""


def _setup(results: Results) -> str:
    setup = {name: f"`{value}`" for name, value in results.setup.items()}
    rows = results.rows("borrowed_hashing")
    with_their_own = [name for name, entry in rows if not entry["borrowed_hashing"]]
    if with_their_own and len(with_their_own) == len(results.entries):
        setup[HASHING_SETUP] = "none linked in, so any is the code's own"
    elif with_their_own and HASHING_SETUP in setup:
        setup[HASHING_SETUP] += f", but none of it in {', '.join(with_their_own)}"
    return "; ".join(f"{name}: {value}" for name, value in setup.items())


def _time(results: Results, summary: dict[str, int] | None, kind: str = "median") -> object:
    if summary and results.taken_on is HOST:
        return f"{summary[kind]:,} [{summary['q1']:,}, {summary['q3']:,}]"
    return summary and summary[kind]


def _basis(entries: Iterable[Entry], part: str, kind: str = "") -> str:
    """Such as "Each time is the median of 1 to 5 runs." By default, the entries' own statistic."""
    entries = [entry for entry in entries if entry.get(part)]
    if not entries:
        return ""
    counts = [summary["runs"] for entry in entries for summary in entry[part].values()]
    runs = " to ".join(f"{count:,}" for count in sorted({min(counts), max(counts)}))
    noun = "run" if runs == "1" else "runs"
    return f"Each time is the {kind or statistic(entries[0])} of {runs} {noun}."


def _overview(results: Results, primitive: str) -> Section:
    names, rows, methods = list(OPERATIONS[primitive]), [], set()
    entries = dict(results.rows(primitive=primitive))
    fitted = {scheme_of(name) for name, entry in entries.items() if signing(entry)}
    for scheme, group in groupby(entries.items(), lambda row: scheme_of(row[0])):
        records = results.records(scheme, scheme in fitted)
        apart = records.pop() if records and results.taken_on is AARCH64 else None
        for name, entry in group:
            row: Row = [*name.split("/")]
            speed = entry.get("speed", {})
            row += (_time(results, speed.get(operation), statistic(entry)) for operation in names)
            if "sign" in names and (line := signing(entry)):
                row[2 + names.index("sign")] = line["expected"]
            row.append(speed["keypair"]["runs"] if speed else None)
            row += [max(entry.get("stack", {}).values(), default=None), entry.get("flash")]
            row += [*_ratios(results, name, entry), trio(figures(entry, "instructions"))]
            rows.append(
                [*row, trio(apart.cycles) if apart and name.endswith(f"/{NEON.name}") else None]
            )
        for record in records:
            methods.add(record.method)
            source = f"*{record.source}, {record.method}*"
            rows.append(["", source, *record.cycles, None, record.stack, record.flash, *[None] * 4])
    headers = ["scheme", "code", *names, "runs", "stack", "flash", "ratio", "to"]
    headers += ["instructions", "paper"]
    notes = [
        _basis(entries.values(), "speed"),
        _signing_note(entries) if primitive == "crypto_sign" else "",
        RECORDS_NOTE if "modelled" in methods else "",
        PUBLISHED_NOTE if "published" in methods else "",
    ]
    title = f"{KINDS[primitive]}: speed in {results.unit}, memory in bytes"
    return Section(title, headers, rows, 2, " ".join(filter(None, notes)), OVERVIEW_COLUMNS)


def _signing_note(entries: dict[str, Entry]) -> str:
    timed = {name: entry for name, entry in entries.items() if "speed" in entry}
    retrying = [name for name in timed if scheme_of(name) in attempts.by_scheme()]
    unfitted = [name for name in retrying if not signing(timed[name])]
    notes = [CASES_NOTE] if timed else []
    if len(unfitted) < len(retrying):
        notes.append("ML-DSA's signing is not that mean, but for the expected number of attempts.")
    if unfitted:
        whose = "ML-DSA" if unfitted == retrying else ", ".join(unfitted)
        notes.append(f"For {whose}, these cases do not make the expected number of attempts.")
    return " ".join(notes)


def _attempts(results: Results) -> Section:
    rows: list[Row] = []
    for name, entry in results.rows("signing", "crypto_sign"):
        known, cases = attempts.by_scheme().get(scheme_of(name)), entry["speed"]["sign"]
        if known and cases["runs"] and (line := signing(entry)):
            made = statistics.mean(known.of_runs(min(cases["runs"], MOST_RUNS)))
            rows.append([name, line["first"], line["further"], f"{known.expected:g}"])
            rows[-1] += [line["expected"], f"{made:.2f}", cases["mean"]]
    headers = ["code", "first attempt", "each further", "expected attempts", "expected time"]
    headers += ["cases' attempts", "cases' mean"]
    note = (
        "The first two times are the least-squares line through each run's time, over the attempts "
        "that its case makes. The first attempt includes all that is done only once. The expected "
        "attempts are FIPS 204's, and the cases' are the mean over the runs."
    )
    return Section(f"Signing by attempts, in {results.unit}", headers, rows, note=note)


def _ratios(results: Results, name: str, entry: Entry) -> Row:
    yardstick = results.yardstick(name)
    if not (yardstick and "speed" in entry):
        return [None, None]
    pairs = zip(figures(entry), yardstick.cycles, strict=True)
    return [" / ".join(f"{ours / theirs:.2f}" for ours, theirs in pairs), yardstick.source]


def _side_by_side(results: Results, primitive: str) -> Section:
    """Each implementation of a scheme as a multiple of that scheme's fastest."""
    rows: list[Row] = []
    timed = results.rows("speed", primitive)
    for _, group in groupby(timed, lambda row: scheme_of(row[0])):
        (best, fastest), *others = sorted(group, key=lambda row: sum(figures(row[1])))
        for name, entry in others:
            pairs = zip(_costs(entry), _costs(fastest), strict=True)
            rows.append([name, best, *(f"{a / b:.2f}" if a and b else None for a, b in pairs)])
    headers = ["code", "divided by", *OPERATIONS[primitive], "stack", "flash"]
    title = f"{KINDS[primitive]}: ratios within one scheme, of {results.unit} and of bytes"
    note = _basis(dict(timed).values(), "speed")
    if any(signing(entry) for _, entry in timed):
        note += " ML-DSA's signing is for the expected number of attempts."
    return Section(title, headers, rows, 2, note)


def _two_models(results: Results) -> Section:
    """Ours beside each peer, on both modelled cores."""
    entries, rows = dict(results.rows("second_core")), list[Row]()
    for name, ours in entries.items():
        for rival in peers.rivals_of(name) if name.endswith(f"/{NEON.name}") else ():
            if theirs := entries.get(rival):
                ratios = [
                    [a / b for a, b in zip(figures(ours, part), figures(theirs, part), strict=True)]
                    for part in ("speed", "second_core")
                ]
                cells = [" / ".join(f"{ratio:.2f}" for ratio in each) for each in ratios]
                leads = " / ".join(
                    "yes" if max(both) < 1 else "no" for both in zip(*ratios, strict=True)
                )
                rows.append([name, rival, *cells, leads, trio(figures(ours, "second_core"))])
    headers = ["code", "divided by", "Cortex-A72", "Cortex-A55", "ahead in both", "our A55 cycles"]
    note = "Both are models, and the A72's has erred by −34% to +46% against measured figures."
    note += " " + _basis(entries.values(), "second_core", "median, or a signer's mean,")
    return Section("Ratios to each peer, in two models", headers, rows, 2, note)


def _costs(entry: Entry) -> list[int]:
    return [*figures(entry), max(entry.get("stack", {}).values(), default=0), entry.get("flash", 0)]


def _model_errors(results: Results) -> Section:
    rows: list[Row] = [
        [name, operation, measured, modelled, f"{modelled / max(measured, 1) - 1:+.1%}"]
        for name, entry in results.rows("modelled")
        for operation, measured, modelled in zip(
            entry["speed"], figures(entry), figures(entry, "modelled"), strict=True
        )
    ]
    headers = ["code", "operation", "measured", "modelled", "error of the model"]
    groups = (dict(results.rows("modelled", primitive)).values() for primitive in OPERATIONS)
    bases = " ".join(filter(None, (_basis(entries, "modelled") for entries in groups)))
    note = f"{bases} Both include `randombytes`. The model is always that of the STM32F407."
    return Section("Measured beside modelled cycles", headers, rows, 2, note)


def _family_of(name: str) -> str:
    scheme = scheme_of(name)
    return SCHEMES[scheme].family if scheme in SCHEMES else scheme


def _kernels(results: Results) -> Iterator[Section]:
    rows = results.rows("kernels")
    for family, group in groupby(rows, lambda row: _family_of(row[0])):
        entries = dict(group)
        columns = {name: entry["kernels"] for name, entry in entries.items() if entry["kernels"]}
        kernels = dict.fromkeys(kernel for column in columns.values() for kernel in column)
        grid: list[Row] = [
            [kernel, *(_time(results, column.get(kernel)) for column in columns.values())]
            for kernel in kernels
        ]
        title, note = (
            f"Kernels of `{family}`, in {results.unit}",
            _basis(entries.values(), "kernels", "median"),
        )
        yield Section(title, ["kernel", *columns], grid, note=note)


def _multipliers(results: Results) -> Section:
    entries = {scheme_of(name): entry["multipliers"] for name, entry in results.rows("multipliers")}
    methods = list(next(iter(entries.values()), ()))
    labels = {"cycles": results.unit, "stack": "stack", "flash": "flash"}
    note = "1 run of one product of a big and a ternary polynomial, with nothing shared or fused."
    if results.taken_on is HOST:
        products = {"cycles": "small x big", "big": "big x big", "digits": "modulo 3 or 4"}
        labels = {key: f"{product}, {results.unit}" for key, product in products.items()}
        note = (
            "Medians of runs that take turns, with nothing shared or fused. The NTT has 16-bit "
            "lanes, with one prime modulo 3 or 4, two for small x big, and three for big x big."
        )
    rows: list[Row] = [
        [scheme, label, *(costs[method][cost] for method in methods)]
        for scheme, costs in entries.items()
        for cost, label in labels.items()
    ]
    return Section("NTRU's multipliers", ["ring", "cost", *methods], rows, 2, note)


def _steps(results: Results) -> Section:
    ticks = {scheme_of(name): entry["steps"] for name, entry in results.rows("steps")}
    rows: list[Row] = [
        [scheme, each["own"], each["steps"], f"{each['steps'] / max(each['own'], 1):.2f}"]
        for scheme, each in ticks.items()
    ]
    headers = ["scheme", "its own kernels", "`anyring generate --steps`", "ratio"]
    note = "Medians of runs that take turns. The secret's transforms are included."
    return Section(f"Saber's matrix-vector product, in {results.unit}", headers, rows, 1, note)


def _without_fpu(results: Results) -> Section:
    rows: list[Row] = [
        [name, " / ".join(f"{ratio - 1:+.1%}" for ratio in entry["no_fpu"].values())]
        for name, entry in results.rows("no_fpu")
    ]
    note = (
        "Built with `-mfloat-abi=soft`, beside the usual build. Each is 1 run on the same inputs."
    )
    return Section("The cost of having no FPU", ["code", results.unit], rows, note=note)


def _origins(results: Results) -> Section:
    schemes: dict[str, list[str]] = defaultdict(list)
    for scheme in dict.fromkeys(scheme_of(name) for name, _ in results.rows()):
        for record in (each for each in results.records(scheme) if each.origin):
            schemes[record.origin].append(scheme)
    rows: list[Row] = [[origin, ", ".join(names)] for origin, names in schemes.items()]
    note = "Each is on GitHub. Figures are the median of 1 to 3 runs, or a signer's from 20 cases."
    return Section("Whose code the modelled records are", ["code", "schemes"], rows, 1, note)


def _details(results: Results, primitive: str) -> Section:
    rows: list[Row] = [
        [
            name,
            trio(list(entry.get("stack", {}).values())),
            " / ".join(f"{share:.1f}" for share in hashing_shares(entry)) or None,
            trio(figures(entry, "random")),
            entry.get("static_ram"),
            entry.get("borrowed_hashing") if hashing_shares(entry) else None,
        ]
        for name, entry in results.rows(primitive=primitive)
    ]
    headers = ["code", "stack", "% hashing", f"{results.unit} in randombytes", "static RAM"]
    headers.append("takes from the library")
    basis = _basis(dict(results.rows(primitive=primitive)).values(), "random")
    title = f"{KINDS[primitive]}: {' / '.join(OPERATIONS[primitive])}"
    return Section(title, headers, rows, note=basis, explanations=DETAIL_COLUMNS)
