"""Gives each stored value a floating-point register or a word of the stack.

A run of loads from the stack costs one cycle more than its length, or two after a store. Moves
from floating-point registers cost nothing more, so the stack gets a few long runs.
"""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from anyring.generator.symmetric.allocation import NEVER, Action

TRIALS = 2500


class Run(NamedTuple):
    """Consecutive loads."""

    weight: int  # how often it runs
    names: tuple[str, ...]
    after_store_of: str

    @property
    def words(self) -> list[str]:
        """Those of the state, which wait longest and are mostly loaded once."""
        return [name for name in self.names if name[0] == "A"]


class Homes(NamedTuple):
    steps: list[Action]  # with the moves of each run before its loads
    places: dict[str, str]
    frame_bytes: int
    copied: list[str]  # registers that each pass of the loop ends by loading, from sp up


def _first_time(lifetime: int) -> int:
    return (lifetime & -lifetime).bit_length() if lifetime else NEVER


def _book(slots: list[int], lifetime: int) -> int:
    """Of the slots that are free for all of `lifetime`, takes the one that is soonest needed after
    it. Returns -1 if there is none."""
    end = lifetime.bit_length()
    free = [(_first_time(taken >> end), i) for i, taken in enumerate(slots) if not taken & lifetime]
    if not free:
        return -1
    _, index = min(free)
    slots[index] |= lifetime
    return index


def _lifetimes(steps: list[Action], loop: range, successors: set[str]) -> dict[str, int]:
    """When each home is in use, with one bit for each step."""
    lifetimes: dict[str, int] = defaultdict(int)
    stored_at: dict[str, int] = {}
    for time, step in enumerate(steps):
        if step.kind == "store":
            stored_at[step.operands[0]] = time
        needed = {"store": step.operands, "load": (step.result,)}.get(step.kind, ())
        for name in (*needed, *(successors if time == loop.stop else ())):
            if name in stored_at:
                lifetimes[name] |= (2 << time) - (1 << stored_at[name])
    return dict(lifetimes)


def _lost_cycles(runs: list[Run], in_registers: dict[str, int]) -> int:
    cost = 0
    for run in runs:
        from_stack = [name for name in run.names if name not in in_registers]
        if from_stack:
            cost += run.weight
            follows_store = run.after_store_of and run.after_store_of not in in_registers
            if follows_store and len(from_stack) == len(run.names):
                cost += run.weight
    return cost


def _longest_runs(runs: list[Run], lifetimes: dict[str, int], slots: list[int]) -> frozenset[int]:
    """The runs that relieve the registers most cheaply, until the rest might fit."""
    times = range(max(lifetimes.values()).bit_length())

    def occupancy(lives: Iterable[int]) -> NDArray[np.int64]:
        rows = [[(life >> time) & 1 for time in times] for life in (0, *lives)]
        return np.array(rows, np.int64).sum(axis=0)  # type: ignore[no-any-return]

    alive = {name: occupancy([life]) for name, life in lifetimes.items()}
    excess = sum(alive.values(), occupancy(slots) - len(slots))
    chosen: set[int] = set()
    while excess.max() > 0:
        reliefs = [sum(alive.get(name, 0) for name in run.words) for run in runs]
        gains = [
            np.minimum(relief, excess).clip(0).sum() / run.weight
            for relief, run in zip(reliefs, runs, strict=True)
        ]
        if not gains[best := int(np.argmax(gains))]:
            break
        chosen.add(best)
        excess -= reliefs[best]
        alive = {name: row for name, row in alive.items() if name not in runs[best].words}
    return frozenset(chosen)


def _share_out(
    runs: list[Run], lifetimes: dict[str, int], slots: list[int], fixed: dict[str, int]
) -> dict[str, int]:
    """The register of each value that gets one. Searches for the runs to leave on the stack,
    and for the order in which the other values choose."""

    def attempt(on_stack: frozenset[int], ranking: list[str]) -> tuple[int, dict[str, int]]:
        free, placed = list(slots), dict(fixed)
        excluded = {name for index in on_stack for name in runs[index].words}
        for name in ranking:
            if name not in excluded and (index := _book(free, lifetimes[name])) >= 0:
                placed[name] = index
        return _lost_cycles(runs, placed), placed

    chooser = random.Random(0)
    weights = [len(run.words) * (run.weight + 3) for run in runs]
    on_stack, ranking = _longest_runs(runs, lifetimes, slots), list(lifetimes)
    cost, placed = attempt(on_stack, ranking)
    for _ in range(TRIALS):
        other, order = on_stack, list(ranking)
        if chooser.random() < 0.5:
            other ^= set(chooser.choices(range(len(runs)), weights, k=chooser.randint(1, 2)))
        else:  # a value that found no register chooses earlier
            wanting = [n for i, run in enumerate(runs) if i not in on_stack for n in run.names]
            name = chooser.choice(
                [n for n in wanting if n in lifetimes and n not in placed] or order
            )
            place = chooser.randint(0, order.index(name))
            order.remove(name)
            order.insert(place, name)
        if (result := attempt(other, order))[0] <= cost:
            on_stack, ranking, (cost, placed) = other, order, result
    return placed


def find_homes(
    steps: list[Action], floats: list[str], loop: range, iterations: int, carried: dict[str, str]
) -> Homes:
    """`carried` maps each value that is stored as `loop` begins to its successor.

    The two share a home, unless the successor is stored while the value is still needed. Then the
    value gets a register and the successor waits on the stack, to be copied when the pass ends.
    """
    lifetimes = _lifetimes(steps, loop, set(carried.values()))
    clashes = [name for name in carried if lifetimes[name] & lifetimes[carried[name]]]
    copies = {name: index for index, name in enumerate(clashes)}
    shared = {successor: name for name, successor in carried.items() if name not in clashes}
    for successor, name in shared.items():
        lifetimes[name] |= lifetimes.pop(successor)

    groups = [list(group) for _, group in groupby(steps, lambda step: step.kind == "load")]
    runs, time = [], 0
    for group in groups:
        names = [shared.get(step.result, step.result) for step in group]
        if group[0].kind == "load":
            stored = steps[time - 1].operands[0] if steps[time - 1].kind == "store" else ""
            weight = iterations if time in loop else 1
            kept = tuple(name for name in names if name in lifetimes)
            runs.append(Run(weight, kept, shared.get(stored, stored)))
        time += len(group)

    slots = [lifetimes.pop(name) | (1 << loop.stop) for name in clashes]
    slots += [0] * (len(floats) - len(slots))
    stack = [lifetimes.pop(carried[name]) for name in clashes] + [0] * len(lifetimes)

    def rank(name: str) -> tuple[bool, bool, int]:
        """The loop matters most, and what crosses its edge is hardest to place."""
        in_loop = (lifetimes[name] >> loop.start) & ((1 << len(loop)) - 1)
        return name not in carried, not in_loop, _first_time(lifetimes[name])

    ranking = sorted(lifetimes, key=rank)
    lifetimes = {name: lifetimes[name] for name in ranking}
    in_registers = _share_out(runs, lifetimes, slots, copies)

    on_stack = {carried[name]: index for name, index in copies.items()}
    on_stack |= {n: _book(stack, time) for n, time in lifetimes.items() if n not in in_registers}
    places = {name: floats[index] for name, index in in_registers.items()}
    places |= {name: f"[sp, #{4 * index}]" for name, index in on_stack.items()}
    places |= {successor: places[name] for successor, name in shared.items()}
    for group in groups:
        if group[0].kind == "load":
            group.sort(key=lambda step: places.get(step.result, "").startswith("["))
    ordered = [step for group in groups for step in group]
    return Homes(ordered, places, 4 * stack.index(0), floats[: len(copies)])
