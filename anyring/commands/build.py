"""build_everything.py"""

from __future__ import annotations

import argparse
from functools import partial

from anyring.commands.options import add_shared, build_of
from anyring.errors import Failure
from anyring.runners import implementations
from anyring.runners.jobs import Job, run_checks

add_arguments = add_shared


def run(options: argparse.Namespace) -> None:
    build = build_of(options)
    chosen = implementations.select(options.schemes, options.exclude)
    jobs = [
        Job(str(each), f"built for {build.platform}", partial(build.make, ["programs"], each))
        for each in chosen
        if each.runs_on(build.platform)
    ]
    if not jobs:
        raise Failure(f"none of these implementations is for {build.platform}")
    run_checks(jobs, parallel=False)  # make is parallel itself
    print(f"The programs are in {build.folder}")
