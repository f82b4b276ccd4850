"""Charts of each operation's time: ours as a share of the fastest public code's, or a user's."""

from __future__ import annotations

import io
from dataclasses import dataclass
from typing import Any

from anyring import backends
from anyring.runners import implementations
from anyring.runners.benchmark import peers
from anyring.runners.benchmark.entries import figures
from anyring.runners.benchmark.results import Results

TITLES = (("key generation",) * 2, ("encapsulation", "signing"), ("decapsulation", "verification"))
OURS, THEIRS, PUBLISHED, USERS = "#1f6fb2", "#444444", "#d9822b", "#2e8b57"


@dataclass(frozen=True)
class Bar:
    scheme: str
    time: int
    yardstick: int
    published: int | None = None


def bars(results: Results, operation: int) -> list[Bar]:
    found = []
    for name, entry in results.rows("speed"):
        (scheme, backend), yardstick = name.split("/"), results.yardstick(name)
        is_fastest = backend in backends.INSTRUCTION_SETS and backend != backends.REFERENCE
        if is_fastest and yardstick and not yardstick.source.endswith(f"/{backends.REFERENCE}"):
            records = results.records(scheme) if results.has_m4_cycles else []
            published = [each.cycles[operation] for each in records if each.method == "published"]
            times = figures(entry)[operation], yardstick.cycles[operation]
            found.append(Bar(scheme, *times, min(published, default=None)))
    return found


def svg(results: Results) -> str:
    """Empty, if the run has neither a user's code nor anything to compare ours with."""
    ours = set(map(str, implementations.own()))
    for name, _ in results.rows("speed"):
        if name not in ours and name.partition("/")[2] not in peers.NAMES:
            return _times(results)
    return _shares(results) if bars(results, 0) else ""


def _times(results: Results) -> str:
    """Every implementation of the run, with those that are not ours in a colour of their own."""
    from matplotlib.figure import Figure  # slow to load, and seldom needed
    from matplotlib.ticker import EngFormatter

    entries, ours = dict(results.rows("speed")), set(map(str, implementations.own()))
    kinds = {entry["primitive"] for entry in entries.values()}
    colours = [OURS if name in ours else USERS for name in entries]
    names = [name.replace("$", r"\$") for name in entries]
    figure = Figure(figsize=(11, 1.4 + 0.34 * len(entries)), layout="constrained")
    for operation, axes in enumerate(figure.subplots(1, len(TITLES), sharey=True)):
        times = [figures(entry)[operation] for entry in entries.values()]
        drawn = axes.barh(names, times, color=colours)
        axes.bar_label(drawn, [f"{time:,}" for time in times], padding=3, fontsize=9)
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.set(
            title=_title(operation, kinds),
            xlabel=results.unit,
            xlim=(0, 1.45 * max(*times, 1)),
            ylim=(len(times) - 0.4, -0.6),
        )
        axes.spines[["top", "right"]].set_visible(False)
    figure.suptitle(f"Time in {results.unit} on {results.processor}: shorter is faster")
    return as_text(figure)


def _title(operation: int, kinds: set[str]) -> str:
    names = dict.fromkeys(TITLES[operation][kind == "crypto_sign"] for kind in sorted(kinds))
    return " or ".join(names).capitalize()


def _shares(results: Results) -> str:
    from matplotlib.figure import Figure  # slow to load, and seldom needed

    figure = Figure(figsize=(11, 1.7 + 0.34 * len(bars(results, 0))), layout="constrained")
    panels = figure.subplots(1, len(TITLES), sharex=True, sharey=True)
    rival = "best known" if results.has_m4_cycles else "AWS-LC if it has the scheme, else PQClean"
    kinds = {entry["primitive"] for entry in results.entries.values()}
    for operation, axes in enumerate(panels):
        rows = bars(results, operation)
        shares = [100 * bar.time / bar.yardstick for bar in rows]
        axes.barh([bar.scheme for bar in rows], shares, color=OURS, label="anyring")
        axes.axvline(100, color=THEIRS, linewidth=1.2, label=f"{rival}, timed the same way")
        for row, (bar, share) in enumerate(zip(rows, shares, strict=True)):
            text = f"{bar.time / 1000:,.0f}k, {share:.0f}%"
            axes.annotate(
                text,
                (0, row),
                (4, 0),
                textcoords="offset points",
                color="white",
                va="center",
                fontsize=9,
            )
        marks = [(100 * b.published / b.yardstick, y) for y, b in enumerate(rows) if b.published]
        if marks:
            label = "fastest published, on its authors' board"
            axes.scatter(*zip(*marks, strict=True), color=PUBLISHED, marker="D", s=22, label=label)
        axes.set(
            title=_title(operation, kinds),
            xlabel=f"% of {rival}",
            ylim=(len(rows) - 0.4, -0.6),
        )
        axes.spines[["top", "right"]].set_visible(False)
    figure.suptitle(f"Time in {results.unit} on {results.processor}: shorter is faster")
    figure.legend(
        *panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False
    )
    return as_text(figure)


def as_text(figure: Any) -> str:
    """The same results give the same bytes."""
    import matplotlib

    with matplotlib.rc_context({"svg.hashsalt": "anyring", "svg.fonttype": "none"}):
        picture = io.StringIO()
        figure.savefig(picture, format="svg", metadata={"Date": None, "Creator": None})
    return picture.getvalue()
