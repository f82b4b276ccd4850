"""benchmarks.py"""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path

from anyring import workspace
from anyring.commands.options import add_shared, build_of, targets
from anyring.errors import Failure
from anyring.runners import table
from anyring.runners.benchmark import measure, report, session
from anyring.runners.benchmark.results import Results
from anyring.runners.benchmark.session import Files
from anyring.runners.platforms import Target

# Each switch, and the measurements that it turns off.
SWITCHES = {
    "nospeed": ("speed", "kernels"),
    "nohashing": ("hashing",),
    "nostack": ("stack",),
    "nosize": ("size",),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_shared(parser, foreign=True)
    for switch, names in SWITCHES.items():
        parser.add_argument(f"--{switch}", action="store_true", help=f"skip {', '.join(names)}")
    parser.add_argument("--profile", action="store_true", help="only print cycles by function")
    parser.add_argument("--output", type=Path, metavar="DIR", help="write the results here")


def run(options: argparse.Namespace) -> None:
    if options.profile and options.platform != "sim":
        raise Failure("--profile needs the simulated board: leave out --platform")
    chosen = targets(options)
    if options.profile:
        for target in chosen:
            _print_profile(target)
        return
    names = [name for s, group in SWITCHES.items() if not getattr(options, s) for name in group]
    if not names:
        raise Failure("every measurement is switched off")
    chosen[0].require_port()
    results = Results.empty(build_of(options))
    files = _files(options)
    try:
        session.measure(chosen, names, results)
    finally:
        if results.entries:
            print(report.page(results))
            files.update(results)
            print(f"Wrote {files.csv} and {files.page}", file=sys.stderr)


def _files(options: argparse.Namespace) -> Files:
    """Only a standard run replaces the checkout's own figures."""
    build = build_of(options)
    standard = not (build.variant or options.extra) and build.platform == "sim"
    if options.output:
        files = Files.inside(options.output)
    elif standard and workspace.is_checkout() and os.access(Files.headline().page.parent, os.W_OK):
        files = Files.headline()
    else:
        files = Files.inside(workspace.build_dir() / "results" / build.folder.name)
    # Find out now, and not after the run, if the results cannot be stored.
    files.results.parent.mkdir(parents=True, exist_ok=True)
    if files.results.exists():
        Results.read(files.results)
    return files


def _print_profile(target: Target) -> None:
    for operation, cycles in measure.profile(target).items():
        total = sum(cycles.values())
        rows = [(name, spent, f"{spent / total:.1%}") for name, spent in cycles.most_common()]
        print(f"## {target}, {operation}: {total:,} modelled cycles, with randombytes\n")
        print(table.markdown(["function", "modelled cycles", "share"], rows), end="\n\n")
