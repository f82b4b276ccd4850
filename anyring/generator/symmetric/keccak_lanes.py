"""Moves lanes between bytes and the bit-interleaved state, on the Cortex-M4.

Interleaving rotates the six bits of a bit's position. Five exchanges between a lane's two words
do that: of single bits, pairs, nibbles, bytes and halfwords. Read backwards, they undo it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from anyring.generator.targets.m4.listing import Listing

STATE, BYTES, COUNT, NIBBLES, SPARE = "r0", "r1", "r2", "r12", "lr"
WORDS = ("r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10")
BATCH = 4

Move = Callable[[Listing, int], None]  # writes the code that moves this many lanes


def _exchange(code: Listing, even: str, odd: str, shift: int) -> None:
    mask = {1: 0x55555555, 2: 0x33333333}[shift]
    code.emit(
        f"eor {SPARE}, {odd}, {even}, lsr #{shift}",
        f"and {SPARE}, {SPARE}, #{mask:#x}",
        f"eor {odd}, {odd}, {SPARE}",
        f"eor {even}, {even}, {SPARE}, lsl #{shift}",
        note=f"exchanges groups of {shift} between the two words",
    )


def _to_bytes(code: Listing, even: str, odd: str) -> None:
    """Leaves the low word in `even`, and the high word in `odd`."""
    _exchange(code, even, odd, 1)
    _exchange(code, even, odd, 2)
    code.emit(  # The exchange of nibbles also turns `odd` left by a byte, as `sel` needs it.
        f"eor {SPARE}, {odd}, {even}, lsr #4",
        f"and {SPARE}, {NIBBLES}, {SPARE}, ror #24",
        f"eor {odd}, {SPARE}, {odd}, ror #24",
        f"eor {even}, {even}, {SPARE}, ror #4",
        f"sel {SPARE}, {even}, {odd}",
        f"sel {odd}, {odd}, {even}",
        f"ror {odd}, {odd}, #8",
        f"pkhbt {even}, {SPARE}, {odd}, lsl #16",
        f"pkhtb {odd}, {odd}, {SPARE}, asr #16",
        note="exchanges nibbles, bytes and halfwords",
    )


def _from_bytes(code: Listing, low: str, high: str) -> None:
    """Leaves the even bits in `low`, and the odd bits in `high`."""
    code.emit(
        f"pkhbt {SPARE}, {low}, {high}, lsl #16",
        f"pkhtb {high}, {high}, {low}, asr #16",
        f"ror {high}, {high}, #24",
        f"sel {low}, {SPARE}, {high}",
        f"sel {high}, {high}, {SPARE}",
        f"eor {SPARE}, {high}, {low}, ror #28",
        f"and {SPARE}, {NIBBLES}, {SPARE}, ror #8",
        f"eor {high}, {SPARE}, {high}, ror #8",
        f"eor {low}, {low}, {SPARE}, lsl #4",
        note="exchanges halfwords, bytes and nibbles",
    )
    _exchange(code, low, high, 2)
    _exchange(code, low, high, 1)


def _pairs(words: Sequence[str]) -> list[tuple[str, str]]:
    return list(zip(words[::2], words[1::2], strict=True))


def _store_and_advance(code: Listing, pointer: str, words: Sequence[str]) -> None:
    """The first word goes last, since only it can move the pointer for nothing."""
    code.emit(*(f"str {word}, [{pointer}, #{4 * i}]" for i, word in enumerate(words) if i))
    code.emit(f"str {words[0]}, [{pointer}], #{4 * len(words)}")


def _extract(code: Listing, lanes: int) -> None:
    words = WORDS[: 2 * lanes]
    code.emit(f"ldm {STATE}!, {{{', '.join(words)}}}")
    for pair in _pairs(words):
        _to_bytes(code, *pair)
    _store_and_advance(code, BYTES, words)


def _absorb(code: Listing, lanes: int) -> None:
    for done in range(0, lanes, 2):
        size = 2 * min(2, lanes - done)
        new, old = WORDS[:size], WORDS[size : 2 * size]
        code.emit(*(f"ldr {word}, [{STATE}, #{4 * i}]" for i, word in enumerate(old)))
        code.emit(*(f"ldr {word}, [{BYTES}, #{4 * i}]" for i, word in enumerate(new) if i))
        code.emit(f"ldr {new[0]}, [{BYTES}], #{4 * size}")
        for pair in _pairs(new):
            _from_bytes(code, *pair)
        code.emit(*(f"eor {word}, {word}, {other}" for word, other in zip(old, new, strict=True)))
        _store_and_advance(code, STATE, old)


def _set_up(code: Listing) -> None:
    code.emit("push {r4-r6, lr}", f"mov {NIBBLES}, #0x0f0f0f0f")
    code.comment("From here on, `sel` takes bytes 0 and 2 from its first operand.")
    code.emit(f"mov {SPARE}, #0x00ff00ff", f"uadd8 {SPARE}, {SPARE}, {SPARE}")


def _batched_loop(code: Listing, move: Move) -> None:
    """Single lanes, on few registers, until the rest is a number of batches."""
    batches, done = code.new_label(), code.new_label()
    _set_up(code)
    code.emit(f"tst {COUNT}, #{BATCH - 1}", f"beq {batches}")
    single = code.label()
    move(code, 1)
    code.emit(f"sub {COUNT}, {COUNT}, #1", f"tst {COUNT}, #{BATCH - 1}", f"bne {single}")
    code.emit(f"cmp {COUNT}, #0", f"beq {done}")
    code.label(batches)
    code.emit("push {r7-r10}")
    batch = code.label()
    move(code, BATCH)
    code.emit(f"subs {COUNT}, {COUNT}, #{BATCH}", f"bne {batch}", "pop {r7-r10}")
    code.label(done)
    code.emit("pop {r4-r6, pc}")


def _compact_loop(code: Listing, move: Move) -> None:
    _set_up(code)
    top = code.label()
    move(code, 1)
    code.emit(f"subs {COUNT}, {COUNT}, #1", f"bne {top}", "pop {r4-r6, pc}")


def _functions(code: Listing, loop: Callable[[Listing, Move], None]) -> None:
    needs = "Needs count > 0. The bytes may have any alignment."
    with code.function("keccak_xor_lanes", f"(uint64_t *lanes, const uint8_t *in, count)\n{needs}"):
        loop(code, _absorb)
    with code.function("keccak_extract_lanes", f"(const uint64_t *lanes, out, count)\n{needs}"):
        loop(code, _extract)


def listing() -> Listing:
    code = Listing("Whole lanes into and out of the state.", "symmetric.h", "SYMMETRIC_NAMESPACE")
    code.directive("#ifdef __OPTIMIZE_SIZE__")
    _functions(code, _compact_loop)
    code.directive("#else")
    _functions(code, _batched_loop)
    code.directive("#endif")
    return code
