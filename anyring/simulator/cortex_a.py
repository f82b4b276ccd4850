"""Models a Cortex-A core's cycles for a path that has been run, with llvm-mca.

The model has no caches and no branch prediction: every load hits and no branch is missed.
"""

from __future__ import annotations

import re
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from anyring.errors import Failure
from anyring.simulator.core import Core

# LLVM describes the out-of-order A72 with the A57's tables. The in-order A55 has its own.
MAIN_CORE, SECOND_CORE = "cortex-a72", "cortex-a55"
COMMAND = "llvm-mca -mtriple=aarch64 -iterations=1 -instruction-info=false -resource-pressure=false"
# A long path is modelled in pieces, and equal pieces only once. Each piece starts with an empty
# pipeline, which adds some tens of cycles.
SHORTEST_PIECE, LONGEST_PIECE = 8_000, 32_000  # instructions
TARGET = re.compile(r"#0x[0-9a-f]+$")
Block = tuple[int, int]  # its start and its size


def cycles(core: Core, path: Sequence[Block], cpu: str = MAIN_CORE) -> int:
    return _model(core, {"": path}, cpu)[""]


def profile(core: Core, path: Sequence[Block]) -> Counter[str]:
    """Each function's blocks are modelled on their own, so the sum is only near `cycles`."""
    names = {block: core.image.function_at(block[0]) for block in set(path)}
    paths = defaultdict(list)
    for block in path:
        paths[names[block]].append(block)
    return _model(core, dict(paths), MAIN_CORE)


def _model(core: Core, paths: dict[str, Sequence[Block]], cpu: str) -> Counter[str]:
    uses = Counter((name, piece) for name, path in paths.items() for piece in _pieces(path))
    texts = {block: _text(core, block) for block in {b for _, piece in uses for b in piece}}
    regions = (
        f"# LLVM-MCA-BEGIN\n{''.join(texts[block] for block in piece)}# LLVM-MCA-END\n"
        for _, piece in uses
    )
    done = subprocess.run(
        [*COMMAND.split(), f"-mcpu={cpu}"],
        input="".join(regions),
        capture_output=True,
        text=True,
        check=False,
    )
    found = re.findall(r"^Total Cycles: +(\d+)", done.stdout, re.MULTILINE)
    # It drops an instruction that it cannot parse, and still exits with 0.
    if len(found) != len(uses) or "error" in done.stderr:
        raise Failure(f"llvm-mca failed:\n{done.stderr[:1000]}")
    totals: Counter[str] = Counter()
    for ((name, _), times), spent in zip(uses.items(), found, strict=True):
        totals[name] += times * int(spent)
    return totals


def _pieces(path: Sequence[Block]) -> Iterator[tuple[Block, ...]]:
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


def _text(core: Core, block: Block) -> str:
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
    return "".join(lines)
