"""Records each case that passes, so that --resume can skip it while its inputs stay the same."""

import hashlib
import os
import shutil
import sysconfig
from pathlib import Path

import pytest

from anyring import tools

from .inputs import subject_of

EARLIER = "passed earlier"
SETTINGS = ("CC", "CFLAGS", "CPPFLAGS", "LDFLAGS", "EXTRA_CFLAGS", "CACHED_SRAM", "CROSS_PREFIX")


def skipped_for(report, reason):
    return report.skipped and report.longrepr[-1] == f"Skipped: {reason}"


def _surroundings():
    """All but the sources that a verdict may depend on."""
    programs = [Path(found).stat() for name in tools.PACKAGES if (found := shutil.which(name))]
    packages = sorted(path.name for path in Path(sysconfig.get_path("purelib")).glob("*-info"))
    settings = [os.environ.get(name) for name in SETTINGS]
    return [(each.st_size, each.st_mtime) for each in programs], packages, settings


class Passes:
    def __init__(self, config, sources, path):
        self.config, self.sources, self.path = config, sources, path

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items):
        options, surroundings = self.config.option, _surroundings()
        resumes = options.resume and self.path.exists()
        verdicts = self.path.read_text().split() if resumes else []
        has_passed = {line[1:]: line[0] == "+" for line in verdicts}  # the latest counts
        for item in items:
            facts = item.nodeid, options.full, self.sources.fingerprint(*subject_of(item))
            key = hashlib.sha256(repr((facts, surroundings)).encode()).hexdigest()[:24]
            item.user_properties.append(("key", key))
            if has_passed.get(key):
                item.add_marker(pytest.mark.skip(EARLIER))

    def pytest_runtest_logreport(self, report):
        key = dict(report.user_properties).get("key")
        is_verdict = report.failed or (report.when == "call" and report.passed)
        if key and is_verdict and not hasattr(self.config, "workerinput"):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("a") as record:
                record.write(f"{'+' if report.passed else '-'}{key}\n")

    def pytest_report_teststatus(self, report):
        return (EARLIER, "", "") if skipped_for(report, EARLIER) else None
