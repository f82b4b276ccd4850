"""The rules of the vector operations and of LAC's last step, on what their instructions compute."""

import numpy as np
import pytest

from anyring.generator.core.bounds import INT16, INT32, BoundError, Interval, centre
from anyring.generator.core.check import check
from anyring.generator.schemes.lac import m4
from anyring.generator.schemes.ml_common.neon import Vectors, operations
from anyring.generator.targets.avx2 import operations as avx2
from anyring.generator.targets.avx2.constants import splat_word
from anyring.generator.targets.neon import operations as neon
from anyring.generator.targets.neon.ntt import reciprocal
from anyring.generator.targets.neon.schedule import scheduled
from anyring.schemes import SCHEMES

pytestmark = pytest.mark.verify("bounds", row="rules")

LANE = np.arange(-(1 << 15), 1 << 15)
MODULI = [251, 769, 3329, 7681]


def splat(lane):
    return Interval.exactly(splat_word(lane))


def low(x):
    return centre(x, 1 << 16)


def rounded_high(x, bits=15):
    return (x + (1 << bits - 1)) >> bits


def assert_residues(result, expected, modulus, bound):
    assert not ((result - expected) % modulus).any()
    assert bound.low <= result.min() and result.max() <= bound.high


@pytest.mark.parametrize("q", MODULI)
def test_montgomery_multiply_on_every_lane(q):
    for factor in (1, -1, q // 2, -(q // 2), q // 3):
        companion = low(factor * pow(q, -1, 1 << 16))
        result = (LANE * factor >> 16) - (low(LANE * companion) * q >> 16)
        bound = avx2.montgomery_multiply.rule(INT16, splat(factor), splat(companion), splat(q))
        assert_residues(result, LANE * factor * pow(1 << 16, -1, q), q, bound)
    with pytest.raises(BoundError, match="wrong companion"):
        avx2.montgomery_multiply.rule(INT16, splat(factor), splat(companion + 1), splat(q))


@pytest.mark.parametrize("q", MODULI)
def test_both_barrett_reductions_on_every_lane(q):
    coarse, bits = round((1 << 15) / q), q.bit_length() - 2
    result = low(LANE - rounded_high(LANE * coarse) * q)
    assert_residues(result, LANE, q, avx2.barrett_reduce.rule(INT16, splat(coarse), splat(q)))

    fine, rounding = round((1 << 16 + bits) / q), 1 << 15 - bits
    result = low(LANE - rounded_high((LANE * fine >> 16) * rounding) * q)
    bound = avx2.barrett_centre.rule(INT16, splat(fine), splat(rounding), splat(q))
    assert_residues(result, LANE, q, bound)


@pytest.mark.parametrize("q", [24**4 + 1, 6400**2 + 1])
def test_neon_barrett_multiply_on_samples(q):
    random = np.random.default_rng(0)
    a = np.append(random.integers(INT32.low, INT32.high, 100_000), [INT32.low, INT32.high])
    for factor in (1, q // 2, -(q // 2), *random.integers(-(q // 2), q // 2, 5).tolist()):
        companion = reciprocal(q, factor)
        result = centre(a * factor - rounded_high(a * companion, 31) * q, 1 << 32)
        bound = neon.barrett_multiply.rule(INT32, *map(Interval.exactly, (factor, companion, q)))
        assert_residues(result, a * factor, q, bound)


def test_ml_kems_barrett_rules_on_every_lane_and_every_factor():
    q, rules = 3329, operations(16)
    for factor in range(-(q // 2), q // 2 + 1):
        companion = round(factor * (1 << 15) / q)
        result = low(LANE * factor - rounded_high(LANE * companion) * q)
        bound = rules.multiply.rule(INT16, splat(factor), splat(companion), splat(q))
        assert_residues(result, LANE * factor, q, bound)
    result = low(LANE - rounded_high(LANE * 10) * q)
    assert_residues(result, LANE, q, rules.reduce.rule(INT16, splat(10), splat(q)))


def test_the_canonical_residue_of_every_product():
    """Multiples of 251 are among them, and must give 0."""
    limit, fraction, bias = 384 * 255 + 128, (1 << 32) // 251, 1 << 23
    a = np.arange(-limit, limit + 1)
    assert ((a * fraction + bias) % (1 << 32) * 251 >> 32 == a % 251).all()
    constants = Interval.exactly(fraction), bias, Interval.exactly(251)
    assert m4.canonical.rule(Interval.around_zero(limit), *constants) == Interval(0, 250)
    with pytest.raises(BoundError, match="too coarse"):
        m4.canonical.rule(Interval.around_zero(1 << 25), *constants)


def test_a_loop_that_reads_what_it_wrote_is_not_reordered():
    vectors = Vectors(SCHEMES["ml-kem-512"], "twice", "Copies in place, twice.")
    a = vectors.code.argument("a", vectors.kind, 16, Interval.around_zero(1))
    with vectors.code.loop(2, {a: 8}):
        for _ in range(2):
            vectors.store(a, 0, vectors.load(a, 0))
    with pytest.raises(BoundError, match="cannot be reordered"):
        scheduled(check(vectors.code.kernel))
