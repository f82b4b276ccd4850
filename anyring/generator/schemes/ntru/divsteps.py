"""Bitsliced divsteps modulo 2 for the Cortex-M4. NTRU's ref/divsteps.h has the algorithm.

A pass runs an unrolled chain over an array's columns: two steps at a time. The
chain is entered part of the way along, at a public point, to cover only the columns that matter.
"""

from __future__ import annotations

from anyring.generator.targets.m4.listing import Listing

# The GE flags say whether to swap, so `sel` does it. One shift carries through the C flag, and
# the other through `umaal`.
_BASE, _DELTA, _NONZERO, _ONE, _CARRY, _F, _G = "r0", "r1", "r2", "r4", "r5", "r6", "r8"
_SPARE, _PENDING, _STEPS = "r10", "r11", "r12"
_NONZERO_AGAIN, _SWAP_AGAIN = "r3", "r7"
_COLUMN_BYTES = 8


def divsteps_function(listing: Listing, columns: int) -> None:
    """`columns` is the most that any batch covers."""
    chain, end = listing.new_label(), listing.new_label()
    contract = "Runs a batch of divsteps modulo 2, and returns delta: see divsteps.h."
    with listing.function("divsteps_2", contract):
        listing.emit("push {r4-r11, lr}", "ldm r0, {r2-r6}", f"mov {_STEPS}, r6")
        listing.comment("For each array: the base of the chain's offsets, and where to enter it")
        listing.emit(f"adr.w r6, {end}", "orr r6, r6, #1", f"mov r7, #{4 * len(_column(0))}")
        for base, count, slot in (("r2", "r3", 0), ("r4", "r5", 2)):
            listing.emit(f"subw {base}, {base}, #{(columns + 1) * _COLUMN_BYTES}")
            listing.emit(f"mls {count}, {count}, r7, r6")
            listing.emit(f"vmov s{slot}, {base}", f"vmov s{slot + 1}, {count}")
        listing.emit(f"mov {_ONE}, #1")

        top = listing.label()
        listing.emit(f"vmov {_BASE}, s0", "vmov lr, s1", *_decide_two(columns * _COLUMN_BYTES))
        clear_carries = f"lsrs.n {_CARRY}, {_ONE}, #2"
        listing.emit(clear_carries, "blx lr")
        listing.emit(f"vmov {_BASE}, s2", "vmov lr, s3", clear_carries, "blx lr")
        listing.emit(f"subs {_STEPS}, {_STEPS}, #2")
        listing.emit(f"bne {top}", f"mov r0, {_DELTA}", "pop {r4-r11, pc}")

        listing.label(chain)
        for index in range(1, columns + 1):
            listing.emit(*_column(index * _COLUMN_BYTES))
        listing.label(end)
        listing.emit(_late_store((columns + 1) * _COLUMN_BYTES), "bx lr")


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
