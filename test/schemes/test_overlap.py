"""An output may overlap any input of any function, and the result is the same."""

import random
from dataclasses import dataclass

import numpy as np
import pytest
from matrix import SAMPLED, only_in_full, scheme_of, targets

from anyring.api import functions_of
from anyring.schemes import SCHEMES

# Calls a function with some of its arguments inside one buffer, which the test cannot do itself.
CALLER = """
#include "api.h"
#define CALL(name, ...) int call_##name(uint8_t *buffer, const int32_t *given) { \\
    return name(__VA_ARGS__); }
#define AT(i) (void *)(buffer + given[i])
#define NUMBER(i) (size_t)given[i]
"""
TEXT = random.Random(0).randbytes(200)
START = 8192  # of the input that is overlapped: any argument fits before it, and any two after


@dataclass
class Parameter:
    name: str
    is_pointer: bool
    is_output: bool


def parameters_of(function):
    for text in function.parameters.split(", "):
        name, is_pointer = text.split()[-1].lstrip("*"), "*" in text
        yield Parameter(name, is_pointer, text.startswith("uint8_t *"))


def has_byte_output(function):
    """The state of mu and an expanded key are objects, and no arrays of bytes."""
    has_object = "state" in function.parameters or "expanded" in function.parameters
    return not has_object and any(p.is_output for p in parameters_of(function))


def caller_source(functions):
    lines = [CALLER]
    for function in functions:
        arguments = (
            f"{'AT' if parameter.is_pointer else 'NUMBER'}({index})"
            for index, parameter in enumerate(parameters_of(function))
        )
        lines.append(f"CALL({function.name}, {', '.join(arguments)})")
    return "\n".join(lines)


def sound_inputs(kem, scheme):
    """By the name of the parameter. An output takes its size from here too."""
    coins = random.Random(1).randbytes
    pk, sk = kem.keypair(coins)
    values = {"pk": pk, "sk": sk, "seed": coins(64), "coins": coins(32)}
    if scheme.primitive == "crypto_kem":
        return values | dict(zip(("ct", "ss"), kem.enc(pk, coins), strict=True))
    sm = kem.sign(sk, coins, TEXT)
    values |= {"sm": sm, "sig": sm[: -len(TEXT)], "m": TEXT, "ctx": b"context", "mu": coins(64)}
    return values | {"digest": coins(32), "hash": b"SHA2-256\0"}


def run(library, function, values, placed):
    """`placed` gives some parameters their offsets. The others lie apart, further on."""
    parameters = list(parameters_of(function))
    values = values | ({"ctx": b""} if "open" in function.name else {})
    buffer, given = bytearray(3 * START), []
    for parameter in parameters:
        if not parameter.is_pointer:
            given.append(len(values[parameter.name.removesuffix("len")]))
            continue
        value = values.get(parameter.name, bytes(8))  # or else it is a length
        if (offset := placed.get(parameter.name)) is None:
            offset = len(buffer)
            buffer += bytes(len(value) + -len(value) % 8)
        if not parameter.is_output:
            buffer[offset : offset + len(value)] = value
        given.append(offset)
    library.randombytes = random.Random(2).randbytes
    assert library.call(f"call_{function.name}", buffer, np.array(given, "i4")).value == 0
    outputs = ((p, offset) for p, offset in zip(parameters, given, strict=True) if p.is_output)
    return {p.name: buffer[offset : offset + len(values[p.name])] for p, offset in outputs}


@pytest.mark.verify("hostile input")
@pytest.mark.parametrize(
    "flags",
    [pytest.param(["-DANYRING_EXCLUSIVE_BUFFERS"], id="exclusive"), only_in_full([], id="default")],
)
@targets(quick=f"{SAMPLED}(ref|m4$)|512/avx2|44/m4stack")
def test_an_output_may_overlap_any_input(load, load_kem, target, flags):
    scheme = SCHEMES[scheme_of(target)]
    functions = list(filter(has_byte_output, functions_of(scheme)))
    sources = {"caller.c": caller_source(functions)}
    library = load(target, sources=sources, flags=flags, checked=False)
    values = sound_inputs(load_kem(f"{scheme.name}/ref"), scheme)
    for function in functions:
        expected = run(library, function, values, {})
        inputs = [p.name for p in parameters_of(function) if p.is_pointer and p.name in values]
        for output in expected:
            for victim in (name for name in inputs if name not in expected):
                # On top of it, over its first byte alone, and over its last alone.
                for shift in (0, 1 - len(values[output]), len(values[victim]) - 1):
                    placed = {victim: START, output: START + shift}
                    got = run(library, function, values, placed)
                    assert got == expected, (function.name, output, victim, shift)
