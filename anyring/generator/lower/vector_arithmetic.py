"""Arithmetic modulo one prime on vectors of any target. R is 2 to the bits of a lane."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from anyring.generator.core import rules
from anyring.generator.core.ir import Pointer, Reducer, Value
from anyring.generator.targets.vector.builder import VectorBuilder
from anyring.generator.targets.vector.shuffles import Shuffle


def reciprocal(modulus: int, bits: int) -> int:
    """R / (2 modulus), rounded: the constant of a target's `reduce`."""
    return ((1 << bits) + modulus) // (2 * modulus)


class VectorArithmetic:
    def __init__(self, code: VectorBuilder, modulus: int) -> None:
        self.code, self.target, self.modulus = code, code.target, modulus
        constants = reciprocal(modulus, self.target.bits), modulus
        code.kernel.reducers[modulus] = Reducer(self.target.reduce, constants)

    def residue(self, value: Value) -> Value:
        return self.code.compute(rules.as_residue, value, self.modulus)

    def load(self, array: Pointer, index: int) -> Value:
        return self.residue(self.code.load_vector(array, index))

    def mark(self, stage: str, *values: Value) -> None:
        self.code.mark(f"{stage} modulo {self.modulus}", *values)

    def times(self, a: Value, twiddles: Sequence[Sequence[int]], hoist: bool = False) -> Value:
        """a times a known residue in each lane. `twiddles` and `hoist` are as for `constants`."""
        code, target, rows = self.code, self.target, []
        for lanes in twiddles:
            pairs = (target.twiddle_constants(lane, self.modulus, target.bits) for lane in lanes)
            rows.append(tuple(zip(*pairs, strict=True)))
        constants = *code.constants(rows, hoist), code.constant(self.modulus)
        return code.compute(target.multiply_twiddle, a, *constants)

    def scale(self, a: Value, factor: int, hoist: bool = False) -> Value:
        return self.times(a, [[factor] * self.target.count], hoist)

    def sum_of_products(self, terms: Iterable[tuple[Value, Value]]) -> Value:
        """Lane by lane, and divided by R."""
        total: Sequence[Value] = ()
        for term in terms:
            step = self.target.wide_accumulate if total else self.target.wide_product
            total = self.code.compute_all(step, *total, *term)
        return self.narrow(total)

    def narrow(self, total: Sequence[Value]) -> Value:
        """A wide sum, divided by R."""
        code, bits = self.code, self.target.bits
        inverse = code.constant(pow(self.modulus, -1, 1 << bits))
        return code.compute(self.target.narrow, *total, inverse, code.constant(self.modulus))

    def shuffled(self, shuffles: Sequence[Shuffle], pair: Sequence[Value]) -> Sequence[Value]:
        for shuffle in shuffles:
            pair = self.code.compute_all(shuffle.operation, *pair)
        return pair
