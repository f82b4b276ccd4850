"""The arithmetic that takes ntt.py's transform through two 16-bit columns at once, on the M4."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from anyring.generator.core import scalar as op
from anyring.generator.core.bounds import Lanes
from anyring.generator.core.integers import WORD, rounded_div
from anyring.generator.core.ir import Builder, Reducer, Value
from anyring.generator.core.operation import Operation
from anyring.generator.lower.arithmetic import Arithmetic, Twiddle
from anyring.generator.lower.ntt import Source
from anyring.generator.targets.m4 import pairs

LOST = -WORD  # by each reduction of a sum of products
paired_reduce = replace(
    pairs.paired_multiply,
    name="paired_reduce",
    about="Centres each of two lanes. The fraction is 2^32 / modulus.",
)


class PairedArithmetic(Arithmetic):
    """With `biased`, butterflies are shorter, and each lower lane must stay at zero or above."""

    def __init__(self, code: Builder, modulus: int, biased: bool = False) -> None:
        super().__init__(code, modulus)
        self._biased = biased
        constants = rounded_div(WORD, modulus), pairs.NUDGE, modulus
        code.kernel.reducers[modulus] = Reducer(paired_reduce, constants, takes=Lanes)

    @property
    def combines_exactly(self) -> bool:
        return False

    def _constants(self, twiddle: Twiddle) -> tuple[Value, ...]:
        fraction, modulus = self._fractions(twiddle)
        return (
            fraction,
            self.code.constant(
                pairs.NUDGE, "nudge: so that cutting off low bits never rounds down"
            ),
            modulus,
        )

    def add(self, a: Value, b: Value) -> Value:
        return self.code.compute(pairs.paired_add, a, b)

    def subtract(self, a: Value, b: Value) -> Value:
        return self.code.compute(pairs.paired_subtract, a, b)

    def sum_and_difference(self, a: Value, b: Value) -> tuple[Value, ...]:
        return self.add(a, b), self.subtract(a, b)

    def butterfly(self, a: Value, b: Value, twiddle: Twiddle) -> tuple[Value, ...]:
        if self._biased:
            return self.code.compute_all(pairs.paired_butterfly, a, b, *self._constants(twiddle))
        return self.sum_and_difference(a, self.scale_exactly(b, twiddle))

    def scale_exactly(self, a: Value, twiddle: Twiddle) -> Value:
        return self.code.compute(pairs.paired_multiply, a, *self._constants(twiddle))

    def combine(self, terms: Sequence[tuple[Value, Twiddle]]) -> Value:
        return reduce(self.add, [self.scale_exactly(*term) for term in terms])


def biased(code: Builder, source: Source, bias: int) -> Source:
    """Adds a multiple of the modulus to the lower lanes, for a first layer of radix 2.

    A butterfly keeps the bias of its first leg, and its second leg's vanishes modulo q.
    """

    def read(indices: Sequence[int]) -> list[Value]:
        words, word = (
            list(source.read(indices)),
            code.constant(bias, "a multiple of q, which keeps the lower lanes positive"),
        )
        half = len(words) // 2
        return [code.compute(pairs.paired_add, each, word) for each in words[:half]] + words[half:]

    return replace(source, read=read)


def add_products(
    code: Builder, kind: tuple[Operation, Operation], a: Value, b: Value, total: Value | None = None
) -> Value:
    """Starts an exact sum of products of lanes, or adds to one."""
    return code.compute(kind[1], a, b, total) if total else code.compute(kind[0], a, b)


def reduce_products(code: Builder, total: Value, modulus: int) -> Value:
    """Such a sum over LOST, centred. This twiddle's fraction is exact, so it takes any word."""
    fraction = code.constant(
        pow(modulus, -1, WORD), "1 / q modulo 2^32: z 2^32 / q, for z = -2^-32"
    )
    return code.compute(op.small_plantard_multiply, total, fraction, code.constant(modulus))
