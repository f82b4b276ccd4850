"""convert_benchmarks.py"""

from __future__ import annotations

import argparse

from anyring.runners.benchmark import pqm4_layout, report, storing

FORMATS = {"csv": pqm4_layout.as_csv, "md": pqm4_layout.as_markdown, "tex": report.as_latex}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("format", choices=FORMATS)


def run(options: argparse.Namespace) -> None:
    print(FORMATS[options.format](storing.latest_results()), end="")
