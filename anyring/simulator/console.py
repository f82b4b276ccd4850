"""Tells a program's report from what the code under test prints with printf."""

from __future__ import annotations

import sys
from collections.abc import Callable

PRINTED = ">"  # hal/cortex-m4/syscalls.c puts this before each line of printf's
MOST_PRINTED_LINES = 1000  # of one run, so that a loop cannot flood the terminal


class Console:
    """Shows the printed lines on standard error, and passes the others to `listener`."""

    def __init__(self, listener: Callable[[str], None] = lambda line: None) -> None:
        self._listener, self._line, self._printed = listener, bytearray(), 0

    def put(self, byte: int) -> None:
        if byte != ord("\n"):
            self._line.append(byte)
            return
        line = self._line.decode(errors="replace")
        self._line.clear()
        if not self.shows(line):
            self._listener(line)

    def shows(self, line: str) -> bool:
        if not line.startswith(PRINTED):
            return False
        self._printed += 1
        if self._printed <= MOST_PRINTED_LINES:
            print(line, file=sys.stderr)
        elif self._printed == MOST_PRINTED_LINES + 1:
            print(f"{PRINTED} (further lines are not shown)", file=sys.stderr)
        return True
