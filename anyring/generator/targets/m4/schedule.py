"""Reorders a straight run of instructions for the Cortex-M4's load pipeline, and prices it.

A load costs two cycles, but one after another load and three after a store.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from anyring.generator.core.dependencies import confirm_order, must_follow
from anyring.generator.targets.m4.instructions import (
    OFFSETS,
    Access,
    Advance,
    Instruction,
    Register,
)

_POST_INDEX = range(-255, 256)


def cycles(lines: Sequence[str]) -> int:
    """An estimate, good enough to choose between schedules of one run."""
    total, previous = 0, "alu"
    for line in lines:
        kind = line.removeprefix("v")[:3]
        total += 1 + (kind in ("mla", "mls"))
        if kind == "ldr":
            total += {"ldr": 0, "str": 2}.get(previous, 1)
        previous = kind
    return total


class Scheduler:
    """For one run, which the allocator tries with many numbers of spare registers."""

    def __init__(self, run: Sequence[Instruction]) -> None:
        self._run, self._hoisted = run, _hoist_stores(run)
        self._pressure = _pressure(self._hoisted)
        self._by_spare: dict[int, tuple[Instruction, ...]] = {}
        self._by_order: dict[tuple[Instruction, ...], tuple[Instruction, ...]] = {}

    def ordered(self, spare: int) -> tuple[Instruction, ...]:
        """Groups loads as far as this many registers for the run's own values allow."""
        if spare not in self._by_spare:
            ordered = self._hoisted[:]
            _group_loads(ordered, self._pressure[:], spare)
            if (order := tuple(ordered)) not in self._by_order:
                confirm_order(self._run, order, lambda instruction: instruction.effects)
                self._by_order[order] = tuple(_fold_advances(ordered))
            self._by_spare[spare] = self._by_order[order]
        return self._by_spare[spare]


def _is_load(instruction: Instruction) -> bool:
    return isinstance(instruction, Access) and instruction.is_load


def _is_store(instruction: Instruction) -> bool:
    return isinstance(instruction, Access) and not instruction.is_load


def _commute(earlier: Instruction, later: Instruction) -> bool:
    return not must_follow(later.effects, earlier.effects)


def _hoist_stores(run: Sequence[Instruction]) -> list[Instruction]:
    """Store early, to free the register. No store passes a load, so arguments may coincide."""
    ordered: list[Instruction] = []
    for instruction in run:
        at = len(ordered)
        while _is_store(instruction) and at and _commute(ordered[at - 1], instruction):
            if _is_load(ordered[at - 1]):
                break
            at -= 1
        ordered.insert(at, instruction)
    return ordered


def _pressure(run: Sequence[Instruction]) -> list[int]:
    """How many of the run's own values are alive after each instruction."""
    born: dict[Register, int] = {}
    last: dict[Register, int] = {}
    for index, instruction in enumerate(run):
        for register in instruction.reads:
            last[register] = index
        if not (isinstance(instruction, Access) and instruction.parked):
            born.update((r, index) for r in instruction.writes if r not in born and r not in last)
    changes = [0] * (len(run) + 1)
    for register, start in born.items():
        changes[start] += 1
        changes[last.get(register, len(run))] -= 1
    return list(accumulate(changes[:-1]))


def _group_loads(run: list[Instruction], alive: list[int], limit: int) -> None:
    group_end = None
    for index in range(len(run)):
        load = run[index]
        if not _is_load(load):
            continue
        targets = [] if group_end is None else [group_end]
        if index and _is_store(run[index - 1]):
            targets.append(index - 1)
        group_end = index + 1
        for target in targets:
            between = run[target:index]
            peak = max(alive[max(target - 1, 0) : index])
            if peak < limit and all(_commute(other, load) for other in between):
                run[target : index + 1] = [load, *between]
                before = alive[target - 1] if target else 0
                alive[target : index + 1] = [n + 1 for n in (before, *alive[target:index])]
                group_end = target + 1
                break


def _fold_advances(run: list[Instruction]) -> list[Instruction]:
    """Let the last access at offset zero move its pointer, in place of an addition."""
    for advance in [x for x in run if isinstance(x, Advance) and x.distance in _POST_INDEX]:
        end = run.index(advance)
        later: list[tuple[int, Access]] = []
        for index in reversed(range(end)):
            access = run[index]
            if advance.writes[0] not in access.registers:
                continue
            if not isinstance(access, Access) or access.parked or access.base in access.writes:
                break
            if access.offset == 0:
                text = f"{access.mnemonic} {{}}, [{{}}], #{advance.distance}"
                run[index] = replace(access, text=text, writes=access.writes + advance.writes)
                for position, moved in later:
                    run[position] = moved
                del run[end]
                break
            moved = replace(access)
            moved.address(access.offset - advance.distance)
            if moved.offset not in OFFSETS:
                break
            later.append((index, moved))
    return run
