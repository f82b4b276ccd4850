"""Every operation's real instructions, against its meaning and against the bound of its rule.

Each row of operation_table.py becomes a kernel, which is checked, printed, built and run.
"""

import pkgutil
from dataclasses import replace
from importlib import import_module

import numpy as np
import operation_table as table
import pytest
from trials import data_of, lanes_of, samples, trial, trials, word_trials

from anyring import generator
from anyring.generator.core import rules, scalar
from anyring.generator.core import vector as vector_rules
from anyring.generator.core.bounds import INT16, BoundError, Interval
from anyring.generator.core.header import in_ascii, kernel_header
from anyring.generator.core.ir import Compute, walk
from anyring.generator.core.lanes import LaneArithmetic, VectorBuilder
from anyring.generator.core.operation import Operation, operation
from anyring.generator.targets.c.printer import c_source
from anyring.generator.targets.intrinsics import source
from anyring.generator.targets.m4.printer import assembly
from anyring.generator.targets.table import TARGETS
from anyring.runners.implementations import own
from anyring.schemes import SCHEMES

pytestmark = pytest.mark.verify("bounds", row="rules")
DRIVER = """#include "rows.h"
typedef void (*kernel)(void *, const void *);
static const kernel kernels[] = {%s};
void run(int row, char *out, const char *in, int count, int out_bytes, int in_bytes);
void run(int row, char *out, const char *in, int count, int out_bytes, int in_bytes) {
    for (int i = 0; i < count; i++) kernels[row](out + i * out_bytes, in + i * in_bytes);
}
"""


def build(load, target, words, vectors=()):
    word_proofs, vector_proofs = ([each.proof for each in group] for group in (words, vectors))
    proofs = word_proofs + vector_proofs
    sources = {
        "rows.h": kernel_header("rows.h", proofs, {}),
        "driver.c": DRIVER % ", ".join(f"(kernel){proof.kernel.name}" for proof in proofs),
    }
    if target == "m4":
        sources |= assembly("", word_proofs, "words")
    elif words:
        sources["words.c"] = c_source("", "rows.h", word_proofs)
    if vectors:
        sources["vectors.c"] = source("", vector_proofs, "rows.h")
    home = "ref" if target == "c" else target
    return load(f"lightsaber/{home}", sources=sources, checked=False)


def keeps_bound(results, bound):
    return all(x.low <= lane.min() and lane.max() <= x.high for lane, x in lanes_of(results, bound))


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
    row = next(row for row in table.WORDS if row.action is scalar.barrett_reduce)
    planted = word_trials([table.Row(x, row.operands, row.meaning, row.modulo) for x in wrong])
    library = build(load, "m4", planted)
    found = [next(faults(library, k, each)).split()[1] for k, each in enumerate(planted)]
    assert found == ["goes", "goes", "computes"]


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


def every_operation():
    names = (each.name for each in pkgutil.walk_packages(generator.__path__, "anyring.generator."))
    return [*defined_in([[*vars(import_module(name)).values()] for name in names])]


def test_every_operation_has_a_row():
    assert not untested(every_operation())


def test_every_operation_says_what_it_is_and_a_name_stands_for_one():
    """A target's spelling of a shared rule keeps the rule's name and its description."""
    abouts = {}
    for each in every_operation():
        assert each.about and in_ascii(each.about).isascii(), each.name
        assert abouts.setdefault(each.name, each.about) == each.about, each.name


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
        (rules.lift_digits(2), [61937, 24220, *exactly(0, 157), 241, 257], "do not determine"),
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
