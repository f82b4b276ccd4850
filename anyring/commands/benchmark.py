"""benchmarks.py"""

from __future__ import annotations

import argparse
import os
import re
import sys
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path

from anyring import tools, workspace
from anyring.commands import profiling
from anyring.commands.options import add_shared, build_of, targets
from anyring.errors import Failure
from anyring.platforms import AARCH64, SIM
from anyring.runners.benchmark import baseline, measure, peers, profile, report, session, summary
from anyring.runners.benchmark.results import Results
from anyring.runners.benchmark.storing import Files
from anyring.runners.jobs import Job, run_checks
from anyring.runners.platforms import Target
from anyring.runners.vectors import checks
from anyring.simulator.profile import Profile

# Each switch, and the measurements that it turns off.
SWITCHES = {
    "nospeed": ("speed", "expanded", "kernels", "multipliers", "small", "no_fpu"),
    "nohashing": ("hashing",),
    "nostack": ("stack", "defaults"),
    "nosize": ("size",),
}


def percentage(text: str) -> Fraction:
    if not re.fullmatch(r"([0-9]{1,9}\.?[0-9]{0,9}|\.[0-9]{1,9})%?", text):
        raise argparse.ArgumentTypeError(f"expected a percentage such as 2 or 0.5, not {text!r}")
    return Fraction(text.removesuffix("%"))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_shared(parser, foreign=True)
    parser.set_defaults(iterations=None)
    for switch, names in SWITCHES.items():
        parser.add_argument(f"--{switch}", action="store_true", help=f"skip {', '.join(names)}")
    add = parser.add_argument
    add("--peers", action="store_true", help="add PQClean, AWS-LC and libcrux; needs cargo")
    add("--output", type=Path, metavar="DIR", help="write the results here")
    add("--baseline", type=Path, metavar="RESULTS",
        help="print what changed since this results.json, or the one in this folder")  # fmt: skip
    add("--tolerance", type=percentage, metavar="PERCENT",
        help="fail if cycles, stack or flash grew by more than this")  # fmt: skip
    profiling.add_arguments(parser)


def run(options: argparse.Namespace) -> None:
    only_profiles = options.profile or profiling.wants_detail(options)
    if options.profile and options.platform not in (SIM.name, AARCH64.name):
        raise Failure("--profile needs a simulated core: the platform must be sim or aarch64")
    if profiling.wants_detail(options) and options.platform != SIM.name:
        raise Failure("--lines, --instructions and --callgrind need the platform sim")
    if only_profiles and options.baseline:
        raise Failure("a profile measures nothing to compare with --baseline; ask for one of them")
    before = _read_baseline(options)
    chosen = targets(options)
    if chosen[0].platform is AARCH64:
        tools.require("llvm-mca")
    rivals = peers.peers_of(chosen) if options.peers else []
    chosen = [measure.on_equal_terms(target) for target in chosen]
    if only_profiles:
        _print_profiles(options, chosen + rivals)
        return
    if options.iterations is None:
        chosen, rivals = (list(map(_with_usual_runs, group)) for group in (chosen, rivals))
    names = [name for s, group in SWITCHES.items() if not getattr(options, s) for name in group]
    if not names:
        raise Failure("every measurement is switched off")
    chosen[0].require_port()
    results = Results.empty(build_of(options))
    files = _files(options)
    files.require_room()
    _interoperate(chosen, rivals)
    try:
        session.measure(chosen + rivals, names, results)
    finally:
        if results.entries:
            print(summary.for_terminal(results) if sys.stdout.isatty() else report.page(results))
            _store(results, files, _baseline_path(options))
    if before:
        print(baseline.page(before, results))
    if before and options.tolerance is not None:
        baseline.enforce(before, results, options.tolerance)


def _with_usual_runs(target: Target) -> Target:
    if target.implementation.primitive != "crypto_sign":
        return target
    return replace(target, build=replace(target.build, iterations=measure.SIGNATURE_RUNS))


def _baseline_path(options: argparse.Namespace) -> Path | None:
    path: Path | None = options.baseline
    return Files.inside(path).results if path and path.is_dir() else path


def _read_baseline(options: argparse.Namespace) -> Results | None:
    if not (path := _baseline_path(options)):
        if options.tolerance is not None:
            raise Failure("--tolerance needs --baseline")
        return None
    before, platform = Results.read(path), build_of(options).platform
    if before.platform != platform:
        raise Failure(f"{path} was measured on {before.platform}, and this run is on {platform}")
    return before


def _store(results: Results, files: Files, baseline_path: Path | None) -> None:
    """Never over the baseline, or a run that failed would pass when it is repeated."""
    if baseline_path and files.results.exists() and files.results.samefile(baseline_path):
        print(f"Wrote nothing, so that the baseline {baseline_path} stays", file=sys.stderr)
    else:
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
    standard = not (build.variant or options.extra) and build.is_for(SIM)
    if options.output:
        return Files.inside(options.output, is_users_folder=True, force=options.force)
    if standard and workspace.is_checkout() and os.access(Files.headline().page.parent, os.W_OK):
        return Files.headline()
    workspace.require_writable(workspace.build_dir(), workspace.BUILD_DIR_ADVICE)
    return Files.inside(workspace.build_dir() / "results" / build.folder.name)


def _print_profiles(options: argparse.Namespace, chosen: list[Target]) -> None:
    profiles: dict[str, Profile] = {}
    for target in chosen:
        for operation, runs in measure.intervals(target).items():
            title = f"{target}, {operation}"
            for details in (each.details for each in runs if each.details):
                profiles.setdefault(title, Profile(details.image)).add(details)
            if title not in profiles:  # the model of AArch64 follows no calls
                cycles = sum((each.profile for each in runs), Counter[str]())
                print(profiling.heading(title, cycles.total(), len(runs)), end="\n\n")
                print(profile.own_cycles_only(cycles), end="\n\n")
    profiling.show(options, profiles, options.iterations or 1)
