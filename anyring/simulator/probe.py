"""Compiles probe.c, and attaches it to a Unicorn engine."""

from __future__ import annotations

import ctypes
import hashlib
import subprocess
from ctypes import c_int, c_int32, c_int64, c_uint8, c_uint32, c_uint64, c_void_p
from enum import IntEnum, IntFlag
from functools import cache
from pathlib import Path

import unicorn
from unicorn.unicorn_py3.unicorn import uclib

from anyring import tools, workspace
from anyring.errors import Failure

Event = IntEnum(
    "Event", "NEW_BLOCK BREAKPOINT NO_FUEL OVERFLOW UNALIGNED BELOW_STACK CHECKPOINT STEP", start=0
)
Flag = IntFlag("Flag", "ACCESSES NEEDS_ALIGNMENT MOVES_STACK DIVIDES INDEXES_RAM")
STEP_KINDS = ("branch", "address", "division")
NO_WINDOW = 2**64 - 1
Notify = ctypes.CFUNCTYPE(None, c_int, c_uint32, c_int)


def _fields(kind: type, names: str) -> list[tuple[str, type]]:
    return [(name, kind) for name in names.split()]


class Site(ctypes.Structure):
    _fields_ = [
        *_fields(c_uint64, "spent"),
        *_fields(c_uint32, "block_bytes cycles"),
        *_fields(c_int32, "offset"),
        *_fields(c_uint8, "landing leaving breakpoint flags first second shift"),
    ]


class Probe(ctypes.Structure):
    _fields_ = [
        *_fields(c_void_p, "read_register"),
        *_fields(Notify, "notify"),
        *_fields(ctypes.POINTER(Site), "sites"),
        *_fields(c_void_p, "path"),
        *_fields(c_uint64, "path_length path_room cycles trace_hash trace_steps window"),
        *_fields(c_int64, "fuel"),
        *_fields(c_uint32, "code_start code_bytes stack_limit lowest_sp"),
        *_fields(c_uint32, "position block_end leaving"),
        *_fields(c_uint8, "sp_number decoding tracing"),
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
    source = Path(__file__).with_name("probe.c")
    folder = workspace.build_dir() / "staged/probe"
    library = folder / f"{hashlib.sha256(source.read_bytes()).hexdigest()[:16]}.so"
    with workspace.locked(folder):
        if not library.exists():
            tools.require("cc")
            partial = folder / "partial.so"
            flags = ["-O2", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC"]
            if subprocess.call(["cc", *flags, "-o", str(partial), str(source)]):
                raise Failure(f"cannot compile {source}")
            partial.rename(library)
    return ctypes.CDLL(str(library))
