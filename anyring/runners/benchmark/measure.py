"""Each function measures one thing about a target, and returns its part of that target's entry."""

from __future__ import annotations

import re
import statistics
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from anyring import api
from anyring.errors import Failure
from anyring.platforms import AARCH64, SIM
from anyring.runners import library
from anyring.runners.benchmark import attempts
from anyring.runners.benchmark.entries import OPERATIONS, Entry, figures
from anyring.runners.benchmark.multipliers import multipliers
from anyring.runners.platforms import Output, Target
from anyring.simulator.board import Interval

PRIMITIVES = {"Keccak": "fips202.h", "AES": "aes.h", "SHA-256": "sha2.h"}
HASHING = {"SHA-3": "Keccak|shake|sha3_", "SHA-2": "sha(224|256|384|512)", "AES": "aes"}
SIGNATURE_RUNS = 20  # unless the user asks for another number
EXCLUSIVE = "-DANYRING_EXCLUSIVE_BUFFERS"
COUNTER_PERIOD = 2**32
Samples = dict[str, list[int]]


def summarise(samples: Mapping[str, Sequence[int]]) -> dict[str, dict[str, int]]:
    def summary(runs: list[int]) -> dict[str, int]:
        ranks = (runs[(len(runs) - 1) * quarter // 4] for quarter in range(5))
        quartiles = dict(zip(("min", "q1", "median", "q3", "max"), ranks, strict=True))
        return {"runs": len(runs), "mean": sum(runs) // len(runs), **quartiles}

    return {name: summary(sorted(runs)) for name, runs in samples.items()}


def numbers(output: Output, suffix: str = "cycles") -> Samples:
    """The values that follow each label "<name> <suffix>:", by name."""
    found = defaultdict(list)
    for place, (label, value) in enumerate(pairwise([*output.lines, ""])):
        if label.endswith(f" {suffix}:"):
            if not value.isdecimal():
                raise Failure(f'expected a number after "{label}", but got {value[:40]!r}')
            found[label.removesuffix(f" {suffix}:")].append(_unwrapped(int(value), output, place))
    return found


def _unwrapped(count: int, output: Output, place: int) -> int:
    """The simulator knows how long the program was silent before this line, and so how often the
    chip's counter came round."""
    if not (output.moments and output.lines[place].endswith("cycles:")):
        return count
    silence = output.moments[place + 1] - output.moments[place]
    return count + max(silence - count, 0) // COUNTER_PERIOD * COUNTER_PERIOD


def by_operation(target: Target, output: Output, suffix: str = "cycles") -> Samples:
    found = numbers(output, suffix)
    count = 1 if suffix == "stack usage" else target.build.iterations
    labels = OPERATIONS[target.implementation.primitive]
    for label in labels.values():
        if len(found[label]) != count:
            raise Failure(f'"{label} {suffix}:" came {len(found[label])} times, not {count}')
    return {name: found[label] for name, label in labels.items()}


def speed(target: Target) -> Entry:
    output = target.run("speed")
    totals = by_operation(target, output)
    # The program reads the counter before and after each operation.
    timed = {name: output.intervals[1::2][index::3] for index, name in enumerate(totals)}
    parts = {"speed": totals}
    if target.platform is SIM:
        random = {name: [each.random_cycles for each in timed[name]] for name in totals}
        own = {n: [a - b for a, b in zip(totals[n], random[n], strict=True)] for n in totals}
        parts = {"speed": own, "random": random}
    elif target.platform is AARCH64:
        parts["instructions"] = {n: [sum(i.profile.values()) for i in timed[n]] for n in totals}
        parts["second_core"] = {n: [i.second_core_cycles for i in timed[n]] for n in totals}
    elif target.platform.flasher:
        model = target.on(SIM.name)
        parts["modelled"] = by_operation(model, model.run("speed"))
        if max(map(max, parts["modelled"].values())) > 0.8 * COUNTER_PERIOD:  # the model may err
            raise Failure("an operation is too long for a board's 32-bit counter; use -p sim")
    return timings(target, parts)


def timings(target: Target, parts: Mapping[str, Samples]) -> Entry:
    """The summary of each part, and under "signing" its line over the attempts, if it has one."""
    entry: Entry = {part: summarise(samples) for part, samples in parts.items()}
    signing = {
        part: line
        for part, samples in parts.items()
        if part != "random"
        and (line := attempts.fit(target.implementation.scheme, samples.get("sign", [])))
    }
    return entry | ({"signing": signing} if signing else {})


def intervals(target: Target) -> dict[str, list[Interval]]:
    """Of each run of each operation, with its profile."""
    found = target.run("speed", profiled=True).intervals[1::2]
    names = OPERATIONS[target.implementation.primitive]
    return {name: found[index :: len(names)] for index, name in enumerate(names)}


def on_equal_terms(target: Target) -> Target:
    """Nobody else's code makes private copies of its buffers, so ours is measured without them."""
    if not target.implementation.is_own:
        return target
    return replace(target, build=replace(target.build, flags=(*target.build.flags, EXCLUSIVE)))


def _one_run(target: Target) -> dict[str, dict[str, int]]:
    once = replace(target, build=replace(target.build, iterations=1))
    times: dict[str, dict[str, int]] = speed(once)["speed"]
    return times


def defaults(target: Target) -> Entry:
    """With no fact stated: private copies, and no secret address."""
    if target.platform is not SIM:
        as_given = replace(target, build=replace(target.build, flags=()))
        return {"default_stack": stack(as_given)["stack"]}
    safest = replace(target, build=replace(target.build, flags=("-DANYRING_CACHED_SRAM",)))
    stated, unstated = _one_run(target), _one_run(safest)
    added = {name: max(unstated[name]["mean"] - stated[name]["mean"], 0) for name in stated}
    return {"default_stack": stack(safest)["stack"], "default_extra_cycles": added}


def expanded(target: Target) -> Entry:
    """On the simulated board, the few bytes of randombytes are counted too."""
    return expanded_timings(target, numbers(target.run("expanded")))


def expanded_timings(target: Target, samples: Samples) -> Entry:
    entry: Entry = {"expanded": summarise(samples)}
    if target.implementation.is_own:
        entry["expanded_bytes"] = target.implementation.expanded_bytes
    return entry


def small(target: Target) -> Entry:
    """The figures of a build at -Os."""
    built = replace(target, build=replace(target.build, opt="size"))
    timed = speed(built) | {"primitive": target.implementation.primitive}
    costs = dict(zip(timed["speed"], figures(timed), strict=True))
    memory = {"stack": max(stack(built)["stack"].values()), "flash": size(built)["flash"]}
    return {"small": costs | memory}


def no_fpu(target: Target) -> Entry:
    """The cycles of a build with no FPU, as a multiple of the usual one's."""
    without = replace(target.build, flags=(*target.build.flags, "-mfloat-abi=soft"))
    usual, soft = _one_run(target), _one_run(replace(target, build=without))
    return {"no_fpu": {name: round(soft[name]["mean"] / usual[name]["mean"], 4) for name in usual}}


def hashing(target: Target) -> Entry:
    output = target.run("hashing")
    totals, parts = (by_operation(target, output, label) for label in ("cycles", "hash cycles"))
    shares = {
        name: statistics.mean(a / max(b, 1) for a, b in zip(parts[name], totals[name], strict=True))
        for name in totals
    }
    return {"hashing": {name: round(100 * share, 1) for name, share in shares.items()}}


def borrowed_hashing(target: Target) -> Entry:
    """What a built archive takes from the hashing that it is linked with."""
    archive = str(target.build.archive(target.implementation))
    called = set(target.build.binutil_output("nm", "-u", archive).split())
    names = " ".join(called - set(target.build.global_symbols(target.implementation)))
    names = re.sub(r"\S*\.o\S*", "", names)  # nm heads each list with its object's name
    kinds = [kind for kind, pattern in HASHING.items() if re.search(pattern, names)]
    return {"borrowed_hashing": ", ".join(kinds)}


def stack(target: Target) -> Entry:
    usage = by_operation(target, target.run("stack"), "stack usage")
    return {"stack": {name: values[0] for name, values in usage.items()}}


def kernels(target: Target) -> Entry:
    return {"kernels": summarise(used_kernels(target, numbers(target.run("kernels"))))}


def used_kernels(target: Target, samples: Samples) -> Samples:
    """Without the primitives whose headers the scheme does not include."""
    if not target.implementation.is_own:
        return samples
    text = "".join(path.read_text() for path in target.implementation.directory.glob("*.[ch]"))
    unused = tuple(name for name, header in PRIMITIVES.items() if f'"{header}"' not in text)
    return {name: runs for name, runs in samples.items() if not name.startswith(unused)}


def size(target: Target) -> Entry:
    """pqm4's sizes of the archive, and on a Cortex-M4 all that the three operations link in."""
    build = replace(target.build, lto=False)  # or else Clang's archive holds no machine code
    archive = build.archive(target.implementation)
    build.make([archive], target.implementation)
    # Apple's `size` has no totals. It counts bss as data, and its third column is zero.
    table = build.binutil_output("size", str(archive))
    rows = re.findall(r"^\s*(\d+)\s+(\d+)\s+(\d+)", table, re.MULTILINE)
    totals = (sum(map(int, column)) for column in zip(*rows, strict=True))
    entry: Entry = {"size": dict(zip(("text", "data", "bss"), totals, strict=True))}
    if build.is_cortex_m4:
        of_pqm4 = tuple(function.name for function in api.FUNCTIONS if not function.families)
        symbols = build.global_symbols(target.implementation)
        roots = [symbol for symbol in symbols if symbol.endswith(of_pqm4)]
        linked = library.load(target.implementation, target.on(SIM.name).build, roots=roots)
        assert isinstance(linked, library.Simulated)
        entry |= {"flash": linked.image.flash, "static_ram": linked.image.static_ram}
    return entry


MEASUREMENTS: dict[str, Callable[[Target], Entry]] = {
    each.__name__: each
    for each in (
        speed,
        expanded,
        kernels,
        multipliers,
        small,
        no_fpu,
        hashing,
        stack,
        defaults,
        size,
    )
}
