"""Parametrises a test over what is in crypto_kem/."""

import re

import pytest

from anyring.runners.implementations import own

# Slow checks run on these alone, unless pytest is given --full.
SAMPLE = ("saber", "ntruhps2048509", "lac-128-v3a", "ml-kem-512", "ml-dsa-44")
EVERY_PRIMITIVE = ("crypto_kem", "crypto_sign")


def only_in_full(*values, **options):
    return pytest.param(*values, marks=pytest.mark.full, **options)


def targets(*backends, slow=False, primitives=("crypto_kem",), only=""):
    """Gives the test a `target`, such as "saber/m4", for each implementation of these back ends.

    `only` is a pattern that the scheme's name must hold.
    """
    parameters = []
    for each in (each for each in own() if re.search(only, each.scheme)):
        if each.primitive in primitives and (not backends or each.name in backends):
            marks = [pytest.mark.full] * (slow and each.scheme not in SAMPLE)
            marks += [pytest.mark.skip(each.obstacle)] * bool(each.obstacle)
            parameters.append(pytest.param(str(each), marks=marks))
    return pytest.mark.parametrize("target", parameters)


def scheme_of(target):
    return target.partition("/")[0]
