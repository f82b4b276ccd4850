"""testvectors.py"""

from __future__ import annotations

import argparse
from functools import partial

from anyring.commands.options import add_shared, shares_a_board, targets
from anyring.runners.jobs import Job, run_checks
from anyring.runners.vectors import checks

add_arguments = add_shared


def run(options: argparse.Namespace) -> None:
    title = f"test vectors, on {options.platform}"
    chosen = targets(options)
    chosen[0].require_port()
    jobs = [Job(str(target), title, partial(checks.testvectors, target)) for target in chosen]
    run_checks(jobs, parallel=not shares_a_board(options))
