"""Keccak-f[1600] with AVX-512: on one state, on four and on eight, all from the same round.

The 25 lanes stay in registers 0 to 24. A round has 90 logical instructions, since vpternlogq takes
three inputs and vprolq rotates.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from anyring.generator.symmetric.keccak_file import function
from anyring.generator.symmetric.keccak_round import RHO

FIVE = range(5)
LANES = 25


def _truth_table(logic: Callable[[int, int, int], int]) -> str:
    """vpternlogq's constant. Its first input is also its output."""
    return hex(logic(0xF0, 0xCC, 0xAA) & 0xFF)


SUM = _truth_table(lambda a, b, c: a ^ b ^ c)
CHI = _truth_table(lambda a, b, c: a ^ (~b & c))


def _round(kind: str) -> Iterator[str]:
    lane = {(x, y): f"{kind}{x + 5 * y}" for y in FIVE for x in FIVE}
    parity, spare = [f"{kind}{LANES + x}" for x in FIVE], [f"{kind}30", f"{kind}31"]

    yield f"// Theta. Table {SUM} is a ^ b ^ c"
    for x in FIVE:
        yield f"vmovdqa64 {parity[x]}, {lane[x, 0]}"
        yield from (
            f"vpternlogq {parity[x]}, {lane[x, y]}, {lane[x, y + 1]}, {SUM}" for y in (1, 3)
        )
    for x in FIVE:
        yield f"vprolq {spare[0]}, {parity[(x + 1) % 5]}, 1"
        yield from (f"vpternlogq {lane[x, y]}, {parity[x - 1]}, {spare[0]}, {SUM}" for y in FIVE)

    # Pi is one cycle through 24 lanes. Each is rotated into the place that has just been left.
    yield "// Rho and pi"
    yield f"vmovdqa64 {spare[0]}, {lane[1, 0]}"
    x, y = 1, 0
    for _ in range(LANES - 1):
        source = (x + 3 * y) % 5, x
        holder = spare[0] if source == (1, 0) else lane[source]
        yield f"vprolq {lane[x, y]}, {holder}, {RHO[source]}"
        x, y = source

    yield f"// Chi. Table {CHI} is a ^ (~b & c)"
    for y in FIVE:  # the last two outputs need the first two inputs
        row = [*(lane[x, y] for x in FIVE), *spare]
        yield from (f"vmovdqa64 {spare[x]}, {row[x]}" for x in range(2))
        yield from (f"vpternlogq {row[x]}, {row[x + 1]}, {row[x + 2]}, {CHI}" for x in FIVE)
    yield "// Iota"
    yield f"vpbroadcastq {spare[0]}, qword ptr [rax]"
    yield f"vpxorq {lane[0, 0]}, {lane[0, 0]}, {spare[0]}"


def _permutation(kind: str, move: str, stride: int) -> Iterator[str]:
    places = {f"{kind}{i}": f"[rdi + {stride * i}]" for i in range(LANES)}
    yield from ("endbr64", "lea rax, [rip + .Lconstants]")
    yield from (f"{move} {register}, {place}" for register, place in places.items())
    yield from (".balign 32", f".Lround_{kind}:", *_round(kind))
    yield from ("add rax, 8", "test al, al", f"jne .Lround_{kind}")
    yield from (f"{move} {place}, {register}" for register, place in places.items())
    # The code round this one is AVX2's, and would never overwrite the upper sixteen.
    yield from (f"vpxord xmm{i}, xmm{i}, xmm{i}" for i in range(16, 32))
    yield "vzeroupper"


def functions() -> list[str]:
    """Narrower vectors run on more ports of Intel's cores, and in one pass on a Zen 4."""
    forms = {
        "KeccakF1600_StatePermute": ("(uint64_t state[25])", "xmm", "vmovq", 8),
        "keccak_permute_half": ("(uint64_t states[25][8]): four", "ymm", "vmovdqu64", 64),
        "keccak_permute_side_by_side": ("(uint64_t states[25][8])", "zmm", "vmovdqu64", 64),
    }
    code = []
    for name, (contract, kind, move, stride) in forms.items():
        code += function(name, contract, _permutation(kind, move, stride))
    return code
