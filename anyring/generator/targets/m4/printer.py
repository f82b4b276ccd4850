"""Writes checked kernels as Cortex-M4 assembly."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from anyring.generator.core.check import Proof
from anyring.generator.core.header import contract
from anyring.generator.core.integers import round_up
from anyring.generator.core.ir import Compute, Constant, Kernel, Load, Step, Store
from anyring.generator.core.notes import Notes, legend
from anyring.generator.targets.m4.allocate import (
    CORE,
    PARKS,
    SPILL_WORDS,
    STACK_SLOTS,
    Line,
    Looped,
    Written,
    allocate,
)
from anyring.generator.targets.m4.instructions import Selection, offset_steps
from anyring.generator.targets.m4.listing import Listing
from anyring.generator.targets.m4.parking import FLOATING
from anyring.generator.targets.m4.schedule import cycles

_WIPED_IN_A_PASS = 128  # bytes
_ACCESSES = "A load or a store names its element, in the first pass of the loops around it."


def assembly(
    title: str,
    proofs: Sequence[Proof],
    stem: str = "kernels",
    listing: Listing | None = None,
    wipes: bool = False,
) -> dict[str, str]:
    """The files, by name. Only a Proof can be printed, so no unchecked kernel is ever emitted."""
    listing = listing or Listing(title)
    listing.require_dsp()
    listing.remark(f"{_ACCESSES}\n{legend(proofs)}")
    for proof in proofs:
        notes = Notes(proof.kernel)
        _function(listing, proof, notes, wipes)
        for table in proof.kernel.tables:
            about = [line for lines in notes.table(table).values() for line in lines]
            listing.table(table.name, "\n".join(about), table.words or ())
    return listing.files(stem)


def estimated_cycles(kernel: Kernel) -> int:
    """For ranking plans: within a few per cent of the timing model."""
    selection = Selection(kernel)
    return _cycles(allocate(selection.items, selection.arguments))


def _cycles(lines: Sequence[Line]) -> int:
    loops = (line.count * (_cycles(line.body) + 3) for line in lines if isinstance(line, Looped))
    return cycles([line.text for line in lines if isinstance(line, Written)]) + sum(loops)


def _flatten(lines: Sequence[Line]) -> Iterator[Written]:
    for line in lines:
        yield from _flatten(line.body) if isinstance(line, Looped) else (line,)


def _note(proof: Proof, notes: Notes, step: Step) -> str:
    if isinstance(step, Compute):
        return notes.operation(step)
    if isinstance(step, Constant):
        return notes.constant(step)
    assert isinstance(step, Load | Store)
    buffer, value = step.pointer.buffer, step.result if isinstance(step, Load) else step.value
    element = f"{buffer.name}[{step.offset // buffer.kind.size}]"
    if buffer.words is not None:
        return "{}: {} of {}".format(element, *notes.readers.get(value, ("value", "nothing")))
    if step.kind.size > buffer.kind.size:
        count = step.kind.size // buffer.kind.size
        return f"{element} on: {count} {'bytes' if buffer.kind.size == 1 else 'lanes'}"
    lanes = proof.lanes.get(value) if step.kind.size == 4 else None
    return f"{element}: {lanes} lanes" if lanes else element


def _function(listing: Listing, proof: Proof, notes: Notes, wipes: bool) -> None:
    select = partial(Selection, proof.kernel, note=partial(_note, proof, notes))
    for spill_bytes in (0, 4 * SPILL_WORDS):
        selection = select(spill_bytes)
        lines = allocate(selection.items, selection.arguments)
        if FLOATING[-1] not in _registers(lines):
            break
    name, about = proof.kernel.name, "\n".join([contract(proof), *notes.roots()])
    parked = len(_registers(lines) & set(FLOATING))
    if not parked:
        with listing.function(name, about):
            _body(listing, lines, selection.frame_bytes, wipes)
        return
    for code in listing.with_and_without_fpu(name, about):
        if not code.has_fpu:
            selection, lines = _on_the_stack(select, parked)
        _body(code, lines, selection.frame_bytes, wipes)


def _on_the_stack(select: Callable[[int], Selection], slots: int) -> tuple[Selection, list[Line]]:
    """Allocates with slots below the scratch buffers, and again if there were too few."""
    while True:
        selection = select(round_up(4 * slots, 8))
        lines = allocate(selection.items, selection.arguments, STACK_SLOTS)
        homes = {code.text.partition(", ")[2] for code in _flatten(lines) if code.note == PARKS}
        needed = max((STACK_SLOTS.index(home) + 1 for home in homes), default=0)
        if needed <= round_up(slots, 2):
            return selection, lines
        slots = needed


def _registers(lines: Sequence[Line]) -> set[str]:
    return set(re.findall(r"\b(?:[rs]\d+|lr)\b", " ".join(code.text for code in _flatten(lines))))


def _body(listing: Listing, lines: Sequence[Line], frame: int, wipes: bool) -> None:
    used = _registers(lines)
    core = "".join(f"{name}, " for name in CORE[4:12] if name in used) or "r4, "
    top = max((number for number in range(16, 32) if f"s{number}" in used), default=0)
    floating = [f"{{s16-s{top | 1}}}"] if top else []
    listing.emit(f"push {{{core}lr}}", *(f"vpush {names}" for names in floating))
    listing.emit(*(f"{name} sp, sp, #{size}" for name, size in offset_steps(-frame)))
    _emit(listing, lines)
    if wipes:
        listing.comment("Wipes the frame, the scratch registers and the flags.")
        _emit(listing, _wipe(frame, [name for name in FLOATING if name in used]))
    listing.emit(*(f"{name} sp, sp, #{size}" for name, size in offset_steps(frame)))
    listing.emit(*(f"vpop {names}" for names in floating), f"pop {{{core}pc}}")


def _wipe(frame: int, floating: Sequence[str]) -> list[Line]:
    passes, rest = divmod(frame, _WIPED_IN_A_PASS)
    stores = [f"str r1, [r0, #{offset}]" for offset in range(0, _WIPED_IN_A_PASS, 4)]
    lines: list[Line] = [Written("mov r0, sp"), Written("movw r1, #0")]
    if passes:
        body = [*stores, f"add r0, r0, #{_WIPED_IN_A_PASS}", "subs r2, r2, #1"]
        lines += [Written(f"movw r2, #{passes}"), Looped(passes, "zeros", [*map(Written, body)])]
    last = [*stores[: rest // 4], *(f"vmov {name}, r1" for name in floating)]
    last += ["subs r2, r1, r1", "uadd16 r3, r1, r1", "mov r12, r1", "mov lr, r1"]
    return [*lines, *map(Written, last)]


def _emit(listing: Listing, lines: Sequence[Line]) -> None:
    for line in lines:
        if isinstance(line, Looped):
            times = f"{line.count} times"
            listing.comment(f"{times}: {line.label}" if line.label else times)
            top = listing.label()
            _emit(listing, line.body)
            listing.emit(f"bne {top}")
        else:
            listing.emit(line.text, note=line.note)
