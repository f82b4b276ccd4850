"""Arithmetic modulo one prime on 32-bit words, as operations."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from anyring.generator import operations as op
from anyring.generator.bounds import centre
from anyring.generator.ir import Builder, Loop, Reducer, Value


@dataclass(frozen=True)
class Factor:
    """A known multiplier: one residue, or one for each pass of a loop."""

    residues: Sequence[int]
    loop: Loop | None = None

    @property
    def fixed(self) -> int | None:
        return self.residues[0] if len(set(self.residues)) == 1 else None


class Montgomery:
    """Signed Montgomery arithmetic. Known factors are exact; products of data lose 2^32."""

    def __init__(self, code: Builder, modulus: int) -> None:
        self.code, self.modulus = code, modulus
        self._inverse = pow(modulus, -1, op.WORD)
        reciprocal = (op.WORD + modulus // 2) // modulus
        code.reducer = Reducer(op.barrett_reduce, (reciprocal, modulus))

    def _word(self, factor: Factor, words: Sequence[int]) -> Value:
        return (
            self.code.varying(factor.loop, words) if factor.loop else self.code.constant(words[0])
        )

    def _scaled(self, factor: Factor) -> list[int]:
        return [centre(residue * op.WORD, self.modulus) for residue in factor.residues]

    def butterfly(self, a: Value, b: Value, factor: Factor) -> tuple[Value, ...]:
        """(a + ζb, a − ζb). Each grows by at most |ζb| / 2³² + q / 2."""
        modulus = self.modulus
        odd = [w if w % 2 else w - modulus if w > 0 else w + modulus for w in self._scaled(factor)]
        companions = self._word(factor, [word * self._inverse for word in odd])
        constants = self._word(factor, odd), companions, self.code.constant(modulus)
        return self.code.compute_all(op.montgomery_butterfly, a, b, *constants)

    def scale(self, a: Value, factor: Factor) -> Value:
        return self.combine([(a, factor)])

    def combine(self, terms: Sequence[tuple[Value, Factor]]) -> Value:
        """The sum of ζ b over the terms, with one reduction."""
        total = None
        for value, factor in terms:
            total = self.accumulate(total, value, self._word(factor, self._scaled(factor)))
        assert total is not None
        return self.reduce_sum(total)

    def accumulate(self, total: Value | None, a: Value, b: Value) -> Value:
        if total is None:
            return self.code.compute(op.wide_product, a, b)
        return self.code.compute(op.wide_accumulate, total, a, b)

    def reduce_sum(self, total: Value) -> Value:
        """What `accumulate` built, divided by 2^32."""
        constants = self.code.constant(-self._inverse), self.code.constant(self.modulus)
        return self.code.compute(op.montgomery_reduce, total, *constants)

    def lift(self, residue: Value, worst: int) -> Value:
        """The integer within ±worst that the residue stands for."""
        return self.code.compute(op.lift, residue, self.modulus, worst)
