"""Arithmetic modulo one prime on vectors of any target. R is 2 to the bits of a lane."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from anyring.generator.core.bounds import centre
from anyring.generator.core.ir import Pointer, Reducer, Value
from anyring.generator.core.rules import add, as_residue, at_most, subtract
from anyring.generator.targets.vector import rules
from anyring.generator.targets.vector.lanes import VectorBuilder
from anyring.generator.targets.vector.shuffles import Shuffle


def reciprocal(modulus: int, bits: int, factor: int = 1) -> int:
    """factor R / (2 modulus), rounded: the constant of Barrett's method."""
    return ((factor << bits) + modulus) // (2 * modulus)


def centred(code: VectorBuilder, a: Value, modulus: int) -> Value:
    """The residue of least magnitude, or nearly: the rule gives the exact bound."""
    bits, further = code.target.bits, modulus.bit_length() - 2
    if rules.barrett_centre not in code.target.spelled:
        constants = map(code.constant, (reciprocal(modulus, bits), modulus))
        return code.compute(rules.barrett_reduce, a, *constants)
    words = reciprocal(modulus, bits + further + 1), 1 << bits - 1 - further, modulus
    return code.compute(rules.barrett_centre, a, *map(code.constant, words))


def nearest(code: VectorBuilder, a: Value, modulus: int) -> Value:
    """Exactly the residue of least magnitude, modulo an odd number below R / 4."""
    bits = code.target.bits
    if modulus * modulus < 1 << bits - 2:  # then the second of two plain reductions is exact
        for _ in range(2):
            constants = map(code.constant, (reciprocal(modulus, bits), modulus))
            a = code.compute(rules.barrett_reduce, a, *constants)
        return a
    shift = bits + modulus.bit_length() - 2  # of `centred`, whose error must stay under 1/2
    error = abs(reciprocal(modulus, shift + 1) * modulus - (1 << shift))
    return centred(code, code.compute(at_most, a, ((1 << shift - 1) - 1) // error), modulus)


class VectorArithmetic:
    def __init__(self, code: VectorBuilder, modulus: int) -> None:
        self.code, self.target, self.modulus = code, code.target, modulus
        constants = reciprocal(modulus, self.target.bits), modulus
        code.kernel.reducers[modulus] = Reducer(
            self.target.spelled[rules.barrett_reduce], constants
        )

    def residue(self, value: Value) -> Value:
        return self.code.compute(as_residue, value, self.modulus)

    def load(self, array: Pointer, index: int) -> Value:
        return self.residue(self.code.load_vector(array, index))

    def mark(self, stage: str, *values: Value) -> None:
        self.code.mark(f"{stage} modulo {self.modulus}", *values)

    def add(self, a: Value, sign: int, b: Value) -> Value:
        return self.code.compute(add if sign > 0 else subtract, a, b)

    def times(self, a: Value, twiddles: Sequence[Sequence[int]], hoist: bool = False) -> Value:
        """a times a known residue in each lane. `twiddles` and `hoist` are as for `constants`."""
        code, is_barrett = self.code, rules.barrett_multiply in self.target.spelled
        stored = self._for_barrett if is_barrett else self._for_montgomery
        rows = [tuple(zip(*map(stored, lanes), strict=True)) for lanes in twiddles]
        method = rules.barrett_multiply if is_barrett else rules.montgomery_multiply
        return code.compute(method, a, *code.constants(rows, hoist), code.constant(self.modulus))

    def _for_barrett(self, twiddle: int) -> tuple[int, int]:
        factor = centre(twiddle, self.modulus)
        return factor, reciprocal(self.modulus, self.target.bits, factor)

    def _for_montgomery(self, twiddle: int) -> tuple[int, int]:
        factor = centre(twiddle << self.target.bits, self.modulus)
        return factor, factor * pow(self.modulus, -1, 1 << self.target.bits)

    def scale(self, a: Value, factor: int, hoist: bool = False) -> Value:
        return self.times(a, [[factor] * self.target.count], hoist)

    def next_digit(self, residue: Value, digits: Iterable[Value], primes: Iterable[int]) -> Value:
        """Garner's step: ((residue - d₀) / p₀ - d₁) / p₁ …, modulo the next prime."""
        for digit, prime in zip(digits, primes, strict=False):
            difference = self.add(residue, -1, self.residue(digit))
            residue = self.scale(difference, pow(prime, -1, self.modulus))
        return residue

    def sum_of_products(self, terms: Iterable[tuple[Value, Value]]) -> Value:
        """Lane by lane, and divided by R."""
        total: Sequence[Value] = ()
        for term in terms:
            step = rules.wide_accumulate if total else rules.wide_product
            total = self.code.compute_all(step, *total, *term)
        return self.narrow(total)

    def narrow(self, total: Sequence[Value]) -> Value:
        """A wide sum, divided by R."""
        code, bits = self.code, self.target.bits
        inverse = code.constant(pow(self.modulus, -1, 1 << bits))
        return code.compute(rules.montgomery_narrow, *total, inverse, code.constant(self.modulus))

    def shuffled(self, shuffles: Sequence[Shuffle], pair: Sequence[Value]) -> Sequence[Value]:
        for shuffle in shuffles:
            pair = self.code.compute_all(shuffle.operation, *pair)
        return pair
