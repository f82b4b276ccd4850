"""Each row of operation_table.py as a checked kernel, and operands to try it on."""

from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np
import operation_table as table

from anyring.generator.core.bounds import INT16, Interval, Lanes
from anyring.generator.core.check import Proof, check
from anyring.generator.core.ir import Builder, Compute, Value, walk
from anyring.generator.core.lanes import VectorBuilder
from anyring.generator.core.operation import Operation
from anyring.generator.prove import thumb

EXHAUSTIVE, SAMPLES = 1 << 18, 2048  # a first operand with no more values than that takes them all


@dataclass
class Trial:
    row: table.Row
    proof: Proof
    width: int

    @property
    def operations(self):
        return [s.operation for s in walk(self.proof.kernel.body) if isinstance(s, Compute)]

    def __str__(self):
        return " ".join(dict.fromkeys(each.name for each in self.operations))


def data_of(row):
    return [x for x in row.operands if isinstance(x, Interval | Lanes)]


def trial(row, code):
    """name(out, in), for one word or one vector of each operand."""
    width, lane = code.width, code.kernel.lane
    holds = [x for x in data_of(row) for _ in range(width)]
    out = code.argument("out", lane, 0)
    array = code.argument("in", lane, len(holds) or 1, holds or INT16)
    starts = iter(range(0, len(holds), width))

    def operand(x):
        if isinstance(x, table.Known):
            return code.constant(x.value)
        return x if isinstance(x, int) else code.load(array, next(starts))

    with code.loop(1, {}):
        operands = [*map(operand, row.operands)]
        if isinstance(row.action, Operation):
            results = code.compute_all(row.action, *operands)
        else:
            results = row.action(code, *operands)
        for value in [results] if isinstance(results, Value) else results:
            code.store(out, out.buffer.count, value)
            out.buffer.count += width
    return Trial(row, check(code.kernel), width)


def word_trials(rows):
    return [trial(row, Builder(f"word{k}", "")) for k, row in enumerate(rows)]


@cache
def trials(target):
    words = word_trials({"c": table.WORDS, "m4": table.WORDS + table.CORTEX_M4}.get(target, []))
    vectors = [
        trial(row, VectorBuilder(f"vector{lanes.bits}_{k}", "", lanes))
        for lanes, rows in table.VECTORS.get(target, {}).items()
        for k, row in enumerate(rows)
    ]
    return words, vectors


def samples(bounds, width):
    """For each operand, a row for each vector: every corner, then ends mixed with random values."""
    random = np.random.default_rng(0)
    lanes = [lane for x in bounds for lane in (x.lanes if isinstance(x, Lanes) else [x])]
    span = lanes[0].high - lanes[0].low + 1 if lanes else 1
    count = -(-max(SAMPLES, span if span <= EXHAUSTIVE else 0) // width)
    corners = [*product(*((lane.low, lane.high) for lane in lanes[:6]))]
    columns = []
    for number, lane in enumerate(lanes):
        ends = random.choice([lane.low, lane.high], (count, width))
        inside = random.integers(lane.low, lane.high + 1, (count, width))
        column = np.where(random.random((count, width)) < 0.25, ends, inside)
        if number == 0 and span <= EXHAUSTIVE:
            column = np.resize(np.arange(lane.low, lane.high + 1), (count, width))
        first = [[corner[number] if number < 6 else lane.high] * width for corner in corners]
        columns.append(np.vstack([first, column]).astype(object))
    for bound in bounds:
        is_lanes = isinstance(bound, Lanes)
        yield word_of([columns.pop(0) for _ in bound.lanes]) if is_lanes else columns.pop(0)


def word_of(lanes):
    return thumb.signed(thumb.joined(lanes))


def lanes_of(word, bound):
    """Each with its bound. Halves are signed, and bytes are not."""
    if isinstance(bound, Interval):
        return [(word, bound)]
    bits = 32 // len(bound.lanes)
    lanes = (lane if bits == 16 else lane % 256 for lane in thumb.lanes(word, bits))
    return [*zip(lanes, bound.lanes, strict=True)]
