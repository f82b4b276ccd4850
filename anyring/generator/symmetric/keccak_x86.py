"""Keccak-f[1600] for x86-64: one state with BMI2, and four side by side with AVX2.

Each pass of the loop runs two rounds: from the caller's state to the stack, and back.
"""

from __future__ import annotations

from collections.abc import Iterator

from anyring.generator.symmetric import keccak_avx512
from anyring.generator.symmetric.keccak_file import assembly_file, function, protections
from anyring.generator.symmetric.keccak_round import RHO

FIVE = range(5)
SAVED = ("rbx", "rbp", "r12", "r13", "r14", "r15")
X86_FEATURES = 0xC000_0002  # GNU_PROPERTY_X86_FEATURE_1_AND
BIAS = 96  # added to the state's address, so that every offset fits in a byte


def _column(x: int, y: int) -> int:
    """Pi takes lane (x, y) from this column of plane x."""
    return (x + 3 * y) % 5


def _scalar_round(side: int) -> Iterator[str]:
    """The last plane stays in the registers of the parities."""
    parity, effect = ("rax", "rbx", "rcx", "rdx", "rsi"), ("rbp", "r8", "r9", "r10", "r11")

    def lane(side: int, x: int, y: int) -> str:
        return f"[rsp + {8 * (x + 5 * y)}]" if side else f"[rdi + {8 * (x + 5 * y) - BIAS}]"

    yield "// Theta: the parities, and their effect on each column"
    yield from (f"xor {parity[x]}, {lane(side, x, y)}" for y in range(4) for x in FIVE)
    yield from (f"rorx {effect[x]}, {parity[(x + 1) % 5]}, 63" for x in FIVE)
    yield from (f"xor {effect[x]}, {parity[x - 1]}" for x in FIVE)
    for y in FIVE:
        yield f"// Plane {y}: theta, rho and pi"
        row = parity if y < 4 else [effect[_column(x, y)] for x in FIVE]
        for x, column in ((x, _column(x, y)) for x in FIVE):
            if y < 4:
                yield f"mov {row[x]}, {lane(side, column, x)}"
            yield f"xor {row[x]}, {effect[column] if y < 4 else lane(side, column, x)}"
            if RHO[column, x]:
                yield f"rorx {row[x]}, {row[x]}, {64 - RHO[column, x]}"
        yield "// Chi" if y else "// Chi, and iota"
        for x in FIVE:
            out = parity[x] if y == 4 else f"r{12 + x % 3}"
            yield from (f"andn {out}, {row[x - 4]}, {row[x - 3]}", f"xor {out}, {row[x]}")
            if x == y == 0:
                yield f"xor {out}, [r15 + {8 * side}]"
            yield f"mov {lane(1 - side, x, y)}, {out}"


def _push(register: str) -> list[str]:
    return [f"push {register}", ".cfi_adjust_cfa_offset 8", f".cfi_rel_offset {register}, 0"]


def _scalar() -> Iterator[str]:
    yield "endbr64"
    for register in SAVED:
        yield from _push(register)
    yield from ("sub rsp, 200", ".cfi_adjust_cfa_offset 200")
    yield from (f"add rdi, {BIAS}", "lea r15, [rip + .Lconstants]")
    for x, register in enumerate(("rax", "rbx", "rcx", "rdx", "rsi")):
        yield f"mov {register}, [rdi + {8 * (x + 20) - BIAS}]"
    yield from (".balign 32", ".Lscalar:", *_scalar_round(0), *_scalar_round(1))
    yield from ("add r15, 16", "test r15b, r15b", "jne .Lscalar")
    yield from ("add rsp, 200", ".cfi_adjust_cfa_offset -200")
    for register in reversed(SAVED):
        yield from (f"pop {register}", ".cfi_adjust_cfa_offset -8", f".cfi_restore {register}")


def _vector_lane(side: int, x: int, y: int) -> str:
    return f"[{'rsp' if side else 'rdi'} + {32 * (x + 5 * y)}]"


def _rotate(out: str, source: str, amount: int) -> list[str]:
    if amount == 0:
        return []
    if amount % 8 == 0:
        return [f"vpshufb {out}, {source}, [rip + .Lrotate{amount}]"]
    left = (
        f"vpsllq {out}, {source}, {amount}" if amount > 1 else f"vpaddq {out}, {source}, {source}"
    )
    return [f"vpsrlq ymm15, {source}, {64 - amount}", left, f"vpor {out}, {out}, ymm15"]


def _vector_round(side: int) -> Iterator[str]:
    """The next parities are summed as chi's outputs appear."""
    parity, effect, row = ([f"ymm{first + x}" for x in FIVE] for first in (0, 5, 10))
    yield "// Theta: the effect on each column"
    for x in FIVE:
        yield from _rotate(effect[x], parity[(x + 1) % 5], 1)
        yield f"vpxor {effect[x]}, {effect[x]}, {parity[x - 1]}"
    for y in FIVE:
        yield f"// Plane {y}: theta, rho and pi"
        for x, column in ((x, _column(x, y)) for x in FIVE):
            yield f"vpxor {row[x]}, {effect[column]}, {_vector_lane(side, column, x)}"
            yield from _rotate(row[x], row[x], RHO[column, x])
        yield "// Chi, and the next parities" if y else "// Chi, and iota"
        for x in FIVE:
            out = "ymm15" if y else parity[x]
            yield f"vpandn {out}, {row[x - 4]}, {row[x - 3]}"
            yield f"vpxor {out}, {out}, {row[x]}"
            if x == y == 0:
                yield f"vpbroadcastq ymm15, qword ptr [rax + {8 * side}]"
                yield f"vpxor {out}, {out}, ymm15"
            yield f"vmovdqu {_vector_lane(1 - side, x, y)}, {out}"
            if y:
                yield f"vpxor {parity[x]}, {parity[x]}, {out}"


def _vector() -> Iterator[str]:
    yield from ("endbr64", *_push("rbp"), "mov rbp, rsp", ".cfi_def_cfa_register rbp")
    yield from ("sub rsp, 800", "and rsp, -32")
    yield "lea rax, [rip + .Lconstants]"
    yield from (f"vmovdqu ymm{x}, {_vector_lane(0, x, 0)}" for x in FIVE)
    for y in range(1, 5):
        yield from (f"vpxor ymm{x}, ymm{x}, {_vector_lane(0, x, y)}" for x in FIVE)
    yield from (".balign 32", ".Lvector:", *_vector_round(0), *_vector_round(1))
    yield from ("add rax, 16", "test al, al", "jne .Lvector")
    yield from ("leave", ".cfi_def_cfa rsp, 8", ".cfi_restore rbp", "vzeroupper")


def text() -> str:
    code = [".intel_syntax noprefix", "", "#if defined(ANYRING_KECCAK_AVX512)"]
    code += [*keccak_avx512.functions(), "#else"]
    code += function("KeccakF1600_StatePermute", "(uint64_t state[25])", _scalar())
    code += function("keccak_permute_side_by_side", "(uint64_t states[25][4])", _vector())
    code += ["#endif"]
    code += protections(X86_FEATURES, "It suits indirect branch tracking and the shadow stack.")
    patterns = []
    for amount in (8, 56):
        sources = (i % 16 // 8 * 8 + (i - amount // 8) % 8 for i in range(32))
        patterns.append(f"// The shuffle of bytes that rotates each lane left by {amount} bits.")
        patterns += [f".Lrotate{amount}:", ".byte " + ", ".join(map(str, sources))]
    return assembly_file("Keccak-f[1600] on one state, and on four or eight.", code, patterns)
