"""Gives each stored value a floating-point register or a word of the stack.

A run of loads from the stack costs one cycle more than its length, or two after a store. Moves
from floating-point registers cost nothing more, so these go to as many whole runs as possible.
"""

from __future__ import annotations

import random
from collections import defaultdict
from itertools import groupby
from typing import NamedTuple

from anyring.generator.symmetric.allocation import Step

TRIALS = 2500


class Run(NamedTuple):
    """Consecutive loads."""

    weight: int  # how often it runs
    names: tuple[str, ...]
    after_store_of: str


def _book(slots: list[int], lifetime: int) -> int:
    """Takes the first slot that is free at all times of `lifetime`, or returns -1."""
    for index, taken in enumerate(slots):
        if not taken & lifetime:
            slots[index] |= lifetime
            return index
    return -1


def _lifetimes(steps: list[Step], loop: range, shared: dict[str, str]) -> dict[str, int]:
    """When each home is in use, with one bit for each step."""
    lifetimes: dict[str, int] = defaultdict(int)
    stored_at: dict[str, int] = {}
    for time, step in enumerate(steps):
        if step.kind == "store":
            stored_at[step.operands[0]] = time
        needed = step.operands if step.kind == "store" else (step.result,) * (step.kind == "load")
        for name in (*needed, *(shared if time == loop.stop else ())):
            if name in stored_at:
                lifetimes[shared.get(name, name)] |= (2 << time) - (1 << stored_at[name])
    return lifetimes


def _place(ranking: list[Run], lifetimes: dict[str, int], room: int) -> tuple[int, dict[str, int]]:
    """The cycles lost and the registers given, if the runs choose in this order."""
    slots = [0] * room
    placed: dict[str, int] = {}
    for run in ranking:
        trial, found = list(slots), {}
        for name in run.names:
            found[name] = placed[name] if name in placed else _book(trial, lifetimes[name])
            if found[name] < 0:
                break
        else:
            slots = trial
            placed.update(found)
    cost = 0
    for weight, names, stored in ranking:
        moved = [name in placed for name in names]
        cost += weight * (not all(moved))
        cost += weight * (not any(moved) and bool(stored) and stored not in placed)
    return cost, placed


def find_homes(
    steps: list[Step], floats: list[str], loop: range, iterations: int, carried: dict[str, str]
) -> tuple[list[Step], dict[str, str], int]:
    """The steps with the moves of each run first, each value's home, and the bytes of stack.

    `carried` maps each value that is stored as `loop` begins to its successor. They share a home.
    """
    shared = {successor: name for name, successor in carried.items()}
    lifetimes = _lifetimes(steps, loop, shared)
    groups = [list(group) for _, group in groupby(steps, lambda step: step.kind == "load")]
    ranking, time = [], 0
    for group in groups:
        names = [shared.get(step.result, step.result) for step in group]
        if group[0].kind == "load":
            stored = steps[time - 1].operands[0] if steps[time - 1].kind == "store" else ""
            weight = iterations if time in loop else 1
            kept = tuple(name for name in names if name in lifetimes)
            ranking.append(Run(weight, kept, shared.get(stored, stored)))
        time += len(group)

    chooser = random.Random(0)
    ranking.sort(key=lambda run: (-run.weight, len(run.names)))
    cost, placed = _place(ranking, lifetimes, len(floats))
    for _ in range(TRIALS):
        other = list(ranking)
        other.insert(chooser.randrange(len(other)), other.pop(chooser.randrange(len(other))))
        if (result := _place(other, lifetimes, len(floats)))[0] <= cost:
            ranking, (cost, placed) = other, result

    stack = [0] * len(lifetimes)
    homes = {
        name: floats[placed[name]] if name in placed else f"[sp, #{4 * _book(stack, lifetime)}]"
        for name, lifetime in lifetimes.items()
    }
    homes |= {successor: homes[name] for successor, name in shared.items()}
    for group in groups:
        if group[0].kind == "load":
            group.sort(key=lambda step: homes.get(step.result, "").startswith("["))
    return [step for group in groups for step in group], homes, 4 * stack.index(0)
