"""Wraps a kernel in C so that it leaves nothing on the stack or in a register."""

from __future__ import annotations

from anyring.generator.core.header import prototype
from anyring.generator.core.ir import Kernel
from anyring.generator.targets.shared_text import shared_text

_DEPTH = """\
/* A kernel finds out how deep its frame is, since that depends on the compiler. Below the frame lie
 * those of any helpers that are not inlined, and the registers that a dynamic linker saves. */
#if SIZE_MAX > UINT32_MAX || defined(__unix__)
#define ANYRING_FRAME_BYTES(unused) 4096
#else
#define ANYRING_FRAME_BYTES(unused) 320
#endif

static uintptr_t anyring_own_frame(void) {
#if defined(__GNUC__)
    return (uintptr_t)__builtin_frame_address(0);
#else
    volatile char here = 0;
    return (uintptr_t)&here;
#endif
}

/* A call through a volatile pointer is never inlined. */
static uintptr_t anyring_stack_pointer(void) {
    uintptr_t (*volatile probe)(void) = anyring_own_frame;
    return probe();
}"""


def support() -> list[str]:
    return [_DEPTH, shared_text("api/wipe.h", "api/wipe.c", "api/registers.c")]


def wrapped(kernel: Kernel, comment: str, body: str) -> str:
    inner = f"anyring_unwiped_{kernel.name}"
    parameters = prototype(kernel).partition("(")[2]
    arguments = ", ".join(pointer.buffer.name for pointer in kernel.arguments)
    return f"""\
static uintptr_t {inner}({parameters} {{
    const uintptr_t anyring_bottom = anyring_stack_pointer();
{body}
    return anyring_bottom;
}}

{comment}
{prototype(kernel)} {{
    uintptr_t (*volatile run)({parameters} = {inner};
    uintptr_t top = anyring_stack_pointer(), bottom;
    RUN_AND_WIPE(bottom = run({arguments}), top - bottom);
}}"""
