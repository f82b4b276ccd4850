"""test.py"""

from __future__ import annotations

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

from anyring.commands.options import add_shared, shares_a_board, targets
from anyring.errors import Failure
from anyring.runners import acvp, checks, rsp
from anyring.runners.jobs import Job, run_checks
from anyring.runners.platforms import Target
from anyring.schemes import SCHEMES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_shared(parser, foreign=True)
    add = parser.add_mutually_exclusive_group().add_argument
    add("--rsp", type=Path, metavar="FILE", help="only replay this file of answers, on one scheme")
    add("--acvp", type=Path, metavar="PATH", help="only replay this file or folder of NIST's ACVP")


def run(options: argparse.Namespace) -> None:
    if options.acvp:
        _replay_acvp(options)
        return
    chosen = targets(options, at_home=True)
    suite: dict[str, Callable[[Target], None]] = {
        "functional tests": checks.functional,
        "100 known answers": checks.known_answers,
        "edge cases": checks.edge_cases,
    }
    if options.rsp:
        scheme, *others = {target.implementation.scheme for target in chosen}
        if others:
            raise Failure("--rsp needs exactly one scheme, as in: --rsp FILE saber")
        records = rsp.read(options.rsp, SCHEMES.get(scheme), chosen[0].implementation.primitive)
        replay = partial(checks.replay_users_file, records=records, source=options.rsp.name)
        suite = {f"{len(records)} records": replay}
    chosen[0].require_port()
    jobs = [
        Job(str(target), f"{title}, on {target.build.platform}", partial(check, target))
        for target in chosen
        for title, check in suite.items()
        # Only our own schemes have answers on file.
        if options.rsp or check is checks.functional or target.implementation.scheme in SCHEMES
    ]
    run_checks(jobs, parallel=not shares_a_board(options))


def _replay_acvp(options: argparse.Namespace) -> None:
    """With no scheme named, cases that are for none of ours are an error too."""
    suites = acvp.read(options.acvp)
    strangers = {name: suite for name, suite in suites.items() if name not in SCHEMES}
    for name, suite in strangers.items():
        for reason, count in suite.unrunnable.items():
            print(f"not run {name}: {count} cases, because {reason}", flush=True)
    named = [] if options.exclude else [name.partition("/")[0] for name in options.schemes]
    if absent := [name for name in named if name in SCHEMES and name not in suites]:
        raise Failure(f"{options.acvp} has no cases for {', '.join(absent)}")
    chosen = [t for t in targets(options, at_home=True) if t.implementation.scheme in suites]
    if not chosen:
        raise Failure(f"{options.acvp} has no cases for any of these implementations")
    chosen[0].require_port()
    jobs = [
        Job(
            str(target),
            f"ACVP cases, on {target.build.platform}",
            partial(acvp.replay, target, suites[target.implementation.scheme]),
        )
        for target in chosen
    ]
    run_checks(jobs, parallel=not shares_a_board(options))
    if strangers and not named:
        raise Failure(f"but the cases for {', '.join(strangers)} were not run")
