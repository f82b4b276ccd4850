"""test.py"""

from __future__ import annotations

import argparse
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from anyring.commands.options import add_shared, shares_a_board, targets
from anyring.errors import Failure
from anyring.runners.jobs import Job, outcomes, run_checks
from anyring.runners.platforms import Target
from anyring.runners.vectors import acvp, acvp_response, checks, rsp, suites, wycheproof
from anyring.schemes import SCHEMES, ModuleLattice


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_shared(parser, foreign=True)
    add = parser.add_mutually_exclusive_group().add_argument
    add("--rsp", type=Path, metavar="FILE", help="only replay this file of answers, on one scheme")
    add("--acvp", type=Path, metavar="PATH", help="only replay this file or folder of NIST's ACVP")
    add("--wycheproof", type=Path, metavar="PATH", help="likewise for Wycheproof's files")
    parser.add_argument("--response", type=Path, metavar="FILE",
                        help="with --acvp: answer that prompt, in this new file")  # fmt: skip


def run(options: argparse.Namespace) -> None:
    if options.response:
        _respond(options)
    elif options.acvp:
        _replay(options, "ACVP", options.acvp, acvp.read(options.acvp))
    elif options.wycheproof:
        _replay(options, "Wycheproof", options.wycheproof, wycheproof.read(options.wycheproof))
    else:
        _test(options)


def _test(options: argparse.Namespace) -> None:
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


def _replay(
    options: argparse.Namespace, kind: str, path: Path, found: dict[str, suites.Suite]
) -> None:
    """With no scheme named, cases that are for none of ours are an error too."""
    strangers = {name: suite for name, suite in found.items() if not _is_standard(name)}
    for name, suite in strangers.items():
        for reason, count in suite.unrunnable.items():
            print(f"not run {name}: {count} cases, because {reason}", flush=True)
    named = [] if options.exclude else [name.partition("/")[0] for name in options.schemes]
    if absent := [name for name in named if name in SCHEMES and name not in found]:
        raise Failure(f"{path} has no cases for {', '.join(absent)}")
    chosen = [t for t in targets(options, at_home=True) if t.implementation.scheme in found]
    if not chosen:
        raise Failure(f"{path} has no cases for any of these implementations")
    chosen[0].require_port()
    jobs = [
        Job(
            str(target),
            f"{kind} cases, on {target.build.platform}",
            partial(suites.replay, target, found[target.implementation.scheme]),
        )
        for target in chosen
    ]
    run_checks(jobs, parallel=not shares_a_board(options))
    if strangers and not named:
        raise Failure(f"but the cases for {', '.join(strangers)} were not run")


def _is_standard(name: str) -> bool:
    return isinstance(SCHEMES.get(name), ModuleLattice)


def _respond(options: argparse.Namespace) -> None:
    """Where a scheme has several implementations, they must agree."""
    if not options.acvp:
        raise Failure("--response needs --acvp, with the prompt to answer")
    if os.path.lexists(path := options.response):
        raise Failure(f"{path} exists; --response writes only a new file")
    if not path.parent.is_dir():
        raise Failure(f"there is no folder {path.parent}")
    response = acvp_response.Response(options.acvp)
    chosen = [
        t for t in targets(options, at_home=True) if t.implementation.scheme in response.cases
    ]
    scheme_of = {str(target): target.implementation.scheme for target in chosen}
    if absent := sorted(response.cases.keys() - scheme_of.values()):
        raise Failure(f"the prompt also asks for {' and '.join(absent)}: name an implementation")
    chosen[0].require_port()
    jobs = [
        Job(
            str(t),
            t.build.platform,
            partial(acvp_response.answer, t, response.cases[scheme_of[str(t)]]),
        )
        for t in chosen
    ]
    answers: dict[str, list[acvp_response.Answer]] = {}
    for job, outcome in outcomes(jobs, parallel=not shares_a_board(options)):
        if isinstance(outcome, Failure):
            raise Failure(f"{job.subject}: {outcome}")
        if answers.setdefault(scheme_of[job.subject], outcome) != outcome:
            raise Failure(f"{job.subject} disagrees with another implementation")
        print(f"{job.subject}: {len(outcome)} cases answered, on {job.title}", flush=True)
    if response.of_other_lengths:
        print(f"{response.of_other_lengths} key(s) fail by their length, which no function saw")
    text = response.text(answers)
    with path.open("x", encoding="ascii") as stream:
        stream.write(text)
    print(f"Wrote {path}")
