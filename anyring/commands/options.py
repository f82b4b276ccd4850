"""The arguments that pqm4's runners share, and the targets that they select."""

from __future__ import annotations

import argparse
import re
import sys
from decimal import Decimal
from pathlib import Path

from anyring import tools
from anyring.errors import Failure
from anyring.platforms import PLATFORMS, SIM
from anyring.runners import host, implementations
from anyring.runners.build import Build
from anyring.runners.platforms import SILENT_SECONDS, Target
from anyring.simulator.cortex_m4 import MOST_KIB
from anyring.simulator.watchdog import MOST_CYCLES


def positive(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 10**6:
        raise argparse.ArgumentTypeError(f"expected a whole number from 1 to 999999, not {text!r}")
    return int(text)


def kibibytes(text: str) -> int:
    if not re.fullmatch("[0-9]{1,9}", text) or not 0 < int(text) <= MOST_KIB:
        raise argparse.ArgumentTypeError(f"expected KiB, from 1 to {MOST_KIB}, not {text!r}")
    return int(text)


def cycles(text: str) -> int:
    if not re.fullmatch(r"[1-9][0-9]{0,17}|[1-9](\.[0-9]{1,9})?[eE]1?[0-9]", text):
        raise argparse.ArgumentTypeError(f"expected a count such as 5000000 or 5e6, not {text!r}")
    return int(Decimal(text))


def add_shared(parser: argparse.ArgumentParser, *, foreign: bool = False) -> None:
    """With `foreign`, the command also takes other people's code."""
    add_selection(parser, foreign=foreign)
    add_building(parser, foreign=foreign)
    add = parser.add_argument
    add("-p", "--platform", choices=PLATFORMS, default=SIM.name, help="default: %(default)s")
    add("-u", "--uart", default=Target.uart, help=f"a board's port; default: {Target.uart}")
    add("--no-aio", action="store_true", help="no effect: files are always compiled one by one")


def add_selection(parser: argparse.ArgumentParser, *, foreign: bool) -> None:
    parser.set_defaults(extra=[], uart=Target.uart)
    add = parser.add_argument
    add("schemes", nargs="*", metavar="SCHEME", help="or SCHEME/IMPLEMENTATION; default: all")
    add("--exclude", action="store_true", help="take every scheme but those named")
    add(
        "-i",
        "--iterations",
        type=positive,
        default=1,
        help="runs; default: 1, or 20 to time a signer",
    )
    if foreign:
        add("--extra", type=Path, action="append", metavar="DIR",
            help="also take this pqm4-style directory, <scheme>/<implementation>")  # fmt: skip


def add_building(parser: argparse.ArgumentParser, *, foreign: bool) -> None:
    parser.set_defaults(platform=SIM.name, iterations=1, common=None, ram=None, flash=None)
    add = parser.add_argument
    add("-o", "--opt", choices=("speed", "size", "debug"), default="speed", help="-O3, -Os or -O0")
    add("-l", "--lto", action="store_true", help="use link-time optimisation")
    add("--max-cycles", type=cycles, default=MOST_CYCLES, metavar="N",
        help="how long a simulated core may run without output; default: 1e11")  # fmt: skip
    add("--timeout", type=positive, metavar="SECONDS",
        help=f"the same by the clock; default: {SILENT_SECONDS}, or none on a simulated core",
    )  # fmt: skip
    if foreign:
        add("--common", type=Path, metavar="DIR", help="link this pqm4 tree's hashing and AES")
        add("--ram", type=kibibytes, metavar="KIB",
            help="of the simulated board; default: 640, or 112 for anyring's code")  # fmt: skip
        add("--flash", type=kibibytes, metavar="KIB", help="likewise; default: 2048, or 1024")


def build_of(options: argparse.Namespace) -> Build:
    common = options.common.resolve() if options.common else None
    if (options.ram or options.flash) and options.platform != SIM.name:
        raise Failure("--ram and --flash size the simulated board: the platform must be sim")
    return Build(
        host.native(options.platform),
        options.opt,
        options.lto,
        common=common,
        iterations=options.iterations or 1,
        ram_kib=options.ram,
        flash_kib=options.flash,
    )


def targets(options: argparse.Namespace, *, at_home: bool = False) -> list[Target]:
    """With `at_home`, the default platform gives way to the quickest for each back end."""
    found = []
    for each in implementations.select(options.schemes, options.exclude, options.extra):
        target = Target(each, build_of(options), options.uart, options.timeout, options.max_cycles)
        if at_home and options.platform == SIM.name and each.is_own:
            target = target.on(host.native(each.instruction_set.home))
        if each.runs_on(target.build.platform) and each.obstacle:
            print(f"skipped {each}: {each.obstacle}", file=sys.stderr)
        elif each.runs_on(target.build.platform):
            found.append(target)
    if not found:
        raise Failure(f"none of these implementations runs on {options.platform} here")
    # Install what is missing now, and not in several workers at once.
    tools.require(*sorted({tool for target in found for tool in target.tools}))
    return found


def shares_a_board(options: argparse.Namespace) -> bool:
    return bool(PLATFORMS[options.platform].flasher)
