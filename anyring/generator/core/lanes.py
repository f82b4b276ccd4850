"""What a vector target offers at one width of lane, and a Builder that writes with it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from anyring.generator.core import scalar, vector
from anyring.generator.core.bounds import centre
from anyring.generator.core.ir import (
    Buffer,
    Builder,
    Kind,
    Load,
    Loop,
    Note,
    Operand,
    Pointer,
    Value,
    Vector,
)
from anyring.generator.core.operation import Operation
from anyring.generator.core.shuffles import Shuffle

Row = tuple[tuple[int, ...], ...]  # the lanes of a few vectors that are used together
Spelling = tuple[int, str]  # the cost in simple instructions, and lines that semicolons part
_MOST_VECTORS_IN_A_FACTOR = 4


class ShortFactors(NamedTuple):
    """Products modulo x^degree - ζ, for factors that are shorter than a vector."""

    expansion: Mapping[int, int]  # by degree: how many vectors `expand` makes of one
    expand: Callable[..., Iterable[Value]]  # from b and ζb to the columns of each factor's matrix
    accumulate: Callable[..., Sequence[Value]]  # adds a times those to a wide sum, at first empty


@dataclass(frozen=True, eq=False)
class LaneArithmetic:
    lane: Kind
    bits: int  # of a lane
    count: int  # of lanes
    registers: int
    vectors: Mapping[str, Vector]  # by the type of an array: one element for each lane
    broadcast: Vector  # one word, repeated
    spelled: Mapping[Operation, Operation]  # the target's own form of each shared rule
    shuffles: Sequence[Shuffle]
    short_factors: ShortFactors | None

    @property
    def degrees(self) -> list[int]:
        """Of the factors that it can multiply."""
        if self.short_factors:
            return list(self.short_factors.expansion)
        return [self.count * k for k in range(1, _MOST_VECTORS_IN_A_FACTOR + 1)]


class VectorUnit(NamedTuple):
    bits: int
    registers: int
    in_full: Callable[[str, int], str]  # expands the shorthand of a line, given a lane's bits
    wide_order: Callable[[int], Sequence[int]]  # of so many lanes, in a wide sum

    def lanes(
        self,
        lane: Kind,
        code: Mapping[Operation, Spelling],
        shuffles: Mapping[tuple[int, ...], Spelling],
        narrower: Sequence[Vector] = (),
        short_factors: ShortFactors | None = None,
    ) -> LaneArithmetic:
        """The cheapest shuffles come first."""
        bits, count = 8 * lane.size, self.bits // 8 // lane.size
        layout = vector.Layout(bits, self.wide_order(count))

        def spell(rule: Operation, cost: int, text: str) -> Operation:
            lines = (line.strip().replace("#", str(bits)) for line in text.split(";"))
            spelled = rule.spelled(*(self.in_full(line, bits) for line in lines), lane_bits=bits)
            meaning = rule.meaning
            if meaning and meaning.sees == "vectors":
                meaning = replace(meaning, function=partial(meaning.function, layout=layout))
            return replace(spelled, cost=cost, meaning=meaning)

        whole = Vector.of(lane, count, "load({address})", "store({address}, {value})")
        vectors = {kind.c_type: kind for kind in (whole, *narrower)}
        word = Vector.of(lane, 4 // lane.size, "splat_word({address})")
        spelled = {rule: spell(rule, *spelling) for rule, spelling in code.items()}
        moves = [Shuffle.of(spell(vector.shuffle, *x), to, count) for to, x in shuffles.items()]
        return LaneArithmetic(
            lane, bits, count, self.registers, vectors, word, spelled, moves, short_factors
        )


def remainders(spelling: Callable[[int], Spelling]) -> dict[Operation, Spelling]:
    """For each number of digits: those of up to four primes, and an addend."""
    return {scalar.remainder(count): spelling(count) for count in range(1, 6)}


class VectorBuilder(Builder):
    def __init__(self, name: str, about: str, lanes: LaneArithmetic, compact: bool = True) -> None:
        """A compact table keeps one word of a vector of equal lanes. Neon pays to repeat it."""
        super().__init__(name, about)
        self.target, self.width, self.kernel.lane = lanes, lanes.count, lanes.lane
        self._compact = compact
        self._tables: dict[Vector, Buffer] = {}
        self._places: dict[tuple[Vector, tuple[int, ...]], int] = {}
        self._loaded: dict[tuple[Loop, tuple[Row, ...]], list[Value]] = {}

    def compute_all(self, operation: Operation, *operands: Operand) -> tuple[Value, ...]:
        return super().compute_all(self.target.spelled.get(operation, operation), *operands)

    def _usual_kind(self, pointer: Pointer) -> Kind:
        return self.target.vectors[pointer.buffer.kind.c_type]

    def constants(
        self, rows: Sequence[Row], notes: Sequence[Note], hoist: bool = False
    ) -> list[Value]:
        """Vectors from a table, given one row for each pass of the innermost loops, or one for all.

        Each vector of a row has a note. With `hoist` they are loaded outside the loops in which
        they do not change.
        """
        loops, key = list(self._open), (self._open[-1], tuple(rows))
        if key in self._loaded:
            return self._loaded[key]
        while loops and all(row == rows[k - k % loops[-1].count] for k, row in enumerate(rows)):
            rows = rows[:: loops.pop().count]
        is_uniform = self._compact and all(len(set(lanes)) == 1 for row in rows for lanes in row)
        if is_uniform and hoist and not loops:
            return [self.constant(x[0], note) for x, note in zip(rows[0], notes, strict=True)]
        kind = self.target.broadcast if is_uniform else self.target.vectors[self.target.lane.c_type]
        kept = kind.size // self.target.lane.size
        layout = f"Rows, for the passes of the loops. A row has {kept} lanes for each of:"
        stored = [lane for row in rows for lanes in row for lane in lanes[:kept]]
        table = self._place(kind, stored, [layout, *notes])
        passes = 1
        for loop in reversed(loops):
            if passes < len(rows):
                loop.strides[table] = passes * kind.size * len(rows[0])
            passes *= loop.count
        loads = [Load(Value(), table, table.offset(k * kept), kind) for k in range(len(rows[0]))]
        self._body(loops if hoist else self._open).extend(loads)
        return self._loaded.setdefault(key, [load.result for load in loads])

    def _place(self, kind: Vector, lanes: Sequence[int], notes: Sequence[Note]) -> Pointer:
        """Words and whole vectors have a table each, so that the vectors stay aligned."""
        if kind not in self._tables:
            suffix = "words" if kind is self.target.broadcast else "vectors"
            self._tables[kind] = Buffer(f"{self.kernel.name}_{suffix}", self.target.lane, 0)
            self.kernel.tables.append(self._tables[kind])
        table = self._tables[kind]
        signed = tuple(centre(lane, 1 << self.target.bits) for lane in lanes)
        if (kind, signed) not in self._places:
            self._places[kind, signed] = table.count
            table.notes += [(table.count, note) for note in notes]
            table.words = [*(table.words or ()), *signed]
            table.count = len(table.words)
        return Pointer(table, self._places[kind, signed])
