"""Z3 proves each row of operation_table.py for the Cortex-M4, for every operand within its bounds.

The operation's own instructions must give the row's meaning, and keep the bound of its rule.
"""

from dataclasses import replace

import numpy as np
import operation_table as table
import pytest
from checkers.integers import Sums, Unsupported, Vectors
from trials import data_of, lanes_of, trials, word_of, word_trials

from anyring.generator.core import scalar
from anyring.generator.core.bounds import INT32, Interval, Lanes
from anyring.generator.prove import thumb
from anyring.generator.targets.m4 import simd

pytestmark = pytest.mark.verify("bounds", row="rules")
ZERO = Interval.exactly(0)


def inputs_of(row, prover):
    random = np.random.default_rng(0)

    def variable(lane):
        ends = random.choice([lane.low, lane.high], 32)
        samples = np.hstack([ends, random.integers(lane.low, lane.high + 1, 32)])
        return prover.variable(lane, samples.astype(object))

    return [
        word_of([*map(variable, bound.lanes)]) if isinstance(bound, Lanes) else variable(bound)
        for bound in data_of(row)
    ]


def is_proved_by(prover, each):
    row, inputs = each.row, inputs_of(each.row, prover)
    results, meaning = thumb.stored_by(each.proof.kernel, inputs), row.meaning(*inputs)
    expected = meaning if isinstance(meaning, tuple) else (meaning,)
    for result, wanted, bound in zip(results, expected, each.proof.outputs["out"], strict=True):
        claims = lanes_of(result, bound)
        if not row.modulo:  # lane by lane first, which is easier
            claims += [
                (x - y, ZERO)
                for (x, _), (y, _) in zip(claims, lanes_of(wanted, bound), strict=True)
            ]
        error = (result - wanted) % row.modulo if row.modulo else result - wanted
        if not all(prover.is_within(*claim) for claim in [*claims, (error, ZERO)]):
            return False
    return True


def is_proved(each):
    try:
        return is_proved_by(Sums(), each)
    except Unsupported:
        return is_proved_by(Vectors(), each)


def is_slow(each):
    return any(x.name == "remainder" and len(x.parameters) > 5 for x in each.operations)


def test_each_row_is_proved():
    assert not [str(x) for x in trials("m4")[0] if not is_slow(x) and not is_proved(x)]


@pytest.mark.full
def test_each_slow_row_is_proved():
    slow = [*filter(is_slow, trials("m4")[0])]
    assert slow and all(map(is_proved, slow))


@pytest.mark.parametrize("q", [1401857, 28558337, 2**31 - 1])
def test_modular_arithmetic_is_proved_for_other_moduli(q):
    assert all(map(is_proved, word_trials(table.modular_rows(q, INT32))))


def row_of(operation):
    return next(row for row in table.WORDS + table.CORTEX_M4 if row.action is operation)


def is_proved_with(operation, meaning=None, **changes):
    row = row_of(operation)
    row = table.Row(replace(operation, **changes), row.operands, meaning or row.meaning, row.modulo)
    return is_proved(*word_trials([row]))


def test_a_wrong_instruction_and_a_wrong_rule_are_not_proved():
    reduce, mask = scalar.barrett_reduce, simd.keep_top_bits
    assert is_proved_with(reduce) and is_proved_with(mask)
    assert not is_proved_with(reduce, code=("smmul {quotient}, {a}, {reciprocal}", reduce.code[1]))
    assert not is_proved_with(reduce, code=("smmulr {out}, {a}, {reciprocal}",))
    assert not is_proved_with(reduce, rule=lambda *_: Interval.around_zero(8380417 // 2))
    assert not is_proved_with(mask, code=("orr {out}, {a}, {mask}",))
    assert not is_proved_with(mask, rule=lambda *_: Lanes((Interval(-32768, 32759),) * 2))


@pytest.mark.parametrize("operation", [scalar.add, simd.or_left], ids=["as sums", "as bits"])
def test_a_fault_on_one_operand_in_billions_is_not_proved(operation):
    def nearly(a, b):
        return row_of(operation).meaning(a, b) + (a > 12344) - (a > 12345)

    assert not is_proved_with(operation, nearly)


@pytest.mark.parametrize("kind", [Sums, Vectors])
def test_symbolic_integers_calculate_as_numbers_do(kind):
    def formula(x):
        return (x * 12345 - 7 >> 5) % 3329 - (~x << 3) // 251 + (x >= -3) + x % 16 * (x < 5)

    for value in (-1000, -4, -3, 0, 5, 999):
        prover = kind()
        x = prover.variable(Interval(value, value + 1), np.array([value, value + 1], object))
        low, high = sorted(map(formula, (value, value + 1)))
        assert prover.is_within(formula(x), Interval(low, high))
        assert not prover.is_within(formula(x), Interval(low + 1, high))
        assert not prover.is_within(formula(x), Interval(low, high - 1))
