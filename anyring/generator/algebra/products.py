"""Compares what a multiplier's kernels compute with the ring's product, as polynomials."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from anyring.generator.algebra.machine import Array, Machine, lifted_primes
from anyring.generator.algebra.meanings import OF_PAIRS
from anyring.generator.algebra.polynomials import (
    HALFWORD,
    UNKNOWN,
    Points,
    Polynomial,
    Quotient,
    Residues,
    Scalar,
)
from anyring.generator.core.bounds import require
from anyring.generator.core.check import Proof
from anyring.generator.core.ir import Compute, walk
from anyring.generator.lower.steps import Steps
from anyring.generator.product import Product

Calls = Callable[[Machine, Array, Array, Array], None]  # of out, a and b


def prove_whole(product: Product, proof: Proof) -> None:
    """Raises BoundError, unless kernel(out, a, b) gives the product."""
    _prove(product, [proof], lambda machine, out, a, b: machine.call(proof, out, a, b))


def prove_prepared(product: Product, prepare: Proof, multiply: Proof) -> None:
    """Likewise for prepare(prepared, b), then multiply(out, a, prepared)."""

    def calls(machine: Machine, out: Array, a: Array, b: Array) -> None:
        prepared = _output_of(prepare)
        machine.call(prepare, prepared, b)
        machine.call(multiply, out, a, prepared)

    _prove(product, [prepare, multiply], calls)


def prove_steps(product: Product, steps: Steps) -> None:
    """Likewise for a sum of as many products as the steps allow."""
    n = product.ring.n

    def calls(machine: Machine, out: Array, a: Array, b: Array) -> None:
        prepared, total = _output_of(steps.prepare), _output_of(steps.first)
        for at in range(0, len(a), n):
            machine.call(steps.prepare, prepared, b[at : at + n])
            machine.call(steps.add if at else steps.first, total, a[at : at + n], prepared)
        machine.call(steps.finish, out, total)

    _prove(product, steps, calls)


def _output_of(proof: Proof) -> Array:
    return [UNKNOWN] * proof.kernel.arguments[0].buffer.count


class _Run:
    """The kernels, run modulo one number on operands that are all variables."""

    def __init__(self, product: Product, modulus: int, calls: Calls) -> None:
        self.product, self.residues, n = product, Residues(modulus), product.ring.n
        self.a = [self.residues.variable() for _ in range(product.terms * n)]
        self.b = [self.residues.variable() for _ in self.a]
        self.out: Array = [UNKNOWN] * n
        machine = Machine(self.residues)
        calls(machine, self.out, self.a[:], self.b[:])
        self.lifts = machine.lifts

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
            require(worst >= self.product.worst, f"the product may be beyond ±{worst}")
            found.append(place)
        return found

    def require_outputs(self, lifted: dict[int, Scalar]) -> None:
        """Each output is congruent to its lifted value, or if it has none, to its coefficient."""
        residues, modulus = self.residues, self.product.modulus
        for k, entry in enumerate(self.out):
            value, shift = (entry.lane, entry.shift) if isinstance(entry, Quotient) else (entry, 0)
            expected = lifted[k] if k in lifted else Polynomial(residues, self.coefficients[k], 2)
            error = value - expected * (1 << shift)
            is_right = isinstance(error, Polynomial) and not error.points.any()
            require(
                is_right and modulus << shift == residues.modulus,
                f"output {k} is not the product's coefficient modulo {modulus}",
            )


def _prove(product: Product, proofs: Sequence[Proof], calls: Calls) -> None:
    require(proofs[-1].output("out") <= product.centred, "the result may not be centred")
    steps = [s for proof in proofs for s in walk(proof.kernel.body) if isinstance(s, Compute)]
    primes = {prime for step in steps for prime in lifted_primes(step)}
    places = [_Run(product, prime, calls).lifted_coefficients() for prime in sorted(primes)]
    require(all(each == places[0] for each in places), "the primes disagree on what is lifted")

    has_pairs = any(step.operation.name in OF_PAIRS for step in steps)
    last = _Run(product, HALFWORD if has_pairs else product.modulus, calls)
    lifts = zip(places[0] if places else [], last.lifts, strict=True)
    last.require_outputs({place: lift.value for place, lift in lifts})
