"""Every operation's real instructions, against its meaning and against the bound of its rule.

Each row of operation_table.py becomes a kernel, which is checked, printed, built and run.
"""

import pkgutil
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from itertools import product

import numpy as np
import operation_table as table
import pytest

from anyring import generator
from anyring.generator.algebra.machine import Machine
from anyring.generator.algebra.meanings import OF_PAIRS, OF_WORDS, halves
from anyring.generator.algebra.polynomials import (
    HALFWORD,
    UNKNOWN,
    Pair,
    Polynomial,
    Quotient,
    Residues,
)
from anyring.generator.core import rules
from anyring.generator.core.bounds import INT16, BoundError, Interval, Lanes, centre
from anyring.generator.core.check import Proof, check
from anyring.generator.core.header import kernel_header
from anyring.generator.core.ir import Builder, Compute, Value, walk
from anyring.generator.core.operation import Operation, operation
from anyring.generator.targets import scalar
from anyring.generator.targets.m4.printer import assembly
from anyring.generator.targets.table import TARGETS
from anyring.generator.targets.vector import rules as vector_rules
from anyring.generator.targets.vector.lanes import LaneArithmetic, VectorBuilder
from anyring.generator.targets.vector.printer import source
from anyring.runners.implementations import own
from anyring.schemes import SCHEMES

pytestmark = pytest.mark.verify("bounds", row="rules")
EXHAUSTIVE, SAMPLES = 1 << 18, 2048  # a first operand with no more values than that takes them all
DRIVER = """#include "rows.h"
typedef void (*kernel)(void *, const void *);
static const kernel kernels[] = {%s};
void run(int row, char *out, const char *in, int count, int out_bytes, int in_bytes);
void run(int row, char *out, const char *in, int count, int out_bytes, int in_bytes) {
    for (int i = 0; i < count; i++) kernels[row](out + i * out_bytes, in + i * in_bytes);
}
"""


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
    is_vector, holds = (
        isinstance(code, VectorBuilder),
        [x for x in data_of(row) for _ in range(width)],
    )
    out, array = (
        code.argument("out", lane, 0),
        code.argument("in", lane, len(holds) or 1, holds or INT16),
    )
    kind, starts = (
        code.target.vectors[lane.c_type] if is_vector else lane,
        iter(range(0, len(holds), width)),
    )

    def operand(x):
        if isinstance(x, table.Known):
            return code.constant(x.value)
        return x if isinstance(x, int) else code.load(array, next(starts), kind)

    with code.loop(1, {}), code.lanes(1 if is_vector else width):
        operands = [*map(operand, row.operands)]
        if isinstance(row.action, Operation):
            results = code.compute_all(row.action, *operands)
        else:
            results = row.action(code, *operands)
        for value in [results] if isinstance(results, Value) else results:
            code.store(out, out.buffer.count, value, kind)
            out.buffer.count += width
    return Trial(row, check(code.kernel), width)


def word_trials(rows, width):
    return [trial(row, Builder(f"word{k}", "", width)) for k, row in enumerate(rows)]


@cache
def trials(target):
    """On AVX2 and Neon, the rows for words are `anyring generate`'s C on 32-bit lanes."""
    words = word_trials(
        table.WORDS + (table.CORTEX_M4 if target == "m4" else []), TARGETS[target].width
    )
    vectors = [
        trial(row, VectorBuilder(f"vector{lanes.bits}_{k}", "", lanes))
        for lanes, rows in table.VECTORS.get(target, {}).items()
        for k, row in enumerate(rows)
    ]
    return words, vectors


def build(load, target, words, vectors=()):
    word_proofs, vector_proofs = ([each.proof for each in group] for group in (words, vectors))
    proofs = word_proofs + vector_proofs
    sources = {
        "rows.h": kernel_header("rows.h", proofs, {}),
        "driver.c": DRIVER % ", ".join(f"(kernel){proof.kernel.name}" for proof in proofs),
    }
    if target == "m4":
        sources["words.S"] = assembly("", word_proofs)
    else:
        sources["words.c"] = TARGETS[target].source("", "rows.h", word_proofs)
    if vectors:
        sources["vectors.c"] = source("", vector_proofs, "rows.h")
    home = "ref" if target == "c" else target
    return load(f"lightsaber/{home}", sources=sources, checked=False)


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
        if isinstance(bound, Lanes):
            bits = 32 // len(bound.lanes)
            yield centre(
                sum(columns.pop(0) % (1 << bits) << k for k in range(0, 32, bits)), 1 << 32
            )
        else:
            yield columns.pop(0)


def keeps_bound(results, bound):
    if isinstance(bound, Interval):
        return bound.low <= results.min() and results.max() <= bound.high
    bits = 32 // len(bound.lanes)
    fields = [results >> k for k in range(0, 32, bits)]
    lanes = (centre(x, 1 << 16) if bits == 16 else x % (1 << bits) for x in fields)
    return all(map(keeps_bound, lanes, bound.lanes))


def faults(library, number, each):
    row, width, promised = each.row, each.width, each.proof.outputs["out"]
    kind, inputs = f"i{each.proof.kernel.lane.size}", [*samples(data_of(row), width)]
    packed = np.hstack(inputs or [[[0] * width]]).astype(kind)
    out = np.zeros((len(packed), len(promised)), kind)
    library.call("run", number, out, packed, len(out), out[0].nbytes, packed[0].nbytes)
    meaning = row.meaning(*inputs)
    expected = meaning if isinstance(meaning, tuple) else (meaning,)
    results = np.hsplit(out.astype(object), len(promised) // width)
    for result, wanted, bound in zip(results, expected, promised[::width], strict=True):
        if ((result - wanted) % row.modulo if row.modulo else result - wanted).any():
            yield f"{each} computes something else"
        if not keeps_bound(result, bound):
            yield f"{each} goes beyond {bound}"


@pytest.mark.parametrize("target", TARGETS)
def test_each_operation_does_what_its_rule_says(load, target):
    words, vectors = trials(target)
    library = build(load, target, words, vectors)
    assert not [f for k, each in enumerate(words + vectors) for f in faults(library, k, each)]


def test_a_wrong_instruction_and_a_wrong_rule_are_both_seen(load):
    truncating = ("smmul {quotient}, {a}, {reciprocal}", scalar.barrett_reduce.code[1])
    wrong = [
        replace(scalar.barrett_reduce, code=truncating),
        replace(scalar.barrett_reduce, rule=lambda *_: Interval.around_zero(8380417 // 2)),
        replace(scalar.barrett_reduce, code=("smmulr {out}, {a}, {reciprocal}",)),
    ]
    (row,) = (row for row in table.WORDS if row.action is scalar.barrett_reduce)
    planted = word_trials([table.Row(x, row.operands, row.meaning, row.modulo) for x in wrong], 1)
    library = build(load, "m4", planted)
    found = [next(faults(library, k, each)).split()[1] for k, each in enumerate(planted)]
    assert found == ["goes", "goes", "computes"]


def test_the_meanings_that_prove_products_are_the_tables():
    """The rows' own meanings are those of the real instructions, by the test above."""
    met = set()
    for each, modulus in product(trials("m4")[0], (3329, 8380417, 257, 6, 8192, HALFWORD)):
        names = {operation.name for operation in each.operations}
        known = {*OF_WORDS, "lift", "lift_digits", *(OF_PAIRS if modulus == HALFWORD else ())}
        if names <= known and not (each.row.modulo or 0) % modulus:
            met |= names if agrees_modulo(each, Residues(modulus), names & {*OF_PAIRS}) else set()
    assert met >= {*OF_WORDS, *OF_PAIRS}


def agrees_modulo(each, residues, in_pairs):
    """Asserts it of every result that the meanings tell, and says whether there was one."""

    def symbol(numbers):
        return Polynomial(residues, (numbers % residues.modulus).astype(residues.dtype), 1)

    inputs = [*samples(data_of(each.row), 1)]
    entries = [Pair(symbol(x), symbol(x >> 16)) if in_pairs else symbol(x) for x in inputs]
    out = [UNKNOWN] * len(each.proof.outputs["out"])
    residues.variable = lambda: UNKNOWN  # here a digit of another prime is not free to choose
    Machine(residues).call(each.proof, out, entries)
    meaning, compared = each.row.meaning(*inputs), False
    for entry, wanted in zip(out, meaning if len(out) > 1 else [meaning], strict=True):
        for lane, half in zip(halves(entry), (wanted, wanted >> 16), strict=True):
            if isinstance(lane, Quotient):
                top_bits = lane.lane.points.astype(object) >> lane.shift
                lane, half = symbol(top_bits << lane.shift), half << lane.shift
            if isinstance(lane, Polynomial):
                assert (lane.points == symbol(half).points).all(), f"{each}"
                compared = True
    return compared


def defined_in(thing):
    """The operations among a module's names, however deep in tuples and a target's arithmetic."""
    if isinstance(thing, Operation):
        yield thing
    elif isinstance(thing, tuple | list):
        for part in thing:
            yield from defined_in(part)
    elif isinstance(thing, LaneArithmetic):
        yield from defined_in([*thing.spelled.values(), *(x.operation for x in thing.shuffles)])


def untested(operations):
    """A shared rule that no target has yet spelled has no instructions to test."""
    tested = {
        x for target in TARGETS for group in trials(target) for t in group for x in t.operations
    }
    return sorted({f"{x.name} {x.code}" for x in operations if x.is_runnable and x not in tested})


def test_every_operation_has_a_row():
    names = (each.name for each in pkgutil.walk_packages(generator.__path__, "anyring.generator."))
    assert not untested(defined_in([[*vars(import_module(name)).values()] for name in names]))


@pytest.mark.full
def test_every_operation_of_every_kernel_has_a_row():
    """These include the ones that a function makes, such as `count_difference(4)`."""
    proofs = [p for each in own() for p in generator.kernel_proofs(SCHEMES[each.scheme], each.name)]
    steps = (step for proof in proofs for step in walk(proof.kernel.body))
    assert not untested(step.operation for step in steps if isinstance(step, Compute))


def test_an_operation_without_a_row_is_noticed():
    @operation("rsb {out}, {a}, #0")
    def negate(a):
        return Interval.exactly(0) - a

    assert len(untested(defined_in([scalar.add, (negate,)]))) == 1


def test_a_rule_that_the_target_has_not_spelled_is_refused():
    row = table.Row(vector_rules.barrett_multiply, [INT16, *map(table.Known, (1, 10, 3329))], None)
    with pytest.raises(BoundError, match="barrett_multiply: this target has no instructions"):
        trial(row, VectorBuilder("k", "", table.avx2.LANES_16))


AVX2, NEON = table.avx2.LANES_16.spelled, table.neon.LANES_16.spelled


def exactly(*values):
    return [*map(Interval.exactly, values)]


@pytest.mark.parametrize(
    ("refusing", "operands", "cause"),
    [
        (AVX2[vector_rules.montgomery_multiply], [INT16, *exactly(1, 1, 3329)], "wrong companion"),
        (NEON[vector_rules.barrett_multiply], [INT16, *exactly(1, -32768, 3329)], "may saturate"),
        (
            NEON[vector_rules.montgomery_narrow],
            [INT16, INT16, *exactly(3327, 3329)],
            "not 1 / modulus",
        ),
        (NEON[vector_rules.make_positive], exactly(-3329, 3329), "does not fit"),
        (table.avx2_factors.permute_lanes, [INT16, *exactly(0x0605)], "whole lanes"),
        (vector_rules.divide_exactly, [INT16, 3, 12], "does not fit"),
        (rules.lift_digit, [*exactly(0, 157), 241, 61937, 24220], "does not fit"),
        (
            table.lac.canonical,
            [Interval.around_zero(1 << 25), *exactly(2**32 // 251), 1 << 23, *exactly(251)],
            "too coarse",
        ),
    ],
    ids=lambda x: x.name if isinstance(x, Operation) else "",
)
def test_a_rule_refuses_what_it_cannot_vouch_for(refusing, operands, cause):
    with pytest.raises(BoundError, match=cause):
        refusing.rule(*operands)
