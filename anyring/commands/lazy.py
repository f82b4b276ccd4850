"""anyring lazy"""

from __future__ import annotations

import argparse

from anyring.platforms import HOST, SIM
from anyring.runners.benchmark import lazy

_PLATFORMS = (SIM.name, HOST.name)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-p", "--platform", choices=_PLATFORMS, help="default: both")


def run(options: argparse.Namespace) -> None:
    for platform in [options.platform] if options.platform else _PLATFORMS:
        print(lazy.table(platform), flush=True)
