"""Fits straight-line code into a few registers with as few transfers as it can."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

NEVER = 1 << 30
CLEAN_BONUS = 24  # a value that is stored already is cheaper to evict: count it as further away

Place = tuple[int, str]  # a time, and a register that is free then


class Action(NamedTuple):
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
    steps: Sequence[Action],
    capacity: int,
    start: Residence,
    later: Iterable[str],
    end: Residence | None = None,
) -> tuple[list[Action], Residence]:
    """Adds loads and stores by Belady's rule: evict the value whose next use is furthest.

    `later` lists the uses that follow these steps, in order. With `end`, the values are left there.
    """
    uses: dict[str, list[int]] = defaultdict(lambda: [NEVER])
    timeline = [name for step in steps for name in step.operands] + list(later)
    for time in reversed(range(len(timeline))):
        uses[timeline[time]].append(time)
    held, stored = set(start.registers), set(start.storage)
    loaded: list[Action] = []

    def shrink(room: int, pinned: tuple[str, ...] = ()) -> None:
        while len(held) > room:
            victim = max(
                (uses[name][-1] + CLEAN_BONUS * (name in stored), name in stored, name)
                for name in held
                if name not in pinned
            )[-1]
            held.remove(victim)
            stored.add(victim)

    for step in steps:
        for name in step.operands:
            if name not in held:
                shrink(capacity - 1, step.operands)
                held.add(name)
                loaded.append(Action("load", name))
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
    loaded += [Action("load", name) for name in sorted(end.registers - held)]
    unsaved = (stored | end.storage | (end.registers - held)) - start.storage
    result = [Action("store", "", (name,)) for name in sorted(unsaved & start.registers)]
    for step in loaded:
        result.append(step)
        if step.kind != "load" and step.result in unsaved:
            result.append(Action("store", "", (step.result,)))
    return result, end


def live_after(steps: Sequence[Action], at_end: Iterable[str] = ()) -> list[set[str]]:
    """The values that must be in registers after each step."""
    live, result = set(at_end), []
    for step in reversed(steps):
        result.append(live)
        live = (live - {step.result}) | set(step.operands)
    return result[::-1]


def group_loads(
    steps: Sequence[Action], capacity: int, at_end: Iterable[str], names: Container[str]
) -> list[Action]:
    """Moves each load of these values up to the one before, if a register is free all the way."""

    def is_grouped(step: Action) -> bool:
        return step.kind == "load" and step.result in names

    result: list[Action] = []
    pressure: list[int] = []
    for step, live in zip(steps, live_after(steps, at_end), strict=True):
        place = len(result)
        if is_grouped(step):
            while place and not is_grouped(result[place - 1]):
                passed = result[place - 1]
                if pressure[place - 1] >= capacity or step.result in passed.operands:
                    break
                place -= 1
            if not place or not is_grouped(result[place - 1]) or pressure[place - 1] >= capacity:
                place = len(result)
        if place == len(result):
            pressure.append(len(live | ({step.result} - {""})))
        else:
            pressure[place:] = [count + 1 for count in pressure[place - 1 :]]
        result.insert(place, step)
    return result


def colour(
    steps: Sequence[Action], registers: Sequence[str], loop: range, carried: dict[str, str]
) -> list[dict[str, str]]:
    """The register of each value after each step.

    `carried` maps each value that is in a register as the steps of `loop` begin to its successor
    as they end. The two get one register, so that the loop needs no move.
    """
    lives = live_after(steps)

    def assign(choices: dict[int, list[str]]) -> tuple[list[dict[str, str]], list[list[str]]]:
        """A result takes the first of its step's free registers, in the order of `choices`."""
        places: list[dict[str, str]] = []
        free_before: list[list[str]] = []
        current: dict[str, str] = {}
        for time, (step, live) in enumerate(zip(steps, lives, strict=True)):
            current = {n: r for n, r in current.items() if n in live and n != step.result}
            free = choices.get(time) or [r for r in registers if r not in current.values()]
            free_before.append(free)
            if step.result:
                current[step.result] = free[0]
            places.append(current)
        return places, free_before

    places, free_before = assign({})
    times = [time for time in loop if len(free_before[time]) > 1 and steps[time].result]
    first, last = places[loop.start - 1], places[loop.stop - 1]
    goals = {last[b]: first[a] for a, b in carried.items() if a in first}
    choices = _closing([free_before[time] for time in times], goals, registers)
    return assign(dict(zip(times, choices, strict=True)))[0]


def _closing(free: list[list[str]], goals: dict[str, str], names: Sequence[str]) -> list[list[str]]:
    """Renames registers so that what ends in each key of `goals` ends in its value instead.

    Registers that are free together can trade names from there on. So each name needs a route
    through the places of `free`, and no two routes may meet. Each takes its cheapest, and a place
    that is fought over grows dearer until one gives way (McMurchie and Ebeling's PathFinder).
    """
    routes: dict[str, tuple[Place, ...]] = {}
    users: Counter[Place] = Counter()
    fights: Counter[Place] = Counter()

    def cheapest(name: str) -> tuple[Place, ...]:
        ways: dict[str, tuple[int, tuple[Place, ...]]] = {name: (0, ())}
        for time, together in enumerate(free):
            if arriving := [ways[register] for register in together if register in ways]:
                cost, route = min(arriving)
                for register in together:
                    place = time, register
                    price = (1 + fights[place]) * (1 + 2 * users[place]) - 1
                    ways[register] = cost + price, (*route, place)
        ends = [end for end in ways if goals.get(end) == (name if name in goals.values() else None)]
        if not ends:
            raise ValueError(f"no value can bring {name} round the loop")
        return min(ways[end] for end in ends)[1]

    for _ in range(2000):
        for name in names:
            users.subtract(routes.get(name, ()))
            routes[name] = cheapest(name)
            users.update(routes[name])
        if not (crowded := [place for place, count in users.items() if count > 1]):
            owners = {place: name for name, route in routes.items() for place in route}
            return [[owners[time, r] for r in together] for time, together in enumerate(free)]
        fights.update(crowded)
    raise ValueError("found no registers that close the loop")
