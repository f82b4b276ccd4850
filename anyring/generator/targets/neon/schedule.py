"""Orders a loop's steps so that the one multiplier of the Cortex-A72 is never left idle.

Multiplications keep their order, and set the clock. What feeds them from memory comes as late as
it can, and all else as soon as its operands are ready. So loads, shuffles and stores fall between
multiplications, and do not gather at the ends of the loop.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from math import inf

from anyring.generator.core.bounds import require
from anyring.generator.core.check import Proof
from anyring.generator.core.ir import Compute, Load, Loop, Mark, Step, Store, Value, values_read
from anyring.generator.targets.avx2.operations import Intrinsic

# In multiplications.
_AFTER_PRODUCT, _AFTER_OTHER, _BEFORE_USE = 1.5, 0.3, 2.0


def _results(step: Step) -> Sequence[Value]:
    if isinstance(step, Store | Mark | Loop):
        return ()
    return step.results if isinstance(step, Compute) else (step.result,)


def _multiplies(step: Step) -> bool:
    operation = step.operation if isinstance(step, Compute) else None
    return isinstance(operation, Intrinsic) and bool(re.search("mul|vml", "".join(operation.lines)))


def _reads_before_writing(steps: Sequence[Step]) -> bool:
    written = set()
    for step in steps:
        if isinstance(step, Store):
            written.add((step.pointer, step.offset))
        elif isinstance(step, Loop) or (
            isinstance(step, Load) and (step.pointer, step.offset) in written
        ):
            return False
    return True


def _spread(body: Sequence[Step]) -> list[Step]:
    steps: list[Step] = [step for step in body if not isinstance(step, Mark)]
    times: dict[Step, float] = {}
    ready: dict[Value, float] = {}
    clock = 0
    for step in steps:
        if _multiplies(step):
            times[step] = clock = clock + 1
            ready |= dict.fromkeys(_results(step), clock + _AFTER_PRODUCT)
        elif known := [ready[value] for value in values_read(step) if value in ready]:
            times[step] = max(known)
            ready |= dict.fromkeys(_results(step), max(known) + _AFTER_OTHER)
    needed: dict[Value, float] = {}
    for step in reversed(steps):
        latest = min((needed.get(value, inf) for value in _results(step)), default=inf)
        times[step] = min(times.get(step, latest - _BEFORE_USE), latest)
        needed |= {value: min(needed.get(value, inf), times[step]) for value in values_read(step)}
    ordered = sorted(steps, key=times.__getitem__)
    require(all(map(_reads_before_writing, (steps, ordered))), "this loop cannot be reordered")
    return ordered


def scheduled(proof: Proof) -> Proof:
    """The same steps, on the same values, so the proof still holds."""
    body = [
        replace(step, body=_spread(step.body)) if isinstance(step, Loop) else step
        for step in proof.kernel.body
    ]
    return replace(proof, kernel=replace(proof.kernel, body=body))
