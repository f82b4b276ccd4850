"""anyring plan"""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from anyring.backends import CORTEX_M4
from anyring.errors import Failure
from anyring.generator import request
from anyring.generator.core.bounds import BoundError
from anyring.generator.product import Product
from anyring.table import markdown

if TYPE_CHECKING:
    from anyring.generator.planner import Choice

_ROWS = 12


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--ring", required=True, help='x^n + 1, x^n - 1 or a trinomial, as in "x^761-x-1"')
    add(
        "--modulus",
        metavar="Q",
        help="from 2 to 2^32, prime or not; or write the ring as Z_Q[x]/(...)",
    )
    add("--small", metavar="BOUND", help="on the second operand's coefficients; default: none")
    add("--weight", metavar="COUNT", help="most non-zero coefficients of the second operand")
    add("--products", metavar="COUNT", default="1", help="how many to add up; default: 1")
    add("--centred", action="store_true", help="operands lie in [-Q/2, Q/2); default: [-Q/2, Q)")
    add("--int8", action="store_true", help="the second operand is an array of int8_t")
    add("--accumulate", action="store_true", help="add the result to out")
    add("--target", choices=request.TARGETS, default="c", help="default: c")


def product_of(options: argparse.Namespace) -> Product:
    values = (options.ring, options.modulus, options.small, options.weight, options.products)
    return request.parse_product(
        *values, wide=not options.centred, int8=options.int8, accumulate=options.accumulate
    )


def choose(name: str, product: Product, target: str) -> Choice:
    from anyring.generator import planner  # slow to import, so only once the request is accepted

    try:
        return planner.choose(name, product, target)
    except BoundError as error:
        raise Failure(str(error)) from None


def run(options: argparse.Namespace) -> None:
    product = product_of(options)
    choice = choose("poly_mul", product, options.target)
    unit = "estimated cycles" if options.target == CORTEX_M4.name else "operations"
    rows = [[each.plan, each.cost, each.rough_cost] for each in choice.candidates]
    shown = [row for index, row in enumerate(rows) if index < _ROWS or row[1]]
    print(f"{product}. The worst coefficient is ±{product.worst:,}.\n")
    print(markdown(["candidate", unit, "rough cost"], shown))
    if len(rows) > len(shown):
        print(f"... and {len(rows) - len(shown)} more, which were not priced.")
    print(f"\nThe first wins. {choice.reason}")
