"""A whole product, out = a b, by transforms modulo one or several primes, on any kind of lane."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from anyring.generator.core import rules
from anyring.generator.core.bounds import Bound, Interval
from anyring.generator.core.ir import Builder, Pointer, Value
from anyring.generator.lower import crt
from anyring.generator.plan.transform import Shape
from anyring.generator.product import Product


@dataclass(frozen=True)
class Transforms(ABC):
    """One shape modulo each prime. A shape longer than the ring holds the unreduced product."""

    shape: Shape
    primes: tuple[int, ...]

    @property
    def lane_bits(self) -> int:
        return 32

    def __str__(self) -> str:
        text = f"NTT of {self.shape}, modulo {' and '.join(map(str, self.primes))}"
        return text if self.lane_bits == 32 else f"{text}, in {self.lane_bits}-bit lanes"

    def element(self, lanes: Interval) -> Bound:
        """The bound of an element of a transformed array, given that of its lanes."""
        return lanes

    def builder(self, name: str, about: str) -> Builder:
        return Builder(name, about)

    @abstractmethod
    def multiplier(self, code: Builder, product: Product) -> Multiplier: ...


class Multiplier(ABC):
    """Writes a product into a kernel: whole, or in the steps of a sum.

    An expanded operand and a sum hold their residues modulo each prime in turn. An `index` is
    that of a prime.
    """

    transformed_length: int  # each of these is for one prime
    expanded_length: int
    sum_length: int

    def __init__(self, code: Builder, product: Product, plan: Transforms) -> None:
        self.code, self.product, self.shape, self.primes = code, product, plan.shape, plan.primes

    @abstractmethod
    def write(self, out: Pointer, a: Pointer, b: Pointer) -> None:
        """Both operands are read before `out` is written."""

    def expand(self, expanded: Pointer, b: Pointer) -> None:
        work = self.code.scratch("work", self.code.kernel.lane, self.transformed_length)
        for index in range(len(self.primes)):
            area = work.fork()
            self._forward(index, area, b.fork(), is_b=True)
            self._expand(index, expanded.fork(index * self.expanded_length), area)

    def accumulate(self, total: Pointer, a: Pointer, expanded: Pointer, is_first: bool) -> None:
        work = self.code.scratch("work", self.code.kernel.lane, self.transformed_length)
        for index in range(len(self.primes)):
            area, part = work.fork(), total.fork(index * self.sum_length)
            self._forward(index, area, a.fork())
            operand = expanded.fork(index * self.expanded_length)
            self._multiply(index, part, area, operand, adds=not is_first)

    def finish(self, out: Pointer, total: Pointer) -> None:
        for index in range(len(self.primes)):
            self._finish(index, total.fork(index * self.sum_length), out.fork())

    @abstractmethod
    def _forward(self, index: int, work: Pointer, operand: Pointer, is_b: bool = False) -> None: ...

    @abstractmethod
    def _expand(self, index: int, out: Pointer, b: Pointer) -> None: ...

    @abstractmethod
    def _multiply(self, index: int, out: Pointer, a: Pointer, b: Pointer, adds: bool) -> None: ...

    @abstractmethod
    def _finish(self, index: int, work: Pointer, out: Pointer) -> None:
        """Transforms back. The last prime writes `out`, and each other one keeps a digit."""

    def _with_digit(
        self,
        arithmetic: crt.PrimeArithmetic,
        stored: Sequence[Pointer],
        at: int,
        residue: Value,
        scale: int = 1,
    ) -> list[Value]:
        """Turns a residue into its prime's digit, and stores it. The last prime gives them all."""
        code, index = self.code, self.primes.index(arithmetic.modulus)
        digits = [code.load(pointer, at) for pointer in stored[:index]]
        digit = (
            crt.next_digit(arithmetic, residue, scale, digits, self.primes) if index else residue
        )
        if index + 1 == len(self.primes):
            return [*digits, digit]
        code.store(stored[index], at, code.compute(rules.as_integer, digit))
        return []
