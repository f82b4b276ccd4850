"""One round of Keccak-f[1600] on bit-interleaved lanes, as steps on 32-bit words.

Half 0 of a lane holds its even bits, and half 1 its odd bits. With x the column, y the plane and
h the half, a round's words are called:

    Axyh   a lane as the round begins    Axyh'  as it ends
    Pxh    the part of a column's parity that the round before has summed; Pxh' for the next
    Cxh    the parity      Dxh  theta's effect      Bxyh  chi's input      Kh  the round constant
"""

from __future__ import annotations

from typing import NamedTuple

from anyring.generator.symmetric.allocation import Residence, Step, spill

ROUNDS = 24
REGISTERS = 14
HALVES = [(i, h) for i in range(5) for h in range(2)]
LANE_WORDS = [f"A{x}{y}{h}" for y in range(5) for x in range(5) for h in range(2)]


def _rho_offsets() -> dict[tuple[int, int], int]:
    offsets, x, y = {(0, 0): 0}, 1, 0
    for t in range(1, 25):
        offsets[x, y] = t * (t + 1) // 2 % 64
        x, y = y, (2 * x + 3 * y) % 5
    return offsets


def _round_constants() -> list[int]:
    constants, register = [], 1
    for _ in range(ROUNDS):
        constant = 0
        for j in range(7):
            constant |= (register & 1) << (2**j - 1)
            register = register << 1 ^ (register >> 7) * 0x171
        constants.append(constant)
    return constants


RHO = _rho_offsets()
ROUND_CONSTANTS = _round_constants()


def half_of(lane: int, half: int) -> int:
    return sum((lane >> (2 * i + half) & 1) << i for i in range(32))


def _rotated(amount: int, half: int) -> tuple[int, int]:
    """Which half of a lane becomes `half` when the lane rotates left, and by how much it turns."""
    return (half - amount) % 2, (amount + 1 - half) // 2


class Row(NamedTuple):
    """Five words that chi combines."""

    plane: int
    half: int
    first: int  # the column to start from
    summed: int  # bit x: add word x to its parity at once, rather than load it again for that


class Order(NamedTuple):
    """The choices that decide how many transfers a round takes."""

    columns: tuple[tuple[int, int], ...]
    rows: tuple[Row, ...]

    def summed(self, x: int, half: int) -> list[int]:
        planes = [row.plane for row in self.rows if row.half == half and row.summed >> x & 1]
        return planes if len(planes) > 1 else []


def _xor(result: str, a: str, b: str, rotations: tuple[int, int] = (0, 0)) -> Step:
    return Step("eor", result, (a, b), rotations)


def _theta(order: Order, first: bool, needed: list[str]) -> list[Step]:
    """The parities and effects. The lanes that `needed` lists early are loaded last."""
    steps: list[Step] = []
    parity: dict[tuple[int, int], str] = {}
    for x, h in order.columns:
        summed = [] if first else order.summed(x, h)
        words = [f"A{x}{y}{h}" for y in range(5) if y not in summed]
        total, *rest = [f"P{x}{h}"] * bool(summed) + sorted(words, key=needed.index, reverse=True)
        for i, word in enumerate(rest):
            steps.append(_xor(f"C{x}{h}.{i}", total, word))
            total = steps[-1].result
        parity[x, h] = total
        for column, half in HALVES:
            other, turn = _rotated(1, half)
            left, right = ((column - 1) % 5, half), ((column + 1) % 5, other)
            if (x, h) in (left, right) and left in parity and right in parity:
                steps.append(_xor(f"D{column}{half}", parity[left], parity[right], (0, turn)))
    return steps


def _row(order: Order, row: Row, last: bool) -> list[Step]:
    """Theta's effect, rho, pi, chi and iota, in an order that needs only five registers."""
    y, h = row.plane, row.half

    def b(i: int) -> str:
        return f"B{(row.first + i) % 5}{y}{h}"

    def enter(i: int) -> list[Step]:
        plane = (row.first + i) % 5
        column = (plane + 3 * y) % 5
        half, turn = _rotated(RHO[column, plane], h)
        return [_xor(b(i), f"D{column}{half}", f"A{column}{plane}{half}", (turn, turn))]

    def mask(i: int) -> list[Step]:
        return [Step("bic", f"M{b(i)}", (b(i + 2), b(i + 1)), (0, 0))]

    def leave(i: int) -> list[Step]:
        x = (row.first + i) % 5
        word = f"A{x}{y}{h}'"
        if (x, y) == (0, 0):
            steps = [_xor(f"I{h}", b(i), f"M{b(i)}"), _xor(word, f"I{h}", f"K{h}")]
        else:
            steps = [_xor(word, b(i), f"M{b(i)}")]
        planes = [] if last else order.summed(x, h)
        if y in planes[1:]:
            sums = [f"A{x}{planes[0]}{h}'", *(f"S{x}{p}{h}" for p in planes[1:-1]), f"P{x}{h}'"]
            steps.append(_xor(sums[planes.index(y)], sums[planes.index(y) - 1], word))
        return steps

    return [
        *enter(0), *enter(1), *enter(2), *enter(3),
        *mask(0), *leave(0), *mask(1), *leave(1),
        *mask(4), *enter(4), *leave(4),
        *mask(2), *leave(2), *mask(3), *leave(3),
    ]  # fmt: skip


def round_steps(order: Order, first: bool = False, last: bool = False) -> list[Step]:
    """The first round finds no parity summed, and the last sums none."""
    rows = [step for row in order.rows for step in _row(order, row, last)]
    return _theta(order, first, [name for step in rows for name in step.operands]) + rows


def later_uses(steps: list[Step]) -> list[str]:
    """The uses of a round's outputs, if `steps` follow it."""
    names = (name for step in steps for name in step.operands)
    return [f"{name}'" for name in names if name[0] in "AP" and "'" not in name]


def entering(end: Residence) -> Residence:
    """What one round leaves, as the next one finds it."""
    registers, storage = (frozenset(name[:-1] for name in names) for names in end)
    return Residence(registers, storage | {"K0", "K1"})


def steady_round(order: Order) -> tuple[list[Step], Residence]:
    """A round with its transfers, that leaves everything where it found it."""
    steps = round_steps(order)
    later = later_uses(steps)
    _, end = spill(steps, REGISTERS, entering(Residence(frozenset(), frozenset(later))), later)
    return spill(steps, REGISTERS, entering(end), later, end)
