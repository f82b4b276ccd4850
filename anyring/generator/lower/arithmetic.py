"""Arithmetic modulo one prime on 32-bit words, as operations."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from anyring.generator.core import rules
from anyring.generator.core import scalar as op
from anyring.generator.core.bounds import centre
from anyring.generator.core.integers import WORD, rounded_div
from anyring.generator.core.ir import Builder, Loop, Reducer, Twiddles, Value


@dataclass(frozen=True)
class Twiddle:
    """A known multiplier: one residue, or one for each pass of a loop."""

    residues: Sequence[int]
    loop: Loop | None = None

    @property
    def fixed(self) -> int | None:
        return self.residues[0] if len(set(self.residues)) == 1 else None


def signed_words(number: int) -> tuple[int, int]:
    """The upper and the lower, such that number = upper 2^32 + lower."""
    lower = centre(number, WORD)
    return (number - lower) >> 32, lower


class Arithmetic:
    """Twiddles multiply exactly (Plantard). Sums of products lose 2^32 (Montgomery)."""

    SMALL = 1 << 14  # below this, a fraction of 32 bits serves with hardly any reductions
    spares_tables = False  # whether to spend multiplications on shorter tables

    def __init__(self, code: Builder, modulus: int) -> None:
        self.code, self.modulus, self.is_small = code, modulus, modulus < self.SMALL
        reciprocal = rounded_div(WORD, modulus)
        code.kernel.reducers[modulus] = Reducer(op.barrett_reduce, (reciprocal, modulus))

    @property
    def combines_exactly(self) -> bool:
        """Whether `combine` gives centred residues."""
        return self.is_small

    def residue(self, value: Value) -> Value:
        """The same value, which the checker may now reduce modulo this prime."""
        return self.code.compute(rules.as_residue, value, self.modulus)

    def _word(self, twiddle: Twiddle, words: Sequence[int], form: str) -> Value:
        note = Twiddles(form, self.modulus, twiddle.residues)
        if twiddle.loop:
            return self.code.varying(twiddle.loop, words, note)
        return self.code.constant(words[0], note)

    def _fractions(self, twiddle: Twiddle) -> list[Value]:
        """The words of ζ / modulus, then the modulus."""
        bits, modulus = 32 if self.is_small else 64, self.modulus
        fractions = [rounded_div((zeta % modulus) << bits, modulus) for zeta in twiddle.residues]
        if self.is_small:
            words = [self._word(twiddle, fractions, "z 2^32 / q")]
        else:
            upper, lower = zip(*map(signed_words, fractions), strict=True)
            words = [
                self._word(twiddle, upper, "upper word of z 2^64 / q"),
                self._word(twiddle, lower, "lower word of z 2^64 / q"),
            ]
        return [*words, self.code.constant(modulus)]

    def add(self, a: Value, b: Value) -> Value:
        return self.code.compute(op.add, a, b)

    def subtract(self, a: Value, b: Value) -> Value:
        return self.code.compute(op.subtract, a, b)

    def sum_and_difference(self, a: Value, b: Value) -> tuple[Value, ...]:
        return self.code.compute_all(op.sum_and_difference, a, b)

    def butterfly(self, a: Value, b: Value, twiddle: Twiddle) -> tuple[Value, ...]:
        """(a + ζb, a − ζb). Each grows by less than q / 2."""
        operation = op.small_plantard_butterfly if self.is_small else op.plantard_butterfly
        return self.code.compute_all(operation, a, b, *self._fractions(twiddle))

    def scale_exactly(self, a: Value, twiddle: Twiddle) -> Value:
        """ζa, centred."""
        operation = op.small_plantard_multiply if self.is_small else op.plantard_multiply
        return self.code.compute(operation, a, *self._fractions(twiddle))

    def scale(self, a: Value, twiddle: Twiddle) -> Value:
        """ζa, from one word of constants, and at most |ζa| / 2³² + q / 2."""
        return self.scale_exactly(a, twiddle) if self.is_small else self.combine([(a, twiddle)])

    def combine(self, terms: Sequence[tuple[Value, Twiddle]]) -> Value:
        """The sum of ζ b over the terms, with one reduction."""
        total = None
        for value, twiddle in terms:
            words = [centre(residue * WORD, self.modulus) for residue in twiddle.residues]
            total = self.accumulate(total, value, self._word(twiddle, words, "z 2^32 modulo q"))
        assert total is not None
        return self.reduce_sum(total)

    def weighted_sum(self, terms: Sequence[tuple[Value, int]], factor: int) -> Value:
        return self.combine([(value, Twiddle([weight * factor])) for value, weight in terms])

    def accumulate(self, total: Value | None, a: Value, b: Value) -> Value:
        if total is None:
            return self.code.compute(op.long_product, a, b)
        return self.code.compute(op.long_accumulate, total, a, b)

    def reduce_sum(self, total: Value) -> Value:
        """What `accumulate` built, divided by 2^32."""
        constants = map(self.code.constant, (pow(-self.modulus, -1, WORD), self.modulus))
        return self.code.compute(op.montgomery_reduce, total, *constants)

    def lift(self, residue: Value, worst: int) -> Value:
        """The integer within ±worst that the residue stands for."""
        return self.code.compute(rules.lift, residue, self.modulus, worst)


class CompactArithmetic(Arithmetic):
    """For the least flash: a twiddle takes one word and not two, and a butterfly one cycle more."""

    spares_tables = True

    def butterfly(self, a: Value, b: Value, twiddle: Twiddle) -> tuple[Value, ...]:
        return self.sum_and_difference(a, self.scale(b, twiddle))
