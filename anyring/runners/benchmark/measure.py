"""Each function measures one thing about a target, and returns its part of that target's entry."""

from __future__ import annotations

import re
import statistics
import subprocess
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import Any

from anyring.errors import Failure
from anyring.runners import library
from anyring.runners.platforms import Output, Target

OPERATIONS = {"keypair": "keypair", "enc": "encaps", "dec": "decaps"}  # and their labels
Entry = dict[str, Any]


def numbers(output: Output) -> dict[str, list[int]]:
    """The values that follow each label."""
    found = defaultdict(list)
    for label, value in zip(output.lines, [*output.lines[1:], ""], strict=False):
        if label.endswith(":"):
            if not value.isdecimal():
                raise Failure(f'expected a number after "{label}", but got {value[:40]!r}')
            found[label[:-1]].append(int(value))
    return found


def _by_operation(output: Output, suffix: str, count: int) -> dict[str, list[int]]:
    values = {name: numbers(output)[f"{label} {suffix}"] for name, label in OPERATIONS.items()}
    for name, label in OPERATIONS.items():
        if len(values[name]) != count:
            raise Failure(f'"{label} {suffix}:" came {len(values[name])} times, not {count}')
    return values


def speed(target: Target) -> Entry:
    output = target.run("speed")
    totals = _by_operation(output, "cycles", target.build.iterations)
    if target.platform.flasher:
        model = speed(target.on("sim"))
        return {"speed": totals, "modelled": model["speed"], "random": model["random"]}
    if not output.intervals:
        return {"speed": totals}
    # The program reads the counter before and after each operation.
    spent = [interval.random_cycles for interval in output.intervals[1::2]]
    random = {name: spent[index::3] for index, name in enumerate(OPERATIONS)}
    own = {n: [a - b for a, b in zip(totals[n], random[n], strict=True)] for n in OPERATIONS}
    return {"speed": own, "random": random}


def profile(target: Target) -> dict[str, Counter[str]]:
    intervals = target.run("speed").intervals[1::2]
    return {name: interval.profile for name, interval in zip(OPERATIONS, intervals, strict=False)}


def hashing(target: Target) -> Entry:
    output, count = target.run("hashing"), target.build.iterations
    totals, parts = (_by_operation(output, label, count) for label in ("cycles", "hash cycles"))
    shares = {
        name: statistics.mean(a / max(b, 1) for a, b in zip(parts[name], totals[name], strict=True))
        for name in OPERATIONS
    }
    return {"hashing": {name: round(100 * share, 1) for name, share in shares.items()}}


def stack(target: Target) -> Entry:
    usage = _by_operation(target.run("stack"), "stack usage", 1)
    return {"stack": {name: values[0] for name, values in usage.items()}}


def kernels(target: Target) -> Entry:
    found = numbers(target.run("kernels"))
    return {"kernels": {label.removesuffix(" cycles"): values for label, values in found.items()}}


def size(target: Target) -> Entry:
    """pqm4's sizes of the archive, and on a Cortex-M4 all that the three operations link in."""
    archive = target.build.archive(target.implementation)
    target.build.make([archive], target.implementation)
    prefix = "" if target.build.platform == "host" else "arm-none-eabi-"
    totals = _output_of(f"{prefix}size", "-t", str(archive)).splitlines()[-1].split()
    entry: Entry = {"size": dict(zip(("text", "data", "bss"), map(int, totals[:3]), strict=True))}
    if prefix:
        symbols = _output_of(f"{prefix}nm", "-g", "--defined-only", str(archive))
        roots = re.findall(r"\w*crypto_kem_(?:keypair|enc|dec)$", symbols, re.MULTILINE)
        build = target.on("sim").build
        linked = library.load(target.implementation, build, roots=roots, checked=False)
        assert isinstance(linked, library.Simulated)
        entry |= {"flash": linked.image.flash, "static_ram": linked.image.static_ram}
    return entry


def _output_of(*command: str) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise Failure(f"{command[0]} failed: {done.stderr.strip()}")
    return done.stdout


MEASUREMENTS: dict[str, Callable[[Target], Entry]] = {
    measurement.__name__: measurement for measurement in (speed, kernels, hashing, stack, size)
}
