"""test.py"""

from __future__ import annotations

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

from anyring.commands.options import add_shared, shares_a_board, targets
from anyring.errors import Failure
from anyring.runners import checks, rsp
from anyring.runners.jobs import Job, run_checks
from anyring.runners.platforms import Target
from anyring.schemes import SCHEMES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_shared(parser, foreign=True)
    parser.add_argument(
        "--rsp", type=Path, metavar="FILE", help="only replay this NIST file, on one scheme"
    )


def run(options: argparse.Namespace) -> None:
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
        replay = partial(checks.replay, records=records, source=options.rsp.name)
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
