"""A sum of products as four kernels, so that an operand is transformed once for many products."""

from typing import NamedTuple

from anyring.generator.core.bounds import INT32, Interval
from anyring.generator.core.check import Proof, check, recheck
from anyring.generator.core.ir import Kernel, Pointer
from anyring.generator.lower.multiplier import Multiplier, Transforms
from anyring.generator.product import Product


class Steps(NamedTuple):
    prepare: Proof
    first: Proof
    add: Proof
    finish: Proof


class _Kernels:
    """Each method takes the bounds of what the steps before it give."""

    def __init__(self, name: str, product: Product, plan: Transforms) -> None:
        self.name, self.product, self.plan = name, product, plan

    def _start(self, step: str, about: str) -> Multiplier:
        code = self.plan.builder(f"{self.name}_{step}", about)
        return self.plan.multiplier(code, self.product)

    def _opaque(self, writer: Multiplier, name: str, holds: Interval | None) -> Pointer:
        length = writer.expanded_length if name == "prepared" else writer.sum_length
        pointer = writer.code.argument(
            name,
            writer.code.kernel.lane,
            len(self.plan.primes) * length,
            holds and self.plan.element(holds),
        )
        pointer.buffer.struct = f"{self.name}_{name}"
        return pointer

    def _polynomial(self, writer: Multiplier, name: str, holds: Interval | None) -> Pointer:
        kind = self.product.second_kind if name == "b" else self.product.kind
        return writer.code.argument(name, kind, self.product.ring.n, holds)

    def prepare(self) -> Kernel:
        writer = self._start("prepare", f"Prepares b for any number of products. {self.plan}.")
        prepared = self._opaque(writer, "prepared", None)
        writer.expand(prepared, self._polynomial(writer, "b", self.product.second_operand))
        return writer.code.kernel

    def multiply(self, prepared: Interval | None, total: Interval | None) -> Kernel:
        """With a bound for the sum so far, it adds to that."""
        if total is None:
            writer = self._start("first", "Starts a sum with a b.")
        else:
            most = self.product.terms
            writer = self._start("add", f"Adds a b. A sum holds at most {most}, with the first.")
        sums = self._opaque(writer, "sum", total)
        a = self._polynomial(writer, "a", self.product.first_operand)
        writer.accumulate(sums, a, self._opaque(writer, "prepared", prepared), total is None)
        return writer.code.kernel

    def finish(self, total: Interval) -> Kernel:
        action = (
            "Adds the sum to out" if self.product.accumulates else "Gives the sum as a polynomial"
        )
        writer = self._start("finish", f"{action}, and overwrites the sum.")
        out = self._polynomial(writer, "out", self.product.addend)
        writer.finish(out, self._opaque(writer, "sum", total))
        return writer.code.kernel


def unchecked_steps(product: Product, plan: Transforms) -> list[Kernel]:
    """For pricing: without the reductions that the checker would place."""
    writer = _Kernels("step", product, plan)
    products = writer.multiply(None, None), writer.multiply(None, INT32)
    return [writer.prepare(), *products, writer.finish(INT32)]


def checked_steps(name: str, product: Product, plan: Transforms) -> Steps:
    writer = _Kernels(name, product, plan)
    prepare = check(writer.prepare())
    prepared = prepare.output("prepared")
    first = check(writer.multiply(prepared, None))
    total = first.output("sum")
    most = Interval.signed(plan.lane_bits).high
    room = Interval.around_zero(min(total.magnitude * max(product.terms - 1, 1), most))
    add = check(writer.multiply(prepared, room))
    for _ in range(product.terms - 1):  # the same code, on the bounds of each sum in turn
        total |= recheck(add, sum=plan.element(total.within(room))).output("sum")
    return Steps(prepare, first, add, check(writer.finish(total)))
