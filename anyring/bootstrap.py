"""Lets a checkout run with nothing activated: it makes .venv if this Python lacks a dependency.

    python3 -m anyring.bootstrap [--develop] [--verify] ARGUMENTS...

That runs `python ARGUMENTS...` there. Each flag adds that list of pyproject.toml's.

This runs before the environment exists, so it uses only the standard library.
"""

from __future__ import annotations

import fcntl
import importlib.util
import os
import re
import shlex
import subprocess
import sys
from importlib import metadata
from itertools import takewhile
from pathlib import Path
from typing import NoReturn

from anyring import tools, workspace
from anyring.errors import Failure

__all__ = ["interpreter", "requirements", "run", "script"]

ROOT = Path(__file__).resolve().parent.parent
OLDEST_PYTHON = (3, 10)


def requirements(develop: bool, verify: bool = False) -> list[str]:
    """From pyproject.toml. Python 3.10 has no TOML reader."""
    lists = {"dependencies": True, "develop": develop, "verify": verify}
    names = "|".join(name for name, is_wanted in lists.items() if is_wanted)
    text = (ROOT / "pyproject.toml").read_text(encoding="utf-8")
    bodies = re.findall(rf"^(?:{names}) = \[$(.*?)^\]", text, re.MULTILINE | re.DOTALL)
    return re.findall(r'^ +"(.+?)"', "".join(bodies), re.MULTILINE)


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]


def _is_installed(requirement: str) -> bool:
    """For a line of the form name>=oldest or name>=oldest,<beyond."""
    name, oldest, *beyond = re.split(r">=|,<", requirement)
    try:
        version = _numbers(metadata.version(name))
    except metadata.PackageNotFoundError:
        return False
    return version >= _numbers(oldest) and all(version < _numbers(limit) for limit in beyond)


def has(wanted: list[str]) -> bool:
    """Whether this Python meets these requirements."""
    return all(_is_installed(line) for line in wanted)


def _create(environment: Path, wanted: list[str]) -> None:
    print(f"Installing the Python dependencies into {environment}", file=sys.stderr)
    if not (environment / "bin/pip").exists():
        if not importlib.util.find_spec("ensurepip"):
            tools.install(["python3-venv"])
        subprocess.run([sys.executable, "-m", "venv", str(environment)], check=True)
    pip = [str(environment / "bin/python"), "-m", "pip", "--disable-pip-version-check"]
    subprocess.run([*pip, "install", "-q", *wanted], check=True)


def interpreter(wanted: list[str]) -> str:
    """A Python that meets these requirements."""
    if sys.version_info < OLDEST_PYTHON:
        raise Failure("anyring needs Python {}.{} or later".format(*OLDEST_PYTHON))
    if has(wanted):
        return sys.executable
    home = ROOT if os.access(ROOT, os.W_OK) else ROOT / os.environ.get("BUILD_DIR", "build")
    environment = home / ".venv"
    python = environment / "bin/python"
    workspace.require_writable(environment, workspace.BUILD_DIR_ADVICE)
    environment.mkdir(parents=True, exist_ok=True)
    with (environment / "installed.txt").open("a+") as record:
        fcntl.flock(record, fcntl.LOCK_EX)
        record.seek(0)
        if not (python.exists() and set(wanted) <= set(record.read().split())):
            _create(environment, wanted)
            record.write("".join(f"{line}\n" for line in wanted))
    return str(python)


def run(arguments: list[str], develop: bool = False, verify: bool = False) -> NoReturn:
    """Replaces this process with `python ARGUMENTS...`."""
    try:
        python = interpreter(requirements(develop, verify))
    except subprocess.CalledProcessError as error:
        sys.exit(f"set-up failed. To try again by hand, run:\n{shlex.join(error.cmd)}")
    except (Failure, OSError) as error:
        sys.exit(str(error))
    search_path = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    os.execve(python, [python, *arguments], {**os.environ, "PYTHONPATH": search_path})


def script(command: str) -> NoReturn:
    """The whole of a top-level script: `anyring COMMAND`, with the script's arguments."""
    run(["-m", "anyring", command, *sys.argv[1:]])


if __name__ == "__main__":
    flags = list(takewhile(lambda word: word in ("--develop", "--verify"), sys.argv[1:]))
    run(sys.argv[1 + len(flags) :], "--develop" in flags, "--verify" in flags)
