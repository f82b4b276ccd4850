"""A pytest plugin: the table that `make verify` prints, from the tests marked `verify(column)`."""

from collections import defaultdict

from anyring import table
from anyring.runners.implementations import own

from .passes import EARLIER, skipped_for


class VerifyTable:
    def __init__(self):
        self.cells = defaultdict(lambda: defaultdict(list))
        self.skipped_columns = defaultdict(set)  # by reason

    def pytest_runtest_logreport(self, report):
        place = dict(report.user_properties).get("verify")
        if place and skipped_for(report, EARLIER):
            self.cells[place[0]][place[1]].append("passed")
        elif place and (report.when == "call" or not report.passed):
            self.cells[place[0]][place[1]].append(report.outcome)
            if report.skipped:
                self.skipped_columns[report.longrepr[-1]].add(place[1])

    def pytest_terminal_summary(self, terminalreporter):
        order = [str(each) for each in own()]
        subjects = [s for s in order if s in self.cells] + sorted(self.cells.keys() - set(order))
        columns = sorted({column for row in self.cells.values() for column in row})
        rows = [[s, *(_verdict(self.cells[s][column]) for column in columns)] for s in subjects]
        terminalreporter.write_line("\n" + table.markdown(["", *columns], rows) + "\n")
        terminalreporter.write_line("Each number counts checks. A dash: the check does not apply.")
        for reason, skipped in self.skipped_columns.items():
            terminalreporter.write_line(f"{reason} ({', '.join(sorted(skipped))})")


def _verdict(outcomes):
    if "failed" in outcomes:
        return f"{outcomes.count('failed')} FAILED"
    if "skipped" in outcomes:
        return f"{outcomes.count('skipped')} skipped"
    return f"{len(outcomes)} ok" if outcomes else "-"


def label(item):
    """Files a test under the mark's `row`, or else under its `target` parameter."""
    if mark := item.get_closest_marker("verify"):
        parameters = item.callspec.params if hasattr(item, "callspec") else {}
        row = parameters.get("target") or mark.kwargs.get("row", "shared code")
        item.user_properties.append(("verify", (str(row), mark.args[0])))
