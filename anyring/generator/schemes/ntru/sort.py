"""A bitonic sorting network for the Cortex-M4, three stages to a pass over memory.

Every comparator points the same way, so those that touch a key beyond the last are left out.
On Armv7E-M an exchange is conditional execution, which takes the same cycles whether or not it
happens. On a Cortex-M33 a skipped instruction can change the time, so other cores get masks.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from anyring.generator.targets.m4.instructions import offset_steps
from anyring.generator.targets.m4.listing import Listing

# The sixteen-bit instructions reach only r0 to r7, so the eighth key costs one more cycle.
_KEYS = ("r0", "r1", "r2", "r3", "r4", "r5", "r6", "r8")
_SPARE, _UP, _DOWN, _COLUMNS, _BLOCKS, _START = "r7", "r9", "r10", "r11", "r12", "lr"

Comparator = tuple[int, int]
Order = Callable[[str, str], list[str]]  # the instructions that put two registers in order


def _merge(keys: Sequence[int]) -> Iterator[Comparator]:
    """Batcher's odd-even merge of two sorted halves."""
    if len(keys) == 2:
        yield keys[0], keys[1]
        return
    yield from _merge(keys[0::2])
    yield from _merge(keys[1::2])
    yield from zip(keys[1:-1:2], keys[2::2], strict=True)


def _sort(keys: Sequence[int]) -> Iterator[Comparator]:
    if len(keys) > 1:
        yield from _sort(keys[: len(keys) // 2])
        yield from _sort(keys[len(keys) // 2 :])
        yield from _merge(keys)


@dataclass(frozen=True)
class Pass:
    """Each block is read in columns of `width` keys, and each column goes through `network`.

    In a mirrored pass, the upper half of a column comes from the other end of its row.
    """

    block: int
    width: int
    mirrored: bool
    network: tuple[Comparator, ...]

    @property
    def columns(self) -> int:
        return self.block // self.width

    def runs_down(self, row: int) -> bool:
        return self.mirrored and row >= self.width // 2

    def index(self, row: int, column: int) -> int:
        return row * self.columns + (self.columns - 1 - column if self.runs_down(row) else column)


def _stages(block: int, count: int) -> Pass:
    """The next stages of a bitonic merge, of which only the last pass has fewer than three."""
    gaps = [1 << stage for stage in reversed(range(count))]
    network = [(k, k + gap) for gap in gaps for k in range(8) if not k & gap]
    return Pass(max(block, 8), 8, False, tuple(network))


def passes(count: int) -> Iterator[Pass]:
    """The first three stages of a merge sort each column, whose halves are sorted already. An
    odd-even merge does the same with 9 comparators in place of 12."""
    yield Pass(8, 8, False, tuple(_sort(range(8))))
    for level in range(4, (count - 1).bit_length() + 1):
        yield Pass(1 << level, 8, True, tuple(_merge(range(8))))
        for remaining in range(level - 3, 0, -3):
            yield _stages(1 << remaining, min(remaining, 3))


def sort_function(listing: Listing, name: str, count: int) -> None:
    listing.directive("#ifdef __ARM_ARCH_7EM__")
    _sort_by(_order_conditionally, listing, name, count)
    listing.directive("#else")
    _sort_by(_order_by_mask, listing, name, count)
    listing.directive("#endif")


def _order_conditionally(low: str, high: str) -> list[str]:
    narrow = "" if high == _KEYS[-1] else ".n"
    return [
        f"subs{narrow} {_SPARE}, {low}, {high}",
        "itt gt",
        f"subgt.n {low}, {low}, {_SPARE}",
        f"addgt{narrow} {high}, {high}, {_SPARE}",
    ]


def _order_by_mask(low: str, high: str) -> list[str]:
    """The difference saturates, so its sign is right for any keys."""
    return [
        f"qsub {_SPARE}, {high}, {low}",
        f"eor {low}, {low}, {high}",
        f"and {_SPARE}, {low}, {_SPARE}, asr #31",
        f"eor {high}, {high}, {_SPARE}",
        f"eor {low}, {low}, {high}",
    ]


def _sort_by(order: Order, listing: Listing, name: str, count: int) -> None:
    with listing.function(name, f"Sorts {count} signed words in place, in constant time."):
        listing.emit("push {r4-r11, lr}", f"mov {_START}, r0")
        for each in passes(count):
            listing.comment(f"Blocks of {each.block}, {each.width} keys at a time")
            whole, rest = divmod(count, each.block)
            _blocks(listing, order, each, 0, whole, each.block)
            _blocks(listing, order, each, whole * each.block, int(rest > 0), rest)
        listing.emit("pop {r4-r11, pc}")


def _advance(listing: Listing, pointer: str, source: str, keys: int) -> None:
    steps = offset_steps(4 * keys)
    if not steps and pointer != source:
        steps = [("add", 0)]
    for mnemonic, size in steps:
        listing.emit(f"{mnemonic} {pointer}, {source}, #{size}")
        source = pointer


def _blocks(
    listing: Listing, order: Order, each: Pass, start: int, blocks: int, present: int
) -> None:
    """Consecutive blocks, of which only the first `present` keys exist."""

    def rows(column: int) -> list[int]:
        return [row for row in range(each.width) if each.index(row, column) < present]

    for found, group in groupby(range(each.columns) if blocks else (), key=rows):
        columns = list(group)
        network = [(low, high) for low, high in each.network if high in found]
        if not network:
            continue
        pointers = {_UP: 1, _DOWN: -1} if each.runs_down(found[-1]) else {_UP: 1}
        for pointer, direction in pointers.items():
            first = columns[0] if direction > 0 else each.columns - 1 - columns[0]
            _advance(listing, pointer, _START, start + first)
        outer = _open(listing, _BLOCKS, blocks)
        inner = _open(listing, _COLUMNS, len(columns))
        _column(listing, order, each, found, network)
        _close(listing, _COLUMNS, inner)
        for pointer, direction in pointers.items() if outer else ():
            _advance(listing, pointer, pointer, each.block - direction * len(columns))
        _close(listing, _BLOCKS, outer)


def _open(listing: Listing, counter: str, count: int) -> str | None:
    if count == 1:
        return None
    listing.emit(f"movw {counter}, #{count}")
    return listing.label()


def _close(listing: Listing, counter: str, top: str | None) -> None:
    if top:
        listing.emit(f"subs {counter}, {counter}, #1", f"bne {top}")


def _column(
    listing: Listing, order: Order, each: Pass, rows: Sequence[int], network: list[Comparator]
) -> None:
    used = [row for row in rows if any(row in pair for pair in network) or row == 0]

    def address(row: int) -> str:
        return f"[{_DOWN if each.runs_down(row) else _UP}, #{4 * row * each.columns}]"

    listing.emit(*(f"ldr {_KEYS[row]}, {address(row)}" for row in used))
    for low, high in network:
        listing.emit(*order(_KEYS[low], _KEYS[high]), note=f"orders keys {low} and {high}")
    listing.emit(*(f"str {_KEYS[row]}, {address(row)}" for row in used[1:]))
    listing.emit(f"str {_KEYS[0]}, [{_UP}], #4")
    if each.runs_down(rows[-1]):
        listing.emit(f"sub {_DOWN}, {_DOWN}, #4")
