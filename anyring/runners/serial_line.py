"""Reads a program's output from a pipe or a serial port, and sends it requests."""

from __future__ import annotations

import os
import re
import select
import time
from collections.abc import Iterable

from anyring.errors import Failure
from anyring.simulator.console import Console

START_MARKER = re.compile(r"={4,}$")  # noise may come before it, on the same line
START_SECONDS = 10
SETTLING_SECONDS = 0.5  # for what a board printed while it was flashed to reach us
MAX_RESTARTS = 3  # a flasher may reset the board more than once


class Closed(Failure):
    """The other end went away before the end marker."""


def since_last_start(source: int) -> bytes:
    """What a board has printed since it last started, once the flasher is done.

    A flasher starts the firmware up to three times, and may start the old one too. Only the last
    start is listening, and only its report counts.
    """
    heard, deadline = b"", time.monotonic() + SETTLING_SECONDS
    while select.select([source], [], [], max(deadline - time.monotonic(), 0))[0]:
        chunk = _read(source)
        heard += chunk or b""
        if chunk == b"" or (time.monotonic() > deadline and len(heard) > 1 << 16):
            break
    starts = [found.start() for found in re.finditer(rb"={4,}\s*?\n", heard)]
    if len(starts) > MAX_RESTARTS + 1:
        raise Failure("the board keeps restarting")
    return heard[starts[-1] :] if starts else heard


def _read(source: int) -> bytes | None:
    """None if there is nothing yet, and empty at the end."""
    try:
        return os.read(source, 1 << 16)
    except BlockingIOError:
        return None
    except OSError:
        return b""


def _write(sink: int, data: bytes) -> tuple[bytes, bytes | None]:
    """What is left to send, and then what `_read` would give: empty if the other end has gone."""
    try:
        return data[os.write(sink, data) :], None
    except BlockingIOError:
        return data, None
    except OSError:
        return data, b""


def converse(
    source: int, sink: int, requests: Iterable[bytes], timeout: float, heard: bytes = b""
) -> list[str]:
    """The lines between the markers. Each request is sent when the one before is answered."""
    requests = list(requests)
    body: list[str] | None = None
    unread, unsent, answered, starts, noise = b"", b"", 0, 0, 0
    deadline = time.monotonic() + min(timeout, START_SECONDS)
    console = Console()
    chunk: bytes | None
    os.set_blocking(sink, False)
    while (remaining := deadline - time.monotonic()) > 0:
        if heard:
            chunk, heard = heard, b""
        else:
            readable, writable, _ = select.select([source], [sink] if unsent else [], [], remaining)
            chunk = _read(source) if readable else None
            if writable and not readable:
                unsent, chunk = _write(sink, unsent)
        if chunk is None:
            continue
        if not chunk:
            raise Closed(f"the output ended early{_last_words(body)}")
        noise += len(chunk)
        *lines, unread = (unread + chunk).split(b"\n")
        for line in (each.decode(errors="replace").strip() for each in lines):
            if body is not None and console.shows(line):
                continue
            if START_MARKER.search(line):
                body, unsent, answered, starts = [], b"", 0, starts + 1
                if starts > MAX_RESTARTS + 1:
                    raise Failure("the board keeps restarting")
            elif body is None:
                continue
            elif line == "#":
                return body
            else:
                body.append(line)
                answered += line == "+"
            if (line == "+" or not body) and answered < len(requests):
                unsent += requests[answered]
            deadline = time.monotonic() + timeout
    if body is None:
        instead = f"{noise} bytes of noise" if noise else "silence"
        raise Failure(f"no start marker, only {instead}; check the port, the wiring and the power")
    raise Failure(f"it went silent for {timeout:g} s{_last_words(body)} (see --timeout)")


def _last_words(body: list[str] | None) -> str:
    said = [line for line in body or [] if line not in ("", "+")]
    return f', after "{said[-1][:60]}"' if said else ""
