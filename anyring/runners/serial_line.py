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
MAX_RESTARTS = 3  # a flasher may reset the board more than once


class Closed(Failure):
    """The other end went away before the end marker."""


def converse(source: int, sink: int, requests: Iterable[bytes], timeout: float) -> list[str]:
    """The lines between the markers. Each request is sent when the one before is answered."""
    requests = list(requests)
    body: list[str] | None = None
    unread, unsent, answered, starts, noise = b"", b"", 0, 0, 0
    deadline = time.monotonic() + min(timeout, START_SECONDS)
    console = Console()
    os.set_blocking(sink, False)
    while (remaining := deadline - time.monotonic()) > 0:
        readable, writable, _ = select.select([source], [sink] if unsent else [], [], remaining)
        try:
            if not readable:
                unsent = unsent[os.write(sink, unsent) :] if writable else unsent
                continue
            chunk = os.read(source, 1 << 16)
        except BlockingIOError:
            continue
        except OSError:
            chunk = b""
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
        heard = f"{noise} bytes of noise" if noise else "silence"
        raise Failure(f"no start marker, only {heard}; check the port, the wiring and the power")
    raise Failure(f"it went silent for {timeout:g} s{_last_words(body)} (see --timeout)")


def _last_words(body: list[str] | None) -> str:
    said = [line for line in body or [] if line not in ("", "+")]
    return f', after "{said[-1][:60]}"' if said else ""
