"""What a vector target offers at one width of lane, and a Builder that writes with it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from anyring.generator.core.bounds import centre
from anyring.generator.core.ir import Buffer, Builder, Kind, Load, Loop, Pointer, Value, Vector
from anyring.generator.core.operation import Operation
from anyring.generator.targets.vector.shuffles import Shuffle

Row = tuple[tuple[int, ...], ...]  # the lanes of a few vectors that are used together


class FactorProducts(Protocol):
    """Products modulo x^degree - ζ, for factors whose coefficients lie in adjacent lanes."""

    def expansion(self, degree: int) -> int:
        """How many vectors `expand` makes of one."""

    def expand(self, code: VectorBuilder, b: Value, twisted: Value, degree: int) -> Iterable[Value]:
        """From b and ζb to the columns of each factor's matrix."""

    def accumulate(
        self, code: VectorBuilder, total: Sequence[Value], a: Value, b: Pointer, degree: int
    ) -> Sequence[Value]:
        """Add a times the expanded b to a sum that `narrow` takes. The sum starts empty."""


@dataclass(frozen=True, eq=False)
class LaneArithmetic:
    lane: Kind
    registers: int
    vectors: Mapping[Kind, Vector]  # by the type of an array: one element for each lane
    broadcast: Vector  # one word, repeated
    add: Operation
    subtract: Operation
    multiply: Operation
    sum_and_difference: Operation
    multiply_twiddle: Operation  # by Montgomery's method or by Barrett's
    twiddle_constants: Callable[
        [int, int, int], tuple[int, int]
    ]  # (residue, q, bits) to its constants
    reduce: Operation
    make_positive: Operation
    wide_product: Operation
    wide_accumulate: Operation
    narrow: Operation
    shuffles: Sequence[Shuffle]  # cheapest first
    factor_products: FactorProducts | None = None

    @property
    def bits(self) -> int:
        return 8 * self.lane.size

    @property
    def count(self) -> int:
        return self.vectors[self.lane].size // self.lane.size


class VectorBuilder(Builder):
    def __init__(self, name: str, about: str, lanes: LaneArithmetic, compact: bool = True) -> None:
        """A compact table keeps one word of a vector of equal lanes. Neon pays to repeat it."""
        super().__init__(name, about, lanes.count)
        self.target, self.kernel.lane = lanes, lanes.lane
        self._compact = compact
        self._tables: dict[Vector, Buffer] = {}
        self._places: dict[tuple[Vector, tuple[int, ...]], int] = {}
        self._loaded: dict[tuple[Loop, tuple[Row, ...]], list[Value]] = {}

    def load_vector(self, array: Pointer, index: int) -> Value:
        return self.load(array, index, self.target.vectors[array.buffer.kind])

    def store_vector(self, array: Pointer, index: int, value: Value) -> None:
        self.store(array, index, value, self.target.vectors[array.buffer.kind])

    def constants(self, rows: Sequence[Row], hoist: bool = False) -> list[Value]:
        """Vectors from a table, given one row for each pass of the open loops, or one for all.

        With `hoist` they are loaded outside the loops in which they do not change.
        """
        key = self._open[-1], tuple(rows)
        if key not in self._loaded:
            self._loaded[key] = self._load_constants(rows, hoist)
        return self._loaded[key]

    def _load_constants(self, rows: Sequence[Row], hoist: bool) -> list[Value]:
        loops = list(self._open)
        while loops and all(row == rows[k - k % loops[-1].count] for k, row in enumerate(rows)):
            rows = rows[:: loops.pop().count]
        is_uniform = self._compact and all(len(set(lanes)) == 1 for row in rows for lanes in row)
        if is_uniform and hoist and not loops:
            return [self.constant(lanes[0]) for lanes in rows[0]]
        kind = self.target.broadcast if is_uniform else self.target.vectors[self.target.lane]
        kept = kind.size // self.target.lane.size
        table = self._place(kind, [lane for row in rows for lanes in row for lane in lanes[:kept]])
        stride = kind.size * len(rows[0])
        for loop in reversed(loops):
            loop.strides[table] = stride
            stride *= loop.count
        loads = [Load(Value(), table, table.offset(k * kept), kind) for k in range(len(rows[0]))]
        self._body(loops if hoist else self._open).extend(loads)
        return [load.result for load in loads]

    def _place(self, kind: Vector, lanes: Sequence[int]) -> Pointer:
        """Words and whole vectors have a table each, so that the vectors stay aligned."""
        if kind not in self._tables:
            suffix = "words" if kind is self.target.broadcast else "vectors"
            self._tables[kind] = Buffer(f"{self.kernel.name}_{suffix}", self.target.lane, 0)
            self.kernel.tables.append(self._tables[kind])
        table = self._tables[kind]
        signed = tuple(centre(lane, 1 << self.target.bits) for lane in lanes)
        if (kind, signed) not in self._places:
            self._places[kind, signed] = table.count
            table.words = [*(table.words or ()), *signed]
            table.count = len(table.words)
        return Pointer(table, self._places[kind, signed])
