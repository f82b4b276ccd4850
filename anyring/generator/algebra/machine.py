"""Runs a checked kernel on polynomials in place of numbers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from math import prod
from typing import Any, NamedTuple

from anyring.generator.algebra.meanings import OF_PAIRS, OF_WORDS, halves
from anyring.generator.algebra.polynomials import HALFWORD, UNKNOWN, Pair, Residues, Scalar
from anyring.generator.core.bounds import require
from anyring.generator.core.check import Proof
from anyring.generator.core.ir import (
    S16,
    U16,
    Buffer,
    Compute,
    Constant,
    Load,
    Loop,
    Pointer,
    Step,
    Store,
    Value,
)

Array = list[Any]  # an entry for each element


class Lift(NamedTuple):
    """A value that the checker takes for an integer within ±worst."""

    value: Scalar
    worst: int


def lifted_primes(step: Compute) -> list[int]:
    """The primes from whose residues the step recovers an integer, if it does."""
    numbers = [x for x in step.operands if isinstance(x, int)]
    return {"lift": numbers[:1], "lift_digits": numbers[2:]}.get(step.operation.name, [])


class Machine:
    def __init__(self, residues: Residues) -> None:
        self.residues, self.lifts = residues, list[Lift]()
        self._memory: dict[Buffer, Array] = {}
        self._values: dict[Value, list[Any]] = {}  # by lane; one lane alone stands for all
        self._moved: Counter[Pointer] = Counter()

    def call(self, proof: Proof, *arguments: Array) -> None:
        kernel = proof.kernel
        self._memory = {p.buffer: x for p, x in zip(kernel.arguments, arguments, strict=True)}
        self._memory |= {table: list(table.words or ()) for table in kernel.tables}
        self._memory |= {buffer: [UNKNOWN] * buffer.count for buffer in kernel.scratch}
        self._run(kernel.body)

    def _run(self, steps: Sequence[Step]) -> None:
        for step in steps:
            if isinstance(step, Compute):
                self._compute(step)
            elif isinstance(step, Load):
                self._load(step)
            elif isinstance(step, Store):
                self._store(step)
            elif isinstance(step, Constant):
                self._values[step.result] = [step.word]
            elif isinstance(step, Loop):
                for _ in range(step.count):
                    self._run(step.body)
                    self._moved.update(step.strides)
                self._moved.subtract({p: s * step.count for p, s in step.strides.items()})

    def _place(self, step: Load | Store) -> tuple[Array, int]:
        buffer = step.pointer.buffer
        if step.kind is not buffer.kind:
            is_of_halves = buffer.kind is S16 and step.lanes == 1 and step.kind.size in (2, 4)
            require(is_of_halves and self.residues.modulus == HALFWORD, "an access has no meaning")
        return self._memory[buffer], (step.offset + self._moved[step.pointer]) // buffer.kind.size

    def _load(self, step: Load) -> None:
        array, at = self._place(step)
        if step.kind is step.pointer.buffer.kind:
            self._values[step.result] = array[at : at + step.lanes]
        else:
            self._values[step.result] = [Pair(array[at], 0 if step.kind is U16 else array[at + 1])]

    def _store(self, step: Store) -> None:
        (array, at), lanes = self._place(step), self._values[step.value]
        if step.kind.size > step.pointer.buffer.kind.size:
            array[at : at + 2] = halves(lanes[0])
        elif isinstance(lanes[0], Pair) and step.kind.size == 2:
            array[at] = lanes[0].low
        else:
            array[at : at + step.lanes] = _widened(lanes, step.lanes)

    def _compute(self, step: Compute) -> None:
        operands = [[x] if isinstance(x, int) else self._values[x] for x in step.operands]
        width = max(map(len, operands))
        lanes = zip(*(_widened(each, width) for each in operands), strict=True)
        results = [self._apply(step, lane) for lane in lanes]
        for k, value in enumerate(step.results):
            self._values[value] = [each[k] for each in results] if step.results[1:] else results

    def _apply(self, step: Compute, operands: Sequence[Any]) -> Any:
        name = step.operation.name
        if name in OF_WORDS:
            require(Pair not in map(type, operands), "a pair of lanes is taken for one number")
            return OF_WORDS[name](self.residues, *operands)
        if name in OF_PAIRS and self.residues.modulus == HALFWORD:
            return OF_PAIRS[name](*map(halves, operands))
        primes = lifted_primes(step)
        require(bool(primes), f"{name} has no meaning modulo {self.residues.modulus}")
        if name == "lift":
            digits, worst = [OF_WORDS["as_integer"](self.residues, operands[0])], operands[2]
        else:
            digits, worst = list(operands[2 : 2 + len(primes)]), operands[1]
        self.lifts.append(Lift(sum(d * prod(primes[:k]) for k, d in enumerate(digits)), worst))
        return digits[0]


def _widened(lanes: list[Any], width: int) -> list[Any]:
    require(len(lanes) in (1, width), "vectors of different widths meet")
    return lanes * (width // len(lanes))
