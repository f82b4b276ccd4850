"""A chart of our time for each operation, as a share of the fastest public code's."""

from __future__ import annotations

import io
from dataclasses import dataclass
from typing import Any

from anyring.runners.benchmark.results import Results, figures

TITLES = ("Key generation", "Encapsulation", "Decapsulation")
SIGNATURE_TITLES = ("", " or signing", " or verification")
OURS, THEIRS, PUBLISHED = "#1f6fb2", "#444444", "#d9822b"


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
        if backend in ("m4", "avx2", "neon") and yardstick and "/ref" not in yardstick.source:
            records = results.records(scheme) if results.has_m4_cycles else []
            published = [each.cycles[operation] for each in records if each.method == "published"]
            times = figures(entry)[operation], yardstick.cycles[operation]
            found.append(Bar(scheme, *times, min(published, default=None)))
    return found


def svg(results: Results) -> str:
    """Empty, if there is nothing to compare with."""
    if not bars(results, 0):
        return ""
    from matplotlib.figure import Figure  # slow to load, and seldom needed

    figure = Figure(figsize=(11, 1.7 + 0.34 * len(bars(results, 0))), layout="constrained")
    panels = figure.subplots(1, len(TITLES), sharex=True, sharey=True)
    rival = "best known" if results.has_m4_cycles else "AWS-LC if it has the scheme, else PQClean"
    signs = bool(results.rows(primitive="crypto_sign"))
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
            title=TITLES[operation] + SIGNATURE_TITLES[operation] * signs,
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
