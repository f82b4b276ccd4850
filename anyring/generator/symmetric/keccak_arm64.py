"""Keccak-f[1600] for Armv8.0-A: one state in general registers, two with Neon, or all three.

The loop is one round, and each lane has its register. Pi is one cycle of 24 lanes: the first steps
aside, and each other takes the register that the one before has left. The scalar form rotates with
shifted operands, which the Cortex-A72 runs on a third pipe beside the two for plain logic.
The forms share no register, so three states interleave them (Becker and Kannwischer's hybrid).
Where the compiler has Armv8.2's SHA-3 instructions, every form uses those instead.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from anyring.generator.symmetric.in_order import in_order
from anyring.generator.symmetric.keccak_file import assembly_file, by_format, function, protections
from anyring.generator.symmetric.keccak_round import RHO

FIVE = range(5)
LANES = [(x, y) for y in FIVE for x in FIVE]
CYCLE = list(RHO)[1:]  # pi moves each of these lanes to the next
AARCH64_FEATURES = 0xC000_0000  # GNU_PROPERTY_AARCH64_FEATURE_1_AND
IF_PROTECTED = (
    "#if defined(__ELF__) && "
    "(defined(__ARM_FEATURE_BTI_DEFAULT) || defined(__ARM_FEATURE_PAC_DEFAULT))"
)
# As hints, which older cores ignore. The first is also where an indirect call may land.
SIGN_RETURN = [IF_PROTECTED, "hint #25 // paciasp", ".cfi_negate_ra_state", "#endif"]
CHECK_RETURN = [IF_PROTECTED, "hint #29 // autiasp", ".cfi_negate_ra_state", "#endif"]


class _Scalar:
    """Lane CYCLE[-1] steps aside to the stack. The frame also holds the two pointers."""

    registers = [f"x{number}" for number in (*range(1, 18), *range(19, 31), 0)]  # not x18
    saved = [f"x{number}" for number in range(19, 31)]
    entry, exit = ["stp x1, x0, [sp]"], ["ldr x0, [sp, #8]"]
    stride, start = 8, 0  # bytes from one lane to the next, and to the first

    def transfer(self, name: str, register: str, index: int) -> str:
        return f"{name} {register}, [x0, #{self.stride * index + self.start}]"

    def logic(self, name: str, out: str, a: str, b: str) -> list[str]:
        return [f"{name} {out}, {a}, {b}"]

    def effect(self, out: str, left: str, right: str) -> list[str]:
        return [f"eor {out}, {left}, {right}, ror #63"]

    def rotate(self, out: str, lane: str, amount: int) -> list[str]:
        return [f"orr {out}, xzr, {lane}, ror #{64 - amount}"]

    def step_aside(self, lane: str) -> list[str]:
        return [f"str {lane}, [sp, #16]"]

    def come_back(self, spare: str) -> tuple[list[str], str]:
        return [f"ldr {spare}, [sp, #16]"], spare

    def constant(self, out: str) -> list[str]:
        advance = [f"ldr {out}, [sp]", f"add {out}, {out}, #8", f"str {out}, [sp]"]
        return [*advance, f"tst {out}, #255", f"ldur {out}, [{out}, #-8]"]


class _Vector(_Scalar):
    """v30 is where the lane steps aside, and v31 is a temporary."""

    registers = [f"v{number}" for number in range(30)]
    saved = [f"d{number}" for number in range(8, 16)]
    entry, exit = [], []
    stride = 32

    def transfer(self, name: str, register: str, index: int) -> str:
        return f"{name} q{register[1:]}, [x0, #{self.stride * index}]"

    def logic(self, name: str, out: str, a: str, b: str) -> list[str]:
        return [f"{name} {out}.16b, {a}.16b, {b}.16b"]

    def effect(self, out: str, left: str, right: str) -> list[str]:
        return self.rotate("v31", right, 1) + self.logic("eor", out, left, "v31")

    def rotate(self, out: str, lane: str, amount: int) -> list[str]:
        return [f"shl {out}.2d, {lane}.2d, #{amount}", f"sri {out}.2d, {lane}.2d, #{64 - amount}"]

    def step_aside(self, lane: str) -> list[str]:
        return [f"mov v30.16b, {lane}.16b"]

    def come_back(self, spare: str) -> tuple[list[str], str]:
        return [], "v30"

    def constant(self, out: str) -> list[str]:
        return [f"ld1r {{{out}.2d}}, [x1], #8", "tst x1, #255"]


class _ThirdState(_Scalar):
    stride, start = 32, 16


class _VectorBesideScalar(_Vector):
    """Its constant is the scalar form's, whose round has just ended."""

    def constant(self, out: str) -> list[str]:
        return [f"dup {out}.2d, {_Scalar.registers[len(LANES)]}"]


class _Fused(_Vector):
    """Two states, or with a stride of 8 the one, for the SHA-3 instructions."""

    def __init__(self, stride: int = 32) -> None:
        self.stride = stride

    def transfer(self, name: str, register: str, index: int) -> str:
        return (
            f"{name} {'d' if self.stride == 8 else 'q'}{register[1:]}, [x0, #{self.stride * index}]"
        )


def _fused_round(form: _Fused) -> Iterator[str]:
    """eor3 adds three; rax1 makes theta's effect; xar adds it and rotates; bcax is chi."""
    home, spare = dict(zip(LANES, form.registers, strict=False)), [f"v{n}" for n in range(25, 32)]

    def line(name: str, *registers: str, amount: int = 0) -> str:
        lanes = ".2d" if name in ("rax1", "xar") else ".16b"
        operands = ", ".join(register + lanes for register in registers)
        return f"{name} {operands}, #{64 - amount}" if amount else f"{name} {operands}"

    yield from (line("eor3", spare[x], home[x, 0], home[x, 1], home[x, 2]) for x in FIVE)
    yield from (line("eor3", spare[x], spare[x], home[x, 3], home[x, 4]) for x in FIVE)
    effect = {1: spare[5], 3: spare[2], 0: spare[4], 2: spare[1], 4: spare[3]}
    for x, register in effect.items():
        yield line("rax1", register, spare[(x - 1) % 5], spare[(x + 1) % 5])
    inputs = home | {CYCLE[0]: spare[6]}
    for lane, target in reversed(list(zip(CYCLE, [*CYCLE[1:], CYCLE[0]], strict=True))):
        yield line("xar", inputs[target], home[lane], effect[lane[0]], amount=RHO[lane])
    yield line("eor", home[0, 0], home[0, 0], effect[0])
    for y in FIVE:  # the last three outputs still need the first two inputs
        row, outputs = [inputs[x, y] for x in FIVE], [*spare[:2], *(home[x, y] for x in (2, 3, 4))]
        yield from (line("bcax", outputs[x], row[x], row[x - 3], row[x - 4]) for x in FIVE)
        yield from (line("mov", home[x, y], outputs[x]) for x in (0, 1))
    yield from (*form.constant(spare[0]), line("eor", home[0, 0], home[0, 0], spare[0]))


def _round(form: _Scalar) -> Iterator[str]:
    home, spare = dict(zip(LANES, form.registers, strict=False)), form.registers[len(LANES) :]
    for y, x in ((y, x) for y in range(1, 5) for x in FIVE):
        yield from form.logic("eor", spare[x], spare[x] if y > 1 else home[x, 0], home[x, y])

    # Each effect replaces a parity that has had both its uses. The first borrows a lane's register.
    aside = home[CYCLE[-1]]
    yield from form.step_aside(aside)
    effect = {1: aside, 3: spare[2], 0: spare[4], 2: spare[1], 4: spare[3]}
    for x, register in effect.items():
        yield from form.effect(register, spare[x - 1], spare[(x + 1) % 5])

    # Chi's input for a lane waits in that lane's register, but for one: `aside` is still in use.
    inputs = home | {CYCLE[-1]: spare[0]}
    for lane, target in reversed(list(zip(CYCLE, CYCLE[1:], strict=False))):
        yield from form.logic("eor", home[lane], home[lane], effect[lane[0]])
        yield from form.rotate(inputs[target], home[lane], RHO[lane])
    yield from form.logic("eor", home[0, 0], home[0, 0], effect[0])
    fetch, lane_aside = form.come_back(effect[0])
    yield from fetch + form.logic("eor", lane_aside, lane_aside, effect[CYCLE[-1][0]])
    yield from form.rotate(home[CYCLE[0]], lane_aside, RHO[CYCLE[-1]])

    for y in FIVE:
        row, masks = [inputs[x, y] for x in FIVE], spare[1:]
        for x in range(4):
            yield from form.logic("bic", masks[x], row[x - 3], row[x - 4])
        yield from form.logic("eor", home[2, y], row[2], masks[2])
        yield from form.logic("bic", masks[2], row[1], row[0])
        for x in (0, 1, 3, 4):
            yield from form.logic("eor", home[x, y], row[x], masks[2 if x == 4 else x])
    yield from form.constant(spare[0]) + form.logic("eor", home[0, 0], home[0, 0], spare[0])


def _interleaved(forms: Sequence[_Scalar]) -> list[str]:
    """Each round is spread evenly. The later form's constant and iota come last of all."""
    rounds = [list(_fused_round(x) if isinstance(x, _Fused) else _round(x)) for x in forms]
    tail = [line for lines in rounds[1:] for line in (lines.pop(-2), lines.pop())]
    timed = [(index / len(lines), line) for lines in rounds for index, line in enumerate(lines)]
    return [line for _, line in sorted(timed, key=lambda each: each[0])] + tail


def _body(*forms: _Scalar) -> Iterator[str]:
    saved = [register for form in forms for register in form.saved]
    lanes = [(form, form.registers[index], index) for form in forms for index in range(len(LANES))]
    frame = 32 + 8 * len(saved)
    pairs = [f"{saved[i]}, {saved[i + 1]}, [sp, #{32 + 8 * i}]" for i in range(0, len(saved), 2)]
    yield from (*SIGN_RETURN, f"sub sp, sp, #{frame}", f".cfi_def_cfa_offset {frame}")
    yield from (f"stp {pair}" for pair in pairs)
    yield from (f".cfi_offset {name}, {32 + 8 * i - frame}" for i, name in enumerate(saved))
    yield from by_format(
        ("adrp x1, .Lconstants", "add x1, x1, :lo12:.Lconstants"),
        ("adrp x1, .Lconstants@PAGE", "add x1, x1, .Lconstants@PAGEOFF"),
    )
    yield from forms[0].entry
    yield from (form.transfer("ldr", register, index) for form, register, index in lanes)
    yield from ("1:", *in_order(_interleaved(forms)), "b.ne 1b", *forms[0].exit)
    yield from (form.transfer("str", register, index) for form, register, index in lanes)
    yield from (*(f"ldp {pair}" for pair in pairs), *(f".cfi_restore {name}" for name in saved))
    yield from (f"add sp, sp, #{frame}", ".cfi_def_cfa_offset 0", *CHECK_RETURN)


def _fused_functions() -> list[str]:
    four = [*_body(_Fused()), "add x0, x0, #16", *_body(_Fused())]
    return [
        ".arch armv8.2-a+sha3",
        *function("KeccakF1600_StatePermute", "(uint64_t state[25])", _body(_Fused(stride=8))),
        *function("keccak_permute_two", "(uint64_t states[25][4])", _body(_Fused())),
        *function("keccak_permute_side_by_side", "(uint64_t states[25][4]): all four", four),
    ]


def text() -> str:
    code = ["", "#if defined(__ARM_FEATURE_SHA3)", *_fused_functions(), "#else"]
    code += function("KeccakF1600_StatePermute", "(uint64_t state[25])", _body(_Scalar()))
    code += function("keccak_permute_two", "(uint64_t states[25][4])", _body(_Vector()))
    hybrid = _body(_ThirdState(), _VectorBesideScalar())
    code += function("keccak_permute_side_by_side", "(uint64_t states[25][4]): three", hybrid)
    code += ["#endif"]
    code += protections(
        AARCH64_FEATURES, "It suits branch target identification, and signs returns.", IF_PROTECTED
    )
    return assembly_file("Keccak-f[1600] on one state, on two, and on three.", code, [".zero 64"])
