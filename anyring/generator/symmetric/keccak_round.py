"""One round of Keccak-f[1600] on bit-interleaved lanes, as steps on 32-bit words.

Half 0 of a lane holds its even bits, and half 1 its odd bits. With x the column, y the plane and
h the half, a round's words are called:

    Axyh   a lane as the round begins    Axyh'  as it ends
    Pxh    the part of a column's parity that the round before has summed; Pxh' for the next
    Sxyh   Pxh' so far, once Axyh' has been added
    Cxyh   the parity so far, once Axyh has been added. A word has either an S or a C
    Dxh    theta's effect       Bxyh  chi's input       Mxyh  what chi adds to it
    I00h   chi's output, before iota adds the round constant Kh

An *order* lists each step once, by the name of its result without the prime, and after the steps
that it needs. Every such order gives the right answer.
"""

from __future__ import annotations

from anyring.generator.symmetric.allocation import Action, Residence, group_loads, spill

ROUNDS = 24
REGISTERS = 14
HALVES = [(i, h) for i in range(5) for h in range(2)]
LANE_WORDS = [f"A{x}{y}{h}" for y in range(5) for x in range(5) for h in range(2)]

Order = tuple[str, ...]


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
            register = (register << 1) ^ ((register >> 7) * 0x171)
        constants.append(constant)
    return constants


RHO = _rho_offsets()
ROUND_CONSTANTS = _round_constants()


def half_of(lane: int, half: int) -> int:
    return sum(((lane >> (2 * i + half)) & 1) << i for i in range(32))


def _rotated(amount: int, half: int) -> tuple[int, int]:
    """Which half of a lane becomes `half` when the lane rotates left, and by how much it turns."""
    return (half - amount) % 2, (amount + 1 - half) // 2


def _xor(result: str, a: str, b: str, rotations: tuple[int, int] = (0, 0)) -> Action:
    return Action("eor", result, (a, b), rotations)


def sides(effect: str) -> tuple[str, str]:
    """The two parities, as xh, of which this D is the sum."""
    x, h = map(int, effect[1:])
    return f"{(x - 1) % 5}{h}", f"{(x + 1) % 5}{1 - h}"


def column_of(name: str) -> str:
    """The xh of a word's xyh."""
    return name[1] + name[3]


def summed_early(order: Order, column: str) -> list[str]:
    """The words that P sums. A single word stands for itself."""
    return [f"A{name[1:]}" for name in order if name[0] == "S" and column_of(name) == column]


def word_step(name: str) -> Action:
    """The step of a B, an M, an I or an A: theta's effect with rho and pi, then chi and iota."""
    kind, (x, y, h) = name[0], map(int, name[1:])
    if kind == "B":
        column = (x + 3 * y) % 5
        half, turn = _rotated(RHO[column, x], h)
        return _xor(name, f"D{column}{half}", f"A{column}{x}{half}", (turn, turn))
    if kind == "M":
        return Action("bic", name, (f"B{(x + 2) % 5}{y}{h}", f"B{(x + 1) % 5}{y}{h}"), (0, 0))
    if kind == "A" and (x, y) == (0, 0):
        return _xor(f"{name}'", f"I00{h}", f"K{h}")
    return _xor(name if kind == "I" else f"{name}'", f"B{x}{y}{h}", f"M{x}{y}{h}")


def round_steps(order: Order, first: bool = False, last: bool = False) -> list[Action]:
    """The first round finds no parity summed, and the last sums none."""
    early = {f"{x}{h}": summed_early(order, f"{x}{h}") for x, h in HALVES}
    steps: list[Action] = []
    parities: dict[str, str] = {}  # so far, of this round's words
    next_parities: dict[str, str] = {}

    def add(sums: dict[str, str], word: str, result: str) -> None:
        column = column_of(word)
        if column in sums:
            steps.append(_xor(result, sums[column], word))
        sums[column] = result if column in sums else word

    def begin(column: str) -> None:
        if column in parities:
            return
        if first or len(early[column]) < 2:
            for word in early[column]:
                add(parities, word, f"C{word[1:]}")
        else:
            parities[column] = f"P{column}"

    for name in order:
        word = f"A{name[1:]}"
        if name[0] == "D":
            left, right = sides(name)
            begin(left)
            begin(right)
            _, turn = _rotated(1, int(name[2]))
            steps.append(_xor(name, parities[left], parities[right], (0, turn)))
        elif name[0] == "C":
            begin(column_of(name))
            add(parities, word, name)
        elif name[0] != "S":
            steps.append(word_step(name))
        elif not last:
            is_whole = word == early[column_of(name)][-1]
            add(next_parities, f"{word}'", f"P{column_of(name)}'" if is_whole else name)
    return steps


def later_uses(steps: list[Action]) -> list[str]:
    """The uses of a round's outputs, if `steps` follow it. Any other operand is a blank."""
    names = (name for step in steps for name in step.operands)
    return [f"{name}'" if name[0] in "AP" and "'" not in name else "" for name in names]


def entering(end: Residence) -> Residence:
    """What one round leaves, as the next one finds it."""
    registers, storage = (frozenset(name[:-1] for name in names) for names in end)
    return Residence(registers, storage | {"K0", "K1"})


def steady_round(order: Order) -> tuple[list[Action], Residence]:
    """A round with its transfers, that leaves everything where it found it."""
    steps = round_steps(order)
    later = later_uses(steps)
    all_stored = Residence(frozenset(), frozenset(filter(None, later)))
    _, end = spill(steps, REGISTERS, entering(all_stored), later)
    return spill(steps, REGISTERS, entering(end), later, end)


def outlasting(steps: list[Action]) -> set[str]:
    """The words that a round loads after it has stored their successors."""
    stored: set[str] = set()
    found = set()
    for step in steps:
        if step.kind == "store":
            stored.update(step.operands)
        elif step.kind == "load" and f"{step.result}'" in stored:
            found.add(step.result)
    return found


def grouped_round(order: Order, loops_alone: bool) -> tuple[list[Action], Residence]:
    """The steady round, with the loads that may come from the stack in runs."""
    steps, end = steady_round(order)
    words = set(LANE_WORDS) - outlasting(steps) if loops_alone else set(LANE_WORDS)
    return group_loads(steps, REGISTERS, end.registers, words), end
