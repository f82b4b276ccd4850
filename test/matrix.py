"""Parametrises a test over the table of implementations."""

import re

import pytest

from anyring.backends import INSTRUCTION_SETS
from anyring.runners import host
from anyring.runners.implementations import find, own

# One parameter set of each family, on which `make test` runs the slow checks.
SAMPLE = ("saber", "ntruhps2048509", "lac-128-v3a", "ml-kem-512", "ml-dsa-44")
SAMPLED = f"^({'|'.join(SAMPLE)})/"  # for `quick`
KEM, SIGNATURE = "crypto_kem", "crypto_sign"
EXPANDING = "saber|ml-"  # for `only`: the schemes with expanded keys
ON_AVX512 = pytest.mark.skipif("avx512vl" not in host.x86_features(), reason="needs AVX-512")


def only_in_full(*values, **options):
    return pytest.param(*values, marks=pytest.mark.full, **options)


def targets(*instruction_sets, kind="", only="", quick=""):
    """Gives the test a `target`, such as "saber/m4", for every implementation of every scheme.

    The arguments narrow that: to some instruction sets, to a `kind`, KEM or SIGNATURE, and to the
    targets that hold the pattern `only`.

    Without --full, it runs only on the targets that hold the pattern `quick`.
    """
    assert set(instruction_sets) <= set(INSTRUCTION_SETS), "select by instruction set, not by name"
    parameters = []
    for each in own():
        runs = each.instruction_set.name in (instruction_sets or INSTRUCTION_SETS)
        if runs and kind in ("", each.primitive) and re.search(only, str(each)):
            marks = [] if re.search(quick, str(each)) else [pytest.mark.full]
            if each.obstacle:
                marks.append(pytest.mark.skip(each.obstacle))
            parameters.append(pytest.param(str(each), marks=marks))
    assert parameters, "this selects no implementation"
    return pytest.mark.parametrize("target", parameters)


def scheme_of(target):
    return target.partition("/")[0]


def instruction_set_of(target):
    return find(target).instruction_set.name
