"""The meanings that prove products, against operation_table.py.

The rows' own meanings are those of the real instructions, by test_operations.py and test_thumb.py.
"""

from dataclasses import replace
from itertools import product

import numpy as np
import operation_table as table
import pytest
from operation_table import WORD, high, low
from test_operations import every_operation
from trials import data_of, samples, trials, word_trials

from anyring.generator.core import scalar
from anyring.generator.core.bounds import Lanes, centre
from anyring.generator.core.integers import HALFWORD
from anyring.generator.core.polynomials import UNKNOWN, Polynomial, Residues
from anyring.generator.core.words import (
    Bits,
    Field,
    Pair,
    Quad,
    Quotient,
    bits_of,
    halves,
    number,
    quarters,
)
from anyring.generator.prove.machine import Machine
from anyring.generator.targets.m4 import pairs, simd

pytestmark = pytest.mark.verify("bounds", row="rules")
MODULI, POINTS = (3329, 8380417, 257, 251, 3, 4, 8192, HALFWORD), 32


class Sampled(Residues):
    """Its points are real operands, so a digit of another prime is not free to choose."""

    def __init__(self, modulus):
        super().__init__(modulus)
        self.count, self.fields = POINTS, {}

    def variable(self):
        return UNKNOWN

    def symbol(self, numbers):
        return Polynomial(self, (numbers % self.modulus).astype(self.dtype), 1)

    def pair(self, numbers):
        return Pair(self.symbol(low(numbers)), self.symbol(high(numbers)))

    def quad(self, numbers):
        return Quad(self.symbol(numbers >> k & 255) for k in range(0, 32, 8))

    def bits(self, numbers):
        field = Field(self.symbol(numbers), 32)
        self.fields[field] = numbers
        return bits_of(field)

    def agreements(self, word, numbers):
        """For each part of the word that is known, whether it is that of the numbers."""
        if isinstance(word, Polynomial):
            yield (word.points == self.symbol(numbers).points).all()
        elif isinstance(word, int):
            yield np.all(numbers == word)
        elif isinstance(word, Field):
            kept = centre(numbers, 1 << word.width) if word.is_signed else numbers % 2**word.width
            for agrees in self.agreements(word.value, numbers):
                yield agrees and (kept == numbers).all()
        elif isinstance(word, Quotient) and isinstance(word.lane, Polynomial):
            yield (low(word.lane.points.astype(object)) >> word.shift == numbers).all()
        elif isinstance(word, Pair):
            yield from self.agreements(word.low, low(numbers))
            yield from self.agreements(word.high, high(numbers))
        elif isinstance(word, Quad):
            for k, byte in enumerate(word):
                yield from self.agreements(byte, numbers >> 8 * k & 255)
        elif isinstance(word, Bits):
            for k, bit in enumerate(word):
                if bit is not None:
                    known = self.fields[bit[0]] >> bit[1] & 1 if isinstance(bit, tuple) else bit
                    yield np.all(numbers >> k & 1 == known)


def verdicts(each):
    """Of every modulus, and every form that the operands may take."""
    columns = [*samples(data_of(each.row), each.width)]
    inputs = [x[np.linspace(0, len(x) - 1, POINTS).astype(int)] for x in columns]
    meaning, modulo = each.row.meaning(*inputs), each.row.modulo
    wanted = np.hstack(meaning if isinstance(meaning, tuple) else [meaning]).T if inputs else [0]
    if modulo == WORD:
        wanted, modulo = centre(wanted, WORD), None
    declared = ["pair" if isinstance(x, Lanes) else "symbol" for x in data_of(each.row)]
    others = ("pair", "quad", "bits") if each.width == 1 else ()
    forms = [declared, *([form] * len(inputs) for form in others)]
    for modulus, form in product({*MODULI, modulo or 3} - {WORD - 1}, forms):
        if not (modulo or 0) % modulus:
            ring, name = Sampled(modulus), each.proof.kernel.name
            entries = [getattr(ring, form[k])(lane) for k, x in enumerate(inputs) for lane in x.T]
            out = Machine(ring, [each.proof]).call(name, [], entries)
            for word, numbers in zip(out, wanted, strict=True):
                yield from ring.agreements(word, numbers)


def test_each_meaning_is_that_of_its_row():
    met = set()
    for each in trials("m4")[0] + trials("avx2")[1] + trials("neon")[1]:
        if all(operation.meaning for operation in each.operations):
            found = [*verdicts(each)]
            assert all(found), f"{each}"
            met.update(each.operations if found else ())
    assert not {x.name for x in every_operation() if x.meaning and x.is_runnable and x not in met}


@pytest.mark.parametrize(
    ("operation", "wrong"),
    [
        (table.lac.short_combination, lambda _, a, u, b, v: a * u - b * v),
        (scalar.keep_low_bits, lambda _, a, bits: a),
        (pairs.pair_up, lambda _, lower, upper: Pair(upper, lower)),
        (simd.shift_right, lambda _, a, shift: Bits.padded(bits_of(a)[shift + 1 :])),
    ],
    ids=lambda x: getattr(x, "name", ""),
)
def test_a_wrong_meaning_is_seen(operation, wrong):
    row = next(row for row in table.WORDS + table.CORTEX_M4 if row.action is operation)
    planted = replace(operation, meaning=replace(operation.meaning, function=wrong))
    (trial,) = word_trials([table.Row(planted, row.operands, row.meaning, row.modulo)])
    assert not all(verdicts(trial))


def test_a_word_in_another_form_is_known_only_if_the_two_agree():
    ring = Residues(3329)
    x = ring.variable()
    unsigned, signed = Field(x, 12, is_signed=False), Field(x, 12)
    assert halves(ring, x).low is halves(ring, Field(x, 16, is_signed=False)).low is UNKNOWN
    assert halves(ring, signed).low is x
    assert number(Pair(x, 0)) is quarters(x)[0] is quarters(unsigned)[0] is UNKNOWN
    assert (number(Bits.padded([0, 0, *unsigned.bits(12)])).points == (x * 4).points).all()
    assert number(Bits.padded(signed.bits(12))) is UNKNOWN  # the sign is lost
    assert number(Bits.padded(unsigned.bits(11))) is UNKNOWN
    assert number(Bits([*[0] * 20, *unsigned.bits(12)])) is UNKNOWN  # its top bit is now a sign
