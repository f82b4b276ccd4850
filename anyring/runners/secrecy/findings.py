"""Checks one implementation, and turns what was observed into findings that name source lines."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from anyring.errors import Failure
from anyring.runners.platforms import Target
from anyring.runners.secrecy.exchange import DRIVER, LEFTOVER, PROBLEMS, Exchange, Observation
from anyring.simulator.image import Image, Place, is_named
from anyring.simulator.taint_moves import Leak

# The only functions that may index RAM with secrets. docs/security.md gives the reasons.
AES_INDEXING = ("aes_expand_key", "aes_encrypt_counters", "aes_table_counters")
LAC_INDEXING = ("accept_draws", "short_from_draws", "positions_from_draws", "short_from_positions")
MAY_INDEX_RAM = re.compile(
    rf"anyring_m4_({'|'.join(AES_INDEXING)})|anyring_lac\d+v3a_m4[a-z]*_({'|'.join(LAC_INDEXING)})"
)
NAMED_WRITERS = 5  # of what is left on the stack


@dataclass(frozen=True)
class Allowances:
    functions: tuple[str, ...] = ()
    leftovers: bool = False
    aligned_buffers: bool = False


@dataclass
class Finding:
    problem: str
    places: list[Place]  # where it is, and then its callers
    operations: dict[str, None] = field(default_factory=dict)
    note: str = ""

    def __str__(self) -> str:
        lines = [f"{', '.join(self.operations)}: {self.problem}"]
        lines += [f"    in {place}" for place in self.places[:1]]
        lines += [f"    called from {place}" for place in self.places[1:]]
        return "\n".join([*lines, *([f"    {self.note}"] if self.note else [])])


@dataclass
class Verdict:
    findings: list[Finding] = field(default_factory=list)
    excused: set[str] = field(default_factory=set)  # the functions whose leaks were let pass
    known: set[str] = field(default_factory=set)  # the allowed names that the binary has


def check(target: Target, allowances: Allowances | None = None) -> Verdict:
    """Each iteration is two exchanges, because code may take another path at odd addresses."""
    allowances = allowances or Allowances()
    exchange = Exchange(target, allowances.functions)
    offsets = [0] if allowances.aligned_buffers else [0, 1]
    ending = []
    try:
        for seed, offset in enumerate(offsets * target.build.iterations):
            exchange.run(seed, offset)
    except Failure as failure:
        ending = [Finding(str(failure), [], {"the run stopped": None})]
    may_index = "-DANYRING_CACHED_SRAM" not in target.build.all_flags
    observed = [each for each in exchange.observations if each.problem != LEFTOVER]
    verdict = _judge(exchange.image, observed, allowances.functions, may_index)
    if not allowances.leftovers:
        left = [each for each in exchange.observations if each.problem == LEFTOVER]
        verdict.findings += _leftovers(exchange.image, left)
    verdict.findings += ending
    return verdict


def _judge(
    image: Image, observed: Sequence[Observation], allowed: Sequence[str], may_index: bool
) -> Verdict:
    """A line that leaks in one way is one finding, with the callers that first led there."""
    located = image.places(address for each in observed for address in each.addresses)
    verdict = Verdict(known={name for name in allowed if image.named(name)})
    found: dict[tuple[object, ...], Finding] = {}
    for each in observed:
        places = [place for address in each.addresses for place in located[address]]
        places = [place for place in places if not _is_in_driver(place)]
        excuses = {p.function: n for p in places for n in allowed if is_named(p.function, n)}
        owner = image.function_at(each.addresses[0]) if each.addresses else ""
        if each.problem in PROBLEMS.values() and excuses:
            verdict.known.update(excuses.values())
            verdict.excused.update(excuses)
        elif (
            may_index
            and each.problem == PROBLEMS[Leak.RAM_ADDRESS]
            and MAY_INDEX_RAM.fullmatch(owner)
        ):
            verdict.excused.add(owner)
        else:
            finding = found.setdefault((each.problem, *places[:1]), Finding(each.problem, places))
            finding.operations[each.operation] = None
    verdict.findings = list(found.values())
    return verdict


def _is_in_driver(place: Place) -> bool:
    return place.function.startswith("driver_") and Path(place.file).name in ("", DRIVER.name)


def _leftovers(image: Image, left: Sequence[Observation]) -> Iterable[Finding]:
    for operation in dict.fromkeys(each.operation for each in left):
        by_store = {
            each.addresses[0]: each.stack_bytes for each in left if each.operation == operation
        }
        writers: Counter[str] = Counter()
        for store, count in by_store.items():
            writers[image.function_at(store) if store else "randombytes"] += count
        named = [f"{name} ({count:,})" for name, count in writers.most_common(NAMED_WRITERS)]
        others = " and others" if len(writers) > NAMED_WRITERS else ""
        note = f"{writers.total():,} bytes, stored by {', '.join(named)}{others}"
        yield Finding(LEFTOVER, [], {operation: None}, note)
