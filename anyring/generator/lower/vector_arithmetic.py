"""Arithmetic modulo one prime on vectors of any target. R is 2 to the bits of a lane."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from anyring.generator.core import vector
from anyring.generator.core.bounds import centre
from anyring.generator.core.integers import rounded_div
from anyring.generator.core.ir import Pointer, Reducer, Twiddles, Value
from anyring.generator.core.lanes import VectorBuilder
from anyring.generator.core.rules import add, as_residue, at_most, subtract
from anyring.generator.core.shuffles import Shuffle
from anyring.generator.lower.reduction import centred_word


def reciprocal(modulus: int, bits: int, factor: int = 1) -> int:
    """factor R / (2 modulus), rounded: the constant of Barrett's method."""
    return rounded_div(factor << bits, 2 * modulus)


def _shrunk(code: VectorBuilder, a: Value, modulus: int) -> Value:
    constants = map(code.constant, (reciprocal(modulus, code.target.bits), modulus))
    return code.compute(vector.barrett_shrink, a, *constants)


def centred(code: VectorBuilder, a: Value, modulus: int) -> Value:
    """The residue of least magnitude, or nearly: the rule gives the exact bound."""
    bits, further = code.target.bits, modulus.bit_length() - 2
    if vector.barrett_centre not in code.target.spelled:
        return _shrunk(code, a, modulus)
    words = reciprocal(modulus, bits + further + 1), 1 << (bits - 1 - further), modulus
    return code.compute(vector.barrett_centre, a, *map(code.constant, words))


def nearest(code: VectorBuilder, a: Value, modulus: int) -> Value:
    """Exactly the residue of least magnitude, modulo an odd number below R / 4."""
    bits = code.target.bits
    if bits == 32:
        return centred_word(code, a, modulus)
    if modulus * modulus < 1 << (bits - 2):  # then the second of two plain reductions is exact
        return _shrunk(code, _shrunk(code, a, modulus), modulus)
    shift = bits + modulus.bit_length() - 2  # of `centred`, whose error must stay under 1/2
    error = abs(reciprocal(modulus, shift + 1) * modulus - (1 << shift))
    limit = ((1 << (shift - 1)) - 1) // error
    return centred(code, code.compute(at_most, a, limit), modulus)


class VectorArithmetic:
    def __init__(self, code: VectorBuilder, modulus: int) -> None:
        self.code, self.target, self.modulus = code, code.target, modulus
        shrink = self.target.spelled[vector.barrett_shrink]
        constants = reciprocal(modulus, self.target.bits), modulus
        code.kernel.reducers[modulus] = Reducer(shrink, constants)

    def residue(self, value: Value) -> Value:
        return self.code.compute(as_residue, value, self.modulus)

    def load(self, array: Pointer, index: int) -> Value:
        return self.residue(self.code.load(array, index))

    def mark(self, stage: str, *values: Value) -> None:
        self.code.mark(f"{stage} modulo {self.modulus}", *values)

    def add(self, a: Value, sign: int, b: Value) -> Value:
        return self.code.compute(add if sign > 0 else subtract, a, b)

    def times(self, a: Value, twiddles: Sequence[Sequence[int]], hoist: bool = False) -> Value:
        """a times a known residue in each lane. `twiddles` and `hoist` are as for `constants`."""
        code, bits = self.code, self.target.bits
        if vector.barrett_multiply in self.target.spelled:
            method, stored = vector.barrett_multiply, self._for_barrett
            forms = "z", f"z 2^{bits - 1} / q"
        else:
            method, stored = vector.montgomery_multiply, self._for_montgomery
            forms = f"z 2^{bits} modulo q", f"(z 2^{bits} modulo q) / q modulo 2^{bits}"
        residues = [twiddle for lanes in twiddles for twiddle in lanes]
        words = {twiddle: stored(twiddle) for twiddle in set(residues)}
        rows = [tuple(zip(*(words[z] for z in lanes), strict=True)) for lanes in twiddles]
        notes = [Twiddles(form, self.modulus, residues) for form in forms]
        constants = code.constants(rows, notes, hoist)
        return code.compute(method, a, *constants, code.constant(self.modulus))

    def _for_barrett(self, twiddle: int) -> tuple[int, int]:
        factor = centre(twiddle, self.modulus)
        return factor, reciprocal(self.modulus, self.target.bits, factor)

    def _for_montgomery(self, twiddle: int) -> tuple[int, int]:
        factor = centre(twiddle << self.target.bits, self.modulus)
        return factor, factor * pow(self.modulus, -1, 1 << self.target.bits)

    def scale(self, a: Value, factor: int, hoist: bool = False) -> Value:
        return self.times(a, [[factor] * self.target.count], hoist)

    def weighted_sum(self, terms: Sequence[tuple[Value, int]], factor: int = 1) -> Value:
        """The first weight must be 1."""
        (total, first), *others = terms
        assert first == 1
        for value, weight in others:
            if abs(weight) == 1:
                total = self.add(total, weight, value)
            else:
                total = self.add(total, 1, self.scale(value, weight))
        return total if factor == 1 else self.scale(total, factor)

    def sum_of_products(self, terms: Iterable[tuple[Value, Value]]) -> Value:
        """Lane by lane, and divided by R."""
        total: Sequence[Value] = ()
        for term in terms:
            step = vector.wide_accumulate if total else vector.wide_product
            total = self.code.compute_all(step, *total, *term)
        return self.narrow(total)

    def narrow(self, total: Sequence[Value]) -> Value:
        """A wide sum, divided by R."""
        code, bits = self.code, self.target.bits
        inverse = code.constant(pow(self.modulus, -1, 1 << bits))
        return code.compute(vector.montgomery_narrow, *total, inverse, code.constant(self.modulus))

    def shuffled(self, shuffles: Sequence[Shuffle], pair: Sequence[Value]) -> Sequence[Value]:
        for shuffle in shuffles:
            pair = self.code.compute_all(shuffle.operation, *pair)
        return pair
