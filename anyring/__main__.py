"""The `anyring` command. The top-level scripts are its subcommands."""

from __future__ import annotations

import argparse
import importlib
import io
import os
import signal
import sys

from anyring import bootstrap, version, workspace
from anyring.errors import Failure

COMMANDS = {
    "test": "run the functional tests and the known answers",
    "testvectors": "compare each implementation's output with the portable code's",
    "benchmark": "measure cycles, stack and flash",
    "check": "follow secrets through the Cortex-M4 binary, and report each leak",
    "time": "model the cycles, stack and flash of one function on the Cortex-M4",
    "convert": "print the latest benchmark results as CSV or Markdown",
    "export": "write implementations into pqm4, SUPERCOP or any other project",
    "embed": "turn a public key into a C array for firmware",
    "build": "build every program",
    "generate": "write a bound-checked multiplier for any ring",
    "plan": "rank the ways to multiply in a ring",
    "bounds": "print the bounds report of the schemes' kernels",
    "lazy": "compare naive, constant-time and lazy NTTs in portable C",
}


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # as stderr does, for any name and any terminal
        sys.stdout.reconfigure(errors="backslashreplace")
    overview = argparse.ArgumentParser(
        prog="anyring",
        description="Saber, NTRU, LAC, ML-KEM and ML-DSA for pqm4 and SUPERCOP.",
        usage="anyring COMMAND [-h] ...\n       anyring --version",
        epilog="commands:\n" + "\n".join(f"  {name:<12} {text}" for name, text in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    if sys.argv[1:] == ["--version"]:  # not an action of argparse, as that would always run Git
        print(version.description())
        return
    overview.add_argument("command", choices=COMMANDS, metavar="COMMAND")
    name = overview.parse_args(sys.argv[1:2]).command
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        command = importlib.import_module(f"anyring.commands.{name}")
        parser = argparse.ArgumentParser(prog=f"anyring {name}", description=COMMANDS[name])
        command.add_arguments(parser)
        command.run(parser.parse_intermixed_args(sys.argv[2:]))
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(128 + signal.SIGPIPE)
    except (Failure, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        sys.exit(128 + signal.SIGINT)


if __name__ == "__main__":
    # In a checkout, `python3 -m anyring` sets up its environment first, as the scripts do.
    if workspace.is_checkout() and not bootstrap.has(bootstrap.requirements(develop=False)):
        bootstrap.run(["-m", "anyring", *sys.argv[1:]])
    main()
