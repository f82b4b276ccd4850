"""Compiles the hooks in C, and attaches them to a Unicorn engine. probe.h explains the types."""

from __future__ import annotations

import ctypes
import hashlib
import mmap
from ctypes import c_int, c_int32, c_int64, c_uint8, c_uint32, c_uint64, c_void_p
from enum import IntEnum, IntFlag
from functools import cache
from pathlib import Path
from typing import Any

import unicorn
from unicorn.unicorn_py3.unicorn import uclib

from anyring import processes, tools, workspace

Event = IntEnum(
    "Event",
    "NEW_BLOCK BREAKPOINT NO_FUEL OVERFLOW UNALIGNED BELOW_STACK CHECKPOINT STEP RETURN "
    "NEW_RULE LEAK",
    start=0,
)
Flag = IntFlag("Flag", "ACCESSES NEEDS_ALIGNMENT MOVES_STACK DIVIDES")
PAGE_BYTES = PAGES = 1 << 16
MOST_FRAMES = 256
STEP_KINDS = ("branch", "address", "division")
NO_WINDOW = 2**64 - 1
Notify = ctypes.CFUNCTYPE(None, c_int, c_uint32, c_int)


def fields(kind: type, names: str) -> list[tuple[str, type]]:
    return [(name, kind) for name in names.split()]


def zeroed(kind: Any) -> Any:
    """A ctypes object of which only the parts that are touched take memory."""
    return kind.from_buffer(mmap.mmap(-1, ctypes.sizeof(kind)))


class Site(ctypes.Structure):
    _fields_ = [
        *fields(c_void_p, "rule"),
        *fields(c_uint64, "runs entries exits"),
        *fields(c_uint32, "block_bytes cycles"),
        *fields(c_int32, "offset"),
        *fields(c_uint8, "landing leaving calls is_function breakpoint flags first second shift"),
    ]


class Frame(ctypes.Structure):
    _fields_ = [*fields(c_uint64, "start chain"), *fields(c_uint32, "call callee back sp")]


class Probe(ctypes.Structure):
    _fields_ = [
        *fields(c_void_p, "read_register"),
        *fields(Notify, "notify"),
        *fields(c_void_p, "previous taint path"),
        *fields(c_uint64, "path_length path_room cycles trace_hash trace_steps"),
        *fields(c_uint64, "rough_cycles window"),
        *fields(c_int64, "fuel"),
        *fields(c_uint32, "stack_limit lowest_sp position block_end depth"),
        *fields(c_uint8, "sp_number decoding tracing profiling"),
        *fields(Frame * MOST_FRAMES, "frames"),
        *fields(c_void_p * PAGES, "sites"),
    ]

    def attach(self, engine: unicorn.Uc, every_instruction: bool) -> None:
        self.read_register = ctypes.cast(uclib.uc_reg_read, c_void_p)
        hooks = {unicorn.UC_HOOK_BLOCK: _compiled().probe_block}
        if every_instruction:
            hooks[unicorn.UC_HOOK_CODE] = _compiled().probe_instruction
        for kind, function in hooks.items():
            # The bindings take only Python callbacks. A range that ends before it starts is all.
            handle, everywhere = ctypes.c_size_t(), (c_uint64(1), c_uint64(0))
            status = uclib.uc_hook_add(
                engine._uch, ctypes.byref(handle), kind, function, ctypes.byref(self), *everywhere
            )
            if status:
                raise unicorn.UcError(status)


@cache
def _compiled() -> ctypes.CDLL:
    files = sorted(Path(__file__).parent.glob("*.[ch]"))
    sources = [str(each) for each in files if each.suffix == ".c"]
    digest = hashlib.sha256(b"".join(each.read_bytes() for each in files))
    folder = workspace.build_dir() / "staged/probe"
    library = folder / f"{digest.hexdigest()[:16]}.so"
    with workspace.locked(folder):
        if not library.exists():
            tools.require("cc")
            partial = folder / "partial.so"
            flags = ["-O2", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC"]
            processes.output_of(["cc", *flags, "-o", str(partial), *sources])
            partial.rename(library)
    return ctypes.CDLL(str(library))
