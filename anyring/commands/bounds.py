"""anyring bounds"""

from __future__ import annotations

import argparse

from anyring.errors import Failure
from anyring.generator import kernel_claims, kernel_proofs
from anyring.generator.core.report import bounds_report, scope
from anyring.runners import implementations
from anyring.schemes import SCHEMES, Scheme
from anyring.table import markdown


def add_arguments(parser: argparse.ArgumentParser) -> None:
    help_text = "or SCHEME/IMPLEMENTATION; default: all"
    parser.add_argument("schemes", nargs="*", metavar="SCHEME", help=help_text)


def run(options: argparse.Namespace) -> None:
    chosen = implementations.select(options.schemes)
    reports = [implementation_report(SCHEMES[each.scheme], each.name) for each in chosen]
    if not any(reports):
        raise Failure("none of these implementations has generated kernels")
    print("\n".join(filter(None, reports)), end="")


def implementation_report(scheme: Scheme, implementation: str) -> str:
    """Empty if the implementation has no generated kernel."""
    proofs = kernel_proofs(scheme, implementation)
    if not proofs:
        return ""
    rows = [[str(x.product), ", ".join(x.called)] for x in kernel_claims(scheme, implementation)]
    preface = f"{scope('make verify')}\n\n{markdown(['product', 'its kernels'], rows, 2)}"
    return bounds_report(f"{scheme.name}/{implementation}", proofs, preface)
