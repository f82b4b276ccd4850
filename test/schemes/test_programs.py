"""Every implementation gives the stored answers, through the programs that users run."""

import pytest
from matrix import KEM, SAMPLED, SIGNATURE, targets

from anyring.runners.build import Build
from anyring.runners.implementations import find
from anyring.runners.library import home_platform
from anyring.runners.platforms import Target
from anyring.runners.vectors import checks


def at_home(target):
    return Target(find(target), Build(home_platform(find(target).name)))


@pytest.mark.verify("known answers")
@targets(kind=KEM, quick="/(ref|avx2|neon)|^saber/|509|lac-128|512")
def test_all_100_known_answers(target):
    checks.known_answers(at_home(target))


@pytest.mark.verify("known answers")
@targets(kind=SIGNATURE, quick=SAMPLED)
def test_all_100_known_signatures(target):
    checks.known_answers(at_home(target))


@pytest.mark.verify("hostile input")
@targets(quick="^ml-|/m4")  # the others replay theirs in test_kem.py
def test_the_stored_edge_cases(target):
    checks.edge_cases(at_home(target))


@targets(quick=SAMPLED)
def test_the_functional_program(target):
    checks.functional(at_home(target))


@pytest.mark.verify("known answers")
@targets(quick=SAMPLED)
def test_pqm4s_test_vectors(target):
    checks.testvectors(at_home(target))


@targets("ref", "m4", quick=f"{SAMPLED}m4$|^saber|512/ref")
def test_a_second_emulator_agrees(target):
    checks.edge_cases(Target(find(target), Build("mps2-an386")))
