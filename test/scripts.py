"""Runs the top-level scripts as a user would."""

import os
import subprocess
import sys

from anyring import processes, workspace


def command(script, *arguments):
    return [sys.executable, str(workspace.root() / script), *map(str, arguments)]


def run(script, *arguments, **options):
    return _output_of(command(script, *arguments), **options)


def anyring(*arguments, **options):
    launcher = [sys.executable, "-m", "anyring", *map(str, arguments)]
    return _output_of(launcher, PYTHONPATH=str(workspace.root()), **options)


def _output_of(words, succeeds=True, **environment):
    """All that it printed, which is never a traceback."""
    done = subprocess.run(
        words,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=600,
        env=os.environ | environment,
    )
    assert "Traceback" not in done.stdout
    assert (done.returncode == 0) == succeeds, done.stdout
    return done.stdout


def output_of(*command, cwd=None, succeeds=True, **environment):
    done = subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        env=processes.environment() | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert (done.returncode == 0) == succeeds, done.stdout
    return done.stdout


def executable(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
