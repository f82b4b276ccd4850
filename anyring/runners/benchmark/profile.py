"""A profile as tables: by function, and for one function by line or by instruction."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path

from anyring import table
from anyring.simulator.image import Place
from anyring.simulator.profile import Cost, Profile

MOST_SOURCE_BYTES = 16 << 20  # a larger file's lines are shown by number alone
LINE_WIDTH = 60


def by_function(profile: Profile) -> str:
    total = profile.cycles
    rows = [
        (name, cost.calls, cost.own, _share(cost.own, total))
        + (cost.with_callees, _share(cost.with_callees, total))
        for name, cost in sorted(profile.functions().items(), key=lambda pair: -pair[1].own)
    ]
    headers = ["function", "calls", "own cycles", "share", "with callees", "share"]
    return table.markdown(headers, rows)


def own_cycles_only(cycles: Counter[str]) -> str:
    rows = [(name, own, _share(own, cycles.total())) for name, own in cycles.most_common()]
    return table.markdown(["function", "own cycles", "share"], rows)


def instructions_of(profile: Profile, name: str) -> dict[int, Cost]:
    """Those that ran, in order. A name that fits several functions gives them all."""
    named = profile.image.named(name)
    functions = [each for each in named if each.name == name] or named
    return {
        address: cost
        for address, cost in sorted(profile.instructions.items())
        if cost.runs and any(each.start <= address < each.end for each in functions)
    }


def by_instruction(profile: Profile, instructions: Mapping[int, Cost]) -> str:
    places = profile.image.places(instructions)
    rows = [
        (f"{address:#010x}", places[address][0].source, cost.text, _reasons(cost))
        + (cost.runs, cost.cycles)
        for address, cost in instructions.items()
    ]
    headers = ["address", "line", "instruction", "beyond one cycle each", "runs", "cycles"]
    return table.markdown(headers, rows, labels=4)


def by_line(profile: Profile, instructions: Mapping[int, Cost]) -> str:
    places = profile.image.places(instructions)
    lines: dict[Place, Cost] = defaultdict(Cost)
    for address, cost in instructions.items():
        place = places[address][0]
        line = lines[Place("", place.file, place.line)]
        line.runs += cost.runs
        line.extras.update(cost.extras)
    texts = {place.file: _lines_of(Path(place.file)) for place in lines}
    rows = [
        (place.source or "unknown", texts[place.file].get(place.line, ""), _reasons(cost))
        + (cost.runs, cost.cycles)
        for place, cost in sorted(lines.items(), key=lambda pair: (pair[0].file, pair[0].line))
    ]
    headers = ["line", "source", "beyond one cycle each", "instructions run", "cycles"]
    return table.markdown(headers, rows, labels=3)


def _lines_of(path: Path) -> dict[int, str]:
    if not path.is_file() or path.stat().st_size > MOST_SOURCE_BYTES:
        return {}
    lines = (line.decode(errors="replace").split() for line in path.read_bytes().splitlines())
    shortened = (" ".join(words)[:LINE_WIDTH].replace("|", r"\|") for words in lines)
    return dict(enumerate(shortened, 1))


def _reasons(cost: Cost) -> str:
    return ", ".join(f"{reason} {cycles:+,}" for reason, cycles in cost.extras.items() if cycles)


def _share(part: int, total: int) -> str:
    return f"{part / total:.1%}"
