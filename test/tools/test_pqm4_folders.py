"""What pqm4's directories need: their flags, their memory, their time and their own headers."""

import itertools
import os
import signal
import subprocess
import time
from types import SimpleNamespace

import pytest
import toy
from scripts import anyring, command

from anyring.errors import Failure
from anyring.runners import config_mk, implementations
from anyring.runners.benchmark import measure
from anyring.runners.build import Build
from anyring.runners.platforms import Output, Target
from anyring.runners.vectors import checks
from anyring.simulator.board import Board
from anyring.simulator.watchdog import Limits

CHECK = ("check", "--allow-leftovers")
TARGET = "elf/crypto_kem_toy_plain_%.elf"


def configured(folder, text, fault=""):
    implementation = toy.write(folder, fault)
    (implementation.directory / "config.mk").write_bytes(text.encode())
    return implementation


def test_the_flags_of_config_mk_reach_the_code_and_a_change_rebuilds_it(tmp_path):
    fault = "\n#if WAY != 4\nss[0]++;\n#endif\n"
    checks.functional(Target(configured(tmp_path, f"{TARGET}: CPPFLAGS += -DWAY=4", fault)))
    (tmp_path / "toy/plain/config.mk").unlink()
    with pytest.raises(Failure, match="ERROR KEYS"):
        checks.functional(Target(implementations.extra(tmp_path / "toy/plain")))


def test_config_mk_as_an_editor_saves_it(tmp_path):
    text = (
        f"\ufeff# why\r\n\r\n{TARGET}: CFLAGS+=-DA \\\r\n\t-fwrapv # how\r\nCPPFLAGS += -UB\r\n"
        "elf/crypto_kem_toy_other_%.elf: CFLAGS += -DC"
    )
    assert config_mk.flags_of(configured(tmp_path, text)) == ["-DA", "-fwrapv", "-UB"]


@pytest.mark.parametrize(
    "line",
    [
        f"{TARGET}: LDSCRIPT = big.ld",
        f"{TARGET}: CFLAGS += -O1",
        "CFLAGS += -DA=$(B)",
        "CFLAGS += -DA;B",
        "include other.mk",
        "elf/crypto_kem_toy_plain_test.elf: CFLAGS += -DA",
        "elf/crypto_kem_toy_original_%.elf: CFLAGS += -DA",
    ],
)
def test_a_line_that_cannot_be_honoured_is_refused(tmp_path, line):
    with pytest.raises(Failure) as refusal:
        Target(configured(tmp_path, line)).image("test")
    assert f'config.mk: cannot honour "{line}"' in str(refusal.value)


def using(stack_kib, flash_kib):
    return f"""volatile uint8_t big[{stack_kib} << 10]; big[0] = 1; sink = big[0];
        static const uint8_t table[{flash_kib} << 10] = {{1}}; sink = table[ct[0]];"""


def test_other_peoples_code_has_the_memory_of_pqm4s_largest_board(tmp_path):
    implementation = toy.write(tmp_path, using(600, 1900))
    assert measure.stack(Target(implementation))["stack"]["dec"] >= 600 << 10
    assert "all 1 passed" in anyring(*CHECK, "--extra", implementation.directory)


@pytest.mark.full
@pytest.mark.verify("the bench")
def test_more_memory_on_request(tmp_path):
    test = ("test", "toy", "--extra", toy.write(tmp_path, using(3000, 3000)).directory)
    assert "--flash gives" in anyring(*test, succeeds=False)
    assert "stack overflow" in anyring(*test, "--flash", 4096, succeeds=False)
    assert "all 1 passed" in anyring(*test, "--flash", 4096, "--ram", 4096)
    assert "all 1 passed" in anyring(*CHECK, *test[1:], "--flash", 4096, "--ram", 4096)
    assert "from 1 to" in anyring(*test, "--ram", 10**6, succeeds=False)
    assert "must be sim" in anyring(*test, "--ram", 700, "-p", "host", succeeds=False)


def test_a_run_is_limited_by_cycles_and_not_by_the_clock(tmp_path, monkeypatch):
    clock = SimpleNamespace(monotonic=itertools.count(step=3600).__next__)
    monkeypatch.setattr("anyring.simulator.watchdog.time", clock)
    slow = toy.write(tmp_path, "while (++sink % 500000) {}")
    cycles = measure.speed(Target(slow))["speed"]["dec"]["median"]
    assert measure.speed(Target(slow, most_cycles=cycles + 10_000))
    with pytest.raises(Failure, match=r"after 2,000,000 cycles \(see --max-cycles\).* in planted"):
        measure.speed(Target(slow, most_cycles=2_000_000))


def test_a_loop_that_changes_nothing_is_endless_but_a_count_in_ram_is_not(tmp_path):
    with pytest.raises(Failure, match="^an endless loop in planted"):
        measure.speed(Target(toy.write(tmp_path, "while (!sink) {}")))
    routine = """ldr r1, =sink; .balign 32; 1: ldr r0, [r1]; adds r0, #1; str r0, [r1]
        lsls r0, #11; mov r0, #0; bne 1b; bx lr"""
    assert measure.speed(Target(toy.write(tmp_path, "routine();", routine=routine)))


def test_an_operation_may_outlast_the_32_bit_counter(tmp_path):
    target = Target(toy.write(tmp_path, "sink = REGISTER(0x40023800);"))
    usual = measure.speed(target)["speed"]["dec"]["median"]
    board = Board(target.image("speed"), timed=True)

    def dawdle():
        board.core.probe.cycles += 3 << 32

    board.core.watch(board.core.image.named("planted")[0], dawdle)
    output = Output(board.run()[1:-1], board.intervals, board.moments)
    assert measure.by_operation(target, output)["dec"] == [usual + (3 << 32)]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_that_lands_between_two_callbacks_ends_the_run(tmp_path, number):
    """It is handled as the next callback starts, before any `try` of ours."""
    board = Board(Target(toy.write(tmp_path, "for (;;) sink++;")).image("test"))
    board.core.watchdog.limits = Limits(10**9)
    script = f"sleep 0.2; kill -{int(number)} {os.getpid()}"
    usual = signal.signal(number, signal.default_int_handler)
    try:
        with subprocess.Popen(["sh", "-c", script]), pytest.raises(KeyboardInterrupt):
            board.run()
    finally:
        signal.signal(number, usual)


@pytest.mark.full
@pytest.mark.verify("the bench")
def test_sigterm_ends_the_command(tmp_path):
    directory = toy.write(tmp_path, 'puts("here"); for (;;) sink++;').directory
    words = command("test.py", "toy", "--extra", directory)
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert "here" in process.stderr.readline()
            time.sleep(0.2)
            process.terminate()
            assert process.wait(30) and process.stderr.read() == "interrupted\n"
        finally:
            process.kill()


def test_a_folder_called_ref_or_m4_keeps_its_name_unless_that_is_ours(tmp_path):
    for name, mark in {"toy/ref": "", "toy/m4": "", "saber/m4": "-extra"}.items():
        directory = tmp_path / name
        directory.mkdir(parents=True)
        (directory / "api.h").write_text(toy.API)
        assert str(implementations.select([name], extras=[directory])[-1]) == name + mark


@pytest.mark.parametrize(
    "header",
    [
        "#ifndef RANDOMBYTES_H\n#define RANDOMBYTES_H\n#define SEED 16\n"
        "void randombytes(unsigned char *x, unsigned long long xlen);\n#endif\n",
        "#include <stddef.h>\n#define SEED 16\n#define randombytes PQCLEAN_randombytes\n"
        "int randombytes(unsigned char *x, size_t xlen);\n",
    ],
    ids=["SUPERCOP's", "PQClean's"],
)
def test_a_schemes_own_randombytes_gives_way_to_the_platforms(tmp_path, header):
    implementation = toy.write(tmp_path, "sink = SEED + OUTSIDE;")
    directory = implementation.directory
    (directory / "randombytes.h").write_text(header)
    (directory / "randombytes.c").write_text("#include <sys/random.h>\n#error for Linux alone\n")
    (directory / "report.h").write_text("#error no program of ours may find this\n")
    (directory / "../outside.h").write_text("#define OUTSIDE 1\n")
    toy.prepend(implementation, '#include "../outside.h"')
    checks.functional(Target(implementation))
    drawn = measure.speed(Target(implementation))["random"]["keypair"]["median"]
    assert drawn == measure.speed(Target(toy.write(tmp_path / "b")))["random"]["keypair"]["median"]


@pytest.mark.parametrize("platform", ["sim", "host"])
def test_an_earlier_declaration_of_randombytes_does_no_harm(tmp_path, platform):
    implementation = toy.write(tmp_path)
    toy.prepend(implementation, "void randombytes(unsigned char *, unsigned long long);")
    checks.functional(Target(implementation, Build(platform)))


def test_a_schemes_own_generator_is_not_taken_for_randombytes(tmp_path):
    implementation = toy.write(tmp_path, "csprng_randombytes();")
    toy.prepend(implementation, "void csprng_randombytes(void);")
    source = "void csprng_randombytes(void) { for (volatile int i = 0; i < 1000; i++) {} }"
    (implementation.directory / "csprng.c").write_text(source)
    entry = measure.speed(Target(implementation))
    assert entry["random"]["dec"]["median"] == 0 and entry["speed"]["dec"]["median"] > 5000


def test_a_failed_build_inside_a_checkout_points_to_its_hashing(tmp_path):
    (tmp_path / "mupq/common").mkdir(parents=True)
    with pytest.raises(Failure, match=f"add --common {tmp_path}$"):
        Build().program(toy.write(tmp_path / "crypto_kem", "sha512(ss, ct, 1);"), "test")
