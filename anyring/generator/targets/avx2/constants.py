"""Vectors of constants, in a kernel's tables."""

from __future__ import annotations

from collections.abc import Sequence

from anyring.generator.core.bounds import Interval, centre
from anyring.generator.core.ir import S32, Buffer, Builder, Loop, Pointer, Value
from anyring.generator.targets.avx2.operations import LANES, VECTOR

WORDS = LANES // 2


def halfword_pairs(lanes: Sequence[int]) -> list[int]:
    """16-bit lanes, two to a signed word."""
    pairs = zip(lanes[::2], lanes[1::2], strict=True)
    return [centre(low % (1 << 16) + (high << 16), 1 << 32) for low, high in pairs]


def splat_word(lane: int) -> int:
    return halfword_pairs([lane, lane])[0]


class Constants:
    """Each constant is loaded where it is used. One of equal lanes is a broadcast word."""

    def __init__(self, code: Builder) -> None:
        self._code = code
        self._tables = {kind: self._new_table(kind) for kind in ("words", "vectors")}
        self._places: dict[tuple[str, tuple[int, ...]], int] = {}

    def _new_table(self, name: str) -> Buffer:
        return Buffer(f"{self._code.kernel.name}_{name}", S32, 0, words=[])

    def splat(self, lane: int) -> Value:
        """For the few that deserve a register."""
        return self._code.constant(splat_word(lane))

    def load(self, passes: Sequence[Sequence[int]], loop: Loop | None = None) -> Value:
        """A vector with these lanes in each pass of the loop."""
        rows = [halfword_pairs(lanes) for lanes in passes]
        if all(row == rows[0] for row in rows):
            rows, loop = rows[:1], None
        broadcast = all(len(set(row)) == 1 for row in rows)
        name, size = ("words", 1) if broadcast else ("vectors", WORDS)
        table, words = self._tables[name], tuple(word for row in rows for word in row[:size])
        assert table.words is not None
        if not table.words:
            self._code.kernel.tables.append(table)
        if (name, words) not in self._places:
            self._places[name, words] = table.count
            table.words += words
            table.count, table.holds = len(table.words), [*map(Interval.exactly, table.words)]
        pointer = Pointer(table)
        if loop:
            loop.strides[pointer] = 4 * size
        return self._code.load(pointer, self._places[name, words], S32 if broadcast else VECTOR)
