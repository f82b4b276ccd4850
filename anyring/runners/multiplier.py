"""Builds a generated multiplier, compares it with big integers, and times it."""

from __future__ import annotations

import random
import statistics
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import cycle
from platform import machine
from typing import NamedTuple

from anyring.backends import CORTEX_M4, INSTRUCTION_SETS, NEON, PORTABLE, InstructionSet
from anyring.errors import Failure
from anyring.generator.core.bounds import BoundError, Interval, centre
from anyring.generator.core.check import Proof
from anyring.generator.core.ir import Kind
from anyring.generator.lower.steps import Steps
from anyring.generator.product import Product
from anyring.generator.prove.binary import prove_binary
from anyring.generator.prove.products import prove_steps, prove_whole
from anyring.generator.prove.worst import worst_operands
from anyring.platforms import HOST, SIM
from anyring.runners import host, library
from anyring.runners.build import Build

PORTABLE_TARGET = "c"
BOARD_RAM_BYTES = 112 << 10  # of the simulated STM32F4
_SAVED_REGISTER_BYTES = 360  # at most, with spilled ones
_C_FRAME_BYTES = 1024  # further ones, which a compiler spills or the wipe takes
_HOST_RUNS = 101

_STYLES = ("high", "low", "ends", "any")
_NO_FPU = ("-mfloat-abi=soft",)
_LETTERS = {1: "b", 2: "h", 4: "i"}  # of array's types, by size


HOST_CLOCK = '#define _DEFAULT_SOURCE\n#include "host/clock.h"\n'


def exact_product(
    product: Product, a: Sequence[int], b: Sequence[int], addend: Sequence[int] = ()
) -> list[int]:
    """By one multiplication of big integers for each term (Kronecker substitution)."""
    ring, q, n = product.ring, product.modulus, product.ring.n
    size = (product.terms * n * q * q).bit_length() // 8 + 1

    def packed(values: Sequence[int]) -> int:
        return int.from_bytes(b"".join((x % q).to_bytes(size, "little") for x in values), "little")

    total = sum(packed(a[k : k + n]) * packed(b[k : k + n]) for k in range(0, len(a), n))
    data = total.to_bytes(2 * n * size, "little")
    sums = [int.from_bytes(data[k : k + size], "little") for k in range(0, len(data), size)]
    for k in reversed(range(n)):
        sums[k] += ring.sign * sums[n + k]
        sums[k + ring.middle] += ring.middle_sign * sums[n + k]
    for k, x in enumerate(addend):
        sums[k] += x
    return [centre(x, q) for x in sums[:n]]


class Operands(NamedTuple):
    a: list[int]
    b: list[int]
    addend: list[int]  # empty, unless the product accumulates


def _draw(source: random.Random, style: str, bound: Interval, n: int, weight: int) -> list[int]:
    ends = {"low": [bound.low], "high": [bound.high], "ends": [bound.low, bound.high]}
    choices = ends.get(style, range(bound.low, bound.high + 1))
    are_set = source.sample([True] * weight + [False] * (n - weight), n)
    return [is_set * source.choice(choices) for is_set in are_set]


def operands(product: Product, seed: int = 0) -> Iterator[tuple[list[int], list[int]]]:
    """The worst cases that we know, constant and mixed extremes, then random operands."""
    source, n = random.Random(seed), product.ring.n
    yield from (worst_operands(product, sign) for sign in (1, -1))
    for style in _STYLES:
        a, b = list[int](), list[int]()
        for _ in range(product.terms):
            a += _draw(source, style, product.first_operand, n, n)
            b += _draw(source, style, product.second_operand, n, product.weight or n)
        yield a, b


def _cases(product: Product, seed: int = 0) -> Iterator[Operands]:
    source, n, bound = random.Random(seed), product.ring.n, product.addend
    for (a, b), style in zip(operands(product, seed), cycle(_STYLES)):
        yield Operands(a, b, _draw(source, style, bound, n, n) if bound else [])


def load(
    target: str, sources: Mapping[str, str], platform: str | None = None, flags: Sequence[str] = ()
) -> library.Library:
    instruction_set = _instruction_set(target)
    build = Build(platform or instruction_set.home, flags=tuple(flags))
    return library.load(None, build, backend=instruction_set.name, sources=sources)


def _instruction_set(target: str) -> InstructionSet:
    """The generator's targets have the names of the instruction sets, but for portable C."""
    return PORTABLE if target == PORTABLE_TARGET else INSTRUCTION_SETS[target]


def _array(kind: Kind, values: Sequence[int]) -> array[int]:
    return array(_LETTERS[kind.size], values)


def _arguments(product: Product, a: Sequence[int], b: Sequence[int]) -> tuple[bytes, bytes]:
    return _array(product.kind, a).tobytes(), _array(product.second_kind, b).tobytes()


def compare(code: library.Library, name: str, product: Product, seed: int = 0) -> int:
    """Raises Failure at the first wrong coefficient. Returns the modelled cycles, if any."""
    cycles = 0
    for each in _cases(product, seed):
        out = _array(product.kind, each.addend or [0] * product.ring.n)
        cycles = code.call(name, out, *_arguments(product, each.a, each.b)).cycles
        _require_product(name, product, each, out)
    return cycles


def _require_product(name: str, product: Product, given: Operands, out: Iterable[int]) -> None:
    for index, (got, expected) in enumerate(zip(out, exact_product(product, *given), strict=True)):
        if got != expected:
            raise Failure(f"{name}: coefficient {index} is {got}, and should be {expected}")


def compare_steps(code: library.Library, steps: Steps, product: Product) -> list[int]:
    """Likewise for a whole sum by steps. Returns the modelled cycles of each step, if any."""
    n, cycles = product.ring.n, dict[str, int]()

    def call(step: Proof, *arguments: object) -> None:
        cycles[step.kernel.name] = code.call(step.kernel.name, *arguments).cycles

    buffers = (step.kernel.arguments[0].buffer for step in (steps.prepare, steps.first))
    prepared, total = (bytearray(each.count * each.kind.size) for each in buffers)
    for each in _cases(product):
        for start in range(0, len(each.a), n):
            x, y = _arguments(product, each.a[start : start + n], each.b[start : start + n])
            call(steps.prepare, prepared, y)
            call(steps.add if start else steps.first, total, x, bytes(prepared))
        out = _array(product.kind, each.addend or [0] * n)
        call(steps.finish, out, total)
        _require_product(steps.finish.kernel.name, product, each, out)
    return [cycles.get(step.kernel.name, 0) for step in steps]


def ram_bytes(proof: Proof) -> int:
    arguments = sum(pointer.buffer.padded_bytes for pointer in proof.kernel.arguments)
    return proof.kernel.scratch_bytes + _SAVED_REGISTER_BYTES + arguments


def check(
    product: Product,
    proof: Proof,
    target: str,
    sources: Mapping[str, str],
    steps: Steps | None = None,
    wipes: bool = False,
) -> Iterator[str]:
    """Says what it finds, a line at a time."""
    name, needed = proof.kernel.name, ram_bytes(proof)
    if target == CORTEX_M4.name and needed > BOARD_RAM_BYTES:
        raise Failure(
            f"cannot check it: with its operands it needs {needed:,} bytes of RAM, and the "
            f"simulated board has {BOARD_RAM_BYTES:,}"
        )
    instruction_set = _instruction_set(target)
    if missing := host.lacking(instruction_set):
        raise Failure(f"cannot check it: this CPU lacks {', '.join(missing)}")
    on_host = host.native(instruction_set.home) == HOST.name
    proofs = [proof, *(steps or ())]
    sources = {**sources, "anyring_user.c": _user(product, proofs)}
    timer = {"anyring_timer.c": _timer(name, product)} if on_host else {}
    code = load(target, sources | timer, HOST.name if on_host else None)
    others = _other_builds(target, sources, needed)
    _require_true_header(code, product, proofs)
    cycles, *other_cycles = (compare(each, name, product) for each in (code, *others))
    yield "It agrees with big integers, on extreme and on random operands."
    try:
        prove_whole(product, proof)
        if steps:
            prove_steps(product, steps)
    except BoundError as error:
        raise Failure(f"cannot prove it: {error}") from None
    yield "Proved: its operations give the product for all operands, but for a chance under 2^-128."
    if target == CORTEX_M4.name:
        for built in (code, *others):
            assert isinstance(built, library.Simulated)
            for each in proofs:
                prove_binary(
                    each, built.image, each.kernel.name, has_fpu=built is code, wipes=wipes
                )
        claim = "stores what those operations store" + (", and wipes" if wipes else "")
        yield f"Proved: with and without an FPU, the binary {claim}."
    if on_host:
        size = product.terms * product.ring.n * product.kind.size
        runs = [code.call("anyring_time", bytearray(size)).value for _ in range(_HOST_RUNS)]
        median = statistics.median_low(runs)
        yield f"{median:,} {host_unit()} on this host, the median of {_HOST_RUNS} runs"
    if target == PORTABLE_TARGET and other_cycles:
        cycles = other_cycles[0]
    if target == NEON.name and not on_host:
        yield f"{cycles:,} instructions on an emulated AArch64 core"
    elif cycles:
        yield f"{cycles:,} cycles, modelled for the Cortex-M4"
    yield f"{proof.kernel.scratch_bytes:,} bytes of scratch on the stack"
    if steps:
        prepare, first, add, finish = compare_steps(code, steps, product)
        for built in others:
            compare_steps(built, steps, product)
        yield "The steps agree with big integers too."
        if target == CORTEX_M4.name:
            size = product.terms
            total = size * (prepare + first + (size - 1) * add + finish)
            yield f"prepare {prepare:,}, first {first:,}, add {add:,}, finish {finish:,} cycles"
            yield f"{total:,} cycles, modelled, for a {size} x {size} matrix times a vector"


def _other_builds(target: str, sources: Mapping[str, str], needed: int) -> list[library.Library]:
    """Of what the preprocessor leaves out of the first: the code for no FPU, or for 32 bits."""
    if target == CORTEX_M4.name:
        return [load(target, sources, flags=_NO_FPU)]
    fits = needed + _C_FRAME_BYTES <= BOARD_RAM_BYTES
    return [load(target, sources, SIM.name)] if target == PORTABLE_TARGET and fits else []


def _user(product: Product, proofs: Sequence[Proof]) -> str:
    """What a caller learns from the header. A prototype of other types does not compile."""
    name, big, small = proofs[0].kernel.name, product.kind.c_type, product.second_kind.c_type
    types = {"out": big, "a": big, "b": small, "prepared": f"{name}_prepared", "sum": f"{name}_sum"}
    lines = [f'#include "{name}.h"']
    for kernel in (proof.kernel for proof in proofs):
        buffers = [pointer.buffer for pointer in kernel.arguments]
        parameters = (f"{'' if b.written else 'const '}{types[b.name]} *" for b in buffers)
        lines.append(f"void {kernel.name}({', '.join(parameters)});")
    for struct in ("prepared", "sum") if proofs[1:] else ():
        lines.append(f"int anyring_size_of_{struct}(void) {{ return sizeof({types[struct]}); }}")
    out = "out, " if product.accumulates else ""
    lines.append("int anyring_check(const void *out, const void *a, const void *b) {")
    return "\n".join([*lines, f"    return (void)out, {name}_check({out}a, b);", "}", ""])


def _require_true_header(code: library.Library, product: Product, proofs: Sequence[Proof]) -> None:
    for buffer in (each.buffer for proof in proofs for each in proof.kernel.arguments):
        if buffer.struct:
            size, used = (
                code.call(f"anyring_size_of_{buffer.name}").value,
                buffer.count * buffer.kind.size,
            )
            if size < used:
                raise Failure(f"the header gives {buffer.struct} {size} bytes, and it needs {used}")
    for given, verdict in _operands_to_check(product):
        out = _array(product.kind, given.addend).tobytes()
        if code.call("anyring_check", out, *_arguments(product, given.a, given.b)).value != verdict:
            raise Failure(f"the header's check of operands does not return {verdict} as it should")


def _operands_to_check(product: Product) -> Iterator[tuple[Operands, int]]:
    """Extreme ones, and then some whose last coefficient is just beyond a bound."""
    yield from ((each, 0) for each in _cases(product))
    length = product.terms * product.ring.n
    zeros = Operands([0] * length, [0] * length, [0] * product.ring.n if product.addend else [])
    bounds = product.first_operand, product.second_operand, product.addend
    kinds = product.kind, product.second_kind, product.kind
    for place, (bound, kind) in enumerate(zip(bounds, kinds, strict=True)):
        for beyond in (bound.low - 1, bound.high + 1) if bound else ():
            if Interval.exactly(beyond) <= kind.range:
                changed = list(zeros)
                changed[place] = [*zeros[place][1:], beyond]
                yield Operands(*changed), -1
    if (weight := product.weight) and weight < product.ring.n:
        yield zeros._replace(b=zeros.b[weight + 1 :] + [-1] * (weight + 1)), -1


def host_unit() -> str:
    return "time-stamp cycles" if machine() == "x86_64" else "nanoseconds"


def _timer(name: str, product: Product) -> str:
    return f"""{HOST_CLOCK}#include "{name}.h"
int anyring_time(void *zeros);
int anyring_time(void *zeros) {{
    {name}(zeros, zeros, zeros);
    uint64_t anyring_start = anyring_now();
    {name}(zeros, zeros, zeros);
    return (int)(anyring_now() - anyring_start);
}}
"""
