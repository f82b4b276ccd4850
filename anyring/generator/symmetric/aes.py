"""AES-256 in counter mode for the Cortex-M4, with one table of 1 KiB in SRAM.

Only the last byte of the counter block changes, so the first two rounds need 5 look-ups, not 32
(Schwabe and Stoffelen, SAC 2016). Each later round makes its loads in two runs.
"""

from __future__ import annotations

from collections.abc import Sequence

from anyring.generator.targets.m4.listing import Listing
from anyring.generator.targets.m4.parking import FLOATING, fetch, park, stack_slots

ROUNDS = 14
CACHED_ROUNDS = 2
TABLE = "lr"
KEY_BYTES = 16 * (ROUNDS - CACHED_ROUNDS)  # on the stack, with the five cached words above them
FRAME_BYTES = KEY_BYTES + 20


def _double(x: int) -> int:
    return (x << 1) ^ ((x >> 7) * 0x11B)


def _table() -> list[int]:
    """For each byte, with s its image in the S-box: the bytes s, s, 3 s, 2 s."""
    powers = [1]
    while len(powers) < 255:
        powers.append(powers[-1] ^ _double(powers[-1]))
    inverse = {0: 0} | {x: powers[-i] for i, x in enumerate(powers)}
    entries = []
    for x in range(256):
        s = 0x63
        for turn in range(5):
            s ^= ((inverse[x] * 0x101) >> (8 - turn)) & 0xFF
        entries.append(int.from_bytes(bytes([s, s, s ^ _double(s), _double(s)]), "little"))
    return entries


def _rotated(register: str, right: int) -> str:
    return f"{register}, ror #{right}" if right else register


def _add_columns(
    code: Listing,
    sources: dict[int, str],
    sums: dict[int, str],
    addends: dict[int, int],
    free: list[str],
    last: bool = False,
) -> None:
    """Adds what the `sources`, by column, give to the next state, and the stack's `addends`."""
    terms: list[tuple[int, int, str]] = []  # rotation to the left, column, register
    for column, source in sources.items():
        for row in range(4):
            index = source if row == 3 else free.pop()
            code.emit(f"uxtb {index}, {_rotated(source, 8 * row)}")
            terms.append((8 * (row + (not last)) % 32, (column - row) % 4, index))
    code.emit(*(f"{'ldrb' if last else 'ldr'} {r}, [{TABLE}, {r}, lsl #2]" for _, _, r in terms))
    for column, offset in addends.items():
        terms.append((0, column, free.pop()))
        code.emit(f"ldr {terms[-1][2]}, [sp, #{offset}]")
    for turn, column, term in sorted(terms):
        if column in sums:
            code.emit(f"eor {sums[column]}, {sums[column]}, {_rotated(term, -turn % 32)}")
            free.append(term)
        else:
            assert turn == 0
            sums[column] = term


def _block(code: Listing, homes: Sequence[str]) -> None:
    pointer, counter, end, key_byte = homes
    code.comment("Round 1, and the test for the last block, whose flags stay until the end")
    code.emit(fetch("r1", counter), fetch("r0", key_byte), fetch("r2", end), "eor r0, r0, r1")
    code.emit("add r1, r1, #1", park(counter, "r1"), "cmp r1, r2")
    code.emit(f"ldr r0, [{TABLE}, r0, lsl #2]", f"ldr r1, [sp, #{KEY_BYTES}]", "eor r0, r0, r1")
    code.comment("Round 2")
    free = [f"r{i}" for i in range(12, 0, -1)]
    state: dict[int, str] = {}
    _add_columns(code, {0: "r0"}, state, {c: KEY_BYTES + 4 + 4 * c for c in range(4)}, free)
    for number in range(CACHED_ROUNDS + 1, ROUNDS + 1):
        code.comment(f"Round {number}")
        sums: dict[int, str] = {}
        # Column 1 gets an unrotated term from the first run, so its key can wait for the second.
        for columns, keyed in (((0, 1), (0, 2, 3)), ((2, 3), (1,))):
            keys = {c: 16 * (number - CACHED_ROUNDS - 1) + 4 * c for c in keyed}
            _add_columns(code, {c: state[c] for c in columns}, sums, keys, free, number == ROUNDS)
        state = sums
    out = free[0]
    code.emit(fetch(out, pointer), f"add {free[1]}, {out}, #16", park(pointer, free[1]))
    code.emit(*(f"str {state[c]}, [{out}, #{4 * c}]" for c in range(4)))


def _body(code: Listing) -> None:
    """The output's pointer, the counter, its end and a byte of the key are parked."""
    code.emit("push {r4-r11, lr}")
    code.comment("Parks four words, and copies the cached words and the round keys to the stack")
    if code.has_fpu:
        homes, frame = FLOATING[:4], FRAME_BYTES
        code.emit("vldm r1, {s1-s8}", "vpush {s4-s8}", park(homes[0], "r0"))
        twelve_words = ["vldmdb r2!, {s4-s15}", "vpush {s4-s15}"]
    else:
        homes, frame = stack_slots(4, FRAME_BYTES), FRAME_BYTES + 16
        code.emit("ldm r1, {r4-r11}", "push {r0, r4-r6}", "push {r7-r11}")
        twelve_words = ["ldmdb r2!, {r4-r9}", "push {r4-r9}"] * 2
    code.emit(f"add r2, r2, #{16 * (ROUNDS + 1)}", *twelve_words * (KEY_BYTES // 48))
    code.load_address(TABLE, "table")
    loop = code.label()
    _block(code, homes)
    code.emit(f"bne {loop}", f"add sp, sp, #{frame}", "pop {r4-r11, pc}")


def listing() -> Listing:
    code = Listing("AES-256 in counter mode, by table.", "symmetric.h", "SYMMETRIC_NAMESPACE")
    code.directive('#include "aes_slice.h"')
    code.conditional("#ifdef AES_INDEXES_SRAM")
    contract = "(uint8_t *out, const counter_run *run, const aes256ctx *ctx). See aes_indexed.c."
    for each in code.with_and_without_fpu("aes_table_counters", contract):
        _body(each)
    about = "For each byte, with s its image in the S-box: the bytes s, s, 3 s and 2 s.\n"
    about += "Never written. It is in SRAM because the flash accelerator is a cache."
    code.table("table", about, _table(), section="data")
    code.directive(f"    .global {code.symbol('aes_table')}")
    code.directive(f"    .set {code.symbol('aes_table')}, table")
    code.conditional("#endif")
    return code
