"""anyring bounds"""

from __future__ import annotations

import argparse

from anyring.errors import Failure
from anyring.generator.report import implementation_report
from anyring.runners import implementations
from anyring.schemes import SCHEMES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    help_text = "or SCHEME/IMPLEMENTATION; default: all"
    parser.add_argument("schemes", nargs="*", metavar="SCHEME", help=help_text)


def run(options: argparse.Namespace) -> None:
    chosen = implementations.select(options.schemes)
    reports = [implementation_report(SCHEMES[each.scheme], each.name) for each in chosen]
    if not any(reports):
        raise Failure("none of these implementations has generated kernels")
    print("\n".join(filter(None, reports)), end="")
