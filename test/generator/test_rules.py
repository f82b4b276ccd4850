"""The theorems behind the rules: exhaustively at 16 bits, and lifting with Z3."""

import numpy as np
import pytest
import z3

from anyring.generator.core import bounds, rules
from anyring.generator.core.bounds import INT16, INT32, Interval, centre
from anyring.generator.core.vector import barrett_multiply
from anyring.generator.lower.vector_arithmetic import reciprocal
from anyring.generator.targets.m4 import simd
from anyring.generator.targets.neon import operations as neon

pytestmark = pytest.mark.verify("bounds", row="rules")
WORD = 1 << 32
ALL_16 = np.arange(-(1 << 15), 1 << 15, dtype=np.int64)
SMALL_PRIMES = [251, 3329, 7681, 10753, 12289]


@pytest.mark.parametrize("q", SMALL_PRIMES)
def test_montgomery_on_every_16_bit_operand(q):
    for factor in (1, 17, -q // 2, q // 2, -(1 << 15)):
        product = ALL_16 * factor
        result = (product - centre(product * pow(q, -1, 1 << 16), 1 << 16) * q) >> 16
        assert not (((result << 16) - product) % q).any()
        assert abs(result).max() <= bounds.montgomery(INT16 * Interval.exactly(factor), q, 16).high


@pytest.mark.parametrize("q", SMALL_PRIMES)
@pytest.mark.parametrize("shift", [15, 16, 22, 26])
def test_barrett_on_every_16_bit_operand(q, shift):
    for constant in ((1 << shift) // q, (1 << shift) // q + 1):
        result = ALL_16 - q * ((ALL_16 * constant + (1 << shift - 1)) >> shift)
        assert abs(result).max() <= bounds.barrett(INT16, constant, q, shift).high


@pytest.mark.parametrize("q", SMALL_PRIMES)
def test_plantard_on_every_16_bit_operand(q):
    for zeta in (1, 17, q // 2, q - 1):
        fraction = (zeta * WORD + q // 2) // q
        bounds.plantard(INT16, fraction, q, 32)
        result = (centre(ALL_16 * fraction, WORD) * q + (1 << 31)) >> 32
        assert (result == centre(ALL_16 * zeta, q)).all()


def test_neons_barrett_multiplication_on_every_lane_and_every_factor_of_ml_kem():
    q, rule = 3329, neon.LANES_16.spelled[barrett_multiply].rule
    for factor in range(-(q // 2), q // 2 + 1):
        companion = reciprocal(q, 16, factor)
        result = centre(ALL_16 * factor - (ALL_16 * companion + (1 << 14) >> 15) * q, 1 << 16)
        bound = rule(INT16, *map(Interval.exactly, (factor, companion, q)))
        assert not ((result - ALL_16 * factor) % q).any() and abs(result).max() <= bound.high


@pytest.mark.parametrize("bits", [11, 12, 13])
def test_exact_division_on_every_lane(bits):
    """Odd denominators are units modulo 2^16, and the shift gives the centred residue."""
    for odd in (1, 3, 9, 15, 45):
        lane = centre((ALL_16 * odd << 16 - bits) * pow(odd, -1, 1 << 16), 1 << 16)
        promised = simd.divide_pair_exactly.rule(INT32, 16 - bits, bits).lanes[0]
        assert (lane >> 16 - bits == centre(ALL_16, 1 << bits)).all()
        assert promised == Interval.signed(bits)


def test_lifting_needs_exactly_what_its_rule_asks():
    """Congruent integers that differ by less than the modulus are equal."""
    modulus, worst = 28558337, 12582912
    residue, integer, k = z3.Ints("residue integer k")
    for excess, holds in ((0, True), (1, False)):
        solver, limit = z3.Solver(), modulus - worst - 1 + excess
        solver.add(z3.Abs(residue) <= limit, z3.Abs(integer) <= worst)
        solver.add(residue == integer + k * modulus, residue != integer)
        assert solver.check() == (z3.unsat if holds else z3.sat)
        bound = Interval.around_zero(limit)
        if holds:
            rules.lift.rule(bound, modulus, worst)
        else:
            with pytest.raises(bounds.BoundError):
                rules.lift.rule(bound, modulus, worst)


def test_digits_that_may_not_determine_the_integer_are_refused():
    primes, worst = (65537, 65713), 1 << 30
    rule, exact = rules.lift_digits(2).rule, [Interval.around_zero(p // 2) for p in primes]
    rule(primes[0] * primes[1], worst, *exact, *primes)
    with pytest.raises(bounds.BoundError, match="do not determine"):
        rule(primes[0] * primes[1], worst, exact[0], Interval.around_zero(50000), *primes)
