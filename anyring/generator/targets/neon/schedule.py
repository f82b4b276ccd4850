"""Orders a loop's steps so that the one multiplier of the Cortex-A72 is never left idle.

Multiplications keep their order, and set the clock. What feeds them from memory comes as late as
it can, and all else as soon as its operands are ready. So loads, shuffles and stores fall between
multiplications, and do not gather at the ends of the loop.

Only the standards' kernels use this. In the A72 model it slows Saber's, and does little for LAC's.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from math import inf

from anyring.generator.core.check import Proof
from anyring.generator.core.dependencies import Effects, Footprint, confirm_order
from anyring.generator.core.ir import (
    Compute,
    Load,
    Loop,
    Mark,
    Step,
    Store,
    Value,
    values_read,
    values_written,
)
from anyring.generator.core.notes import stages

# In multiplications.
_AFTER_PRODUCT, _AFTER_OTHER, _BEFORE_USE = 1.5, 0.3, 2.0


def _multiplies(step: Step) -> bool:
    return isinstance(step, Compute) and bool(re.search("mul|vml", "".join(step.operation.code)))


def _spread(steps: Sequence[Step]) -> list[Step]:
    times: dict[Step, float] = {}
    ready: dict[Value, float] = {}
    clock = 0
    for step in steps:
        if _multiplies(step):
            times[step] = clock = clock + 1
            ready |= dict.fromkeys(values_written(step), clock + _AFTER_PRODUCT)
        elif known := [ready[value] for value in values_read(step) if value in ready]:
            times[step] = max(known)
            is_free = isinstance(step, Compute) and not step.operation.code
            delay = 0 if is_free else _AFTER_OTHER
            ready |= dict.fromkeys(values_written(step), max(known) + delay)
    needed: dict[Value, float] = {}
    for step in reversed(steps):
        latest = min((needed.get(value, inf) for value in values_written(step)), default=inf)
        times[step] = min(times.get(step, latest - _BEFORE_USE), latest)
        needed |= {value: min(needed.get(value, inf), times[step]) for value in values_read(step)}
    return sorted(steps, key=times.__getitem__)


def _scheduled(body: Sequence[Step], loops: Sequence[Loop]) -> list[Step]:
    """Only innermost loops are reordered."""
    if not loops or any(isinstance(step, Loop) for step in body):
        return [
            replace(step, body=_scheduled(step.body, [*loops, step]))
            if isinstance(step, Loop)
            else step
            for step in body
        ]

    def effects(step: Step) -> Effects:
        memory = Footprint.of(step, loops) if isinstance(step, Load | Store) else None
        return Effects(values_written(step), values_read(step), memory)

    steps: list[Step] = [step for step in body if not isinstance(step, Mark)]
    ordered = _spread(steps)
    confirm_order(steps, ordered, effects)
    stage_of = dict(stages(body))  # stages now mingle, so each step gets a mark of its own
    return [each for step in ordered for each in (step, Mark(stage_of[step], ()))]


def scheduled(proof: Proof) -> Proof:
    """The proof still holds, since the new order is confirmed to compute the same."""
    return replace(proof, kernel=replace(proof.kernel, body=_scheduled(proof.kernel.body, ())))
