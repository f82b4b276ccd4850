"""Runs checked kernels on polynomials in place of numbers."""

from __future__ import annotations

from collections.abc import Iterable

from anyring.generator.core.bounds import BoundError
from anyring.generator.core.check import Proof
from anyring.generator.core.ir import (
    S16,
    S32,
    U8,
    U16,
    Buffer,
    Compute,
    Constant,
    Load,
    Store,
    Value,
    Vector,
)
from anyring.generator.core.polynomials import UNKNOWN, Residues
from anyring.generator.core.vector import widened
from anyring.generator.core.walker import Walker
from anyring.generator.core.words import Bits, Pair, Word, as_pair, bits_of, bytes_of, number

Array = list[Word]  # an entry for each element


class Machine(Walker):
    def __init__(self, residues: Residues, proofs: Iterable[Proof]) -> None:
        super().__init__()
        self.residues = residues
        self.addend: Array = []  # what `out` holds on entry
        self.called: dict[str, Proof] = {}
        self._proofs = {proof.kernel.name: proof for proof in proofs}
        self._memory: dict[Buffer, Array] = {}
        self._values: dict[Value, list[Word]] = {}  # by lane; fewer lanes repeat

    def call(self, name: str, *arguments: Array) -> Array:
        """Runs a kernel on copies of the arguments, and gives what becomes of the first.

        Missing elements are unknown, so [] is an output. An array that comes twice is one array.
        """
        kernel = self.called.setdefault(name, self._proofs[name]).kernel
        copies = {id(array): array[:] for array in arguments}
        self._memory = {table: list(table.words or ()) for table in kernel.tables}
        self._memory |= {buffer: [UNKNOWN] * buffer.count for buffer in kernel.scratch}
        for pointer, array in zip(kernel.arguments, arguments, strict=True):
            copy = self._memory[pointer.buffer] = copies[id(array)]
            copy += [UNKNOWN] * (pointer.buffer.count - len(copy))
        self.run(kernel.body)
        return copies[id(arguments[0])][: kernel.arguments[0].buffer.count]

    def constant(self, step: Constant) -> None:
        self._values[step.result] = [step.word]

    def _place(self, step: Load | Store, offset: int) -> tuple[Array, slice]:
        buffer = step.pointer.buffer
        start, count = offset // buffer.kind.size, step.kind.size // buffer.kind.size
        return self._memory[buffer], slice(start, start + count)

    def load(self, step: Load, offset: int) -> None:
        (array, place), own = self._place(step, offset), step.pointer.buffer.kind
        if step.kind is own or isinstance(step.kind, Vector):
            lanes = array[place]
        elif (step.kind, own) == (S32, S16):
            lanes = [Pair(*array[place])]
        elif (step.kind, own) == (U16, S16):
            lanes = [Pair(array[place.start], 0)]
        elif (step.kind, own) == (S32, U8):
            lanes = [Bits(bit for byte in array[place] for bit in bits_of(byte)[:8])]
        else:
            raise BoundError("a load has no meaning")
        self._values[step.result] = lanes

    def store(self, step: Store, offset: int) -> None:
        (array, place), own = self._place(step, offset), step.pointer.buffer.kind
        lanes = self._values[step.value]
        if step.kind is own or isinstance(step.kind, Vector):
            if own is S16:
                lanes = [lane.low if isinstance(lane, Pair) else lane for lane in lanes]
            array[place] = widened(lanes, place.stop - place.start)
        elif (step.kind, own) == (S32, S16):
            array[place] = as_pair(self.residues, lanes[0])
        elif (step.kind, own) == (S32, U8):
            array[place] = bytes_of(bits_of(lanes[0]))
        else:
            raise BoundError("a store has no meaning")

    def compute(self, step: Compute) -> None:
        meaning = step.operation.meaning
        if meaning is None:
            raise BoundError(f"{step.operation.name} has no meaning")
        operands = [[x] if isinstance(x, int) else self._values[x] for x in step.operands]
        if meaning.sees != "words":
            operands = [[*map(number, lanes)] for lanes in operands]
        if meaning.sees == "vectors":
            results = meaning.function(self.residues, *operands)
        else:
            width = max(map(len, operands), default=1)
            rings = [self.residues] * width
            lanes = [*map(meaning.function, rings, *(widened(each, width) for each in operands))]
            results = [*map(list, zip(*lanes, strict=True))] if step.results[1:] else [lanes]
        self._values.update(zip(step.results, results, strict=True))
