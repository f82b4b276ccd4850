"""What is to be multiplied: the ring, the modulus, and the bounds on the operands."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from anyring.generator.core.bounds import Interval, centred
from anyring.generator.core.integers import ceil_div
from anyring.generator.core.ir import S8, S16, S32, Kind

__all__ = ["Product", "Ring"]


@dataclass(frozen=True)
class Ring:
    """Z[x] where x^n = middle_sign x^middle + sign. A binomial has middle_sign 0."""

    n: int
    sign: int
    middle: int = 0
    middle_sign: int = 0

    def __str__(self) -> str:
        middle = f"x^{self.middle}" if self.middle > 1 else "x"
        terms = [(self.middle_sign, middle), (self.sign, "1")]
        return f"x^{self.n}" + "".join(f" {'-' if s > 0 else '+'} {t}" for s, t in terms if s)

    @property
    def gap(self) -> int:
        return self.n - self.middle

    @cached_property
    def most_terms(self) -> int:
        """How many products a_i b_j can fall on one coefficient."""
        n = self.n
        terms = [min(m + 1, 2 * n - 1 - m) for m in range(2 * n - 1)]
        for m in reversed(range(n, 2 * n - 1)):
            terms[m - n] += terms[m]
            terms[m - n + self.middle] += terms[m] * abs(self.middle_sign)
        return max(terms[:n])

    @property
    def most_terms_of_one(self) -> int:
        """How many of those can share one b_j."""
        folds = ceil_div(self.n - 1, self.gap)
        return 2 * folds if self.middle_sign else 1


@dataclass(frozen=True)
class Product:
    """The sum of `terms` products a b. The result is centred.

    With `small`, no coefficient of b is larger than that. With `weight`, no more are non-zero.
    Operands are centred too, unless `is_wide` lets them reach q - 1. With `accumulates`, the
    result is added to what `out` holds, which is bounded as a is.
    """

    ring: Ring
    modulus: int
    small: int | None = None
    weight: int | None = None
    terms: int = 1
    is_wide: bool = False
    has_byte_operand: bool = False  # b is int8_t
    accumulates: bool = False

    @property
    def kind(self) -> Kind:
        return S16 if self.modulus <= 1 << 16 else S32

    @property
    def second_kind(self) -> Kind:
        return S8 if self.has_byte_operand else self.kind

    @property
    def centred(self) -> Interval:
        return centred(self.modulus)

    @property
    def first_operand(self) -> Interval:
        if not self.is_wide:
            return self.centred
        return Interval(self.centred.low, min(self.modulus - 1, self.kind.range.high))

    @property
    def second_operand(self) -> Interval:
        big = self.first_operand
        if self.small is None:
            return big
        return Interval(max(-self.small, big.low), min(self.small, big.high))

    @property
    def addend(self) -> Interval | None:
        """What `out` holds on entry."""
        return self.first_operand if self.accumulates else None

    @property
    def modulus_bits(self) -> int | None:
        """k, if the modulus is 2^k."""
        return self.modulus.bit_length() - 1 if self.modulus.bit_count() == 1 else None

    @property
    def worst(self) -> int:
        """No coefficient of the products' sum, over the integers, is larger."""
        count = self.ring.most_terms
        if self.weight is not None:
            count = min(count, self.weight * self.ring.most_terms_of_one)
        return self.terms * count * self.first_operand.magnitude * self.second_operand.magnitude

    def __str__(self) -> str:
        operands = "big x big" if self.small is None else f"big x small (at most {self.small})"
        extras = [f"weight {self.weight}"] if self.weight is not None else []
        if self.terms > 1:
            extras.append(f"{self.terms} products added")
        return ", ".join([f"{self.ring} modulo {self.modulus}", operands, *extras])
