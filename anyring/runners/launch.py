"""Starts a program in a process or on a physical board, and returns its report."""

from __future__ import annotations

import errno
import os
import shlex
import signal
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import IO

import serial

from anyring import processes, workspace
from anyring.errors import Failure
from anyring.runners.serial_line import Closed, converse, since_last_start
from anyring.simulator.peripherals import BAUD

FLASH_SECONDS = 120
SHOWN_BYTES = 1 << 16  # of what a process writes besides its report


class Unreachable(Failure):
    """A physical board cannot be flashed or heard, so there is no point in going on."""


def in_process(words: list[str], requests: Sequence[bytes], seconds: float) -> list[str]:
    pipe, environment = subprocess.PIPE, os.environ | {"ANYRING_PRINTF_TO_STDERR": "1"}
    with (
        subprocess.Popen(
            words, stdin=pipe, stdout=pipe, stderr=pipe, cwd=workspace.root(), env=environment
        ) as process,
        ThreadPoolExecutor(1) as reader,
    ):
        assert process.stdin and process.stdout and process.stderr
        said = reader.submit(_first_words, process.stderr)
        try:
            ends = process.stdout.fileno(), process.stdin.fileno()
            lines = converse(*ends, requests, seconds)
        except Closed as closed:
            with suppress(subprocess.TimeoutExpired):
                process.wait(seconds)
            status = process.returncode or 0
            ending = signal.strsignal(-status) if status < 0 else f"exit status {status}"
            process.kill()
            raise Failure(f"{closed} ({ending})\n{said.result()}".strip()) from None
        finally:
            process.kill()
        sys.stderr.write(said.result())
        return lines


def open_port(uart: str) -> serial.Serial:
    try:
        return serial.Serial(uart, BAUD, exclusive=True)
    except serial.SerialException as error:
        reasons = {
            errno.ENOENT: "it does not exist; attach the board, or name its port with --uart",
            errno.EACCES: "permission denied; join the group dialout",
            errno.EBUSY: "it is busy; close the program that has it open",
            errno.EAGAIN: "it is busy; close the program that has it open",
        }
        reason = reasons.get(error.errno, f"it is not a usable serial port ({error})")
        raise Unreachable(f"cannot open {uart}: {reason}") from None


def on_board(flasher: list[str], uart: str, requests: Sequence[bytes], seconds: float) -> list[str]:
    with open_port(uart) as port:
        port.reset_input_buffer()
        _flash(flasher)
        try:
            heard = since_last_start(port.fileno())
            return converse(port.fileno(), port.fileno(), requests, seconds, heard)
        except Failure as failure:
            raise Unreachable(f"the board on {uart}: {failure}") from None


def _first_words(stream: IO[bytes]) -> str:
    """Reads to the end all the same, so that the writer never blocks."""
    start = stream.read(SHOWN_BYTES)
    while stream.read(SHOWN_BYTES):
        pass
    return start.decode(errors="replace")


def command(template: str, image: str) -> list[str]:
    further = os.environ.get("MUPQ_ST_FLASH_ARGS", "")
    return shlex.split(template.format(image=image, MUPQ_ST_FLASH_ARGS=further))


def _flash(flasher: list[str]) -> None:
    status, said = processes.run_limited(flasher, workspace.root(), FLASH_SECONDS)
    if status is None:
        raise Unreachable(f"{flasher[0]} did not finish in {FLASH_SECONDS} s")
    if status:
        raise Unreachable(f"{flasher[0]} failed with exit status {status}:\n{said.strip()}")
