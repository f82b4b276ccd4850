"""Lets a checkout run with nothing activated: it makes .venv if this Python lacks a dependency.

    python3 -m anyring.bootstrap [--develop] ARGUMENTS...    runs `python ARGUMENTS...` there

This runs before the environment exists, so it uses only the standard library.
"""

from __future__ import annotations

import fcntl
import importlib.util
import os
import re
import subprocess
import sys
from importlib import metadata
from pathlib import Path
from typing import NoReturn

from anyring import tools
from anyring.errors import Failure

ROOT = Path(__file__).resolve().parent.parent
REQUIREMENTS = [ROOT / "requirements.txt"]
DEVELOPER_REQUIREMENTS = [*REQUIREMENTS, ROOT / "requirements-dev.txt"]
OLDEST_PYTHON = (3, 10)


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


def _create(environment: Path, files: list[Path]) -> None:
    print(f"Installing the Python dependencies into {environment}", file=sys.stderr)
    if not (environment / "bin/pip").exists():
        if not importlib.util.find_spec("ensurepip"):
            tools.install(["python3-venv"])
        subprocess.run([sys.executable, "-m", "venv", str(environment)], check=True)
    pip = [str(environment / "bin/python"), "-m", "pip", "--disable-pip-version-check"]
    subprocess.run([*pip, "install", "-q", *(f"-r{file}" for file in files)], check=True)


def interpreter(files: list[Path]) -> str:
    """A Python that has everything in these requirements files."""
    if sys.version_info < OLDEST_PYTHON:
        raise Failure("anyring needs Python {}.{} or later".format(*OLDEST_PYTHON))
    wanted = {line for file in files for line in file.read_text().split()}
    if all(_is_installed(line) for line in wanted):
        return sys.executable
    home = ROOT if os.access(ROOT, os.W_OK) else ROOT / os.environ.get("BUILD_DIR", "build")
    environment = home / ".venv"
    python = environment / "bin/python"
    environment.mkdir(parents=True, exist_ok=True)
    with (environment / "installed.txt").open("a+") as record:
        fcntl.flock(record, fcntl.LOCK_EX)
        record.seek(0)
        if not (python.exists() and wanted <= set(record.read().split())):
            _create(environment, files)
            record.write("".join(f"{line}\n" for line in sorted(wanted)))
    return str(python)


def run(arguments: list[str], files: list[Path] = REQUIREMENTS) -> NoReturn:
    """Replaces this process with `python ARGUMENTS...`."""
    try:
        python = interpreter(files)
    except subprocess.CalledProcessError as error:
        sys.exit(f"set-up failed. To try again by hand, run:\n{' '.join(error.cmd)}")
    except (Failure, OSError) as error:
        sys.exit(str(error))
    search_path = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    os.execve(python, [python, *arguments], {**os.environ, "PYTHONPATH": search_path})


def script(command: str) -> NoReturn:
    """The whole of a top-level script: `anyring COMMAND`, with the script's arguments."""
    run(["-m", "anyring", command, *sys.argv[1:]])


if __name__ == "__main__":
    if sys.argv[1:2] == ["--develop"]:
        run(sys.argv[2:], DEVELOPER_REQUIREMENTS)
    run(sys.argv[1:])
