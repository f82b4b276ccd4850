"""A chart of cycles against stack, for choosing between m4 and m4stack."""

from __future__ import annotations

from anyring.runners.benchmark import chart
from anyring.runners.benchmark.results import Results, figures

SCHEMES = ("ml-kem-768", "ml-dsa-65", "saber")
NAMES = ("m4", "m4stack")


def _points(results: Results, scheme: str) -> dict[str, list[tuple[float, float]]]:
    """For each implementation: our stack in KiB and cycles in millions, and then the record's."""
    found = {}
    for name in NAMES:
        entry, record = (
            results.entries.get(f"{scheme}/{name}", {}),
            results.yardstick(f"{scheme}/{name}"),
        )
        if "speed" in entry and "stack" in entry and record and record.stack:
            costs = (max(entry["stack"].values()), figures(entry)), (record.stack, record.cycles)
            found[name] = [(stack / 1024, sum(cycles) / 1e6) for stack, cycles in costs]
    return found if len(found) == len(NAMES) else {}


def svg(results: Results) -> str:
    """Empty, unless some scheme has both implementations."""
    schemes = {scheme: points for scheme in SCHEMES if (points := _points(results, scheme))}
    if not schemes:
        return ""
    from matplotlib.figure import Figure  # slow to load, and seldom needed

    figure = Figure(figsize=(11, 3.6), layout="constrained")
    panels = figure.subplots(1, len(schemes), squeeze=False)[0]
    for axes, (scheme, points) in zip(panels, schemes.items(), strict=True):
        ours, theirs = zip(*points.values(), strict=True)
        axes.plot(*zip(*ours, strict=True), "o-", color=chart.OURS, label="anyring")
        label = "pqm4's fastest and smallest, timed the same way"
        axes.plot(*zip(*theirs, strict=True), "D--", color=chart.THEIRS, label=label)
        for name, place in zip(points, ours, strict=True):
            axes.annotate(
                name, place, (0, -14), textcoords="offset points", color=chart.OURS, ha="center"
            )
        stack, cycles = (max(values) for values in zip(*ours, *theirs, strict=True))
        axes.set(
            title=scheme, xlabel="KiB of stack", xlim=(0, 1.12 * stack), ylim=(0, 1.1 * cycles)
        )
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].set_ylabel("millions, for all three operations")
    figure.suptitle(f"{results.unit.capitalize()} against stack, on the Cortex-M4")
    figure.legend(
        *panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False
    )
    return chart.as_text(figure)
