"""Calls C and assembly functions by name, in the same way natively and on the simulated core.

    library = load(find("saber/m4"))
    digest = bytearray(32)
    result = library.call("sha3_256", digest, b"abc", 3)

An int is passed as it is. Anything else is a buffer, such as bytes, a bytearray or a numpy array,
and is passed by address, between canaries. A writable buffer is updated, and any other must stay
unchanged. An object that is given twice has one address.
"""

from __future__ import annotations

import ctypes
import os
import shutil
import tempfile
import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from numbers import Integral
from pathlib import Path
from typing import Any

from anyring import backends
from anyring.errors import Failure
from anyring.platforms import HOST
from anyring.runners.build import Build
from anyring.runners.implementations import Implementation
from anyring.schemes import SCHEMES
from anyring.simulator.caller import Caller, RandomSource, Result
from anyring.simulator.image import Image
from anyring.workspace import make_path

__all__ = ["Library", "Native", "Result", "Simulated", "home_platform", "load"]

ALIGNMENT = 64
CANARY = bytes(range(0x80, 0x80 + ALIGNMENT))


class Library(ABC):
    """A name is looked up as it is, then in the scheme's namespace, then in the hashing's."""

    def __init__(self, path: Path, prefixes: Sequence[str]) -> None:
        self.path, self._prefixes = path, prefixes
        self.randombytes: RandomSource = os.urandom
        self.on_placed: Callable[[list[int]], None] = lambda values: None  # just before a call

    def call(self, name: str, *arguments: Any, offset: int = 0) -> Result:
        """Each buffer starts `offset` bytes after a multiple of 64."""
        memory = bytearray()
        places: dict[int, tuple[int, int, memoryview]] = {}
        for number, argument in enumerate(arguments, 1):
            if not isinstance(argument, Integral) and id(argument) not in places:
                view = memoryview(argument)
                memory += bytes(-len(memory) % ALIGNMENT + offset) + CANARY
                places[id(argument)] = (number, len(memory), view)
                memory += view.tobytes() + CANARY
        base = self._place(len(memory))
        values = [int(a) if isinstance(a, Integral) else base + places[id(a)][1] for a in arguments]
        self.on_placed(values)
        result = self._call(self._resolve(name), values, memory)
        for number, start, view in places.values():
            end = start + view.nbytes
            if not (memory.endswith(CANARY, 0, start) and memory.startswith(CANARY, end)):
                raise Failure(f"{name} wrote outside its argument {number}")
            if not view.readonly:
                view.cast("B")[:] = memory[start:end]
            elif memory[start:end] != view.tobytes():
                raise Failure(f"{name} changed its read-only argument {number}")
        return result

    def has(self, name: str) -> bool:
        return any(self._address(prefix + name) for prefix in self._prefixes)

    def _resolve(self, name: str) -> int:
        for prefix in self._prefixes:
            if address := self._address(prefix + name):
                return address
        raise Failure(f"no function {name} under any of the prefixes {list(self._prefixes)}")

    @abstractmethod
    def _address(self, symbol: str) -> int | None: ...

    @abstractmethod
    def _place(self, size: int) -> int:
        """The address that this many bytes of buffers will have."""

    @abstractmethod
    def _call(self, address: int, values: list[int], memory: bytearray) -> Result: ...


class Simulated(Library):
    def __init__(self, path: Path, prefixes: Sequence[str], checked: bool) -> None:
        super().__init__(path, prefixes)
        self.image = Image(path)
        self.caller = Caller(self.image, lambda size: self.randombytes(size), checked=checked)

    def _address(self, symbol: str) -> int | None:
        return self.image.symbols.get(symbol)

    def _place(self, size: int) -> int:
        return self.caller.buffers.start

    def _call(self, address: int, values: list[int], memory: bytearray) -> Result:
        return self.caller.call(address, values, memory)


class Native(Library):
    def __init__(self, path: Path, prefixes: Sequence[str]) -> None:
        super().__init__(path, prefixes)
        self._code = ctypes.CDLL(str(path))
        self._error: Exception | None = None
        self._source = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_size_t)(self._serve)
        hook = ctypes.c_void_p.in_dll(self._code, "randombytes_source")
        hook.value = ctypes.cast(self._source, ctypes.c_void_p).value

    def _serve(self, address: int, size: int) -> int:
        try:
            data = self.randombytes(size)
        except Exception as error:  # it cannot cross the C code between here and _call
            self._error, data = error, None
        if data is None:
            return -1
        ctypes.memmove(address, data, size)
        return 0

    def _address(self, symbol: str) -> int | None:
        return ctypes.cast(getattr(self._code, symbol, None) or 0, ctypes.c_void_p).value

    def _place(self, size: int) -> int:
        self._arena = ctypes.create_string_buffer(size + ALIGNMENT)
        start = ctypes.addressof(self._arena)
        self._base = start + (-start) % ALIGNMENT
        return self._base

    def _call(self, address: int, values: list[int], memory: bytearray) -> Result:
        ctypes.memmove(self._base, bytes(memory), len(memory))
        self._error = None
        prototype = ctypes.CFUNCTYPE(ctypes.c_int, *(ctypes.c_int64 for _ in values))
        value = prototype(address)(*values)
        if self._error:
            raise self._error
        memory[:] = ctypes.string_at(self._base, len(memory))
        return Result(value)


def load(
    implementation: Implementation | None = None,
    build: Build | None = None,
    *,
    backend: str = backends.PORTABLE.name,
    sources: Mapping[str, str] | None = None,
    roots: Sequence[str] = (),
    checked: bool = True,
) -> Library:
    """Links an implementation (or none), libsymcrypto and further source files, given as text.

    Without an implementation, `backend` names the instruction set whose hashing is linked. Without
    a build, Arm code goes to a simulated core and the rest to the host. With `roots`, only
    what those symbols need is kept.
    """
    if implementation and implementation.is_own:
        backend = implementation.instruction_set.name
    build = build or Build(home_platform(backend))
    folder = Path(tempfile.mkdtemp(prefix="anyring-"))
    try:
        for name, text in (sources or {}).items():
            (folder / name).write_text(text)
        path = folder / "image.elf"
        build.make(
            [path],
            implementation,
            IMAGE=make_path(path),
            IMAGE_BACKEND=backend,
            IMAGE_ROOTS=" ".join(roots),
            IMAGE_SOURCES=" ".join(make_path(each) for each in sorted(folder.glob("*.[cSs]"))),
        )
        prefixes = ["", f"anyring_{backend}_"]
        if implementation and implementation.is_own:
            prefixes.insert(1, SCHEMES[implementation.scheme].symbol_prefix(implementation.name))
        native = build.is_for(HOST)
        library = Native(path, prefixes) if native else Simulated(path, prefixes, checked)
    except BaseException:
        shutil.rmtree(folder)
        raise
    weakref.finalize(library, shutil.rmtree, folder, ignore_errors=True)
    return library


def home_platform(backend: str) -> str:
    """Where the implementations of this name run most quickly."""
    return backends.instruction_set_of(backend).home
