"""Keccak-f[1600] for Armv8.0-A: one state in general registers, or that beside two with Neon.

The loop is one round, and each lane has its register. Pi is one cycle of 24 lanes: the first steps
aside, and each other takes the register that the one before has left. The forms share no register,
so three states interleave them. A scalar lane may put off its rotation, which then shifts the
operand of each use. Both ideas are Becker and Kannwischer's. The Cortex-A72 has only one pipe for
shifted operands, so each form puts off as many rotations as that pipe can bear: 9 of the 24
for one state, and 15 for three. Two states in Neon alone gain 12% in the A72 model and lose 44% in
the A55's, so there is no such form.
Where the compiler has Armv8.2's SHA-3 instructions, every form uses those instead.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from anyring.generator.symmetric.in_order import in_order
from anyring.generator.symmetric.keccak_file import assembly_file, by_format, function, protections
from anyring.generator.symmetric.keccak_round import RHO

Lane = tuple[int, int]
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
    put_off: Sequence[str] = ("13", "13", "13", "13", "1")  # by row: the columns of chi's inputs
    second_start: Mapping[Lane, str] = {}  # a free register, where pi's chain of moves is cut

    def transfer(self, name: str, register: str, index: int) -> str:
        return f"{name} {register}, [x0, #{self.stride * index + self.start}]"

    def logic(self, name: str, out: str, a: str, b: str, turn: int = 0) -> list[str]:
        """b is rotated left by `turn`."""
        line = f"{name} {out}, {a}, {b}"
        return [f"{line}, ror #{64 - turn}" if turn else line]

    def effect(self, out: str, left: str, right: str) -> list[str]:
        return self.logic("eor", out, left, right, 1)

    def rotate(self, out: str, lane: str, amount: int) -> list[str]:
        return [f"orr {out}, xzr, {lane}, ror #{64 - amount}"]

    def step_aside(self, lane: str) -> tuple[list[str], str]:
        """Gives a free register."""
        return [f"str {lane}, [sp, #16]"], lane

    def come_back(self, lane: str, spare: str) -> tuple[list[str], str]:
        return [f"ldr {spare}, [sp, #16]"], spare

    def constant(self, out: str) -> list[str]:
        advance = [f"ldr {out}, [sp]", f"add {out}, {out}, #8", f"str {out}, [sp]"]
        return [*advance, f"tst {out}, #255", f"ldur {out}, [{out}, #-8]"]


class _Vector(_Scalar):
    """With v30 free, no lane need step aside. v31 is a temporary."""

    registers = [f"v{number}" for number in range(30)]
    saved = [f"d{number}" for number in range(8, 16)]
    entry, exit = [], []
    stride, put_off, second_start = 32, ("",) * 5, {CYCLE[11]: "v31"}

    def transfer(self, name: str, register: str, index: int) -> str:
        return f"{name} q{register[1:]}, [x0, #{self.stride * index}]"

    def logic(self, name: str, out: str, a: str, b: str, turn: int = 0) -> list[str]:
        assert not turn
        return [f"{name} {out}.16b, {a}.16b, {b}.16b"]

    def effect(self, out: str, left: str, right: str) -> list[str]:
        return self.rotate("v31", right, 1) + self.logic("eor", out, left, "v31")

    def rotate(self, out: str, lane: str, amount: int) -> list[str]:
        return [f"shl {out}.2d, {lane}.2d, #{amount}", f"sri {out}.2d, {lane}.2d, #{64 - amount}"]

    def step_aside(self, lane: str) -> tuple[list[str], str]:
        return [], "v30"

    def come_back(self, lane: str, spare: str) -> tuple[list[str], str]:
        return [], lane

    def constant(self, out: str) -> list[str]:
        return [f"ld1r {{{out}.2d}}, [x1], #8", "tst x1, #255"]


class _ThirdState(_Scalar):
    stride, start = 32, 16
    put_off = ("124", "013", "013", "013", "013")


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


def _named(step: str, lines: Iterable[str]) -> list[str]:
    return [f"{line:<40} // {step}" for line in lines]


def _fused_round(form: _Fused) -> Iterator[str]:
    """eor3 adds three; rax1 makes theta's effect; xar adds it and rotates; bcax is chi."""
    home, spare = dict(zip(LANES, form.registers, strict=False)), [f"v{n}" for n in range(25, 32)]

    def line(name: str, *registers: str, amount: int = 0) -> str:
        lanes = ".2d" if name in ("rax1", "xar") else ".16b"
        operands = ", ".join(register + lanes for register in registers)
        return f"{name} {operands}, #{64 - amount}" if amount else f"{name} {operands}"

    parities = [line("eor3", spare[x], home[x, 0], home[x, 1], home[x, 2]) for x in FIVE]
    parities += [line("eor3", spare[x], spare[x], home[x, 3], home[x, 4]) for x in FIVE]
    yield from _named("theta: parities", parities)
    effect = {1: spare[5], 3: spare[2], 0: spare[4], 2: spare[1], 4: spare[3]}
    for x, register in effect.items():
        combined = line("rax1", register, spare[(x - 1) % 5], spare[(x + 1) % 5])
        yield from _named(f"theta: effect on column {x}", [combined])
    inputs = home | {CYCLE[0]: spare[6]}
    for lane, target in reversed(list(zip(CYCLE, [*CYCLE[1:], CYCLE[0]], strict=True))):
        moved = line("xar", inputs[target], home[lane], effect[lane[0]], amount=RHO[lane])
        yield from _named(f"theta, rho, pi: {lane} to {target}", [moved])
    yield from _named("theta: (0, 0)", [line("eor", home[0, 0], home[0, 0], effect[0])])
    for y in FIVE:  # the last three outputs still need the first two inputs
        row, outputs = [inputs[x, y] for x in FIVE], [*spare[:2], *(home[x, y] for x in (2, 3, 4))]
        chi = [line("bcax", outputs[x], row[x], row[x - 3], row[x - 4]) for x in FIVE]
        chi += [line("mov", home[x, y], outputs[x]) for x in (0, 1)]
        yield from _named(f"chi: row {y}", chi)
    iota = [*form.constant(spare[0]), line("eor", home[0, 0], home[0, 0], spare[0])]
    yield from _named("iota", iota)


class _Logic:
    """Follows the rotation that each register still owes, and whether it holds a complement."""

    def __init__(self, form: _Scalar) -> None:
        self._form = form
        self.owed: dict[str, int] = defaultdict(int)
        self._inverted: set[str] = set()

    def _line(self, name: str, out: str, a: str, b: str) -> list[str]:
        turn, self.owed[out] = (self.owed[b] - self.owed[a]) % 64, self.owed[a]
        return self._form.logic(name, out, a, b, turn)

    def xor(self, out: str, a: str, b: str) -> list[str]:
        name = "eon" if b in self._inverted else "eor"
        self._inverted.discard(b)  # a mask has one use
        return self._line(name, out, *((b, a) if self.owed[a] else (a, b)))

    def mask(self, out: str, negated: str, plain: str) -> list[str]:
        """Only the negated operand can be shifted, so the other way round gives the complement."""
        if not self.owed[plain]:
            return self._line("bic", out, plain, negated)
        self._inverted.add(out)
        return self._line("orn", out, negated, plain)


def _round(form: _Scalar) -> Iterator[str]:
    home, spare = dict(zip(LANES, form.registers, strict=False)), form.registers[len(LANES) :]
    logic = _Logic(form)
    for y, x in ((y, x) for y in range(1, 5) for x in FIVE):
        parity = logic.xor(spare[x], spare[x] if y > 1 else home[x, 0], home[x, y])
        yield from _named("theta: parities", parity)

    # Each effect replaces a parity that has had both its uses. The first needs another register.
    lines, free = form.step_aside(home[CYCLE[-1]])
    yield from _named(f"{CYCLE[-1]} steps aside", lines)
    effect = {1: free, 3: spare[2], 0: spare[4], 2: spare[1], 4: spare[3]}
    for x, register in effect.items():
        combined = form.effect(register, spare[x - 1], spare[(x + 1) % 5])
        yield from _named(f"theta: effect on column {x}", combined)

    # Chi's input for a lane waits in that lane's register, but for one, which is still in use.
    inputs = home | {CYCLE[-1]: spare[0], **form.second_start}

    def move(lane: Lane, source: str, target: Lane) -> list[str]:
        if str(target[0]) not in form.put_off[target[1]]:
            added = logic.xor(source, source, effect[lane[0]])
            logic.owed[inputs[target]] = 0
            moved = added + form.rotate(inputs[target], source, RHO[lane])
            return _named(f"theta, rho, pi: {lane} to {target}", moved)
        added = logic.xor(inputs[target], source, effect[lane[0]])
        logic.owed[inputs[target]] = RHO[lane]
        return _named(f"theta, pi: {lane} to {target}, which owes its rho", added)

    for lane, target in reversed(list(zip(CYCLE, CYCLE[1:], strict=False))):
        yield from move(lane, home[lane], target)
    yield from _named("theta: (0, 0)", logic.xor(home[0, 0], home[0, 0], effect[0]))
    lines, last = form.come_back(home[CYCLE[-1]], effect[0])
    yield from _named(f"{CYCLE[-1]} comes back", lines) + move(CYCLE[-1], last, CYCLE[0])

    for y in FIVE:
        row, masks = [inputs[x, y] for x in FIVE], spare[1:]
        chi = [line for x in range(4) for line in logic.mask(masks[x], row[x - 4], row[x - 3])]
        chi += logic.xor(home[2, y], row[2], masks[2])
        chi += logic.mask(masks[2], row[0], row[1])
        for x in (0, 1, 3, 4):
            chi += logic.xor(home[x, y], row[x], masks[2 if x == 4 else x])
        yield from _named(f"chi: row {y}", chi)
    if any(logic.owed[register] for register in home.values()):
        raise ValueError("three neighbours in a row have put off their rotations")
    iota = form.constant(spare[0]) + form.logic("eor", home[0, 0], home[0, 0], spare[0])
    yield from _named("iota", iota)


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
    yield "// Each lane (x, y) has its register. A pass is one round."
    yield "// The steps overlap, since they are ordered for a core that cannot reorder them."
    yield from ("1:", *in_order(_interleaved(forms)), "b.ne 1b", *forms[0].exit)
    yield from (form.transfer("str", register, index) for form, register, index in lanes)
    yield from (*(f"ldp {pair}" for pair in pairs), *(f".cfi_restore {name}" for name in saved))
    yield from (f"add sp, sp, #{frame}", ".cfi_def_cfa_offset 0", *CHECK_RETURN)


def _fused_functions() -> list[str]:
    four = [*_body(_Fused()), "add x0, x0, #16", *_body(_Fused())]
    return [
        ".arch armv8.2-a+sha3",
        *function("KeccakF1600_StatePermute", "(uint64_t state[25])", _body(_Fused(stride=8))),
        *function("keccak_permute_half", "(uint64_t states[25][4])", _body(_Fused())),
        *function("keccak_permute_side_by_side", "(uint64_t states[25][4]): all four", four),
    ]


def text() -> str:
    code = ["", "#if defined(__ARM_FEATURE_SHA3)", *_fused_functions(), "#else"]
    code += function("KeccakF1600_StatePermute", "(uint64_t state[25])", _body(_Scalar()))
    hybrid = _body(_ThirdState(), _VectorBesideScalar())
    code += function("keccak_permute_side_by_side", "(uint64_t states[25][4]): three", hybrid)
    code += ["#endif"]
    code += protections(
        AARCH64_FEATURES, "It suits branch target identification, and signs returns.", IF_PROTECTED
    )
    return assembly_file(
        "Keccak-f[1600] on one state, and on several side by side.", code, [".zero 64"]
    )
