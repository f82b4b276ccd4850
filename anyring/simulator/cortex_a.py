"""Models a Cortex-A core's cycles for a path that has been run, with llvm-mca.

The model has no caches and no branch prediction: every load hits and no branch is missed.
"""

from __future__ import annotations

import re
import subprocess
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import groupby

from anyring.errors import Failure
from anyring.simulator.core import Core

# LLVM describes the out-of-order A72 with the A57's tables. The in-order A55 has its own.
MAIN_CORE, SECOND_CORE = "cortex-a72", "cortex-a55"
COMMAND = "llvm-mca -mtriple=aarch64 -iterations=1 -instruction-info=false -resource-pressure=false"
# A path is modelled in pieces, and equal pieces only once. A piece costs what it adds to the
# instructions just before it, which are enough to fill the pipeline.
SHORTEST_PIECE, LONGEST_PIECE = 2_000, 8_000  # instructions
LEAD_INS = {MAIN_CORE: 256, SECOND_CORE: 16}
TARGET = re.compile(r"#0x[0-9a-f]+$")
Block = tuple[int, int]  # its start and its size
Blocks = tuple[Block, ...]
Region = tuple[Blocks, Blocks]  # a lead-in, of which only the end counts, and a piece


class Model:
    """One Cortex-A core, for the paths of one program."""

    def __init__(self, core: Core, cpu: str = MAIN_CORE) -> None:
        self._cpu, self._lead_in = cpu, LEAD_INS[cpu]
        self._lines = cache(partial(_lines, core))
        self._function_at = cache(core.image.function_at)
        self._known: dict[Region, int] = {((), ()): 0}

    def cycles(self, path: Sequence[Block]) -> int:
        return self.profile(path).total()

    def profile(self, path: Sequence[Block]) -> Counter[str]:
        """Cycles by function."""
        uses: Counter[Region] = Counter()
        lead_in: Blocks = ()
        for _, run in groupby(path, key=lambda block: self._function_at(block[0])):
            for piece in _pieces(run):
                uses[lead_in, piece] += 1
                lead_in = _ending(lead_in + piece, self._lead_in)
        needed = {*uses, *((lead_in, ()) for lead_in, _ in uses)}
        self._measure([region for region in needed if region not in self._known])
        totals: Counter[str] = Counter()
        for (lead_in, piece), times in uses.items():
            added = self._known[lead_in, piece] - self._known[lead_in, ()]
            totals[self._function_at(piece[0][0])] += times * added
        return totals

    def _text(self, region: Region) -> str:
        lead_in, piece = (
            [line for block in part for line in self._lines(block)] for part in region
        )
        lines = lead_in[-self._lead_in :] + piece
        return "".join(["# LLVM-MCA-BEGIN\n", *lines, "# LLVM-MCA-END\n"])

    def _measure(self, regions: Sequence[Region]) -> None:
        if not regions:
            return
        done = subprocess.run(
            [*COMMAND.split(), f"-mcpu={self._cpu}"],
            input="".join(map(self._text, regions)),
            capture_output=True,
            text=True,
            check=False,
        )
        found = re.findall(r"^Total Cycles: +(\d+)", done.stdout, re.MULTILINE)
        # It drops an instruction that it cannot parse, and still exits with 0.
        if len(found) != len(regions) or "error" in done.stderr:
            raise Failure(f"llvm-mca failed:\n{done.stderr[:1000]}")
        self._known.update(zip(regions, map(int, found), strict=True))


def _ending(blocks: Blocks, least: int) -> Blocks:
    """The fewest last blocks that hold this many instructions."""
    start, length = len(blocks), 0
    while start > 0 and length < least:
        start -= 1
        length += blocks[start][1] // 4
    return blocks[start:]


def _pieces(path: Iterable[Block]) -> Iterator[Blocks]:
    """Cuts where a piece's first block comes round again, so that a loop gives equal pieces."""
    piece: list[Block] = []
    length = 0
    for block in path:
        if length >= LONGEST_PIECE or (length >= SHORTEST_PIECE and block == piece[0]):
            yield tuple(piece)
            piece, length = [], 0
        piece.append(block)
        length += block[1] // 4
    if piece:
        yield tuple(piece)


def _lines(core: Core, block: Block) -> list[str]:
    lines = []
    for each in core.architecture.decode(bytes(core.engine.mem_read(*block)), block[0]):
        # llvm-mca would charge a call 100 cycles, but here the callee's own instructions follow.
        mnemonic = {"bl": "b", "blr": "br"}.get(each.mnemonic, each.mnemonic)
        if re.fullmatch(r"hint|bti|(pac|aut)i[ab]sp", mnemonic):  # this core ignores them
            lines.append("mov xzr, xzr\n")
            continue
        relative = re.fullmatch(r"b(\...)?|[ct]bn?z|adrp?|ldr(sw)?", mnemonic)
        relative = None if "[" in each.op_str else relative
        lines.append(
            f"{mnemonic} {TARGET.sub('there', each.op_str) if relative else each.op_str}\n"
        )
    return lines
