"""Every implementation gives the stored answers, through the programs that users run."""

import pytest
from matrix import KEM, SAMPLED, SIGNATURE, scheme_of, targets

from anyring.runners.build import Build
from anyring.runners.implementations import find
from anyring.runners.library import home_platform
from anyring.runners.platforms import Target
from anyring.runners.vectors import checks, rsp
from anyring.schemes import SCHEMES


def at_home(target):
    return Target(find(target), Build(home_platform(find(target).name)))


@pytest.mark.verify("known answers")
@targets(kind=KEM, quick="/(ref|avx2|neon)|^saber/|509|lac-128|512")
def test_all_100_known_answers(target):
    checks.known_answers(at_home(target))


@pytest.mark.verify("known answers")
@targets(kind=SIGNATURE, quick="44/(?!m4stack)")
def test_all_100_known_signatures(target):
    checks.known_answers(at_home(target))


@pytest.mark.verify("hostile input")
@targets(quick="/m4$|^ml-.*/(ref|avx2)|768|65")  # the others replay theirs in test_kem.py
def test_the_stored_edge_cases(target):
    checks.edge_cases(at_home(target))


@targets(quick=f"{SAMPLED}(ref|avx2|m4$)|^saber")
def test_the_functional_program(target):
    checks.functional(at_home(target))


@pytest.mark.verify("known answers")
@targets(quick=SAMPLED)
def test_pqm4s_test_vectors(target):
    checks.testvectors(at_home(target))


@pytest.mark.verify("known answers")
@targets("ref", "m4", quick=f"{SAMPLED}m4$")
def test_a_second_emulator_agrees(target, pytestconfig):
    """QEMU's serial line is slow, so without --full it hears only the first records."""
    emulated, scheme = Target(find(target), Build("mps2-an386")), SCHEMES[scheme_of(target)]
    if pytestconfig.option.full:
        checks.edge_cases(emulated)
    else:
        path = checks.vectors_path(f"{scheme.name}.rsp")
        checks.replay(emulated, rsp.read(path, scheme, scheme.primitive)[:3], path.name)
