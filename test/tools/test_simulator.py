"""The simulated board: its timing, its meters, and each thing that must end a run."""

import pytest
import toy
from matrix import KEM, SAMPLED, scheme_of, targets

from anyring.errors import Failure
from anyring.runners.benchmark import measure
from anyring.runners.build import Build
from anyring.runners.implementations import find
from anyring.runners.platforms import Target
from anyring.runners.vectors import checks
from anyring.runners.vectors.nist import Drbg
from anyring.simulator import cortex_a
from anyring.simulator.board import Board
from anyring.simulator.cortex_m4 import RAM
from anyring.simulator.image import Image

# Each case, and what the rules of docs/timing-model.md charge for it. r0 points to zeros.
RULES = {
    "adds r1, r1; umlal r1, r2, r3, r3; smlad r1, r2, r3, r1; vmov s0, r1": 4,
    "ldr r1, [r0]": 2,
    "ldr r1, [r0]; ldr r2, [r0, #4]": 3,
    "ldr r1, [r0]; ldr r2, [r0, r1]": 4,
    "str r1, [r0]; ldr r2, [r0, #4]": 4,
    "ldr r1, =0x12345678": 3,
    "movs r1, #0; nop; str r2, [r0, r1]": 4,
    "adds r0, #4; ldr r1, [r0]": 4,
    "ldrd r1, r2, [r0]": 3,
    "ldm r0, {r1, r2, r3}": 4,
    "vldm r0, {d0, d1}": 5,
    "vmov r1, r2, s0, s1": 2,
    "mla r1, r2, r3, r1": 2,
    "udiv r1, r2, r3": 7,
    "vdiv.f32 s0, s1, s2; vsqrt.f32 s3, s4": 28,
    "vfma.f32 s0, s1, s2; vnmls.f32 s3, s4, s5; vmla.f32 s6, s7, s8; vnmul.f32 s9, s1, s2": 10,
    "vadd.f32 s0, s1, s2; vmul.f32 s3, s0, s2; vmov r1, s3": 5,
    "vfma.f32 s0, s1, s2; vfma.f32 s0, s3, s4": 7,
    "cmp r0, r0; it eq; moveq r1, r2": 2,
    "cmp.w r0, r0; it eq; moveq r1, r2": 3,
    "cmp r0, r0; bne 1f; nop; 1: nop": 4,
    "b 1f; nop; 1: nop.w": 4,
    "b 1f; nop; nop; 1: nop.w": 5,
    "adr r1, 1f + 1; bx r1; nop; .balign 4; 1: nop": 6,
}


@pytest.mark.parametrize(("body", "cycles"), RULES.items())
def test_each_timing_rule(load, body, cycles):
    names = {text: f"case{index}" for index, text in enumerate(RULES)}
    source = "".join(toy.assembly(f"{text}; bx lr; .ltorg", name) for text, name in names.items())
    result = load("m4", sources={"cases.S": source}).call(names[body], bytearray(32))
    assert result.cycles == cycles + 1  # for the return


@targets("m4", quick=SAMPLED, kind=KEM)
def test_the_firmware_and_a_bare_call_agree_on_cycles_and_stack(load_kem, target):
    kem, coins = load_kem(target), Drbg(bytes(48))
    pk, sk = kem.keypair(coins)
    results = [kem.last]
    ct, _ = kem.enc(pk, coins)
    results.append(kem.last)
    kem.dec(ct, sk)
    results.append(kem.last)
    speed, stack = measure.speed(Target(find(target))), measure.stack(Target(find(target)))
    for operation, result in zip(speed["speed"], results, strict=True):
        # LAC's public sampler takes more or less time from one seed to the next.
        tolerance = 0.03 if "lac" in scheme_of(target) else 0.005
        assert speed["speed"][operation]["median"] == pytest.approx(result.cycles, rel=tolerance)
        assert stack["stack"][operation] == result.stack
        assert 0 <= result.deepest_sp - result.stack <= 16
    assert speed["random"]["keypair"]["median"] > speed["random"]["dec"]["median"] == 0


@pytest.mark.parametrize("platform", ["sim", "mps2-an386"])
def test_the_stack_meter_on_a_frame_of_known_size(tmp_path, platform):
    usage = []
    for size in (1000, 3000):
        routine = f"sub sp, #{size}; movs r0, #0; str r0, [sp]; add sp, #{size}; bx lr"
        target = Target(toy.write(tmp_path, "routine();", routine=routine), Build(platform))
        usage.append(measure.stack(target)["stack"]["dec"])
    assert usage[1] - usage[0] == 2000
    assert 1000 <= usage[0] <= 1032


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("REGISTER(0x40023834) = 0; sink = REGISTER(0x50060804);", "RNG is used while its clock"),
        ("REGISTER(0x40023840) = 0; REGISTER(0x40004404) = 0;", "USART2 is used while its clock"),
        ("REGISTER(0x40004408) = 99; REGISTER(0x40004404) = 0;", "USART2 runs at 424242 baud"),
        ("REGISTER(0x40020000) = 0; REGISTER(0x40004404) = 0;", "PA2 is not routed"),
        ("REGISTER(0x40023C00) = 0;", "too few wait states for 168 MHz"),
        ("REGISTER(0x40023804) = 0;", "PLL is configured while it runs"),
        ("REGISTER(0x40023800) = 1;", "oscillator that clocks the core is switched off"),
        ("sink = REGISTER(0x40010000);", "no modelled register at 0x40010000"),
        ("sink = REGISTER(0x30000000);", "fault: read of 0x30000000"),
        ("REGISTER(0x08000100) = 0;", "fault: write to 0x08000100"),
        ("__builtin_trap();", "(undefined instruction|processor fault)"),
        ("volatile uint8_t big[655300]; big[0] = 1; sink = big[0];", "stack overflow"),
        ("volatile uint8_t big[900000]; big[0] = 1; sink = big[0];", "stack overflow"),
        ("for (;;) sink++;", "endless loop"),
        ("while (REGISTER(0x40023800)) {}", "endless loop"),
    ],
)
def test_a_misbehaving_program_is_stopped_and_named(tmp_path, fault, message):
    with pytest.raises(Failure, match=f"{message}.* in planted"):
        checks.functional(Target(toy.write(tmp_path, fault), most_cycles=10**7))


@pytest.mark.parametrize(
    "transfer",
    ["ldrd r1, r2, [r0]", "strd r1, r2, [r0]", "ldm r0, {r1, r2}", "stmdb r0!, {r1, r2}",
     "vldr s0, [r0]", "vstm r0, {s0, s1}"],
)  # fmt: skip
def test_an_unaligned_multi_word_access_is_caught(tmp_path, transfer):
    routine = f"add r0, sp, #10; ldr r1, [r0]; {transfer}; bx lr"
    with pytest.raises(Failure, match="unaligned multi-word access at 0x200.* in routine"):
        checks.functional(Target(toy.write(tmp_path, "routine();", routine=routine)))


def test_the_counter_may_wrap_at_any_moment(tmp_path):
    firmware = Target(toy.write(tmp_path)).image("speed")
    first = Board(firmware, timed=True)
    expected = first.run()
    total, moments = 0, []
    for interval in first.intervals:
        total += sum(interval.profile.values())
        moments += [total - 1, total, total + 1]
    for moment in moments:
        board = Board(firmware, timed=True)
        board.peripherals.counter_start = 2**32 - moment
        assert board.run() == expected


@pytest.mark.parametrize("program", ["speed", "hashing", "stack", "kernels"])
def test_no_benchmark_reads_uninitialised_ram(program):
    firmware = Target(find("saber/m4")).image(program)
    one, other = (Board(firmware, timed=True, ram_fill=fill).run() for fill in (0x00, 0xFF))
    assert one == other


@pytest.mark.parametrize(("program", "megahertz"), [("speed", 24), ("test", 168)])
def test_the_clocks_are_pqm4s(tmp_path, program, megahertz):
    board = Board(Target(toy.write(tmp_path)).image(program))
    board.run()
    assert board.peripherals.core_hertz == megahertz * 1_000_000


def test_benchmarks_stay_in_the_first_sram_bank():
    image = Image(Build("stm32f4discovery").program(find("saber/m4"), "speed"))
    assert RAM < image.symbols["stack_limit"] < image.symbols["stack_top"] == RAM + 112 * 1024
    assert image.stored == Image(Target(find("saber/m4")).image("speed")).stored


def test_qemus_counts_repeat(tmp_path):
    target = Target(toy.write(tmp_path, "while (sink++ % 1000) {}"), Build("mps2-an386"))
    first = measure.speed(target)
    assert first == measure.speed(target)
    assert first["speed"]["dec"]["median"] > 0


def test_the_a72_model_follows_a_chain_of_known_latency(load):
    """A 32-bit multiplication takes three cycles, however the path is cut into pieces."""
    body = "1: mul w1, w1, w1; mul w1, w1, w1; subs w0, w0, #1; b.ne 1b; ret"
    source = f".global chain\n.type chain, %function\nchain:\n{body}\n"
    library = load("neon", sources={"chain.S": source}, checked=False)
    processor = library.caller.core
    processor.take_path()
    assert library.call("chain", 50_000).cycles == 200_001  # instructions
    assert cortex_a.Model(processor).cycles(processor.take_path()) == pytest.approx(300_000, abs=20)
