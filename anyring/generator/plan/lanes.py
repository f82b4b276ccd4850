"""The shapes that suit vectors, and the primes that suit 16-bit lanes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import takewhile
from math import prod

from anyring.generator.core.integers import ceil_div, next_power_of_two
from anyring.generator.plan.transform import Shape, grouped, primes

PRIME_LIMIT = 1 << 14  # a lane then holds the sum of any two reduced residues
_MOST_PRIMES = 4
_MOST_THREES = 3
_MOST_VECTORS = 9  # of one pass


def vector_radices(
    least: int, width: int, degrees: Iterable[int]
) -> Iterator[tuple[int, tuple[int, ...]]]:
    """Each length from `least` to under twice that, with the radices that leave such a degree.

    A layer of radix 2 comes first where it can: padding gains by that, and a trinomial needs it.
    Layers of radix 3 must leave blocks of two vectors or more, unless each factor fills whole ones.
    """
    for degree in degrees:
        fewest = 2 * width // degree if degree < width else 1  # factors in a block
        for threes in range(_MOST_THREES + 1):
            factors = max(fewest, next_power_of_two(ceil_div(least, degree * 3**threes)))
            twos, first = factors.bit_length() - 1, int(factors > fewest)
            length = factors * degree * 3**threes
            if degree < length < 2 * least:
                yield length, (2,) * first + (3,) * threes + (2,) * (twos - first)


def vector_passes(length: int, radices: tuple[int, ...], width: int) -> tuple[tuple[int, ...], ...]:
    """The fewest passes, as even as they can be. The last has all layers within a vector."""
    whole = sum(length // prod(radices[: k + 1]) >= width for k in range(len(radices)))

    def groupings(start: int) -> Iterator[tuple[int, ...]]:
        for end in range(start + 1, whole + 1):
            if prod(radices[start:end]) <= _MOST_VECTORS:
                rests = groupings(end) if end < whole else [()]
                yield from ((end - start, *rest) for rest in rests)

    def effort(sizes: tuple[int, ...]) -> tuple[int, int, int]:
        return len(sizes), sum(map(prod, grouped(radices, sizes))), sizes[0]

    *sizes, last = min(groupings(0), key=effort)
    return grouped(radices, (*sizes, last + len(radices) - whole))


def lane_primes(shape: Shape, worst: int, avoided: int) -> tuple[int, ...] | None:
    """The fewest primes that hold ±worst. Small primes need few reductions, so they are alike."""
    pool = [p for p in takewhile(PRIME_LIMIT.__gt__, primes(shape, 3)) if p != avoided]

    def holds(moduli: tuple[int, ...]) -> bool:
        """The lower digits are not centred, and the first may fill its lane."""
        slack = 2 * prod(moduli[:-1]) + (1 << 15) if moduli[1:] else 0
        return prod(moduli) > 2 * (worst + slack)

    for count in range(1, _MOST_PRIMES + 1):
        for end in range(count, len(pool) + 1):
            least, *others = pool[end - count : end]
            if holds((least, *others)):
                return next((p, *others) for p in pool if holds((p, *others)))
    return None
