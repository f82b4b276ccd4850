"""The files in which a run of the benchmarks is stored."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from pathlib import Path

from anyring import workspace
from anyring.platforms import HOST
from anyring.runners.benchmark import (
    chart,
    papers,
    pqm4_layout,
    report,
    summary,
    tradeoff,
)
from anyring.runners.benchmark.results import Results
from anyring.runners.transaction import Transaction

# How our files start, for those written before a manifest listed them.
OUR_BEGINNINGS = re.compile(
    rb'\{\s*"format": 1,'
    rb"|Speed Evaluation,{10}\n"
    rb"|# Results on `"
    rb"|<\?xml.*shorter is faster",
    re.DOTALL,
)


@dataclass(frozen=True)
class Files:
    results: Path
    csv: Path
    page: Path
    chart: Path
    is_users_folder: bool = False  # anywhere else, these names are ours alone
    force: bool = False

    @classmethod
    def inside(cls, folder: Path, is_users_folder: bool = False, force: bool = False) -> Files:
        results, csv = folder / "results.json", folder / "benchmarks.csv"
        return cls(
            results, csv, folder / "results.md", folder / "chart.svg", is_users_folder, force
        )

    @classmethod
    def headline(cls) -> Files:
        """The checkout's own figures."""
        root = workspace.root()
        stored = cls.inside(root / "benchmarks/sim")
        return cls(stored.results, root / "benchmarks.csv", root / "docs/results.md", stored.chart)

    def require_room(self) -> None:
        """Finds out before the run, and not after it, if the results cannot be stored."""
        self._stored()
        if self.is_users_folder:
            self._transaction(dict.fromkeys([self.results, self.csv, self.page, self.chart], "?"))
        workspace.require_writable(self.results.parent)

    def update(self, fresh: Results) -> None:
        """Merges with what was stored under the same set-up, and rewrites every file."""
        results, stored = Results(fresh.platform, fresh.setup), self._stored()
        # Timings on a host compare only within one run.
        is_like = stored and (stored.setup, stored.platform) == (fresh.setup, fresh.platform)
        if stored and is_like and fresh.taken_on is not HOST:
            results = stored
        results.merge(fresh)
        picture = chart.svg(results)
        link = os.path.relpath(self.chart, self.page.parent) if picture else ""
        texts = {
            self.results: results.as_json(),
            self.csv: pqm4_layout.as_csv(results),
            self.page: report.page(results, link),
            **({self.chart: picture} if picture else {}),
        }
        if self == Files.headline():
            texts |= front_page(results)
        if self.is_users_folder:
            self._transaction(texts).commit()
        else:
            for path, text in texts.items():
                workspace.write_atomically(path, text)
        workspace.write_atomically(_latest_pointer(), str(self.results.resolve()))

    def _stored(self) -> Results | None:
        return Results.read(self.results) if self.results.exists() else None

    def _transaction(self, texts: dict[Path, str]) -> Transaction:
        has_results = self.results.exists()  # pqm4's own benchmarks.csv starts as ours does
        return Transaction(
            self.results.parent,
            {path.name: text for path, text in texts.items()},
            self.force,
            obsolete=[self.chart.name],
            looks_ours=lambda data: has_results and bool(OUR_BEGINNINGS.match(data)),
        )


def front_page(results: Results) -> dict[Path, str]:
    """The README with its table of these results, its chart, and the page beside the papers."""
    readme, picture = workspace.root() / "README.md", tradeoff.svg(results)
    on_their_hashing = Results.read(Files.inside(workspace.root() / "benchmarks/pqm4").results)
    texts = {
        readme: summary.in_readme(readme.read_text(encoding="utf-8"), results, on_their_hashing),
        workspace.root() / "benchmarks/papers.md": papers.page(results),
    }
    return texts | ({Files.headline().chart.with_name("tradeoff.svg"): picture} if picture else {})


def _latest_pointer() -> Path:
    return workspace.build_dir() / "results/latest.txt"


def latest_results() -> Results:
    """Those of the last run, or else those that came with the sources."""
    pointer = _latest_pointer()
    for path in [Path(pointer.read_text(errors="surrogateescape"))] if pointer.exists() else []:
        if path.exists():
            return Results.read(path)
    return Results.read(Files.headline().results)
