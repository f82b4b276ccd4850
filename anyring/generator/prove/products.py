"""Compares what a multiplier's kernels compute with the ring's product, as polynomials."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from anyring.generator.core.bounds import Interval, require
from anyring.generator.core.check import Proof
from anyring.generator.core.integers import HALFWORD
from anyring.generator.core.ir import Compute, Step, walk
from anyring.generator.core.polynomials import Points, Polynomial, Residues, Scalar
from anyring.generator.core.words import Quotient, number
from anyring.generator.lower.steps import Steps
from anyring.generator.product import Product
from anyring.generator.prove.machine import Array, Machine
from anyring.generator.prove.worst import largest_coefficient

Calls = Callable[[Machine, Array, Array], Array]  # from a and b to the result


@dataclass(frozen=True)
class Claim:
    """That these calls of some of these kernels give a result congruent to the product.

    `worst` replaces the product's own, for operands that are not centred.
    """

    product: Product
    proofs: Sequence[Proof]
    calls: Calls
    worst: int = 0

    @cached_property
    def called(self) -> dict[str, Proof]:
        machine = _Rehearsal(Residues(HALFWORD), self.proofs)
        operand = [0] * (self.product.terms * self.product.ring.n)
        self.calls(machine, operand, operand[:])
        return machine.called

    def prove(self) -> None:
        """Raises BoundError, unless it holds."""
        bodies = (proof.kernel.body for proof in self.called.values())
        steps = [step for body in bodies for step in walk(body) if isinstance(step, Compute)]
        primes = {prime for step in steps for prime in _lifted_primes(step)}
        places = [_Run(self, prime).lifted_coefficients() for prime in sorted(primes)]
        require(all(each == places[0] for each in places), "the primes disagree on what is lifted")

        meanings = filter(None, (step.operation.meaning for step in steps))
        in_top_bits = self.product.modulus_bits and any(x.takes_top_bits for x in meanings)
        last = _Run(self, HALFWORD if in_top_bits else self.product.modulus)
        lifts = zip(places[0] if places else [], last.lifts, strict=True)
        last.require_outputs({place: lift.value for place, lift in lifts})


def _lifted_primes(step: Compute) -> list[int]:
    """The primes from whose residues the step recovers an integer, if it does."""
    if "worst" not in step.operation.parameters:
        return []
    modulus, _, *primes = (x for x in step.operands if isinstance(x, int))
    return primes or [modulus]


class _Rehearsal(Machine):
    """Only notes which kernels are called."""

    def run(self, steps: Sequence[Step]) -> None:
        pass


def terms_of(operand: Array, n: int) -> list[Array]:
    return [operand[at : at + n] for at in range(0, len(operand), n)]


def prove_whole(product: Product, proof: Proof) -> None:
    """Raises BoundError, unless kernel(out, a, b) gives the centred product."""
    _prove_centred(
        product,
        [proof],
        lambda machine, a, b: machine.call(proof.kernel.name, machine.addend, a, b),
    )


def prepared_claim(product: Product, prepare: Proof, multiply: Proof) -> Claim:
    """Of prepare(prepared, b), then multiply(out, a, prepared)."""

    def calls(machine: Machine, a: Array, b: Array) -> Array:
        return machine.call(multiply.kernel.name, a, a, machine.call(prepare.kernel.name, [], b))

    return Claim(product, [prepare, multiply], calls)


def prove_steps(product: Product, steps: Steps) -> None:
    """Like prove_whole, for a sum of as many products as the steps allow."""
    n, (prepare, first, add, finish) = product.ring.n, (step.kernel.name for step in steps)

    def calls(machine: Machine, a: Array, b: Array) -> Array:
        total: Array = []
        for x, y in zip(terms_of(a, n), terms_of(b, n), strict=True):
            total = machine.call(add if total else first, total, x, machine.call(prepare, [], y))
        return machine.call(finish, machine.addend, total)

    _prove_centred(product, steps, calls)


def _prove_centred(product: Product, proofs: Sequence[Proof], calls: Calls) -> None:
    require(proofs[-1].output("out") <= product.centred, "the result may not be centred")
    Claim(product, proofs, calls).prove()
    promised = {"a": product.first_operand, "b": product.second_operand, "out": product.addend}
    for buffer in (each.buffer for proof in proofs for each in proof.kernel.arguments):
        if bound := promised.get(buffer.name):
            is_covered = isinstance(buffer.holds, Interval) and bound <= buffer.holds
            require(is_covered, f"{buffer.name} was not checked for all of {bound}")


class _Run:
    """The kernels, run modulo one number on operands that are all variables."""

    def __init__(self, claim: Claim, modulus: int) -> None:
        self.product, self.residues = claim.product, Residues(modulus)
        self.worst = claim.worst or largest_coefficient(claim.product)
        self.a = [self.residues.variable() for _ in range(self.product.terms * self.product.ring.n)]
        self.b = [self.residues.variable() for _ in self.a]
        machine = Machine(self.residues, claim.proofs)
        if self.product.accumulates:
            machine.addend = [self.residues.variable() for _ in range(self.product.ring.n)]
        self.addend = machine.addend
        self.out, self.lifts = claim.calls(machine, self.a[:], self.b[:]), self.residues.lifts

    @cached_property
    def coefficients(self) -> Points:
        """Of the ring's product, by the schoolbook method."""
        ring, residues, n = self.product.ring, self.residues, self.product.ring.n
        sums = np.zeros((2 * n, residues.count), residues.dtype)
        b = np.stack([each.points for each in self.b])
        for index, a in enumerate(self.a):
            term, k = divmod(index, n)
            sums[k : k + n] += residues.reduce(a.points * b[term * n : (term + 1) * n])
        for k in reversed(range(n)):
            top = residues.reduce(sums[n + k])
            for place, sign in ((k, ring.sign), (k + ring.middle, ring.middle_sign)):
                sums[place] += residues.reduce(top * (sign % residues.modulus))
        return residues.reduce(sums[:n])

    def lifted_coefficients(self) -> list[int]:
        """Which coefficient of the product each lifted value is congruent to."""
        places = {points.tobytes(): k for k, points in enumerate(self.coefficients)}
        found = []
        for value, worst in self.lifts:
            place = places.get(value.points.tobytes(), -1) if isinstance(value, Polynomial) else -1
            require(place >= 0, f"modulo {self.residues.modulus}, it does not lift the product")
            require(worst >= self.worst, f"the product may be beyond ±{worst}")
            found.append(place)
        return found

    def require_outputs(self, lifted: dict[int, Scalar]) -> None:
        """Each output is congruent to its lifted value, or if it has none, to its coefficient."""
        residues, modulus = self.residues, self.product.modulus
        require(len(self.out) == self.product.ring.n, "the result is not of the product's length")
        for k, entry in enumerate(self.out):
            value, shift = (entry.lane, entry.shift) if isinstance(entry, Quotient) else (entry, 0)
            expected = lifted[k] if k in lifted else Polynomial(residues, self.coefficients[k], 2)
            if self.addend:
                expected = expected + self.addend[k]
            error = number(value) - expected * (1 << shift)
            is_right = isinstance(error, Polynomial) and not error.points.any()
            require(
                is_right and modulus << shift == residues.modulus,
                f"output {k} is not the product's coefficient modulo {modulus}",
            )
