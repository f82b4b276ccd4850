"""Where a word waits when the core registers are full, and the moves there and back.

With an FPU its home is a floating-point register. Without one it is a slot on the stack. So each
function that parks words is written twice, once for each kind of home.
"""

from __future__ import annotations

FLOATING = tuple(f"s{number}" for number in range(32))


def stack_slots(count: int, offset: int = 0) -> tuple[str, ...]:
    return tuple(f"[sp, #{offset + 4 * slot}]" for slot in range(count))


def park(home: str, register: str) -> str:
    return f"vmov {home}, {register}" if home[0] == "s" else f"str {register}, {home}"


def fetch(register: str, home: str) -> str:
    return f"vmov {register}, {home}" if home[0] == "s" else f"ldr {register}, {home}"
