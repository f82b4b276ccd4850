"""The arithmetic that takes ntt.py's transform through two 16-bit columns at once, on the M4."""

from __future__ import annotations

from anyring.generator.core.ir import Builder, Value
from anyring.generator.lower.arithmetic import Arithmetic, Twiddle
from anyring.generator.targets.m4 import pairs


class PairedArithmetic(Arithmetic):
    """With `biased`, butterflies are shorter, and each lower lane must stay at zero or above."""

    def __init__(self, code: Builder, modulus: int, biased: bool = False) -> None:
        super().__init__(code, modulus)
        self._biased = biased

    def _constants(self, twiddle: Twiddle) -> tuple[Value, ...]:
        fraction, modulus = self._fractions(twiddle)
        return fraction, self.code.constant(pairs.NUDGE), modulus

    def sum_and_difference(self, a: Value, b: Value) -> tuple[Value, ...]:
        code = self.code
        return code.compute(pairs.paired_add, a, b), code.compute(pairs.paired_subtract, a, b)

    def butterfly(self, a: Value, b: Value, twiddle: Twiddle) -> tuple[Value, ...]:
        if self._biased:
            return self.code.compute_all(pairs.paired_butterfly, a, b, *self._constants(twiddle))
        return self.sum_and_difference(a, self.scale_exactly(b, twiddle))

    def scale_exactly(self, a: Value, twiddle: Twiddle) -> Value:
        return self.code.compute(pairs.paired_multiply, a, *self._constants(twiddle))
