"""Follows #include lines, so that a directory holds only what its build uses."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

INCLUDE = re.compile(r'^\s*#\s*include "([^"]+)"', re.MULTILINE)


def used(texts: Mapping[str, str], headers: Iterable[str] = ()) -> set[str]:
    """The names of the source files, of these headers, and of the headers that they reach."""
    waiting = [*headers, *(name for name in texts if not name.endswith(".h"))]
    found: set[str] = set()
    while waiting:
        name = waiting.pop()
        if name in texts and name not in found:
            found.add(name)
            waiting += INCLUDE.findall(texts[name])
    return found
