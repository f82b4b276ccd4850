"""Bitsliced divsteps modulo 2 for the Cortex-M4. NTRU's ref/divsteps.h has the algorithm.

A pass runs an unrolled chain over an array's columns: two steps at a time. The
chain is entered part of the way along, at a public point, to cover only the columns that matter.
"""

from __future__ import annotations

from anyring.generator.targets.m4.listing import Listing
from anyring.generator.targets.m4.parking import FLOATING, fetch, park, stack_slots

# The GE flags say whether to swap, so `sel` does it. One shift carries through the C flag, and
# the other through `umaal`.
_BASE, _DELTA, _NONZERO, _ONE, _CARRY, _F, _G = "r0", "r1", "r2", "r4", "r5", "r6", "r8"
_SPARE, _PENDING, _STEPS = "r10", "r11", "r12"
_NONZERO_AGAIN, _SWAP_AGAIN = "r3", "r7"
_COLUMN_BYTES = 8


def divsteps_function(listing: Listing, columns: int) -> None:
    """`columns` is the most that any batch covers."""
    contract = "Runs a batch of divsteps modulo 2, and returns delta: see divsteps.h."
    for code in listing.with_and_without_fpu("divsteps_2", contract):
        _body(code, columns)


def _body(code: Listing, columns: int) -> None:
    chain, end = code.new_label(), code.new_label()
    homes = FLOATING if code.has_fpu else stack_slots(4)
    code.emit("push {r4-r11, lr}")
    if not code.has_fpu:
        code.emit("sub sp, sp, #16")
    code.emit("ldm r0, {r2-r6}", f"mov {_STEPS}, r6")
    code.comment("For each array: the base of the chain's offsets, and where to enter it")
    code.emit(f"adr.w r6, {end}", "orr r6, r6, #1", f"mov r7, #{4 * len(_column(0))}")
    for base, count, slot in (("r2", "r3", 0), ("r4", "r5", 2)):
        code.emit(f"subw {base}, {base}, #{(columns + 1) * _COLUMN_BYTES}")
        code.emit(f"mls {count}, {count}, r7, r6")
        code.emit(park(homes[slot], base), park(homes[slot + 1], count))
    code.emit(f"mov {_ONE}, #1")

    code.comment("Decides two steps from the top column, and runs the chain over each array")
    top = code.label()
    code.emit(fetch(_BASE, homes[0]), fetch("lr", homes[1]), *_decide_two(columns * _COLUMN_BYTES))
    clear_carries = f"lsrs.n {_CARRY}, {_ONE}, #2"
    code.emit(clear_carries, "blx lr")
    code.emit(fetch(_BASE, homes[2]), fetch("lr", homes[3]), clear_carries, "blx lr")
    code.emit(f"subs {_STEPS}, {_STEPS}, #2", f"bne {top}", f"mov r0, {_DELTA}")
    if not code.has_fpu:
        code.emit("add sp, sp, #16")
    code.emit("pop {r4-r11, pc}")

    code.label(chain)
    for index in range(1, columns + 1):
        code.comment(f"Two steps on column {index}")
        code.emit(*_column(index * _COLUMN_BYTES))
    code.label(end)
    code.emit(_late_store((columns + 1) * _COLUMN_BYTES), "bx lr")


def _late_store(at: int) -> str:
    """A column's last store waits until after the next one's loads, which it would slow down.

    So the first store of a chain lands in the column below the range, which nothing reads.
    """
    return f"str {_PENDING}, [{_BASE}, #{at - 4}]"


def _loads(at: int, *registers: str) -> list[str]:
    return [f"ldr {name}, [{_BASE}, #{at + 4 * k}]" for k, name in enumerate(registers)]


def _decide(nonzero: str, swap: str) -> list[str]:
    """Swap if delta > 0 and g leads with a non-zero; then delta is 1 - delta, else 1 + delta."""
    return [
        f"asr {nonzero}, {_G}, #31",
        f"rsb {swap}, {_DELTA}, #0",
        f"and {swap}, {nonzero}, {swap}, asr #31",
        f"eor {_DELTA}, {_DELTA}, {swap}",
        f"sub {_DELTA}, {_DELTA}, {swap}",
        f"add {_DELTA}, {_DELTA}, #1",
    ]


_SET_GE = f"uadd8 {_SPARE}, {_SPARE}, {_SPARE}"


def _decide_two(top: int) -> list[str]:
    first = [*_loads(top, _F, _G), *_decide(_NONZERO, _SPARE), _SET_GE]
    step = [f"and {_F}, {_F}, {_NONZERO}", f"eor {_G}, {_G}, {_F}", f"lsl {_G}, {_G}, #1"]
    return first + step + _decide(_NONZERO_AGAIN, _SWAP_AGAIN)


def _column(at: int) -> list[str]:
    return [
        *_loads(at, _F, _G),
        _late_store(at),
        f"and {_SPARE}, {_F}, {_NONZERO}",
        f"sel {_F}, {_G}, {_F}",
        f"eor {_G}, {_G}, {_SPARE}",
        f"adcs {_G}, {_G}, {_G}",
        f"and {_SPARE}, {_F}, {_NONZERO_AGAIN}",
        f"eor {_PENDING}, {_G}, {_SPARE}",
        f"and {_SPARE}, {_PENDING}, {_SWAP_AGAIN}",
        f"eor {_F}, {_F}, {_SPARE}",
        f"str {_F}, [{_BASE}, #{at}]",
        f"umaal {_PENDING}, {_CARRY}, {_PENDING}, {_ONE}",
    ]
