"""`make quick`: the cases that a change touches, the nearest first, for as long as it may take."""

import signal
import subprocess
import time
from collections import Counter
from functools import cache
from pathlib import PurePosixPath

import pytest

from .inputs import subject_of, target_of
from .passes import skipped_for

NOT_REACHED = "not reached"
FAR = 4  # the distance of an input that is no module and no part of the case's own target
FOLDERS = ("schemes", "generator", "tools", "security")  # wrong answers show up first


def changed_files(sources, since=""):
    """By default: what differs from main, or else what the last commit changed."""

    def git(*arguments):
        done = subprocess.run(["git", *arguments], cwd=sources.root, capture_output=True, text=True)
        return None if done.returncode else set(done.stdout.splitlines())

    new = git("ls-files", "--others", "--exclude-standard")
    if new is None:  # there is no history
        return sources.names
    if since and git("rev-parse", "--verify", "--end-of-options", f"{since}^{{commit}}") is None:
        raise pytest.UsageError(f'SINCE is "{since}", which names no commit')
    [base] = [since] if since else git("merge-base", "HEAD", "main") or ["HEAD"]
    changed = (git("diff", "--name-only", base) or set()) | new
    if not (changed or since):
        changed = git("show", "--name-only", "--format=") or set()
    # A directory of an implementation changes with the files that its links lead to.
    paths = {sources.root / name for name in changed}
    links = sources.under("crypto_kem/", "crypto_sign/")
    return changed | {name for name in links if (sources.root / name).resolve() in paths}


def nearest_first(items, sources, changed):
    """Without the cases that no changed file is an input of."""
    paths = [PurePosixPath(name) for name in changed if not name.startswith("crypto_")]
    words = {word for path in paths for word in (path.stem, path.parent.name) if len(word) > 2}
    targets = {"/".join(name.split("/")[1:3]) for name in changed if name.startswith("crypto_")}

    @cache
    def distance(test_file, scheme):
        touched = changed & sources.inputs(test_file, scheme)
        if not touched:
            return None
        if PurePosixPath(test_file).stem.removeprefix("test_") in words:
            return 0
        least = min(min(sources.distances(test_file).get(name, FAR), FAR) for name in touched)
        is_mentioned = any(PurePosixPath(name).stem in sources.text(test_file) for name in touched)
        return least - 0.5 if is_mentioned else least

    ranks, turns = {}, Counter()
    for item in items:
        test_file, scheme = subject_of(item)
        if (away := distance(test_file, scheme)) is None:
            continue
        if target_of(item) in targets:
            away = min(away, 1)
        first = item.get_closest_marker("first_after")
        if first and any(name.startswith(first.args) for name in changed):
            away = -1
        # Each test has its first case run before any has its second.
        turns[item.function, away] += 1
        folder = test_file.split("/")[1]
        ranks[item] = away, turns[item.function, away], (*FOLDERS, folder).index(folder)
    return sorted(ranks, key=ranks.get)


class Quick:
    def __init__(self, config, sources):
        self.config, self.sources = config, sources
        self.changed = changed_files(sources, config.option.since)
        self.deadline = time.monotonic() + config.option.quick

    def pytest_collection_modifyitems(self, items):
        items[:] = nearest_first(items, self.sources, self.changed)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item):
        if time.monotonic() > self.deadline:
            item.add_marker(pytest.mark.skip(NOT_REACHED))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self):
        """The alarm repeats, since a callback from C may swallow it."""
        signal.signal(signal.SIGALRM, lambda *_: pytest.skip(NOT_REACHED))
        signal.setitimer(signal.ITIMER_REAL, max(self.deadline - time.monotonic(), 0.01), 1)
        try:
            return (yield)
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)

    def pytest_report_teststatus(self, report):
        return (NOT_REACHED, "", "") if skipped_for(report, NOT_REACHED) else None

    def pytest_sessionfinish(self, session, exitstatus):
        if exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
            session.exitstatus = pytest.ExitCode.OK

    def pytest_terminal_summary(self, terminalreporter):
        if left := len(terminalreporter.stats.get(NOT_REACHED, ())):
            terminalreporter.write_line(
                f"Time ran out with {left} cases left that the change may touch. "
                "Another `make quick` goes on with them."
            )
