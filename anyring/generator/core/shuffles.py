"""Operations that deal the lanes of two vectors out to two others, and where each lane goes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

from anyring.generator.core.bounds import BoundError
from anyring.generator.core.operation import Operation, of_vectors
from anyring.generator.core.vector import Each, two_vectors, widened

_ROW = 8  # halfwords in 128 bits; AVX2's zips work within each such row
_MOST_STEPS = 4


@dataclass(frozen=True)
class Shuffle:
    """With both vectors laid end to end, halfword k comes from halfword order[k]."""

    operation: Operation
    order: tuple[int, ...]

    @staticmethod
    def of(spelled: Operation, order: tuple[int, ...], lanes: int) -> Shuffle:
        def meaning(ring: object, a: Each, b: Each) -> list[Each]:
            return two_vectors(made.moved(widened(a, lanes) + widened(b, lanes)))

        made = Shuffle(replace(spelled, meaning=of_vectors(meaning)), order)
        return made

    def moved(self, lanes: Sequence[int]) -> list[int]:
        halfwords = len(self.order) // len(lanes)
        return [lanes[source // halfwords] for source in self.order[::halfwords]]


def transposed(vector_bits: int, unit_bits: int) -> tuple[int, ...]:
    """In units: a₀ a₁ a₂ a₃ and b₀ b₁ b₂ b₃ become a₀ b₀ a₂ b₂ and a₁ b₁ a₃ b₃."""
    size, unit = vector_bits // 16, unit_bits // 16
    first = [size + k - unit if k & unit else k for k in range(size)]
    return (*first, *(source + unit for source in first))


def zipped(vector_bits: int, unit_bits: int) -> tuple[int, ...]:
    """In units, in each row: a₀ a₁ a₂ a₃ and b₀ b₁ b₂ b₃ become a₀ b₀ a₁ b₁ and a₂ b₂ a₃ b₃."""
    size, unit = vector_bits // 16, unit_bits // 16
    places = product(range(0, size, _ROW), range(0, _ROW // 2, unit), (0, size), range(unit))
    first = [sum(parts) for parts in places]
    return (*first, *(source + _ROW // 2 for source in first))


def undone(order: Sequence[int]) -> tuple[int, ...]:
    return tuple(map(order.index, range(len(order))))


def route(shuffles: Sequence[Shuffle], start: Sequence[int], goal: Sequence[int]) -> list[Shuffle]:
    """The fewest shuffles that take two vectors' lanes from one arrangement to another."""
    for length in range(_MOST_STEPS + 1):
        for steps in product(shuffles, repeat=length):
            lanes = list(start)
            for step in steps:
                lanes = step.moved(lanes)
            if lanes == list(goal):
                return list(steps)
    raise BoundError("the target's shuffles cannot arrange the lanes so")


def parting(shuffles: Sequence[Shuffle], positions: Sequence[int], distance: int) -> Shuffle:
    """The first shuffle that puts positions this far apart in the same lane of the two vectors."""
    for shuffle in shuffles:
        lanes, half = shuffle.moved(positions), len(positions) // 2
        if lanes[half:] == [position + distance for position in lanes[:half]]:
            return shuffle
    raise BoundError(f"the target has no shuffle for lanes that are {distance} apart")
