"""The compression function of SHA-256 for the Cortex-M4: the whole schedule, then the rounds."""

from __future__ import annotations

from anyring.generator.targets.m4.listing import Listing

WORDS = [f"r{i}" for i in range(4, 12)]
ALL_WORDS = "{r4-r11}"
SCHEDULE_BYTES = 256
CURSOR, CONSTANTS, T = "r0", "r1", "lr"


def _small_sigma(code: Listing, x: str, first: int, second: int, shift: int) -> str:
    code.emit(f"eor {T}, {x}, {x}, ror #{second - first}", f"lsr r1, {x}, #{shift}")
    code.emit(f"eor r1, r1, {T}, ror #{first}")
    return "r1"


def _add_big_sigma(code: Listing, total: str, x: str, first: int, second: int, third: int) -> None:
    code.emit(
        f"eor {T}, {x}, {x}, ror #{second - first}", f"eor {T}, {T}, {x}, ror #{third - first}"
    )
    code.emit(f"add {total}, {total}, {T}, ror #{first}")


def _until_end(code: Listing, loop: str, end: int) -> None:
    code.emit(f"add {CURSOR}, {CURSOR}, #32", f"add {T}, sp, #{end}", f"cmp {CURSOR}, {T}")
    code.emit(f"bne {loop}")


def _schedule(code: Listing) -> None:
    code.comment("The schedule: first the block's sixteen words, big-endian.")
    for half in (0, 32):
        code.emit(*(f"ldr {word}, [r1, #{half + 4 * i}]" for i, word in enumerate(WORDS)))
        for i, word in enumerate(WORDS):
            code.emit(f"rev {word}, {word}", f"str {word}, [sp, #{half + 4 * i}]")
    code.comment("The last eight words stay in registers. The cursor is at w[i - 16].")
    code.emit(f"mov {CURSOR}, sp", "ldr r2, [sp]")
    loop = code.label()
    oldest, second = "r2", "r3"
    for i, word in enumerate(WORDS):
        code.comment("w[i] = w[i - 16] + w[i - 7] + sigma0(w[i - 15]) + sigma1(w[i - 2])")
        code.emit(
            f"add {word}, {oldest}, {WORDS[i - 7]}", f"ldr {second}, [{CURSOR}, #{4 * i + 4}]"
        )
        code.emit(f"add {word}, {word}, {_small_sigma(code, second, 7, 18, 3)}")
        code.emit(f"add {word}, {word}, {_small_sigma(code, WORDS[i - 2], 17, 19, 10)}")
        code.emit(f"str {word}, [{CURSOR}, #{4 * i + 64}]")
        oldest, second = second, oldest
    _until_end(code, loop, SCHEDULE_BYTES - 64)


def _rounds(code: Listing) -> None:
    code.comment("One round's a ^ b is the next one's b ^ c.")
    bc, ab = "r2", "r3"
    code.emit(f"mov {CURSOR}, sp", f"eor {bc}, {WORDS[1]}, {WORDS[2]}")
    code.load_address(CONSTANTS, code.symbol("sha256_round_constants"))
    loop = code.label()
    for i in range(8):
        a, b, _, d, e, f, g, h = (WORDS[j - i] for j in range(8))
        code.comment("A round: h += K[i] + w[i] + Sigma1(e) + Ch(e, f, g), and d += h")
        code.emit(f"ldr {T}, [{CONSTANTS}], #4", f"ldr {ab}, [{CURSOR}, #{4 * i}]")
        code.emit(f"add {h}, {h}, {T}", f"add {h}, {h}, {ab}")
        _add_big_sigma(code, h, e, 6, 11, 25)
        code.emit(f"eor {T}, {f}, {g}", f"and {T}, {T}, {e}", f"eor {T}, {T}, {g}")
        code.emit(f"add {h}, {h}, {T}", f"add {d}, {d}, {h}")
        code.comment("h += Sigma0(a) + Maj(a, b, c)")
        _add_big_sigma(code, h, a, 2, 13, 22)
        code.emit(f"eor {ab}, {a}, {b}", f"and {bc}, {bc}, {ab}", f"eor {bc}, {bc}, {b}")
        code.emit(f"add {h}, {h}, {bc}")
        ab, bc = bc, ab
    _until_end(code, loop, SCHEDULE_BYTES)


def listing() -> Listing:
    code = Listing("The compression function of SHA-256.", "symmetric.h", "SYMMETRIC_NAMESPACE")
    with code.function("sha256_compress", "(uint32_t state[8], const uint8_t block[64])"):
        code.emit("push {r4-r11, lr}", f"sub sp, sp, #{SCHEDULE_BYTES}", "mov r12, r0")
        _schedule(code)
        code.emit(f"ldm r12, {ALL_WORDS}")
        _rounds(code)
        for half in (WORDS[:4], WORDS[4:]):
            code.emit("ldm r12, {r0-r3}", *(f"add r{i}, r{i}, {w}" for i, w in enumerate(half)))
            code.emit("stm r12!, {r0-r3}")
        code.emit(f"add sp, sp, #{SCHEDULE_BYTES}", "pop {r4-r11, pc}")
    return code
