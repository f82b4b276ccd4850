"""A chart of what a user trades on the Cortex-M4: cycles against stack, and against flash."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from anyring.backends import CORTEX_M4, LEAST_STACK, REFERENCE
from anyring.runners.benchmark import chart
from anyring.runners.benchmark.entries import figures
from anyring.runners.benchmark.results import Results

SCHEMES = ("ml-kem-768", "ml-dsa-65", "saber")
AT_O3, AT_OS = (CORTEX_M4.name,), (LEAST_STACK, REFERENCE)
LEFT_OUT = ("saber/ref",)  # ten times slower than the rest, with no peer to set it beside
OURS, PQM4, NATIVE = (
    "anyring: m4 at -O3, the others at -Os",
    "pqm4, at -O3",
    "mlkem-native and mldsa-native, at -Os",
)
STYLES = {OURS: ("o-", chart.OURS), PQM4: ("D--", chart.THEIRS), NATIVE: ("s", chart.PUBLISHED)}


@dataclass(frozen=True)
class Point:
    series: str
    label: str
    cycles: int  # of all three operations
    stack: int
    flash: int


def _points(results: Results, scheme: str) -> list[Point]:
    found = []
    for name in (*AT_O3, *AT_OS):
        entry = results.entries.get(f"{scheme}/{name}", {})
        if name in AT_O3 and {"speed", "stack", "flash"} <= entry.keys():
            stack = max(entry["stack"].values())
            found.append(Point(OURS, name, sum(figures(entry)), stack, entry["flash"]))
        elif name in AT_OS and "small" in entry and f"{scheme}/{name}" not in LEFT_OUT:
            *cycles, stack, flash = entry["small"].values()
            found.append(Point(OURS, name, sum(cycles), stack, flash))
    if not found:
        return []
    for each in results.records(scheme, at_expected_attempts=True):
        if each.stack and each.flash:
            series = NATIVE if "native" in each.source else PQM4
            label = "REDUCE_RAM" if "REDUCE_RAM" in each.source else ""
            found.append(Point(series, label, sum(each.cycles), each.stack, each.flash))
    return found


def _draw(axes: Any, points: list[Point], memory: str) -> None:
    def place(point: Point) -> tuple[float, float]:
        return getattr(point, memory) / 1024, point.cycles / 1e6

    for series, (style, colour) in STYLES.items():
        if own := [point for point in points if point.series == series]:
            axes.plot(*zip(*map(place, own), strict=True), style, color=colour, label=series)
        for point in own:
            where = {"textcoords": "offset points", "color": colour, "ha": "center", "fontsize": 9}
            axes.annotate(point.label, place(point), (0, -14), **where)
    widest, highest = (max(values) for values in zip(*map(place, points), strict=True))
    axes.set(xlabel=f"KiB of {memory}", xlim=(0, 1.15 * widest), ylim=(0, 1.1 * highest))
    axes.spines[["top", "right"]].set_visible(False)


def svg(results: Results) -> str:
    """Empty, unless it has a point of ours."""
    schemes = {scheme: points for scheme in SCHEMES if (points := _points(results, scheme))}
    if not schemes:
        return ""
    from matplotlib.figure import Figure  # slow to load, and seldom needed

    figure = Figure(figsize=(11, 6.4), layout="constrained")
    rows = figure.subplots(2, len(schemes), squeeze=False)
    for panels, memory in zip(rows, ("stack", "flash"), strict=True):
        for axes, points in zip(panels, schemes.values(), strict=True):
            _draw(axes, points, memory)
        panels[0].set_ylabel("millions, for all three operations")
    for axes, scheme in zip(rows[0], schemes, strict=True):
        axes.set_title(scheme)
    figure.suptitle(f"{results.unit.capitalize()} against stack and flash, on the Cortex-M4")
    figure.legend(
        *rows[0][0].get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False
    )
    return chart.as_text(figure)
