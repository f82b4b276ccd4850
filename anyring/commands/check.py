"""anyring check"""

from __future__ import annotations

import argparse
import textwrap
from functools import partial

from anyring.commands.options import add_building, add_selection, targets
from anyring.errors import Failure
from anyring.runners.jobs import Job, outcomes
from anyring.runners.secrecy.findings import Allowances, Verdict, check


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_selection(parser, foreign=True)
    add_building(parser, foreign=True)
    add = parser.add_argument
    add("--allow", action="append", default=[], metavar="FUNCTION",
        help="report no leak in it or its callees, and take what it returns as public")  # fmt: skip
    add("--allow-leftovers", action="store_true", help="report no secrets left on the stack")
    add("--aligned", action="store_true", help="pass buffers only at word-aligned addresses")


def run(options: argparse.Namespace) -> None:
    chosen = targets(options)
    if options.extra and not options.schemes:
        chosen = [target for target in chosen if not target.implementation.is_own]
    allowances = Allowances(tuple(options.allow), options.allow_leftovers, options.aligned)
    jobs = [Job(str(target), "check", partial(check, target, allowances)) for target in chosen]
    failures, known = 0, set()
    for job, outcome in outcomes(jobs):
        if isinstance(outcome, Failure):
            print(f"FAILED  {job.subject}: {outcome}", flush=True)
        else:
            print(_report(job.subject, outcome), flush=True)
            known |= outcome.known
        failures += isinstance(outcome, Failure) or bool(outcome.findings)
    for name in sorted(set(options.allow) - known):
        print(f"note: --allow {name} matched no function")
    if failures:
        raise Failure(f"{failures} of {len(jobs)} failed")
    print(f"all {len(jobs)} passed")


def _report(subject: str, verdict: Verdict) -> str:
    excused = f"; leaks are allowed in {', '.join(sorted(verdict.excused))}" * bool(verdict.excused)
    count = len(verdict.findings)
    if not count:
        return f"ok      {subject}: nothing found{excused}"
    heading = f"FAILED  {subject}: {count} {'finding' if count == 1 else 'findings'}{excused}"
    return "\n".join([heading, *(textwrap.indent(str(each), "  ") for each in verdict.findings)])
