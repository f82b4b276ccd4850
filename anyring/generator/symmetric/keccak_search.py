"""Anneals the order of a Keccak round, and prints each better one, for ORDER in keccak.py.

python -m anyring.generator.symmetric.keccak_search SEED TRIALS
"""

from __future__ import annotations

import argparse
import math
import random
from itertools import groupby
from typing import TypeVar

from anyring.generator.symmetric.allocation import group_loads
from anyring.generator.symmetric.keccak_round import HALVES, REGISTERS, Order, Row, steady_round

STACK_SHARE = 0.5  # of the loads; the floating-point registers serve the rest
Item = TypeVar("Item")


def _moved(items: tuple[Item, ...], chooser: random.Random) -> tuple[Item, ...]:
    result = list(items)
    result.insert(chooser.randrange(len(items)), result.pop(chooser.randrange(len(items))))
    return tuple(result)


def _neighbour(order: Order, chooser: random.Random) -> Order:
    rows, index, kind = list(order.rows), chooser.randrange(len(order.rows)), chooser.random()
    if kind < 0.2:
        return order._replace(columns=_moved(order.columns, chooser))
    if kind < 0.45:
        return order._replace(rows=_moved(order.rows, chooser))
    if kind < 0.7:
        rows[index] = rows[index]._replace(first=chooser.randrange(5))
    else:
        column = 1 << chooser.randrange(5)
        whole_column = [i for i, row in enumerate(rows) if row.half == rows[index].half]
        summed = ~rows[index].summed & column
        for i in whole_column if kind < 0.8 else [index]:
            rows[i] = rows[i]._replace(summed=rows[i].summed & ~column | summed)
    return order._replace(rows=tuple(rows))


def _cycles(order: Order) -> float:
    """An estimate. The longest runs of loads come from the stack, and cost one cycle more each."""
    steps, end = steady_round(order)
    kinds = (step.kind for step in group_loads(steps, REGISTERS, end.registers))
    runs = sorted(len(list(run)) for kind, run in groupby(kinds) if kind == "load")
    from_stack, penalty = STACK_SHARE * sum(runs), 0.0
    while from_stack > 0:
        penalty += min(1, from_stack / runs[-1])
        from_stack -= runs.pop()
    return len(steps) + penalty


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int)
    parser.add_argument("trials", type=int)
    options = parser.parse_args()
    chooser = random.Random(options.seed)
    order = Order(tuple(HALVES), tuple(Row(y, h, 0, 31) for h in range(2) for y in range(5)))
    cost = best = _cycles(order)
    for trial in range(options.trials):
        candidate = _neighbour(order, chooser)
        new_cost = _cycles(candidate)
        temperature = 0.1 + 0.7 * (1 - trial / options.trials)
        if new_cost <= cost or chooser.random() < math.exp((cost - new_cost) / temperature):
            order, cost = candidate, new_cost
            if cost < best:
                best = cost
                print(f"{cost:.1f} cycles: {order}", flush=True)


if __name__ == "__main__":
    main()
