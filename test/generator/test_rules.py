"""The theorems behind the rules: exhaustively at 16 bits, and with Z3 at 32.

The solver runs each operation's own instructions, over integers that wrap as registers do, for
every operand within the bounds. Constants are fixed, so the problem is linear.
"""

import re

import numpy as np
import pytest
import z3

from anyring.generator.core import bounds, rules
from anyring.generator.core.bounds import INT16, INT32, Interval, centre
from anyring.generator.lower import reduction
from anyring.generator.lower.vector_arithmetic import reciprocal
from anyring.generator.targets import scalar as op
from anyring.generator.targets.m4 import simd
from anyring.generator.targets.neon import operations as neon
from anyring.generator.targets.vector.rules import barrett_multiply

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
        promised = simd.divide_exactly.rule(INT32, 16 - bits, bits).lanes[0]
        assert (lane >> 16 - bits == centre(ALL_16, 1 << bits)).all()
        assert promised == Interval.signed(bits)


class Core:
    """Signed registers as Z3 integers, or as reals, which is quicker and proves no less."""

    def __init__(self, registers, fresh=z3.FreshInt):
        self.registers, self.fresh, self.solver = registers, fresh, z3.Solver()
        self.wraps = []  # the multiples of 2^32 that wrapping has dropped
        self.solver.set(timeout=60_000)

    def split(self, x):
        """(high, low), with x = high 2^32 + low and low unsigned."""
        high = self.fresh()
        low = x - high * WORD
        self.solver.add(low >= 0, low <= WORD - 1)
        return high, low

    def wrap(self, x):
        if self.fresh is z3.FreshReal and self.proves(inside(x, INT32)):
            return x
        high, low = self.split(x + (1 << 31))
        self.wraps.append(high)
        return low - (1 << 31)

    def run(self, templates):
        for template in templates:
            mnemonic, names = template.split()[0], re.findall(r"\{(\w+)\}", template)
            out, (a, b, c, *_) = names[0], [*map(self.registers.get, names[1:]), None, None, None]
            if mnemonic in ("smull", "smlal"):
                earlier = (
                    (a * WORD + self.split(self.registers[out])[1]) if mnemonic == "smlal" else 0
                )
                high, low = self.split(earlier + b * c)
                self.registers[out], self.registers[names[1]] = self.wrap(low), self.wrap(high)
            elif mnemonic in ("smmulr", "smmlar"):
                rounded = self.split(a * b + (1 << 31))[0]
                self.registers[out] = self.wrap(rounded + (c if mnemonic == "smmlar" else 0))
            else:
                assert mnemonic in ("mul", "mls")
                self.registers[out] = self.wrap(a * b if mnemonic == "mul" else c - a * b)
        return self.registers

    def proves(self, claim):
        verdict = self.solver.check(z3.Not(claim))
        assert verdict != z3.unknown
        return verdict == z3.unsat


def inside(x, bound):
    return z3.And(x >= bound.low, x <= bound.high)


def run(operation, templates=None, fresh=z3.FreshInt, **operands):
    """Operands are constants or bounds. Returns the core, its inputs, and the rule's promise."""
    inputs = {n: x if isinstance(x, int) else fresh() for n, x in operands.items()}
    core = Core(dict(inputs), fresh)
    for name, x in operands.items():
        if isinstance(x, Interval):
            core.solver.add(inside(inputs[name], x))
    if "total" in inputs:
        high, low = core.split(inputs["total"])
        core.registers |= {"total_hi": high, "total_lo": core.wrap(low)}
    core.run(templates or operation.code)
    rule_operands = (Interval.exactly(x) if isinstance(x, int) else x for x in operands.values())
    return core, inputs, operation.rule(*rule_operands)


MODULI = [1401857, 8380417, 28558337]


@pytest.mark.parametrize("q", MODULI)
def test_barrett_reduce_at_32_bits(q):
    core, inputs, promised = run(
        op.barrett_reduce, a=INT32, reciprocal=(WORD + q // 2) // q, modulus=q
    )
    out = core.registers["out"]
    assert core.proves(
        z3.And(inside(out, promised), out == inputs["a"] - q * core.registers["quotient"])
    )
    assert not core.proves(inside(out, Interval.around_zero(q // 2 - 1)))


@pytest.mark.parametrize("q", MODULI)
def test_montgomery_reduce_at_32_bits(q):
    total = Interval.around_zero(1 << 62)
    core, inputs, promised = run(
        op.montgomery_reduce,
        total=total,
        negated_inverse=centre(pow(-q, -1, WORD), WORD),
        modulus=q,
    )
    out, multiple = core.registers["total_hi"], core.registers["multiple"]
    assert core.proves(z3.And(inside(out, promised), out * WORD == inputs["total"] + multiple * q))


def plantard_is_exact(q, zeta, templates=None):
    """Two integers that differ by less than 1 are equal, and so reals will do."""
    fraction = ((zeta << 64) + q // 2) // q
    lower = centre(fraction, WORD)
    constants = {"upper": (fraction - lower) >> 32, "lower": lower, "modulus": q}
    core, inputs, promised = run(
        op.plantard_multiply, templates, z3.FreshReal, b=INT32, **constants
    )
    out = core.registers["out"]
    exact = zeta * inputs["b"] - q * sum(core.wraps)
    in_range = z3.And(exact > promised.low - 1, exact < promised.high + 1)
    return core.proves(z3.And(out - exact > -1, out - exact < 1, in_range))


@pytest.mark.parametrize("q", [*MODULI, 2**31 - 1])
def test_plantard_multiply_at_32_bits(q):
    assert all(plantard_is_exact(q, zeta) for zeta in (1, 1753, q // 3, q // 2 - 1))


def test_the_solver_sees_a_dropped_instruction():
    assert not plantard_is_exact(8380417, 1753, op.plantard_multiply.code[::2])


def test_lifting_needs_exactly_what_its_rule_asks():
    """Congruent integers that differ by less than the modulus are equal."""
    modulus, worst = 28558337, 12582912
    residue, integer, k = z3.Ints("residue integer k")
    for excess, holds in ((0, True), (1, False)):
        core, bound = Core({}), Interval.around_zero(modulus - worst - 1 + excess)
        core.solver.add(inside(residue, bound), inside(integer, Interval.around_zero(worst)))
        core.solver.add(residue == integer + k * modulus)
        assert core.proves(residue == integer) == holds
        if holds:
            rules.lift.rule(bound, modulus, worst)
        else:
            with pytest.raises(bounds.BoundError):
                rules.lift.rule(bound, modulus, worst)


def test_digits_that_may_not_determine_the_integer_are_refused():
    primes, worst = (65537, 65713), 1 << 30
    rule, exact = reduction.lift_digits(2).rule, [Interval.around_zero(p // 2) for p in primes]
    rule(primes[0] * primes[1], worst, *exact, *primes)
    with pytest.raises(bounds.BoundError, match="do not determine"):
        rule(primes[0] * primes[1], worst, exact[0], Interval.around_zero(50000), *primes)
