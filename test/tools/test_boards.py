"""The path to a physical board, against a pseudo-terminal that the simulated board feeds."""

import fcntl
import os
import pty
import select
import signal
import socket
import subprocess
import threading
import tty

import pytest
import scripts
import toy

from anyring import workspace
from anyring.runners import serial_line
from anyring.simulator.board import Board

# It hands its arguments to the test, which stands for the board.
FLASHER = '#!/bin/sh\necho "$@" > "$(dirname "$0")/flashed"\n'


class Bench:
    """`behaviour(bench, firmware)` runs each time the flasher does."""

    def __init__(self, folder):
        self.folder, self.flashed = folder, []
        self.behaviour = Bench.run_firmware
        self.master, self.slave = pty.openpty()
        tty.setraw(self.slave)
        for name in ("st-flash", "openocd"):
            scripts.executable(folder / name, FLASHER)
        os.mkfifo(folder / "flashed")
        self._fifo = os.open(folder / "flashed", os.O_RDWR)
        self._closing = False
        self._thread = threading.Thread(target=self._serve)
        self._thread.start()
        self.environment = {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}

    def _serve(self):
        while not self._closing:
            if select.select([self._fifo], [], [], 0.1)[0]:
                self.flashed.append(os.read(self._fifo, 4096).decode())
                image = next(word for word in self.flashed[-1].split() if "/bin/" in word)
                elf = workspace.root() / image.replace("/bin/", "/elf/")
                self.behaviour(self, elf.with_suffix(".elf"))

    def requests(self):
        while select.select([self.master], [], [], 30)[0]:
            yield os.read(self.master, 4096)

    def send(self, data):
        os.write(self.master, data)

    def run_firmware(self, firmware):
        def listener(line):
            self.send(f"{line}\n".encode())

        Board(firmware, self.requests(), listener, timed=True).run()

    def arguments(self, platform="stm32f4discovery"):
        return ["-p", platform, "-u", os.ttyname(self.slave)]

    def run(self, script, *arguments, succeeds=True):
        return scripts.run(
            script, *self.arguments(), *arguments, succeeds=succeeds, **self.environment
        )

    def close(self):
        self._closing = True
        self._thread.join()
        for descriptor in (self.master, self.slave, self._fifo):
            os.close(descriptor)


@pytest.fixture
def bench(tmp_path):
    bench = Bench(tmp_path)
    yield bench
    bench.close()


@pytest.fixture
def the_toy(tmp_path):
    return "toy", "--extra", toy.write(tmp_path).directory


def test_noise_and_a_false_start_are_ignored(bench):
    def noisy(bench, firmware):
        bench.send(b"\xff\x00#\nERROR stale\n====\nDONE\n\xfe\x80")
        next(bench.requests())  # a reset loses what the board had received
        bench.run_firmware(firmware)

    bench.behaviour = noisy
    vectors = workspace.root() / "test/vectors/lightsaber.rsp"
    assert "12 records, on stm32f4discovery" in bench.run(
        "test.py", "--rsp", vectors, "lightsaber/m4"
    )
    image = "stm32f4discovery/bin/crypto_kem_lightsaber_m4_kat.bin"
    assert bench.flashed[0].startswith("--reset write ")
    assert bench.flashed[0].endswith(f"{image} 0x8000000\n")


def test_only_the_last_start_before_the_flasher_ends_is_heard_and_spoken_to(monkeypatch):
    """A line at a time, as from a slow port: the old firmware's report, and then ours twice."""
    board, runner = socket.socketpair()
    lines = [b"====\n", b"old\n", b"#\n", b"====\n", b"====\n"]
    monkeypatch.setattr(
        serial_line, "_read", lambda _: runner.recv(len(lines.pop(0)) if lines else 99)
    )
    board.sendall(b"".join(lines))
    received = []

    def firmware():
        received.append(board.recv(99))
        board.sendall(b"new\n+\n#\n")

    with board, runner:
        thread = threading.Thread(target=firmware)
        thread.start()
        heard = serial_line.since_last_start(runner.fileno())
        body = serial_line.converse(runner.fileno(), runner.fileno(), [b"keypair\n"], 30, heard)
        thread.join()
        assert (body, received) == (["new", "+"], [b"keypair\n"])
        assert not select.select([board], [], [], 0)[0]


def test_an_earlier_firmwares_report_is_not_taken_for_ours(bench, the_toy):
    passed, failed = b"====\n" + b"OK\n" * 30 + b"#\n", b"====\nERROR KEYS\n#\n"
    bench.behaviour = lambda bench, _: bench.send(passed + failed)
    assert "ERROR KEYS" in bench.run("test.py", *the_toy, succeeds=False)


@pytest.mark.parametrize(
    ("output", "message"),
    [
        (b"", "no start marker, only silence"),
        (b"\xf0\x0f" * 9, "only 18 bytes of noise"),
        (b"====\nOK KEYS\n", 'went silent for 1 s, after "OK KEYS"'),
        (b"====\n" * 9, "keeps restarting"),
        (b"====\nOK KEYS\n#\n", "passed 1 checks, not 30"),
    ],
)
def test_a_board_that_misbehaves(bench, the_toy, output, message):
    bench.behaviour = lambda bench, _: bench.send(output)
    assert message in bench.run("test.py", *the_toy, "--timeout", 1, succeeds=False)


def test_a_failed_flash_ends_the_run_with_the_flashers_words(bench, the_toy):
    scripts.executable(bench.folder / "st-flash", "#!/bin/sh\necho no ST-LINK >&2\nexit 3\n")
    output = bench.run("benchmarks.py", *the_toy, succeeds=False)
    assert output.count("st-flash failed with exit status 3:\nno ST-LINK") == 1


def test_a_missing_flasher(bench, the_toy):
    bench.environment = {"PATH": str(bench.folder / "nothing")}
    output = bench.run("test.py", *the_toy, succeeds=False)
    assert (
        "st-flash is not on the PATH; install it with: sudo apt-get install stlink-tools" in output
    )


def test_a_busy_absent_or_unfit_port(bench, the_toy):
    fcntl.flock(bench.slave, fcntl.LOCK_EX)
    assert "it is busy" in bench.run("test.py", *the_toy, succeeds=False)
    for name, message in (("absent", "does not exist"), ("st-flash", "not a usable serial port")):
        assert message in bench.run("test.py", *the_toy, "-u", bench.folder / name, succeeds=False)
    assert not bench.flashed


def test_the_nucleo_is_flashed_with_openocd(bench, the_toy):
    bench.behaviour = lambda bench, _: bench.send(b"====\n" + b"OK\n" * 30 + b"#\n")
    bench.run("test.py", *the_toy, *bench.arguments("nucleo-l4r5zi"))
    [command] = bench.flashed
    assert command.startswith("-f hal/nucleo-l4r5zi/openocd.cfg -c program ")
    assert command.endswith("_toy_plain_test.hex verify reset exit\n")


def test_an_interrupted_benchmark_keeps_what_it_had_and_resumes(bench, the_toy, tmp_path):
    arguments = [*bench.arguments(), *the_toy, "--output", tmp_path / "out"]
    process = subprocess.Popen(
        scripts.command("benchmarks.py", *arguments), env=os.environ | bench.environment
    )

    def interrupt_the_second(bench, firmware):
        if len(bench.flashed) == 2:
            process.send_signal(signal.SIGTERM)
        else:
            bench.run_firmware(firmware)

    bench.behaviour = interrupt_the_second
    assert process.wait(120) == 130
    assert "toy (1 executions)" in (tmp_path / "out/benchmarks.csv").read_text()

    output = bench.run("benchmarks.py", *arguments)
    assert "resumed  toy/plain: speed" in output
    assert sum("_speed" in command for command in bench.flashed) == 1
    # The board here is the model, so the two agree exactly.
    assert output.partition("Measured beside modelled cycles")[2].count("+0.0%") == 3
    assert "resumed" not in bench.run("benchmarks.py", *arguments)
