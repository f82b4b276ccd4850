"""Products modulo 3 or 4 in x^n - 1, with four coefficients to a word.

One `umaal` is then 16 multiplications. Two levels of Karatsuba leave nine products of quarters.
The middle product of each level is (a0 - a1)(b1 - b0), so that recombining only adds.
"""

from __future__ import annotations

from anyring.generator.core.bounds import Interval, require
from anyring.generator.core.check import Proof, check
from anyring.generator.core.integers import ceil_div
from anyring.generator.core.ir import S16, S32, Builder, Pointer, Value
from anyring.generator.targets.m4 import byte_lanes as op
from anyring.generator.targets.m4 import simd

_ROW_WORDS = 5  # of b, each with its carry: with a word of a and one of the sum, 12 registers
_LEAVES = 9


def digit_multiplier(name: str, n: int, modulus: int, unroll: int) -> Proof:
    """Modulo 3, operands and result are trits. Modulo 4 only the low two bits count."""
    require(n % 4 == 1, "the fold is written for an n that is 1 modulo 4")
    about = f"out is congruent to a b modulo ({modulus}, x^{n} - 1). It may be a or b."
    code = Builder(name, about)
    out = code.argument("out", S16, n)
    holds = Interval(0, 2) if modulus == 3 else S16.range
    a, b = code.argument("a", S16, n, holds), code.argument("b", S16, n, holds)

    product = _Karatsuba(code, n, modulus, unroll)
    product.evaluate(a, is_second=False)
    product.evaluate(b, is_second=True)
    product.multiply_leaves()
    product.recombine()
    product.fold(out)
    return check(code.kernel)


class _Karatsuba:
    """Slot k + 1 holds the two operands of leaf k, and slot k gets their product."""

    def __init__(self, code: Builder, n: int, modulus: int, unroll: int) -> None:
        self._code, self._n, self._modulus, self._unroll = code, n, modulus, unroll
        self._quarter = ceil_div(n, 16)  # in words, as all lengths and indices are here
        self._digits = code.scratch("digits", S32, 4 * self._quarter)
        self._slots = code.scratch("slots", S32, (_LEAVES + 1) * 2 * self._quarter)
        self._shrink = op.shrink_modulo_3 if modulus == 3 else op.shrink_modulo_4

    def _read_digits(self, poly: Pointer) -> None:
        code, digits, whole = self._code, self._digits.fork(), self._n // 4
        for word in code.each(range(whole), {poly: 4, digits: 1}, unroll=4):
            halves = [code.load(poly, 4 * word + k, S32) for k in (0, 2)]
            if self._modulus == 4:
                halves = [code.compute(op.halves_modulo_4, each) for each in halves]
            code.store(digits, word, code.compute(op.halves_to_bytes, *halves))
        last = code.load(poly, self._n - 1)
        if self._modulus == 4:
            last = code.compute(simd.unsigned_field, last, 0, 2)
        code.store(digits, whole, last)
        for word in range(whole + 1, 4 * self._quarter):
            code.store(digits, word, code.constant(0))

    def evaluate(self, poly: Pointer, is_second: bool) -> None:
        code, quarter = self._code, self._quarter
        subtract = op.subtract_modulo_3 if self._modulus == 3 else op.subtract_modulo_4

        def points(low: Value, high: Value) -> list[Value]:
            return [low, high, code.compute(subtract, *((high, low) if is_second else (low, high)))]

        self._read_digits(poly)
        digits, slots = self._digits.fork(), self._slots.fork((2 + is_second) * quarter)
        for word in code.each(range(quarter), {digits: 1, slots: 1}):
            parts = [code.load(digits, word + k * quarter) for k in range(4)]
            halves = zip(points(parts[0], parts[2]), points(parts[1], parts[3]), strict=True)
            for leaf, value in enumerate(value for half in halves for value in points(*half)):
                code.store(slots, word + 2 * quarter * leaf, value)

    def multiply_leaves(self) -> None:
        """Schoolbook, by rows. Two rows of products modulo 3 fit in a byte, and one modulo 4."""
        code, quarter = self._code, self._quarter
        step = _ROW_WORDS * (2 if self._modulus == 3 else 1)
        opening = quarter % step or _ROW_WORDS
        sums, a, b = (self._slots.fork(k * quarter) for k in (0, 2, 3))
        with code.loop(_LEAVES, {sums: 2 * quarter, a: 2 * quarter, b: 2 * quarter}, "leaves"):
            self._row(sums, a, b, range(opening), shrinks=self._modulus == 4)
            with code.loop(
                (quarter - opening) // step, {sums: step, b: step}, f"{step} words of b"
            ):
                for first in range(opening, opening + step, _ROW_WORDS):
                    words = range(first, first + _ROW_WORDS)
                    self._row(sums, a, b, words, shrinks=words.stop == opening + step)

    def _row(self, sums: Pointer, a: Pointer, b: Pointer, words: range, shrinks: bool) -> None:
        code, first = self._code, words.start

        def store(index: int, value: Value) -> None:
            code.store(sums, index, code.compute(self._shrink, value) if shrinks else value)

        row = [code.load(b, word) for word in words]
        carries = [code.compute(op.zero) for _ in row]
        for word in code.each(range(self._quarter), {a: 1, sums: 1}, self._unroll):
            total = code.load(sums, first + word) if first else code.compute(op.zero)
            digits = code.load(a, word)
            for low, high, factor in zip([total, *carries], carries, row, strict=False):
                code.update(op.multiply_bytes, low, high, digits, factor)
            code.mark("rows", total)
            store(first + word, total)
        for k, carry in enumerate(carries):
            store(first + self._quarter + k, carry)
        if shrinks and self._modulus == 3:  # the words that this row did not reach
            for word in range(first - _ROW_WORDS, first):
                store(word, code.load(sums, word))

    def recombine(self) -> None:
        slots, quarter = self._slots.fork(), self._quarter
        with self._code.loop(3, {slots: 6 * quarter}, "halves"):
            self._join(slots, quarter, 2 * quarter, shrinks=self._modulus == 3)
        self._join(self._slots.fork(), 2 * quarter, 6 * quarter, shrinks=False)

    def _join(self, slots: Pointer, half: int, apart: int, shrinks: bool) -> None:
        """From the low, high and middle products, `apart` from each other, to the whole."""
        code = self._code
        for word in code.each(range(half), {slots: 1}, unroll=2):
            low, high, middle = (
                [code.load(slots, word + k * apart + part) for part in (0, half)] for k in range(3)
            )
            shared = code.compute(op.add_bytes, low[1], high[0])
            for k, outer in enumerate((low[0], high[1])):
                total = code.compute(
                    op.add_bytes, code.compute(op.add_bytes, outer, middle[k]), shared
                )
                total = code.compute(self._shrink, total) if shrinks else total
                code.store(slots, word + (k + 1) * half, total)
            if apart != 2 * half:
                code.store(slots, word + 3 * half, high[1])

    def fold(self, out: Pointer) -> None:
        code, product, whole = self._code, self._slots.fork(), self._n // 4

        def reduced(pair: Value) -> Value:
            if self._modulus == 4:
                return pair
            return code.compute(op.halves_modulo_3, pair, code.constant(op.THIRD))

        for word in code.each(range(whole), {out: 4, product: 1}, unroll=4):
            above = [code.load(product, whole + word + k, reuse=True) for k in (0, 1)]
            total = code.compute(op.add_straddling, code.load(product, word), *above)
            for k, pair in enumerate(code.compute_all(op.bytes_to_halves, total)):
                code.store(out, 4 * word + 2 * k, reduced(pair), S32)
        last, _ = code.compute_all(op.bytes_to_halves, code.load(product, whole))
        code.store(out, self._n - 1, reduced(last))
