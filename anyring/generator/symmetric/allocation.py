"""Fits straight-line code into a few registers with as few transfers as it can."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

NEVER = 1 << 30
CLEAN_BONUS = 12  # a value that is stored already is cheaper to evict: count it as further away


class Step(NamedTuple):
    """One instruction on named values. A `load` has a result only, a `store` an operand only."""

    kind: str
    result: str = ""
    operands: tuple[str, ...] = ()
    rotations: tuple[int, ...] = ()  # to the left, one for each operand


class Residence(NamedTuple):
    """Where the live values are. A value may be in both places."""

    registers: frozenset[str]
    storage: frozenset[str]


def spill(
    steps: Sequence[Step],
    capacity: int,
    start: Residence,
    later: Iterable[str],
    end: Residence | None = None,
) -> tuple[list[Step], Residence]:
    """Adds loads and stores by Belady's rule: evict the value whose next use is furthest.

    `later` lists the uses that follow these steps, in order. With `end`, the values are left there.
    """
    uses: dict[str, list[int]] = defaultdict(lambda: [NEVER])
    timeline = [step.operands for step in steps] + [(name,) for name in later]
    for time in reversed(range(len(timeline))):
        for name in timeline[time]:
            uses[name].append(time)
    held, stored = set(start.registers), set(start.storage)
    loaded: list[Step] = []

    def shrink(room: int, pinned: tuple[str, ...] = ()) -> None:
        while len(held) > room:
            victim = max(
                (uses[name][-1] + CLEAN_BONUS * (name in stored), name)
                for name in held
                if name not in pinned
            )[1]
            held.remove(victim)
            stored.add(victim)

    for step in steps:
        for name in step.operands:
            if name not in held:
                shrink(capacity - 1, step.operands)
                held.add(name)
                loaded.append(Step("load", name))
        for name in step.operands:
            uses[name].pop()
            if uses[name][-1] == NEVER:
                held.remove(name)
        shrink(capacity - 1)
        if uses[step.result][-1] != NEVER:
            held.add(step.result)
        loaded.append(step)
    if end is None:
        end = Residence(frozenset(held), frozenset(n for n in stored if uses[n][-1] != NEVER))
    loaded += [Step("load", name) for name in sorted(end.registers - held)]
    unsaved = (stored | end.storage | (end.registers - held)) - start.storage
    result = [Step("store", "", (name,)) for name in sorted(unsaved & start.registers)]
    for step in loaded:
        result.append(step)
        if step.kind != "load" and step.result in unsaved:
            result.append(Step("store", "", (step.result,)))
    return result, end


def live_after(steps: Sequence[Step], at_end: Iterable[str] = ()) -> list[set[str]]:
    """The values that must be in registers after each step."""
    live, result = set(at_end), []
    for step in reversed(steps):
        result.append(live)
        live = (live - {step.result}) | set(step.operands)
    return result[::-1]


def group_loads(steps: Sequence[Step], capacity: int, at_end: Iterable[str]) -> list[Step]:
    """Moves each load up to the load before it, if a register is free all the way."""
    result: list[Step] = []
    pressure: list[int] = []
    for step, live in zip(steps, live_after(steps, at_end), strict=True):
        place = len(result)
        if step.kind == "load":
            while place and result[place - 1].kind != "load":
                passed = result[place - 1]
                if pressure[place - 1] >= capacity or step.result in passed.operands:
                    break
                place -= 1
            if not place or result[place - 1].kind != "load" or pressure[place - 1] >= capacity:
                place = len(result)
        if place == len(result):
            pressure.append(len(live | {step.result} - {""}))
        else:
            pressure[place:] = [count + 1 for count in pressure[place - 1 :]]
        result.insert(place, step)
    return result


def colour(
    steps: Sequence[Step], registers: Sequence[str], loop: range, carried: dict[str, str]
) -> list[dict[str, str]]:
    """The register of each value after each step.

    `carried` maps each value that is in a register as the steps of `loop` begin to its successor
    as they end. The two get one register, so that the loop needs no move.
    """
    places: list[dict[str, str]] = []
    free_before: list[list[str]] = []
    current: dict[str, str] = {}
    for step, live in zip(steps, live_after(steps), strict=True):
        current = {n: r for n, r in current.items() if n in live and n != step.result}
        free_before.append([r for r in registers if r not in current.values()])
        if step.result:
            current[step.result] = free_before[-1][0]
        places.append(current)

    def misplaced(exchange: dict[str, str]) -> int:
        first, last = places[loop.start - 1], places[loop.stop - 1]
        return sum(first[a] != exchange.get(last[b], last[b]) for a, b in carried.items())

    # Two registers that are free together can trade names from there on.
    chooser = random.Random(0)
    choices = [time for time in loop if len(free_before[time]) > 1]
    for _ in range(100_000):
        if not misplaced({}):
            return places
        time = chooser.choice(choices)
        a, b = chooser.sample(free_before[time], 2)
        exchange = {a: b, b: a}
        if misplaced(exchange) <= misplaced({}):
            for i in range(time, len(steps)):
                places[i] = {n: exchange.get(r, r) for n, r in places[i].items()}
                free_before[i] = [exchange.get(r, r) for r in free_before[i]]
    raise ValueError("found no registers that close the loop")
