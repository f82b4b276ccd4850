"""A profile in the format of Valgrind's callgrind, which KCachegrind and other viewers open."""

from __future__ import annotations

import os
from collections import defaultdict

from anyring.simulator.image import Place
from anyring.simulator.profile import Calls, Profile

HEADER = """\
# callgrind format
version: 1
creator: anyring
cmd: {title}
positions: instr line
event: Cycles : Modelled Cortex-M4 cycles
events: Cycles
summary: {cycles}
"""


def text(profile: Profile, title: str) -> str:
    """Inlined code counts towards the line of the function that it was inlined into."""
    ran = profile.functions()
    edges: dict[tuple[int, int], Calls] = defaultdict(Calls)
    for chain, calls in profile.chains.items():
        if len(chain) > 1 and calls.count and profile.image.function_at(chain[-1][0]) in ran:
            call, callee = chain[-1]
            edge = edges[call if call in profile.instructions else call - 2, callee]
            edge.count, edge.cycles = edge.count + calls.count, edge.cycles + calls.cycles
    addresses = [*profile.instructions, *(address for edge in edges for address in edge)]
    places = {at: nested[-1] for at, nested in profile.image.places(addresses).items()}

    bodies: dict[tuple[str, str], list[str]] = defaultdict(list)
    for address, cost in sorted(profile.instructions.items()):
        place = places[address]
        bodies[_key(place)].append(f"{address:#x} {place.line} {cost.cycles}")
    for (call, callee), edge in sorted(edges.items()):
        file, function = _key(places[callee])
        bodies[_key(places[call])] += [
            f"cfl={file}",
            f"cfn={function}",
            f"calls={edge.count} {callee:#x} {places[callee].line}",
            f"{call:#x} {places[call].line} {edge.cycles}",
        ]
    blocks = [HEADER.format(title=title, cycles=profile.cycles)]
    for (file, function), lines in bodies.items():
        blocks.append("\n".join([f"fl={file}", f"fn={function}", *lines, ""]))
    return "\n".join(blocks)


def _key(place: Place) -> tuple[str, str]:
    """The real path, since the build reaches other people's files through links."""
    return os.path.realpath(place.file) if place.file else "???", place.function
