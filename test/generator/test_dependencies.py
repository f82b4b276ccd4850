"""A schedule that changes what a kernel computes is refused, on every target that has one."""

import pytest

from anyring.generator.core import rules, scalar
from anyring.generator.core.bounds import BoundError, Interval
from anyring.generator.core.check import check
from anyring.generator.core.dependencies import Effects, confirm_order
from anyring.generator.core.ir import S32, Builder, Load, Store
from anyring.generator.core.lanes import VectorBuilder
from anyring.generator.targets.m4 import schedule as m4_schedule
from anyring.generator.targets.m4.printer import assembly
from anyring.generator.targets.neon.operations import LANES_32
from anyring.generator.targets.neon.schedule import scheduled

pytestmark = pytest.mark.verify("bounds", row="generator")
SMALL = Interval(0, 1)


def square_then_read(index, forked=False, stride=8):
    """Stores a square at elements 4 to 7, then loads for a product, which the scheduler hoists."""
    code = VectorBuilder("k", "", LANES_32)
    a, out = code.argument("a", S32, 32, SMALL), code.argument("out", S32, 4)
    reader = a.fork(4) if forked else a
    with code.loop(2, {a: 8, reader: stride}):
        first = code.load(a, 4)
        code.store(a, 4, code.compute(rules.multiply, first, first))
        second = code.load(reader, index - reader.origin)
        code.store(out, 0, code.compute(rules.multiply, second, second))
    return check(code.kernel)


@pytest.mark.parametrize(
    "options",
    [
        {"index": 4},
        {"index": 4, "forked": True},
        {"index": 7},
        {"index": 1},
        {"index": 0, "forked": True, "stride": 12},
    ],
    ids=["same place", "forked pointer", "last lane", "first lane", "second pass only"],
)
def test_neon_moves_no_load_above_a_store_to_its_bytes(options):
    with pytest.raises(BoundError, match="cannot be reordered"):
        scheduled(square_then_read(**options))


@pytest.mark.parametrize("index", [0, 8])
def test_neon_moves_a_load_above_a_store_beside_it(index):
    (loop,) = scheduled(square_then_read(index, forked=True)).kernel.body
    accesses = [type(step) for step in loop.body if isinstance(step, Load | Store)]
    assert accesses == [Load, Load, Store, Store]


@pytest.mark.parametrize("fault", ["load first", "store first"])
def test_a_faulty_cortex_m4_scheduler_is_caught(monkeypatch, fault):
    code = Builder("k", "")
    a, out = code.argument("a", S32, 2, SMALL), code.argument("out", S32, 2)
    x = code.load(a, 0)
    if fault == "load first":
        code.store(a, 1, x)
        y = code.load(a, 1)
    else:  # `out` may be `a`
        y = code.load(a, 1)
        code.store(out, 1, x)
    code.store(out, 0, code.compute(scalar.add, x, y))
    proof = check(code.kernel)
    assembly("", [proof])

    def swap(run, *_):
        run[1:3] = run[2], run[1]

    monkeypatch.setattr(m4_schedule, "_group_loads", swap)
    with pytest.raises(BoundError, match="cannot be reordered"):
        assembly("", [proof])


@pytest.mark.parametrize(
    ("after", "cause"),
    [
        ("bac", "reordered"),
        ("acb", "reordered"),
        ("ab", "lost or added"),
        ("abcc", "lost or added"),
    ],
)
def test_values_are_read_after_they_are_written_and_before_they_are_replaced(after, cause):
    effects = {"a": Effects("x", ""), "b": Effects("y", "x"), "c": Effects("x", "")}
    confirm_order("abc", "abc", effects.get)
    with pytest.raises(BoundError, match=cause):
        confirm_order("abc", after, effects.get)
