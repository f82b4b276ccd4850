"""docs/architecture.md says what the generator does."""

import doctest
import re

import numpy as np
import operation_table
import pytest
from test_operations import build, faults, word_trials

from anyring import workspace
from anyring.generator.core.header import kernel_header

PAGE = (workspace.root() / "docs/architecture.md").read_text()


def run_examples(page):
    """The names that the page defines, and the report of each example that gave something else."""
    session = "\n".join(re.findall(r"(?s)```pycon\n(.*?)```", page))
    examples, reports = doctest.DocTestParser().get_doctest(session, {}, "page", None, 0), []
    doctest.DocTestRunner(verbose=False).run(examples, out=reports.append, clear_globs=False)
    return examples.globs, reports


@pytest.fixture(scope="module")
def names():
    names, reports = run_examples(PAGE)
    assert not reports, "".join(reports)
    return names


def test_a_stale_example_is_seen():
    assert run_examples(PAGE.replace("smmlar r", "smmla r"))[1]


def test_the_printed_kernel_computes_the_layer(names, load):
    sources = {"layer.S": names["text"], "layer.h": kernel_header("layer.h", [names["proof"]], {})}
    poly = np.array([3329, -3329, 1, 0, 3329, 3329, -7, 1000], np.int16)
    low, high = np.split(poly.astype(int), 2)
    load("lightsaber/m4", sources=sources).call("layer", poly)
    expected = np.append(low + names["zeta"] * high, low - names["zeta"] * high)
    assert not ((poly - expected) % 3329).any()


def test_the_new_operation_passes_with_the_row_that_the_page_gives(names, load):
    (text,) = re.findall(r"Row\(.*", PAGE)
    (trial,) = word_trials([eval(text, names | {"Row": operation_table.Row})])
    assert not list(faults(build(load, "m4", [trial]), 0, trial))
