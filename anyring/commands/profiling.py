"""The arguments that ask for a profile, which `benchmark` and `time` share."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Mapping
from pathlib import Path

from anyring.errors import Failure
from anyring.runners.benchmark import callgrind, profile
from anyring.runners.transaction import Transaction
from anyring.simulator.profile import Profile


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--profile", action="store_true", help="print calls and cycles by function")
    add("--lines", metavar="FUNCTION", help="print its cycles by source line, with the reasons")
    add("--instructions", metavar="FUNCTION", help="likewise, by instruction")
    add("--callgrind", type=Path, metavar="DIR", help="write the profile there, for a viewer")
    add("--force", action="store_true", help="replace files that anyring did not write")


def wants_detail(options: argparse.Namespace) -> bool:
    return bool(options.lines or options.instructions or options.callgrind)


def show(options: argparse.Namespace, profiles: Mapping[str, Profile], runs: int) -> None:
    """`profiles` are by title, and each is the sum of that many runs."""
    for title, each in profiles.items() if options.profile else ():
        print(f"{heading(title, each.cycles, runs)}\n\n{profile.by_function(each)}\n")
    views = [(options.lines, profile.by_line), (options.instructions, profile.by_instruction)]
    for name, view in (pair for pair in views if pair[0]):
        found = {title: profile.instructions_of(each, name) for title, each in profiles.items()}
        if not any(found.values()):
            raise Failure(
                f'no function "{name}" ran, unless inlined; --profile lists those that did'
            )
        for title, instructions in (pair for pair in found.items() if pair[1]):
            cycles = sum(cost.cycles for cost in instructions.values())
            print(heading(f"{title}, within {name}", cycles, runs))
            print(f"\n{view(profiles[title], instructions)}\n")
    if options.callgrind:
        files = {_file_name(title): callgrind.text(each, title) for title, each in profiles.items()}
        Transaction(options.callgrind, files, options.force, obsolete=()).commit()
        print(f"Wrote {', '.join(files)} in {options.callgrind}", file=sys.stderr)


def heading(title: str, cycles: int, runs: int) -> str:
    basis = "in 1 run" if runs == 1 else f"the sum of {runs:,} runs"
    return f"## {title}: {cycles:,} modelled cycles, {basis}"


def _file_name(title: str) -> str:
    return "callgrind.out." + title.replace("/", ".").replace(", ", ".")
