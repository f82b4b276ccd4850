"""benchmarks.py"""

from __future__ import annotations

import argparse
import os
import sys
from functools import partial
from pathlib import Path

from anyring import table, tools, workspace
from anyring.commands.options import add_shared, build_of, targets
from anyring.errors import Failure
from anyring.runners import checks
from anyring.runners.benchmark import measure, peers, report, session
from anyring.runners.benchmark.results import Results
from anyring.runners.benchmark.session import Files
from anyring.runners.jobs import Job, run_checks
from anyring.runners.platforms import Target

# Each switch, and the measurements that it turns off.
SWITCHES = {
    "nospeed": ("speed", "kernels", "multipliers"),
    "nohashing": ("hashing",),
    "nostack": ("stack",),
    "nosize": ("size",),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_shared(parser, foreign=True)
    for switch, names in SWITCHES.items():
        parser.add_argument(f"--{switch}", action="store_true", help=f"skip {', '.join(names)}")
    parser.add_argument("--profile", action="store_true", help="only print cycles by function")
    parser.add_argument("--peers", action="store_true", help="add PQClean's code; needs cargo")
    parser.add_argument("--output", type=Path, metavar="DIR", help="write the results here")


def run(options: argparse.Namespace) -> None:
    if options.profile and options.platform not in ("sim", "aarch64"):
        raise Failure("--profile needs a simulated core: the platform must be sim or aarch64")
    chosen = targets(options)
    tools.require(*["llvm-mca"] * (chosen[0].build.platform == "aarch64"))
    rivals = peers.peers_of(chosen) if options.peers else []
    if options.profile:
        for target in chosen + rivals:
            _print_profile(target)
        return
    names = [name for s, group in SWITCHES.items() if not getattr(options, s) for name in group]
    if not names:
        raise Failure("every measurement is switched off")
    chosen[0].require_port()
    results = Results.empty(build_of(options))
    files = _files(options)
    _interoperate(chosen, rivals)
    try:
        session.measure(chosen + rivals, names, results)
    finally:
        if results.entries:
            print(report.page(results))
            files.update(results)
            print(f"Wrote {files.csv} and {files.page}", file=sys.stderr)


def _interoperate(chosen: list[Target], rivals: list[Target]) -> None:
    jobs = [
        Job(str(ours), f"interoperates with {peer}", partial(checks.interoperate, ours, peer))
        for peer in rivals
        for ours in chosen
        if ours.implementation.scheme == peer.implementation.scheme
    ]
    if jobs:
        run_checks(jobs)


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
        print(f"## {target}, {operation}: {total:,} modelled cycles\n")
        print(table.markdown(["function", "modelled cycles", "share"], rows), end="\n\n")
