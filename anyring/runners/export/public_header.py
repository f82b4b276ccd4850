"""A scheme's own header, such as anyring_mlkem768.h. Its names do not depend on the implementation,
and clash with no other scheme's."""

from __future__ import annotations

import re

from anyring import api
from anyring.generator.core.header import c_header, for_cplusplus, origin, signed
from anyring.headers import pieces
from anyring.runners.export import stack
from anyring.runners.implementations import Implementation
from anyring.schemes import SCHEMES

FRAMES = "anyring_frames.h"
# The API's own frames and the rounding of its wipe, which lie above what it wipes.
API_BYTES = {"AVX-512": 1024, "64-bit": 1024, "uncached SRAM": 384, "32-bit": 384}
CONDITIONS = {
    "AVX-512": "defined(__AVX512VL__) || defined(ANYRING_KECCAK_AVX512)",
    "64-bit": "SIZE_MAX > UINT32_MAX",
    "uncached SRAM": "defined(ANYRING_UNCACHED_SRAM) && !defined(ANYRING_CACHED_SRAM)",
}
STACK_NOTE = (
    "The most stack that a call takes, if this header is compiled as the sources are. That leaves "
    "out the frame of an interrupt, and a deep randombytes. With ANYRING_EXCLUSIVE_BUFFERS it also "
    "leaves out the copy of an output that overlaps a key or an attached message."
)
LAYOUT_NOTE = "Which expanded keys this implementation and release take. `anyring embed` tests it."


def file_name(implementation: Implementation) -> str:
    return f"anyring_{SCHEMES[implementation.scheme].identifier}.h"


def layout_macro(implementation: Implementation) -> str:
    return f"ANYRING_{SCHEMES[implementation.scheme].identifier.upper()}_EXPANDED_LAYOUT"


def layout(implementation: Implementation) -> str:
    parameters = (implementation.directory / "params.h").read_text(encoding="utf-8")
    return parameters.partition("#define EXPANDED_LAYOUT ")[2].split()[0]


def text(implementation: Implementation) -> str:
    scheme = SCHEMES[implementation.scheme]
    prefix = f"anyring_{scheme.identifier}_"

    def renamed(words: str) -> str:
        words = re.sub(r"\bcrypto_sign\b", f"{prefix}sign", words)
        return re.sub(r"\bcrypto_(kem|sign)_", prefix, words)

    lines = ["#include <stddef.h>", "#include <stdint.h>", "", f'#include "{FRAMES}"', ""]
    lines += [*pieces.VERSION_MACROS, ""]
    for name, size in {"CRYPTO_ALGNAME": f'"{scheme.name}"', **scheme.api_sizes}.items():
        lines.append(f"#define {name.replace('CRYPTO_', prefix.upper())} {size}")
    if implementation.expanded_bytes:
        lines += ["", *pieces.comment(LAYOUT_NOTE)]
        lines.append(f"#define {layout_macro(implementation)} {layout(implementation)}")
    lines += ["", *pieces.comment(STACK_NOTE), *_stack_macros(implementation, prefix.upper())]
    functions = pieces.declarations(scheme, implementation.name, renamed, "ANYRING_MUST_CHECK ")
    lines += [*pieces.MUST_CHECK.split("\n"), "", *for_cplusplus(functions)]
    return signed(c_header(file_name(implementation), lines), origin(__name__))


def _stack_macros(implementation: Implementation, prefix: str) -> list[str]:
    lines: list[str] = []
    operations = api.OPERATIONS[implementation.primitive]
    names = {each: f"{prefix}{each.name.upper()}_STACKBYTES" for each in operations}
    builds = stack.buffers_of(implementation)
    for place, (build, buffers) in enumerate(builds.items(), 1):
        if place < len(builds):
            lines.append(f"#{'elif' if lines else 'if'} {CONDITIONS[build]}")
        elif lines:
            lines.append("#else")
        frames = f"ANYRING_FRAME_BYTES({buffers.m4_frames})"
        for operation, size in buffers.by_operation.items():
            copy = f"ANYRING_COPY_BYTES({prefix}{operation.copied})"
            total = f"{size + API_BYTES[build]} + {copy} + {frames}"
            lines.append(f"#define {names[operation]} ({total})")
    if len(builds) > 1:
        lines.append("#endif")
    first, second, third = names.values()
    largest = f"ANYRING_LARGER({first}, ANYRING_LARGER({second}, {third}))"
    return [*lines, f"#define {prefix}STACKBYTES {largest}"]
