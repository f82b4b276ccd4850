"""Each layer of each transform, pushed to its extreme, and that the search finds planted faults."""

import copy
import re
from dataclasses import replace

import numpy as np
import pytest
from checkers import layers
from matrix import instruction_set_of, scheme_of, targets

from anyring.errors import Failure
from anyring.generator import kernel_proofs
from anyring.generator.core.bounds import Interval
from anyring.generator.core.ir import Compute, walk
from anyring.schemes import SCHEMES

# Intervals ignore that terms are related, so not every bound can be met. In one layer of
# ml-kem-1024's inverse, the search levels off at 0.4.
LEAST_SHARE = 1 / 3
# These feel so few of LAC's ternary coefficients that they take only a handful of values.
FEW_VALUES = re.compile(r"ntt_short layer [12]\b")


def proofs_of(target):
    scheme, backend = SCHEMES[scheme_of(target)], target.partition("/")[2]
    return {p.kernel.name: p for p in kernel_proofs(scheme, backend)}


@pytest.fixture
def link(load, target):
    return lambda sources: load(target, sources=sources, checked=False)


@pytest.mark.verify("worst cases")
@targets("m4", "avx2", "neon", only="saber|lac|ml-", quick="^saber/avx2|512/(m4$|neon)")
def test_each_layer_at_its_extreme(target, link):
    """NTRU is left out: most of its products wrap modulo 2^16, and have no layers."""
    transforms = [proof for proof in proofs_of(target).values() if layers.stages(proof)]
    assert len(transforms) >= 3
    for proof in transforms:
        for label, share in layers.check(proof, instruction_set_of(target), link).items():
            stage = f"{proof.kernel.name} {label}"
            assert share >= LEAST_SHARE or FEW_VALUES.match(stage), stage


@pytest.mark.parametrize("target", ["saber/avx2"])
def test_a_bound_that_is_too_low_is_caught(target, link):
    proof = proofs_of(target)["ntt_forward"]
    label = layers.stages(proof)[5]
    claimed = Interval.around_zero(proof.stages[label].magnitude * 4 // 5)
    with pytest.raises(Failure, match=f"{label} reaches .* beyond"):
        layers.check(replace(proof, stages={label: claimed}), "avx2", link)


@pytest.mark.parametrize("target", ["ml-kem-768/neon"])
def test_a_dropped_reduction_is_caught_although_typical_operands_pass(target, link):
    proof = copy.deepcopy(proofs_of(target)["ntt_inverse"])
    steps = [step for step in walk(proof.kernel.body) if isinstance(step, Compute)]
    first = next(step for step in steps if step.operation.name == "barrett_shrink")
    first.operation = replace(first.operation, code=("{out} = {a}",))
    proof.stages = dict.fromkeys(proof.stages, Interval.signed(16))
    observed = layers.Observed(proof, "neon", link)
    for values in np.random.default_rng(1).integers(-1664, 1665, (200, 256)):
        observed.compare_with_integers(values, observed.run(values)[0])
    with pytest.raises(Failure, match="differs from integer arithmetic"):
        for label in layers.stages(proof):
            values = observed.extreme(label, 1)
            observed.compare_with_integers(values, observed.run(values)[0])


@pytest.mark.parametrize("target", ["lightsaber/m4"])
def test_a_binary_that_is_not_the_checked_kernel_is_caught(target, link):
    with pytest.raises(Failure, match="differs from the copy"):
        layers.check(proofs_of("saber/m4")["ntt_forward"], "m4", link)
